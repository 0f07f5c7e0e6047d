"""Measures `passdiff view` on a program's module."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from . import build
from .compilers import PLUGIN
from .results import Measurement, Metric
from .suites import Program
from .tools import Command, progress, run


def costs(program: Program, passdiff: Path, plugin: Path, rounds: int) -> Iterator[Measurement]:
    """The wall time in which the page of the whole pipeline is written, and its size."""
    module = build.module(program)
    progress(f"{program}: timing the viewer")
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch, "page.html")
        command: Command = [passdiff, "view", module, "--plugin", plugin, "--output", page]

        def seconds() -> float:
            start = time.perf_counter()
            run(command, f"write the page of {program.name}", folder=Path(scratch))
            return time.perf_counter() - start

        subject = program.suite, program.name, PLUGIN.name
        yield Measurement(Metric.VIEW_SECONDS, *subject, [seconds() for _ in range(rounds)])
        yield Measurement(Metric.PAGE_BYTES, *subject, [page.stat().st_size])
