"""Every strategy on the encyclopedia's topics: harvest rate, CPU time a page, and a plot.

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
from benchmarks import encyclopedia
from benchmarks.encyclopedia import Task
from benchmarks.simulation import simulate

ROWS = [*STRATEGIES, "lokman rule=sum"]
KEPT = Path(tempfile.gettempdir()) / "artnet-strategies"
STEPS = 20


def measure(row: str, tasks: list[Task]) -> dict:
    """Return each topic's progress, as the share of its pages found at each step, and the cost."""
    name, *options = row.split()
    progress, seconds, pages = {}, 0.0, 0
    for task in tasks:
        own = [f"works={_works(task)}"] if name == "library" else []
        result = simulate(task, name, options + own)
        count = len(task.relevant)
        progress[task.name] = [
            len(task.relevant.intersection(result.fetched[: count * step // STEPS])) / count
            for step in range(STEPS + 1)
        ]
        seconds, pages = seconds + result.seconds, pages + len(result.fetched)
    return {"progress": progress, "milliseconds": 1000 * seconds / pages}


def _works(task: Task) -> Path:
    """``library`` takes no topic, so the topic's words are the titles that it hunts for."""
    path = KEPT / "works.csv"
    path.write_text("\n".join(["title", *Topic(task.description).words]), encoding="utf-8")
    return path


def _harvests(result: dict) -> dict[str, float]:
    return {topic: steps[-1] for topic, steps in result["progress"].items()}


def table(results: dict[str, dict]) -> str:
    """Return the rows as Markdown. A topic is won by every row that does best on it."""
    harvests = {row: _harvests(result) for row, result in results.items()}
    lines = [
        "| Strategy | Harvest rate | Worst topic | Best topic | Topics won | CPU ms a page |",
        "|---|--:|--:|--:|--:|--:|",
    ]
    for row, rates in harvests.items():
        won = sum(all(rates[t] >= other[t] for other in harvests.values()) for t in rates)
        lines.append(
            f"| `{row}` | {mean(rates.values()):.2f} | {min(rates.values()):.2f} "
            f"| {max(rates.values()):.2f} | {won} | {results[row]['milliseconds']:.0f} |"
        )
    return "\n".join(lines)


def plot(results: dict[str, dict]) -> str:
    """Return an SVG in which each line ends at its row's harvest rate."""
    lines = {
        row: [
            (step / STEPS, mean(shares))
            for step, shares in enumerate(zip(*result["progress"].values(), strict=True))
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
    files, tasks = {row: KEPT / f"{row}.json" for row in ROWS}, encyclopedia.tasks()
    for row in args.rows or ROWS:
        result = measure(row, tasks)
        files[row].write_text(json.dumps(result))
        print(f"{row}: {mean(_harvests(result).values()):.3f}", file=sys.stderr)
    results = {row: json.loads(file.read_text()) for row, file in files.items() if file.exists()}
    results = dict(sorted(results.items(), key=lambda pair: -mean(_harvests(pair[1]).values())))
    print(table(results))
    if args.plot:
        args.plot.write_text(plot(results), encoding="utf-8")


if __name__ == "__main__":
    main()
