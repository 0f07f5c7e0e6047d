// A pass over a module: its functions' runs, its globals and their attributes.

#include "run.h"

#include "llvm/Analysis/GlobalsModRef.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace passes {

ModuleRun::ModuleRun(Module &M, ModuleAnalysisManager &Analyses,
                     const char *PassName)
    : M(M), Analyses(Analyses),
      FunctionAnalyses(Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M)
                           .getManager()),
      PassName(PassName) {}

PreservedAnalyses ModuleRun::preserved(Change Most) {
  if (Most == Change::Nothing)
    return PreservedAnalyses::all();
  PreservedAnalyses Preserved;
  Preserved.preserve<FunctionAnalysisManagerModuleProxy>();
  Preserved.preserveSet<AllAnalysesOn<Function>>();
  // It would otherwise count as having no state, and stay.
  Preserved.abandon<GlobalsAA>();
  return Preserved;
}

LLVMModuleRef passes_module(ModuleRunRef R) {
  return wrap(&unwrapModuleRun(R).M);
}

void passes_close_module(ModuleRunRef R) { unwrapModuleRun(R).Garbage.free(); }

void passes_invalidate_module(ModuleRunRef R) {
  ModuleRun &Current = unwrapModuleRun(R);
  Current.Analyses.invalidate(Current.M,
                              ModuleRun::preserved(Change::ControlFlow));
}

void passes_invalidate_function(ModuleRunRef R, LLVMValueRef F) {
  // What is known of the target and its libraries ignores `invalidate`.
  auto *Changed = unwrap<Function>(F);
  unwrapModuleRun(R).FunctionAnalyses.clear(*Changed, Changed->getName());
}

/// It cannot go once a function's alias analysis stands on it.
static void dropGlobalsAA(ModuleRun &Outer) {
  if (Outer.Analyses.getCachedResult<GlobalsAA>(Outer.M)) {
    PreservedAnalyses Others = PreservedAnalyses::all();
    Others.abandon<GlobalsAA>();
    Outer.Analyses.invalidate(Outer.M, Others);
  }
}

RunRef passes_begin_reading(ModuleRunRef R, LLVMValueRef F) {
  ModuleRun &Outer = unwrapModuleRun(R);
  dropGlobalsAA(Outer);
  return &Outer.Readers.emplace_back(*unwrap<Function>(F),
                                     Outer.FunctionAnalyses, Outer.PassName,
                                     /*OnlyReads=*/true);
}

RunRef passes_begin_run(ModuleRunRef R, LLVMValueRef F) {
  ModuleRun &Outer = unwrapModuleRun(R);
  dropGlobalsAA(Outer);
  auto *Inner =
      new Run(*unwrap<Function>(F), Outer.FunctionAnalyses, Outer.PassName);
  Inner->Garbage = &Outer.Garbage;
  return Inner;
}

void passes_end_run(RunRef R, Change Most) {
  std::unique_ptr<Run> Inner(&unwrapRun(R));
  Inner->Analyses.invalidate(Inner->F, Inner->preserved(Most));
}

bool passes_has_exact_definition(LLVMValueRef Global) {
  return unwrap<GlobalValue>(Global)->hasExactDefinition();
}

bool passes_is_address_taken(LLVMValueRef F) {
  return unwrap<Function>(F)->hasAddressTaken(
      nullptr, /*IgnoreCallbackUses=*/false, /*IgnoreAssumeLikeCalls=*/false);
}

LLVMValueRef passes_find_global(LLVMModuleRef M, Text Name) {
  return wrap(unwrap(M)->getNamedValue(unwrapText(Name)));
}

LLVMValueRef passes_add_function(LLVMModuleRef M, Text Name,
                                 LLVMTypeRef Signature, bool HasBody) {
  auto *Ty = unwrap<FunctionType>(Signature);
  if (!HasBody)
    return wrap(Function::Create(Ty, Function::ExternalLinkage,
                                 unwrapText(Name), *unwrap(M)));
  Function *F = Function::createWithDefaultAttr(
      Ty, Function::InternalLinkage,
      unwrap(M)->getDataLayout().getProgramAddressSpace(), unwrapText(Name),
      unwrap(M));
  new UnreachableInst(F->getContext(),
                      BasicBlock::Create(F->getContext(), "", F));
  return wrap(F);
}

LLVMValueRef passes_clone_function(LLVMValueRef Original, Text Name) {
  ValueToValueMapTy Copies;
  Function *Clone = CloneFunction(unwrap<Function>(Original), Copies);
  Clone->setName(unwrapText(Name));
  Clone->setLinkage(Function::InternalLinkage);
  Clone->setDLLStorageClass(Function::DefaultStorageClass);
  Clone->setComdat(nullptr);
  // These would make it a further entry point of the program.
  Clone->removeFnAttr("wasm-export-name");
  Clone->removeFnAttr("cmse_nonsecure_entry");
  return wrap(Clone);
}

LLVMValueRef passes_add_variable(LLVMModuleRef M, Text Name,
                                 LLVMValueRef Initialiser, bool IsConstant) {
  auto *Contents = unwrap<Constant>(Initialiser);
  auto *Variable = new GlobalVariable(*unwrap(M), Contents->getType(),
                                      IsConstant, GlobalValue::InternalLinkage,
                                      Contents, unwrapText(Name));
  Variable->setAlignment(
      unwrap(M)->getDataLayout().getABITypeAlign(Contents->getType()));
  return wrap(Variable);
}

void passes_add_structor(LLVMValueRef Fn, uint16_t Priority,
                         bool IsDestructor) {
  auto *F = unwrap<Function>(Fn);
  (IsDestructor ? appendToGlobalDtors : appendToGlobalCtors)(*F->getParent(), F,
                                                             Priority, nullptr);
}

static AttributeList attributesOf(Value *FunctionOrCall) {
  auto *Call = dyn_cast<CallBase>(FunctionOrCall);
  return Call ? Call->getAttributes()
              : cast<Function>(FunctionOrCall)->getAttributes();
}

bool passes_has_attribute(LLVMValueRef FunctionOrCall, uint32_t Index,
                          RawAttribute Wanted) {
  AttributeSet All = attributesOf(unwrap(FunctionOrCall)).getAttributes(Index);
  return Wanted.kind ? All.hasAttribute(Attribute::AttrKind(Wanted.kind))
                     : All.hasAttribute(unwrapText(Wanted.key));
}

bool passes_is_plain_attribute(uint32_t Kind) {
  return Attribute::isEnumAttrKind(Attribute::AttrKind(Kind));
}

} // namespace passes
