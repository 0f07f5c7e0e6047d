// Checks the function, and every claim that a pass makes about it.

#include "run.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/StructuralHash.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SaveAndRestore.h"

namespace passes {

/// Each block, then its successors, then null.
static std::vector<const BasicBlock *> edgesOf(const Function &F) {
  std::vector<const BasicBlock *> Edges;
  for (const BasicBlock &Block : F) {
    Edges.push_back(&Block);
    append_range(Edges, successors(&Block));
    Edges.push_back(nullptr);
  }
  return Edges;
}

static bool knowsEveryAssumption(Run &Current) {
  Function &F = Current.F;
  auto &Cache = Current.Analyses.getResult<AssumptionAnalysis>(F);
  SmallPtrSet<Value *, 8> Known;
  for (Value *Assume : Cache.assumptions())
    Known.insert(Assume);
  return all_of(instructions(F), [&](Instruction &I) {
    return !isa<AssumeInst>(I) || Known.contains(&I);
  });
}

static bool areLoopsRight(Function &F, LoopInfo &Kept) {
  LoopInfo Fresh((DominatorTree(F)));
  auto headerOf = [](Loop *L) { return L ? L->getHeader() : nullptr; };
  auto isRight = [&](Loop *L) {
    Loop *Twin = Fresh.getLoopFor(L->getHeader());
    return headerOf(Twin) == L->getHeader() &&
           headerOf(Twin->getParentLoop()) == headerOf(L->getParentLoop()) &&
           Twin->getSubLoops().size() == L->getSubLoops().size() &&
           Twin->getNumBlocks() == L->getNumBlocks() &&
           all_of(Twin->blocks(),
                  [&](BasicBlock *Block) { return L->contains(Block); });
  };
  return Kept.getTopLevelLoops().size() == Fresh.getTopLevelLoops().size() &&
         all_of(Kept.getLoopsInPreorder(), isRight) &&
         all_of(F, [&](BasicBlock &Block) {
           return headerOf(Kept.getLoopFor(&Block)) ==
                  headerOf(Fresh.getLoopFor(&Block));
         });
}

/// LLVM's own check of MemorySSA consists of assertions, so it may be absent.
/// After an edit no access may still pass a write: see `forgetClobbers`.
static bool isMemoryRight(BasicBlock &Block, MemorySSA &Memory, bool IsEdited) {
  if (!Memory.getDomTree().isReachableFromEntry(&Block))
    return true;
  size_t Count = 0;
  if (MemoryPhi *Phi = Memory.getMemoryAccess(&Block)) {
    ++Count;
    using Blocks = SmallPtrSet<BasicBlock *, 8>;
    if (Blocks(Phi->block_begin(), Phi->block_end()) !=
        Blocks(pred_begin(&Block), pred_end(&Block)))
      return false;
  }
  MemoryAccess *Nearest = Memory.getMemoryAccess(&Block);
  for (Instruction &I : Block) {
    MemoryUseOrDef *Access = Memory.getMemoryAccess(&I);
    Count += Access != nullptr;
    if (Access ? !Memory.dominates(Access->getDefiningAccess(), Access)
               : isa<LoadInst, StoreInst>(I))
      return false;
    if (Access && IsEdited && Nearest && Access->getDefiningAccess() != Nearest)
      return false;
    if (isa_and_nonnull<MemoryDef>(Access))
      Nearest = Access;
  }
  auto *Accesses = Memory.getBlockAccesses(&Block);
  return Count == (Accesses ? Accesses->size() : 0);
}

static std::string findFault(Run &Current, Change Claim) {
  Function &F = Current.F;
  FunctionAnalysisManager &Analyses = Current.Analyses;
  std::string Report;
#if LLVM_VERSION_MAJOR == 19 || LLVM_VERSION_MAJOR == 20
  // The verifier wants one debug format, and a run converts only its function.
  SaveAndRestore Agree(F.getParent()->IsNewDbgInfoFormat, F.IsNewDbgInfoFormat);
#endif
  if (raw_string_ostream Stream(Report); verifyFunction(F, &Stream))
    return "the IR is invalid: " + Report;
  if (Claim == Change::Nothing &&
      StructuralHash(F, /*DetailedHash=*/true) != Current.OriginalHash)
    return "the function changed, yet all analyses were kept";
  if (Claim != Change::ControlFlow && edgesOf(F) != Current.OriginalEdges)
    return "the control flow changed, yet its analyses were kept";
  if (DominatorTree(F).compare(Analyses.getResult<DominatorTreeAnalysis>(F)))
    return "the dominator tree is stale";
  if (PostDominatorTree(F).compare(
          Analyses.getResult<PostDominatorTreeAnalysis>(F)))
    return "the post-dominator tree is stale";
  if (LoopInfo *Loops = Current.keptLoops(); Loops && !areLoopsRight(F, *Loops))
    return "the loops are stale";
  if (Current.keptMemory() && !all_of(F, [&](BasicBlock &Block) {
        return isMemoryRight(Block, *Current.keptMemory()->getMemorySSA(),
                             Claim != Change::Nothing);
      }))
    return "MemorySSA is stale";
  if (Current.KnewEveryAssumption && !knowsEveryAssumption(Current))
    return "the assumption cache is stale";
  return {};
}

void passes_begin_verification(RunRef R) {
  Run &Current = unwrapRun(R);
  Function &F = Current.F;
  // An analysis that did not exist during the pass could not go stale.
  Current.Analyses.getResult<DominatorTreeAnalysis>(F);
  Current.Analyses.getResult<PostDominatorTreeAnalysis>(F);
  Current.Analyses.getResult<MemorySSAAnalysis>(F)
      .getMSSA()
      .ensureOptimizedUses();
  Current.loops();
  // Some of LLVM's own passes copy an `assume` without telling the cache.
  Current.KnewEveryAssumption = knowsEveryAssumption(Current);
  Current.OriginalHash = StructuralHash(F, /*DetailedHash=*/true);
  Current.OriginalEdges = edgesOf(F);
}

char *passes_verify(RunRef R, Change Claim) {
  std::string Fault = findFault(unwrapRun(R), Claim);
  return Fault.empty() ? nullptr : LLVMCreateMessage(Fault.c_str());
}

char *passes_verify_module(ModuleRunRef R) {
  std::string Report = "the IR is invalid: ";
  raw_string_ostream Stream(Report);
  return verifyModule(unwrapModuleRun(R).M, &Stream)
             ? LLVMCreateMessage(Report.c_str())
             : nullptr;
}

} // namespace passes
