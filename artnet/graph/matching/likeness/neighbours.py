"""Evidence from the graph: two entities are closer if their links lead to the same things."""

from collections.abc import Iterable, Mapping
from itertools import chain

import numpy as np
from scipy.sparse import csr_matrix

from artnet.graph.matching.likeness.blocking import best
from artnet.graph.matching.likeness.comparing import Feature
from artnet.graph.matching.likeness.fields import Role, role_of
from artnet.graph.matching.likeness.table import Column, Table, Vector

Link = tuple[str, str, str]
"""A subject, a field and an object."""

FEATURES = (Feature("links", "shared", 1.5), Feature("incoming links", "shared", 3.5))
_CROWDED = 40
_CANDIDATES = 3
_CHUNK = 20_000


class Neighbours:
    """The links of a table's entities, in both directions."""

    def __init__(self, table: Table, others: Iterable[Link]) -> None:
        """``others`` are the links of subjects that are not in the table."""
        self._table = table
        rows: dict[str, list[int]] = {}
        for row, term in enumerate(table.terms):
            rows.setdefault(term, []).append(row)
        own = ((table.terms[row], field, target, row) for row, field, target in table.links)
        self._nodes: dict[str, int] = {}
        fields: dict[str, int] = {}
        edges: tuple[list[int], list[int]] = ([], [])
        for subject, field, target, row in chain(own, ((*link, -1) for link in others)):
            if role_of(field) in (Role.CATEGORY, Role.LOCAL, Role.REFERENCE):
                continue
            number = fields.setdefault(field, len(fields))
            if row >= 0:
                edges[0].extend((row, number, self._nodes.setdefault(target, len(self._nodes))))
            for each in rows.get(target, ()):
                edges[1].extend((each, number, self._nodes.setdefault(subject, len(self._nodes))))
        self._edges = [np.array(each, np.int64).reshape(-1, 3) for each in edges]
        self._columns: list[Column] = []

    def __bool__(self) -> bool:
        return bool(self._nodes)

    def identify(self, same: Mapping[str, str]) -> None:
        """From now on, take each of these terms for the one that it maps to."""
        nodes = dict(self._nodes)
        groups = [nodes.setdefault(same.get(term, term), len(nodes)) for term in self._nodes]
        self._columns = []
        for rows, fields, targets in (edges.T for edges in self._edges):
            _, tokens = np.unique(
                fields * len(nodes) + np.array(groups, np.int64)[targets], return_inverse=True
            )
            rows, tokens = np.divmod(np.unique(rows << 32 | tokens), 1 << 32)
            having, sizes = np.unique(rows, return_counts=True)
            self._columns.append(Column(having, sizes, tokens))

    def candidates(self, rows: Vector) -> tuple[Vector, Vector]:
        """Return pairs of some entities with those that share most of their neighbours."""
        found = [np.zeros((2, 0), np.int64)]
        for column in self._columns:
            keys = column.matrix[:, column.counts <= _CROWDED].astype(np.int32)
            holders = csr_matrix(keys.T)
            for start in range(0, len(rows), _CHUNK):
                chunk = rows[start : start + _CHUNK]
                shared = (keys[column.at(chunk)] @ holders).tocoo()
                pairs = chunk[shared.row], column.rows[shared.col]
                found.append(np.array(best(self._table, *pairs, shared.data, _CANDIDATES)))
        left, right = np.concatenate(found, axis=1)
        return left, right

    def evidence(self, left: Vector, right: Vector) -> Vector:
        """Return a row for each pair, with a column for each of ``FEATURES``."""
        shared = [column.shared(left, right) @ column.rarity for column in self._columns]
        return np.asarray(np.minimum(np.log2(1 + np.column_stack(shared)), 1.6), np.float16)
