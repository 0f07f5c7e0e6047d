// Runs a pass without a host, for the unit tests. The plugin does not link it.

#include "run.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PassInstrumentation.h"

namespace passes {

template <typename... Analysis>
static void registerAll(FunctionAnalysisManager &Analyses) {
  (Analyses.registerPass([] { return Analysis(); }), ...);
}

void passes_run_standalone(LLVMValueRef F, RawPass Pass) {
  FunctionAnalysisManager Analyses;
  registerAll<AAManager, AssumptionAnalysis, DominatorTreeAnalysis,
              LoopAnalysis, MemorySSAAnalysis, PassInstrumentationAnalysis,
              PostDominatorTreeAnalysis, ScalarEvolutionAnalysis,
              TargetIRAnalysis, TargetLibraryAnalysis>(Analyses);
  RustPass(Pass).run(*unwrap<Function>(F), Analyses);
}

} // namespace passes
