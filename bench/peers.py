"""The plugin's passes, and the built-in passes that each is held against."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pass:
    name: str
    peers: tuple[str, ...]
    #: The pipeline that brings front-end output to the form in which the pass meets it.
    preparation: str


IN_SSA = "sroa,simplifycfg"
INLINED = (
    f"function({IN_SSA},early-cse),"
    f"cgscc(inline,function({IN_SSA},instcombine<no-verify-fixpoint>)),"
    "function(loop(loop-rotate))"
)

PASSES = (
    Pass("my-sroa", ("sroa",), "simplifycfg"),
    Pass("my-newgvn-pre", ("gvn", "newgvn"), INLINED),
    Pass("my-constprop", ("sccp",), IN_SSA),
    Pass("my-ipconstprop", ("ipsccp",), f"function({IN_SSA},early-cse)"),
    Pass("my-dce", ("adce",), IN_SSA),
    Pass("my-loop-split", ("loop-bound-split",), INLINED),
)
