// Puts our passes into pipelines: by name where one is spelled out, and in the
// built-ins' places in the default ones.
//
// LLVM offers no way to replace a pass, so this file, and no other, reaches
// into the private members of its pass managers and adaptors.

#include "run.h"

#include "llvm/Analysis/CGSCCPassManager.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/Signals.h"
#include "llvm/Transforms/IPO/Inliner.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

namespace passes {

static_assert(sizeof(PluginInfo) == sizeof(PassPluginLibraryInfo));
static_assert(offsetof(PluginInfo, register_callbacks) ==
              offsetof(PassPluginLibraryInfo, RegisterPassBuilderCallbacks));

namespace {

// An explicit instantiation may name a private member. Each one below defines
// `contentsOf` for one class.
template <typename Owner, auto Member> struct Expose;
#define EXPOSE(Owner, Member)                                                  \
  auto &contentsOf(Owner &);                                                   \
  template struct Expose<Owner, &Owner::Member>
template <typename Owner, auto Member> struct Expose {
  friend auto &contentsOf(Owner &Object) { return Object.*Member; }
};
EXPOSE(ModulePassManager, Passes);
EXPOSE(CGSCCPassManager, Passes);
EXPOSE(FunctionPassManager, Passes);
EXPOSE(ModuleToFunctionPassAdaptor, Pass);
EXPOSE(ModuleToPostOrderCGSCCPassAdaptor, Pass);
EXPOSE(CGSCCToFunctionPassAdaptor, Pass);
EXPOSE(DevirtSCCRepeatedPass, Pass);
#undef EXPOSE

/// The pass behind a type-erased one, if its class name begins with `Name`.
template <typename Pass, typename Unit, typename Manager, typename... Extra>
Pass *open(detail::PassConcept<Unit, Manager, Extra...> &Erased,
           StringRef Name = Pass::name()) {
#if LLVM_VERSION_MAJOR >= 19
  using Model = detail::PassModel<Unit, Pass, Manager, Extra...>;
#else
  using Model =
      detail::PassModel<Unit, Pass, PreservedAnalyses, Manager, Extra...>;
#endif
  return Erased.name().starts_with(Name) ? &static_cast<Model &>(Erased).Pass
                                         : nullptr;
}

/// Compilers spell a manager's template arguments in different ways.
constexpr StringLiteral AnyManager = "PassManager<";

class Catalogue {
public:
  explicit Catalogue(RawCatalogue Raw) : Raw(Raw) {}
  Catalogue(const Catalogue &) = delete;
  ~Catalogue() { Raw.release(Raw.state); }

  bool add(StringRef Spelling, FunctionPassManager &Manager) {
    RawPass Pass;
    if (!Raw.parse(Raw.state, wrapText(Spelling), &Pass))
      return false;
    contentsOf(Manager).push_back(std::make_unique<RustPass>(Pass));
    return true;
  }

  void addBeforeVectoriser(FunctionPassManager &Manager) {
    if (RawPass Pass; Raw.before_vectoriser(Raw.state, &Pass))
      contentsOf(Manager).push_back(std::make_unique<RustPass>(Pass));
  }

  template <typename Manager> void replaceAll(Manager &Passes) {
    for (auto &Pass : contentsOf(Passes))
      replace(Pass);
  }

private:
  void
  replace(std::unique_ptr<detail::PassConcept<Module, ModuleAnalysisManager>>
              &Pass) {
    if (auto *Manager = open<ModulePassManager>(*Pass, AnyManager))
      replaceAll(*Manager);
    else if (auto *Adaptor = open<ModuleToFunctionPassAdaptor>(*Pass))
      replace(contentsOf(*Adaptor));
    else if (auto *Adaptor = open<ModuleToPostOrderCGSCCPassAdaptor>(*Pass))
      replace(contentsOf(*Adaptor));
    else if (auto *Inliner = open<ModuleInlinerWrapperPass>(*Pass))
      replaceAll(Inliner->getPM());
  }

  void replace(std::unique_ptr<DevirtSCCRepeatedPass::PassConceptT> &Pass) {
    if (auto *Manager = open<CGSCCPassManager>(*Pass, AnyManager))
      replaceAll(*Manager);
    else if (auto *Adaptor = open<CGSCCToFunctionPassAdaptor>(*Pass))
      replace(contentsOf(*Adaptor));
    else if (auto *Repeater = open<DevirtSCCRepeatedPass>(*Pass))
      replace(contentsOf(*Repeater));
  }

  void
  replace(std::unique_ptr<ModuleToFunctionPassAdaptor::PassConceptT> &Pass) {
    if (auto *Manager = open<FunctionPassManager>(*Pass, AnyManager))
      return replaceAll(*Manager);
    // A host without instrumentation has no pipeline names, so use the class's.
    std::string Spelling;
    raw_string_ostream Stream(Spelling);
    Pass->printPipeline(Stream, [](StringRef Class) { return Class; });
    if (RawPass Ours; Raw.replace(Raw.state, wrapText(Spelling), &Ours))
      Pass = std::make_unique<RustPass>(Ours);
  }

  RawCatalogue Raw;
};

} // namespace

uint32_t passes_plugin_api_version() { return LLVM_PLUGIN_API_VERSION; }

void passes_register_name(PassBuilderRef B, Text Name) {
  auto *Builder = static_cast<PassBuilder *>(B);
  if (auto *Callbacks = Builder->getPassInstrumentationCallbacks())
    Callbacks->addClassToPassName(unwrapText(Name), unwrapText(Name));
}

void passes_register_catalogue(PassBuilderRef B, RawCatalogue Raw) {
  auto *Builder = static_cast<PassBuilder *>(B);
  auto Ours = std::make_shared<Catalogue>(Raw);
  Builder->registerPipelineParsingCallback(
      [Ours](StringRef Spelling, FunctionPassManager &Manager,
             ArrayRef<PassBuilder::PipelineElement> Inner) {
        return Inner.empty() && Ours->add(Spelling, Manager);
      });

  // Only default pipelines call these, and between them they hand over every
  // manager that holds a built-in of interest, after it has been added.
  auto replaceAll = [Ours](auto &Manager, OptimizationLevel Level, auto...) {
    if (Level != OptimizationLevel::O0)
      Ours->replaceAll(Manager);
  };
  Builder->registerPipelineEarlySimplificationEPCallback(replaceAll);
  Builder->registerPeepholeEPCallback(replaceAll);
  Builder->registerScalarOptimizerLateEPCallback(replaceAll);
  Builder->registerOptimizerLastEPCallback(replaceAll);
  Builder->registerFullLinkTimeOptimizationLastEPCallback(replaceAll);

  Builder->registerVectorizerStartEPCallback(
      [Ours](FunctionPassManager &Manager, OptimizationLevel Level) {
        if (Level == OptimizationLevel::O2 || Level == OptimizationLevel::O3)
          Ours->addBeforeVectoriser(Manager);
      });
}

void passes_fatal_error(Text Message) {
  // In clang, `report_fatal_error` dumps the stack and asks for a bug report.
  errs() << ("LLVM ERROR: " + unwrapText(Message) + "\n").str();
  // This removes the half-written output.
  sys::RunInterruptHandlers();
  std::_Exit(1);
}

} // namespace passes
