"""Copying a whole store, between databases of either kind."""

from itertools import islice

from artnet.errors import ArtNetError, InputError
from artnet.store import Store
from artnet.store.database import marks

_UNCOPIED = {"workers"}


def copy(source: Store, target: Store) -> None:
    """Copy everything into an empty store, in one transaction."""
    identity = target.state.get("identity")
    if identity == source.state.get("identity"):
        raise InputError(f"{target.name} is the store itself. Name another to copy it to.")

    def write() -> None:
        target.db.lock()
        if target.db.rows("SELECT 1 FROM pages LIMIT 1"):
            raise InputError(f"{target.name} already holds a crawl. Copy to a new store.")
        revision = source.graph.revision()
        for table in sorted(source.db.tables() & target.db.tables() - _UNCOPIED):
            target.db.rows(f"DELETE FROM {table}")
            rows = source.db.stream(f"SELECT * FROM {table}")
            while batch := list(islice(rows, 5000)):
                target.db.many(f"INSERT INTO {table} VALUES ({marks(batch[0])})", batch)
            target.db.copied(table)
        if source.graph.revision() != revision:
            raise ArtNetError(f"{source.name} changed while it was copied. Stop its crawl first.")
        target.db.rows("DELETE FROM revisions")
        target.db.rows("INSERT INTO revisions VALUES (0, ?)", (revision,))
        # The copy has indexes of its own.
        target.state.set("identity", identity)

    with source.db.crawl_lock(), target.db.crawl_lock():
        target.db.write(write)
