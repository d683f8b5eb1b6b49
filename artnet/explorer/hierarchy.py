"""The classes that have members, as trees."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field

from artnet.graph.sparql.catalogue import Class
from artnet.rdf.encoded import is_synset

_MOST_TWIGS = 400
_MOST_CHILDREN = 25


@dataclass
class Twig:
    """A run of classes with the same members, each the only one below the last."""

    run: list[Class]
    children: list[Twig] = field(default_factory=list)
    left_out: int = 0


class Hierarchy:
    def __init__(self, classes: Mapping[str, Class]) -> None:
        self._classes = classes
        self._below: dict[str, list[Class]] = {}
        for kind in classes.values():
            for parent in self.above(kind):
                self._below.setdefault(parent.term, []).append(kind)

    def above(self, kind: Class) -> list[Class]:
        """Return a class's parents, WordNet's first."""
        parents = (self._classes[term] for term in kind.parents if term in self._classes)
        return sorted(parents, key=lambda parent: not is_synset(parent.term))

    def below(self, kind: Class) -> list[Class]:
        """Return a class's children, the largest first."""
        return self._below.get(kind.term, [])

    def lineage(self, kind: Class) -> list[Class]:
        """Return one way down from a root to a class's parent."""
        way = [kind]
        while parent := next((p for p in self.above(way[-1]) if p not in way), None):
            way.append(parent)
        return way[:0:-1]

    def trees(self) -> list[Twig]:
        """Return the roots, unfolded level by level for as long as there is room."""
        roots = [kind for kind in self._classes.values() if not self.above(kind)]
        trees = [self._twig(kind) for kind in roots[: _MOST_TWIGS // 2]]
        waiting, room = deque(trees), _MOST_TWIGS - len(trees)
        unfolded: set[Class] = set()
        while waiting:
            twig = waiting.popleft()
            below = self.below(twig.run[-1])
            # A class with two parents stands under both, and is unfolded under one.
            shown = 0 if twig.run[-1] in unfolded else min(room, _MOST_CHILDREN)
            unfolded.add(twig.run[-1])
            twig.children = [self._twig(kind) for kind in below[:shown]]
            twig.left_out = len(below) - len(twig.children)
            room -= len(twig.children)
            waiting += twig.children
        return trees

    def _twig(self, kind: Class) -> Twig:
        run = [kind]
        while len(below := self.below(run[-1])) == 1 and below[0].size == kind.size:
            if below[0] in run:
                break
            run += below
        return Twig(run)
