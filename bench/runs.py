"""Checks and measures built programs: their output, instructions, wall time and code size."""

import re
from collections.abc import Iterator
from pathlib import Path

from . import fetch
from .build import Build
from .results import Measurement, Metric
from .rounds import interleave
from .tools import BenchError, Command, progress, run, wall_seconds

#: Every program needs under a second, so one that reaches this was miscompiled.
TIMEOUT_SECONDS = 60
CACHEGRIND = ("valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null")
#: The C library reads the environment at start-up, which would show in the counts.
NO_ENVIRONMENT: dict[str, str] = {}


def input_of(build: Build) -> Path | None:
    return fetch.text() if build.program.reads_text else None


def output_of(build: Build) -> str:
    return run(
        [build.executable],
        f"run {build}",
        stdin=input_of(build),
        environment=NO_ENVIRONMENT,
        timeout=TIMEOUT_SECONDS,
    ).stdout


def check_outputs(builds: list[Build]) -> None:
    """Fails unless every build succeeds and prints what the first, stock clang's, does."""
    stock, *others = builds
    expected = output_of(stock)
    for build in others:
        if output_of(build) != expected:
            raise BenchError(
                f"{build} prints something other than {stock}\n"
                f"  {build.executable}\n  {stock.executable}"
            )


def instructions(builds: list[Build]) -> Iterator[Measurement]:
    progress(f"{builds[0].program.name}: counting instructions")
    for build in builds:
        command: Command = [*CACHEGRIND, build.executable]
        purpose = f"count the instructions of {build}"
        report = run(command, purpose, stdin=input_of(build), environment=NO_ENVIRONMENT).stderr
        count = re.search(r"I +refs: +([\d,]+)", report)
        if count is None:
            raise BenchError(f"cannot {purpose}: valgrind printed no count")
        yield measurement(Metric.INSTRUCTIONS, build, [int(count[1].replace(",", ""))])


def wall_times(builds: list[Build], rounds: int) -> Iterator[Measurement]:
    def seconds(build: Build) -> float:
        return wall_seconds(
            [build.executable], f"time {build}", stdin=input_of(build), environment=NO_ENVIRONMENT
        )

    progress(f"{builds[0].program.name}: timing its runs")
    interleave(builds, seconds, rounds=1)  # Warms the caches.
    for build, samples in interleave(builds, seconds, rounds).items():
        yield measurement(Metric.RUN_SECONDS, build, samples)


def code_sizes(builds: list[Build]) -> Iterator[Measurement]:
    for build in builds:
        listing = run(["llvm-size", "--totals", *build.objects], f"size {build}").stdout
        text_bytes, *_ = listing.splitlines()[-1].split()
        yield measurement(Metric.CODE_BYTES, build, [int(text_bytes)])


def measurement(metric: Metric, build: Build, samples: list[float]) -> Measurement:
    program = build.program
    return Measurement(metric, program.suite, program.name, build.compiler.name, samples)
