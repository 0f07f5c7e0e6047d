"""One run of the benchmark: builds and checks every program, then measures what was asked for."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from . import build, compile_time, machine, runs
from .build import Build
from .cache import digest
from .compilers import GCC, PLUGIN
from .options import OPT_PARTS, Options, Part
from .peers import PASSES
from .results import Measurement, Results
from .suites import Program
from .tools import version


def everything(options: Options) -> Results:
    date = datetime.now(UTC).date().isoformat()
    # Asking for the versions finds a missing tool before any time is spent.
    tools = {tool: version(tool) for tool in needed_tools(options)}
    needs_plugin = PLUGIN in options.compilers or options.parts & OPT_PARTS
    plugin = build.plugin_library(options.plugin) if needs_plugin else None
    plugin_sha256 = digest(plugin) if plugin else None

    measurements: list[Measurement] = []
    if options.parts - OPT_PARTS:
        checked = [checked_builds(program, options, plugin) for program in options.programs]
        for builds in checked:
            measurements += measure_builds(builds, options)
    for program in options.programs:
        if plugin and program.suite == "corpus":
            measurements += measure_opt(program, options, plugin)
    return Results(date, machine.describe(), tools, plugin_sha256, options.rounds, measurements)


def needed_tools(options: Options) -> Iterator[str]:
    yield "clang"
    if options.parts & OPT_PARTS:
        yield "opt"
    if GCC in options.compilers and options.parts - OPT_PARTS:
        yield "gcc"
    if Part.INSTRUCTIONS in options.parts:
        yield "valgrind"


def checked_builds(program: Program, options: Options, plugin: Path | None) -> list[Build]:
    builds = [build.executable(program, compiler, plugin) for compiler in options.compilers]
    runs.check_outputs(builds)
    return builds


def measure_builds(builds: list[Build], options: Options) -> Iterator[Measurement]:
    if Part.INSTRUCTIONS in options.parts:
        yield from runs.instructions(builds)
    if Part.TIME in options.parts:
        yield from runs.wall_times(builds, options.rounds)
    if Part.SIZE in options.parts:
        yield from runs.code_sizes(builds)


def measure_opt(program: Program, options: Options, plugin: Path) -> Iterator[Measurement]:
    if Part.PASSES in options.parts:
        for ours in PASSES:
            yield from compile_time.pass_costs(program, ours, plugin, options.rounds)
    if Part.PIPELINE in options.parts:
        yield from compile_time.pipeline_times(program, plugin, options.rounds)
