"""WordNet's columns as NumPy arrays, for working on all its senses at once."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from artnet.semantics.wordnet import wordnet

Scores = NDArray[np.float64]


class Pairs(NamedTuple):
    """A column of lists, as two arrays: each value with its row."""

    rows: NDArray[np.intp]
    values: NDArray[np.intp]


@cache
def numbers(column: str) -> Scores:
    """Return a column of numbers."""
    return np.array(wordnet().table.numbers(column), float)


@cache
def pairs(column: str) -> Pairs:
    """Return a column of lists."""
    table = wordnet().table
    sizes, values = (np.array(table.numbers(n), np.intp) for n in (f"{column}.sizes", column))
    return Pairs(np.repeat(np.arange(len(sizes)), sizes), values)


@cache
def priors(capital: bool | None) -> Scores:
    """Return the odds of each entry's senses: their counts, and failing those their order.

    A name is likelier where the entry is written with a ``capital``. None leaves that open.
    """
    rows, _ = pairs("senses")
    ranks = np.arange(len(rows)) - np.searchsorted(rows, rows)
    as_name = np.where(numbers("proper"), {None: 1.0, True: 3.0, False: 0.02}[capital], 1.0)
    odds: Scores = (numbers("counts") + 1 / (1 + ranks)) * as_name
    return odds


def totals(places: NDArray[np.intp], values: Scores, size: int = 0) -> Scores:
    """Return the sum of the values at each place."""
    return np.bincount(places, values, size).astype(float, copy=False)
