"""Gets the corpus's sources through cargo, which pins their versions and checks their sums."""

import json
import shutil
import tempfile
from pathlib import Path

from .cache import cached
from .suites import CORPUS, Library
from .tools import progress, run

TEXT_BYTES = 1 << 19

#: A package of one dependency. `[workspace]` keeps cargo from looking in the folders above.
MANIFEST = """\
[workspace]
[package]
name = "download"
edition = "2021"
[lib]
path = "lib.rs"
[dependencies]
{crate} = {{ version = "={version}", default-features = false }}
"""


def library_folder(library: Library) -> Path:
    """The folder that holds a library's sources."""

    def download(folder: Path) -> None:
        progress(f"Fetching {library.crate} {library.version}")
        shutil.copytree(crate_folder(library), folder, dirs_exist_ok=True)

    # The whole crate is kept, since a header may lie outside the library's folder.
    return cached(library.crate, library.version, download) / library.folder


def crate_folder(library: Library) -> Path:
    """Has cargo download a crate, and returns where it lies."""
    with tempfile.TemporaryDirectory() as scratch:
        manifest = Path(scratch, "Cargo.toml")
        manifest.write_text(MANIFEST.format(crate=library.crate, version=library.version))
        listing = run(
            ["cargo", "metadata", "--quiet", "--format-version=1", "--manifest-path", manifest],
            f"fetch {library.crate} {library.version}",
        )
    packages = json.loads(listing.stdout)["packages"]
    manifests = {package["name"]: package["manifest_path"] for package in packages}
    return Path(manifests[library.crate]).parent


def text() -> Path:
    """A file of real text for the programs that read one: the start of SQLite's source."""
    sqlite = CORPUS["sqlite"].library
    assert sqlite is not None

    def cut(folder: Path) -> None:
        whole = (library_folder(sqlite) / "sqlite3.c").read_bytes()
        (folder / "text").write_bytes(whole[:TEXT_BYTES])

    return cached("text", (sqlite.version, TEXT_BYTES), cut) / "text"
