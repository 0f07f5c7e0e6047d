// Facts about one value, instruction or call.

#include "versions.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ValueHandle.h"

namespace passes {

bool passes_is_erased(LLVMValueRef V) {
  auto *I = dyn_cast<Instruction>(unwrap(V));
  return I && !I->getParent();
}

bool passes_constant_int(LLVMValueRef V, int64_t *Result) {
  auto *C = dyn_cast<ConstantInt>(unwrap(V));
  if (!C || !C->getType()->isIntegerTy() || !C->getValue().isSignedIntN(64))
    return false;
  *Result = C->getSExtValue();
  return true;
}

bool passes_is_never_poison(LLVMValueRef V) {
  return isGuaranteedNotToBePoison(unwrap(V));
}

bool passes_is_well_defined(LLVMValueRef V) {
  return isGuaranteedNotToBeUndefOrPoison(unwrap(V));
}

bool passes_is_never_null(LLVMValueRef Pointer, LLVMTargetDataRef Layout) {
  return isKnownNonZero(unwrap(Pointer), *unwrap(Layout));
}

bool passes_is_swift_error(LLVMValueRef V) { return unwrap(V)->isSwiftError(); }

LLVMValueRef passes_underlying_object(LLVMValueRef Pointer) {
  return wrap(getUnderlyingObject(unwrap(Pointer)));
}

char *passes_print_operand(LLVMValueRef V) {
  std::string Printed;
  raw_string_ostream Stream(Printed);
  unwrap(V)->printAsOperand(Stream, /*PrintType=*/false);
  return LLVMCreateMessage(Printed.c_str());
}

bool passes_can_be_operand(LLVMValueRef V) {
  auto *F = dyn_cast<Function>(unwrap(V));
  return !isa<InlineAsm>(unwrap(V)) && !(F && F->isIntrinsic());
}

size_t passes_uses(LLVMValueRef V, RawUse *Buffer, size_t Capacity) {
  return fillBuffer(unwrap(V)->uses(), Buffer, Capacity, [](Use &U) {
    return RawUse{wrap(U.getUser()), U.getOperandNo()};
  });
}

const char *passes_opcode_name(LLVMValueRef Inst) {
  return unwrap<Instruction>(Inst)->getOpcodeName();
}

WeakRef passes_make_weak(LLVMValueRef V) { return new WeakVH(unwrap(V)); }

void passes_free_weak(WeakRef Weak) { delete static_cast<WeakVH *>(Weak); }

LLVMValueRef passes_read_weak(WeakRef Weak) {
  return wrap(static_cast<Value *>(*static_cast<WeakVH *>(Weak)));
}

LLVMValueRef passes_owner(LLVMValueRef V) {
  if (auto *I = dyn_cast<Instruction>(unwrap(V)))
    return I->getParent() ? wrap(I->getFunction()) : nullptr;
  if (auto *Block = dyn_cast<BasicBlock>(unwrap(V)))
    return wrap(Block->getParent());
  auto *Parameter = dyn_cast<Argument>(unwrap(V));
  return Parameter ? wrap(Parameter->getParent()) : V;
}

bool passes_is_in_reach(LLVMValueRef Raw, LLVMValueRef F) {
  Value *V = unwrap(Raw);
  auto isInside = [&](User *U) { return passes_owner(wrap(U)) == F; };
  return !isa<Constant>(V) || isa<ConstantData>(V) || Raw == F ||
         any_of(V->users(), isInside);
}

/// Only calls and terminators have labels or metadata among their operands.
static LLVMValueRef safeOperand(const Instruction *I, Value *Operand) {
  bool IsHidden = (isa<CallBase>(I) || I->isTerminator()) &&
                  isa<BasicBlock, MetadataAsValue>(Operand);
  return wrap(IsHidden ? PoisonValue::get(Operand->getType()) : Operand);
}

LLVMValueRef passes_operand(LLVMValueRef Inst, uint32_t Index) {
  auto *I = unwrap<Instruction>(Inst);
  return Index < I->getNumOperands() ? safeOperand(I, I->getOperand(Index))
                                     : nullptr;
}

size_t passes_operands(LLVMValueRef Inst, LLVMValueRef *Buffer,
                       size_t Capacity) {
  auto *I = unwrap<Instruction>(Inst);
  return fillBuffer(I->operands(), Buffer, Capacity,
                    [I](Use &U) { return safeOperand(I, U.get()); });
}

/// The passes never see a debug intrinsic, so `-g` cannot change what they do.
/// LLVM 18 has nothing else, and 19 and 20 can be asked for them.
static bool isHidden(const Instruction *I) {
  return LLVM_VERSION_MAJOR <= 20 && isa_and_nonnull<DbgInfoIntrinsic>(I);
}

LLVMValueRef passes_first_instruction(LLVMBasicBlockRef Block) {
  Instruction *First = &unwrap(Block)->front();
  return isHidden(First) ? passes_next_instruction(wrap(First)) : wrap(First);
}

LLVMValueRef passes_next_instruction(LLVMValueRef Inst) {
  auto *I = unwrap<Instruction>(Inst);
  do
    I = I->getNextNode();
  while (isHidden(I));
  return wrap(I);
}

LLVMValueRef passes_previous_instruction(LLVMValueRef Inst) {
  auto *I = unwrap<Instruction>(Inst);
  do
    I = I->getPrevNode();
  while (isHidden(I));
  return wrap(I);
}

bool passes_can_insert_before(LLVMValueRef I) {
  return !isa<PHINode>(unwrap(I)) && !unwrap<Instruction>(I)->isEHPad();
}

static bool belongsInEntryBlock(const Instruction &I) {
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return Call->getIntrinsicID() == llvm::Intrinsic::localescape ||
           Call->getIntrinsicID() ==
               llvm::Intrinsic::experimental_convergence_entry;
  return isa<AllocaInst>(I) && cast<AllocaInst>(I).isStaticAlloca();
}

bool passes_can_split_before(LLVMValueRef Inst) {
  auto *I = unwrap<Instruction>(Inst);
  BasicBlock *Block = I->getParent();
  return passes_can_insert_before(Inst) &&
         !(Block->isEntryBlock() &&
           std::any_of(I->getIterator(), Block->end(), belongsInEntryBlock));
}

Effects passes_effects(LLVMValueRef Inst) {
  auto *I = unwrap<Instruction>(Inst);
  // Passes ask this of every instruction, so the usual ones get a short cut.
  if (I->isBinaryOp() || I->isCast() ||
      isa<CmpInst, GetElementPtrInst, PHINode, SelectInst>(I))
    return {};
  if (auto *Call = dyn_cast<CallInst>(I)) {
    MemoryEffects Memory = Call->getMemoryEffects();
    return {!Memory.onlyWritesMemory(), !Memory.onlyReadsMemory(),
            !Call->doesNotThrow(), !Call->willReturn(), false};
  }
  return {I->mayReadFromMemory(), I->mayWriteToMemory(), I->mayThrow(),
          !I->willReturn(), I->isTerminator() || I->isEHPad()};
}

bool passes_comes_before(LLVMValueRef I, LLVMValueRef Neighbour) {
  return unwrap<Instruction>(I)->comesBefore(unwrap<Instruction>(Neighbour));
}

Intrinsic passes_intrinsic(LLVMValueRef Call) {
  auto *I = dyn_cast<IntrinsicInst>(unwrap(Call));
  if (!I)
    return Intrinsic::Other;
  switch (I->getIntrinsicID()) {
  case llvm::Intrinsic::assume:
    return Intrinsic::Assume;
  case llvm::Intrinsic::experimental_guard:
    return Intrinsic::Guard;
  case llvm::Intrinsic::launder_invariant_group:
  case llvm::Intrinsic::strip_invariant_group:
    return Intrinsic::InvariantBarrier;
  case llvm::Intrinsic::lifetime_end:
    return marksWholeAlloca(I) ? Intrinsic::LifetimeEnd : Intrinsic::Other;
  case llvm::Intrinsic::lifetime_start:
    return marksWholeAlloca(I) ? Intrinsic::LifetimeStart : Intrinsic::Other;
  case llvm::Intrinsic::memcpy:
  case llvm::Intrinsic::memcpy_inline:
  case llvm::Intrinsic::memmove:
    return Intrinsic::MemCopy;
  case llvm::Intrinsic::memset:
  case llvm::Intrinsic::memset_inline:
    return Intrinsic::MemSet;
  case llvm::Intrinsic::experimental_noalias_scope_decl:
    return Intrinsic::ScopeDeclaration;
  case llvm::Intrinsic::is_constant:
    return Intrinsic::IsConstant;
  case llvm::Intrinsic::stacksave:
    return Intrinsic::StackSave;
  case llvm::Intrinsic::abs:
    return Intrinsic::Abs;
  case llvm::Intrinsic::ctpop:
    return Intrinsic::CountOnes;
  case llvm::Intrinsic::ctlz:
    return Intrinsic::LeadingZeros;
  case llvm::Intrinsic::cttz:
    return Intrinsic::TrailingZeros;
  case llvm::Intrinsic::sadd_with_overflow:
    return Intrinsic::SignedCheckedAdd;
  case llvm::Intrinsic::smul_with_overflow:
    return Intrinsic::SignedCheckedMul;
  case llvm::Intrinsic::ssub_with_overflow:
    return Intrinsic::SignedCheckedSub;
  case llvm::Intrinsic::smax:
    return Intrinsic::SignedMax;
  case llvm::Intrinsic::smin:
    return Intrinsic::SignedMin;
  case llvm::Intrinsic::sadd_sat:
    return Intrinsic::SignedSaturatingAdd;
  case llvm::Intrinsic::ssub_sat:
    return Intrinsic::SignedSaturatingSub;
  case llvm::Intrinsic::uadd_with_overflow:
    return Intrinsic::UnsignedCheckedAdd;
  case llvm::Intrinsic::umul_with_overflow:
    return Intrinsic::UnsignedCheckedMul;
  case llvm::Intrinsic::usub_with_overflow:
    return Intrinsic::UnsignedCheckedSub;
  case llvm::Intrinsic::umax:
    return Intrinsic::UnsignedMax;
  case llvm::Intrinsic::umin:
    return Intrinsic::UnsignedMin;
  case llvm::Intrinsic::uadd_sat:
    return Intrinsic::UnsignedSaturatingAdd;
  case llvm::Intrinsic::usub_sat:
    return Intrinsic::UnsignedSaturatingSub;
  default:
    if (isAllowCheck(I->getIntrinsicID()))
      return Intrinsic::AllowCheck;
    if (isFakeUse(I->getIntrinsicID()))
      return Intrinsic::FakeUse;
    auto *Float = dyn_cast<ConstrainedFPIntrinsic>(I);
    return Float && Float->getExceptionBehavior() != fp::ebStrict
               ? Intrinsic::RelaxedFloat
               : Intrinsic::Other;
  }
}

bool passes_only_reads_through(LLVMValueRef C, uint32_t Operand) {
  auto *Call = unwrap<CallBase>(C);
  return Operand < Call->arg_size() && !keepsForWriting(Call, Operand) &&
         (Call->onlyReadsMemory(Operand) || Call->onlyReadsMemory());
}

bool passes_resets_the_stack(LLVMValueRef C) {
  auto *Call = unwrap<CallBase>(C);
  return returnsTwice(Call) ||
         Call->getIntrinsicID() == llvm::Intrinsic::stackrestore;
}

bool passes_has_meaningful_bundle(LLVMValueRef Call) {
  return any_of(unwrap<CallBase>(Call)->bundle_op_infos(),
                [](auto &Bundle) { return Bundle.Tag->getKey() != "ignore"; });
}

} // namespace passes
