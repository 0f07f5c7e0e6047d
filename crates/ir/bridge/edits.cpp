// Edits that keep the control-flow graph as it is.

#include "run.h"
#include "versions.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

namespace passes {

/// The pass manager never invalidates this cache, so every edit must keep it.
static AssumptionCache *assumptionsOf(Run &Current) {
  return Current.Analyses.getCachedResult<AssumptionAnalysis>(Current.F);
}

void noteNew(Run &Current, Instruction *New) {
  if (auto *Assume = dyn_cast<AssumeInst>(New)) {
    if (AssumptionCache *Cache = assumptionsOf(Current))
      Cache->registerAssumption(Assume);
  } else if (New->mayReadOrWriteMemory()) {
    Current.outdateMemory();
  }
}

void passes_erase(RunRef R, LLVMValueRef Inst) {
  Run &Current = unwrapRun(R);
  auto *I = unwrap<Instruction>(Inst);
  if (auto *Assume = dyn_cast<AssumeInst>(I)) {
    if (AssumptionCache *Cache = assumptionsOf(Current))
      Cache->unregisterAssumption(Assume);
    // The cache also lists it under its earlier operands, and counts on those
    // handles to be cleared when it is freed, which is only later.
    if (Assume->hasValueHandle())
      ValueHandleBase::ValueIsDeleted(Assume);
  }
  if (MemorySSAUpdater *Memory = Current.keptMemory())
    Memory->removeMemoryAccess(I);
  else
    Current.outdateMemory();
  if (!I->use_empty() || I->isUsedByMetadata())
    I->replaceAllUsesWith(PoisonValue::get(I->getType()));
  if (I->hasMetadataOtherThanDebugLoc())
    I->setMetadata(LLVMContext::MD_DIAssignID, nullptr);
  I->dropAllReferences();
  I->removeFromParent();
  Current.Garbage->Instructions.push_back(I);
}

bool passes_can_set_operand(LLVMValueRef Inst, uint32_t Operand) {
  auto *I = unwrap<Instruction>(Inst);
  Value *Old = I->getOperand(Operand);
  if (!Old->getType()->isSized())
    return false;
  return !isa<Constant, InlineAsm>(Old) ||
         (!I->isEHPad() && canReplaceOperandWithVariable(I, Operand));
}

void passes_set_operand(RunRef R, LLVMValueRef Inst, uint32_t Operand,
                        LLVMValueRef V) {
  Use &Slot = unwrap<Instruction>(Inst)->getOperandUse(Operand);
  // Whether a call is an access at all depends on its callee.
  if (auto *Call = dyn_cast<CallBase>(Slot.getUser());
      Call && Call->isCallee(&Slot) && isa<Constant>(Slot))
    unwrapRun(R).outdateMemory();
  Slot.set(unwrap(V));
}

void passes_drop_bundle_operand(LLVMValueRef Assume, uint32_t Operand) {
  Value::dropDroppableUse(unwrap<AssumeInst>(Assume)->getOperandUse(Operand));
}

void passes_drop_ub_implying(LLVMValueRef I) {
  unwrap<Instruction>(I)->dropUBImplyingAttrsAndMetadata();
}

LLVMValueRef passes_freeze_everywhere(LLVMValueRef V) {
  Instruction *Place = placeAfter(unwrap(V));
  if (!Place)
    return nullptr;
  auto *Frozen = new FreezeInst(unwrap(V), "");
  Frozen->insertBefore(Place->getIterator());
  unwrap(V)->replaceUsesWithIf(Frozen,
                               [&](Use &U) { return U.getUser() != Frozen; });
  return wrap(Frozen);
}

void passes_inherit_access_tags(LLVMValueRef P, LLVMValueRef W,
                                uint64_t Offset) {
  auto *Part = unwrap<Instruction>(P);
  auto *Whole = unwrap<Instruction>(W);
  Part->copyMetadata(*Whole, {LLVMContext::MD_access_group,
                              LLVMContext::MD_mem_parallel_loop_access,
                              LLVMContext::MD_nosanitize});
  if (AAMDNodes Tags = Whole->getAAMetadata())
    Part->setAAMetadata(tagsForPart(Tags, Offset, Part));
}

LLVMValueRef passes_add_phi(LLVMBasicBlockRef B, LLVMTypeRef Ty) {
  BasicBlock *Block = unwrap(B);
  auto *Sibling = dyn_cast<PHINode>(&Block->front());
  auto Edges = Sibling ? to_vector<8>(Sibling->blocks())
                       : to_vector<8>(predecessors(Block));
  PHINode *Phi = PHINode::Create(unwrap(Ty), Edges.size());
  Value *Poison = PoisonValue::get(unwrap(Ty));
  for (BasicBlock *From : Edges)
    Phi->addIncoming(Poison, From);
  Phi->insertInto(Block, Block->begin());
  return wrap(Phi);
}

bool passes_set_incoming(LLVMValueRef P, LLVMBasicBlockRef From,
                         LLVMValueRef V) {
  auto *Phi = unwrap<PHINode>(P);
  if (Phi->getBasicBlockIndex(unwrap(From)) < 0)
    return false;
  Phi->setIncomingValueForBlock(unwrap(From), unwrap(V));
  return true;
}

bool passes_set_entries(LLVMValueRef P, const RawEntry *Entries, size_t Count) {
  auto *Phi = unwrap<PHINode>(P);
  SmallVector<BasicBlock *, 8> Old(Phi->blocks()), New;
  for (const RawEntry &Entry : ArrayRef(Entries, Count))
    New.push_back(unwrap(Entry.from));
  if (Old != New) {
    llvm::sort(Old);
    llvm::sort(New);
  }
  if (Old != New)
    return false;
  for (auto [Index, Entry] : enumerate(ArrayRef(Entries, Count))) {
    Phi->setIncomingBlock(Index, unwrap(Entry.from));
    Phi->setIncomingValue(Index, unwrap(Entry.value));
  }
  return true;
}

/// The last write or merge on every path to a block's end.
static MemoryAccess *stateAtEnd(BasicBlock *Block, MemorySSA &Memory,
                                DominatorTree &Tree) {
  for (DomTreeNode *Node = Tree.getNode(Block); Node; Node = Node->getIDom())
    if (auto *States = Memory.getBlockDefs(Node->getBlock()))
      return const_cast<MemoryAccess *>(&States->back());
  return Memory.getLiveOnEntryDef();
}

/// Enters a new reader in MemorySSA, which is simple at the end of a block.
static bool addMemoryUse(Run &Current, Instruction *Reader) {
  MemorySSAUpdater *Updater = Current.keptMemory();
  BasicBlock *Block = Reader->getParent();
  Instruction *End = Block->getTerminator();
  return Updater && Reader->mayReadFromMemory() &&
         !Reader->mayWriteToMemory() && Reader->getNextNode() == End &&
         !End->mayReadOrWriteMemory() &&
         addAccessAtEnd(
             *Updater, Reader,
             stateAtEnd(Block, *Updater->getMemorySSA(), Current.dominators()));
}

LLVMValueRef passes_add_copy(RunRef R, LLVMValueRef Model,
                             const LLVMValueRef *Operands,
                             LLVMValueRef Before) {
  Instruction *Copy = unwrap<Instruction>(Model)->clone();
  for (Use &Operand : Copy->operands())
    if (!isa<MetadataAsValue>(Operand))
      Operand.set(unwrap(Operands[Operand.getOperandNo()]));
  Copy->insertBefore(unwrap<Instruction>(Before)->getIterator());
  // These speak of the place where the model stands.
  Copy->updateLocationAfterHoist();
  for (unsigned Kind :
       {LLVMContext::MD_access_group, LLVMContext::MD_mem_parallel_loop_access,
        LLVMContext::MD_alias_scope, LLVMContext::MD_noalias,
        LLVMContext::MD_DIAssignID})
    Copy->setMetadata(Kind, nullptr);
  if (!addMemoryUse(unwrapRun(R), Copy))
    noteNew(unwrapRun(R), Copy);
  return wrap(Copy);
}

void passes_move_before(RunRef R, LLVMValueRef Inst, LLVMValueRef Before) {
  auto *I = unwrap<Instruction>(Inst), *Point = unwrap<Instruction>(Before);
  if (I->mayReadOrWriteMemory())
    unwrapRun(R).outdateMemory();
  I->moveBefore(*Point->getParent(), Point->getIterator());
}

void passes_keep_memory(RunRef R) { unwrapRun(R).keepMemory(); }

void passes_outdate_memory(RunRef R) { unwrapRun(R).outdateMemory(); }

} // namespace passes
