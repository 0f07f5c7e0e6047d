// Declares our flags to LLVM's command-line parser. What they mean, and which
// values they take, is decided in src/plugin/flags.rs.

#include "bridge.h"

#include "llvm/Support/CommandLine.h"

namespace passes {

static cl::list<std::string> Flags[] = {
    cl::list<std::string>(
        "my-passes", cl::value_desc("pass,...|none"),
        cl::desc("The plugin's passes that enter default pipelines")),
    cl::list<std::string>("my-debug", cl::value_desc("pass,..."),
                          cl::desc("Trace the decisions of these passes")),
    cl::list<std::string>("my-stats", cl::ValueDisallowed,
                          cl::desc("Count what the plugin's passes did")),
    cl::list<std::string>(
        "my-verify", cl::ValueDisallowed,
        cl::desc("Check the IR and analyses after the plugin's passes")),
    cl::list<std::string>(
        "my-rewrite-limit", cl::value_desc("N"),
        cl::desc("Stop the plugin's passes after N single rewrites")),
};

char *passes_command_line() {
  std::string Lines;
  for (const auto &Flag : Flags)
    for (const std::string &Value : Flag)
      Lines +=
          ("-" + Flag.ArgStr + (Value.empty() ? "" : "=") + Value + "\n").str();
  return LLVMCreateMessage(Lines.c_str());
}

} // namespace passes
