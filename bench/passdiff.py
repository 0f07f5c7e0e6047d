"""Has passdiff build, check and measure a project, and reads its reports."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .compilers import PLUGIN, baseline
from .projects import Project
from .results import Measurement, Metric
from .tools import ENVIRONMENT, BenchError, Command, CommandFailed, progress, run

#: passdiff takes no fewer, since it needs a spread.
LEAST_ROUNDS = 2
#: The beginnings of the variables that would change a build without appearing in the results.
BUILD_SETTINGS = (
    "CARGO_BUILD_RUSTFLAGS",
    "CARGO_BUILD_TARGET",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_PROFILE_",
    "MAKEFLAGS",
    "RUSTFLAGS",
)
#: The Rust programs are one executable, whose size goes by this name.
ALL_PROGRAMS = "all together"


@dataclass(frozen=True)
class Passdiff:
    executable: Path
    plugin: Path
    #: The folder for findings and plans.
    output: Path

    def measure(self, project: Project, rounds: int, *, counts: bool) -> Iterator[Measurement]:
        """The size and times of every build, and its instructions if it `counts`."""
        options: Command = [f"--against={command}" for command in project.against.values()]
        options += [f"--rounds={max(rounds, LEAST_ROUNDS)}", "--no-view"]
        if not counts:
            options.append("--no-valgrind")
        report = self.report("measure", project, options)

        first = next(iter(project.runs))
        subjects = [it.name for it in (baseline(first.suite), PLUGIN, *project.against)]

        def each(metric: Metric, name: str, pair: Any, rivals: Any) -> Iterator[Measurement]:
            for subject, figure in zip(subjects, [pair["stock"], pair["plugin"], *rivals]):
                samples = [figure] if metric.is_exact else figure[:rounds]
                yield Measurement(metric, first.suite, name, subject, samples)

        for program, figures in zip(project.runs, report["runs"], strict=True):
            for metric, field in (
                (Metric.INSTRUCTIONS, "instructions"),
                (Metric.RUN_SECONDS, "wall_seconds"),
            ):
                if figures[field]:
                    rivals = [rival[field] for rival in figures["against"]]
                    yield from each(metric, program.name, figures[field], rivals)
        name = ALL_PROGRAMS if first.is_rust else first.name
        sizes = [rival["code_bytes"] for rival in report["against"]]
        yield from each(Metric.CODE_BYTES, name, report["build"]["code_bytes"], sizes)

    def tune(self, project: Project) -> float:
        """A program's instructions with the best plan, over the baseline's. The plan is kept."""
        (program,) = project.runs
        with tempfile.TemporaryDirectory() as scratch:
            plan = Path(scratch, "plan")
            report = self.report("tune", project, ["--output", plan])
            (self.output / "plans").mkdir(exist_ok=True)
            shutil.copy(plan, self.output / "plans" / f"{program.name}.plan")
        return float(report["runs"][0]["tuned"])

    def report(self, subcommand: str, project: Project, options: Command) -> Any:
        """Fails unless every build succeeds in every run, and prints what the baseline prints."""
        first, *others = project.runs
        subject = first.suite if others else str(first)
        progress(f"{subject}: passdiff {subcommand}")
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "report.json")
            command: Command = [self.executable, subcommand, project.folder, *options]
            command += ["--build", project.build, *(f"--run={it}" for it in project.runs.values())]
            command += ["--plugin", self.plugin, "--findings", self.output / "findings"]
            environment = {
                name: value
                for name, value in ENVIRONMENT.items()
                if not name.startswith(BUILD_SETTINGS)
            }
            try:
                run([*command, "--json", file], f"{subcommand} {subject}", environment=environment)
            except CommandFailed:
                # A report tells the cause better than passdiff's progress does.
                if not file.exists():
                    raise
            report = json.loads(file.read_bytes())
        if problems := list(problems_in(report, project)):
            raise BenchError("\n".join([f"cannot {subcommand} {subject}:", *problems]))
        return report


def problems_in(report: Any, project: Project) -> Iterator[str]:
    if report["outcome"] == "interrupted":
        raise KeyboardInterrupt
    programs = {command: program for program, command in project.runs.items()}
    for finding in report["findings"]:
        yield f"  the plugin build of {programs[finding['input']].name}: {finding['summary']}"
        yield f"  To find the cause: {finding['reduce']}"
    for case in report["cases"]:
        # passdiff only notes it if a run fails without the plugin too.
        for problem in filter(None, [case["error"], *case["notes"]]):
            for compiler, command in project.against.items():
                problem = problem.replace(f"`{command}`", f"the {compiler.name} build")
            program = programs.get(case["name"])
            yield f"  {program.name}: {problem}" if program else f"  {problem}"
