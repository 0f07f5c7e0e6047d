// Edits of whole loops, which keep LoopInfo up to date.

#include "run.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace passes {

Change passes_simplify_loops(RunRef R) {
  Run &Current = unwrapRun(R);
  Function &F = Current.F;
  Current.dropEvolution();
  LoopInfo &Loops = Current.loops();
  DominatorTree &Tree = Current.dominators();
  auto &Assumptions = Current.Analyses.getResult<AssumptionAnalysis>(F);

  bool IsReshaped = false, HasNewPhis = false;
  bool HasPadForHeader = any_of(Loops.getLoopsInPreorder(), [](Loop *L) {
    return L->getHeader()->isEHPad();
  });
  for (Loop *L : SmallVector<Loop *>(Loops.begin(), Loops.end()))
    IsReshaped |= simplifyLoop(L, &Tree, &Loops, /*SE=*/nullptr, &Assumptions,
                               /*MSSAU=*/nullptr, /*PreserveLCSSA=*/false);
  // `simplifyLoop` may split such a header, and leave the loops wrong.
  if (IsReshaped && HasPadForHeader) {
    Loops.releaseMemory();
    Loops.analyze(Tree);
  }
  // A phi of an alloca is not valid wherever the alloca was.
  SmallPtrSet<Loop *, 4> Allocating;
  for (BasicBlock &Block : F)
    if (Loop *L = Loops.getLoopFor(&Block);
        L && any_of(Block, [](Instruction &I) { return isa<AllocaInst>(I); }))
      while (L && Allocating.insert(L).second)
        L = L->getParentLoop();
  SmallVector<Loop *> OuterFirst = Loops.getLoopsInPreorder();
  for (Loop *L : reverse(OuterFirst))
    if (!Allocating.contains(L))
      HasNewPhis |= formLCSSA(*L, Tree, &Loops, /*SE=*/nullptr);
  if (!IsReshaped && !HasNewPhis)
    return Change::Nothing;
  Current.outdateMemory();
  if (!IsReshaped)
    return Change::Instructions;

  Current.FrequenciesAreStale = true;
  // `simplifyLoop` knows of one tree only.
  Current.outdatePostDominators();
  Current.flushUpdates();
  return Change::ControlFlow;
}

namespace {

/// The drafts that one block leads to, about to be entered in LoopInfo.
class Region {
public:
  Region(BasicBlock *Entry, const SmallPtrSetImpl<BasicBlock *> &Drafts) {
    SmallPtrSet<BasicBlock *, 32> Outside;
    for (BasicBlock *Draft : Drafts)
      for (BasicBlock *Successor : successors(Draft))
        if (!Drafts.contains(Successor))
          Outside.insert(Successor);
    for (BasicBlock *Block : post_order_ext(Entry, Outside)) {
      Number[Block] = PostOrder.size();
      PostOrder.push_back(Block);
    }
  }

  ArrayRef<BasicBlock *> blocks() const { return PostOrder; }

  /// Whether it leads to these blocks and to no others.
  bool hasExits(ArrayRef<BasicBlock *> Expected) const {
    SmallPtrSet<BasicBlock *, 8> Exits;
    for (BasicBlock *Block : PostOrder)
      for (BasicBlock *Successor : successors(Block))
        if (!Number.contains(Successor))
          Exits.insert(Successor);
    return Exits ==
           SmallPtrSet<BasicBlock *, 8>(Expected.begin(), Expected.end());
  }

  /// `Parent` is the innermost loop around the region's one predecessor. Gives
  /// up, and returns false, on a cycle with several entries.
  bool enter(LoopInfo &Loops, Loop *Parent) {
    for (BasicBlock *Block : PostOrder)
      if (!findLoopAt(Block, Loops))
        return false;
    findSurroundings(Parent);
    for (BasicBlock *Block : reverse(PostOrder)) {
      Loop *Own = Innermost.lookup(Block), *Outer = Around.lookup(Block);
      if (Own && Own->getBlocks().empty() && Own->isOutermost())
        Outer ? Outer->addChildLoop(Own) : Loops.addTopLevelLoop(Own);
      if (Loop *Home = Own ? Own : Outer)
        Home->addBasicBlockToLoop(Block, Loops);
    }
    return true;
  }

private:
  /// An inner header comes before its outer one in post-order.
  bool findLoopAt(BasicBlock *Header, LoopInfo &Loops) {
    SmallVector<BasicBlock *> Pending;
    for (BasicBlock *From : predecessors(Header))
      if (Number.contains(From) && Number[From] <= Number[Header])
        Pending.push_back(From);
    if (Pending.empty())
      return true;
    Loop *New = Innermost[Header] = Loops.AllocateLoop();
    SmallPtrSet<BasicBlock *, 16> Seen{Header};
    while (!Pending.empty()) {
      BasicBlock *Block = Pending.pop_back_val();
      if (!Number.contains(Block) || !Seen.insert(Block).second)
        continue;
      if (Number[Block] > Number[Header])
        return false;
      Loop *Top =
          Innermost.try_emplace(Block, New).first->second->getOutermostLoop();
      if (Top != New)
        New->addChildLoop(Top);
      append_range(Pending, predecessors(Block));
    }
    return true;
  }

  /// A block is in those of the old loops to which it leads back.
  void findSurroundings(Loop *Parent) {
    auto depthOf = [](Loop *L) { return L ? L->getLoopDepth() : 0; };
    auto reachedAt = [&](BasicBlock *Block) {
      if (Number.contains(Block))
        return Around.lookup(Block);
      Loop *L = Parent;
      while (L && !L->contains(Block))
        L = L->getParentLoop();
      return L;
    };
    for (bool IsSettled = false; !std::exchange(IsSettled, true);)
      for (BasicBlock *Block : PostOrder)
        for (BasicBlock *Successor : successors(Block))
          if (Loop *L = reachedAt(Successor);
              depthOf(L) > depthOf(Around.lookup(Block))) {
            Around[Block] = L;
            IsSettled = false;
          }
  }

  SmallVector<BasicBlock *> PostOrder;
  DenseMap<BasicBlock *, unsigned> Number;
  /// For each block, its innermost new loop and its innermost old one.
  DenseMap<BasicBlock *, Loop *> Innermost, Around;
};

} // namespace

static void forget(Loop *Old, LoopInfo &Loops) {
  for (BasicBlock *Block : SmallVector<BasicBlock *>(Old->blocks()))
    Loops.removeBlock(Block);
  if (Loop *Parent = Old->getParentLoop())
    Parent->removeChildLoop(Old);
  else
    Loops.removeLoop(find(Loops, Old));
  Loops.destroy(Old);
}

bool passes_replace_loop(RunRef R, LLVMBasicBlockRef H, LLVMBasicBlockRef E) {
  Run &Current = unwrapRun(R);
  BasicBlock *Header = unwrap(H), *Entry = unwrap(E);
  // To ask for loops that are at hand would flush the updates of the trees.
  LoopInfo &Loops =
      Current.keptLoops() ? *Current.keptLoops() : Current.loops();
  Loop *Old = Loops.isLoopHeader(Header) ? Loops.getLoopFor(Header) : nullptr;
  BasicBlock *Preheader = Old ? Old->getLoopPreheader() : nullptr;
  if (!Preheader || !Current.Drafts.contains(Entry))
    return false;
  Region New(Entry, Current.Drafts);
  SmallVector<BasicBlock *> Exits;
  Old->getUniqueExitBlocks(Exits);
  if (!New.hasExits(Exits))
    return false;

  Current.dropEvolution();
  Current.outdateMemory();
  Preheader->getTerminator()->replaceSuccessorWith(Header, Entry);
  reportEdges(Current, Preheader, Header);
  Loop *Parent = Old->getParentLoop();
  forget(Old, Loops);
  if (!New.enter(Loops, Parent))
    Current.outdateLoops();
  for (BasicBlock *Block : New.blocks())
    Current.Drafts.erase(Block);
  return true;
}

} // namespace passes
