// What is fast on the target.

#include "run.h"

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IntrinsicInst.h"

namespace passes {

bool passes_is_slow(LLVMValueRef Inst) {
  auto *I = unwrap<Instruction>(Inst);
  auto *Call = dyn_cast<CallBase>(I);
  if (!Call)
    return I->isIntDivRem() || I->getOpcode() == Instruction::FDiv ||
           I->getOpcode() == Instruction::FRem;
  namespace Id = llvm::Intrinsic;
  constexpr Id::ID Slow[] = {Id::not_intrinsic, Id::sqrt, Id::pow, Id::powi,
                             Id::exp,           Id::exp2, Id::log, Id::log2,
                             Id::log10,         Id::sin,  Id::cos};
  return is_contained(Slow, Call->getIntrinsicID());
}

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
