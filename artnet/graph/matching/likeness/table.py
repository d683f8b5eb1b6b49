"""The profiles of all entities as sparse matrices, with each token weighted by its rarity."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from artnet.graph.matching.likeness.fields import NAME, RECORD
from artnet.graph.matching.likeness.profiles import Channel, Profile
from artnet.graph.matching.likeness.tokens import hashed

Vector = NDArray[Any]

_UNSEEN = 50
"""Entities imagined beside the real ones, so that a token in a tiny source can still be rare."""
_MOST_FIELDS = 40
_IN_RECORD = ((NAME, Channel.WORDS), (NAME, Channel.CODES))
"""These share the record's tokens, so that a name can be looked for in a whole record."""


def mix(values: Vector) -> Vector:
    """Hash 64-bit numbers (SplitMix64's finaliser), so that a sum of them identifies a set."""
    values = values.astype(np.uint64)
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(values ^ (values >> np.uint64(31)))


def row_sums(matrix: csr_matrix, values: Vector) -> Vector:
    """Sum each row's columns' 64-bit values, wrapping round."""
    running = np.zeros(matrix.nnz + 1, np.uint64)
    np.cumsum(values[matrix.indices], out=running[1:])
    return np.asarray(np.diff(running[matrix.indptr]))


def _steps(counts: Vector | int) -> Vector:
    """Take logarithms in whole steps, so that a few more entities change few weights."""
    return np.asarray(np.round(np.log2(np.maximum(counts, 1))))


class Column:
    """One channel of one field: which entities have which tokens."""

    def __init__(
        self, rows: Vector, sizes: Vector, tokens: Vector, like: "Column | None" = None
    ) -> None:
        """``like`` lends its tokens and weights, so that the two columns can be compared."""
        self.rows = rows
        self.tokens: Vector = like.tokens if like else np.unique(tokens)
        indices = np.searchsorted(self.tokens, tokens).astype(np.int32)
        # A last, empty row stands for every entity that lacks the field.
        starts = np.concatenate([[0], np.cumsum(sizes), [len(tokens)]])
        shape = (len(rows) + 1, len(self.tokens))
        self.matrix = csr_matrix((np.ones(len(tokens), bool), indices, starts), shape)
        self.counts = np.bincount(indices, minlength=len(self.tokens))
        total = _steps(len(rows) + _UNSEEN)
        rarity = (total - _steps(np.maximum(self.counts, 2))) / (total - _steps(2))
        self.rarity: Vector = like.rarity if like else np.maximum(rarity, 0.02).astype(np.float32)
        """For each token: near 0 if every entity has it, and 1 if at most two do."""
        self.squares = self.rarity**2
        self._sizes = np.diff(self.matrix.indptr)
        self._norms = self.matrix @ self.squares

    def at(self, rows: Vector) -> Vector:
        """Return where some entities are in the matrix."""
        places = np.searchsorted(self.rows, rows)
        return np.where(np.append(self.rows, -1)[places] == rows, places, len(self.rows))

    def sizes(self, rows: Vector) -> Vector:
        return np.asarray(self._sizes[self.at(rows)])

    def norms(self, rows: Vector) -> Vector:
        """Return the sum of the squared rarities of each entity's tokens."""
        norms: Vector = self._norms[self.at(rows)]
        return norms

    def shared(self, left: Vector, right: Vector, other: "Column | None" = None) -> csr_matrix:
        """Return a row for each pair with the tokens that both have, the right one in ``other``."""
        other = other or self
        return self.matrix[self.at(left)].multiply(other.matrix[other.at(right)])

    def signatures(self) -> Vector:
        """Return a hash of each entity's tokens and their weights."""
        weighted = self.tokens.astype(np.uint64) << np.uint64(32) | self.rarity.view(np.uint32)
        return row_sums(self.matrix, mix(weighted))[:-1]


class Table:
    """Entities by row number. They must come in a fixed order, for the result to be repeatable."""

    def __init__(self, entities: Iterable[tuple[str, str, Profile]]) -> None:
        """Each entity is its term, the name of its source, and its profile."""
        self.terms: list[str] = []
        self.links: list[tuple[int, str, str]] = []
        names: list[str] = []
        typings: dict[tuple[str, ...], int] = {}
        typed = array("i")
        tokens: dict[tuple[str, int], tuple[array[int], array[int], bytearray]] = defaultdict(
            lambda: (array("i"), array("i"), bytearray())
        )
        measures: dict[str, array[float]] = defaultdict(lambda: array("d"))
        for row, (term, source, profile) in enumerate(entities):
            self.terms.append(term)
            names.append(source)
            typed.append(typings.setdefault(profile.types, len(typings)))
            self.links += ((row, field, target) for field, target in profile.links)
            for key, hashes in profile.tokens.items():
                rows, sizes, gathered = tokens[key]
                rows.append(row)
                sizes.append(len(hashes) // 4)
                gathered += hashes
            for field, value in profile.measures.items():
                measures[field].extend(value)
        self.source_names = sorted(set(names))
        numbers = {name: number for number, name in enumerate(self.source_names)}
        self.sources = np.array([numbers[name] for name in names], np.int32)
        self.typings = list(typings)
        self.typing = np.asarray(typed, np.int32)
        """For each entity, where its types are in ``typings``."""
        self.fields = self._common_fields(
            {key: np.asarray(each[0]) for key, each in tokens.items()}
        )
        self._columns: dict[tuple[str, int], Column] = {}
        for key in sorted(tokens, key=lambda key: key[0] != RECORD):
            rows, sizes, gathered = tokens.pop(key)
            if key[0] in (RECORD, NAME, *self.fields):
                like = self.record if key in _IN_RECORD else None
                self._columns[key] = Column(
                    np.asarray(rows), np.asarray(sizes), np.frombuffer(gathered, np.uint32), like
                )
        self.measures = {
            field: np.append(np.asarray(values), [np.nan] * 3).reshape(-1, 3)
            for field, values in sorted(measures.items())
            if field in self.fields
        }
        """By field: scale, low and high, in the order of the rows of its VALUE column."""

    def __len__(self) -> int:
        return len(self.terms)

    @property
    def record(self) -> Column:
        return self.column(RECORD, Channel.WORDS)

    def column(self, field: str, channel: Channel) -> Column:
        if (field, channel) not in self._columns:
            nothing = np.zeros(0, np.int32)
            like = self.record if (field, channel) in _IN_RECORD else None
            return Column(nothing, nothing, nothing.astype(np.uint32), like)
        return self._columns[field, channel]

    @cached_property
    def identities(self) -> Vector:
        """For each entity, a hash of its term and its source."""
        names = zip(self.terms, self.sources.tolist(), strict=True)
        texts = (f"{term} {self.source_names[n]}".encode(errors="replace") for term, n in names)
        return np.frombuffer(b"".join(blake2b(t, digest_size=8).digest() for t in texts), np.uint64)

    @cached_property
    def signatures(self) -> Vector:
        """For each entity, a hash of all that a comparison with it depends on."""
        total = mix(self.identities)
        for (field, channel), column in self._columns.items():
            total[column.rows] += mix(column.signatures() + np.uint64(hashed(f"{field} {channel}")))
        return total

    def _common_fields(self, rows: dict[tuple[str, int], Vector]) -> list[str]:
        """Return the best-filled fields of those that two sources have."""
        filled: dict[str, int] = {}
        for (field, channel), having in rows.items():
            if channel in (Channel.WHOLE, Channel.VALUE) and field != NAME:
                counts = np.bincount(self.sources[having])
                filled[field] = filled.get(field, 0) + int(counts.sum() - counts.max())
        best = sorted((field for field in filled if filled[field]), key=lambda f: (-filled[f], f))
        return sorted(best[:_MOST_FIELDS])
