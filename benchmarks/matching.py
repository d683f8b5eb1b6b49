"""The matcher on invented things: how well it matches, and what it costs.

python -m benchmarks.matching quality [--seed N]
python -m benchmarks.matching scale [--entities N]
"""

import argparse
import resource
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from artnet.graph import ontologies
from artnet.graph.axioms import Axioms
from artnet.graph.matching.likeness.matcher import Matcher
from artnet.graph.matching.likeness.memo import Memo
from artnet.graph.matching.likeness.profiles import Profile, profile
from artnet.graph.matching.likeness.table import Table
from artnet.graph.matching.pairs import LIKELY
from benchmarks.processes import print_table
from benchmarks.twins import KINDS, twins


def entities(
    kind: str, size: int, overlap: float, seed: int = 1
) -> Iterator[tuple[str, str, Profile]]:
    for site, term, statements in twins(kind, size, overlap, seed):
        yield term, str(site), profile(term, lambda node, said=statements: said.get(node, ()))


def f1(table: Table, memo: Memo) -> float:
    found = Matcher(table, Axioms(ontologies.built_in()), memo).run({})
    numbers = [term.rpartition("/")[2] for term in table.terms]
    right = [numbers[each.left] == numbers[each.right] for each in found if each.score >= LIKELY]
    return 2 * sum(right) / (len(right) + len(numbers) - len(set(numbers)))


def quality(seed: int) -> None:
    overlaps = (0.9, 0.5, 0.15)
    rows = [
        [kind, *(f"{f1(Table(entities(kind, 2000, o, seed)), Memo()):.2f}" for o in overlaps)]
        for kind in KINDS
    ]
    print_table(["F1", *(f"{each:.0%} in common" for each in overlaps)], *rows)


def scale(size: int) -> None:
    """The time includes inventing and reading the entities. Peak memory only ever grows."""
    rows = []
    for count in (size // 10, size):
        with tempfile.TemporaryDirectory() as folder:
            for label, further in (("first run", 0), ("100 more a side", 100)):
                memo, start = Memo(Path(folder, "memo")), time.process_time()
                table = Table(entities("books", count + further, 0.5))
                read = time.process_time()
                score = f1(table, memo)
                del table
                costs = (read - start, time.process_time() - read, memo.searches, memo.comparisons)
                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
                rows.append([f"{count:,}, {label}", *(f"{n:,.0f}" for n in (*costs, peak))])
                rows[-1].append(f"{score:.2f}")
    columns = ["Entities a side", "Reading, CPU s", "Matching, CPU s", "Searched", "Compared"]
    print_table([*columns, "Peak MB", "F1"], *rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["quality", "scale"])
    parser.add_argument("--entities", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=2)
    given = parser.parse_args()
    quality(given.seed) if given.task == "quality" else scale(given.entities)
