"""Candidates and comparisons kept between runs, so that only what changed is matched again.

Each is filed under a hash of everything that it depends on. A run that finds some of them here
therefore ends exactly as one that starts with nothing.
"""

import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from artnet.files import replacing
from artnet.graph.matching.likeness.blocking import Blocks
from artnet.graph.matching.likeness.comparing import compare, features
from artnet.graph.matching.likeness.table import Table, Vector, mix
from artnet.graph.matching.likeness.tokens import hashed

_NAMES = ("searched", "seekers", "found", "pairs", "evidence")


class Memo:
    """The work of the last run, in a file or nowhere, and a count of this run's new work."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self._old = dict.fromkeys(_NAMES, np.zeros(0, np.uint64))
        self._new: dict[str, Vector] = {}
        self.searches = 0
        self.comparisons = 0
        try:
            if path:
                with path.open("rb") as file, np.load(file) as saved:
                    self._old = {name: saved[name] for name in _NAMES}
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            pass

    def candidates(self, table: Table) -> tuple[Vector, Vector]:
        """Return the pairs that blocking finds."""
        blocks, own = Blocks(table), table.identities
        keys = blocks.signatures()
        fresh = np.flatnonzero(_finder(self._old["searched"])(keys) < 0)
        self.searches += len(fresh)
        left, right = _finder(keys)(self._old["seekers"]), _finder(own)(self._old["found"])
        kept = (left >= 0) & (right >= 0)
        left, right = np.hstack([[left[kept], right[kept]], blocks.candidates(fresh)])
        self._new |= {"searched": keys, "seekers": keys[left], "found": own[right]}
        return left, right

    def evidence(self, table: Table, left: Vector, right: Vector) -> Vector:
        """Return what :func:`compare` would."""
        columns, own = features(table), table.signatures
        keys = mix(own[left] + np.uint64(hashed(repr(columns)))) + own[right]
        evidence = np.empty((len(keys), len(columns)), np.float16)
        missing = np.ones(len(keys), bool)
        for kept in (self._old, self._new):
            places = _finder(kept.get("pairs", keys[:0]))(keys)
            if (known := places >= 0).any():
                evidence[known] = kept["evidence"][places[known]]
                missing &= ~known
        evidence[missing] = compare(table, left[missing], right[missing])
        self.comparisons += int(missing.sum())
        self._new |= {"pairs": keys, "evidence": evidence}
        return evidence

    def save(self) -> None:
        if self._path and len(self._new) == len(_NAMES):
            with replacing(self._path) as file:
                np.savez(file, allow_pickle=False, **self._new)


def _finder(keys: Vector) -> Callable[[Vector], Vector]:
    """Return a function that gives the places of some keys among these, or -1."""
    order = np.append(np.argsort(keys), -1)
    ranked = np.append(keys[order[:-1]], np.uint64(0))

    def find(wanted: Vector) -> Vector:
        places = np.searchsorted(ranked[:-1], wanted)
        return np.where(ranked[places] == wanted, order[places], -1)

    return find
