"""The store as one SQLite file in WAL mode: one crawl at a time, and any number of readers."""

import logging
import os
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

from artnet.errors import ArtNetError, InputError
from artnet.store.database import BusyError, Database, Row, schema
from artnet.store.disks import network_file_system

_R = TypeVar("_R")
logger = logging.getLogger(__name__)

_OLDEST = (3, 35)
"""The first release with RETURNING."""


class Sqlite(Database):
    """A store in one file."""

    shared = False

    def __init__(self, path: Path, *, create: bool) -> None:
        super().__init__()
        if sqlite3.sqlite_version_info < _OLDEST:
            raise ArtNetError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and ArtNet needs "
                f"{_OLDEST[0]}.{_OLDEST[1]} or later. Use a Python that brings its own, such as "
                "python.org's, conda's or uv's."
            )
        self.name = str(path)
        self._copy: Path | None = None
        self._path = path.expanduser().resolve()
        self._connections: list[sqlite3.Connection] = []
        if self._path.is_dir():
            raise InputError(f"{path} is a folder. A store is a file, such as {path}/artnet.db.")
        if not self._path.exists():
            if not create:
                raise InputError(
                    f"There is no store at {path}. Make one with `artnet crawl`, "
                    "or name another with --store."
                )
            try:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._remove_stale_log()
            except OSError as error:
                raise ArtNetError(f"{path}: cannot be made: {error.strerror}") from error

    def rows(self, sql: str, values: Sequence[object] = ()) -> list[Row]:
        try:
            return self._connection().execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise self._explain(error) from error

    def stream(self, sql: str, values: Sequence[object] = ()) -> Iterator[Row]:
        try:
            cursor = self._connection().execute(sql, values)
            while rows := cursor.fetchmany(500):
                yield from rows
        except sqlite3.Error as error:
            raise self._explain(error) from error

    def many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        try:
            self._connection().executemany(sql, rows)
        except sqlite3.Error as error:
            raise self._explain(error) from error

    def write(self, work: Callable[[], _R]) -> _R:
        connection = self._connection()
        if getattr(self._local, "gathering", False):
            return self._write_gathered(connection, work)
        if connection.in_transaction:
            return work()
        self.rows("BEGIN IMMEDIATE")
        try:
            result = work()
            self.rows("COMMIT")
        except BaseException:
            connection.rollback()
            raise
        return result

    def gather(self) -> None:
        self._local.gathering = True

    def flush(self) -> None:
        if getattr(self._local, "gathering", False):
            self._local.gathering = False
            if (connection := self._connection()).in_transaction:
                try:
                    self.rows("COMMIT")
                finally:
                    connection.rollback()

    def tables(self) -> set[str]:
        return {name for (name,) in self.rows("SELECT name FROM sqlite_master WHERE type='table'")}

    def create(self, populate: Callable[[], None]) -> None:
        def work() -> None:
            if not self.tables():
                # Left behind by an earlier store of the same name.
                shutil.rmtree(self._beside("index"), ignore_errors=True)
                self.define(schema())
                populate()

        self.rows("PRAGMA journal_mode = WAL")
        self.write(work)

    def define(self, statements: Iterable[str]) -> None:
        for statement in statements:
            self.rows(statement)

    def next_revision(self) -> int:
        now = int(self.now() * 1e6)
        revision: int = self.value(
            "UPDATE revisions SET revision = MAX(?, revision + 1) RETURNING revision",
            (now,),
        )
        return revision

    def reclaim(self) -> None:
        self.rows("VACUUM")
        # The log holds old copies of the file's pages, and only this gives its room back.
        if self.rows("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
            raise ArtNetError(
                f"Another program is reading {self.name}, so its old bytes are still on disk. "
                "Close that program and run the same command again."
            )

    def size(self) -> int:
        log = Path(f"{self._path}-wal")
        return self._path.stat().st_size + (log.stat().st_size if log.exists() else 0)

    def stamp(self) -> str:
        """Return what changes whenever the file or its log does."""
        files = [path.stat() for path in (self._path, Path(f"{self._path}-wal")) if path.exists()]
        return "-".join(f"{each.st_size:x}.{each.st_mtime_ns:x}" for each in files if each.st_size)

    def is_writable(self) -> bool:
        """Tell whether the file may be changed. One that is marked read-only binds root too."""
        paths = (self._path, self._path.parent)
        return all(os.access(path, os.W_OK) and path.stat().st_mode & 0o222 for path in paths)

    def back_up(self, target: Path) -> None:
        """Copy the store, as it is at one moment, to a new file."""
        try:
            with closing(sqlite3.connect(target)) as copy:
                self._connection().backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
        except sqlite3.Error as error:
            raise self._explain(error) from error

    def read_from(self, copy: Path) -> None:
        """From now on read a copy that never changes, and refuse to write."""
        self.close()
        self._local = threading.local()
        self._copy = copy

    @contextmanager
    def crawl_lock(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        if kind := network_file_system(self._path):
            logger.warning(
                "Warning: %s is on a network disk (%s), where SQLite's locks can fail and corrupt "
                "it. Keep it on a local disk, or use PostgreSQL.",
                self.name,
                kind,
            )
        lock = FileLock(self._beside("lock"), blocking=False, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            raise BusyError(
                f"Another crawl is using {self.name}. Wait for it, give this one another "
                "--store, or use PostgreSQL, which several crawls can share."
            ) from None
        except OSError as error:
            raise ArtNetError(f"{self.name} cannot be written: {error.strerror}") from error
        try:
            yield
        finally:
            lock.release()

    def index_folder(self, identity: str) -> Path:
        if os.access(self._path.parent, os.W_OK):
            return self._beside("index") / identity
        return user_cache_path("artnet") / identity

    def close(self) -> None:
        while self._connections:
            self._connections.pop().close()

    def _remove_stale_log(self) -> None:
        """A reader of a store that was deleted still maps its log, which would spoil a new one."""
        stale = [Path(f"{self._path}{ending}") for ending in ("-wal", "-shm")]
        if any(path.exists() for path in stale):
            from filelock import FileLock, Timeout

            with suppress(Timeout), FileLock(self._beside("lock"), timeout=2):
                for path in () if self._path.exists() else stale:
                    path.unlink(missing_ok=True)

    def _write_gathered(self, connection: sqlite3.Connection, work: Callable[[], _R]) -> _R:
        if not connection.in_transaction:
            self.rows("BEGIN IMMEDIATE")
        self.rows("SAVEPOINT work")
        self._local.gathering = False  # Writes inside this one are part of it.
        try:
            return work()
        except BaseException:
            if connection.in_transaction:  # A full disk has ended it already.
                self.rows("ROLLBACK TO work")
            raise
        finally:
            self._local.gathering = True
            if connection.in_transaction:
                self.rows("RELEASE work")

    def _beside(self, ending: str) -> Path:
        return self._path.with_name(f"{self._path.name}.{ending}")

    def _connection(self) -> sqlite3.Connection:
        connection: sqlite3.Connection | None = getattr(self._local, "connection", None)
        if connection is None:
            # On a read-only medium SQLite cannot make the files that WAL readers share.
            frozen = (
                not os.access(self._path.parent, os.W_OK) and not Path(f"{self._path}-wal").exists()
            )
            uri = self._path.as_uri() + ("?immutable=1" if frozen and self._path.exists() else "")
            if self._copy:
                uri = f"{self._copy.as_uri()}?immutable=1"
            try:
                connection = sqlite3.connect(
                    uri, timeout=60, isolation_level=None, check_same_thread=False, uri=True
                )
                self._connections.append(connection)
                # In WAL mode this can lose the last moments to a power cut, but never the file.
                connection.execute("PRAGMA synchronous = NORMAL")
                connection.execute("PRAGMA cache_size = -8000")
                connection.execute("PRAGMA wal_autocheckpoint = 8000")
                connection.execute("PRAGMA journal_size_limit = 67108864")
            except sqlite3.Error as error:
                raise self._explain(error) from error
            self._local.connection = connection
        return connection

    def _explain(self, error: sqlite3.Error) -> ArtNetError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            return InputError(f"{self.name} is not an ArtNet store. It was left as it is.")
        if code == sqlite3.SQLITE_CORRUPT:
            return ArtNetError(
                f"{self.name} is damaged ({error}). A failing or network disk can do that, and so "
                "can copying a store without its -wal file while it is in use. Put back a backup, "
                f"save what can be read with `sqlite3 {self.name} .recover | sqlite3 new.db`, or "
                "make a new store with `artnet replay` or `artnet crawl`."
            )
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            return ArtNetError(
                f"{self.name}: {error}. What the store held is unharmed. If its disk or the "
                "temporary folder is full, make room and run the same command again."
            )
        return ArtNetError(f"{self.name}: {error}")
