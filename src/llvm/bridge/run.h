// The state of one run of one pass over one function.

#pragma once

#include "bridge.h"

#include "llvm/Analysis/DomTreeUpdater.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/PassManager.h"

#include <optional>

namespace passes {

struct Run {
  Run(Function &F, FunctionAnalysisManager &Analyses, const char *PassName);

  /// Collects edge changes for whichever trees the pass manager holds.
  DomTreeUpdater &updater();
  void flushUpdates() { Updater.reset(); }
  const TargetLibraryInfo &library();

  Function &F;
  FunctionAnalysisManager &Analyses;
  const char *PassName;
  /// Null unless someone listens.
  OptimizationRemarkEmitter *Remarks = nullptr;

  /// Unlinked, and freed when the editing scope closes.
  std::vector<Instruction *> ErasedInstructions;
  std::vector<BasicBlock *> ErasedBlocks;

  /// The function as it was before the pass, kept for verification alone.
  uint64_t OriginalHash = 0;
  bool KnewEveryAssumption = false;
  std::vector<const BasicBlock *> OriginalEdges;

private:
  std::optional<DomTreeUpdater> Updater;
  const TargetLibraryInfo *Library = nullptr;
};

inline Run &unwrapRun(RunRef R) { return *static_cast<Run *>(R); }

/// One of our passes, as LLVM's pass manager holds it. It implements the
/// manager's interface itself because each instance has a name of its own.
class RustPass final
    : public detail::PassConcept<Function, FunctionAnalysisManager> {
public:
  explicit RustPass(RawPass Raw) : Raw(Raw), Name(unwrapText(Raw.name)) {}
  RustPass(const RustPass &) = delete;
  ~RustPass() override { Raw.release(Raw.state); }

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &AM) override;
  void printPipeline(raw_ostream &OS,
                     function_ref<StringRef(StringRef)>) override {
    OS << unwrapText(Raw.spelling);
  }
  StringRef name() const override { return Name; }
  bool isRequired() const override { return false; }

private:
  RawPass Raw;
  std::string Name;
};

} // namespace passes
