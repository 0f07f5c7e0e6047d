// Puts the plugin's passes into pipelines: by name where one is spelled out,
// and in the built-ins' places in the default ones.
//
// LLVM offers no way to replace a pass, so this file reaches into the private
// members of its pass managers and adaptors.

#include "run.h"

#include "llvm/Analysis/CGSCCPassManager.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/Signals.h"
#include "llvm/Transforms/IPO/Inliner.h"
#include "llvm/Transforms/IPO/SCCP.h"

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

template <typename Unit, typename Pass, typename... Rest>
#if LLVM_VERSION_MAJOR >= 19
using Model = detail::PassModel<Unit, Pass, Rest...>;
#else
using Model = detail::PassModel<Unit, Pass, PreservedAnalyses, Rest...>;
#endif

/// The pass behind a type-erased one, if its class name begins with `Name`.
template <typename Pass, typename Unit, typename Manager, typename... Extra>
Pass *open(detail::PassConcept<Unit, Manager, Extra...> &Erased,
           StringRef Name = Pass::name()) {
  return Erased.name().starts_with(Name)
             ? &static_cast<Model<Unit, Pass, Manager, Extra...> &>(Erased).Pass
             : nullptr;
}

using Chosen = SmallVector<RawPass, 2>;

Level levelOf(OptimizationLevel Optimisation) {
  constexpr Level ForSpeed[] = {Level::O0, Level::O1, Level::O2, Level::O3};
  if (Optimisation.isOptimizingForSize())
    return Optimisation == OptimizationLevel::Os ? Level::Os : Level::Oz;
  return ForSpeed[Optimisation.getSpeedupLevel()];
}

/// Compilers spell a manager's template arguments in different ways.
constexpr StringLiteral AnyManager = "PassManager<";

class Catalogue {
public:
  explicit Catalogue(RawCatalogue Raw) : Raw(Raw) {}
  Catalogue(const Catalogue &) = delete;
  ~Catalogue() { Raw.release(Raw.state); }

  /// Adds the passes that belong at a point, and returns whether there are any.
  bool add(FunctionPassManager &Manager, Point At, Level Optimisation,
           StringRef Spelling = "") {
    Chosen Passes = choose({At, Optimisation, false, wrapText(Spelling)});
    for (RawPass Pass : Passes)
      append(Manager, Pass);
    return !Passes.empty();
  }

  bool add(ModulePassManager &Manager, Point At, Level Optimisation,
           StringRef Spelling = "") {
    Chosen Passes = choose({At, Optimisation, true, wrapText(Spelling)});
    bool HasAdded = false;
    for (RawPass Pass : Passes) {
      // LLVM tries a pipeline's first name on an empty manager, to learn
      // whether all of it is to run on modules.
      if (!Pass.is_for_modules && At == Point::Named && Manager.isEmpty()) {
        Pass.release(Pass.state);
        continue;
      }
      HasAdded = true;
      if (Pass.is_for_modules) {
        append(Manager, Pass);
        continue;
      }
      FunctionPassManager Inner;
      append(Inner, Pass);
      Manager.addPass(createModuleToFunctionPassAdaptor(std::move(Inner)));
    }
    return HasAdded;
  }

  template <typename Manager> void replaceAll(Manager &Passes, Level At) {
    for (auto &Pass : contentsOf(Passes))
      replace(Pass, At);
  }

  /// No callback is handed the manager that holds `ipsccp`. A default pipeline
  ///
  /// 1. hands that manager to the early-simplification callback,
  /// 2. adds `ipsccp` and `globalopt` to it,
  /// 3. and hands the clean-up after those to the peephole callback.
  ///
  /// So it is remembered at the first step, and edited at the third. A pipeline
  /// that is spelled out can invoke both callbacks, with the manager gone in
  /// between. Each step therefore checks that its manager is the default one.
  void awaitCleanUp(ModulePassManager &Manager, Level At, bool IsAfterLink) {
    auto isEarly = [](auto &Pass) {
      return Pass->name() == "InferFunctionAttrsPass";
    };
    Simplification =
        At != Level::O0 && (IsAfterLink || any_of(contentsOf(Manager), isEarly))
            ? &Manager
            : nullptr;
  }

  void replaceBeforeCleanUp(FunctionPassManager &CleanUp, Level At) {
    ModulePassManager *Manager = std::exchange(Simplification, nullptr);
    auto &Passes = contentsOf(CleanUp);
    if (Manager && Passes.size() >= 2 && Passes[0]->name() == "PromotePass" &&
        Passes[1]->name() == "InstCombinePass")
      replaceAll(*Manager, At);
  }

private:
  template <typename Unit>
  using Slot =
      std::unique_ptr<detail::PassConcept<Unit, AnalysisManager<Unit>>>;

  Chosen choose(RawRequest Request) {
    Chosen Passes;
    Raw.choose(Raw.state, Request, &Passes);
    return Passes;
  }

  template <typename Unit>
  static void append(PassManager<Unit> &Manager, RawPass Pass) {
    contentsOf(Manager).push_back(std::make_unique<RustPass<Unit>>(Pass));
  }

  void replace(Slot<Module> &Pass, Level At) {
    if (auto *Manager = open<ModulePassManager>(*Pass, AnyManager))
      replaceAll(*Manager, At);
    else if (auto *Adaptor = open<ModuleToFunctionPassAdaptor>(*Pass))
      replace(contentsOf(*Adaptor), At);
    else if (auto *Adaptor = open<ModuleToPostOrderCGSCCPassAdaptor>(*Pass))
      replace(contentsOf(*Adaptor), At);
    else if (auto *Inliner = open<ModuleInlinerWrapperPass>(*Pass))
      replaceAll(Inliner->getPM(), At);
    else
      replaceBuiltIn(Pass, At);
  }

  void replace(std::unique_ptr<DevirtSCCRepeatedPass::PassConceptT> &Pass,
               Level At) {
    if (auto *Manager = open<CGSCCPassManager>(*Pass, AnyManager))
      replaceAll(*Manager, At);
    else if (auto *Adaptor = open<CGSCCToFunctionPassAdaptor>(*Pass))
      replace(contentsOf(*Adaptor), At);
    else if (auto *Repeater = open<DevirtSCCRepeatedPass>(*Pass))
      replace(contentsOf(*Repeater), At);
  }

  void replace(Slot<Function> &Pass, Level At) {
    if (auto *Manager = open<FunctionPassManager>(*Pass, AnyManager))
      replaceAll(*Manager, At);
    else
      replaceBuiltIn(Pass, At);
  }

  template <typename Unit> void replaceBuiltIn(Slot<Unit> &Pass, Level At) {
    // A host without instrumentation has no pipeline names, so use the class's.
    std::string Spelling;
    raw_string_ostream Stream(Spelling);
    Pass->printPipeline(Stream, [](StringRef Class) { return Class; });
    // This one does not print its parameter.
    if constexpr (std::is_same_v<Unit, Module>)
      if (auto *Solver = open<IPSCCPPass>(*Pass);
          Solver && !Solver->isFuncSpecEnabled())
        Spelling += "<no-func-spec>";
    PassManager<Unit> Ours;
    if (!add(Ours, Point::InsteadOf, At, Spelling))
      return;
    // Every pass that can replace one is for the same unit, so none is wrapped.
    static_cast<RustPass<Unit> &>(*contentsOf(Ours).front()).BuiltIn =
        std::move(Pass);
    if (contentsOf(Ours).size() == 1)
      Pass = std::move(contentsOf(Ours).front());
    else
      Pass = std::make_unique<
          Model<Unit, PassManager<Unit>, AnalysisManager<Unit>>>(
          std::move(Ours));
  }

  RawCatalogue Raw;
  ModulePassManager *Simplification = nullptr;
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
  auto parse = [Ours](StringRef Spelling, auto &Manager,
                      ArrayRef<PassBuilder::PipelineElement> Inner) {
    return Inner.empty() &&
           Ours->add(Manager, Point::Named, Level::O0, Spelling);
  };
  using Elements = ArrayRef<PassBuilder::PipelineElement>;
  Builder->registerPipelineParsingCallback(
      [parse](StringRef Spelling, FunctionPassManager &Manager,
              Elements Inner) { return parse(Spelling, Manager, Inner); });
  Builder->registerPipelineParsingCallback(
      [parse](StringRef Spelling, ModulePassManager &Manager, Elements Inner) {
        return parse(Spelling, Manager, Inner);
      });

  // Only default pipelines call these, and between them they hand over every
  // manager that holds a built-in of interest, after it has been added.
  auto replaceAll = [Ours](auto &Manager, OptimizationLevel At, auto...) {
    Ours->replaceAll(Manager, levelOf(At));
  };
  Builder->registerPipelineEarlySimplificationEPCallback(replaceAll);
  Builder->registerPeepholeEPCallback(replaceAll);
  Builder->registerScalarOptimizerLateEPCallback(replaceAll);
  Builder->registerOptimizerLastEPCallback(replaceAll);
  Builder->registerFullLinkTimeOptimizationLastEPCallback(replaceAll);

  Builder->registerPipelineEarlySimplificationEPCallback(
      [Ours](ModulePassManager &Manager, OptimizationLevel At, auto... Phase) {
        // Before LLVM 20 no phase is given, and no callback can be spelled out.
        Ours->awaitCleanUp(
            Manager, levelOf(At),
            ((Phase == ThinOrFullLTOPhase::ThinLTOPostLink) && ...));
      });
  Builder->registerPeepholeEPCallback(
      [Ours](FunctionPassManager &Manager, OptimizationLevel At) {
        Ours->replaceBeforeCleanUp(Manager, levelOf(At));
      });

  auto addAt = [Ours](Point Where) {
    return [Ours, Where](auto &Manager, OptimizationLevel At, auto...) {
      Ours->add(Manager, Where, levelOf(At));
    };
  };
  Builder->registerPipelineStartEPCallback(addAt(Point::Start));
  Builder->registerPeepholeEPCallback(addAt(Point::Peephole));
  Builder->registerScalarOptimizerLateEPCallback(addAt(Point::ScalarLate));
  Builder->registerVectorizerStartEPCallback(addAt(Point::VectorizerStart));
  Builder->registerOptimizerLastEPCallback(addAt(Point::End));
  Builder->registerFullLinkTimeOptimizationLastEPCallback(addAt(Point::End));
}

void passes_choose(void *List, RawPass Pass) {
  static_cast<Chosen *>(List)->push_back(Pass);
}

void passes_fatal_error(Text Message) {
  // In clang, `report_fatal_error` dumps the stack and asks for a bug report.
  errs() << ("LLVM ERROR: " + unwrapText(Message) + "\n").str();
  // This removes the half-written output.
  sys::RunInterruptHandlers();
  std::_Exit(1);
}

} // namespace passes
