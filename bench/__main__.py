"""Measures, or reads stored results, and reports."""

import sys

from . import measure, options, results, table
from .tools import BenchError, progress


def main() -> None:
    chosen = options.parse()
    chosen.output.mkdir(parents=True, exist_ok=True)
    if chosen.render:
        figures = results.load(chosen.render)
    else:
        figures = measure.everything(chosen)
        results.save(figures, chosen.output / "results.json")

    # Imported late: matplotlib is slow to load, and --help works without it.
    from . import chart, manual

    markdown = table.render(figures)
    (chosen.output / "results.md").write_text(markdown, encoding="utf-8")
    chart.draw(figures, chosen.output / "results.svg")
    if chosen.publish:
        manual.publish(figures, chosen.publish)
    progress(f"The results are in {chosen.output}")
    print(markdown, end="")


if __name__ == "__main__":
    try:
        main()
    except (BenchError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
