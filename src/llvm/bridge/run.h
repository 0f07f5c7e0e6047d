// The state of one run of one pass over one function.

#pragma once

#include "bridge.h"

#include "llvm/Analysis/DomTreeUpdater.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/MemorySSAUpdater.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/PassManager.h"

#include <optional>

namespace passes {

struct Run {
  Run(Function &F, FunctionAnalysisManager &Analyses, const char *PassName);

  /// Collects edge changes for whichever trees the pass manager holds.
  DomTreeUpdater &updater();
  void flushUpdates();
  const TargetLibraryInfo &library();

  /// These three give an analysis that is up to date, and make it if need be.
  DominatorTree &dominators();
  LoopInfo &loops();
  AAResults &aliases();

  /// No edit keeps these two, so each is made anew after one.
  BlockFrequencyInfo &frequencies();
  void openEvolution(bool IsStale);
  void dropEvolution();

  /// Has the edits keep MemorySSA, if an earlier pass has left it.
  void keepMemory();

  /// Null if there is nothing to keep up to date.
  LoopInfo *keptLoops();
  MemorySSAUpdater *keptMemory() { return Memory ? &*Memory : nullptr; }

  /// An edit that does not keep one of these analyses must say so.
  void outdateLoops() { LoopsAreStale = true; }
  void outdateMemory() {
    Memory.reset();
    MemoryIsStale = true;
  }

  Function &F;
  FunctionAnalysisManager &Analyses;
  const char *PassName;
  /// Null unless someone listens.
  OptimizationRemarkEmitter *Remarks = nullptr;

  /// Null unless `openEvolution` has been called since the last change of
  /// edges.
  ScalarEvolution *Evolution = nullptr;
  TreeUpdates Strategy = TreeUpdates::Lazy;
  /// Whether an edge or a weight has changed since the block frequencies were
  /// made.
  bool FrequenciesAreStale = false;
  /// New blocks that the entry does not reach yet. They are in no loop, so
  /// their edges can change without harm to LoopInfo.
  SmallPtrSet<BasicBlock *, 16> Drafts;

  /// Unlinked, and freed when the editing scope closes.
  std::vector<Instruction *> ErasedInstructions;
  std::vector<BasicBlock *> ErasedBlocks;

  /// The function as it was before the pass, kept for verification alone.
  uint64_t OriginalHash = 0;
  bool KnewEveryAssumption = false;
  std::vector<const BasicBlock *> OriginalEdges;

private:
  template <typename Analysis> typename Analysis::Result &fresh(bool &IsStale);
  template <typename... Analysis> void abandon();
  void findRemarkEmitter();

  std::optional<DomTreeUpdater> Updater;
  /// Present from `keepMemory` on, for as long as the edits keep MemorySSA.
  std::optional<MemorySSAUpdater> Memory;
  bool LoopsAreStale = false;
  bool MemoryIsStale = false;
  DominatorTree *Dominators = nullptr;
  const TargetLibraryInfo *Library = nullptr;
};

inline Run &unwrapRun(RunRef R) { return *static_cast<Run *>(R); }

using Updates = SmallVector<DominatorTree::UpdateType, 8>;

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
