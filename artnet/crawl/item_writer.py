"""A store as the record of a crawl that another project's spider steers."""

from collections.abc import Iterator
from contextlib import contextmanager

from artnet.drops import Drop
from artnet.extraction.statements import Statement
from artnet.network.model import ENTITY_REVISIT
from artnet.store import Store, open_store
from artnet.store.frontier import Frontier
from artnet.store.record import Record
from artnet.store.runs import Runs, Worker
from artnet.store.values import Content, FrontierEntry, Outcome
from artnet.web.urls import split_origin

_KIND = "item"


class ItemWriter:
    def __init__(self, store: Store, worker: Worker) -> None:
        self._store = store
        self._worker = worker

    def keep(self, url: str, statements: list[Statement], drops: list[Drop]) -> None:
        """Replace what earlier runs said of a URL. This run's items about it add up."""
        db, worker = self._store.db, self._worker

        def write() -> None:
            earlier = self._store.pages.get(url)
            content = Content(
                statements, drops=drops, adds=bool(earlier and earlier.run == worker.run)
            )
            lease = Frontier(db).take(worker, FrontierEntry(url, split_origin(url)[0], _KIND))
            outcome = Outcome("done", None, content, ENTITY_REVISIT, _KIND)
            Record(db).settle(lease, worker.id, worker.run, outcome)

        db.write(write)


@contextmanager
def open_item_writer(location: str) -> Iterator[ItemWriter]:
    """Open a store for one run."""
    with open_store(location, create=True) as store, store.db.crawl_lock():
        runs = Runs(store.db)
        worker = runs.join(_KIND, None)
        yield ItemWriter(store, worker)
        runs.leave(worker, "finished")
