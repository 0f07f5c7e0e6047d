"""Turns samples into the figures that the table and the chart show."""

import math
import statistics
from dataclasses import dataclass

from .compilers import RIVALS, Compiler, baseline
from .results import Metric, Results

MEAN = "Geometric mean"
#: A difference counts if chance alone would give it at most this often.
SIGNIFICANCE = 0.05

TITLES = {
    Metric.INSTRUCTIONS: "Instructions executed",
    Metric.RUN_SECONDS: "Wall time",
    Metric.CODE_BYTES: "Code size",
    Metric.PASS_SECONDS: "Pass time",
    Metric.PASS_PEAK_BYTES: "Peak memory",
    Metric.PIPELINE_SECONDS: "Time of opt -O2",
    Metric.VIEW_SECONDS: "The viewer",
}
PROGRAM_METRICS = (Metric.INSTRUCTIONS, Metric.RUN_SECONDS, Metric.CODE_BYTES)
PASS_METRICS = (Metric.PASS_SECONDS, Metric.PASS_PEAK_BYTES)


@dataclass(frozen=True)
class Series:
    """One value for each round."""

    values: list[float]

    @property
    def median(self) -> float:
        return statistics.median(self.values)

    @property
    def quartiles(self) -> tuple[float, float]:
        if len(self.values) == 1:
            return self.median, self.median
        lower, _, upper = statistics.quantiles(self.values, method="inclusive")
        return lower, upper

    @property
    def spread(self) -> float:
        """Half the distance between the quartiles, as a share of the median."""
        lower, upper = self.quartiles
        return (upper - lower) / 2 / self.median


@dataclass(frozen=True)
class Ratio(Series):
    """A subject's samples over its baseline's, round by round."""

    is_exact: bool

    @property
    def is_noise(self) -> bool:
        """The sign test: might a fair coin have split the wins and losses as unevenly?"""
        if self.is_exact:
            return False
        wins = sum(value < 1 for value in self.values)
        losses = sum(value > 1 for value in self.values)
        tosses = wins + losses
        as_uneven = 2 * sum(math.comb(tosses, few) for few in range(min(wins, losses) + 1))
        return as_uneven / (1 << tosses) > SIGNIFICANCE


def series(results: Results, metric: Metric, suite: str, subject: str) -> dict[str, Series]:
    """A subject's samples, by program."""
    return {
        each.program: Series(each.samples)
        for each in results.measurements
        if (each.metric, each.suite, each.subject) == (metric, suite, subject)
    }


def ratios(
    results: Results, metric: Metric, suite: str, subject: str, base: str
) -> dict[str, Ratio]:
    """A subject against a baseline, by program and then under `MEAN`. Empty if not measured."""
    ours, theirs = (series(results, metric, suite, name) for name in (subject, base))
    rows = {
        program: [a / b for a, b in zip(ours[program].values, theirs[program].values, strict=True)]
        for program in ours
        if program in theirs
    }
    if rows:
        by_round = zip(*rows.values(), strict=True)
        rows[MEAN] = [statistics.geometric_mean(values) for values in by_round]
    return {name: Ratio(values, metric.is_exact) for name, values in rows.items()}


def against_stock(results: Results, metric: Metric, suite: str) -> dict[Compiler, dict[str, Ratio]]:
    """The `ratios` of each compiler that was measured beside the suite's baseline."""
    stock = baseline(suite).name
    columns = {rival: ratios(results, metric, suite, rival.name, stock) for rival in RIVALS}
    return {rival: column for rival, column in columns.items() if column}
