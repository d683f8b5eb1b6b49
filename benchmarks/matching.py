"""The matcher on invented things: how well it matches, and what it costs.

python -m benchmarks.matching quality [--seed N]
python -m benchmarks.matching scale [--entities N]
"""

import argparse
import marshal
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
    """The first run includes inventing the entities. The next reuses profiles, like a store."""
    print("Entities a side, run: CPU s, entities searched, pairs compared, peak MB so far, F1")
    for count in (size // 10, size):
        with tempfile.TemporaryDirectory() as folder:
            start = time.process_time()
            kept = [marshal.dumps((t, s, tuple(p))) for t, s, p in entities("books", count, 0.5)]
            for label, some in (("first", kept[:-100]), ("with 100 more", kept)):
                memo = Memo(Path(folder, "memo"))
                score = f1(Table((t, s, Profile(*p)) for t, s, p in map(marshal.loads, some)), memo)
                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
                costs = (time.process_time() - start, memo.searches, memo.comparisons, peak)
                figures = "  ".join(f"{each:,.0f}" for each in costs)
                print(f"{count:,}, {label}: {figures}  {score:.2f}", flush=True)
                start = time.process_time()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["quality", "scale"])
    parser.add_argument("--entities", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=2)
    given = parser.parse_args()
    quality(given.seed) if given.task == "quality" else scale(given.entities)
