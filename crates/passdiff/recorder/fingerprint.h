// Tells that a function has changed, in a small part of the time that it takes
// to print it.

#pragma once

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace recorder {

using namespace llvm;

/// In instructions.
inline unsigned sizeOf(const Function &F) {
  auto isCode = [](const Instruction &I) { return !isa<DbgInfoIntrinsic>(I); };
  return count_if(instructions(F), isCode);
}

/// It hashes addresses, so it means nothing to another process.
struct Fingerprint {
  uint64_t Hash = 0;

  explicit Fingerprint(const Function &F) {
    add(F.getFunctionType());
    add(F.getAttributes().getRawPointer());
    add(F.getCallingConv());
    add(F.getLinkage());
    add(F.getVisibility());
    add(F.getAlign().valueOrOne().value());
    add(static_cast<uint64_t>(F.getUnnamedAddr()));
    for (const BasicBlock &Block : F) {
      add(&Block);
      for (const Instruction &I : Block)
        if (!isa<DbgInfoIntrinsic>(I))
          add(I);
    }
  }

private:
  void add(uint64_t Word) {
    Hash = (Hash ^ Word) * 0x9E3779B97F4A7C15;
    Hash ^= Hash >> 29;
  }

  void add(const void *Address) { add(reinterpret_cast<uintptr_t>(Address)); }

  void add(const Instruction &I) {
    add(&I);
    add(I.getType());
    add(uint64_t{I.getOpcode()} << 8 | I.getRawSubclassOptionalData());
    for (const Value *Operand : I.operands())
      add(Operand);
    if (auto *Phi = dyn_cast<PHINode>(&I)) {
      for (const BasicBlock *From : Phi->blocks())
        add(From);
    } else if (auto *Compare = dyn_cast<CmpInst>(&I)) {
      add(Compare->getPredicate());
    } else if (auto *Call = dyn_cast<CallBase>(&I)) {
      add(Call->getAttributes().getRawPointer());
      add(uint64_t{Call->getCallingConv()} << 1 | Call->isTailCall());
    } else if (auto *Load = dyn_cast<LoadInst>(&I)) {
      add(Load->getAlign().value() << 1 | Load->isSimple());
    } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
      add(Store->getAlign().value() << 1 | Store->isSimple());
    } else if (auto *Alloca = dyn_cast<AllocaInst>(&I)) {
      add(Alloca->getAlign().value());
      add(Alloca->getAllocatedType());
    } else if (auto *Address = dyn_cast<GetElementPtrInst>(&I)) {
      add(Address->getSourceElementType());
    } else if (auto *Switch = dyn_cast<SwitchInst>(&I)) {
      for (auto Case : Switch->cases())
        add(Case.getCaseValue());
    } else if (auto *Update = dyn_cast<AtomicRMWInst>(&I)) {
      add(Update->getOperation());
    } else if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
      add(Shuffle->getShuffleMaskForBitcode());
    }
    if (I.hasMetadataOtherThanDebugLoc()) {
      SmallVector<std::pair<unsigned, MDNode *>, 4> Attached;
      I.getAllMetadataOtherThanDebugLoc(Attached);
      for (auto [Kind, Node] : Attached)
        add(Node);
    }
  }
};

} // namespace recorder
