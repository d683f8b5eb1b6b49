"""Blocking: the few pairs that are worth comparing, found without looking at all pairs.

An entity's keys are its rarest tokens and the pairs among them, because a common first name and a
common town are rare together. Its candidates are the entities that share most keys with it.
"""

from itertools import combinations

import numpy as np
from scipy.sparse import csr_matrix, hstack

from artnet.graph.matching.likeness.fields import NAME
from artnet.graph.matching.likeness.profiles import Channel
from artnet.graph.matching.likeness.table import Column, Table, Vector, mix, row_sums

_CROWDED = 60
"""A key that more entities have is not used. This keeps the cost of an entity constant."""
_PAIRED = 7
_CANDIDATES = 7
_CHUNK = 4000


class Blocks:
    """Which entities have which keys."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._limit = _CROWDED + 2 * len(table.source_names)
        words = self._spread(table.record)
        grams = self._spread(table.column(NAME, Channel.GRAMS))
        parts = [
            self._usable(words, 1.0),
            self._usable(grams, 0.3),
            self._usable(self._token_pairs(words), 0.3),
        ]
        self._keys = hstack(parts, format="csr")
        self._holders = self._keys.T.tocsr().astype(bool)

    def signatures(self) -> Vector:
        """Return for each entity a hash of all that its candidates depend on."""
        own, weights = self._table.identities, np.zeros(self._keys.shape[1], np.uint64)
        weights[self._keys.indices] = self._keys.data
        hashes: Vector = mix(own) + row_sums(
            self._keys, mix(row_sums(self._holders, own) + weights)
        )
        return hashes

    def candidates(self, rows: Vector) -> tuple[Vector, Vector]:
        """Return some entities, repeated, and beside them their candidates in other sources."""
        table, found = self._table, [np.zeros((2, 0), np.int32)]
        for start in range(0, len(rows), _CHUNK):
            chunk = rows[start : start + _CHUNK]
            shared = (self._keys[chunk] @ self._holders).tocoo()
            pairs = best(table, chunk[shared.row], shared.col, shared.data, _CANDIDATES)
            found.append(np.array(pairs, np.int32))
        left, right = np.concatenate(found, axis=1)
        return left, right

    def _spread(self, column: Column) -> csr_matrix:
        """Return a column's matrix with a row for every entity."""
        return column.matrix[column.at(np.arange(len(self._table)))]

    def _usable(self, keys: csr_matrix, weight: float) -> csr_matrix:
        counts, common = self._counts(keys)
        kept = np.flatnonzero(common & (counts <= self._limit))
        # Whole numbers add up to the same in any order.
        weights = np.round(100 * weight * np.log(4 * self._limit / counts[kept])).astype(np.int32)
        usable = keys[:, kept]
        return csr_matrix((weights[usable.indices], usable.indices, usable.indptr), usable.shape)

    def _counts(self, keys: csr_matrix) -> tuple[Vector, Vector]:
        """Return how many entities have each key, and whether they are of several sources."""
        sources = np.repeat(self._table.sources, np.diff(keys.indptr))
        one = np.zeros(keys.shape[1], np.int32)
        one[keys.indices] = sources
        common = np.zeros(keys.shape[1], bool)
        common[keys.indices[one[keys.indices] != sources]] = True
        return np.bincount(keys.indices, minlength=keys.shape[1]), common

    def _token_pairs(self, words: csr_matrix) -> csr_matrix:
        record, size = self._table.record, len(self._table)
        counts, common = self._counts(words)
        # Pairs are for the tokens that are too common to be keys alone.
        order = np.lexsort((record.tokens, np.round(-4 * record.rarity)))
        order = order[(common & (counts > self._limit / 4))[order]]
        ranked = words[:, order]
        ranked.sort_indices()
        sizes, starts = np.diff(ranked.indptr), ranked.indptr[:-1]
        rows, keys = [], []
        for first, second in combinations(range(_PAIRED), 2):
            rows.append(having := np.flatnonzero(sizes > second).astype(np.int32))
            one, other = (ranked.indices[starts[having] + each] for each in (first, second))
            keys.append(one.astype(np.int64) * len(order) + other)
        distinct, numbers = np.unique(np.concatenate(keys), return_inverse=True)
        places = (np.concatenate(rows), numbers)
        return csr_matrix((np.ones(len(numbers), bool), places), (size, len(distinct)))


def best(
    table: Table, left: Vector, right: Vector, scores: Vector, most: int
) -> tuple[Vector, Vector]:
    """Keep for each left entity its best pairs with each other source."""
    apart = table.sources[left] != table.sources[right]
    left, right, scores = left[apart], right[apart], scores[apart]
    groups = left.astype(np.int64) * len(table.source_names) + table.sources[right]
    order = np.lexsort((right, -scores, groups))
    groups = groups[order]
    kept = order[np.arange(len(groups)) - np.searchsorted(groups, groups) < most]
    return left[kept], right[kept]
