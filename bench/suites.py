"""The programs that are measured: real ones in C, C++ and Rust, and kernels for one pass each."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

HERE = Path(__file__).resolve().parent
WORKLOADS = HERE / "crates"

#: What each suite holds, in the order of the reports.
SUITES = {
    "corpus": "Real programs in C and C++",
    "hardened": "The same programs, hardened",
    "crates": "Real programs in Rust",
    "kernels": "Kernels that show one optimisation",
}
HARDENING = (
    "-D_GLIBCXX_ASSERTIONS",
    "-ftrivial-auto-var-init=zero",
    "-fsanitize=array-bounds",
    "-fsanitize-trap=array-bounds",
)


@dataclass(frozen=True)
class Library:
    """C or C++ sources that a published crate bundles. corpus.toml explains the fields."""

    crate: str
    version: str
    folder: str
    sources: Sequence[str]
    exclude: Sequence[str] = ()
    include: Sequence[str] = ()
    flags: Sequence[str] = ()


@dataclass(frozen=True)
class Program:
    suite: str
    main: Path
    library: Library | None = field(default=None, compare=False)
    #: For every compiler.
    flags: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.main.stem

    @property
    def is_cxx(self) -> bool:
        return self.main.suffix == ".cpp"

    @property
    def is_rust(self) -> bool:
        return self.main.suffix == ".rs"

    def __str__(self) -> str:
        """Its full name, since several suites have an lz4."""
        return f"{self.suite}/{self.name}"


def corpus() -> Iterator[Program]:
    for name, table in tomllib.loads((HERE / "corpus.toml").read_text()).items():
        (main,) = HERE.glob(f"programs/{name}.c*")
        yield Program("corpus", main, Library(**table) if table else None)


def workloads() -> Iterator[Program]:
    for file in sorted(WORKLOADS.glob("src/*.rs")):
        if file.stem not in ("main", "support"):
            yield Program("crates", file)


CORPUS = {program.name: program for program in corpus()}
PROGRAMS = (
    *CORPUS.values(),
    *(replace(program, suite="hardened", flags=HARDENING) for program in CORPUS.values()),
    *workloads(),
    *(Program("kernels", file) for file in sorted(HERE.glob("kernels/*.c"))),
)
