// One run of a pass: its analyses, its remarks and what it preserves.

#include "run.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/GlobalsModRef.h"
#include "llvm/Analysis/MemorySSA.h"
#include "llvm/IR/Dominators.h"

namespace passes {

Run::Run(Function &F, FunctionAnalysisManager &Analyses, const char *PassName,
         bool OnlyReads)
    : F(F), Analyses(Analyses), PassName(PassName), OnlyReads(OnlyReads) {
  // The emitter may compute block frequencies, so it is made before any edit.
  findRemarkEmitter();
}

void Run::findRemarkEmitter() {
  if (!OnlyReads && OptimizationRemarkEmitter::allowExtraAnalysis(F, PassName))
    Remarks = &Analyses.getResult<OptimizationRemarkEmitterAnalysis>(F);
}

DomTreeUpdater &Run::updater() {
  FrequenciesAreStale = true;
  if (Updater)
    return *Updater;
  auto When = Strategy == TreeUpdates::Eager
                  ? DomTreeUpdater::UpdateStrategy::Eager
                  : DomTreeUpdater::UpdateStrategy::Lazy;
  if (Strategy == TreeUpdates::Recalculate)
    return Updater.emplace(When);
  auto *PostTree = Analyses.getCachedResult<PostDominatorTreeAnalysis>(F);
  return Updater.emplace(Analyses.getCachedResult<DominatorTreeAnalysis>(F),
                         PostDominatorsAreStale ? nullptr : PostTree, When);
}

void Run::outdatePostDominators() {
  if (PostDominatorsAreStale ||
      !Analyses.getCachedResult<PostDominatorTreeAnalysis>(F))
    return;
  flushUpdates();
  PostDominatorsAreStale = true;
}

void Run::flushUpdates() {
  if (Updater && Strategy == TreeUpdates::Recalculate)
    DomTreeUpdater(Analyses.getCachedResult<DominatorTreeAnalysis>(F),
                   Analyses.getCachedResult<PostDominatorTreeAnalysis>(F),
                   DomTreeUpdater::UpdateStrategy::Eager)
        .recalculate(F);
  if (!Updater && !PostDominatorsAreStale)
    return;
  Updater.reset();
  // The tree hears of a new block only through its edges. It may have none
  // left by the end of a batch.
  auto *PostTree = Analyses.getCachedResult<PostDominatorTreeAnalysis>(F);
  auto isMissing = [&](BasicBlock &Block) {
    return !PostTree->getNode(&Block);
  };
  // An endless loop has a root of LLVM's choice, which updates may not renew.
  auto isEndless = [](BasicBlock *Root) { return !succ_empty(Root); };
  if (PostTree && (PostDominatorsAreStale || any_of(F, isMissing) ||
                   any_of(PostTree->roots(), isEndless)))
    PostTree->recalculate(F);
  PostDominatorsAreStale = false;
}

const TargetLibraryInfo &Run::library() {
  if (!Library || OnlyReads)
    Library = &Analyses.getResult<TargetLibraryAnalysis>(F);
  return *Library;
}

DominatorTree &Run::dominators() {
  flushUpdates();
  if (!Dominators)
    Dominators = &Analyses.getResult<DominatorTreeAnalysis>(F);
  return *Dominators;
}

PostDominatorTree &Run::postDominators() {
  flushUpdates();
  return Analyses.getResult<PostDominatorTreeAnalysis>(F);
}

template <typename... Analysis> void Run::abandon() {
  PreservedAnalyses Others = PreservedAnalyses::all();
  (Others.abandon<Analysis>(), ...);
  Analyses.invalidate(F, Others);
}

template <typename Analysis>
typename Analysis::Result &Run::fresh(bool &IsStale) {
  flushUpdates();
  if (std::exchange(IsStale, false)) {
    abandon<Analysis>();
    findRemarkEmitter();
  }
  return Analyses.getResult<Analysis>(F);
}

BlockFrequencyInfo &Run::frequencies() {
  loops();
  if (FrequenciesAreStale)
    abandon<BranchProbabilityAnalysis>();
  return fresh<BlockFrequencyAnalysis>(FrequenciesAreStale);
}

void Run::openEvolution(bool IsStale) {
  loops();
  if (IsStale)
    dropEvolution();
  Evolution = &Analyses.getResult<ScalarEvolutionAnalysis>(F);
}

void Run::dropEvolution() {
  Evolution = nullptr;
  if (!Analyses.getCachedResult<ScalarEvolutionAnalysis>(F))
    return;
  // Alias analysis may stand on it, and MemorySSA on that.
  outdateMemory();
  abandon<ScalarEvolutionAnalysis>();
}

LoopInfo &Run::loops() { return fresh<LoopAnalysis>(LoopsAreStale); }

LoopInfo *Run::keptLoops() {
  return LoopsAreStale ? nullptr : Analyses.getCachedResult<LoopAnalysis>(F);
}

AAResults &Run::aliases() {
  // To renew the loops later could free alias results that are in use.
  if (LoopsAreStale)
    loops();
  flushUpdates();
  return Analyses.getResult<AAManager>(F);
}

void Run::keepMemory() {
  auto *Found = Analyses.getCachedResult<MemorySSAAnalysis>(F);
  if (Found && !MemoryIsStale && !LoopsAreStale && !Memory)
    Memory.emplace(&Found->getMSSA());
}

PreservedAnalyses Run::preserved(Change Most) {
  PreservedAnalyses Preserved;
  switch (Most) {
  case Change::Nothing:
    return PreservedAnalyses::all();
  case Change::Instructions:
    Preserved.preserveSet<CFGAnalyses>();
    break;
  case Change::ControlFlow:
    Preserved.preserve<DominatorTreeAnalysis>();
    Preserved.preserve<PostDominatorTreeAnalysis>();
    break;
  }
  if (keptLoops())
    Preserved.preserve<LoopAnalysis>();
  if (keptMemory())
    Preserved.preserve<MemorySSAAnalysis>();
  // It would otherwise count as having no state, and stay.
  if (HasNewCalls)
    Preserved.abandon<GlobalsAA>();
  return Preserved;
}

LLVMValueRef passes_function(RunRef R) { return wrap(&unwrapRun(R).F); }

void Erased::free() {
  for (Instruction *I : std::exchange(Instructions, {}))
    I->deleteValue();
  for (BasicBlock *Block : std::exchange(Blocks, {}))
    delete Block;
}

/// An access remembers which writes alias analysis has let it pass. Any edit
/// may have changed an address or a tag, so each gets the nearest write again.
static void forgetClobbers(MemorySSA &Memory) {
  DenseMap<DomTreeNode *, MemoryAccess *> AtEnd{
      {nullptr, Memory.getLiveOnEntryDef()}};
  for (DomTreeNode *Node : depth_first(Memory.getDomTree().getRootNode())) {
    MemoryAccess *State = AtEnd[Node->getIDom()];
    if (auto *Accesses = Memory.getBlockAccesses(Node->getBlock()))
      for (const MemoryAccess &Each : *Accesses) {
        auto *Access = const_cast<MemoryAccess *>(&Each);
        if (auto *Optimised = dyn_cast<MemoryUseOrDef>(Access))
          Optimised->resetOptimized();
        if (auto *Use = dyn_cast<MemoryUse>(Access))
          Use->setOperand(0, State);
        else
          State = Access;
      }
    AtEnd[Node] = State;
  }
}

void passes_close_scope(RunRef R, bool IsEdited) {
  Run &Current = unwrapRun(R);
  Current.flushUpdates();
  Current.Drafts.clear();
  if (IsEdited && Current.keptMemory())
    forgetClobbers(*Current.keptMemory()->getMemorySSA());
  Current.OwnErased.free();
}

void passes_set_tree_updates(RunRef R, TreeUpdates Strategy) {
  unwrapRun(R).Strategy = Strategy;
}

bool passes_wants_remarks(RunRef R) { return unwrapRun(R).Remarks; }

void passes_remark(RunRef R, RemarkKind Kind, Text Name, LLVMValueRef At,
                   Text Message) {
  Run &Current = unwrapRun(R);
  auto emit = [&](auto Remark) {
    Remark << unwrapText(Message);
    Current.Remarks->emit(Remark);
  };
  auto *I = unwrap<Instruction>(At);
  if (Kind == RemarkKind::Applied)
    emit(OptimizationRemark(Current.PassName, unwrapText(Name), I));
  else
    emit(OptimizationRemarkMissed(Current.PassName, unwrapText(Name), I));
}

} // namespace passes
