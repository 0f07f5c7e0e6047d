"""The four ways in which each program is compiled."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Compiler:
    #: In options and in the JSON.
    name: str
    #: In the table and the chart.
    label: str
    c_driver: str
    cxx_driver: str
    flags: tuple[str, ...]


STOCK = Compiler("clang", "clang -O2", "clang", "clang++", ("-O2",))
NEWGVN = Compiler("newgvn", "-enable-newgvn", "clang", "clang++", ("-O2", "-mllvm=-enable-newgvn"))
GCC = Compiler("gcc", "gcc -O3", "gcc", "g++", ("-O3",))
#: The flag that loads the plugin is added once its path is known.
PLUGIN = Compiler("plugin", "plugin", "clang", "clang++", ("-O2",))

#: Each of these is held against `STOCK`.
RIVALS = (NEWGVN, GCC, PLUGIN)
COMPILERS = (STOCK, *RIVALS)
