// Runs a pass without a host, for tests. A plugin does not link it.

#include "run.h"

#include "llvm/Analysis/CGSCCPassManager.h"
#include "llvm/Analysis/GlobalsModRef.h"
#include "llvm/Passes/PassBuilder.h"

namespace passes {

void passes_run_standalone(LLVMModuleRef M, LLVMValueRef F, RawPass Pass) {
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
  PassBuilder Builder;
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Components);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
  // As in a default pipeline.
  Modules.getResult<GlobalsAA>(*unwrap(M));
  if (F)
    RustPass<Function>(Pass).run(*unwrap<Function>(F), Functions);
  else
    RustPass<Module>(Pass).run(*unwrap(M), Modules);
}

} // namespace passes
