"""What a run measured, and its form as JSON. docs/benchmarks.md documents each field."""

import json
import math
from dataclasses import asdict, dataclass, fields
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

from .suites import SUITES
from .tools import BenchError

#: Rises when a field is removed or changes its meaning.
FORMAT_VERSION = 1

Record = TypeVar("Record", "Machine", "Measurement", "Results")


class Metric(StrEnum):
    INSTRUCTIONS = "instructions"
    RUN_SECONDS = "run_seconds"
    CODE_BYTES = "code_bytes"
    PASS_SECONDS = "pass_seconds"
    PASS_PEAK_BYTES = "pass_peak_bytes"
    PIPELINE_SECONDS = "pipeline_seconds"
    VIEW_SECONDS = "view_seconds"
    PAGE_BYTES = "page_bytes"

    @property
    def is_exact(self) -> bool:
        """Whether every run gives the same figure, so one sample is enough."""
        return self in (Metric.INSTRUCTIONS, Metric.CODE_BYTES, Metric.PAGE_BYTES)


@dataclass(frozen=True)
class Measurement:
    metric: Metric
    suite: str
    program: str
    #: The name of a compiler or of a pass.
    subject: str
    samples: list[float]


@dataclass(frozen=True)
class Machine:
    processor: str
    architecture: str
    cores: int
    memory_bytes: int
    system: str


@dataclass(frozen=True)
class Results:
    date: str
    machine: Machine
    tools: dict[str, str]
    plugin_sha256: str | None
    rounds: int
    measurements: list[Measurement]


def save(results: Results, file: Path) -> None:
    document = {"format_version": FORMAT_VERSION, **asdict(results)}
    file.write_text(json.dumps(document, indent=2) + "\n")


def load(file: Path) -> Results:
    try:
        return parse(json.loads(file.read_bytes()))
    except KeyError as field:
        raise BenchError(f"cannot read results from {file}: {field} is missing") from None
    except (TypeError, ValueError) as error:
        raise BenchError(f"cannot read results from {file}: {error}") from None


def parse(document: Any) -> Results:
    if not isinstance(document, dict):
        raise ValueError("it is not a JSON object")
    if (found := document["format_version"]) != FORMAT_VERSION:
        raise ValueError(f"its format_version is {found!r}, and only {FORMAT_VERSION} is known")
    rounds = document["rounds"]
    measurements = [parse_measurement(each, rounds) for each in document["measurements"]]
    return record(
        Results,
        document,
        machine=record(Machine, document["machine"]),
        tools=dict(document["tools"]),
        measurements=measurements,
    )


def parse_measurement(document: Any, rounds: int) -> Measurement:
    parsed = record(Measurement, document, metric=Metric(document["metric"]))
    if parsed.suite not in SUITES:
        raise ValueError(f"{parsed.suite!r} is not a suite")
    count = 1 if parsed.metric.is_exact else max(rounds, 1)
    if len(parsed.samples) != count or not all(map(is_positive, parsed.samples)):
        raise ValueError(f"{parsed.metric} of {parsed.program} needs {count} positive sample(s)")
    return parsed


def is_positive(sample: object) -> bool:
    return isinstance(sample, int | float) and 0 < sample < math.inf


def record(kind: type[Record], document: Any, **parsed: Any) -> Record:
    """Fills a dataclass from a JSON object. Unknown fields, from a later version, are ignored."""
    return kind(**{field.name: document[field.name] for field in fields(kind)} | parsed)
