"""The ways in which a program is compiled."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Compiler:
    #: In options and in the JSON.
    name: str
    #: In the table and the chart.
    label: str


CLANG = Compiler("clang", "clang -O2")
RUSTC = Compiler("rustc", "rustc -O")
NEWGVN = Compiler("newgvn", "-enable-newgvn")
GCC = Compiler("gcc", "gcc -O3")
PLUGIN = Compiler("plugin", "plugin")
#: The plugin, following the plan that `passdiff tune` has found for the program.
TUNED = Compiler("tuned", "tuned")

#: Those that `--compilers` chooses from.
COMPILERS = (CLANG, NEWGVN, GCC, PLUGIN)
#: Each of these is held against the suite's `baseline`.
RIVALS = (NEWGVN, GCC, PLUGIN, TUNED)


def baseline(suite: str) -> Compiler:
    return RUSTC if suite == "crates" else CLANG
