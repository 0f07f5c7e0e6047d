// What makes two instructions the same operation, and the annotations in which
// they may still differ.

#include "versions.h"

#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

namespace passes {

static uint64_t number(const void *Unique) {
  return reinterpret_cast<uintptr_t>(Unique);
}

RawCall passes_describe_call(LLVMValueRef Raw) {
  auto *Call = unwrap<CallBase>(Raw);
  auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand());
  RawCall Facts;
  Facts.is_convergent = Call->isConvergent();
  Facts.is_no_duplicate = Call->cannotDuplicate();
  Facts.is_no_merge = Call->cannotMerge();
  Facts.is_must_tail = Call->isMustTailCall();
  Facts.is_strict_float = Call->isStrictFP();
  Facts.is_volatile_assembly = Assembly && Assembly->hasSideEffects();
  Facts.is_in_coroutine = Call->getFunction()->isPresplitCoroutine();
  Facts.returns_twice = returnsTwice(Call);
  Facts.returns_new_object = Call->returnDoesNotAlias();
  Facts.returns_target_type = Call->getType()->isTargetExtTy();
  Facts.takes_metadata =
      any_of(Call->args(), [](Value *V) { return isa<MetadataAsValue>(V); });
  return Facts;
}

bool passes_is_same_operation(LLVMValueRef I, LLVMValueRef Other) {
  return unwrap<Instruction>(I)->isSameOperationAs(unwrap<Instruction>(Other));
}

static void describeCall(const CallInst *Call, RawOperation &Operation) {
  if (!Call->onlyReadsMemory())
    return;
  Operation.purity = Call->doesNotAccessMemory() ? Purity::Pure : Purity::Reads;
  Operation.code |= Call->getCallingConv() << 8;
  if (!hasOnlyOptionalAttributes(Call))
    Operation.detail = number(Call->getAttributes().getRawPointer());
}

static void describePath(ArrayRef<unsigned> Path, RawOperation &Operation) {
  constexpr unsigned Bits = 16;
  if (Path.size() > 64 / Bits || !all_of(Path, isUInt<Bits>))
    return;
  Operation.purity = Purity::Pure;
  Operation.code |= Path.size() << 8;
  for (unsigned Index : Path)
    Operation.detail = Operation.detail << Bits | Index;
}

RawOperation passes_operation(LLVMValueRef Inst) {
  auto *I = unwrap<Instruction>(Inst);
  RawOperation Operation{Purity::Impure, I->isCommutative(), I->getOpcode(), 0};
  if (auto *Call = dyn_cast<CallInst>(I)) {
    describeCall(Call, Operation);
  } else if (auto *Extract = dyn_cast<ExtractValueInst>(I)) {
    describePath(Extract->getIndices(), Operation);
  } else if (auto *Insert = dyn_cast<InsertValueInst>(I)) {
    describePath(Insert->getIndices(), Operation);
  } else if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(I)) {
    Operation.purity = Purity::Pure;
    Operation.detail = number(Shuffle->getShuffleMaskForBitcode());
  } else if (auto *Gep = dyn_cast<GetElementPtrInst>(I)) {
    Operation.purity = Purity::Pure;
    Operation.detail = number(Gep->getSourceElementType());
  } else if (auto *Compare = dyn_cast<CmpInst>(I)) {
    Operation.purity = Purity::Pure;
    Operation.detail = Compare->getPredicate();
  } else if (I->isBinaryOp() || I->isUnaryOp() || I->isCast() ||
             isa<SelectInst, ExtractElementInst, InsertElementInst>(I)) {
    Operation.purity = Purity::Pure;
  }
  return Operation;
}

bool passes_is_speculatable(LLVMValueRef Inst) {
  auto *I = unwrap<Instruction>(Inst);
  if (auto *Load = dyn_cast<LoadInst>(I))
    return !mustSuppressSpeculation(*Load);
  return isAlwaysSpeculatable(I);
}

/// The flags, attributes and metadata that bear on an instruction's value.
static auto annotationsOf(const Instruction *I) {
  auto *Call = dyn_cast<CallBase>(I);
  return std::tuple(I->getRawSubclassOptionalData(),
                    Call ? Call->getAttributes() : AttributeList(),
                    I->getMetadata(LLVMContext::MD_range),
                    I->getMetadata(LLVMContext::MD_nonnull),
                    I->getMetadata(LLVMContext::MD_align),
                    I->getMetadata(LLVMContext::MD_fpmath));
}

bool passes_has_same_annotations(LLVMValueRef I, LLVMValueRef Twin) {
  return annotationsOf(unwrap<Instruction>(I)) ==
         annotationsOf(unwrap<Instruction>(Twin));
}

bool passes_intersect_annotations(LLVMValueRef S, LLVMValueRef T) {
  auto *Survivor = unwrap<Instruction>(S), *Twin = unwrap<Instruction>(T);
  auto Before = annotationsOf(Survivor);
  Survivor->andIRFlags(Twin);
  if (auto *Call = dyn_cast<CallBase>(Survivor))
    intersectAttributes(Call, cast<CallBase>(Twin));
  combineMetadataForCSE(Survivor, Twin, /*DoesKMove=*/false);
  return annotationsOf(Survivor) != Before;
}

void passes_drop_annotations(LLVMValueRef Inst) {
  auto *I = unwrap<Instruction>(Inst);
  I->dropPoisonGeneratingFlags();
  I->dropPoisonGeneratingMetadata();
  I->setMetadata(LLVMContext::MD_fpmath, nullptr);
  if (isa<FPMathOperator>(I))
    I->copyFastMathFlags(FastMathFlags());
  if (auto *Call = dyn_cast<CallBase>(I))
    dropPoisonAttributes(Call);
}

static ArrayRef<unsigned> kindsOf(MetadataKind Kind) {
  using C = LLVMContext;
  static constexpr unsigned AccessGroups[] = {C::MD_access_group,
                                              C::MD_mem_parallel_loop_access},
                            AccessTypes[] = {C::MD_tbaa, C::MD_tbaa_struct},
                            AliasScopes[] = {C::MD_alias_scope, C::MD_noalias},
                            Loop[] = {C::MD_loop}, NonNull[] = {C::MD_nonnull},
                            NoUndef[] = {C::MD_noundef},
                            Unpredictable[] = {C::MD_unpredictable};
  switch (Kind) {
  case MetadataKind::AccessGroups:
    return AccessGroups;
  case MetadataKind::AccessTypes:
    return AccessTypes;
  case MetadataKind::AliasScopes:
    return AliasScopes;
  case MetadataKind::Loop:
    return Loop;
  case MetadataKind::NonNull:
    return NonNull;
  case MetadataKind::Unpredictable:
    return Unpredictable;
  case MetadataKind::NoUndef:
    break;
  }
  return NoUndef;
}

bool passes_has_same_metadata(LLVMValueRef Inst, LLVMValueRef Other,
                              MetadataKind Kind) {
  return all_of(kindsOf(Kind), [&](unsigned Each) {
    return unwrap<Instruction>(Inst)->getMetadata(Each) ==
           (Other ? unwrap<Instruction>(Other)->getMetadata(Each) : nullptr);
  });
}

void passes_copy_metadata(LLVMValueRef Inst, LLVMValueRef Model,
                          MetadataKind Kind) {
  for (unsigned Each : kindsOf(Kind))
    unwrap<Instruction>(Inst)->setMetadata(
        Each, Model ? unwrap<Instruction>(Model)->getMetadata(Each) : nullptr);
}

bool passes_has_same_alias_tags(LLVMValueRef Inst, LLVMValueRef Other) {
  return unwrap<Instruction>(Inst)->getAAMetadata() ==
         unwrap<Instruction>(Other)->getAAMetadata();
}

} // namespace passes
