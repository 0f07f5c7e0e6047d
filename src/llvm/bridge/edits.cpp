// Edits that keep the control-flow graph as it is.

#include "run.h"
#include "versions.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

namespace passes {

/// The pass manager never invalidates this cache, so every edit must keep it.
static AssumptionCache *assumptionsOf(Run &Current) {
  return Current.Analyses.getCachedResult<AssumptionAnalysis>(Current.F);
}

void passes_erase(RunRef R, LLVMValueRef Inst) {
  Run &Current = unwrapRun(R);
  auto *I = unwrap<Instruction>(Inst);
  if (auto *Assume = dyn_cast<AssumeInst>(I))
    if (AssumptionCache *Cache = assumptionsOf(Current))
      Cache->unregisterAssumption(Assume);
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
  Current.ErasedInstructions.push_back(I);
}

void passes_drop_bundle_operand(LLVMValueRef Assume, uint32_t Operand) {
  Value::dropDroppableUse(unwrap<AssumeInst>(Assume)->getOperandUse(Operand));
}

void passes_make_speculative(LLVMValueRef I) {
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

LLVMValueRef passes_build_phi(LLVMBasicBlockRef Block, LLVMTypeRef Ty,
                              uint32_t Edges) {
  PHINode *Phi = PHINode::Create(unwrap(Ty), Edges);
  Phi->insertInto(unwrap(Block), unwrap(Block)->begin());
  return wrap(Phi);
}

LLVMValueRef passes_build_alloca(LLVMValueRef Like, LLVMTypeRef Ty,
                                 uint64_t Alignment) {
  auto *Model = unwrap<AllocaInst>(Like);
  auto *Alloca = new AllocaInst(unwrap(Ty), Model->getAddressSpace(), nullptr,
                                Align(Alignment));
  Alloca->insertBefore(Model->getIterator());
  Alloca->setDebugLoc(Model->getDebugLoc());
  return wrap(Alloca);
}

LLVMValueRef passes_build_load(LLVMBuilderRef Builder, LLVMTypeRef Ty,
                               RawAddress From) {
  return wrap(unwrap(Builder)->CreateAlignedLoad(
      unwrap(Ty), unwrap(From.pointer), Align(From.align)));
}

LLVMValueRef passes_build_store(LLVMBuilderRef Builder, LLVMValueRef V,
                                RawAddress To) {
  return wrap(unwrap(Builder)->CreateAlignedStore(unwrap(V), unwrap(To.pointer),
                                                  Align(To.align)));
}

LLVMValueRef passes_build_access_like(LLVMBuilderRef Builder,
                                      LLVMValueRef Access,
                                      LLVMValueRef Pointer) {
  auto *Model = unwrap<Instruction>(Access);
  Instruction *Copy = unwrap(Builder)->Insert(Model->clone());
  Copy->setDebugLoc(Model->getDebugLoc());
  Copy->setOperand(isa<StoreInst>(Copy) ? 1 : 0, unwrap(Pointer));
  // Both speak of the old pointer.
  Copy->setMetadata(LLVMContext::MD_DIAssignID, nullptr);
  Copy->setMetadata(LLVMContext::MD_invariant_group, nullptr);
  return wrap(Copy);
}

LLVMValueRef passes_build_fill_like(LLVMBuilderRef B, LLVMValueRef Fill,
                                    RawAddress To, uint64_t Size) {
  IRBuilder<> *Builder = unwrap(B);
  auto *Model = unwrap<MemSetInst>(Fill);
  Value *Pointer = unwrap(To.pointer);
  Value *Length = ConstantInt::get(Model->getLength()->getType(), Size);
  if (Model->getIntrinsicID() == llvm::Intrinsic::memset_inline)
    return wrap(Builder->CreateMemSetInline(Pointer, Align(To.align),
                                            Model->getValue(), Length));
  return wrap(Builder->CreateMemSet(Pointer, Model->getValue(), Length,
                                    Align(To.align)));
}

LLVMValueRef passes_build_copy_like(LLVMBuilderRef Builder, LLVMValueRef Copy,
                                    RawAddress To, RawAddress From,
                                    uint64_t Size) {
  auto *Model = unwrap<MemTransferInst>(Copy);
  return wrap(unwrap(Builder)->CreateMemTransferInst(
      Model->getIntrinsicID(), unwrap(To.pointer), Align(To.align),
      unwrap(From.pointer), Align(From.align),
      ConstantInt::get(Model->getLength()->getType(), Size)));
}

void passes_build_call_like(LLVMBuilderRef Builder, LLVMValueRef Call,
                            LLVMValueRef Argument) {
  auto *Model = unwrap<CallInst>(Call);
  SmallVector<Value *, 2> Arguments{unwrap(Argument)};
  if (Model->isLifetimeStartOrEnd())
    Arguments = markerArguments(unwrap<AllocaInst>(Argument));
  unwrap(Builder)
      ->CreateCall(Model->getCalledFunction(), Arguments)
      ->setTailCallKind(Model->getTailCallKind());
}

LLVMValueRef passes_build_select_like(LLVMBuilderRef Builder,
                                      LLVMValueRef Model,
                                      LLVMValueRef Condition,
                                      LLVMValueRef IfTrue,
                                      LLVMValueRef IfFalse) {
  return wrap(unwrap(Builder)->CreateSelect(unwrap(Condition), unwrap(IfTrue),
                                            unwrap(IfFalse), "",
                                            unwrap<Instruction>(Model)));
}

void passes_build_assume(RunRef R, LLVMBuilderRef Builder,
                         LLVMValueRef Condition) {
  CallInst *Assume = unwrap(Builder)->CreateAssumption(unwrap(Condition));
  if (AssumptionCache *Cache = assumptionsOf(unwrapRun(R)))
    Cache->registerAssumption(cast<AssumeInst>(Assume));
}

} // namespace passes
