// Alias analysis. What threads and coroutines add to its answers is decided in
// ../src/memory_model.rs.

#include "run.h"
#include "versions.h"

#include "llvm/Analysis/AliasAnalysis.h"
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

static LocationSize sizeOf(const RawLocation &Query) {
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

static MemoryLocation locationOf(const RawLocation &Query) {
  AAMDNodes Tags = unwrap<Instruction>(Query.access)->getAAMetadata();
  if (!Query.trusts_types)
    Tags.TBAA = Tags.TBAAStruct = nullptr;
  if (Query.spans_iterations)
    Tags.Scope = Tags.NoAlias = nullptr;
  return MemoryLocation(unwrap(Query.pointer), sizeOf(Query), Tags);
}

static BatchAAResults &batchFor(AliasesRef A, bool SpansIterations) {
  auto &Batches = *static_cast<Aliases *>(A);
  return SpansIterations ? Batches.AnyIteration : Batches.SameIteration;
}

Aliasing passes_alias(AliasesRef A, RawLocation One, RawLocation Other) {
  switch (batchFor(A, One.spans_iterations || Other.spans_iterations)
              .alias(locationOf(One), locationOf(Other))) {
  case AliasResult::NoAlias:
    return Aliasing::No;
  case AliasResult::PartialAlias:
    return Aliasing::Partial;
  case AliasResult::MustAlias:
    return Aliasing::Must;
  case AliasResult::MayAlias:
    break;
  }
  return Aliasing::May;
}

ModRef passes_mod_ref(AliasesRef A, LLVMValueRef Inst, RawLocation Query) {
  BatchAAResults &Batch = batchFor(A, Query.spans_iterations);
  auto *I = unwrap<Instruction>(Inst);
  ModRefInfo Info = ModRefInfo::ModRef;
  if (Query.pointer)
    Info = Batch.getModRefInfo(I, locationOf(Query));
  else if (isa<CallBase>(I) || MemoryLocation::getOrNone(I))
    Info = Batch.getModRefInfo(I, unwrap<CallBase>(Query.access));
  return {isModSet(Info), isRefSet(Info)};
}

bool passes_is_constant_memory(AliasesRef A, RawLocation Query) {
  return !isModSet(batchFor(A, false).getModRefInfoMask(locationOf(Query)));
}

bool passes_may_have_escaped(AliasesRef A, LLVMValueRef Object,
                             LLVMValueRef At) {
  return !isIdentifiedFunctionLocal(unwrap(Object)) ||
         hasEscaped(static_cast<Aliases *>(A)->Escapes, unwrap(Object),
                    unwrap<Instruction>(At));
}

/// A function of the module's own may have any name and attributes.
static bool callsOwnFunction(const CallBase *Call) {
  const Function *Callee = Call->getCalledFunction();
  return Callee && !Callee->isDeclarationForLinker();
}

bool passes_is_library_call(AliasesRef A, LLVMValueRef Inst) {
  auto *Call = unwrap<CallBase>(Inst);
  LibFunc Known;
  return !callsOwnFunction(Call) &&
         static_cast<Aliases *>(A)->Library.getLibFunc(*Call, Known);
}

static Atomicity atomicityOf(const Instruction *I) {
  if (!I->isAtomic())
    return Atomicity::None;
  AtomicOrdering Ordering = AtomicOrdering::SequentiallyConsistent;
  if (auto *Fence = dyn_cast<FenceInst>(I))
    Ordering = Fence->getOrdering();
  else if (auto *Store = dyn_cast<StoreInst>(I))
    Ordering = Store->getOrdering();
  else if (auto *Load = dyn_cast<LoadInst>(I))
    Ordering = Load->getOrdering();
  return Ordering == AtomicOrdering::Unordered   ? Atomicity::Unordered
         : Ordering == AtomicOrdering::Monotonic ? Atomicity::Monotonic
         : Ordering == AtomicOrdering::Release   ? Atomicity::Release
                                                 : Atomicity::Stronger;
}

Concurrency passes_concurrency(LLVMValueRef Inst) {
  auto *I = unwrap<Instruction>(Inst);
  Concurrency Facts{};
  Facts.atomicity = atomicityOf(I);
  if (auto *Call = dyn_cast<CallBase>(I)) {
    Facts.lacks_nosync = !Call->hasFnAttr(Attribute::NoSync);
    Facts.returns_twice = returnsTwice(Call);
    Facts.is_coroutine_intrinsic =
        Call->getIntrinsicID() && I->getFunction()->isPresplitCoroutine() &&
        Call->getCalledFunction()->getName().starts_with("llvm.coro.");
    Facts.is_memory_intrinsic = isa<AnyMemIntrinsic>(Call);
    Facts.is_allocator =
        Call->hasFnAttr(Attribute::AllocKind) && !callsOwnFunction(Call);
  }
  return Facts;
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

} // namespace passes
