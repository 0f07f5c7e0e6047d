// Facts about sizes, addresses and memory accesses.

#include "run.h"
#include "versions.h"

#include "llvm/Analysis/Loads.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Operator.h"

namespace passes {

uint32_t passes_type_kind(LLVMTypeRef Ty) {
  // Later versions have no name for `x86_mmx`.
  unsigned Kind = LLVMGetTypeKind(Ty);
  return Kind == LLVMMetadataTypeKind + 1 ? unsigned(LLVMTargetExtTypeKind)
                                          : Kind;
}

bool passes_has_fixed_size(LLVMTypeRef Ty) {
  return unwrap(Ty)->isSized() && !unwrap(Ty)->isScalableTy();
}

bool passes_is_legal_integer(LLVMTargetDataRef Layout, uint64_t Bits) {
  return unwrap(Layout)->isLegalInteger(Bits);
}

bool passes_is_integral(LLVMTargetDataRef Layout, LLVMTypeRef Pointer) {
  return !unwrap(Layout)->isNonIntegralPointerType(unwrap(Pointer));
}

uint32_t passes_index_bits(LLVMTargetDataRef Layout, LLVMTypeRef Pointer) {
  return unwrap(Layout)->getIndexTypeSizeInBits(unwrap(Pointer));
}

bool passes_is_static_alloca(LLVMValueRef Alloca) {
  return unwrap<AllocaInst>(Alloca)->isStaticAlloca();
}

bool passes_alloca_size(LLVMValueRef A, uint64_t *Size) {
  auto *Alloca = unwrap<AllocaInst>(A);
  auto *Count = dyn_cast<ConstantInt>(Alloca->getArraySize());
  if (!Count || !Count->getValue().isIntN(64))
    return false;
  std::optional<TypeSize> Bytes = Alloca->getAllocationSize(layoutOf(Alloca));
  if (!Bytes || Bytes->isScalable())
    return false;
  *Size = Bytes->getFixedValue();
  return true;
}

uint64_t passes_alignment(LLVMValueRef I) {
  if (auto *Alloca = dyn_cast<AllocaInst>(unwrap(I)))
    return Alloca->getAlign().value();
  return getLoadStoreAlignment(unwrap(I)).value();
}

uint64_t passes_bulk_alignment(LLVMValueRef Bulk, uint32_t Operand) {
  return unwrap<CallBase>(Bulk)->getParamAlign(Operand).valueOrOne().value();
}

bool passes_is_volatile(LLVMValueRef I) {
  return unwrap<Instruction>(I)->isVolatile();
}

bool passes_gep_offset(LLVMValueRef G, GepOffset *Offset) {
  auto *Gep = unwrap<GetElementPtrInst>(G);
  const DataLayout &Layout = layoutOf(Gep);
  unsigned Bits = Layout.getIndexTypeSizeInBits(Gep->getType());
  if (Gep->getType()->isVectorTy() || Bits > 64)
    return false;
  APInt Constant(Bits, 0);
  VariableOffsets Variable;
  if (!Gep->collectOffset(Layout, Bits, Variable, Constant) ||
      Variable.size() > 1)
    return false;
  *Offset = {Constant.getSExtValue(), nullptr, 0};
  for (auto &[Index, Scale] : Variable)
    *Offset = {Offset->constant, wrap(Index), Scale.getSExtValue()};
  return true;
}

bool passes_gep_strides(LLVMValueRef G, int64_t *Strides, int64_t *Fields) {
  auto *Gep = unwrap<GetElementPtrInst>(G);
  const DataLayout &Layout = layoutOf(Gep);
  if (Gep->getType()->isVectorTy() ||
      Layout.getIndexTypeSizeInBits(Gep->getType()) > 64)
    return false;
  uint64_t Sum = 0;
  for (auto Step = gep_type_begin(Gep); Step != gep_type_end(Gep); ++Step) {
    StructType *Struct = Step.getStructTypeOrNull();
    auto *Index = dyn_cast<ConstantInt>(Step.getOperand());
    TypeSize Bytes = TypeSize::getFixed(0);
    if (Struct)
      Bytes = Layout.getStructLayout(Struct)->getElementOffset(
          Index->getZExtValue());
    else if (!Index || !Index->isZero())
      Bytes = Step.getSequentialElementStride(Layout);
    if (Bytes.isScalable() && Bytes.isNonZero())
      return false;
    *Strides++ = Struct ? 0 : Bytes.getKnownMinValue();
    Sum += Struct ? Bytes.getKnownMinValue() : 0;
  }
  *Fields = Sum;
  return true;
}

bool passes_keeps_non_null(LLVMValueRef G) {
  auto *Gep = unwrap<GetElementPtrInst>(G);
  return Gep->getType()->isPointerTy() &&
         (flagsOf(Gep).no_unsigned_wrap ||
          (Gep->isInBounds() &&
           !NullPointerIsDefined(Gep->getFunction(), Gep->getAddressSpace())));
}

bool passes_is_null_invalid(LLVMValueRef F, LLVMTypeRef Pointer) {
  return !NullPointerIsDefined(unwrap<Function>(F),
                               unwrap(Pointer)->getPointerAddressSpace());
}

RawAccess passes_describe_access(LLVMValueRef Access) {
  auto *I = unwrap<Instruction>(Access);
  auto *Load = dyn_cast<LoadInst>(I);
  const DataLayout &Layout = layoutOf(I);
  TypeSize Size = Layout.getTypeStoreSize(getLoadStoreType(I));
  RawAccess Info{};
  Info.size = Size.isScalable() ? -1 : Size.getFixedValue();
  Info.index_bits = Layout.getIndexSizeInBits(getLoadStoreAddressSpace(I));
  Info.is_atomic = I->isAtomic();
  Info.is_unordered =
      Load ? Load->isUnordered() : cast<StoreInst>(I)->isUnordered();
  SmallVector<std::pair<unsigned, MDNode *>, 4> Metadata;
  I->getAllMetadataOtherThanDebugLoc(Metadata);
  for (auto [Kind, Node] : Metadata) {
    Info.tag = Kind == LLVMContext::MD_tbaa ? Node : Info.tag;
    Info.is_invariant |= Kind == LLVMContext::MD_invariant_load;
    Info.has_scopes |=
        Kind == LLVMContext::MD_alias_scope || Kind == LLVMContext::MD_noalias;
    Info.is_in_invariant_group |= Kind == LLVMContext::MD_invariant_group;
  }
  return Info;
}

bool passes_is_dereferenceable(RunRef R, LLVMValueRef L, LLVMValueRef Base,
                               uint64_t Offset, LLVMValueRef Before) {
  auto *Load = unwrap<LoadInst>(L);
  const DataLayout &Layout = layoutOf(Load);
  TypeSize Size = Layout.getTypeStoreSize(Load->getType());
  unsigned Bits = Layout.getIndexTypeSizeInBits(unwrap(Base)->getType());
  if (Size.isScalable() || !isAligned(Load->getAlign(), Offset))
    return false;
  uint64_t End = SaturatingAdd(Offset, Size.getFixedValue());
  return isUIntN(std::min(Bits, 64u) - 1, End) &&
         isDereferenceableAndAlignedPointer(
             unwrap(Base), Load->getAlign(), APInt(Bits, End), Layout,
             unwrap<Instruction>(Before), nullptr,
             R ? &unwrapRun(R).dominators() : nullptr);
}

} // namespace passes
