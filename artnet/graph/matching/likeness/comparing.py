"""The evidence for and against each pair: a row of features, with the weights to start from.

A weight is in units of log odds. Agreement is multiplied by the rarity of what is shared, and a
field that either entity lacks gives nothing.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from artnet.graph.matching.likeness.fields import NAME, RECORD, Role, role_of
from artnet.graph.matching.likeness.measures import Scale
from artnet.graph.matching.likeness.profiles import Channel
from artnet.graph.matching.likeness.table import Column, Table, Vector

_CHUNK = 50_000
_WEIGHTS = {
    # Agreement, any disagreement, and great disagreement.
    Role.NAME: (5.0, -1.0, -3.0),
    Role.IDENTIFIER: (12.0, -4.0, -1.0),
    Role.CONTACT: (4.0, -0.5, -2.0),
    Role.POSITION: (1.5, -8.0, -1.0),
    Role.BIRTH: (4.0, -6.0, -3.0),
    Role.DATE: (3.0, -1.5, -6.5),
    Role.COORDINATE: (2.0, -0.5, -2.5),
    Role.CATEGORY: (0.7, -0.2, -0.8),
    Role.PROSE: (3.0, -0.1, -0.4),
    Role.REFERENCE: (4.0, -0.01, -0.01),
    Role.LOCAL: (1.0, -0.01, -0.01),
    Role.OTHER: (3.0, -0.5, -2.0),
}


class Feature(NamedTuple):
    """One kind of evidence."""

    field: str
    label: str
    weight: float
    """Before any learning. Learning never changes its sign."""


ONLY_NUMBERS_DIFFER = Feature(NAME, "only the numbers differ", -9.0)
_Evidence = Iterator[tuple[Feature, Vector]]


def features(table: Table) -> list[Feature]:
    nobody = np.zeros(0, np.int32)
    return [feature for feature, _ in _evidence(table, nobody, nobody)]


def compare(table: Table, left: Vector, right: Vector) -> Vector:
    """Return a row for each pair, with a column for each of the table's :func:`features`."""
    rows = np.empty((len(left), len(features(table))), np.float16)
    for start in range(0, len(left), _CHUNK):
        chunk = slice(start, start + _CHUNK)
        for column, (_, values) in enumerate(_evidence(table, left[chunk], right[chunk])):
            rows[chunk, column] = values
    return rows


def _evidence(table: Table, left: Vector, right: Vector) -> _Evidence:
    alike, covered, _ = _overlap(table.record, left, right)
    yield Feature(RECORD, "alike", 2.0), alike
    yield from _names(table, left, right)
    # A listing's short record is much unlike a full page, but all of it is found there.
    yield Feature(RECORD, "covered", 1.2), covered
    for field in table.fields:
        if len(table.column(field, Channel.WHOLE).rows):
            yield from _texts(table, field, left, right)
        if field in table.measures:
            yield from _measures(table, field, left, right)


def _texts(table: Table, field: str, left: Vector, right: Vector) -> _Evidence:
    whole, words, grams = (
        table.column(field, each) for each in (Channel.WHOLE, Channel.WORDS, Channel.GRAMS)
    )
    fewest = np.minimum(whole.sizes(left), whole.sizes(right))
    equal = whole.shared(left, right)
    same = np.diff(equal.indptr) / np.maximum(fewest, 1)
    alike, covered, rarity = _overlap(words, left, right)
    spelt_alike, spelt_covered, _ = _overlap(grams, left, right)
    alike, covered = np.maximum(alike, spelt_alike), np.maximum(covered, spelt_covered)
    # A misspelt word is not shared, but is as rare as the right one.
    own = np.sqrt(np.minimum(words.norms(left), words.norms(right)))
    rarity = np.minimum(1, np.maximum(rarity, own * spelt_alike))
    exact = equal @ whole.rarity
    if field == NAME:
        same, exact = np.minimum(1, np.ceil(same)), np.minimum(1, exact)
    agreement = np.where(same == 1, 0, alike * rarity)
    # Three shared actors say more than one, but not three times as much.
    agreement = np.maximum(agreement, np.minimum(np.log2(1 + exact), 2.5))
    compared = (fewest > 0) & (same < 1)
    if field == NAME:
        compared &= ~_disjoint(table.column(NAME, Channel.LANGUAGE), left, right)
    for_it, against, much_against = _WEIGHTS[role_of(field)]
    yield Feature(field, "alike", for_it), agreement
    yield Feature(field, "unequal", against), compared * (1 - np.maximum(same, alike))
    yield Feature(field, "unlike", much_against), compared * (1 - np.maximum(same, covered)) ** 2


def _overlap(column: Column, left: Vector, right: Vector) -> tuple[Vector, Vector, Vector]:
    """Return the cosine, how much of the shorter value the other covers, and the shared rarity."""
    shared = column.shared(left, right) @ column.squares
    first, second = (np.maximum(column.norms(each), 1e-9) for each in (left, right))
    return shared / np.sqrt(first * second), shared / np.minimum(first, second), np.sqrt(shared)


def _names(table: Table, left: Vector, right: Vector) -> _Evidence:
    yield from _texts(table, NAME, left, right)
    record = table.record
    words, codes, code_grams, numbers, skeletons = (
        table.column(NAME, Channel[each])
        for each in ("WORDS", "CODES", "CODE_GRAMS", "NUMBERS", "SKELETON")
    )
    ways = ((left, right), (right, left))
    found = [
        words.shared(a, b, record) @ record.squares / np.maximum(words.norms(a), 1e-9)
        for a, b in ways
    ]
    yield Feature(NAME, "found in the other", 1.0), np.maximum(*found)
    coded = [codes.shared(a, b, record) @ record.squares**2 for a, b in ways]
    shared_code = np.minimum(1, np.maximum(*coded))
    yield Feature(NAME, "shared code", 2.0), shared_code
    both = (codes.sizes(left) > 0) & (codes.sizes(right) > 0)
    alike, covered, _ = _overlap(code_grams, left, right)
    yield Feature(NAME, "codes alike", 1.0), alike
    yield Feature(NAME, "codes unlike", -3.0), both * (1 - np.maximum(covered, shared_code))
    series = np.diff(table.column(NAME, Channel.CODE_SKELETONS).shared(left, right).indptr)
    other_model = series > np.diff(codes.shared(left, right).indptr)
    yield Feature(NAME, "another model of the series", -6.0), other_model
    shared = np.diff(numbers.shared(left, right).indptr)
    first, second = (numbers.sizes(each) > shared for each in (left, right))
    unequal = np.diff(table.column(NAME, Channel.WHOLE).shared(left, right).indptr) == 0
    sibling = unequal & (np.diff(skeletons.shared(left, right).indptr) > 0)
    yield Feature(NAME, "numbers differ", -3.0), unequal & first & second
    yield Feature(NAME, "a number more", -7.0), sibling & (first ^ second)
    yield ONLY_NUMBERS_DIFFER, sibling & first & second


def _disjoint(column: Column, left: Vector, right: Vector) -> Vector:
    both = (column.sizes(left) > 0) & (column.sizes(right) > 0)
    disjoint: Vector = both & (np.diff(column.shared(left, right).indptr) == 0)
    return disjoint


def _measures(table: Table, field: str, left: Vector, right: Vector) -> _Evidence:
    column, role = table.column(field, Channel.VALUE), role_of(field)
    (scale, low, high), (other_scale, other_low, other_high) = (
        table.measures[field][column.at(each)].T for each in (left, right)
    )
    compared = scale == other_scale
    gap = np.nan_to_num(np.maximum(0, np.maximum(low - other_high, other_low - high)))
    rarity = np.sqrt(np.minimum(1, np.minimum(column.norms(left), column.norms(right))))
    width = np.nan_to_num(np.maximum(high - low, other_high - other_low))
    size = np.nan_to_num(np.maximum(np.abs(low), np.abs(other_low)))
    if role is Role.COORDINATE:
        same, distance, rarity = gap < 0.001, gap / 0.05, np.ones(len(gap))
    else:
        same = (gap == 0) | (np.diff(column.shared(left, right).indptr) > 0)
        dated = scale == Scale.DAYS
        years = (gap + width) / 365
        distance = np.where(dated, years / 3, 2 * gap / np.maximum(size, 1e-9))
        # However few the entities, a year or a small number is often shared by chance.
        rarity = np.minimum(rarity, np.where(np.where(dated, width > 31, size < 30), 0.45, 1))
    same &= compared
    for_it, against, much_against = _WEIGHTS[role]
    if role is Role.OTHER:
        for_it, much_against = 2.0, -1.5
    # Two sites round a length or a weight differently.
    near = compared & ~same & (distance < 0.06) & (scale == Scale.NUMBER) & (role is Role.OTHER)
    yield Feature(field, "equal", for_it), (same + 0.4 * near) * rarity
    yield Feature(field, "other", against), compared & ~same & ~near
    yield Feature(field, "far", much_against), (compared & ~same) * np.minimum(1, distance)
