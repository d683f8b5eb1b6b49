"""A fallback for sources whose fields cannot tell a match from its rivals.

Learning then finds almost nothing, though an entity's most similar partner is often right. This is
noticed by a target-decoy count: far more pairs stand clear of their rivals than runners-up do once
the best pairs are taken away.
"""

import numpy as np

from artnet.graph.matching.likeness.table import Vector

_CLEAR = 1.0
_DECOY_FACTOR = 1.75
"""Decoys are slightly weaker than real false pairs, so each counts for more than one."""
_CHANCE = 10


class Margins:
    """How far each pair is ahead of its best rival, by plain similarity."""

    def __init__(self, evidence: Vector, sides: list[Vector]) -> None:
        # The first two features are the similarities of the whole records and of the names.
        plain = 8.0 * evidence[:, 0].astype(float) + 4.0 * evidence[:, 1]
        self._lead = _lead(plain, sides)
        decoys = _lead(np.where(self._lead > 0, -np.inf, plain), sides) > _CLEAR
        self.clear = np.flatnonzero(self._lead > _CLEAR)
        self.least_true = max(0, int(len(self.clear) - _DECOY_FACTOR * decoys.sum() - _CHANCE))
        """A cautious estimate of how many of the clear pairs are matches."""

    def as_evidence(self) -> Vector:
        columns = (np.clip(self._lead / 1.5, 0, 1), self._lead > 0)
        return np.column_stack(columns).astype(np.float16)


def _lead(scores: Vector, sides: list[Vector]) -> Vector:
    rivals = np.full(len(scores), -100.0)
    for groups in sides:
        best = np.full((2, groups.max() + 1), -np.inf)
        np.maximum.at(best[0], groups, scores)
        top = scores == best[0][groups]
        top &= np.bincount(groups, top)[groups] == 1
        np.maximum.at(best[1], groups[~top], scores[~top])
        rivals = np.maximum(rivals, best[top.astype(int), groups])
    return np.asarray(scores - rivals)
