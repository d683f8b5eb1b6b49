"""The store, its two indexes and its archive, as they stand while a crawl may be adding to them."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from artnet.archive.warc import Archive, find_files
from artnet.errors import ArtNetError, InputError
from artnet.explorer.paced import Paced
from artnet.explorer.settings import Settings
from artnet.explorer.summary import progress, summarise
from artnet.graph.sparql.index import DAMAGE, Index
from artnet.graph.sparql.snapshots import Snapshot
from artnet.search import SearchIndex
from artnet.store import Store, open_store

_PATIENCE = 8.0
"""Seconds that requests wait for an index to catch up with a store that is at rest."""


class NoStoreError(ArtNetError):
    """No crawl has made the store yet."""


class NotReadyError(ArtNetError):
    """The same request will succeed shortly."""


@dataclass(frozen=True)
class _Opened:
    store: Store
    index: Index
    search: SearchIndex


class Resources:
    """Threads may share it. Indexes are brought up to date only while someone is looking."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.progress = Paced(lambda: progress(self.store), self._version)
        self.summary = Paced(lambda: summarise(self.store), self._version)
        self.archive = Paced(self._read_archive, self._archive_files)
        self._lock = threading.RLock()
        self._opened: _Opened | None = None
        self._behind = (-1, 0.0)
        self._wanted = threading.Event()
        self._closing = False
        self._follower = threading.Thread(target=self._follow, daemon=True)

    @property
    def store(self) -> Store:
        return self._open().store

    def start(self) -> None:
        """Begin on the indexes. Raise if there is something at the location that is no store."""
        with suppress(NoStoreError):
            self._open().index.update_in_background(self.settings.location)
            self._wanted.set()
        self._follower.start()

    def close(self) -> None:
        self._closing = True
        self._wanted.set()
        self._follower.join()
        if self._opened:
            self._opened.index.close()
            self._opened.store.close()

    def is_crawling(self) -> bool:
        run = self.store.reports.run()
        return bool(run and run.workers)

    def search(self) -> tuple[SearchIndex, bool]:
        """Return the search index, and whether it has all that the store has."""
        search = self._open().search
        while not (current := search.update(0.05)):
            self._wanted.set()
            if not self._worth_waiting():
                break
        return search, current

    @contextmanager
    def snapshot(self) -> Iterator[tuple[Snapshot, bool]]:
        """Yield the graph's index, and whether it has all that the store has."""
        index = self._open().index
        while not (current := index.is_current(snapshot := index.latest())):
            with self._lock:
                index.update_in_background(self.settings.location)
            if not self._worth_waiting(first=snapshot is None):
                break
            time.sleep(0.05)
        if snapshot is None:
            raise NotReadyError("The graph is being indexed. A large store takes some minutes.")
        try:
            yield snapshot, current
        except DAMAGE as error:
            index.condemn(snapshot)
            raise NotReadyError("The index was damaged, and is being made again.") from error

    def _worth_waiting(self, *, first: bool = False) -> bool:
        """A crawl is never caught up with, and a long update is waited for only at its start."""
        crawling = self.is_crawling()
        if crawling and not first:
            return False
        revision = 0 if crawling else self.store.graph.revision()
        with self._lock:
            if self._behind[0] != revision:
                self._behind = revision, time.monotonic()
            return time.monotonic() < self._behind[1] + _PATIENCE

    def _follow(self) -> None:
        while self._wanted.wait() and not self._closing:
            self._wanted.clear()
            with suppress(ArtNetError):  # The next request meets the same error, and shows it.
                if not self._open().search.update(0.5):
                    self._wanted.set()

    def _open(self) -> _Opened:
        with self._lock:
            if self._opened is None:
                location = self.settings.location
                if "://" not in location and not Path(location).expanduser().exists():
                    raise NoStoreError(f"There is no store at {location} yet.")
                store = open_store(location)
                self._opened = _Opened(store, Index(store), SearchIndex(store))
            return self._opened

    def _version(self) -> object:
        return self.store.graph.revision(), self.store.reports.run()

    def _archive_files(self) -> dict[Path, int]:
        try:
            return {file: file.stat().st_size for file in find_files([self.settings.archive])}
        except (InputError, OSError):
            return {}

    def _read_archive(self) -> Archive:
        return Archive(*self._archive_files())
