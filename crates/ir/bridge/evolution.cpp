// Questions to ScalarEvolution, and the code that computes its answers.

#include "run.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace passes {

static ScalarEvolution &evolutionOf(RunRef R) {
  return *unwrapRun(R).Evolution;
}

static const SCEV *unwrapExpr(ExprRef Expr) {
  return static_cast<const SCEV *>(Expr);
}

static ExprRef wrapExpr(const SCEV *Expr) {
  return isa<SCEVCouldNotCompute>(Expr) ? nullptr : Expr;
}

static Loop *loopAt(RunRef R, LLVMBasicBlockRef Header) {
  return unwrapRun(R).keptLoops()->getLoopFor(unwrap(Header));
}

static SCEVExpander expanderFor(ScalarEvolution &SE) {
#if LLVM_VERSION_MAJOR >= 22
  return SCEVExpander(SE, "bound");
#else
  return SCEVExpander(SE, SE.getDataLayout(), "bound");
#endif
}

void passes_open_evolution(RunRef R, bool IsStale) {
  unwrapRun(R).openEvolution(IsStale);
}

ExprRef passes_evolution_of(RunRef R, LLVMValueRef V) {
  ScalarEvolution &SE = evolutionOf(R);
  Type *Ty = unwrap(V)->getType();
  if (!SE.isSCEVable(Ty))
    return nullptr;
  const SCEV *Expr = SE.getSCEV(unwrap(V));
  return wrapExpr(Ty->isPointerTy() ? SE.getLosslessPtrToIntExpr(Expr) : Expr);
}

LLVMTypeRef passes_expr_type(ExprRef Expr) {
  return wrap(unwrapExpr(Expr)->getType());
}

size_t passes_expr_size(ExprRef Expr) {
  return unwrapExpr(Expr)->getExpressionSize();
}

LLVMValueRef passes_expr_constant(ExprRef Expr) {
  auto *Constant = dyn_cast<SCEVConstant>(unwrapExpr(Expr));
  return Constant ? wrap(Constant->getValue()) : nullptr;
}

ExprRef passes_expr_resize(RunRef R, ExprRef Expr, uint32_t Bits,
                           bool IsSigned) {
  ScalarEvolution &SE = evolutionOf(R);
  Type *Ty = IntegerType::get(SE.getContext(), Bits);
  return IsSigned ? SE.getTruncateOrSignExtend(unwrapExpr(Expr), Ty)
                  : SE.getTruncateOrZeroExtend(unwrapExpr(Expr), Ty);
}

ExprRef passes_expr_add_scaled(RunRef R, ExprRef Base, ExprRef Factor,
                               int64_t Scale) {
  ScalarEvolution &SE = evolutionOf(R);
  unsigned Bits = unwrapExpr(Base)->getType()->getIntegerBitWidth();
  const SCEV *Times =
      SE.getConstant(APInt(64, Scale, /*isSigned=*/true).sextOrTrunc(Bits));
  return SE.getAddExpr(unwrapExpr(Base),
                       SE.getMulExpr(Times, unwrapExpr(Factor)));
}

RawRecurrence passes_recurrence(RunRef R, ExprRef Expr,
                                LLVMBasicBlockRef Header) {
  auto *Sum = dyn_cast<SCEVAddRecExpr>(unwrapExpr(Expr));
  if (!Sum || Sum->getLoop() != loopAt(R, Header) || !Sum->isAffine())
    return {};
  auto *Step = dyn_cast<SCEVConstant>(Sum->getOperand(1));
  if (!Step || !Step->getAPInt().isSignedIntN(64))
    return {};
  return {Sum->getStart(), Step->getAPInt().getSExtValue(),
          Sum->hasNoSelfWrap()};
}

static SmallVector<Value *> maybeUndefInputs(const SCEV *Expr) {
  SmallVector<Value *> Inputs;
  SCEVExprContains(Expr, [&](const SCEV *Part) {
    if (auto *Input = dyn_cast<SCEVUnknown>(Part);
        Input && !isGuaranteedNotToBeUndef(Input->getValue()))
      Inputs.push_back(Input->getValue());
    return false;
  });
  return Inputs;
}

size_t passes_maybe_undef_inputs(ExprRef Expr, LLVMValueRef *Buffer,
                                 size_t Capacity) {
  return fillBuffer(maybeUndefInputs(unwrapExpr(Expr)), Buffer, Capacity,
                    [](Value *Input) { return wrap(Input); });
}

bool passes_can_expand(RunRef R, ExprRef Expr, LLVMBasicBlockRef Header) {
  ScalarEvolution &SE = evolutionOf(R);
  Loop *L = loopAt(R, Header);
  BasicBlock *Preheader = L->getLoopPreheader();
  return Preheader && SE.isLoopInvariant(unwrapExpr(Expr), L) &&
         all_of(maybeUndefInputs(unwrapExpr(Expr)), placeAfter) &&
         expanderFor(SE).isSafeToExpandAt(unwrapExpr(Expr),
                                          Preheader->getTerminator());
}

ExprRef passes_with_loop_guards(RunRef R, ExprRef Expr,
                                LLVMBasicBlockRef Header) {
  return evolutionOf(R).applyLoopGuards(unwrapExpr(Expr), loopAt(R, Header));
}

bool passes_is_non_negative(RunRef R, ExprRef Expr) {
  return evolutionOf(R).isKnownNonNegative(unwrapExpr(Expr));
}

ExprRef passes_max_value(RunRef R, ExprRef Expr, bool IsSigned) {
  ScalarEvolution &SE = evolutionOf(R);
  return wrapExpr(
      SE.getConstant(IsSigned ? SE.getSignedRangeMax(unwrapExpr(Expr))
                              : SE.getUnsignedRangeMax(unwrapExpr(Expr))));
}

ExprRef passes_exit_count(RunRef R, LLVMBasicBlockRef Header,
                          LLVMBasicBlockRef Exiting) {
  ScalarEvolution &SE = evolutionOf(R);
  Loop *L = loopAt(R, Header);
  return wrapExpr(Exiting ? SE.getExitCount(L, unwrap(Exiting))
                          : SE.getSymbolicMaxBackedgeTakenCount(L));
}

ExprRef passes_max_exit_count(RunRef R, LLVMBasicBlockRef Header,
                              LLVMBasicBlockRef Exiting) {
  ScalarEvolution &SE = evolutionOf(R);
  Loop *L = loopAt(R, Header);
  return wrapExpr(Exiting
                      ? SE.getExitCount(L, unwrap(Exiting), SE.ConstantMaximum)
                      : SE.getConstantMaxBackedgeTakenCount(L));
}

LLVMValueRef passes_expand(RunRef R, ExprRef Expr, LLVMBasicBlockRef Header) {
  Instruction *End = loopAt(R, Header)->getLoopPreheader()->getTerminator();
  return wrap(
      expanderFor(evolutionOf(R))
          .expandCodeFor(unwrapExpr(Expr), nullptr, End->getIterator()));
}

} // namespace passes
