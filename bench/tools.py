"""Runs other programs, and turns their failures into messages for the user."""

import functools
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()

#: Flags for the plugin would change the figures without appearing in the results.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PASSES_FLAGS"}
QUOTED_LINES = 10

Command = list[str | Path]


class BenchError(Exception):
    """The benchmark cannot go on. The message says why."""


class CommandFailed(BenchError):
    """A command ran, and crashed or reported an error."""


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def locate(tool: str | Path) -> str:
    path = shutil.which(tool)
    if path is None:
        raise BenchError(f"{tool} is missing: install it, and put it on PATH")
    return os.path.abspath(path)


def run(
    command: Command,
    purpose: str,
    *,
    folder: Path | None = None,
    environment: dict[str, str] = ENVIRONMENT,
) -> subprocess.CompletedProcess[str]:
    """Runs a command that must succeed. `purpose` completes the sentence "cannot ..."."""
    tool, *arguments = command
    with subprocess.Popen(
        [locate(tool), *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=folder,
        env=environment,
        text=True,
        errors="backslashreplace",
    ) as child:
        try:
            streams = child.communicate()
        except KeyboardInterrupt:
            # `subprocess.run` would kill passdiff before it has removed its copies.
            child.send_signal(signal.SIGINT)
            child.communicate()
            raise
    done = subprocess.CompletedProcess(command, child.returncode, *streams)
    if done.returncode != 0:
        cause = f"cannot {purpose}: it {describe_end(done.returncode)}"
        raise CommandFailed("\n".join([cause, *done.stderr.splitlines()[:QUOTED_LINES]]))
    return done


def describe_end(status: int) -> str:
    if status < 0:
        return f"was killed by a signal ({signal.strsignal(-status)})"
    return f"exited with status {status}"


@functools.cache
def version(tool: str) -> str:
    """The first line of a tool's `--version` that holds a number."""
    lines = run([tool, "--version"], f"ask {tool} for its version").stdout.splitlines()
    return next((line.strip() for line in lines if any(map(str.isdigit, line))), "unknown")
