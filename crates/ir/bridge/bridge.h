// What every file of the bridge shares. The bridge holds only what LLVM's C API
// lacks, and makes no decisions. Its declarations are in ../src/ffi.

#pragma once

#include "ffi.h"

#include "llvm-c/Core.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"

namespace passes {

using namespace llvm;

inline StringRef unwrapText(Text T) { return {T.data, T.length}; }
inline Text wrapText(StringRef S) { return {S.data(), S.size()}; }

/// `__builtin_setjmp` does, though its intrinsic lacks the attribute.
inline bool returnsTwice(const CallBase *Call) {
  return Call->hasFnAttr(Attribute::ReturnsTwice) ||
         Call->getIntrinsicID() == llvm::Intrinsic::eh_sjlj_setjmp;
}

inline const DataLayout &layoutOf(const Instruction *I) {
  return I->getModule()->getDataLayout();
}

/// The first place that every use of an argument or an instruction comes after,
/// phis of its own block apart. Null if there is none.
inline Instruction *placeAfter(Value *V) {
  if (auto *Arg = dyn_cast<Argument>(V))
    return &*Arg->getParent()->getEntryBlock().getFirstInsertionPt();
  auto *I = dyn_cast<Instruction>(V);
  auto Place =
      I && !I->isTerminator() ? I->getInsertionPointAfterDef() : std::nullopt;
  return Place ? &**Place : nullptr;
}

/// A loop's metadata: a node of its own that names itself, and then the hints.
template <typename Range>
MDNode *makeLoopID(LLVMContext &Context, Range &&Hints) {
  SmallVector<Metadata *> Operands{nullptr};
  append_range(Operands, Hints);
  MDNode *ID = MDNode::getDistinct(Context, Operands);
  ID->replaceOperandWith(0, ID);
  return ID;
}

/// Writes as much of `Items` as fits, and returns how many there are in all.
template <typename Range, typename Item, typename Convert>
size_t fillBuffer(Range &&Items, Item *Buffer, size_t Capacity,
                  Convert convert) {
  size_t Count = 0;
  for (auto &&Each : Items) {
    if (Count < Capacity)
      Buffer[Count] = convert(Each);
    ++Count;
  }
  return Count;
}

} // namespace passes
