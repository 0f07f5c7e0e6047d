"""Draws the results as dot plots: a band for each suite, and one for compile time."""

from dataclasses import dataclass
from pathlib import Path

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from .compilers import GCC, NEWGVN, PLUGIN, RIVALS, TUNED, Compiler, baseline
from .peers import PASSES
from .results import Metric, Results
from .suites import SUITES
from .summary import MEAN, PASS_METRICS, PROGRAM_METRICS, TITLES, Ratio, against_stock, ratios

#: Colours that the colour-blind can tell apart, and a shape for each besides.
MARKS = {
    NEWGVN: ("#767676", "s"),
    GCC: ("#d55e00", "^"),
    PLUGIN: ("#0072b2", "o"),
    TUNED: ("#009e73", "D"),
}
STYLE = {
    # On a ground of its own, the chart reads the same on light and dark pages.
    "figure.facecolor": "white",
    "figure.constrained_layout.w_pad": 0.12,
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "ytick.left": False,
    # Without a salt, the SVG's ids would be random.
    "svg.hashsalt": "bench",
}
CAPTION = "Lower is better. Whiskers span the quartiles, and a hollow mark is within the noise."

# In inches.
WIDTH = 9.5
ROW_HEIGHT = 0.15
LANE_HEIGHT = 0.04
BAND_MARGIN = 0.9
LEGEND_HEIGHT = 0.5

#: A plot's ratios, by compiler and then by row.
Dots = dict[Compiler, dict[str, Ratio]]


@dataclass(frozen=True)
class Band:
    """Plots that stand side by side and share their rows."""

    title: str
    plots: dict[str, Dots]

    @property
    def rows(self) -> list[str]:
        columns = [column for dots in self.plots.values() for column in dots.values()]
        rows = dict.fromkeys(row for column in columns for row in column)
        return sorted(rows, key=lambda row: row == MEAN)

    @property
    def height(self) -> float:
        lanes = max(map(len, self.plots.values()))
        return BAND_MARGIN + (ROW_HEIGHT + LANE_HEIGHT * (lanes - 1)) * len(self.rows)


def draw(results: Results, file: Path) -> None:
    bands = [*(suite_band(results, suite) for suite in SUITES), compile_time_band(results)]
    bands = [band for band in bands if band.rows]
    heights = [LEGEND_HEIGHT, *(band.height for band in bands)]
    with matplotlib.style.context(["default", STYLE]):
        figure = Figure(figsize=(WIDTH, sum(heights)), layout="constrained")
        grid = figure.add_gridspec(len(heights), height_ratios=heights)
        draw_legend(figure.add_subfigure(grid[0]), bands)
        for place, band in enumerate(bands, start=1):
            draw_band(figure.add_subfigure(grid[place]), band)
        figure.savefig(file, metadata={"Date": None})


def suite_band(results: Results, suite: str) -> Band:
    title = f"{SUITES[suite]}, relative to {baseline(suite).label}"
    plots = {TITLES[metric]: against_stock(results, metric, suite) for metric in PROGRAM_METRICS}
    return Band(title, {name: dots for name, dots in plots.items() if dots})


def compile_time_band(results: Results) -> Band:
    """Geometric means over the corpus: each pass against each peer, then the whole pipeline."""
    means: dict[Metric, dict[str, Ratio]] = {metric: {} for metric in PASS_METRICS}
    for metric in PASS_METRICS:
        for ours in PASSES:
            for peer in ours.peers:
                if rows := ratios(results, metric, "corpus", ours.name, peer):
                    means[metric][f"{ours.name} / {peer}"] = rows[MEAN]
    if rows := against_stock(results, Metric.PIPELINE_SECONDS, "corpus").get(PLUGIN, {}):
        means[Metric.PASS_SECONDS]["all of opt -O2, with / without"] = rows[MEAN]
    plots = {"Time": means[Metric.PASS_SECONDS], "Peak memory": means[Metric.PASS_PEAK_BYTES]}
    return Band(
        "Compiling the corpus, relative to the built-in passes",
        {name: {PLUGIN: column} for name, column in plots.items() if column},
    )


def draw_legend(area: SubFigure, bands: list[Band]) -> None:
    shown = {compiler for band in bands for dots in band.plots.values() for compiler in dots}
    keys = [
        Line2D([], [], color=MARKS[rival][0], marker=MARKS[rival][1], ls="", label=rival.label)
        for rival in RIVALS
        if rival in shown
    ]
    area.legend(handles=keys, title=CAPTION, loc="center", ncols=len(RIVALS), frameon=False)


def draw_band(area: SubFigure, band: Band) -> None:
    area.suptitle(band.title, fontweight="bold", fontsize=10)
    rows = band.rows
    plots = area.subplots(1, len(band.plots), sharey=True, squeeze=False)[0]
    for axes, (title, dots) in zip(plots, band.plots.items(), strict=True):
        axes.set_title(title)
        draw_rows(axes, rows)
        draw_dots(axes, rows, dots)
        draw_scale(axes)


def draw_rows(axes: Axes, rows: list[str]) -> None:
    axes.set_yticks(range(len(rows)), rows)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    for label in axes.get_yticklabels():
        label.set_fontweight("bold" if label.get_text() == MEAN else "normal")
    for row in range(0, len(rows), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="#f2f2f2", linewidth=0, zorder=0)


def draw_dots(axes: Axes, rows: list[str], dots: Dots) -> None:
    for lane, (compiler, column) in enumerate(dots.items()):
        colour, shape = MARKS[compiler]
        # Each compiler has a lane within the row, so that equal ratios do not hide each other.
        offset = (lane - (len(dots) - 1) / 2) * 0.8 / len(dots)
        for row, ratio in column.items():
            y = rows.index(row) + offset
            fill = "white" if ratio.is_noise else colour
            axes.plot(ratio.quartiles, [y, y], color=colour, linewidth=1)
            axes.plot(ratio.median, y, shape, color=colour, markerfacecolor=fill, markersize=4.5)


def draw_scale(axes: Axes) -> None:
    """A scale that shows 1, and at least a twentieth either side, lest a trifle look large."""
    axes.axvline(1, color="black", linewidth=0.8, zorder=1)
    low, high = axes.get_xlim()
    axes.set_xlim(max(min(low, 0.95), 0), max(high, 1.05))
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.grid(axis="x", color="#dddddd", linewidth=0.5)
    axes.set_axisbelow(True)
