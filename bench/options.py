"""The command line."""

import argparse
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from .compilers import CLANG, COMPILERS, PLUGIN, Compiler
from .suites import PROGRAMS, SUITES, Program
from .tools import ROOT, TARGET

#: Two or three passes all go first equally often in this many rounds.
DEFAULT_ROUNDS = 12


class Part(StrEnum):
    INSTRUCTIONS = "instructions"
    TIME = "time"
    SIZE = "size"
    PASSES = "passes"
    PIPELINE = "pipeline"
    VIEWER = "viewer"
    #: Only on request, since it builds each program many times.
    TUNE = "tune"


#: These measure opt, on the corpus alone: a kernel is too small to time a pass on.
OPT_PARTS = frozenset({Part.PASSES, Part.PIPELINE, Part.VIEWER})


@dataclass(frozen=True)
class Options:
    programs: list[Program]
    #: Stock clang comes first.
    compilers: list[Compiler]
    parts: set[Part]
    rounds: int
    plugin: Path | None
    passdiff: Path | None
    output: Path
    render: Path | None
    #: The project whose manual gets the figures.
    publish: Path | None


def parse() -> Options:
    parser = make_parser()
    given = parser.parse_intermixed_args()
    if given.render and any(
        [given.programs, given.compilers, given.parts, given.rounds, given.plugin, given.passdiff]
    ):
        parser.error("--render measures nothing, and goes only with --output and --publish")

    compilers = [
        compiler
        for compiler in COMPILERS
        if compiler is CLANG or not given.compilers or compiler.name in given.compilers
    ]
    # The other suites have only the plugin to compare.
    usual = list(SUITES) if PLUGIN in compilers else ["corpus", "kernels"]
    chosen = [program for name in given.programs or usual for program in named(name, parser)]
    programs = [program for program in PROGRAMS if program in chosen]

    parts = set(map(Part, given.parts)) if given.parts else set(Part) - {Part.TUNE}
    if all(program.suite != "corpus" for program in programs):
        if given.parts and parts & OPT_PARTS:
            parser.error("the parts 'passes', 'pipeline' and 'viewer' need a program of the corpus")
        if Part.TUNE in parts:
            parser.error("the part 'tune' needs a program of the corpus")
        parts -= OPT_PARTS
    if Part.TUNE in parts:
        parts.add(Part.INSTRUCTIONS)

    return Options(
        programs=programs,
        compilers=compilers,
        parts=parts,
        rounds=given.rounds or DEFAULT_ROUNDS,
        plugin=given.plugin,
        passdiff=given.passdiff,
        output=given.output,
        render=given.render,
        publish=given.publish,
    )


def named(name: str, parser: argparse.ArgumentParser) -> list[Program]:
    """A suite, or a program. Without its suite, a name means the first program that has it."""
    if name in SUITES:
        return [program for program in PROGRAMS if program.suite == name]
    for program in PROGRAMS:
        if name in (program.name, str(program)):
            return [program]
    known = dict.fromkeys([*SUITES, *(program.name for program in PROGRAMS)])
    parser.error(f"there is no program or suite {name!r}: choose from {', '.join(known)}")


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        usage="%(prog)s [OPTION...] [PROGRAM...]",
        description="Measures the plugin on real programs and kernels, beside stock LLVM and gcc.\n"
        "Prints a table, and writes results.md, results.json and results.svg.",
        epilog="\n\n".join(map(list_suite, SUITES)),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    compilers = [compiler.name for compiler in COMPILERS]
    parser.add_argument(
        "programs",
        nargs="*",
        metavar="PROGRAM",
        help="a suite, a program or SUITE/PROGRAM (default: all)",
    )
    parser.add_argument(
        "--compilers",
        type=some_of(compilers),
        metavar="LIST",
        help=f"some of {','.join(compilers)} (default: all); clang is always built",
    )
    parser.add_argument(
        "--parts",
        type=some_of(Part),
        metavar="LIST",
        help=f"some of {','.join(Part)} (default: all but tune)",
    )
    parser.add_argument(
        "--rounds",
        type=positive_number,
        metavar="N",
        help=f"how often each time is taken (default: {DEFAULT_ROUNDS})",
    )
    parser.add_argument(
        "--plugin",
        type=existing_file,
        metavar="PATH",
        help="the libpasses.so to measure (default: build this checkout's)",
    )
    parser.add_argument(
        "--passdiff",
        type=existing_file,
        metavar="PATH",
        help="the passdiff to measure with (default: build this checkout's)",
    )
    parser.add_argument(
        "--output",
        type=folder,
        default=TARGET / "bench",
        metavar="FOLDER",
        help="where the results go (default: target/bench)",
    )
    parser.add_argument(
        "--render",
        type=existing_file,
        metavar="JSON",
        help="make the table and the chart from stored results, and measure nothing",
    )
    parser.add_argument(
        "--publish",
        type=folder,
        nargs="?",
        const=ROOT,
        metavar="CHECKOUT",
        help="put the figures into the manual and the README (default: this checkout's)",
    )
    return parser


def list_suite(suite: str) -> str:
    names = " ".join(program.name for program in PROGRAMS if program.suite == suite)
    lines = textwrap.fill(names, break_on_hyphens=False)
    return f"{suite}:\n{textwrap.indent(lines, '  ')}"


def some_of(known: Iterable[str]) -> Callable[[str], list[str]]:
    """Makes a parser for a comma-separated list of known names."""
    choices = list(known)

    def parse_list(text: str) -> list[str]:
        names = text.split(",")
        for name in names:
            if name not in choices:
                raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(choices)}")
        return names

    return parse_list


def positive_number(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


def folder(text: str) -> Path:
    if Path(text).is_file():
        raise argparse.ArgumentTypeError(f"{text} is a file, not a folder")
    return Path(text)


def existing_file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {text}")
    return Path(text).resolve()
