"""Writes the results as Markdown tables."""

from collections.abc import Iterator

from .compilers import PLUGIN, TUNED, baseline
from .peers import PASSES
from .results import Metric, Results
from .suites import SUITES
from .summary import (
    MEAN,
    PASS_METRICS,
    PROGRAM_METRICS,
    TITLES,
    Ratio,
    Series,
    against_stock,
    ratios,
    series,
)

Row = list[str]

LEGEND = """\
A figure without a unit is a ratio to stock LLVM or to the built-in pass, and lower is better.
Times are medians, ± half the interquartile range. ≈ marks a difference within the noise."""

#: The name and size of the unit in which each metric is shown, and its decimal places.
UNITS = {
    Metric.INSTRUCTIONS: ("M", 1e6, 1),
    Metric.RUN_SECONDS: ("ms", 1e-3, 1),
    Metric.CODE_BYTES: ("B", 1, 0),
    Metric.PASS_SECONDS: ("ms", 1e-3, 1),
    Metric.PASS_PEAK_BYTES: ("MiB", 1 << 20, 1),
    Metric.PIPELINE_SECONDS: ("s", 1, 2),
    Metric.VIEW_SECONDS: ("s", 1, 1),
    Metric.PAGE_BYTES: ("MB", 1e6, 1),
}
TIMES = (Metric.RUN_SECONDS, Metric.PASS_SECONDS, Metric.PIPELINE_SECONDS, Metric.VIEW_SECONDS)


def render(results: Results) -> str:
    tables = {"Summary": summary_rows(results)}
    tables |= {
        f"{TITLES[metric]}: {suite}": compiler_rows(results, metric, suite)
        for suite in SUITES
        for metric in PROGRAM_METRICS
    }
    tables |= {TITLES[metric]: pass_rows(results, metric) for metric in PASS_METRICS}
    pipeline = Metric.PIPELINE_SECONDS
    tables[TITLES[pipeline]] = compiler_rows(results, pipeline, "corpus")
    tables[TITLES[Metric.VIEW_SECONDS]] = viewer_rows(results)

    blocks = [setting(results), LEGEND]
    for title, (heading, *rows) in tables.items():
        if rows:
            blocks += [f"### {title}", markdown(heading, rows)]
    return "\n\n".join(blocks) + "\n"


def setting(results: Results) -> str:
    machine = results.machine
    return "\n".join(
        [
            f"- Date: {results.date}",
            f"- Machine: {machine.processor}, {machine.cores} cores, {machine.system}",
            f"- Tools: {'; '.join(map(str, results.tools.values()))}",
            f"- Rounds: {results.rounds}",
        ]
    )


def summary_rows(results: Results) -> Iterator[Row]:
    """A heading, then what the plugin does to each suite."""
    yield ["Suite", "Programs", "Instructions", "Best", "Worst", "Code size"]
    for suite in SUITES:
        sizes = against_stock(results, Metric.CODE_BYTES, suite)
        for compiler, column in against_stock(results, Metric.INSTRUCTIONS, suite).items():
            if compiler not in (PLUGIN, TUNED):
                continue
            cells = {name: ratio(value, Metric.INSTRUCTIONS) for name, value in column.items()}
            ranked = sorted((value.median, name) for name, value in column.items() if name != MEAN)
            yield [
                suite if compiler is PLUGIN else f"{suite}, tuned",
                str(len(ranked)),
                cells[MEAN],
                *(f"{name} {cells[name]}" for _, name in (ranked[0], ranked[-1])),
                ratio(sizes.get(compiler, {}).get(MEAN), Metric.CODE_BYTES),
            ]


def compiler_rows(results: Results, metric: Metric, suite: str) -> Iterator[Row]:
    """A heading, then for each program the baseline's figure and the others' ratios to it."""
    stock = series(results, metric, suite, baseline(suite).name)
    columns = against_stock(results, metric, suite)
    label = "opt -O2" if metric is Metric.PIPELINE_SECONDS else baseline(suite).label
    yield ["Program", f"`{label}`", *(f"`{rival.label}`" for rival in columns)]
    for name in [*stock, MEAN] if columns else stock:
        cells = [ratio(column.get(name), metric) for column in columns.values()]
        yield [row_name(name), amount(stock.get(name), metric), *cells]


def pass_rows(results: Results, metric: Metric) -> Iterator[Row]:
    """A heading, then for each pass, peer and program both figures and their ratio."""
    yield ["Pass", "Program", "Built-in", "Ours", "Ratio"]
    for ours in PASSES:
        for peer in ours.peers:
            for index, row in enumerate(pair_rows(results, metric, ours.name, peer)):
                yield ["" if index else f"`{ours.name}` against `{peer}`", *row]


def pair_rows(results: Results, metric: Metric, ours: str, peer: str) -> Iterator[Row]:
    peer_figures = series(results, metric, "corpus", peer)
    column = ratios(results, metric, "corpus", ours, peer)
    for program, figure in series(results, metric, "corpus", ours).items():
        built_in = amount(peer_figures.get(program), metric) or "fails"
        yield [program, built_in, amount(figure, metric), ratio(column.get(program), metric)]
    if column:
        yield [row_name(MEAN), "", "", ratio(column[MEAN], metric)]


def viewer_rows(results: Results) -> Iterator[Row]:
    """A heading, then for each program what `passdiff view` takes and writes."""
    yield ["Program", "Time to write the page", "Size of the page"]
    sizes = series(results, Metric.PAGE_BYTES, "corpus", PLUGIN.name)
    for name, time in series(results, Metric.VIEW_SECONDS, "corpus", PLUGIN.name).items():
        yield [name, amount(time, Metric.VIEW_SECONDS), amount(sizes.get(name), Metric.PAGE_BYTES)]


def row_name(name: str) -> str:
    return f"**{name}**" if name == MEAN else name


def amount(value: Series | None, metric: Metric) -> str:
    if value is None:
        return ""
    unit, size, places = UNITS[metric]
    return f"{value.median / size:,.{places}f} {unit}{spread(value, metric)}"


def ratio(value: Ratio | None, metric: Metric) -> str:
    if value is None:
        return ""
    places = 4 if metric is Metric.INSTRUCTIONS else 3
    return f"{'≈ ' if value.is_noise else ''}{value.median:.{places}f}{spread(value, metric)}"


def spread(value: Series, metric: Metric) -> str:
    return f" ± {value.spread:.1%}" if metric in TIMES and len(value.values) > 1 else ""


def markdown(heading: Row, rows: list[Row]) -> str:
    """A table whose columns also line up as plain text: names to the left, figures to the right."""
    widths = [max(map(len, column)) for column in zip(heading, *rows, strict=True)]
    sides = ["<" if title in (heading[0], "Program") else ">" for title in heading]
    columns = list(zip(sides, widths, strict=True))
    rule = [("-" if side == "<" else ":").rjust(width, "-") for side, width in columns]

    def line(row: Row) -> str:
        cells = (f"{cell:{side}{width}}" for cell, (side, width) in zip(row, columns, strict=True))
        return f"| {' | '.join(cells)} |"

    return "\n".join(map(line, [heading, rule, *rows]))
