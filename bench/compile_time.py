"""Measures opt on a program's module: each pass beside its peers, and the whole of -O2."""

import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from . import build
from .compilers import PLUGIN, CLANG
from .peers import Pass
from .results import Measurement, Metric
from .rounds import interleave
from .suites import Program
from .tools import BenchError, Command, CommandFailed, progress, run

OPT = ("opt", "-disable-output", "-disable-verify")
#: A child of Python would report Python's own peak if that were the higher. GNU time is small.
WITH_PEAK_MEMORY = ("time", "--format=peak: %M KiB")

#: A pass's timer keeps running through the analyses that it asks for.
PASS_TOTAL = re.compile(r"Pass execution timing report\n.*\n.*\(([\d.]+) wall clock\)")
PEAK_KIB = re.compile(r"peak: (\d+) KiB")
TIMER_RESOLUTION = 1e-4


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int


def pass_costs(program: Program, ours: Pass, plugin: Path, rounds: int) -> Iterator[Measurement]:
    """The time and peak memory of one of our passes and of its peers, on the same input."""
    module = build.prepared(build.module(program), ours.preparation)

    def cost(name: str) -> Cost:
        load = [f"-load-pass-plugin={plugin}"] if name == ours.name else []
        command: Command = [*OPT, *load, f"-passes={name}", "-time-passes", module]
        purpose = f"measure {name} on {program.name}"
        report = run([*WITH_PEAK_MEMORY, *command], purpose).stderr
        total, peak = PASS_TOTAL.search(report), PEAK_KIB.search(report)
        if total is None or peak is None:
            raise BenchError(f"cannot {purpose}: opt or GNU time printed no report")
        return Cost(max(float(total[1]), TIMER_RESOLUTION), int(peak[1]) * 1024)

    progress(f"{program}: measuring {ours.name} beside {' and '.join(ours.peers)}")
    peers = [peer for peer in ours.peers if survives(peer, module)]
    for name, costs in interleave([ours.name, *peers], cost, rounds).items():
        subject = program.suite, program.name, name
        yield Measurement(Metric.PASS_SECONDS, *subject, [each.seconds for each in costs])
        yield Measurement(Metric.PASS_PEAK_BYTES, *subject, [each.peak_bytes for each in costs])


def survives(peer: str, module: Path) -> bool:
    """Whether a built-in gets through a module. LLVM 22's loop-bound-split crashes on some."""
    try:
        run([*OPT, f"-passes={peer}", module], f"run {peer}")
    except CommandFailed:
        progress(f"warning: LLVM's {peer} fails on {module}, and is left out there")
        return False
    return True


def pipeline_times(program: Program, plugin: Path, rounds: int) -> Iterator[Measurement]:
    """The wall time of `opt -O2`, without the plugin and with it."""
    module = build.module(program)
    flags = {CLANG.name: [], PLUGIN.name: [f"-load-pass-plugin={plugin}"]}

    def seconds(name: str) -> float:
        start = time.perf_counter()
        run([*OPT, *flags[name], "-O2", module], f"run opt -O2 on {program.name}")
        return time.perf_counter() - start

    progress(f"{program}: timing opt -O2")
    for name, samples in interleave(flags, seconds, rounds).items():
        yield Measurement(Metric.PIPELINE_SECONDS, program.suite, program.name, name, samples)
