// Constant folding, and what attributes, metadata and libraries say of a value.

#include "run.h"
#include "versions.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/IntrinsicInst.h"

namespace passes {

uint32_t passes_int_bits(LLVMTypeRef Ty) {
  auto *Int = dyn_cast<IntegerType>(unwrap(Ty)->getScalarType());
  return Int ? Int->getBitWidth() : 0;
}

LLVMValueRef passes_int_constant(LLVMTypeRef Ty, int64_t Number) {
  if (unwrap(Ty)->isIntegerTy(1))
    return wrap(ConstantInt::getBool(unwrap(Ty)->getContext(), Number & 1));
  APInt Wide(64, Number, /*isSigned=*/true);
  return wrap(
      ConstantInt::get(unwrap(Ty), Wide.sextOrTrunc(passes_int_bits(Ty))));
}

LLVMValueRef passes_splat_value(LLVMValueRef V) {
  auto *Vector = dyn_cast<Constant>(unwrap(V));
  return Vector && Vector->getType()->isVectorTy()
             ? wrap(Vector->getSplatValue())
             : nullptr;
}

LLVMValueRef passes_fold_constant(LLVMValueRef V, LLVMTargetDataRef Layout) {
  auto *Expression = dyn_cast<ConstantExpr>(unwrap(V));
  return Expression && !isa<GEPOperator>(Expression)
             ? wrap(ConstantFoldConstant(Expression, *unwrap(Layout)))
             : V;
}

LLVMBasicBlockRef passes_addressed_block(LLVMValueRef Address,
                                         LLVMBasicBlockRef Neighbour) {
  BasicBlock *Block = unwrap<BlockAddress>(Address)->getBasicBlock();
  return Block->getParent() == unwrap(Neighbour)->getParent() ? wrap(Block)
                                                              : nullptr;
}

static std::optional<ConstantRange> declaredRange(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return isa<Argument>(V) ? rangeAttribute(V) : std::nullopt;
  if (MDNode *Ranges = I->getMetadata(LLVMContext::MD_range))
    return getConstantRangeFromMetadata(*Ranges);
  auto *Call = dyn_cast<CallBase>(I);
  if (Call && Call->getIntrinsicID() == llvm::Intrinsic::vscale)
    return getVScaleRange(I->getFunction(),
                          I->getType()->getScalarSizeInBits());
  return rangeAttribute(I);
}

static bool isDeclaredNonNull(Value *V) {
  // In unreachable code the steps may be a cycle.
  for (int Steps = 0;
       Steps < 8 && isa<GetElementPtrInst>(V) && passes_keeps_non_null(wrap(V));
       ++Steps)
    V = cast<GetElementPtrInst>(V)->getPointerOperand();
  if (auto *Parameter = dyn_cast<Argument>(V))
    return Parameter->hasNonNullAttr();
  if (auto *Call = dyn_cast<CallBase>(V))
    return Call->isReturnNonNull();
  if (auto *Alloca = dyn_cast<AllocaInst>(V))
    return !NullPointerIsDefined(Alloca->getFunction(),
                                 Alloca->getAddressSpace());
  auto *Load = dyn_cast<LoadInst>(V);
  return Load && Load->hasMetadata(LLVMContext::MD_nonnull);
}

RawAttributes passes_value_attributes(LLVMValueRef Raw) {
  Value *V = unwrap(Raw);
  if (!V->getType()->isIntOrIntVectorTy())
    return {0, 0, 0, V->getType()->isPointerTy() && isDeclaredNonNull(V)};
  std::optional<ConstantRange> Range = declaredRange(V);
  if (!Range || Range->isEmptySet() || Range->getBitWidth() > 64)
    return {0, 0, 0, false};
  return {Range->getBitWidth(), Range->getLower().getZExtValue(),
          (Range->getUpper() - 1).getZExtValue(), false};
}

static ConstantRange rangeOf(RawAttributes Known) {
  auto number = [&](uint64_t N) {
    return APInt(64, N).zextOrTrunc(Known.bits);
  };
  return ConstantRange::getNonEmpty(number(Known.first),
                                    number(Known.last) + 1);
}

bool passes_can_refine(LLVMValueRef FunctionOrArgument, RawAttributes Known) {
  Value *V = unwrap(FunctionOrArgument);
  auto *Parameter = dyn_cast<Argument>(V);
  Function *F = Parameter ? Parameter->getParent() : cast<Function>(V);
  if (!F->hasExactDefinition() || F->hasFnAttribute(Attribute::Naked))
    return false;
  Type *Ty = Parameter ? V->getType() : F->getReturnType();
  if (Ty->isPointerTy())
    return Known.is_non_null &&
           !(Parameter ? Parameter->hasAttribute(Attribute::NonNull)
                       : F->hasRetAttribute(Attribute::NonNull));
  if (!HasRangeAttribute || !Known.bits || !Ty->isIntOrIntVectorTy(Known.bits))
    return false;
  ConstantRange Old =
      rangeAttribute(V).value_or(ConstantRange::getFull(Known.bits));
  return Old.contains(rangeOf(Known)) && Old != rangeOf(Known);
}

void passes_refine(LLVMValueRef FunctionOrArgument, RawAttributes Known) {
  Value *V = unwrap(FunctionOrArgument);
  auto *Parameter = dyn_cast<Argument>(V);
  Function *F = Parameter ? Parameter->getParent() : cast<Function>(V);
  Type *Ty = Parameter ? V->getType() : F->getReturnType();
  F->addAttributeAtIndex(
      Parameter ? AttributeList::FirstArgIndex + Parameter->getArgNo()
                : unsigned(AttributeList::ReturnIndex),
      Ty->isPointerTy() ? Attribute::get(F->getContext(), Attribute::NonNull)
                        : makeRangeAttribute(F->getContext(), rangeOf(Known)));
}

bool passes_may_fold(LLVMValueRef Inst) {
  auto *I = unwrap<Instruction>(Inst);
  // That type has no constants, yet LLVM's folder would make one, and corrupt
  // its memory for a cast of all ones.
  if (I->getType()->isX86_AMXTy())
    return false;
  // The code that this guards needs the operand to be a constant as written.
  if (auto *Call = dyn_cast<IntrinsicInst>(I);
      Call && Call->getIntrinsicID() == llvm::Intrinsic::is_constant)
    return isa<Constant>(Call->getArgOperand(0));
  if (auto *Call = dyn_cast<CallInst>(I))
    return !Call->getType()->isVoidTy() && Call->getCalledFunction() &&
           canConstantFoldCallTo(Call, Call->getCalledFunction());
  if (auto *Load = dyn_cast<LoadInst>(I))
    return !Load->isVolatile();
  return I->isBinaryOp() || I->isUnaryOp() || I->isCast() ||
         isa<CmpInst, GetElementPtrInst, SelectInst, FreezeInst,
             ExtractElementInst, InsertElementInst, ShuffleVectorInst,
             ExtractValueInst, InsertValueInst>(I);
}

/// LLVM folds a load of zero bytes even to a target's type that has no zero.
static LLVMValueRef wrapFolded(Value *Folded) {
  auto *Zero = dyn_cast_or_null<ConstantTargetNone>(Folded);
  return Zero && !Zero->getType()->hasProperty(TargetExtType::HasZeroInit)
             ? nullptr
             : wrap(Folded);
}

static bool isInvalidNull(const Constant *Pointer, const LoadInst *Load) {
  return Pointer->isNullValue() &&
         !NullPointerIsDefined(Load->getFunction(),
                               Load->getPointerAddressSpace());
}

LLVMValueRef passes_fold(RunRef R, LLVMValueRef Inst,
                         const LLVMValueRef *Operands) {
  auto *I = unwrap<Instruction>(Inst);
  auto *Call = dyn_cast<CallInst>(I);
  // Metadata operands come as poison of their type. The folder wants none.
  SmallVector<Constant *, 4> Constants;
  for (LLVMValueRef Operand :
       ArrayRef(Operands, Call ? Call->arg_size() : I->getNumOperands()))
    if (!unwrap(Operand)->getType()->isMetadataTy())
      Constants.push_back(unwrap<Constant>(Operand));
  if (Call)
    return wrap(ConstantFoldCall(Call, Call->getCalledFunction(), Constants,
                                 &unwrapRun(R).library()));
  if (auto *Load = dyn_cast<LoadInst>(I);
      Load && isInvalidNull(Constants[0], Load))
    return wrap(PoisonValue::get(I->getType()));
  return wrapFolded(ConstantFoldInstOperands(I, Constants, layoutOf(I)));
}

LLVMValueRef passes_simplify(RunRef R, LLVMValueRef Inst,
                             const LLVMValueRef *Operands) {
  auto *I = unwrap<Instruction>(Inst);
  if (!passes_may_fold(Inst))
    return nullptr;
  SmallVector<Value *, 4> Values(I->operands());
  for (auto [Index, Operand] : enumerate(Values))
    if (Operands && !isa<MetadataAsValue>(Operand))
      Operand = unwrap(Operands[Index]);
  SimplifyQuery Query(layoutOf(I), I);
  if (R) {
    Query.DT = &unwrapRun(R).dominators();
    Query.TLI = &unwrapRun(R).library();
  }
  return wrapFolded(simplifyInstructionWithOperands(I, Values, Query));
}

bool passes_is_normal_float(LLVMValueRef V) {
  auto *Float = dyn_cast<ConstantFP>(unwrap(V));
  return Float && Float->getType()->isIEEELikeFPTy() &&
         Float->getValue().isNormal();
}

LLVMValueRef passes_strip_offset(LLVMValueRef Pointer, LLVMTargetDataRef L,
                                 int64_t *Offset) {
  auto *Gep = dyn_cast<GEPOperator>(unwrap(Pointer));
  if (!Gep || !Gep->getType()->isPointerTy())
    return nullptr;
  APInt Bytes(unwrap(L)->getIndexTypeSizeInBits(Gep->getType()), 0);
  if (Bytes.getBitWidth() > 64 ||
      !Gep->accumulateConstantOffset(*unwrap(L), Bytes))
    return nullptr;
  *Offset = Bytes.getSExtValue();
  return wrap(Gep->getPointerOperand());
}

LLVMValueRef passes_fold_part(LLVMValueRef Whole, uint64_t Offset,
                              LLVMValueRef L) {
  auto *Load = unwrap<LoadInst>(L);
  return wrapFolded(
      ConstantFoldLoadFromConst(unwrap<Constant>(Whole), Load->getType(),
                                APInt(64, Offset), layoutOf(Load)));
}

LLVMValueRef passes_fold_filled(LLVMValueRef Byte, LLVMValueRef L) {
  return wrapFolded(
      foldLoadOfFilled(unwrap<Constant>(Byte), unwrap<LoadInst>(L)));
}

LLVMValueRef passes_fold_load(LLVMValueRef P, int64_t Offset, LLVMValueRef L) {
  auto *Pointer = unwrap<Constant>(P);
  auto *Load = unwrap<LoadInst>(L);
  const DataLayout &Layout = layoutOf(Load);
  if (isa<UndefValue>(Pointer) || (Offset == 0 && isInvalidNull(Pointer, Load)))
    return wrap(PoisonValue::get(Load->getType()));
  APInt Bytes =
      APInt(64, Offset, /*isSigned=*/true)
          .sextOrTrunc(Layout.getIndexTypeSizeInBits(Pointer->getType()));
  // Outside the global the folder would say poison.
  auto *Global =
      dyn_cast<GlobalVariable>(Pointer->stripAndAccumulateConstantOffsets(
          Layout, Bytes, /*AllowNonInbounds=*/true));
  TypeSize Size = Layout.getTypeStoreSize(Load->getType());
  if (!Global || !Global->isConstant() || !Global->hasDefinitiveInitializer() ||
      Size.isScalable() || Bytes.isNegative() ||
      Bytes.getLimitedValue(INT64_MAX) + Size.getFixedValue() >
          Layout.getTypeStoreSize(Global->getValueType()))
    return nullptr;
  return wrapFolded(ConstantFoldLoadFromConst(Global->getInitializer(),
                                              Load->getType(), Bytes, Layout));
}

LLVMValueRef passes_initial_value(RunRef R, LLVMValueRef Object,
                                  LLVMTypeRef Ty) {
  return wrapFolded(getInitialValueOfAllocation(
      unwrap(Object), &unwrapRun(R).library(), unwrap(Ty)));
}

bool passes_is_removable_allocation(RunRef R, LLVMValueRef Call) {
  return isRemovableAlloc(unwrap<CallBase>(Call), &unwrapRun(R).library());
}

LLVMValueRef passes_freed_pointer(RunRef R, LLVMValueRef Call) {
  return wrap(getFreedOperand(unwrap<CallBase>(Call), &unwrapRun(R).library()));
}

bool passes_is_silent_math(RunRef R, LLVMValueRef Call) {
  return isMathLibCallNoop(unwrap<CallBase>(Call), &unwrapRun(R).library());
}

} // namespace passes
