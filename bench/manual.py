"""Writes the figures of the manual and of the README, from the results that docs/ keeps."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from . import chart, results, table
from .compilers import PLUGIN
from .results import Measurement, Metric, Results
from .suites import PROGRAMS, SUITES
from .summary import MEAN, against_stock
from .tools import BenchError

BEGIN = "<!-- Written by scripts/bench --publish. -->\n"
END = "<!-- End of what scripts/bench writes. -->\n"


def publish(new: Results, checkout: Path) -> None:
    """A whole run takes hours, so the stored figures stay unless `new` has taken them again."""
    docs = checkout / "docs"
    store = docs / "benchmarks.json"
    figures = merged(results.load(store), new) if store.exists() else new
    parts = {
        docs / "benchmarks.md": table.render(figures),
        checkout / "README.md": headline(figures),
    }
    pages = {file: with_part(file, part) for file, part in parts.items()}
    for file, text in pages.items():
        file.write_text(text, encoding="utf-8")
    results.save(figures, store)
    chart.draw(figures, docs / "benchmarks.svg")


def merged(old: Results, new: Results) -> Results:
    """Ratios are taken within one run, so all of a program's rivals are replaced together."""

    def row(each: Measurement) -> tuple[Metric, str, str]:
        return each.metric, each.suite, each.program

    taken = set(map(row, new.measurements))
    kept = [each for each in old.measurements if row(each) not in taken]
    if kept and (old.machine.processor, old.machine.cores) != (
        new.machine.processor,
        new.machine.cores,
    ):
        raise BenchError("the published figures are of another machine: delete them, or take all")
    has_times = [any(not it.metric.is_exact for it in each) for each in (kept, new.measurements)]
    if all(has_times) and old.rounds != new.rounds:
        raise BenchError(
            f"the published times are of {old.rounds} rounds: give --rounds {old.rounds}"
        )
    order = {(program.suite, program.name): rank for rank, program in enumerate(PROGRAMS)}
    return replace(
        new,
        tools=old.tools | new.tools,
        rounds=old.rounds if has_times[0] else new.rounds,
        measurements=sorted(
            kept + new.measurements, key=lambda it: order.get((it.suite, it.program), 0)
        ),
    )


def with_part(file: Path, part: str) -> str:
    before, begin, rest = file.read_text(encoding="utf-8").partition(BEGIN)
    _, end, after = rest.partition(END)
    if not begin or not end:
        raise BenchError(f"{file} lacks the lines {BEGIN.strip()} and {END.strip()}")
    return f"{before}{BEGIN}\n{part}\n{END}{after}"


def headline(figures: Results) -> str:
    heading = ["Programs", "Instructions executed", "Best", "Worst", "Wall time", "Code size"]
    text = table.markdown(heading, list(headline_rows(figures))) + "\n"
    if compiling := against_stock(figures, Metric.PIPELINE_SECONDS, "corpus").get(PLUGIN):
        verdict = (
            "no measurable difference"
            if compiling[MEAN].is_noise
            else change(compiling[MEAN].median)
        )
        text += f"\nThe time of `opt -O2`, over {len(compiling) - 1} of the programs: {verdict}.\n"
    return text


def headline_rows(figures: Results) -> Iterator[table.Row]:
    for suite, title in SUITES.items():
        counts, times, sizes = (
            against_stock(figures, metric, suite).get(PLUGIN, {})
            for metric in (Metric.INSTRUCTIONS, Metric.RUN_SECONDS, Metric.CODE_BYTES)
        )
        if suite == "kernels" or not counts:
            continue
        ranked = sorted((value.median, name) for name, value in counts.items() if name != MEAN)
        time = times.get(MEAN)
        yield [
            f"{title} ({len(ranked)})",
            change(counts[MEAN].median),
            *(f"{name} {change(ratio)}" for ratio, name in (ranked[0], ranked[-1])),
            "not measured"
            if time is None
            else "within the noise"
            if time.is_noise
            else change(time.median),
            change(sizes[MEAN].median) if sizes else "",
        ]


def change(ratio: float) -> str:
    return f"{ratio - 1:+.1%}"
