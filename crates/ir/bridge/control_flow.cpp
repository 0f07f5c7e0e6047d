// Reads and edits the control-flow graph. Every edge change goes through
// DomTreeUpdater.

#include "run.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace passes {

/// Phis keep standing even with one entry or none: only a scope's end frees.
static void dropPhiEntries(BasicBlock *Block,
                           function_ref<bool(BasicBlock *)> IsGone) {
  for (PHINode &Phi : Block->phis())
    Phi.removeIncomingValueIf(
        [&](unsigned Entry) { return IsGone(Phi.getIncomingBlock(Entry)); },
        /*DeletePHIIfEmpty=*/false);
}

size_t passes_successors(LLVMBasicBlockRef Block, LLVMBasicBlockRef *Buffer,
                         size_t Capacity) {
  return fillBuffer(successors(unwrap(Block)), Buffer, Capacity,
                    [](BasicBlock *Successor) { return wrap(Successor); });
}

template <typename Tree>
static void readParents(Function &F, Tree &Nodes, LLVMBasicBlockRef *Buffer,
                        size_t Capacity) {
  fillBuffer(F, Buffer, Capacity, [&](BasicBlock &Block) {
    DomTreeNode *Node = Nodes.getNode(&Block);
    return Node && Node->getIDom() ? wrap(Node->getIDom()->getBlock())
                                   : nullptr;
  });
}

void passes_immediate_dominators(RunRef R, LLVMBasicBlockRef *Buffer,
                                 size_t Capacity) {
  readParents(unwrapRun(R).F, unwrapRun(R).dominators(), Buffer, Capacity);
}

void passes_immediate_post_dominators(RunRef R, LLVMBasicBlockRef *Buffer,
                                      size_t Capacity) {
  readParents(unwrapRun(R).F, unwrapRun(R).postDominators(), Buffer, Capacity);
}

void passes_loop_headers(RunRef R, LLVMBasicBlockRef (*Buffer)[2],
                         size_t Capacity) {
  Run &Current = unwrapRun(R);
  LoopInfo &Loops = Current.loops();
  for (auto [Block, Headers] :
       zip(Current.F, MutableArrayRef(Buffer, Capacity))) {
    Loop *Inner = Loops.getLoopFor(&Block);
    Loop *Outer = Inner ? Inner->getParentLoop() : nullptr;
    Headers[0] = Inner ? wrap(Inner->getHeader()) : nullptr;
    Headers[1] = Outer ? wrap(Outer->getHeader()) : nullptr;
  }
}

bool passes_can_split_edge(LLVMBasicBlockRef From, LLVMBasicBlockRef To) {
  return isa<BranchInst, SwitchInst, InvokeInst>(
             unwrap(From)->getTerminator()) &&
         !unwrap(To)->isEHPad();
}

LLVMBasicBlockRef passes_split_edge(RunRef R, LLVMBasicBlockRef F,
                                    LLVMBasicBlockRef T) {
  Run &Current = unwrapRun(R);
  BasicBlock *From = unwrap(F), *To = unwrap(T);
  if (!Current.keptMemory())
    Current.outdateMemory();
  // Given the trees it would update them at once, and given the loops it would
  // split further edges. Its own name for the block joins those of both ends,
  // and so doubles with each split until the IR's parser refuses it.
  BasicBlock *Middle = SplitKnownCriticalEdge(
      From->getTerminator(), GetSuccessorNumber(From, To),
      CriticalEdgeSplittingOptions(nullptr, nullptr, Current.keptMemory())
          .setMergeIdenticalEdges()
          .setKeepOneInputPHIs(),
      "edge");
  Current.updater().applyUpdates({{DominatorTree::Insert, From, Middle},
                                  {DominatorTree::Insert, Middle, To},
                                  {DominatorTree::Delete, From, To}});
  if (Current.Drafts.contains(From))
    Current.Drafts.insert(Middle);
  if (LoopInfo *Loops = Current.keptLoops()) {
    Loop *Common = Loops->getLoopFor(From);
    while (Common && !Common->contains(To))
      Common = Common->getParentLoop();
    if (Common)
      Common->addBasicBlockToLoop(Middle, *Loops);
  }
  return wrap(Middle);
}

/// Begins an edit of a block's edges. Unless that is a draft, it keeps no
/// analysis of the graph but the two trees.
static Run &reshape(RunRef R, BasicBlock *Block = nullptr) {
  Run &Current = unwrapRun(R);
  if (!Current.Drafts.contains(Block)) {
    Current.outdateLoops();
    Current.Drafts.clear();
  }
  Current.outdateMemory();
  return Current;
}

using Successors = SmallVector<BasicBlock *, 4>;

void reportEdges(Run &Current, BasicBlock *Block,
                 ArrayRef<BasicBlock *> Before) {
  SmallMapVector<BasicBlock *, std::pair<unsigned, unsigned>, 4> Counts;
  for (BasicBlock *Successor : Before)
    ++Counts[Successor].first;
  for (BasicBlock *Successor : successors(Block))
    ++Counts[Successor].second;
  Updates Changes;
  for (auto [Successor, Count] : Counts) {
    auto [Old, New] = Count;
    if (Old == New)
      continue;
    for (PHINode &Phi : Successor->phis()) {
      Value *Incoming = Old ? Phi.getIncomingValueForBlock(Block)
                            : PoisonValue::get(Phi.getType());
      if (Old)
        Phi.removeIncomingValueIf(
            [&](unsigned Entry) {
              return Phi.getIncomingBlock(Entry) == Block;
            },
            /*DeletePHIIfEmpty=*/false);
      for (unsigned Edge = 0; Edge < New; ++Edge)
        Phi.addIncoming(Incoming, Block);
    }
    if (!Old || !New)
      Changes.emplace_back(New ? DominatorTree::Insert : DominatorTree::Delete,
                           Block, Successor);
  }
  Current.updater().applyUpdates(Changes);
}

/// Puts `New` in the place of a block's terminator, with its location and
/// hints.
static void replaceTerminator(RunRef R, BasicBlock *Block, Instruction *New) {
  Instruction *Old = Block->getTerminator();
  Successors Before(successors(Block));
  New->insertBefore(Old->getIterator());
  New->setDebugLoc(Old->getDebugLoc());
  if (New->getNumSuccessors())
    New->copyMetadata(*Old, LLVMContext::MD_loop);
  passes_erase(R, wrap(Old));
  reportEdges(reshape(R, Block), Block, Before);
}

void passes_set_jump(RunRef R, LLVMBasicBlockRef Block, LLVMBasicBlockRef To) {
  replaceTerminator(R, unwrap(Block), BranchInst::Create(unwrap(To)));
}

void passes_set_unreachable(RunRef R, LLVMBasicBlockRef Block) {
  replaceTerminator(R, unwrap(Block),
                    new UnreachableInst(unwrap(Block)->getContext()));
}

void passes_set_return(RunRef R, LLVMBasicBlockRef Block, LLVMValueRef Result) {
  replaceTerminator(
      R, unwrap(Block),
      ReturnInst::Create(unwrap(Block)->getContext(), unwrap(Result)));
}

void passes_redirect_edge(RunRef R, LLVMBasicBlockRef From, uint32_t Edge,
                          LLVMBasicBlockRef To) {
  BasicBlock *Block = unwrap(From);
  Successors Before(successors(Block));
  Block->getTerminator()->setSuccessor(Edge, unwrap(To));
  reportEdges(reshape(R, Block), Block, Before);
}

LLVMBasicBlockRef passes_split_block(RunRef R, LLVMValueRef Before) {
  auto *Point = unwrap<Instruction>(Before);
  return wrap(SplitBlock(Point->getParent(), Point->getIterator(),
                         &reshape(R).updater()));
}

void passes_add_branch(RunRef R, LLVMBasicBlockRef B, LLVMValueRef Condition,
                       LLVMBasicBlockRef To) {
  BasicBlock *Block = unwrap(B);
  replaceTerminator(R, Block,
                    BranchInst::Create(unwrap(To), Block->getSingleSuccessor(),
                                       unwrap(Condition)));
}

LLVMValueRef passes_find_undominated_use(RunRef R) {
  DominatorTree &Tree = unwrapRun(R).dominators();
  for (BasicBlock &Block : unwrapRun(R).F)
    for (Instruction &I : Block)
      for (Use &Operand : I.operands())
        if (isa<Instruction>(Operand) &&
            !Tree.dominates(Operand.get(), Operand))
          return wrap(&I);
  return nullptr;
}

LLVMValueRef passes_find_ambiguous_phi(RunRef R) {
  for (BasicBlock &Block : unwrapRun(R).F)
    for (PHINode &Phi : Block.phis()) {
      SmallDenseMap<BasicBlock *, Value *> Seen;
      for (auto [From, Entry] : zip(Phi.blocks(), Phi.incoming_values()))
        if (Seen.try_emplace(From, Entry).first->second != Entry)
          return wrap(&Phi);
    }
  return nullptr;
}

LLVMValueRef passes_case_value(LLVMValueRef Switch, uint32_t Case) {
  return wrap(
      (unwrap<SwitchInst>(Switch)->case_begin() + Case)->getCaseValue());
}

void passes_retain_cases(RunRef R, LLVMValueRef S, const bool *Keep) {
  SwitchInstProfUpdateWrapper Switch(*unwrap<SwitchInst>(S));
  BasicBlock *Block = Switch->getParent();
  Successors Before(successors(Block));
  // Removing a case moves the last one into its place.
  for (unsigned Case = Switch->getNumCases(); Case-- > 0;)
    if (!Keep[Case + 1])
      Switch.removeCase(Switch->case_begin() + Case);
  if (!Keep[0]) {
    auto *Nowhere = BasicBlock::Create(
        Block->getContext(), "", Block->getParent(), Switch->getDefaultDest());
    (new UnreachableInst(Block->getContext(), Nowhere))
        ->setDebugLoc(Switch->getDebugLoc());
    Switch->setDefaultDest(Nowhere);
    if (Switch.getSuccessorWeight(0))
      Switch.setSuccessorWeight(0, 0);
  }
  reportEdges(reshape(R, Block), Block, Before);
}

void passes_make_diamond(RunRef R, LLVMValueRef Before, LLVMValueRef Condition,
                         LLVMValueRef Model, LLVMValueRef *Arms) {
  Instruction *Then, *Else;
  auto *Select = dyn_cast_or_null<SelectInst>(unwrap(Model));
  SplitBlockAndInsertIfThenElse(
      unwrap(Condition), unwrap<Instruction>(Before)->getIterator(), &Then,
      &Else, Select ? Select->getMetadata(LLVMContext::MD_prof) : nullptr,
      &reshape(R).updater());
  Arms[0] = wrap(Then);
  Arms[1] = wrap(Else);
}

void passes_erase_blocks(RunRef R, const LLVMBasicBlockRef *Blocks,
                         size_t Count) {
  // An unreachable block is in no loop.
  Run &Current = unwrapRun(R);
  Current.outdateMemory();
  SmallSetVector<BasicBlock *, 8> Doomed;
  for (LLVMBasicBlockRef Block : ArrayRef(Blocks, Count))
    Doomed.insert(unwrap(Block));

  Updates Changes;
  for (BasicBlock *Block : Doomed) {
    for (BasicBlock *Successor :
         SmallSetVector<BasicBlock *, 4>(succ_begin(Block), succ_end(Block)))
      Changes.emplace_back(DominatorTree::Delete, Block, Successor);
    // The trees look at the block until they have caught up.
    Instruction *Stub = new UnreachableInst(Block->getContext(), Block);
    while (Instruction *Last = Stub->getPrevNode())
      passes_erase(R, wrap(Last));
#if LLVM_VERSION_MAJOR >= 19
    Stub->dropDbgRecords();
#endif
  }
  // Not just the successors: no phi may keep a block that is to be freed.
  for (BasicBlock &Block : Current.F)
    dropPhiEntries(&Block,
                   [&](BasicBlock *From) { return Doomed.contains(From); });
  Current.updater().applyUpdates(Changes);
  Current.flushUpdates();

  auto *PostTree =
      Current.Analyses.getCachedResult<PostDominatorTreeAnalysis>(Current.F);
  for (BasicBlock *Block : Doomed) {
    Current.Drafts.erase(Block);
    // A `blockaddress` must not outlive its block, so the stub stays for it.
    if (Block->hasAddressTaken())
      continue;
    if (PostTree && PostTree->getNode(Block))
      PostTree->eraseNode(Block);
    Block->removeFromParent();
    Current.Garbage->Blocks.push_back(Block);
  }
}

} // namespace passes
