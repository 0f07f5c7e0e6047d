// Evens out the differences between LLVM 18 and 22 in what instructions can
// be. A flag or an attribute that a version lacks is never found, and not
// added. For debug info, see records.h.

#pragma once

#include "bridge.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/MemorySSAUpdater.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ProfDataUtils.h"

namespace passes {

// New in LLVM 19.

inline bool isAllowCheck([[maybe_unused]] llvm::Intrinsic::ID ID) {
#if LLVM_VERSION_MAJOR >= 19
  return ID == llvm::Intrinsic::allow_runtime_check ||
         ID == llvm::Intrinsic::allow_ubsan_check;
#else
  return false;
#endif
}

inline bool canWrap(const Instruction *I) {
  return isa<OverflowingBinaryOperator>(I) ||
         (LLVM_VERSION_MAJOR >= 19 && isa<TruncInst>(I));
}

inline PoisonFlags flagsOf(const GetElementPtrInst *Gep) {
#if LLVM_VERSION_MAJOR >= 19
  return {Gep->hasNoUnsignedWrap(), Gep->hasNoUnsignedSignedWrap(), false};
#else
  return {false, Gep->isInBounds(), false};
#endif
}

inline void addNoUnsignedWrap([[maybe_unused]] GetElementPtrInst *Gep) {
#if LLVM_VERSION_MAJOR >= 19
  Gep->setNoWrapFlags(Gep->getNoWrapFlags() | GEPNoWrapFlags::noUnsignedWrap());
#endif
}

constexpr bool HasRangeAttribute = LLVM_VERSION_MAJOR >= 19;

/// That of an argument, of a call's result, or of what a function returns.
inline std::optional<ConstantRange> rangeAttribute([[maybe_unused]] Value *V) {
#if LLVM_VERSION_MAJOR >= 19
  if (auto *Parameter = dyn_cast<Argument>(V))
    return Parameter->getRange();
  if (auto *Call = dyn_cast<CallBase>(V))
    return Call->getRange();
  if (auto *F = dyn_cast<Function>(V);
      F && F->hasRetAttribute(Attribute::Range))
    return F->getRetAttribute(Attribute::Range).getRange();
#endif
  return std::nullopt;
}

inline Attribute
makeRangeAttribute([[maybe_unused]] LLVMContext &Context,
                   [[maybe_unused]] const ConstantRange &Range) {
#if LLVM_VERSION_MAJOR >= 19
  return Attribute::get(Context, Attribute::Range, Range);
#else
  llvm_unreachable("the caller has asked HasRangeAttribute");
#endif
}

/// Drops the attributes that make an argument or the result poison.
inline void dropPoisonAttributes(CallBase *Call) {
  AttributeMask Mask;
  for (auto Kind :
       {Attribute::Alignment, Attribute::NoFPClass, Attribute::NonNull})
    Mask.addAttribute(Kind);
#if LLVM_VERSION_MAJOR >= 19
  Mask.addAttribute(Attribute::Range);
#endif
  Call->removeRetAttrs(Mask);
  for (unsigned Argument = 0; Argument < Call->arg_size(); ++Argument)
    if (!Call->isPassPointeeByValueArgument(Argument))
      Call->removeParamAttrs(Argument, Mask);
}

/// Whether it could run anywhere, whatever its variable operands. Not for
/// loads.
inline bool isAlwaysSpeculatable(const Instruction *I) {
#if LLVM_VERSION_MAJOR >= 19
  return isSafeToSpeculativelyExecuteWithVariableReplaced(I);
#else
  return isSafeToSpeculativelyExecute(I);
#endif
}

/// The tags for `Part`, which touches an access's bytes from `Offset` on.
inline AAMDNodes tagsForPart(AAMDNodes Tags, uint64_t Offset,
                             [[maybe_unused]] Instruction *Part) {
#if LLVM_VERSION_MAJOR >= 19
  if (auto *Bulk = dyn_cast<MemIntrinsic>(Part))
    return Tags.adjustForAccess(
        Offset, cast<ConstantInt>(Bulk->getLength())->getZExtValue());
  return Tags.adjustForAccess(Offset, getLoadStoreType(Part), layoutOf(Part));
#else
  Tags.TBAAStruct = nullptr;
  return Tags.shift(Offset);
#endif
}

inline Constant *foldLoadOfFilled(Constant *Byte, LoadInst *Load) {
#if LLVM_VERSION_MAJOR >= 19
  return ConstantFoldLoadFromUniformValue(Byte, Load->getType(),
                                          layoutOf(Load));
#else
  return ConstantFoldLoadFromUniformValue(Byte, Load->getType());
#endif
}

inline void setWeights(Instruction &Branch, ArrayRef<uint32_t> Weights) {
#if LLVM_VERSION_MAJOR >= 19
  setBranchWeights(Branch, Weights, /*IsExpected=*/false);
#else
  setBranchWeights(Branch, Weights);
#endif
}

/// Returns whether MemorySSA is up to date. LLVM 18 crashes on a call of which
/// alias analysis knows that it reads nothing.
inline bool addAccessAtEnd(MemorySSAUpdater &Updater, Instruction *Reader,
                           MemoryAccess *State) {
#if LLVM_VERSION_MAJOR >= 19
  Updater.createMemoryAccessInBB(Reader, State, Reader->getParent(),
                                 MemorySSA::BeforeTerminator,
                                 /*CreationMustSucceed=*/false);
  return true;
#else
  return isa<LoadInst>(Reader) &&
         Updater.createMemoryAccessInBB(Reader, State, Reader->getParent(),
                                        MemorySSA::BeforeTerminator);
#endif
}

// New in LLVM 20.

#if LLVM_VERSION_MAJOR >= 20
using EscapeAnalysis = EarliestEscapeAnalysis;
using VariableOffsets = SmallMapVector<Value *, APInt, 4>;
#else
using EscapeAnalysis = EarliestEscapeInfo;
using VariableOffsets = MapVector<Value *, APInt>;
#endif

inline bool isFakeUse([[maybe_unused]] llvm::Intrinsic::ID ID) {
#if LLVM_VERSION_MAJOR >= 20
  return ID == llvm::Intrinsic::fake_use;
#else
  return false;
#endif
}

inline void addSameSign([[maybe_unused]] ICmpInst *Compare) {
#if LLVM_VERSION_MAJOR >= 20
  Compare->setSameSign();
#endif
}

/// Whether a merge could drop them all. It cannot drop `zeroext`, for one.
inline bool hasOnlyOptionalAttributes(const CallBase *Call) {
#if LLVM_VERSION_MAJOR >= 20
  return Call->getAttributes()
      .intersectWith(Call->getContext(), AttributeList())
      .has_value();
#else
  return Call->getAttributes().isEmpty();
#endif
}

inline void intersectAttributes(CallBase *Survivor, const CallBase *Twin) {
#if LLVM_VERSION_MAJOR >= 20
  Survivor->tryIntersectAttributes(Twin);
#else
  // They began with the same ones, but either may have lost some since.
  if (Survivor->getAttributes() != Twin->getAttributes())
    dropPoisonAttributes(Survivor);
#endif
}

// New in LLVM 21.

/// Whether the callee may keep the pointer, and write through it later.
inline bool keepsForWriting(const CallBase *Call, unsigned Argument) {
#if LLVM_VERSION_MAJOR >= 21
  return capturesFullProvenance(Call->getCaptureInfo(Argument));
#else
  return !Call->doesNotCapture(Argument);
#endif
}

/// Whether the object's address may have been handed on, by `At` or before.
inline bool hasEscaped(EscapeAnalysis &Escapes, const Value *Object,
                       const Instruction *At) {
#if LLVM_VERSION_MAJOR >= 21
  return capturesAnyProvenance(
      Escapes.getCapturesBefore(Object, At, /*OrAt=*/true));
#else
  return !Escapes.isNotCapturedBefore(Object, At, /*OrAt=*/true);
#endif
}

// New in LLVM 22.

inline bool isTokenLike(const Type *Ty) {
#if LLVM_VERSION_MAJOR >= 22
  return Ty->isTokenLikeTy();
#else
  return Ty->isTokenTy();
#endif
}

/// Whether a lifetime marker is of a whole alloca, or of nothing. Before LLVM
/// 22 it could take any pointer and size; such a one counts as an unknown call.
inline bool marksWholeAlloca([[maybe_unused]] const CallBase *Marker) {
#if LLVM_VERSION_MAJOR >= 22
  return true;
#else
  auto *Alloca = dyn_cast<AllocaInst>(Marker->getArgOperand(1));
  if (!Alloca)
    return isa<UndefValue>(Marker->getArgOperand(1));
  auto *Marked = cast<ConstantInt>(Marker->getArgOperand(0));
  std::optional<TypeSize> Size = Alloca->getAllocationSize(layoutOf(Alloca));
  return Marked->isMinusOne() ||
         (Size && !Size->isScalable() && Marked->uge(Size->getFixedValue()));
#endif
}

inline SmallVector<Value *, 2> markerArguments(AllocaInst *Alloca) {
#if LLVM_VERSION_MAJOR >= 22
  return {Alloca};
#else
  std::optional<TypeSize> Size = Alloca->getAllocationSize(layoutOf(Alloca));
  int64_t Bytes = Size && !Size->isScalable() ? Size->getFixedValue() : -1;
  return {ConstantInt::getSigned(Type::getInt64Ty(Alloca->getContext()), Bytes),
          Alloca};
#endif
}

} // namespace passes
