"""The programs that are measured: a corpus of real ones, and kernels that show one pass each."""

from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
SUITES = ("corpus", "kernels")


@dataclass(frozen=True)
class Library:
    """C sources that a published crate bundles."""

    crate: str
    version: str
    folder: str
    #: Glob patterns, within the folder.
    sources: tuple[str, ...]
    flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Program:
    suite: str
    main: Path
    library: Library | None = None
    reads_text: bool = False

    @property
    def name(self) -> str:
        return self.main.stem

    @property
    def is_cxx(self) -> bool:
        return self.main.suffix == ".cpp"


BZIP2 = Library(
    "bzip2-sys",
    "0.1.13",
    "bzip2-1.0.8",
    ("blocksort.c", "bzlib.c", "*compress.c", "crctable.c", "huffman.c", "randtable.c"),
)
# Without its random seeds, Lua does the same work in every run.
LUA = Library(
    "lua-src", "551.1.1", "lua-5.4.9", ("*.c",), ("-Dluai_makeseed(L)=1", "-Dl_randomizePivot()=1")
)
SQLITE = Library("libsqlite3-sys", "0.41.0", "sqlite3", ("sqlite3.c",))
ZSTD = Library(
    "zstd-sys", "2.2.1", "zstd/lib", ("common/*.c", "*compress/*.c"), ("-DZSTD_DISABLE_ASM",)
)

PROGRAMS = (
    Program("corpus", HERE / "programs/bzip2.c", BZIP2, reads_text=True),
    Program("corpus", HERE / "programs/lua.c", LUA),
    Program("corpus", HERE / "programs/sqlite.c", SQLITE),
    Program("corpus", HERE / "programs/words.cpp", reads_text=True),
    Program("corpus", HERE / "programs/zstd.c", ZSTD, reads_text=True),
    *(Program("kernels", file) for file in sorted(HERE.glob("kernels/*.c"))),
)
