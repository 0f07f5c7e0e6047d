// Lets the analysis managers keep a plugin's own analyses. Their public methods
// want a C++ class for each, so this reaches the private ones that take a key.

#include "run.h"

namespace passes {

namespace {

// An explicit instantiation may name a private member.
template <typename Manager, auto Passes, auto GetResult> struct OpenAnalyses {
  friend auto &analysesOf(Manager &Analyses) { return Analyses.*Passes; }
  friend auto resultGetterOf(Manager &) { return GetResult; }
};
#define OPEN(Manager)                                                          \
  auto &analysesOf(Manager &);                                                 \
  auto resultGetterOf(Manager &);                                              \
  template struct OpenAnalyses<Manager, &Manager::AnalysisPasses,              \
                               &Manager::getResultImpl>
OPEN(FunctionAnalysisManager);
OPEN(ModuleAnalysisManager);
#undef OPEN

template <typename Unit>
void *resultOf(AnalysisManager<Unit> &Analyses, Unit &IR,
               const RawAnalysis &Request) {
  auto *Key = static_cast<AnalysisKey *>(Request.key);
  auto getResult = [&]() -> auto & {
    return (Analyses.*resultGetterOf(Analyses))(Key, IR);
  };
  auto abandon = [&] {
    PreservedAnalyses Others = PreservedAnalyses::all();
    Others.abandon(Key);
    Analyses.invalidate(IR, Others);
  };
  auto &Slot = analysesOf(Analyses)[Key];
  using ResultConcept = std::remove_reference_t<decltype(getResult())>;
  using PassConcept = std::remove_reference_t<decltype(*Slot)>;

  struct Result final : ResultConcept {
    explicit Result(const RawAnalysis &Raw)
        : Raw(Raw), Value(Raw.compute(Raw.context)) {}
    ~Result() override {
      if (Value)
        Raw.release(Value);
    }
    bool invalidate(Unit &, const PreservedAnalyses &Preserved,
                    typename AnalysisManager<Unit>::Invalidator &) override {
      auto Checker = Preserved.getChecker(static_cast<AnalysisKey *>(Raw.key));
      return !Checker.template preservedSet<AllAnalysesOn<Unit>>() &&
             !(Raw.reads_only_control_flow &&
               Checker.template preservedSet<CFGAnalyses>());
    }
    RawAnalysis Raw;
    void *Value;
  };
  struct Analysis final : PassConcept {
    std::unique_ptr<ResultConcept> run(Unit &,
                                       AnalysisManager<Unit> &) override {
      return std::make_unique<Result>(*Current);
    }
    StringRef name() const override { return Name; }
    StringRef Name;
    /// Null unless its result is being asked for.
    const RawAnalysis *Current = nullptr;
  };

  if (!Slot)
    Slot = std::make_unique<Analysis>();
  auto &Ours = static_cast<Analysis &>(*Slot);
  if (Ours.Current)
    return nullptr;
  Ours.Name = unwrapText(Request.name);
  if (Request.is_stale)
    abandon();
  Ours.Current = &Request;
  void *Value = static_cast<Result &>(getResult()).Value;
  Ours.Current = nullptr;
  if (!Value)
    abandon();
  return Value;
}

} // namespace

void *passes_function_analysis(RunRef R, RawAnalysis Request) {
  return resultOf(unwrapRun(R).Analyses, unwrapRun(R).F, Request);
}

void *passes_module_analysis(ModuleRunRef R, RawAnalysis Request) {
  return resultOf(unwrapModuleRun(R).Analyses, unwrapModuleRun(R).M, Request);
}

} // namespace passes
