// Keeps source variables attached to the memory and the values that hold them.
//
// A variable's *home* is the record that ties it to an alloca: a #dbg_declare,
// or, under assignment tracking, the #dbg_assign linked to the alloca itself.

#include "records.h"
#include "run.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

namespace passes {

using Fragment = DIExpression::FragmentInfo;

static Records homesOf(AllocaInst *Alloca) {
  Records Homes = assignmentsOf(Alloca);
  copy_if(recordsOf(Alloca), std::back_inserter(Homes), isDeclaration);
  return Homes;
}

/// The records that say no more than that a variable's value is in the alloca.
static Records readersOf(AllocaInst *Alloca) {
  Records Readers;
  for (Record *R : recordsOf(Alloca)) {
    DIExpression *Expression = R->getExpression();
    if (!isAssignment(R) && !isDeclaration(R) &&
        Expression->startsWithDeref() &&
        Expression->getNumElements() == (Expression->isFragment() ? 4 : 1))
      Readers.push_back(R);
  }
  return Readers;
}

static DebugVariableAggregate variableOf(Record *R) { return DebugVariable(R); }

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

/// Takes the constant addends off the front of an address's operations.
static int64_t takeLeadingOffset(ArrayRef<uint64_t> &Ops) {
  for (uint64_t Sum = 0;;) {
    if (Ops.size() >= 2 && Ops[0] == dwarf::DW_OP_plus_uconst) {
      Sum += Ops[1];
      Ops = Ops.drop_front(2);
    } else if (Ops.size() >= 3 && Ops[0] == dwarf::DW_OP_constu &&
               (Ops[2] == dwarf::DW_OP_plus || Ops[2] == dwarf::DW_OP_minus)) {
      Sum += Ops[2] == dwarf::DW_OP_plus ? Ops[1] : -Ops[1];
      Ops = Ops.drop_front(3);
    } else {
      return Sum;
    }
  }
}

static std::optional<Overlap> overlapOf(Record *R, Value *Base, uint64_t Offset,
                                        uint64_t Size) {
  Value *Address = addressIn(R);
  auto Distance =
      Address
          ? Address->getPointerOffsetFrom(Base, R->getModule()->getDataLayout())
          : std::nullopt;
  if (!Distance)
    return std::nullopt;
  ArrayRef<uint64_t> Rest =
      pathOf(R)->getElements().drop_back(pathOf(R)->isFragment() ? 3 : 0);
  // Where the variable begins, in bits from the range's start.
  int64_t Start = (*Distance + takeLeadingOffset(Rest) - int64_t(Offset)) * 8;

  // With more to its address, the memory holds the way to the variable.
  Fragment Described = R->getFragmentOrEntireVariable();
  if (!Rest.empty() && (isAssignment(R) || isDeclaration(R)))
    Described = Fragment(8, 0);
  int64_t From = std::max<int64_t>(-Start, 0);
  int64_t To = std::min<int64_t>(Size * 8 - Start, Described.SizeInBits);
  if (From >= To)
    return std::nullopt;
  bool IsComplete = uint64_t(To - From) == Described.SizeInBits;
  Fragment Shared(To - From, Described.OffsetInBits + From);
  return Overlap{IsComplete ? R->getFragment() : Shared,
                 uint64_t(std::max<int64_t>(Start, 0) / 8), IsComplete,
                 SmallVector<uint64_t>(Rest)};
}

static void linkAssignment(Instruction *Linked, Record *Model,
                           const Overlap &Part, Value *Assigned,
                           DIExpression *Expression, Value *Address) {
  LLVMContext &Context = Linked->getContext();
  if (!Linked->hasMetadata(LLVMContext::MD_DIAssignID))
    Linked->setMetadata(LLVMContext::MD_DIAssignID,
                        DIAssignID::getDistinct(Context));
  SmallVector<uint64_t> Ops;
  DIExpression::appendOffset(Ops, Part.Offset);
  Ops.append(Part.Rest);
  auto *Copy = asAssignment(duplicate(Model));
  Copy->setRawLocation(ValueAsMetadata::get(Assigned));
  Copy->setExpression(Expression);
  Copy->setAssignId(
      cast<DIAssignID>(Linked->getMetadata(LLVMContext::MD_DIAssignID)));
  Copy->setAddress(Address);
  Copy->setAddressExpression(DIExpression::get(Context, Ops));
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

Text passes_source_name(LLVMValueRef Local) {
  auto *Alloca = dyn_cast<AllocaInst>(unwrap(Local));
  Records Named = Alloca ? homesOf(Alloca) : recordsOf(unwrap(Local));
  if (!Alloca)
    erase_if(Named, [](Record *R) {
      return isDeclaration(R) || R->getExpression()->isComplex();
    });
  // An inlined function's parameter means less to the caller's author.
  auto *Own = find_if(Named, [](Record *R) {
    return R->getDebugLoc() && !R->getDebugLoc().getInlinedAt();
  });
  if (Named.empty())
    return wrapText("");
  return wrapText(
      (Own == Named.end() ? Named.front() : *Own)->getVariable()->getName());
}

Text passes_source_location(LLVMValueRef Inst, uint32_t *Line) {
  auto found = [&](auto *Node) {
    *Line = Node ? Node->getLine() : 0;
    return wrapText(Node ? Node->getFilename() : "");
  };
  auto *I = unwrap<Instruction>(Inst);
  if (auto *Alloca = dyn_cast<AllocaInst>(I))
    if (Records Homes = homesOf(Alloca); !Homes.empty())
      return found(Homes.front()->getVariable());
  return found(I->getDebugLoc().get());
}

void passes_describe_part(LLVMValueRef W, LLVMValueRef P, uint64_t Offset,
                          uint64_t Size, uint64_t Padding) {
  auto *Whole = unwrap<AllocaInst>(W), *Slot = unwrap<AllocaInst>(P);
  LLVMContext &Context = Whole->getContext();
  Records All = homesOf(Whole);
  append_range(All, readersOf(Whole));
  for (Record *R : All) {
    std::optional<Overlap> Part = overlapOf(R, Whole, Offset, Size);
    if (!Part)
      continue;
    Part->Offset += Padding;
    if (isAssignment(R)) {
      linkAssignment(Slot, R, *Part, unknownValue(Context),
                     expressionFor(Context, Part->Bits), Slot);
      continue;
    }
    SmallVector<uint64_t> Ops;
    DIExpression::appendOffset(Ops, Part->Offset);
    Ops.append(Part->Rest);
    appendFragment(Ops, Part->Bits);
    Record *Copy = duplicate(R);
    Copy->replaceVariableLocationOp(Whole, Slot);
    Copy->setExpression(DIExpression::get(Context, Ops));
  }
}

void passes_withdraw_records(LLVMBasicBlockRef Block, LLVMBasicBlockRef J) {
  BasicBlock *Join = unwrap(J);
  if (Join->getFirstInsertionPt() == Join->end())
    return;
  for (Record *R : recordsIn(*unwrap(Block)))
    if (!isDeclaration(R)) {
      R->setKillLocation();
      moveToTop(R, Join);
    }
}

void passes_withdraw_distant_records(RunRef R, const LLVMBasicBlockRef *Blocks,
                                     size_t Count) {
  SmallPtrSet<BasicBlock *, 16> Homes;
  for (LLVMBasicBlockRef Block : ArrayRef(Blocks, Count))
    Homes.insert(unwrap(Block));
  for (BasicBlock &Block : unwrapRun(R).F) {
    auto isDistant = [&](Value *V) {
      auto *I = dyn_cast_or_null<Instruction>(V);
      return I && I->getParent() != &Block && Homes.contains(I->getParent());
    };
    for (Record *Each : recordsIn(Block))
      if (any_of(Each->location_ops(), isDistant))
        Each->setKillLocation();
  }
}

void passes_describe_partial_write(LLVMValueRef W, LLVMValueRef P,
                                   uint64_t Offset, uint64_t Size) {
  auto *Whole = unwrap<Instruction>(W), *Write = unwrap<Instruction>(P);
  LLVMContext &Context = Whole->getContext();
  for (Record *Marker : assignmentsOf(Whole)) {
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
               Marker->getVariableLocationOp(0)) {
      Assigned = Marker->getVariableLocationOp(0);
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
  erase_if(Homes, [](Record *Home) {
    return pathOf(Home)->isComplex() && !pathOf(Home)->startsWithDeref();
  });
  // With no memory left to read through, they are homes like the others.
  Records Readers = readersOf(Alloca);
  for (Record *Reader : Readers)
    Reader->setExpression(
        expressionFor(Alloca->getContext(), Reader->getFragment()));
  append_range(Homes, Readers);

  DIBuilder Builder(*Alloca->getModule(), /*AllowUnresolved=*/false);
  for (LLVMValueRef Definition : ArrayRef(Definitions, Count)) {
    if (auto *Phi = dyn_cast<PHINode>(unwrap(Definition))) {
      for (Record *Home : Homes)
        ConvertDebugDeclareToDebugValue(Home, Phi, Builder);
      continue;
    }
    // A tracked store says best what it assigns, and where.
    auto *Store = unwrap<StoreInst>(Definition);
    SmallDenseSet<DebugVariableAggregate, 2> Tracked;
    for (Record *Marker : assignmentsOf(Store)) {
      Tracked.insert(variableOf(Marker));
      addValueOf(Marker);
    }
    passes_forget_records(Definition);
    for (Record *Home : Homes)
      if (!Tracked.contains(variableOf(Home)))
        ConvertDebugDeclareToDebugValue(Home, Store, Builder);
  }
  for (Record *Reader : Readers)
    Reader->eraseFromParent();
}

void passes_forget_contents(const LLVMValueRef *Allocas, size_t Count) {
  SmallDenseMap<DebugVariableAggregate, SmallVector<Fragment, 1>> Lost;
  for (LLVMValueRef Alloca : ArrayRef(Allocas, Count))
    for (Record *Home : homesOf(unwrap<AllocaInst>(Alloca)))
      Lost[variableOf(Home)].push_back(Home->getFragmentOrEntireVariable());
  if (Lost.empty())
    return;
  // An assignment's record outlives its write, so only a search finds them all.
  for (BasicBlock &Block : *unwrap<Instruction>(*Allocas)->getFunction())
    for (Record *R : recordsIn(Block))
      for (Fragment Bits : Lost.lookup(variableOf(R)))
        if (!Bits.SizeInBits || DIExpression::fragmentsOverlap(
                                    Bits, R->getFragmentOrEntireVariable())) {
          R->setKillLocation();
          if (isAssignment(R))
            asAssignment(R)->setKillAddress();
        }
}

void passes_forget_records(LLVMValueRef Inst) {
  auto *I = unwrap<Instruction>(Inst);
  if (auto *Alloca = dyn_cast<AllocaInst>(I)) {
    for (Record *R : homesOf(Alloca))
      R->eraseFromParent();
    for (Record *R : readersOf(Alloca))
      R->eraseFromParent();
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
