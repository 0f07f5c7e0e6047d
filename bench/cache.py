"""Keeps downloads and builds under target/bench, each in a folder named for its inputs."""

import hashlib
import tempfile
from collections.abc import Callable
from pathlib import Path

from .tools import TARGET

CACHE = TARGET / "bench" / "cache"


def digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def cached(name: str, inputs: object, fill: Callable[[Path], None]) -> Path:
    """The folder that `fill` fills, which is reused for as long as `repr(inputs)` is the same.

    The folder appears whole or not at all, so an interrupted run leaves nothing half made.
    """
    key = hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]
    folder = CACHE / f"{name}-{key}"
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            fill(draft)
            if not folder.exists():  # Another run may have been quicker.
                draft.rename(folder)
    return folder
