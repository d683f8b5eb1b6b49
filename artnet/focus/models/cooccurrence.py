"""Avatar's statistical model, StSM: which descriptions occur on the same pages."""

from collections.abc import Iterable
from typing import Any

PageSet = int
"""A set of sampled pages, as a bit mask."""


class Sample:
    """The terms of a crawl's first pages."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._pages = 0
        self._terms: dict[str, PageSet] = {}

    @property
    def full(self) -> bool:
        """Whether the sample is complete."""
        return self._pages >= self._size

    def add(self, terms: Iterable[str]) -> None:
        """Take in one more page."""
        bit = 1 << self._pages
        for term in dict.fromkeys(terms):
            self._terms[term] = self._terms.get(term, 0) | bit
        self._pages += 1

    def having(self, terms: tuple[str, ...]) -> PageSet:
        """Return the pages that have all of a description's terms."""
        pages = -1 if terms else 0
        for term in terms:
            pages &= self._terms.get(term, 0)
        return pages

    def save(self) -> Any:
        """Return the sample as JSON can hold it."""
        return {"pages": self._pages, "terms": {t: f"{p:x}" for t, p in self._terms.items()}}

    def restore(self, state: Any) -> None:
        """Take back what :meth:`save` returned."""
        self._pages = state["pages"]
        self._terms = {term: int(pages, 16) for term, pages in state["terms"].items()}


def probability(pages: PageSet, given: PageSet) -> float:
    """Return the share of the ``given`` pages that are among ``pages``."""
    return (pages & given).bit_count() / given.bit_count() if given else 0.0
