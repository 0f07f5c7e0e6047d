// The flags and the signs of integer operations.

#include "versions.h"

#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Operator.h"

namespace passes {

PoisonFlags passes_flags(LLVMValueRef Inst) {
  auto *I = unwrap<Instruction>(Inst);
  if (auto *Gep = dyn_cast<GetElementPtrInst>(I))
    return flagsOf(Gep);
  if (canWrap(I))
    return {I->hasNoUnsignedWrap(), I->hasNoSignedWrap(), false};
  return {false, false, isa<PossiblyNonNegInst>(I) && I->hasNonNeg()};
}

void passes_add_flags(LLVMValueRef Inst, PoisonFlags More) {
  auto *I = unwrap<Instruction>(Inst);
  if (auto *Gep = dyn_cast<GetElementPtrInst>(I); Gep && More.no_unsigned_wrap)
    addNoUnsignedWrap(Gep);
  if (canWrap(I) && More.no_unsigned_wrap)
    I->setHasNoUnsignedWrap();
  if (canWrap(I) && More.no_signed_wrap)
    I->setHasNoSignedWrap();
  if (isa<PossiblyNonNegInst>(I) && More.non_negative)
    I->setNonNeg();
}

static Instruction *unsignedTwin(Instruction *I) {
  Value *First = I->getOperand(0);
  if (auto *Compare = dyn_cast<ICmpInst>(I)) {
    auto *Twin =
        new ICmpInst(Compare->getUnsignedPredicate(), First, I->getOperand(1));
    addSameSign(Twin);
    return Twin;
  }
  if (I->isCast()) {
    auto Opcode = isa<SExtInst>(I) ? Instruction::ZExt : Instruction::UIToFP;
    Instruction *Twin = CastInst::Create(Opcode, First, I->getType());
    if (isa<PossiblyNonNegInst>(Twin))
      Twin->setNonNeg();
    return Twin;
  }
  auto Opcode = I->getOpcode() == Instruction::SDiv   ? Instruction::UDiv
                : I->getOpcode() == Instruction::SRem ? Instruction::URem
                                                      : Instruction::LShr;
  return BinaryOperator::CreateWithCopiedFlags(Opcode, First, I->getOperand(1),
                                               I);
}

LLVMValueRef passes_build_unsigned_twin(LLVMValueRef Inst) {
  auto *I = unwrap<Instruction>(Inst);
  Instruction *Twin = unsignedTwin(I);
  Twin->insertBefore(I->getIterator());
  Twin->setDebugLoc(I->getDebugLoc());
  Twin->takeName(I);
  return wrap(Twin);
}

bool passes_signed_bounds(LLVMValueRef Integer, LLVMTargetDataRef Layout,
                          int64_t (*Bounds)[2]) {
  Value *V = unwrap(Integer);
  ConstantRange Range = computeConstantRangeIncludingKnownBits(
      V, /*ForSigned=*/true, SimplifyQuery(*unwrap(Layout)));
  if (Range.getBitWidth() > 64 || Range.isEmptySet())
    return false;
  (*Bounds)[0] = Range.getSignedMin().getSExtValue();
  (*Bounds)[1] = Range.getSignedMax().getSExtValue();
  return true;
}

} // namespace passes
