"""Runs the one job of a GitHub workflow for the first cell of its matrix, and for one second.

Usage: run_job.py WORKFLOW FOLDER, where FOLDER goes first on PATH.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

(job,) = yaml.safe_load(Path(sys.argv[1]).read_text())["jobs"].values()
context = {f"matrix.{name}": values[0] for name, values in job["strategy"]["matrix"].items()}
context["github.run_number"] = 1
assert "FUZZ_SECONDS" in job["env"] and job["defaults"]["run"]["shell"] == "bash"
path = f"{Path(sys.argv[2]).resolve()}:{os.environ['PATH']}"
environment = os.environ | {"FUZZ_SECONDS": "1", "PATH": path}


def expanded(text):
    return re.sub(r"\$\{\{ (.*?) \}\}", lambda found: str(context[found[1]]), text)


for step in job["steps"]:
    if "run" in step:
        shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c"]
        subprocess.run([*shell, expanded(step["run"])], env=environment, check=True)
    elif step["uses"].startswith("actions/upload-artifact"):
        files = [
            file for it in step["with"]["path"].split() for file in sorted(Path(it).rglob("*"))
        ]
        print(f"uploads {expanded(step['with']['name'])}:", *files)
