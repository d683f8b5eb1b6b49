"""The matcher's steps: find candidates, compare them, learn weights, and consult the graph."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from artnet.graph.axioms import Axioms
from artnet.graph.matching.likeness import comparing, neighbours, scoring
from artnet.graph.matching.likeness.comparing import ONLY_NUMBERS_DIFFER, Feature
from artnet.graph.matching.likeness.fields import NAME, RECORD, Role, role_of
from artnet.graph.matching.likeness.memo import Memo
from artnet.graph.matching.likeness.neighbours import Link, Neighbours
from artnet.graph.matching.likeness.table import Table, Vector
from artnet.graph.matching.likeness.types import UNRELATED, Types
from artnet.graph.matching.pairs import DOUBTFUL, SURE

_GRAPH_ROUNDS = 3
_CERTAIN = 30.0
_AT_MOST_DOUBTFUL = 0.5
_CORROBORATED = 1.5
"""The evidence, in log odds, that two people need beside their name."""
_OTHER_POSITION = (Role.POSITION, "other")
_WEAK = (Role.NAME, Role.CATEGORY, Role.LOCAL, Role.PROSE)


class Alike(NamedTuple):
    """Two rows of the table, the earlier first."""

    left: int
    right: int
    score: float
    reason: str


class Matcher:
    """Finds the pairs of a table that are likely, or at least possibly, one thing."""

    def __init__(self, table: Table, axioms: Axioms, memo: Memo) -> None:
        self._table = table
        self._memo = memo
        self._types = Types(table, axioms)
        self._features = [*comparing.features(table), UNRELATED, *neighbours.FEATURES]
        self._weights = np.array([feature.weight for feature in self._features])

    def run(
        self,
        same: Mapping[str, str],
        apart: Iterable[tuple[str, str]] = (),
        links: Iterable[Link] = (),
    ) -> Iterator[Alike]:
        """Yield the pairs with a score of ``DOUBTFUL`` or more.

        ``same`` maps terms that are already joined to their group, and ``apart`` has pairs that are
        known to differ. ``links`` are those of entities that are not being matched.
        """
        table = self._table
        if len(table.source_names) < 2:
            return
        graph = Neighbours(table, links)
        graph.identify(same)
        settled = self._settled(same, apart)
        pairs = np.union1d(_coded(*self._memo.candidates(table)), np.concatenate(settled))
        sure = pairs[:0]
        for remaining in reversed(range(_GRAPH_ROUNDS + 1 if graph else 1)):
            pairs, evidence, scores = self._score(pairs, graph, settled)
            before, sure = sure, pairs[scores >= SURE]
            if not remaining or (np.array_equal(before, sure) and remaining < _GRAPH_ROUNDS):
                break
            graph.identify(self._groups(same, sure))
            unmatched = np.setdiff1d(np.arange(len(table)), _rows(sure))
            pairs = np.union1d(pairs, _coded(*graph.candidates(unmatched)))
        self._memo.save()
        kept = scores >= DOUBTFUL
        left, right = (each.tolist() for each in _rows(pairs[kept]))
        reasons = self._reasons(evidence[kept])
        yield from map(Alike, left, right, scores[kept].tolist(), reasons)

    def _score(
        self, pairs: Vector, graph: Neighbours, settled: tuple[Vector, Vector]
    ) -> tuple[Vector, Vector, Vector]:
        """Return the pairs whose types allow a match, their evidence and their scores."""
        clashing, unrelated = self._types.relations(*_rows(pairs))
        pairs, sources = pairs[~clashing], self._table.sources
        left, right = _rows(pairs)
        evidence = np.column_stack(
            [
                self._memo.evidence(self._table, left, right),
                unrelated[~clashing].astype(np.float16),
                graph.evidence(left, right),
            ]
        )
        log_odds = np.zeros(len(pairs))
        families = np.minimum(self._types.family[left], self._types.family[right])
        for family in np.unique(families):
            some = families == family
            rivalry = scoring.Rivalry(sources, left[some], right[some])
            log_odds[some] = scoring.log_odds(evidence[some], self._weights, rivalry)
        log_odds[np.isin(pairs, settled[0])] = _CERTAIN
        log_odds[np.isin(pairs, settled[1])] = -_CERTAIN
        scores = scoring.Rivalry(sources, left, right).probabilities(log_odds)
        people = self._types.maybe_person[left] | self._types.maybe_person[right]
        held = self._numbered_apart(evidence) | (people & ~self._corroborated(evidence))
        scores[held] = np.minimum(scores[held], _AT_MOST_DOUBTFUL)
        # Two decimals, so that a slight shift of the weights does not rewrite every link.
        return pairs, evidence, np.round(scores, 2)

    def _numbered_apart(self, evidence: Vector) -> Vector:
        """Members of a series can agree in all else, so no other evidence makes them sure."""
        columns = [
            each == ONLY_NUMBERS_DIFFER or (role_of(each.field), each.label) == _OTHER_POSITION
            for each in self._features
        ]
        return np.asarray(evidence[:, columns].any(axis=1))

    def _corroborated(self, evidence: Vector) -> Vector:
        columns = [
            each.weight > 0 and each.field != RECORD and role_of(each.field) not in _WEAK
            for each in self._features
        ]
        weights = self._weights[columns].astype(np.float32)
        enough: Vector = evidence[:, columns].astype(np.float32) @ weights >= _CORROBORATED
        return enough

    def _settled(
        self, same: Mapping[str, str], apart: Iterable[tuple[str, str]]
    ) -> tuple[Vector, Vector]:
        """Return the pairs across sources that are known to be one thing, and known not to be."""
        rows = {term: row for row, term in enumerate(self._table.terms)}
        groups: dict[str, list[int]] = {}
        for term in same.keys() & rows.keys():
            groups.setdefault(same[term], []).append(rows[term])
        joined = [(a, b) for group in groups.values() for a in group for b in group if a < b]
        refused = [(rows[a], rows[b]) for a, b in apart if a in rows and b in rows]

        def across(pairs: list[tuple[int, int]]) -> Vector:
            left, right = np.array(pairs, np.int64).reshape(-1, 2).T
            sources = self._table.sources
            return np.asarray(_coded(left, right)[sources[left] != sources[right]])

        return across(joined), across(refused)

    def _groups(self, same: Mapping[str, str], sure: Vector) -> dict[str, str]:
        """Map each matched term to one of its group. This is only for comparing neighbours."""
        groups, terms = dict(same), self._table.terms
        for left, right in zip(*(each.tolist() for each in _rows(sure)), strict=True):
            first, second = terms[left], terms[right]
            if second in groups:
                groups.setdefault(first, groups[second])
            else:
                groups[second] = groups.setdefault(first, first)
        return groups

    def _reasons(self, evidence: Vector) -> Iterator[str]:
        """Say how each field compares. The learnt weights play no part, so a reason is stable."""
        fields = sorted({each.field for each in self._features} - {RECORD}, key=_name_first)
        verdicts = np.zeros((len(evidence), len(fields)), np.uint8)
        for number, field in enumerate(fields):
            for_it, against = (self._strongest(evidence, field, sign) for sign in (1, -1))
            verdicts[:, number] = np.select(
                [(against == 0) & (for_it > 0), for_it > against / 2, against > 0], [1, 2, 3]
            )

        @cache
        def worded(row: bytes) -> str:
            groups = (
                (word, [field for field, each in zip(fields, row, strict=True) if each == verdict])
                for verdict, word in enumerate(("same", "similar", "different"), 1)
            )
            said = [f"{word} {', '.join(names)}" for word, names in groups if names]
            return "; ".join(said) or "similar words"

        return (worded(row.tobytes()) for row in verdicts)

    def _strongest(self, evidence: Vector, field: str, sign: int) -> Vector:
        if sign < 0 and role_of(field) in (Role.LOCAL, Role.REFERENCE):
            return np.zeros(len(evidence))
        columns = [each.field == field and _shown_in_reasons(each, sign) for each in self._features]
        return np.asarray(evidence[:, columns].max(axis=1, initial=0))


def _shown_in_reasons(feature: Feature, sign: int) -> bool:
    return feature.weight * sign > 0 and (feature.field != NAME or sign < 0 or feature.weight > 2)


def _name_first(field: str) -> tuple[bool, str]:
    return field != NAME, field


def _coded(left: Vector, right: Vector) -> Vector:
    """Return each pair of rows as one number, whichever way round it was given."""
    coded: Vector = np.minimum(left, right).astype(np.int64) << 32 | np.maximum(left, right)
    return coded


def _rows(pairs: Vector) -> tuple[Vector, Vector]:
    return pairs >> 32, pairs & 0xFFFFFFFF
