"""Bringing a store of an older format up to this one."""

import atexit
import logging
import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from platformdirs import user_cache_path

from artnet.errors import ArtNetError
from artnet.store.database import BusyError, Database, schema
from artnet.store.sqlite import Sqlite
from artnet.store.state import Values

logger = logging.getLogger(__name__)

FORMAT = 2

# Workers of format 1 check the format only when they start, and begin each commit with this table.
_STOP_OLD_WORKERS = (
    """CREATE FUNCTION refuse_format_1() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    RAISE EXCEPTION 'A newer ArtNet has moved this store to format 2. Upgrade ArtNet on this '
        'worker and run it again. Nothing is lost.'; END $$""",
    "CREATE TRIGGER refuse_format_1 BEFORE UPDATE ON clock EXECUTE FUNCTION refuse_format_1()",
)


def upgrade(db: Database, *, writing: bool) -> None:
    """Migrate a store. If its file may not be changed and is only to be read, read a copy."""
    if not isinstance(db, Sqlite):
        _migrate_shared(db)
    elif not (writing or db.is_writable()):
        db.read_from(_migrated_copy(db))
    else:
        try:
            with db.crawl_lock():
                _migrate(db)
        except BusyError:
            # A crawl of the older release is using it.
            if writing:
                raise
            db.read_from(_migrated_copy(db))


def _migrate_shared(db: Database) -> None:
    owns = "SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = 'pages'::regclass"
    if not db.value(owns) or db.value("SHOW transaction_read_only") == "on":
        raise ArtNetError(
            f"{db.name} has an older format, and this connection may not change it. "
            "Run `artnet status` on it once as the role that owns its tables."
        )
    _migrate(db)


def _migrate(db: Database, *, quietly: bool = False) -> None:
    """One transaction does it all, so a kill leaves the older format whole."""
    state = Values(db)

    def work() -> None:
        db.lock()
        if db.shared:
            db.rows("LOCK TABLE clock, pages, triples IN ACCESS EXCLUSIVE MODE")
        found = state.get("format")
        if found >= FORMAT:
            return  # Another process was first.
        if not quietly:
            logger.warning(
                "Moving %s from format %d to %d. Older releases cannot open it afterwards.",
                *(db.name, found, FORMAT),
            )
        for number in range(found + 1, FORMAT + 1):
            db.define(schema(f"format-{number}.sql"))
        if db.shared:
            db.define([*(_STOP_OLD_WORKERS if found == 1 else ()), "ANALYZE triples, entities"])
        state.set("format", FORMAT)

    db.write(work)


def _migrated_copy(db: Sqlite) -> Path:
    """Return a migrated copy in the user's cache, which is made once for each state of the file."""
    folder = _cache_folder(Values(db).get("identity"))
    copy = folder / f"copy-{FORMAT}-{db.stamp()}.db"
    if not copy.exists():
        logger.warning("%s has an older format and cannot be changed. Reading a copy.", db.name)
        for stale in folder.glob("copy-*"):
            if not stale.name.startswith(copy.name):
                stale.unlink(missing_ok=True)
        draft = copy.with_name(f"{copy.name}.{os.getpid()}")
        try:
            db.back_up(draft)
            with closing(Sqlite(draft, create=False)) as draft_db:
                _migrate(draft_db, quietly=True)
            draft.replace(copy)
        finally:
            draft.unlink(missing_ok=True)
    return copy


def _cache_folder(identity: str) -> Path:
    folder = user_cache_path("artnet") / identity
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    except OSError:
        pass
    # A container may have no home folder to write to.
    folder = Path(tempfile.mkdtemp(prefix="artnet-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
