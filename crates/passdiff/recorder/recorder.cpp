// A plugin without passes, which `passdiff view` loads into opt to learn what
// each pass does to each function. `-print-changed` tells the same, but prints
// every function twice for every pass, which takes hours on a large module.

#include "fingerprint.h"
#include "record.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

namespace recorder {
namespace {

cl::opt<std::string> RecordPath("passdiff-record",
                                cl::desc("The file to write"));
cl::opt<std::string> UnfollowedPath(
    "passdiff-unfollowed",
    cl::desc("A list of the functions to print only at the pipeline's end"));

template <typename Type> const Type *as(const Any &IR) {
  const Type *const *Found = any_cast<const Type *>(&IR);
  return Found ? *Found : nullptr;
}

bool isRecorded(const Function &F) { return !F.isDeclaration() && F.hasName(); }

class Recorder {
public:
  Recorder() : Out(RecordPath) {
    auto List = MemoryBuffer::getFile(UnfollowedPath);
    if (!List)
      report_fatal_error(Twine("cannot read ") + UnfollowedPath, false);
    for (StringRef Symbol : split((*List)->getBuffer(), '\n'))
      Unfollowed.insert(Symbol);
  }

  void begin(StringRef Class, StringRef Name, const Any &IR);

  /// `IR` is null if the pass has deleted its loop or its SCC.
  void end(const Any *IR, const PreservedAnalyses &Preserved) {
    Frame Ended = Running.pop_back_val();
    if (Ended.On == Unit::Module)
      noteDeletions(Ended.HoldsPasses ? Run{++Runs, ""} : Ended.Own);
    if (!Ended.HoldsPasses &&
        !Ended.Class.starts_with("InvalidateAnalysisPass")) {
      if (IR && !Ended.isWithinFunction())
        Ended.Functions = functionsOf(*IR);
      attribute(Ended, /*ClaimsChange=*/!Preserved.areAllPreserved());
    }
    // opt ends each pipeline with its verifier.
    if (Running.empty() && Ended.Class == "VerifierPass")
      for (Function &F : *Whole)
        if (isRecorded(F))
          list(F, "after");
    Out.flush();
  }

  bool wantsRemarks() const {
    return !Running.empty() && Running.back().IsFollowed;
  }

  void note(const DiagnosticInfoOptimizationBase &Remark) {
    if (wantsRemarks() && isFollowed(Remark.getFunction()))
      Out.remark(Remark, Running.back().Own);
  }

private:
  using FunctionList = SmallVector<WeakVH, 1>;

  enum class Unit { Module, SCC, Function, Loop };

  struct Frame {
    Run Own;
    StringRef Class;
    Unit On;
    FunctionList Functions;
    /// Whether any of its functions is.
    bool IsFollowed = false;
    /// As a pass manager or an adaptor does.
    bool HoldsPasses = false;

    bool isWithinFunction() const {
      return On == Unit::Function || On == Unit::Loop;
    }
  };

  /// A function goes by its name, which stays when a pass builds it anew.
  struct History {
    const Function *Last = nullptr;
    /// There is none while only its instructions are counted.
    std::optional<uint64_t> Hash;
    unsigned NextName = 0;
    bool IsFollowed;
  };

  History &historyOf(const Function &F) {
    auto [Entry, IsNew] = Histories.try_emplace(F.getName());
    if (IsNew) {
      std::string Symbol;
      raw_string_ostream Stream(Symbol);
      printEscapedString(F.getName(), Stream);
      Entry->second.IsFollowed = !Unfollowed.contains(Symbol);
    }
    return Entry->second;
  }

  bool isFollowed(const Function &F) { return historyOf(F).IsFollowed; }

  FunctionList functionsOf(const Any &IR) const {
    FunctionList Found;
    auto add = [&](const Function &F) {
      if (isRecorded(F))
        Found.emplace_back(const_cast<Function *>(&F));
    };
    if (const Function *F = as<Function>(IR))
      add(*F);
    else if (const Loop *L = as<Loop>(IR))
      add(*L->getHeader()->getParent());
    else if (const LazyCallGraph::SCC *Cycle = as<LazyCallGraph::SCC>(IR))
      for (const LazyCallGraph::Node &Node : *Cycle)
        add(Node.getFunction());
    else
      for_each(*Whole, add);
    return Found;
  }

  /// Records what a pass that has just ended has done to its functions.
  void attribute(const Frame &Pass, bool ClaimsChange) {
    for (Value *It : Pass.Functions) {
      auto *F = dyn_cast_or_null<Function>(It);
      if (!F || !isRecorded(*F))
        continue;
      History &Known = historyOf(*F);
      if (Known.IsFollowed)
        Out.ran(F->getName(), Pass.Own);
      if (ClaimsChange && Pass.isWithinFunction()) {
        // To hash a function costs more than to count its instructions.
        Known.Hash.reset();
        Known.IsFollowed || !Known.Last ? look(*F, Pass.Own)
                                        : noteChange(*F, Pass.Own);
      } else if (ClaimsChange || (Known.IsFollowed && Pass.On != Unit::Loop)) {
        // A pass may change an alignment, and yet preserve all analyses.
        lookWithCallers(*F, Pass.Own);
      }
    }
    // What an SCC pass makes, as of a coroutine, lies outside its SCC.
    if (ClaimsChange && Pass.On == Unit::SCC && Whole->size() != FunctionCount)
      noteCreations(Pass.Own);
  }

  /// A pass that gives a function another signature also rewrites its calls.
  void lookWithCallers(Function &F, Run Now) {
    const Function *Earlier = historyOf(F).Last;
    look(F, Now);
    if (!Earlier || Earlier == &F)
      return;
    SmallPtrSet<Function *, 8> Seen;
    for (User *It : F.users())
      if (auto *Call = dyn_cast<CallBase>(It))
        if (Seen.insert(Call->getFunction()).second)
          look(*Call->getFunction(), Now);
  }

  /// Notes a change unless the function has the hash that it had.
  void look(Function &F, Run Now) {
    if (!isRecorded(F))
      return;
    History &Known = historyOf(F);
    uint64_t Hash = Fingerprint(F).Hash;
    if (!Known.Last || Hash != Known.Hash)
      noteChange(F, Now);
    Known.Last = &F;
    Known.Hash = Hash;
  }

  void noteChange(Function &F, Run Now) {
    Out.change(F.getName(), Now, sizeOf(F));
    if (isFollowed(F))
      list(F, "now");
  }

  void noteCreations(Run Now) {
    FunctionCount = Whole->size();
    for (Function &F : *Whole)
      if (isRecorded(F) && !historyOf(F).Last)
        look(F, Now);
  }

  void noteDeletions(Run Now) {
    // In LLVM 18, a structured binding would copy the history.
    for (auto &Entry : Histories) {
      StringRef Name = Entry.first();
      History &Known = Entry.second;
      const Function *F = Whole->getFunction(Name);
      if (Known.Last && (!F || F->isDeclaration())) {
        Known.Last = nullptr;
        Out.change(Name, Now, 0);
      }
    }
  }

  /// The printer would number the unnamed values anew after each change.
  void list(Function &F, StringRef When) {
    unsigned &Next = historyOf(F).NextName;
    auto name = [&](Value &It) {
      if (!It.hasName() && !It.getType()->isVoidTy())
        It.setName("_" + Twine(Next++));
    };
    for_each(F.args(), name);
    for (BasicBlock &Block : F) {
      name(Block);
      for_each(Block, name);
    }
    Out.listing(F, When);
  }

  Record Out;
  StringSet<> Unfollowed;
  Module *Whole = nullptr;
  StringMap<History> Histories;
  SmallVector<Frame> Running;
  unsigned Runs = 0;
  /// When new functions were last sought.
  size_t FunctionCount = 0;
};

struct RemarkHandler : DiagnosticHandler {
  explicit RemarkHandler(Recorder &Owner) : Owner(Owner) {}

  bool isAnyRemarkEnabled() const override { return Owner.wantsRemarks(); }
  bool isAnalysisRemarkEnabled(StringRef) const override {
    return Owner.wantsRemarks();
  }
  bool isMissedOptRemarkEnabled(StringRef) const override {
    return Owner.wantsRemarks();
  }
  bool isPassedOptRemarkEnabled(StringRef) const override {
    return Owner.wantsRemarks();
  }

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    auto *Remark = dyn_cast<DiagnosticInfoOptimizationBase>(&Info);
    if (Remark)
      Owner.note(*Remark);
    return Remark;
  }

  Recorder &Owner;
};

void Recorder::begin(StringRef Class, StringRef Name, const Any &IR) {
  if (!Whole) {
    Whole = const_cast<Module *>(as<Module>(IR));
    Whole->getContext().setDiagnosticHandler(
        std::make_unique<RemarkHandler>(*this));
    noteCreations(Run());
  }
  if (!Running.empty())
    Running.back().HoldsPasses = true;
  Unit On = as<Module>(IR)     ? Unit::Module
            : as<Function>(IR) ? Unit::Function
            : as<Loop>(IR)     ? Unit::Loop
                               : Unit::SCC;
  Run Own{++Runs, Name.empty() ? Class : Name, !Name.empty()};
  Frame Next{Own, Class, On, functionsOf(IR)};
  for (Value *It : Next.Functions) {
    History &Known = historyOf(*cast<Function>(It));
    Next.IsFollowed |= Known.IsFollowed;
    if (Known.Last && !Known.Hash && !Next.isWithinFunction())
      Known.Hash = Fingerprint(*cast<Function>(It)).Hash;
  }
  Running.push_back(std::move(Next));
  Out.flush();
}

void attach(PassBuilder &Builder) {
  PassInstrumentationCallbacks *Hooks =
      Builder.getPassInstrumentationCallbacks();
  auto Shared = std::make_shared<Recorder>();
  Hooks->registerBeforeNonSkippedPassCallback([=](StringRef Class, Any IR) {
    Shared->begin(Class, Hooks->getPassNameForClassName(Class), IR);
  });
  Hooks->registerAfterPassCallback(
      [=](StringRef, Any IR, const PreservedAnalyses &Preserved) {
        Shared->end(&IR, Preserved);
      });
  Hooks->registerAfterPassInvalidatedCallback(
      [=](StringRef, const PreservedAnalyses &Preserved) {
        Shared->end(nullptr, Preserved);
      });
}

} // namespace
} // namespace recorder

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "passdiff-recorder", "1", recorder::attach};
}
