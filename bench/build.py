"""Builds the plugin and passdiff, and each program as one module of unoptimised IR."""

import shutil
from pathlib import Path

from . import projects
from .cache import cached, digest
from .suites import Program
from .tools import ROOT, TARGET, Command, locate, progress, run, version

FRONT_END_ONLY = ("clang", "-O2", "-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes")


def plugin_library(given: Path | None) -> Path:
    plugin = given or from_checkout("passes", "libpasses.so")
    run(
        ["opt", f"-load-pass-plugin={plugin}", "-passes=my-dce", "-disable-output"],
        f"load the plugin {plugin}",
    )
    return private_copy(plugin, "libpasses.so")


def passdiff(given: Path | None) -> Path:
    tester = given or from_checkout("passdiff", "passdiff")
    run([tester, "measure", "--help"], f"measure with {tester}")
    return private_copy(tester, "passdiff")


def from_checkout(package: str, product: str) -> Path:
    progress(f"Building {product}")
    cargo: Command = ["cargo", "build", "--quiet", "--release", "--package", package]
    run([*cargo, "--manifest-path", ROOT / "Cargo.toml"], f"build {product}")
    return TARGET / "release" / product


def private_copy(file: Path, name: str) -> Path:
    """A copy that no rebuild can disturb."""

    def copy(folder: Path) -> None:
        shutil.copy(file, folder / name)

    return cached(name, digest(file), copy) / name


def module(program: Program) -> Path:
    """The front end's output for the whole program, linked into one file of bitcode."""
    project = projects.folder_of(program)
    purpose = f"build {program.name} as one module"

    def make(folder: Path) -> None:
        progress(f"{program}: building one module")
        parts = {folder / f"{n}.bc": file for n, file in enumerate(projects.sources(program))}
        for part, file in parts.items():
            command: Command = [*FRONT_END_ONLY, *projects.flags(program), file, "-o", part]
            run(command, purpose, folder=project)
        run(["llvm-link", *parts, "-o", folder / "module.bc"], purpose)

    inputs = project, locate("clang"), version("clang")
    return cached(f"{program.name}-module", inputs, make) / "module.bc"


def prepared(original: Path, pipeline: str) -> Path:
    """A module after a pipeline of built-in passes."""

    def make(folder: Path) -> None:
        command: Command = ["opt", f"-passes={pipeline}", original, "-o", folder / "module.bc"]
        run(command, f"prepare {original}")

    return cached("prepared", (original, pipeline, version("opt")), make) / "module.bc"
