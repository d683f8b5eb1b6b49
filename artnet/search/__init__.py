"""Search and the tags of a store, from an index that follows it. The store is only ever read."""

import sqlite3
import time
from collections.abc import Callable, Mapping
from typing import TypeVar

from filelock import Timeout

from artnet.errors import ArtNetError
from artnet.extraction.tags.tag import clean_label
from artnet.graph.folksonomy.concepts import Concept, Folksonomy
from artnet.search import browsing, following
from artnet.search.browsing import Suggestion, TagReport
from artnet.search.facets import Filters
from artnet.search.file import IndexFile, UnusableError
from artnet.search.finding import Results, Search, find
from artnet.search.ranking import Weights
from artnet.store import Store
from artnet.text import printable

__all__ = ["Filters", "SearchIndex", "Weights"]

_R = TypeVar("_R")
_DEFAULT_WEIGHTS = Weights()
_UNFILTERED = Filters()
_MOST_ROWS = 2**31


class SearchIndex:
    """Threads may share it. It answers from what :meth:`update` has taken in so far."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._file = IndexFile(store.index_folder)

    def update(self, seconds: float | None = None) -> bool:
        """Take in what the store has gained, and return whether that is done.

        Given ``seconds``, stop after about so long. The next call goes on from there.
        """
        try:
            with self._file.opened() as db:
                if following.progress(db).reached == self._store.graph.revision():
                    return True
        except UnusableError:
            pass
        return self._update(seconds)

    def search(
        self,
        words: str,
        limit: int = 20,
        offset: int = 0,
        *,
        weights: Weights = _DEFAULT_WEIGHTS,
        widen: bool = False,
        filters: Filters = _UNFILTERED,
        groups: Mapping[str, str] | None = None,
    ) -> Results:
        """Return one page of the hits for whatever a person typed.

        ``groups`` gives the IRI of each entity's merged group, which is then one hit.
        """
        filters = Filters(*([printable(each) for each in values] for values in filters))
        search = Search(printable(words), weights, widen, filters, groups or {})
        return self._read(lambda db: find(db, search, *_page(limit, offset)))

    def suggest(self, prefix: str, limit: int = 10) -> list[Suggestion]:
        """Return tags and items for the beginning of a word."""
        return self._read(lambda db: browsing.suggest(db, printable(prefix), limit))

    def tags(self, limit: int = 100, offset: int = 0) -> list[Concept]:
        """Return one page of the tags, the most used first."""
        return self._read(lambda db: list(Folksonomy(db).concepts(*_page(limit, offset))))

    def tag_count(self) -> int:
        """Return how many tags there are."""
        return self._read(lambda db: Folksonomy(db).count())

    def tag(self, label: str, limit: int = 20, offset: int = 0) -> TagReport | None:
        """Return a tag by any spelling or by its key, with one page of its items."""
        page = _page(limit, offset)
        return self._read(lambda db: browsing.report(db, clean_label(printable(label)), *page))

    def _read(self, work: Callable[[sqlite3.Connection], _R]) -> _R:
        def attempt() -> _R:
            with self._file.opened() as db:
                db.execute("BEGIN")
                return work(db)

        try:
            return attempt()
        except UnusableError:
            self._update(None, attempt)
            return attempt()

    def _update(self, seconds: float | None, attempt: Callable[[], object] = lambda: None) -> bool:
        """Follow the store, from the start if the index or an ``attempt`` to read it fails."""
        deadline = None if seconds is None else time.monotonic() + seconds
        try:
            with self._file.lock().acquire(timeout=-1 if seconds is None else seconds):
                try:
                    attempt()  # Whoever had the lock before may have mended it.
                    return self._follow(deadline)
                except UnusableError:
                    self._file.start_afresh()
                    return self._follow(deadline)
        except Timeout:
            return False
        except OSError as error:
            raise ArtNetError(
                f"{self._file.path.parent}: the search index cannot be written: {error.strerror}"
            ) from error

    def _follow(self, deadline: float | None) -> bool:
        goal = self._store.graph.revision()
        with self._file.opened() as db:
            so_far, graph = following.progress(db), self._store.graph
            if so_far.aliases > goal:
                raise UnusableError("The store has gone back, as to a copy of itself.")
            erased = so_far.aliases < max(graph.erasures(), default=0)
            if so_far.aliases and (erased or (so_far.reached or so_far.aliases) < graph.horizon()):
                raise UnusableError("The store no longer has every change since.")
            while True:
                db.execute("BEGIN IMMEDIATE")
                done = following.step(db, self._store, goal)
                db.execute("COMMIT")
                if done or (deadline is not None and time.monotonic() > deadline):
                    return done


def _page(limit: int, offset: int) -> tuple[int, int]:
    return max(0, min(limit, _MOST_ROWS)), max(0, min(offset, _MOST_ROWS))
