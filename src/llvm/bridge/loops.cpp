// Edits of whole loops, which keep LoopInfo up to date, and loops' metadata.

#include "run.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace passes {

Change passes_normalise_loops(RunRef R) {
  Run &Current = unwrapRun(R);
  Function &F = Current.F;
  Current.dropEvolution();
  LoopInfo &Loops = Current.loops();
  DominatorTree &Tree = Current.dominators();
  auto &Assumptions = Current.Analyses.getResult<AssumptionAnalysis>(F);

  bool IsReshaped = false, HasNewPhis = false;
  for (Loop *L : SmallVector<Loop *>(Loops.begin(), Loops.end()))
    IsReshaped |= simplifyLoop(L, &Tree, &Loops, /*SE=*/nullptr, &Assumptions,
                               /*MSSAU=*/nullptr, /*PreserveLCSSA=*/false);
  for (Loop *L : Loops)
    HasNewPhis |= formLCSSARecursively(*L, Tree, &Loops, /*SE=*/nullptr);
  if (!IsReshaped && !HasNewPhis)
    return Change::Nothing;
  Current.outdateMemory();
  if (!IsReshaped)
    return Change::Instructions;

  Current.FrequenciesAreStale = true;
  // `simplifyLoop` knows of one tree only.
  if (auto *PostTree =
          Current.Analyses.getCachedResult<PostDominatorTreeAnalysis>(F))
    PostTree->recalculate(F);
  return Change::ControlFlow;
}

namespace {

/// The drafts that one block leads to, about to be entered in LoopInfo. Every
/// cycle among them must have one entry.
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

  bool leadsTo(BasicBlock *Exit) const {
    return any_of(predecessors(Exit),
                  [&](BasicBlock *From) { return Number.contains(From); });
  }

  /// `Parent` is the innermost loop around the region's one predecessor.
  void enter(LoopInfo &Loops, Loop *Parent) {
    for (BasicBlock *Block : PostOrder)
      findLoopAt(Block, Loops);
    findSurroundings(Parent);
    for (BasicBlock *Block : reverse(PostOrder)) {
      Loop *Own = Innermost.lookup(Block), *Outer = Around.lookup(Block);
      if (Own && Own->getBlocks().empty() && Own->isOutermost())
        Outer ? Outer->addChildLoop(Own) : Loops.addTopLevelLoop(Own);
      if (Loop *Home = Own ? Own : Outer)
        Home->addBasicBlockToLoop(Block, Loops);
    }
  }

private:
  /// An inner header comes before its outer one in post-order.
  void findLoopAt(BasicBlock *Header, LoopInfo &Loops) {
    SmallVector<BasicBlock *> Pending;
    for (BasicBlock *From : predecessors(Header))
      if (Number.contains(From) && Number[From] <= Number[Header])
        Pending.push_back(From);
    if (Pending.empty())
      return;
    Loop *New = Innermost[Header] = Loops.AllocateLoop();
    SmallPtrSet<BasicBlock *, 16> Seen{Header};
    while (!Pending.empty()) {
      BasicBlock *Block = Pending.pop_back_val();
      if (!Number.contains(Block) || !Seen.insert(Block).second)
        continue;
      Loop *Top =
          Innermost.try_emplace(Block, New).first->second->getOutermostLoop();
      if (Top != New)
        New->addChildLoop(Top);
      append_range(Pending, predecessors(Block));
    }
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
  if (!all_of(Exits, [&](BasicBlock *Exit) { return New.leadsTo(Exit); }))
    return false;

  Current.dropEvolution();
  Current.outdateMemory();
  Preheader->getTerminator()->replaceSuccessorWith(Header, Entry);
  Current.updater().applyUpdates({{DominatorTree::Insert, Preheader, Entry},
                                  {DominatorTree::Delete, Preheader, Header}});
  Loop *Parent = Old->getParentLoop();
  forget(Old, Loops);
  New.enter(Loops, Parent);
  for (BasicBlock *Block : New.blocks())
    Current.Drafts.erase(Block);
  return true;
}

bool passes_has_loop_hint(LLVMValueRef Latch, Text Name) {
  return findOptionMDForLoopID(
      unwrap<Instruction>(Latch)->getMetadata(LLVMContext::MD_loop),
      unwrapText(Name));
}

void passes_clear_loop_hints(LLVMValueRef Latch) {
  unwrap<Instruction>(Latch)->setMetadata(LLVMContext::MD_loop, nullptr);
}

void passes_set_loop_hints(LLVMValueRef L, LLVMValueRef Model,
                           const Text *Dropped, size_t DroppedCount,
                           const RawLoopHint *Added, size_t AddedCount) {
  auto *Latch = unwrap<Instruction>(L);
  LLVMContext &Context = Latch->getContext();
  SmallVector<StringRef> Prefixes;
  for (Text Prefix : ArrayRef(Dropped, DroppedCount))
    Prefixes.push_back(unwrapText(Prefix));
  SmallVector<MDNode *> Hints;
  for (const RawLoopHint &Hint : ArrayRef(Added, AddedCount)) {
    SmallVector<Metadata *, 2> Parts{
        MDString::get(Context, unwrapText(Hint.name))};
    if (Hint.has_value)
      Parts.push_back(ConstantAsMetadata::get(
          ConstantInt::get(Type::getInt32Ty(Context), Hint.value)));
    Hints.push_back(MDNode::get(Context, Parts));
  }
  MDNode *Old = unwrap<Instruction>(Model)->getMetadata(LLVMContext::MD_loop);
  Latch->setMetadata(LLVMContext::MD_loop, makePostTransformationMetadata(
                                               Context, Old, Prefixes, Hints));
}

} // namespace passes
