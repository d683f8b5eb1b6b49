"""What the store needs of a database. All its logic is portable SQL on top of this."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import wraps
from importlib.resources import files
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

_P = ParamSpec("_P")
_R = TypeVar("_R")
_S = TypeVar("_S", bound="Section")

Row = tuple[Any, ...]
_CHUNK = 500


class Database(ABC):
    """A connection for each thread. SQL marks its parameters with ``?``.

    Whatever goes wrong in the database is raised as an ArtNetError that names the store.
    """

    name: str
    """The path, or the URL without its password."""
    shared: bool
    """Whether several workers may crawl into it at once."""
    skip_locked = ""
    """Ends a SELECT that takes rows for itself and passes over those that others have taken."""

    def __init__(self) -> None:
        self._local = threading.local()

    @abstractmethod
    def rows(self, sql: str, values: Sequence[object] = ()) -> list[Row]:
        """Run one statement and return its rows, if it has any."""

    @abstractmethod
    def stream(self, sql: str, values: Sequence[object] = ()) -> Iterator[Row]:
        """Yield a query's rows in level memory. It need not see an open transaction's changes."""

    @abstractmethod
    def many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        """Run one statement for each row of values."""

    @abstractmethod
    def write(self, work: Callable[[], _R]) -> _R:
        """Run ``work`` in one transaction, or in the open one. It may be run more than once."""

    @abstractmethod
    def tables(self) -> set[str]:
        """Return the names of the tables."""

    @abstractmethod
    def create(self, populate: Callable[[], None]) -> None:
        """Make the tables and call ``populate``, at once, unless another process has done so."""

    @abstractmethod
    def crawl_lock(self) -> AbstractContextManager[object]:
        """Return what keeps a second crawl out, where the database cannot have one."""

    @abstractmethod
    def index_folder(self, identity: str) -> Path:
        """Return where the indexes derived from this store belong."""

    @abstractmethod
    def close(self) -> None:
        """Close every connection."""

    def now(self) -> float:
        """Return the time by the database's clock, on which all workers agree."""
        return time.time()

    def gather(self) -> None:  # noqa: B027
        """Let this thread's writes share one commit, at :meth:`flush`. Each stays atomic."""

    def flush(self) -> None:  # noqa: B027
        """Commit what was gathered, and gather no more."""

    def copied(self, table: str) -> None:  # noqa: B027
        """Take note that rows were put in a table with their own ids."""

    def value(self, sql: str, values: Sequence[object] = ()) -> Any:
        """Return the first value of the first row, or None."""
        rows = self.rows(sql, values)
        return rows[0][0] if rows else None

    def among(self, sql: str, keys: Sequence[object], *before: object) -> Iterator[Row]:
        """Run a statement for any number of keys. ``{}`` stands for them, after other values."""
        for start in range(0, len(keys), _CHUNK):
            chunk = keys[start : start + _CHUNK]
            yield from self.rows(sql.format(marks(chunk)), (*before, *chunk))


class Section:
    """One part of the store's logic."""

    def __init__(self, db: Database) -> None:
        self.db = db


def atomic(method: Callable[Concatenate[_S, _P], _R]) -> Callable[Concatenate[_S, _P], _R]:
    """Make a section's method one transaction."""

    @wraps(method)
    def in_transaction(section: _S, /, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        return section.db.write(lambda: method(section, *args, **kwargs))

    return in_transaction


def marks(values: Sequence[object]) -> str:
    """Return the placeholders for an IN list."""
    return ", ".join("?" * len(values)) or "NULL"


def lock(db: Database) -> None:
    """Make other writers wait from here to the end of the transaction."""
    if db.shared:
        db.rows("SELECT revision FROM clock FOR UPDATE")


def next_revision(db: Database) -> int:
    """Take the next revision, and with it the :func:`lock`."""
    now = int(db.now() * 1e6)
    revision: int = db.value(
        "UPDATE clock SET revision = CASE WHEN revision < ? THEN ? ELSE revision + 1 END "
        "RETURNING revision",
        (now, now),
    )
    return revision


def schema() -> list[str]:
    """Return the statements of schema.sql, without their comments."""
    text = files("artnet.store").joinpath("schema.sql").read_text(encoding="utf-8")
    bare = "\n".join(line.partition("--")[0].rstrip() for line in text.splitlines())
    return [statement.strip() for statement in bare.split(";") if statement.strip()]
