"""Lays programs out as small projects of Make or Cargo, for passdiff to build and run."""

import os
import shlex
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from . import fetch
from .cache import cached, digest
from .compilers import GCC, NEWGVN, Compiler
from .suites import WORKLOADS, Program
from .tools import locate

#: Where the processor can fuse a multiplication and an addition, gcc and clang would fuse
#: different ones, and so print different results.
COMMON_FLAGS = ("-w", "-ffp-contract=off")
#: The C library reads the environment at start-up, and its size moves the stack. Both would show
#: in the counts.
WITHOUT_ENVIRONMENT = "exec env -i"
#: In a project, a link to the library's sources.
LIBRARY = Path("library")


@dataclass(frozen=True)
class Project:
    folder: Path
    #: A shell command, for the baseline and the plugin.
    build: str
    #: The command that builds it with each other compiler.
    against: dict[Compiler, str]
    #: The command that runs each of its programs.
    runs: dict[Program, str]


def lay_out(programs: list[Program], compilers: list[Compiler]) -> Iterator[Project]:
    """One project for each program in C or C++, and one for all those in Rust."""
    in_rust = [program for program in programs if program.is_rust]
    for program in programs:
        if not program.is_rust:
            yield make_project(program, compilers)
        elif program is in_rust[0]:
            yield cargo_project(in_rust)


def cargo_project(programs: list[Program]) -> Project:
    runs = {it: f"{WITHOUT_ENVIRONMENT} target/release/workloads {it.name}" for it in programs}
    return Project(WORKLOADS, "cargo build --release --locked", {}, runs)


def make_project(program: Program, compilers: list[Compiler]) -> Project:
    # gcc lacks one of the hardening flags, and the suite is there to show the plugin.
    rivals = [] if program.suite == "hardened" else [it for it in (NEWGVN, GCC) if it in compilers]
    against = {rival: make_command(program, rival) for rival in rivals}
    run = f"{WITHOUT_ENVIRONMENT} ./program"
    if program.suite != "kernels":
        run += f" < {shlex.quote(str(fetch.text()))}"
    return Project(folder_of(program), make_command(program), against, {program: run})


def make_command(program: Program, rival: Compiler | None = None) -> str:
    """A compiler that is named by its absolute path escapes passdiff's wrappers. gcc must. So does
    each link, which makes passdiff take the size of the objects, without the start-up code."""
    clang, gcc = ("clang++", "g++") if program.is_cxx else ("clang", "gcc")
    if rival is GCC:
        compiler, linker = [locate(gcc), "-O3"], [locate(gcc)]
    else:
        newgvn = ["-mllvm=-enable-newgvn"] if rival is NEWGVN else []
        compiler, linker = [clang, "-O2", *newgvn], [locate(clang)]
    settings = [f"COMPILER={shlex.join(compiler)}", f"LINKER={shlex.join(linker)}"]
    return shlex.join(["make", f"-j{len(os.sched_getaffinity(0))}", *settings])


def folder_of(program: Program) -> Path:
    """A folder with a Makefile, in which `sources` and `flags` hold."""
    own = [program.main, *sorted(program.main.parent.glob("*.h"))]
    library = program.library and fetch.library_folder(program.library)
    rules = makefile(program)

    def fill(folder: Path) -> None:
        (folder / "Makefile").write_text(rules)
        for file in own:
            shutil.copy(file, folder)
        if library:
            (folder / LIBRARY).symlink_to(library)

    return cached(f"{program.suite}-{program.name}", (rules, library, [*map(digest, own)]), fill)


def makefile(program: Program) -> str:
    """Compiles each file on its own, and links them without further optimisation."""
    objects = {f"{index}-{file.stem}.o": file for index, file in enumerate(sources(program))}
    lines = [
        f"FLAGS = {shlex.join(flags(program))}",
        f"program: {' '.join(objects)}",
        "\t$(LINKER) $^ -Wl,--as-needed -lm -o $@",
    ]
    for name, file in objects.items():
        lines += [f"{name}: {file}", "\t$(COMPILER) $(FLAGS) -c $< -o $@"]
    return "\n".join(lines) + "\n"


def sources(program: Program) -> Iterator[Path]:
    yield Path(program.main.name)
    if library := program.library:
        root = fetch.library_folder(library)
        for file in sorted({file for pattern in library.sources for file in root.glob(pattern)}):
            if not any(map(file.match, library.exclude)):
                yield LIBRARY / file.relative_to(root)


def flags(program: Program) -> Iterator[str]:
    yield from (*COMMON_FLAGS, *program.flags)
    if library := program.library:
        yield from library.flags
        yield from (f"-I{LIBRARY / folder}" for folder in (".", *library.include))
