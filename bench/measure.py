"""One run of the benchmark: passdiff on each project, and then opt on each module."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from . import build, compile_time, machine, projects, viewer
from .cache import digest
from .compilers import CLANG, GCC, PLUGIN, TUNED
from .options import OPT_PARTS, Options, Part
from .passdiff import Passdiff
from .peers import PASSES
from .projects import Project
from .results import Measurement, Metric, Results
from .suites import Program
from .tools import BenchError, progress, run, version

PART_OF = {
    Metric.INSTRUCTIONS: Part.INSTRUCTIONS,
    Metric.RUN_SECONDS: Part.TIME,
    Metric.CODE_BYTES: Part.SIZE,
}


def everything(options: Options) -> Results:
    date = datetime.now(UTC).date().isoformat()
    to_run = runnable(options) if options.parts - OPT_PARTS else []
    # Asking for the versions finds a missing tool before any time is spent.
    tools = {tool: version(tool) for tool in needed_tools(options, to_run)}
    plugin = build.plugin_library(options.plugin)

    measurements: list[Measurement] = []
    if to_run:
        passdiff = Passdiff(build.passdiff(options.passdiff), plugin, options.output)
        # Every download comes before the first build.
        for project in list(projects.lay_out(to_run, options.compilers)):
            measurements += measure_project(project, options, passdiff)
    corpus = [program for program in options.programs if program.suite == "corpus"]
    for program in corpus:
        measurements += measure_opt(program, options, plugin)
    if Part.VIEWER in options.parts:
        tester = build.passdiff(options.passdiff)
        for program in corpus:
            measurements += viewer.costs(program, tester, plugin, options.rounds)
    return Results(date, machine.describe(), tools, digest(plugin), options.rounds, measurements)


def runnable(options: Options) -> list[Program]:
    """The chosen programs, without those in Rust if rustc cannot load the plugin."""
    others = [program for program in options.programs if not program.is_rust]
    if others == options.programs:
        return others
    theirs, ours = (llvm_of(tool) for tool in (["rustc", "-vV"], ["opt", "--version"]))
    if theirs == ours:
        return options.programs
    reason = f"rustc has LLVM {theirs}, and the plugin is for {ours}"
    if not others:
        raise BenchError(f"cannot measure the crates: {reason}")
    progress(f"warning: the crates are left out, since {reason}")
    return others


def llvm_of(question: list[str]) -> str:
    answer = run([*question], f"ask {question[0]} for its version").stdout
    major = re.search(r"LLVM version:? (\d+)", answer)
    return major[1] if major else "of an unknown version"


def needed_tools(options: Options, to_run: list[Program]) -> Iterator[str]:
    yield "clang"
    if options.parts & OPT_PARTS:
        yield "opt"
    if GCC in options.compilers and any(it.suite in ("corpus", "kernels") for it in to_run):
        yield "gcc"
    if any(program.is_rust for program in to_run):
        yield "rustc"
    if Part.INSTRUCTIONS in options.parts:
        yield "valgrind"


def measure_project(
    project: Project, options: Options, passdiff: Passdiff
) -> Iterator[Measurement]:
    rounds = options.rounds if Part.TIME in options.parts else 1
    for each in passdiff.measure(project, rounds, counts=Part.INSTRUCTIONS in options.parts):
        # passdiff takes some figures unasked.
        is_wanted = each.subject != PLUGIN.name or PLUGIN in options.compilers
        if is_wanted and PART_OF[each.metric] in options.parts:
            yield each
        is_base = (each.metric, each.suite, each.subject) == (
            Metric.INSTRUCTIONS,
            "corpus",
            CLANG.name,
        )
        if is_base and Part.TUNE in options.parts:
            count = round(each.samples[0] * passdiff.tune(project))
            yield replace(each, subject=TUNED.name, samples=[count])


def measure_opt(program: Program, options: Options, plugin: Path) -> Iterator[Measurement]:
    if Part.PASSES in options.parts:
        for ours in PASSES:
            yield from compile_time.pass_costs(program, ours, plugin, options.rounds)
    if Part.PIPELINE in options.parts:
        yield from compile_time.pipeline_times(program, plugin, options.rounds)
