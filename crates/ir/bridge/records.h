// One interface to what says where a source variable is: debug records from
// LLVM 19 on, and calls to debug intrinsics before.

#pragma once

#include "bridge.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"

namespace passes {

#if LLVM_VERSION_MAJOR >= 19

using Record = DbgVariableRecord;
using Records = SmallVector<Record *>;

inline bool isAssignment(Record *R) { return R->isDbgAssign(); }
inline bool isDeclaration(Record *R) { return R->isDbgDeclare(); }
inline Record *asAssignment(Record *R) { return R; }

inline Records assignmentsOf(Instruction *Linked) {
  return at::getDVRAssignmentMarkers(Linked);
}

/// Those that have the value as their one location, or as their address.
inline Records recordsOf(Value *V) {
  auto *Local =
      V->isUsedByMetadata() ? LocalAsMetadata::getIfExists(V) : nullptr;
  return Local ? Local->getAllDbgVariableRecordUsers() : Records();
}

inline Records recordsIn(BasicBlock &Block) {
  Records All;
  for (Instruction &I : Block)
    for (Record &R : filterDbgVars(I.getDbgRecordRange()))
      All.push_back(&R);
  return All;
}

inline Record *duplicate(Record *Model) {
  Record *Copy = Model->clone();
  Copy->insertBefore(Model);
  return Copy;
}

inline void moveToTop(Record *R, BasicBlock *Block) {
  R->removeFromParent();
  Block->insertDbgRecordBefore(R, Block->getFirstInsertionPt());
}

/// Says again what an assignment assigns, but not where.
inline void addValueOf(Record *Assignment) {
  (new Record(Assignment->getRawLocation(), Assignment->getVariable(),
              Assignment->getExpression(), Assignment->getDebugLoc()))
      ->insertBefore(Assignment);
}

#else

using Record = DbgVariableIntrinsic;
using Records = SmallVector<Record *>;

inline bool isAssignment(Record *R) { return isa<DbgAssignIntrinsic>(R); }
inline bool isDeclaration(Record *R) { return isa<DbgDeclareInst>(R); }
inline auto *asAssignment(Record *R) { return cast<DbgAssignIntrinsic>(R); }

inline Records assignmentsOf(Instruction *Linked) {
  return Records(at::getAssignmentMarkers(Linked));
}

inline Records recordsOf(Value *V) {
  Records All;
  findDbgUsers(All, V);
  erase_if(All, [](Record *R) { return R->hasArgList(); });
  return All;
}

inline Records recordsIn(BasicBlock &Block) {
  Records All;
  for (Instruction &I : Block)
    if (auto *R = dyn_cast<Record>(&I))
      All.push_back(R);
  return All;
}

inline Record *duplicate(Record *Model) {
  auto *Copy = cast<Record>(Model->clone());
  Copy->insertBefore(Model);
  return Copy;
}

inline void moveToTop(Record *R, BasicBlock *Block) {
  R->moveBefore(*Block, Block->getFirstInsertionPt());
}

inline void addValueOf(Record *Assignment) {
  Function *Callee = llvm::Intrinsic::getDeclaration(
      Assignment->getModule(), llvm::Intrinsic::dbg_value);
  SmallVector<Value *, 3> Arguments(Assignment->arg_begin(),
                                    Assignment->arg_begin() + 3);
  CallInst::Create(Callee, Arguments, "", Assignment)
      ->setDebugLoc(Assignment->getDebugLoc());
}

#endif

/// The pointer through which a record finds its variable. It may be null.
inline Value *addressIn(Record *R) {
  return isAssignment(R) ? asAssignment(R)->getAddress()
                         : R->getVariableLocationOp(0);
}

/// The way from that pointer to the variable.
inline DIExpression *pathOf(Record *R) {
  return isAssignment(R) ? asAssignment(R)->getAddressExpression()
                         : R->getExpression();
}

} // namespace passes
