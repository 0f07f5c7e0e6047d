// Declares the plugin's flags to LLVM's command-line parser. What they mean,
// and which values they take, is decided by the kit.

#include "bridge.h"

#include "llvm/Support/CommandLine.h"

namespace passes {

const void *passes_find_flag(Text Name) {
  cl::Option *Found = cl::getRegisteredOptions().lookup(unwrapText(Name));
  if (!Found || Found->HelpStr.empty())
    return Found;
  return Found->HelpStr.data();
}

FlagRef passes_add_flag(Text Name, Text ValueName, Text Help) {
  return new cl::list<std::string>(unwrapText(Name), cl::desc(unwrapText(Help)),
                                   cl::value_desc(unwrapText(ValueName)),
                                   ValueName.length ? cl::ValueRequired
                                                    : cl::ValueDisallowed);
}

size_t passes_flag_values(FlagRef Flag, Text *Buffer, size_t Capacity) {
  return fillBuffer(*static_cast<const cl::list<std::string> *>(Flag), Buffer,
                    Capacity, [](StringRef Value) { return wrapText(Value); });
}

} // namespace passes
