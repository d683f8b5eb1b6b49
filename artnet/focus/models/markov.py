"""A hidden Markov model whose state is a page's distance from a target, in links."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Edge = tuple[int, int]
"""A link from one page to another, by their indexes in a list."""
Vector = NDArray[np.float64]


def distances(targets: Sequence[bool], edges: Iterable[Edge], states: int) -> list[int]:
    """Return each page's state. The last holds all that are farther, or lead to no target."""
    parents = defaultdict(list)
    for source, destination in edges:
        parents[destination].append(source)
    queue = [page for page, target in enumerate(targets) if target]
    found = dict.fromkeys(queue, 0)
    for page in queue:
        for parent in parents[page]:
            if parent not in found:
                found[parent] = found[page] + 1
                queue.append(parent)
    return [min(found.get(page, states), states - 1) for page in range(len(targets))]


class Markov:
    """The survey's formulas 6 to 8. ``smoothing`` is added to every count."""

    def __init__(
        self,
        targets: Sequence[bool],
        clusters: Sequence[int],
        edges: Sequence[Edge],
        states: int,
        smoothing: float,
    ) -> None:
        state = distances(targets, edges, states)
        moves = np.full((states, states), smoothing, float)
        for source, destination in edges:
            moves[state[source], state[destination]] += 1
        sightings = np.full((states, max(clusters) + 1), smoothing, float)
        np.add.at(sightings, (state, clusters), 1)
        self.transitions = _shares(moves)
        self.emissions = _shares(sightings)

    def step(self, before: Sequence[float] | None, cluster: int) -> Vector:
        """Return δ for a page, from δ of the page that led to it, scaled to a sum of 1.

        For a seed, every state is as likely as any other.
        """
        seen = self.emissions[:, cluster]
        if before is None:
            return _shares(seen)
        return _shares((np.array(before)[:, None] * self.transitions).max(axis=0) * seen)

    def promise(self, belief: Vector) -> float:
        """Return what a link from such a page is worth, by the state that it should lead to."""
        return worth(belief @ self.transitions)


def worth(belief: Vector) -> float:
    """Return 1 for a target, and half as much for each step away from one."""
    return float(belief @ 0.5 ** np.arange(len(belief)))


def _shares(counts: Vector) -> Vector:
    """Scale each row to a sum of 1. A row of zeros becomes uniform."""
    counts = counts + (counts.sum(axis=-1, keepdims=True) == 0)
    shares: Vector = counts / counts.sum(axis=-1, keepdims=True)
    return shares
