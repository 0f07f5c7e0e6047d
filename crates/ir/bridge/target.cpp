// What is fast on the target.

#include "run.h"

#include "llvm/Analysis/TargetTransformInfo.h"

namespace passes {

bool passes_has_fast_load(RunRef R, uint32_t Bits, RawAddress From) {
  Run &Current = unwrapRun(R);
  if (!Current.F.getParent()->getDataLayout().fitsInLegalInteger(Bits))
    return false;
  if (From.align * 8 >= Bits)
    return true;
  unsigned Speed = 0;
  return Current.Analyses.getResult<TargetIRAnalysis>(Current.F)
             .allowsMisalignedMemoryAccesses(
                 Current.F.getContext(), Bits,
                 unwrap(From.pointer)->getType()->getPointerAddressSpace(),
                 Align(From.align), &Speed) &&
         Speed > 0;
}

bool passes_is_free_resize(RunRef R, LLVMTypeRef From, LLVMTypeRef To,
                           bool IsSigned) {
  Run &Current = unwrapRun(R);
  bool Shrinks =
      unwrap(To)->getIntegerBitWidth() < unwrap(From)->getIntegerBitWidth();
  unsigned Opcode = Shrinks    ? Instruction::Trunc
                    : IsSigned ? Instruction::SExt
                               : Instruction::ZExt;
  return Current.Analyses.getResult<TargetIRAnalysis>(Current.F)
             .getCastInstrCost(Opcode, unwrap(To), unwrap(From),
                               TargetTransformInfo::CastContextHint::None,
                               TargetTransformInfo::TCK_SizeAndLatency) == 0;
}

uint32_t passes_register_count(RunRef R, LLVMTypeRef Ty) {
  Run &Current = unwrapRun(R);
  auto &Target = Current.Analyses.getResult<TargetIRAnalysis>(Current.F);
  return Target.getNumberOfRegisters(
      Target.getRegisterClassForType(unwrap(Ty)->isVectorTy(), unwrap(Ty)));
}

uint64_t passes_vector_bits(RunRef R) {
  Run &Current = unwrapRun(R);
  auto &Target = Current.Analyses.getResult<TargetIRAnalysis>(Current.F);
  auto bits = [&](TargetTransformInfo::RegisterKind Kind) {
    return Target.getRegisterBitWidth(Kind).getKnownMinValue();
  };
  return std::max(bits(TargetTransformInfo::RGK_FixedWidthVector),
                  bits(TargetTransformInfo::RGK_ScalableVector));
}

} // namespace passes
