"""Every strategy on three kinds of site: the share of the wanted pages found, and a plot.

python -m benchmarks.strategies [ROW ...] [--plot docs/strategies.svg]

Each row's result is kept, so naming some reruns those and prints them among the others.
A strategy is given the topic's description and nothing else: no subjects, and no examples.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from statistics import mean

from artnet.analysis.plots import line_plot
from artnet.focus import STRATEGIES
from artnet.semantics.topic import Topic
from benchmarks import sites
from benchmarks.simulation import simulate
from benchmarks.sites import Task

ROWS = [*STRATEGIES, "lokman rule=sum"]
KEPT = Path(tempfile.gettempdir()) / "artnet-strategies-2"
STEPS = 20
COLUMNS = {"Encyclopedia": "given", "Departments": "departments", "Manuals": "manuals-held-out"}


def measure(row: str) -> dict:
    """Return, for each column, the mean share found at each step of the budget; and the cost."""
    name, *options = row.split()
    progress, seconds, pages = {}, 0.0, 0
    for column, group in COLUMNS.items():
        curves = []
        for task in sites.tasks(group):
            own = [f"works={_works(task)}"] if name == "library" else []
            result = simulate(task, name, options + own)
            starts = (result.fetched[: task.budget * step // STEPS] for step in range(STEPS + 1))
            curves.append([len(task.wanted.intersection(s)) / len(task.wanted) for s in starts])
            seconds, pages = seconds + result.seconds, pages + len(result.fetched)
        progress[column] = [mean(shares) for shares in zip(*curves, strict=True)]
    return {"progress": progress, "milliseconds": 1000 * seconds / pages}


def _works(task: Task) -> Path:
    """``library`` takes no topic, so the topic's words are the titles that it hunts for."""
    path = KEPT / "works.csv"
    path.write_text("\n".join(["title", *Topic(task.description).words]), encoding="utf-8")
    return path


def _found(result: dict) -> list[float]:
    return [result["progress"][column][-1] for column in COLUMNS]


def table(results: dict[str, dict]) -> str:
    """Return the rows as Markdown."""
    lines = [f"| Strategy | {' | '.join(COLUMNS)} | CPU ms a page |", "|---|--:|--:|--:|--:|"]
    for row, result in results.items():
        shares = " | ".join(f"{share:.2f}" for share in _found(result))
        lines.append(f"| `{row}` | {shares} | {result['milliseconds']:.0f} |")
    return "\n".join(lines)


def plot(results: dict[str, dict]) -> str:
    """Return an SVG in which each line ends at its row's harvest rate in the encyclopedia."""
    lines = {
        row: [
            (step / STEPS, share) for step, share in enumerate(result["progress"]["Encyclopedia"])
        ]
        for row, result in results.items()
    }
    return line_plot(
        lines,
        title="Pages on the topic found, mean of the encyclopedia's topics",
        x_label="Pages fetched, as a share of the number on the topic",
        y_label="Share of the topic's pages found",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of: {', '.join(ROWS)}")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="write an SVG here")
    args = parser.parse_args()
    if unknown := set(args.rows) - set(ROWS):
        parser.error(f"there is no row {', '.join(sorted(unknown))}")
    KEPT.mkdir(exist_ok=True)
    files = {row: KEPT / f"{row}.json" for row in ROWS}
    for row in args.rows or ROWS:
        result = measure(row)
        files[row].write_text(json.dumps(result))
        print(f"{row}: {mean(_found(result)):.3f}", file=sys.stderr)
    results = {row: json.loads(file.read_text()) for row, file in files.items() if file.exists()}
    results = dict(sorted(results.items(), key=lambda pair: -mean(_found(pair[1]))))
    print(table(results))
    if args.plot:
        args.plot.write_text(plot(results), encoding="utf-8")


if __name__ == "__main__":
    main()
