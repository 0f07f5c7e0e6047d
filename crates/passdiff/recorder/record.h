// Writes the record of a pipeline's run. `src/view/record.rs` reads it, and
// describes the format.

#pragma once

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"

#include <optional>

namespace recorder {

using namespace llvm;

/// One run of one pass. Number 0 stands for the input.
struct Run {
  unsigned Number = 0;
  StringRef Pass;
  /// Whether LLVM knows the pass by this name. If not, it is that of its class.
  bool IsRegistered = true;
};

class Record {
public:
  explicit Record(StringRef Path) : Out(Path, Error) {
    if (Error)
      report_fatal_error("cannot write " + Path + ": " + Error.message(),
                         false);
  }

  void ran(StringRef Function, Run Now) {
    line("ran", Function, Now.Number, Now.Pass, Now.IsRegistered);
  }

  void change(StringRef Function, Run Now, unsigned Size) {
    line("change", Function, Now.Number, Now.Pass, Now.IsRegistered, Size);
  }

  void remark(const DiagnosticInfoOptimizationBase &Remark, Run Now) {
    StringRef Kind = Remark.isPassed()     ? "applied"
                     : Remark.isAnalysis() ? "analysis"
                                           : "missed";
    const Value *Block = nullptr;
    if (auto *OnIR = dyn_cast<DiagnosticInfoIROptimization>(&Remark))
      Block = OnIR->getCodeRegion();
    DiagnosticLocation At = Remark.getLocation();
    line("remark", Remark.getFunction().getName(), Now.Number, Now.Pass,
         Now.IsRegistered, Kind, Remark.getRemarkName(), Remark.getMsg(),
         Block ? Block->getName() : "",
         At.isValid() ? file(At.getAbsolutePath()) : 0, At.getLine(),
         At.getColumn());
  }

  /// `When` is `now`, for the change just before it, or `after` the pipeline.
  void listing(const Function &F, StringRef When) {
    // Places are defined before the lines that refer to them.
    std::string Notes;
    raw_string_ostream Stream(Notes);
    const DISubprogram *Program = F.getSubprogram();
    Stream << (Program ? define(*Program, Program->getLine(), 0, 0) : 0);
    describe(F.getAttributes().getFnAttrs(), Stream << '\t');
    Stream << "\t\n";
    for (const BasicBlock &Block : F)
      for (const Instruction &I : Block)
        if (!isa<DbgInfoIntrinsic>(I))
          describe(I, Stream);

    // Numbering the module anew for each listing would take most of the time.
    if (!Slots)
      Slots.emplace(F.getParent(), /*ShouldInitializeAllMetadata=*/false);
    std::string Text;
    raw_string_ostream Printed(Text);
    static_cast<const Value &>(F).print(Printed, *Slots);
    line("listing", F.getName(), When, Text.size(), Notes.size());
    Out << Text << Notes;
  }

  /// The pipeline may crash at any time.
  void flush() { Out.flush(); }

private:
  void field(StringRef Text) { printEscapedString(Text, Out << '\t'); }
  void field(uint64_t Number) { Out << '\t' << Number; }

  template <typename... Fields> void line(StringRef Kind, Fields... All) {
    Out << Kind;
    (field(All), ...);
    Out << '\n';
  }

  unsigned file(StringRef Path) {
    auto [Entry, IsNew] = Files.try_emplace(Path, Files.size() + 1);
    if (IsNew)
      line("file", Path);
    return Entry->second;
  }

  unsigned define(const DIScope &Scope, unsigned Line, unsigned Column,
                  unsigned Caller) {
    unsigned &File = FilesOfNodes[Scope.getFile()];
    if (!File) {
      std::string Path = Scope.getFilename().str();
      if (!Scope.getDirectory().empty() && !StringRef(Path).starts_with("/"))
        Path = (Scope.getDirectory() + "/" + Path).str();
      File = file(Path);
    }
    line("place", File, Line, Column, Caller);
    return ++PlaceCount;
  }

  unsigned place(const DILocation *At) {
    if (!At)
      return 0;
    if (unsigned Known = Places.lookup(At))
      return Known;
    unsigned Number = define(*At->getScope(), At->getLine(), At->getColumn(),
                             place(At->getInlinedAt()));
    return Places[At] = Number;
  }

  /// The printer only numbers attributes and metadata, and anew in each run.
  void describe(const Instruction &I, raw_ostream &Notes) {
    Notes << place(I.getDebugLoc().get()) << '\t';
    if (auto *Call = dyn_cast<CallBase>(&I))
      describe(Call->getAttributes().getFnAttrs(), Notes);
    Notes << '\t';
    SmallVector<std::pair<unsigned, MDNode *>, 4> Attached;
    I.getAllMetadataOtherThanDebugLoc(Attached);
    for (auto [Kind, Node] : Attached) {
      if (Kind >= KindNames.size())
        I.getContext().getMDKindNames(KindNames);
      printEscapedString(KindNames[Kind], Notes << ", !");
      describe(*Node, Notes);
    }
    Notes << '\n';
  }

  static void describe(AttributeSet Attributes, raw_ostream &Notes) {
    for (Attribute It : Attributes)
      if (!It.isStringAttribute())
        Notes << ' ' << It.getAsString();
  }

  /// Only a node of plain strings and integers is spelled out.
  static void describe(const MDNode &Node, raw_ostream &Notes) {
    auto isPlain = [](const MDOperand &It) {
      return isa_and_nonnull<MDString>(It) ||
             mdconst::dyn_extract_or_null<ConstantInt>(It);
    };
    if (Node.getNumOperands() == 0 || !all_of(Node.operands(), isPlain))
      return;
    ListSeparator Comma;
    Notes << " !{";
    for (const MDOperand &It : Node.operands()) {
      Notes << Comma;
      if (auto *Text = dyn_cast<MDString>(It)) {
        printEscapedString(Text->getString(), Notes << "!\"");
        Notes << '"';
      } else {
        Notes << mdconst::extract<ConstantInt>(It)->getValue();
      }
    }
    Notes << '}';
  }

  std::error_code Error;
  raw_fd_ostream Out;
  std::optional<ModuleSlotTracker> Slots;
  StringMap<unsigned> Files;
  DenseMap<const DIFile *, unsigned> FilesOfNodes;
  DenseMap<const DILocation *, unsigned> Places;
  unsigned PlaceCount = 0;
  SmallVector<StringRef> KindNames;
};

} // namespace recorder
