// Keeps source variables attached to the memory and the values that hold them.
//
// A variable's *home* is the record that ties it to an alloca: a #dbg_declare,
// or, under assignment tracking, the #dbg_assign linked to the alloca itself.

#include "bridge.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

namespace passes {

using Records = SmallVector<DbgVariableRecord *>;
using Fragment = DIExpression::FragmentInfo;

static Records homesOf(AllocaInst *Alloca) {
  Records Homes = at::getDVRAssignmentMarkers(Alloca);
  append_range(Homes, findDVRDeclares(Alloca));
  return Homes;
}

/// The records that say no more than that a variable's value is in the alloca.
static Records readersOf(AllocaInst *Alloca) {
  Records Readers;
  for (DbgVariableRecord *Record : findDVRValues(Alloca)) {
    DIExpression *Expression = Record->getExpression();
    if (!Record->hasArgList() && Expression->startsWithDeref() &&
        Expression->getNumElements() == (Expression->isFragment() ? 4 : 1))
      Readers.push_back(Record);
  }
  return Readers;
}

static DIExpression *addressOf(DbgVariableRecord *Record) {
  return Record->isDbgAssign() ? Record->getAddressExpression()
                               : Record->getExpression();
}

static Value *destinationOf(Instruction *Write) {
  return Write->getOperand(isa<StoreInst>(Write) ? 1 : 0);
}

static void appendFragment(SmallVectorImpl<uint64_t> &Ops,
                           std::optional<Fragment> Bits) {
  if (Bits)
    Ops.append(
        {dwarf::DW_OP_LLVM_fragment, Bits->OffsetInBits, Bits->SizeInBits});
}

static DIExpression *expressionFor(LLVMContext &Context,
                                   std::optional<Fragment> Bits) {
  SmallVector<uint64_t, 3> Ops;
  appendFragment(Ops, Bits);
  return DIExpression::get(Context, Ops);
}

namespace {
/// The bits of a record's variable that lie in a range of bytes.
struct Overlap {
  /// Nothing if it is the entire variable.
  std::optional<Fragment> Bits;
  /// Where those bits begin within the range.
  uint64_t Offset;
  /// Whether they are all that the record describes.
  bool IsComplete;
  /// What the record's address does after its leading offset.
  SmallVector<uint64_t> Rest;
};
} // namespace

static std::optional<Overlap> overlapOf(DbgVariableRecord *Record, Value *Base,
                                        uint64_t Offset, uint64_t Size) {
  Overlap Result;
  int64_t Leading, Distance;
  std::optional<Fragment> Shared;
  if (!Record->getAddress() ||
      !addressOf(Record)->extractLeadingOffset(Leading, Result.Rest))
    return std::nullopt;
  if (addressOf(Record)->isFragment())
    Result.Rest.pop_back_n(3);

  // With more to its address, the memory holds the way to the variable.
  Fragment Described = Record->getFragmentOrEntireVariable();
  if (!Result.Rest.empty() && !Record->isDbgValue())
    Described = Fragment(8, 0);
  if (!DIExpression::calculateFragmentIntersect(
          Record->getModule()->getDataLayout(), Base, Offset * 8, Size * 8,
          Record->getAddress(), Leading * 8, 0, Described, Shared, Distance) ||
      (Shared && !Shared->SizeInBits))
    return std::nullopt;
  Result.IsComplete = !Shared;
  Result.Bits = Shared ? Shared : Record->getFragment();
  Result.Offset = std::max<int64_t>(Distance, 0) / 8;
  return Result;
}

static void linkAssignment(Instruction *Linked, DbgVariableRecord *Model,
                           const Overlap &Part, Value *Assigned,
                           DIExpression *Expression, Value *Address) {
  LLVMContext &Context = Linked->getContext();
  if (!Linked->hasMetadata(LLVMContext::MD_DIAssignID))
    Linked->setMetadata(LLVMContext::MD_DIAssignID,
                        DIAssignID::getDistinct(Context));
  SmallVector<uint64_t> Ops;
  DIExpression::appendOffset(Ops, Part.Offset);
  Ops.append(Part.Rest);
  DbgVariableRecord::createDVRAssign(
      Assigned, Model->getVariable(), Expression,
      cast<DIAssignID>(Linked->getMetadata(LLVMContext::MD_DIAssignID)),
      Address, DIExpression::get(Context, Ops), Model->getDebugLoc())
      ->insertBefore(Model);
}

static Value *unknownValue(LLVMContext &Context) {
  return PoisonValue::get(Type::getInt1Ty(Context));
}

void passes_salvage(LLVMValueRef Inst) {
  auto *I = unwrap<Instruction>(Inst);
  if (I->isUsedByMetadata())
    salvageDebugInfo(*I);
}

bool passes_is_described(LLVMValueRef A) {
  auto *Alloca = unwrap<AllocaInst>(A);
  return Alloca->isUsedByMetadata() ||
         Alloca->hasMetadata(LLVMContext::MD_DIAssignID);
}

Text passes_source_name(LLVMValueRef Alloca) {
  Records Homes = homesOf(unwrap<AllocaInst>(Alloca));
  return wrapText(Homes.empty() ? "" : Homes.front()->getVariable()->getName());
}

void passes_describe_part(LLVMValueRef W, LLVMValueRef P, uint64_t Offset,
                          uint64_t Size, uint64_t Padding) {
  auto *Whole = unwrap<AllocaInst>(W), *Slot = unwrap<AllocaInst>(P);
  LLVMContext &Context = Whole->getContext();
  Records All = homesOf(Whole);
  append_range(All, readersOf(Whole));
  for (DbgVariableRecord *Record : All) {
    std::optional<Overlap> Part = overlapOf(Record, Whole, Offset, Size);
    if (!Part)
      continue;
    Part->Offset += Padding;
    if (Record->isDbgAssign()) {
      linkAssignment(Slot, Record, *Part, unknownValue(Context),
                     expressionFor(Context, Part->Bits), Slot);
      continue;
    }
    SmallVector<uint64_t> Ops;
    DIExpression::appendOffset(Ops, Part->Offset);
    Ops.append(Part->Rest);
    appendFragment(Ops, Part->Bits);
    DbgVariableRecord *Copy = Record->clone();
    Copy->replaceVariableLocationOp(Whole, Slot);
    Copy->setExpression(DIExpression::get(Context, Ops));
    Copy->insertBefore(Record);
  }
}

void passes_withdraw_records(LLVMBasicBlockRef Block, LLVMBasicBlockRef J) {
  BasicBlock *Join = unwrap(J);
  for (Instruction &I : reverse(*unwrap(Block)))
    for (DbgVariableRecord &Record :
         make_early_inc_range(filterDbgVars(I.getDbgRecordRange()))) {
      if (Record.isDbgDeclare() || Join->getFirstInsertionPt() == Join->end())
        continue;
      Record.setKillLocation();
      Record.removeFromParent();
      Join->insertDbgRecordBefore(&Record, Join->getFirstInsertionPt());
    }
}

void passes_describe_partial_write(LLVMValueRef W, LLVMValueRef P,
                                   uint64_t Offset, uint64_t Size) {
  auto *Whole = unwrap<Instruction>(W), *Write = unwrap<Instruction>(P);
  LLVMContext &Context = Whole->getContext();
  for (DbgVariableRecord *Marker : at::getDVRAssignmentMarkers(Whole)) {
    std::optional<Overlap> Part =
        overlapOf(Marker, destinationOf(Whole), Offset, Size);
    if (!Part)
      continue;
    Value *Assigned = unknownValue(Context);
    DIExpression *Expression = expressionFor(Context, Part->Bits);
    uint64_t Bits = Part->Bits ? Part->Bits->SizeInBits
                               : Marker->getFragmentSizeInBits().value_or(0);
    if (auto *Store = dyn_cast<StoreInst>(Write); Store && Bits == Size * 8) {
      Assigned = Store->getValueOperand();
    } else if (Part->IsComplete && !Marker->hasArgList() &&
               Marker->hasValidLocation()) {
      Assigned = Marker->getValue();
      Expression = Marker->getExpression();
    }
    linkAssignment(Write, Marker, *Part, Assigned, Expression,
                   destinationOf(Write));
  }
}

void passes_describe_promotion(LLVMValueRef A, const LLVMValueRef *Definitions,
                               size_t Count) {
  auto *Alloca = unwrap<AllocaInst>(A);
  Records Homes = homesOf(Alloca);
  // A variable at an offset is not the alloca's value.
  erase_if(Homes, [](DbgVariableRecord *Home) {
    return addressOf(Home)->isComplex() && !addressOf(Home)->startsWithDeref();
  });
  // With no memory left to read through, they are homes like the others.
  Records Readers = readersOf(Alloca);
  for (DbgVariableRecord *Reader : Readers)
    Reader->setExpression(
        expressionFor(Alloca->getContext(), Reader->getFragment()));
  append_range(Homes, Readers);

  DIBuilder Builder(*Alloca->getModule(), /*AllowUnresolved=*/false);
  for (LLVMValueRef Definition : ArrayRef(Definitions, Count)) {
    if (auto *Phi = dyn_cast<PHINode>(unwrap(Definition))) {
      for (DbgVariableRecord *Home : Homes)
        ConvertDebugDeclareToDebugValue(Home, Phi, Builder);
      continue;
    }
    // A tracked store says best what it assigns, and where.
    auto *Store = unwrap<StoreInst>(Definition);
    SmallDenseSet<DebugVariableAggregate, 2> Tracked;
    for (DbgVariableRecord *Marker : at::getDVRAssignmentMarkers(Store)) {
      Tracked.insert(DebugVariableAggregate(Marker));
      (new DbgVariableRecord(Marker->getRawLocation(), Marker->getVariable(),
                             Marker->getExpression(), Marker->getDebugLoc()))
          ->insertBefore(Marker);
    }
    passes_forget_records(Definition);
    for (DbgVariableRecord *Home : Homes)
      if (!Tracked.contains(DebugVariableAggregate(Home)))
        ConvertDebugDeclareToDebugValue(Home, Store, Builder);
  }
  for (DbgVariableRecord *Reader : Readers)
    Reader->eraseFromParent();
}

void passes_forget_contents(const LLVMValueRef *Allocas, size_t Count) {
  SmallDenseMap<DebugVariableAggregate, SmallVector<Fragment, 1>> Lost;
  for (LLVMValueRef Alloca : ArrayRef(Allocas, Count))
    for (DbgVariableRecord *Home : homesOf(unwrap<AllocaInst>(Alloca)))
      Lost[DebugVariableAggregate(Home)].push_back(
          Home->getFragmentOrEntireVariable());
  if (Lost.empty())
    return;
  // An assignment's record outlives its write, so only a search finds them all.
  for (Instruction &I :
       instructions(unwrap<Instruction>(*Allocas)->getFunction()))
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      for (Fragment Bits : Lost.lookup(DebugVariableAggregate(&Record)))
        if (!Bits.SizeInBits ||
            DIExpression::fragmentsOverlap(
                Bits, Record.getFragmentOrEntireVariable())) {
          Record.setKillLocation();
          if (Record.isDbgAssign())
            Record.setKillAddress();
        }
}

void passes_forget_records(LLVMValueRef Inst) {
  auto *I = unwrap<Instruction>(Inst);
  if (auto *Alloca = dyn_cast<AllocaInst>(I)) {
    for (DbgVariableRecord *Record : homesOf(Alloca))
      Record->eraseFromParent();
    for (DbgVariableRecord *Record : readersOf(Alloca))
      Record->eraseFromParent();
    return;
  }
  // Writes that were once one share their markers; the last one takes them.
  if (MDNode *ID = I->getMetadata(LLVMContext::MD_DIAssignID)) {
    if (hasSingleElement(at::getAssignmentInsts(cast<DIAssignID>(ID))))
      at::deleteAssignmentMarkers(I);
    I->setMetadata(LLVMContext::MD_DIAssignID, nullptr);
  }
}

} // namespace passes
