// Alias analysis, and the upkeep of MemorySSA for later passes.

#include "run.h"
#include "versions.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/MemorySSA.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"

namespace passes {

namespace {

struct Aliases {
  explicit Aliases(Run &Current)
      : All(Current.aliases()), Library(Current.library()),
        Escapes(Current.dominators(), Current.keptLoops()),
        SameIteration(All, &Escapes), AnyIteration(All, &Escapes),
        Types(Current.Analyses.getCachedResult<TypeBasedAA>(Current.F)),
        AnyPointer(&Current.F) {
    AnyIteration.enableCrossIterationMode();
  }

  AAResults &All;
  const TargetLibraryInfo &Library;
  EscapeAnalysis Escapes;
  BatchAAResults SameIteration, AnyIteration;
  /// Null if it is not among the alias analyses in use.
  TypeBasedAAResult *Types;
  /// A question about tags alone still needs some pointer.
  const Value *AnyPointer;
};

} // namespace

AliasesRef passes_open_aliases(RunRef R) { return new Aliases(unwrapRun(R)); }

void passes_close_aliases(AliasesRef A) { delete static_cast<Aliases *>(A); }

static LocationSize sizeOf(const RawQuery &Query) {
  switch (Query.extent) {
  case RawExtent::Exactly:
    return LocationSize::precise(Query.size);
  case RawExtent::AtMost:
    return LocationSize::upperBound(Query.size);
  case RawExtent::Scaled:
    return LocationSize::precise(TypeSize::getScalable(Query.size));
  case RawExtent::Anywhere:
    break;
  }
  return LocationSize::beforeOrAfterPointer();
}

static MemoryLocation locationOf(const RawQuery &Query) {
  AAMDNodes Tags = unwrap<Instruction>(Query.reader)->getAAMetadata();
  if (!Query.trusts_types)
    Tags.TBAA = Tags.TBAAStruct = nullptr;
  if (Query.spans_iterations)
    Tags.Scope = Tags.NoAlias = nullptr;
  return MemoryLocation(unwrap(Query.pointer), sizeOf(Query), Tags);
}

/// Only to acquire can make another thread's writes appear to a plain load.
static bool ordersNothingAfter(const Instruction *Writer) {
  if (auto *Fence = dyn_cast<FenceInst>(Writer))
    return Fence->getOrdering() == AtomicOrdering::Release;
  if (auto *Store = dyn_cast<StoreInst>(Writer))
    return Store->isAtomic() &&
           Store->getOrdering() != AtomicOrdering::SequentiallyConsistent;
  auto *Load = dyn_cast<LoadInst>(Writer);
  return Load && Load->getOrdering() == AtomicOrdering::Monotonic;
}

/// Whether the function may be left here and taken up again later, with its
/// locals but perhaps without what its caller lent it.
static bool comesBackLater(const Instruction *I) {
  auto *Call = dyn_cast<CallBase>(I);
  return Call &&
         (Call->hasFnAttr(Attribute::ReturnsTwice) ||
          (Call->getIntrinsicID() && I->getFunction()->isPresplitCoroutine() &&
           Call->getCalledFunction()->getName().starts_with("llvm.coro.")));
}

bool passes_may_write(AliasesRef A, LLVMValueRef W, RawQuery Query) {
  auto &Batches = *static_cast<Aliases *>(A);
  BatchAAResults &Batch =
      Query.spans_iterations ? Batches.AnyIteration : Batches.SameIteration;
  auto *Writer = unwrap<Instruction>(W);
  // A local is in the frame of a coroutine. After a second return from
  // `setjmp`, one that was written is indeterminate.
  if (comesBackLater(Writer) &&
      !(Query.pointer &&
        isa<AllocaInst>(getUnderlyingObject(unwrap(Query.pointer)))))
    return true;
  if (auto *Load = dyn_cast<LoadInst>(unwrap(Query.reader));
      Load && Load->isSimple() && ordersNothingAfter(Writer))
    return isa<StoreInst>(Writer) &&
           Batch.alias(MemoryLocation::get(Writer), locationOf(Query)) !=
               AliasResult::NoAlias;
  if (Query.pointer)
    return isModSet(Batch.getModRefInfo(Writer, locationOf(Query)));
  auto *Reader = unwrap<CallBase>(Query.reader);
  // For a call LLVM allows neither for ordering nor for scopes that begin anew.
  return Writer->isAtomic() ||
         (Query.spans_iterations && passes_has_scopes(Query.reader)) ||
         !(isa<CallBase>(Writer) || MemoryLocation::getOrNone(Writer)) ||
         isModSet(Batch.getModRefInfo(Writer, Reader));
}

bool passes_may_synchronise(AliasesRef A, LLVMValueRef Inst) {
  auto *Call = dyn_cast<CallBase>(unwrap(Inst));
  if (!Call || Call->hasFnAttr(Attribute::NoSync))
    return false;
  // LLVM leaves the attribute off these, though they order no other memory.
  LibFunc Known;
  return !isa<AnyMemIntrinsic>(Call) &&
         !Call->hasFnAttr(Attribute::AllocKind) &&
         !static_cast<Aliases *>(A)->Library.getLibFunc(*Call, Known);
}

bool passes_is_beyond_threads(AliasesRef A, LLVMValueRef At, RawQuery Query) {
  auto &Batches = *static_cast<Aliases *>(A);
  const Value *Object = getUnderlyingObject(unwrap(Query.pointer));
  return !isModSet(
             Batches.SameIteration.getModRefInfoMask(locationOf(Query))) ||
         (isIdentifiedFunctionLocal(Object) &&
          !hasEscaped(Batches.Escapes, Object, unwrap<Instruction>(At)));
}

bool passes_types_differ(AliasesRef A, const void *Tag, const void *Other) {
  auto &Batches = *static_cast<Aliases *>(A);
  auto tagged = [&](const void *Node) {
    AAMDNodes Tags;
    Tags.TBAA = static_cast<MDNode *>(const_cast<void *>(Node));
    return MemoryLocation::getBeforeOrAfter(Batches.AnyPointer, Tags);
  };
  SimpleAAQueryInfo Query(Batches.All);
  return Batches.Types &&
         Batches.Types->alias(tagged(Tag), tagged(Other), Query, nullptr) ==
             AliasResult::NoAlias;
}

bool passes_writes_anywhere(LLVMValueRef C) {
  auto *Call = unwrap<CallBase>(C);
  return !Call->getIntrinsicID() &&
         isModSet(Call->getMemoryEffects().getModRef(IRMemLocation::Other));
}

bool passes_is_aliased_argument(LLVMValueRef V) {
  return isa<Argument>(unwrap(V)) && !isIdentifiedObject(unwrap(V));
}

bool passes_has_scopes(LLVMValueRef Inst) {
  AAMDNodes Tags = unwrap<Instruction>(Inst)->getAAMetadata();
  return Tags.Scope || Tags.NoAlias;
}

bool passes_has_same_tags(LLVMValueRef Access, LLVMValueRef Other) {
  return unwrap<Instruction>(Access)->getAAMetadata() ==
         unwrap<Instruction>(Other)->getAAMetadata();
}

void passes_keep_memory(RunRef R) { unwrapRun(R).keepMemory(); }

/// The last write or merge on every path to a block's end.
static MemoryAccess *stateAtEnd(BasicBlock *Block, MemorySSA &Memory,
                                DominatorTree &Tree) {
  for (DomTreeNode *Node = Tree.getNode(Block); Node; Node = Node->getIDom())
    if (auto *States = Memory.getBlockDefs(Node->getBlock()))
      return const_cast<MemoryAccess *>(&States->back());
  return Memory.getLiveOnEntryDef();
}

void passes_add_memory_use(RunRef R, LLVMValueRef Inst) {
  Run &Current = unwrapRun(R);
  MemorySSAUpdater *Updater = Current.keptMemory();
  auto *Reader = unwrap<Instruction>(Inst);
  BasicBlock *Block = Reader->getParent();
  if (!Updater || Reader->mayWriteToMemory() ||
      Block->getTerminator()->mayReadOrWriteMemory())
    return Current.outdateMemory();
  if (!Reader->mayReadFromMemory())
    return;
  MemoryAccess *State =
      stateAtEnd(Block, *Updater->getMemorySSA(), Current.dominators());
  if (!addAccessAtEnd(*Updater, Reader, State))
    Current.outdateMemory();
}

void passes_outdate_memory(RunRef R) { unwrapRun(R).outdateMemory(); }

} // namespace passes
