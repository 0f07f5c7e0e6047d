"""Builds the plugin, each program as an executable, and each as one module of unoptimised IR."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from . import fetch
from .cache import cached, digest
from .compilers import PLUGIN, STOCK, Compiler
from .suites import Program
from .tools import ROOT, TARGET, Command, locate, progress, run, version

#: Where the processor can fuse a multiplication and an addition, gcc and clang would fuse
#: different ones, and so print different results.
COMMON_FLAGS = ("-w", "-ffp-contract=off")
FRONT_END_ONLY = ("-emit-llvm", "-Xclang", "-disable-llvm-passes")


@dataclass(frozen=True)
class Build:
    """One program as one compiler built it."""

    program: Program
    compiler: Compiler
    folder: Path

    @property
    def executable(self) -> Path:
        return self.folder / "program"

    @property
    def objects(self) -> list[Path]:
        return sorted(self.folder.glob("*.o"))

    def __str__(self) -> str:
        return f"the {self.compiler.name} build of {self.program.name}"


@dataclass(frozen=True)
class Recipe:
    """How to compile each file of a program on its own."""

    driver: str
    flags: tuple[str, ...]
    sources: tuple[Path, ...]

    def fingerprint(self) -> object:
        """All that the object files depend on, apart from the system's headers.

        A plugin among the flags is a copy in the cache, whose path changes with its contents.
        """
        headers = {header for source in self.sources for header in source.parent.glob("*.h")}
        contents = [digest(file) for file in (*self.sources, *sorted(headers))]
        return self, locate(self.driver), version(self.driver), contents

    def compile_into(self, folder: Path, purpose: str) -> list[Path]:
        objects = [folder / f"{index}.o" for index in range(len(self.sources))]
        for source, output in zip(self.sources, objects, strict=True):
            run([self.driver, *self.flags, "-c", source, "-o", output], purpose)
        return objects


def recipe_for(program: Program, compiler: Compiler, *extra_flags: str) -> Recipe:
    driver = compiler.cxx_driver if program.is_cxx else compiler.c_driver
    flags = [*compiler.flags, *COMMON_FLAGS, *extra_flags]
    sources = [program.main]
    if library := program.library:
        folder = fetch.library_folder(library)
        flags += [*library.flags, f"-I{folder}"]
        sources += [file for pattern in library.sources for file in sorted(folder.glob(pattern))]
    return Recipe(driver, tuple(flags), tuple(sources))


def plugin_library(given: Path | None) -> Path:
    """A copy of the given plugin, or else of this checkout's, that no rebuild can disturb."""
    if given is None:
        progress("Building the plugin")
        cargo: Command = ["cargo", "build", "--quiet", "--release", "--package", "passes"]
        run([*cargo, "--manifest-path", ROOT / "Cargo.toml"], "build the plugin")
    plugin = given or TARGET / "release" / "libpasses.so"
    run(
        ["opt", f"-load-pass-plugin={plugin}", "-passes=my-dce", "-disable-output"],
        f"load the plugin {plugin}",
    )

    def copy(folder: Path) -> None:
        shutil.copy(plugin, folder / "libpasses.so")

    return cached("plugin", digest(plugin), copy) / "libpasses.so"


def executable(program: Program, compiler: Compiler, plugin: Path | None) -> Build:
    """Compiles each file on its own, and links them without further optimisation."""
    load = [f"-fpass-plugin={plugin}"] if compiler is PLUGIN else []
    recipe = recipe_for(program, compiler, *load)
    purpose = f"build {program.name} with {compiler.name}"

    def make(folder: Path) -> None:
        progress(f"{program.name}: building with {compiler.name}")
        objects = recipe.compile_into(folder, purpose)
        output = Build(program, compiler, folder).executable
        run([recipe.driver, *objects, "-Wl,--as-needed", "-lm", "-o", output], purpose)

    folder = cached(f"{program.name}-{compiler.name}", recipe.fingerprint(), make)
    return Build(program, compiler, folder)


def module(program: Program) -> Path:
    """The front end's output for the whole program, linked into one file of bitcode."""
    recipe = recipe_for(program, STOCK, *FRONT_END_ONLY)
    purpose = f"build {program.name} as one module"

    def make(folder: Path) -> None:
        progress(f"{program.name}: building one module")
        parts = recipe.compile_into(folder, purpose)
        run(["llvm-link", *parts, "-o", folder / "module.bc"], purpose)

    return cached(f"{program.name}-module", recipe.fingerprint(), make) / "module.bc"


def prepared(original: Path, pipeline: str) -> Path:
    """A module after a pipeline of built-in passes."""

    def make(folder: Path) -> None:
        command: Command = ["opt", f"-passes={pipeline}", original, "-o", folder / "module.bc"]
        run(command, f"prepare {original}")

    return cached("prepared", (original, pipeline, version("opt")), make) / "module.bc"
