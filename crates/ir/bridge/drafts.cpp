// Makes drafts: new blocks, empty or copied, that the entry does not reach yet.

#include "run.h"
#include "versions.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace passes {

bool passes_is_token_like(LLVMTypeRef Ty) { return isTokenLike(unwrap(Ty)); }

bool passes_has_address_taken(LLVMBasicBlockRef Block) {
  return unwrap(Block)->hasAddressTaken();
}

LLVMBasicBlockRef passes_draft_block(RunRef R, LLVMBasicBlockRef Before,
                                     Text Name, LLVMValueRef Location) {
  Run &Current = unwrapRun(R);
  LLVMContext &Context = Current.F.getContext();
  // The block is a new root, of which no update can tell.
  Current.outdatePostDominators();
  Current.FrequenciesAreStale = true;
  auto *Block =
      BasicBlock::Create(Context, unwrapText(Name), &Current.F, unwrap(Before));
  (new UnreachableInst(Context, Block))
      ->setDebugLoc(unwrap<Instruction>(Location)->getDebugLoc());
  Current.Drafts.insert(Block);
  return wrap(Block);
}

/// Gives the copy of a block the phi entries that its edges call for: its own
/// phis know only of other copies, and a successor that is no copy knows of it.
static void connect(BasicBlock *Original, BasicBlock *Copy,
                    ValueToValueMapTy &Copies) {
  for (PHINode &Phi : Copy->phis())
    Phi.removeIncomingValueIf(
        [&](unsigned Entry) {
          return !Copies.count(Phi.getIncomingBlock(Entry));
        },
        /*DeletePHIIfEmpty=*/false);
  for (BasicBlock *Successor : successors(Original))
    if (!Copies.count(Successor))
      for (PHINode &Phi : Successor->phis())
        if (int Entry = Phi.getBasicBlockIndex(Original); Entry >= 0) {
          Value *Incoming = Phi.getIncomingValue(Entry);
          Value *Copied = Copies.lookup(Incoming);
          Phi.addIncoming(Copied ? Copied : Incoming, Copy);
        }
}

/// Two loops may not share one node of metadata, for it is their identity.
static void renewLoopIDs(ArrayRef<BasicBlock *> Blocks) {
  SmallDenseMap<MDNode *, MDNode *> Renewed;
  for (BasicBlock *Block : Blocks) {
    Instruction *Latch = Block->getTerminator();
    if (MDNode *Old = Latch->getMetadata(LLVMContext::MD_loop);
        Old && Old->getNumOperands()) {
      MDNode *&New = Renewed[Old];
      if (!New)
        New = makeLoopID(Block->getContext(), drop_begin(Old->operands()));
      Latch->setMetadata(LLVMContext::MD_loop, New);
    }
  }
}

void passes_draft_copies(RunRef R, LLVMBasicBlockRef *Blocks, size_t Count,
                         LLVMBasicBlockRef Before, Text Suffix) {
  Run &Current = unwrapRun(R);
  Current.outdateMemory();
  Current.outdatePostDominators();
  ValueToValueMapTy Map;
  SmallVector<BasicBlock *> Copies;
  for (LLVMBasicBlockRef Block : ArrayRef(Blocks, Count)) {
    Copies.push_back(
        CloneBasicBlock(unwrap(Block), Map, unwrapText(Suffix), &Current.F));
    Copies.back()->moveBefore(unwrap(Before)->getIterator());
    Map[unwrap(Block)] = Copies.back();
  }
  for (auto [Block, Copy] : zip(MutableArrayRef(Blocks, Count), Copies)) {
    connect(unwrap(Block), Copy, Map);
    Block = wrap(Copy);
  }
  remapInstructionsInBlocks(Copies, Map);
  renewLoopIDs(Copies);

  Updates Edges;
  for (BasicBlock *Copy : Copies) {
    Current.Drafts.insert(Copy);
    for (BasicBlock *Successor :
         SmallSetVector<BasicBlock *, 4>(succ_begin(Copy), succ_end(Copy)))
      Edges.emplace_back(DominatorTree::Insert, Copy, Successor);
    for (Instruction &I : *Copy)
      noteNew(Current, &I);
  }
  Current.updater().applyUpdates(Edges);
}

void passes_clone_scopes(RunRef R, const LLVMBasicBlockRef *Blocks,
                         size_t Count) {
  SmallVector<BasicBlock *> Region;
  for (LLVMBasicBlockRef Block : ArrayRef(Blocks, Count))
    Region.push_back(unwrap(Block));
  SmallVector<MDNode *> Declared;
  identifyNoAliasScopesToClone(Region, Declared);
  cloneAndAdaptNoAliasScopes(Declared, Region, unwrapRun(R).F.getContext(),
                             "copy");
}

} // namespace passes
