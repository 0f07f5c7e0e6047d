"""Configures lit. Run `lit -sv lit-tests` after `cargo build --release`.

`%plugin` is the library, and `%opt` is opt with it loaded under `-my-verify`. `%passdiff` is the
command, and `%root` the project. For another LLVM than 22, which `%llvm_major` and the feature
`llvmN` name, set `LLVM_MAJOR` and `CARGO_TARGET_DIR` as `scripts/setup` does.
`since-llvmN` holds from that version on. `%as-records` is a filter that spells the debug intrinsics
of LLVM 18 as debug records.
`%checks-alike` and `%memory-alike` run the functions of a test, before and after a pass has made
`%t.ll` of it.
`--param memcheck` runs `%opt` under valgrind.
"""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import lit.formats  # type: ignore[import-not-found]

# lit runs this file with both already defined.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

tests: Path = Path(__file__).resolve().parent
major: int = int(os.environ.get("LLVM_MAJOR", "22"))
target: Path = Path(os.environ.get("CARGO_TARGET_DIR", tests.parent / "target")).resolve()
plugin: Path = target / "release" / "libpasses.so"
if not plugin.exists():
    lit_config.fatal(f"there is no {plugin}: run `cargo build --release`")


def llvm_tools() -> str:
    """The folder of the LLVM that the plugin was built for."""
    for candidate in (os.environ.get("LLVM_CONFIG"), f"llvm-config-{major}", "llvm-config"):
        if candidate and (program := shutil.which(candidate)):
            answers = subprocess.check_output([program, "--version", "--bindir"], text=True)
            version, folder = answers.splitlines()
            if version.startswith(f"{major}."):
                return folder
    raise SystemExit(
        f"there is no llvm-config of LLVM {major}: run scripts/test, or set LLVM_CONFIG"
    )


valgrind: str = "valgrind -q --error-exitcode=99 " if "memcheck" in lit_config.params else ""
runs_alike: str = f"bash {shlex.quote(str(tests / 'Inputs' / 'runs-alike'))}"
quoted_plugin: str = shlex.quote(str(plugin))

config.name = "passes"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".c", ".cpp", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(tests)
config.test_exec_root = str(target / "lit")
config.environment["PATH"] = llvm_tools() + os.pathsep + os.environ["PATH"]
config.available_features.add(f"llvm{major}")
config.available_features.update(f"since-llvm{older}" for older in range(19, major + 1))
if platform.machine() == "x86_64":
    config.available_features.add("x86-64")
config.available_features.update(filter(shutil.which, ["alive-tv", "actionlint"]))
config.substitutions += [
    ("%checks-alike", f"{runs_alike} checks %s %t.ll %t"),
    ("%memory-alike", f"{runs_alike} memory %s %t.ll %t"),
    ("%plugin", quoted_plugin),
    ("%passdiff", shlex.quote(str(plugin.with_name("passdiff")))),
    ("%root", shlex.quote(str(tests.parent))),
    ("%llvm_major", str(major)),
    ("%as-records", r"sed -E 's/(tail )?call void @llvm\.dbg\./#dbg_/; /#dbg_/s/metadata //g'"),
    # An older clang knows the plugin's flags only if it loads the plugin before it reads them.
    ("%early", "" if major >= 22 else f"-fplugin={quoted_plugin}"),
    ("%python", shlex.quote(sys.executable)),
    ("%opt", f"{valgrind}opt -load-pass-plugin={quoted_plugin} -my-verify"),
]
