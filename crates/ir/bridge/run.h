// The state of one run of one pass, over a function or over a module.

#pragma once

#include "bridge.h"

#include "llvm/Analysis/DomTreeUpdater.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/MemorySSAUpdater.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/PassManager.h"

#include <optional>

#include <deque>

namespace passes {

/// What has been unlinked, and must stay allocated while handles to it exist.
struct Erased {
  void free();

  std::vector<Instruction *> Instructions;
  std::vector<BasicBlock *> Blocks;
};

struct Run {
  Run(Function &F, FunctionAnalysisManager &Analyses, const char *PassName,
      bool OnlyReads = false);

  PreservedAnalyses preserved(Change Most);

  /// Collects edge changes for whichever trees the pass manager holds.
  DomTreeUpdater &updater();
  void flushUpdates();
  const TargetLibraryInfo &library();

  /// These four give an analysis that is up to date, and make it if need be.
  DominatorTree &dominators();
  PostDominatorTree &postDominators();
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
  void outdatePostDominators();
  void outdateLoops() { LoopsAreStale = true; }
  void outdateMemory() {
    Memory.reset();
    MemoryIsStale = true;
  }

  Function &F;
  FunctionAnalysisManager &Analyses;
  const char *PassName;
  /// Such a run lasts as long as its module's, and so beyond the edits of other
  /// runs. It keeps no pointer to the library or to the remarks' emitter.
  const bool OnlyReads;
  /// Null unless someone listens.
  OptimizationRemarkEmitter *Remarks = nullptr;

  /// Null unless `openEvolution` has been called since the last change of
  /// edges.
  ScalarEvolution *Evolution = nullptr;
  TreeUpdates Strategy = TreeUpdates::Lazy;
  /// Whether an edge or a weight has changed since the block frequencies were
  /// made.
  bool FrequenciesAreStale = false;
  /// Whether the function may do what GlobalsAA has ruled out.
  bool HasNewCalls = false;
  /// New blocks that the entry does not reach yet. They are in no loop, so
  /// their edges can change without harm to LoopInfo.
  SmallPtrSet<BasicBlock *, 16> Drafts;

  /// Freed when the editing scope closes: this run's own, or the module's.
  Erased OwnErased, *Garbage = &OwnErased;

  /// The function as it was before the pass, kept for verification alone.
  uint64_t OriginalHash = 0;
  bool KnewEveryAssumption = false;
  std::vector<const BasicBlock *> OriginalEdges;

private:
  template <typename Analysis> typename Analysis::Result &fresh(bool &IsStale);
  template <typename... Analysis> void abandon();
  void findRemarkEmitter();

#if LLVM_VERSION_MAJOR == 19 || LLVM_VERSION_MAJOR == 20
  /// A flag can still ask for debug intrinsics. They are records meanwhile.
  ScopedDbgInfoFormatSetter<Function> AsRecords{F, !OnlyReads ||
                                                       F.IsNewDbgInfoFormat};
#endif
  std::optional<DomTreeUpdater> Updater;
  /// Present from `keepMemory` on, for as long as the edits keep MemorySSA.
  std::optional<MemorySSAUpdater> Memory;
  bool PostDominatorsAreStale = false;
  bool LoopsAreStale = false;
  bool MemoryIsStale = false;
  DominatorTree *Dominators = nullptr;
  const TargetLibraryInfo *Library = nullptr;
};

struct ModuleRun {
  ModuleRun(Module &M, ModuleAnalysisManager &Analyses, const char *PassName);

  /// The functions' analyses are invalidated one by one, as they change.
  static PreservedAnalyses preserved(Change Most);

  Module &M;
  ModuleAnalysisManager &Analyses;
  FunctionAnalysisManager &FunctionAnalyses;
  const char *PassName;
  Erased Garbage;
  std::deque<Run> Readers;
};

inline Run &unwrapRun(RunRef R) { return *static_cast<Run *>(R); }
inline ModuleRun &unwrapModuleRun(ModuleRunRef R) {
  return *static_cast<ModuleRun *>(R);
}

using Updates = SmallVector<DominatorTree::UpdateType, 8>;

/// Tells the phis and the trees how a block's edges differ from `Before`.
void reportEdges(Run &Current, BasicBlock *Block,
                 ArrayRef<BasicBlock *> Before);

/// Tells the analyses that outlast edits of an instruction that is new.
void noteNew(Run &Current, Instruction *New);

/// A pass of the plugin, as LLVM's pass manager holds it. It implements the
/// manager's interface itself because each instance has a name of its own.
template <typename Unit>
class RustPass final : public detail::PassConcept<Unit, AnalysisManager<Unit>> {
public:
  explicit RustPass(RawPass Raw) : Raw(Raw), Name(unwrapText(Raw.name)) {}
  RustPass(const RustPass &) = delete;
  ~RustPass() override { Raw.release(Raw.state); }

  PreservedAnalyses run(Unit &IR, AnalysisManager<Unit> &Analyses) override {
    if (Raw.skips(Raw.state, wrapText(IR.getName())))
      return BuiltIn ? BuiltIn->run(IR, Analyses) : PreservedAnalyses::all();
    std::conditional_t<std::is_same_v<Unit, Module>, ModuleRun, Run> Current(
        IR, Analyses, Name.c_str());
    Change Most = Raw.run(Raw.state, &Current);
    return Current.preserved(Most);
  }
  void printPipeline(raw_ostream &OS,
                     function_ref<StringRef(StringRef)>) override {
    OS << unwrapText(Raw.spelling);
  }
  StringRef name() const override { return Name; }
  bool isRequired() const override { return Raw.is_required; }

  /// The pass whose place this has taken, if any.
  std::unique_ptr<detail::PassConcept<Unit, AnalysisManager<Unit>>> BuiltIn;

private:
  RawPass Raw;
  std::string Name;
};

} // namespace passes
