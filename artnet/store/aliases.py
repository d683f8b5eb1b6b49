"""Redirects, canonical links and ``id`` rules, followed to the one IRI of each entity."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from artnet.store.database import Database


class Pointer(NamedTuple):
    """Where one page leads."""

    target: str | None
    serves: bool
    """It has content, and is not only a redirect."""


class AliasUpdate:
    """What new targets of some pages change in the table of aliases.

    Make it before the pages are written. It locks every address on their chains, so that two
    workers cannot each extend one chain without seeing the other's part.
    """

    def __init__(self, db: Database, changes: Mapping[str, Pointer]) -> None:
        self._db, self._changes = db, changes
        self._pointers: dict[str, Pointer] = {}
        self._moved: dict[str, str] = {}
        if not changes:
            return
        affected = self._read(changes, ())
        if db.shared:
            locked = set(self._pointers)
            db.lock_names(locked)
            affected = self._read(affected, locked)
            if not locked >= set(self._pointers):
                db.lock()
        sql = "SELECT address, entity FROM aliases WHERE removed IS NULL AND address IN ({})"
        before: dict[str, str] = dict(db.among(sql, [f"<{url}>" for url in affected]))
        for url in affected:
            address, entity = f"<{url}>", f"<{self._entity(url)}>"
            if before.get(address, address) != entity:
                self._moved[address] = entity

    def write(self, revision: int) -> None:
        if not self._moved:
            return
        sql = "UPDATE aliases SET removed = ? WHERE removed IS NULL AND address IN ({})"
        self._db.execute_among(sql, list(self._moved), revision)
        self._db.many(
            "INSERT INTO aliases (address, entity, added) VALUES (?, ?, ?)",
            [(*pair, revision) for pair in self._moved.items() if pair[0] != pair[1]],
        )

    def _read(self, sources: Iterable[str], targets: Iterable[str]) -> list[str]:
        """Load the chains through the changed pages. Return the addresses that lead to those."""
        pointers = self._pointers = dict(self._changes)
        select = "SELECT url, alias, state = 'done' FROM pages WHERE"
        affected = dict.fromkeys(sources)
        level = list(affected)
        while level:
            rows = list(self._db.among(f"{select} alias IN ({{}})", level))
            level = [url for url, _, _ in rows if url not in affected]
            affected.update(dict.fromkeys(level))
            for url, target, serves in rows:
                pointers.setdefault(url, Pointer(target, bool(serves)))
        wanted = {*affected, *targets}
        while True:
            wanted.update(each.target for each in pointers.values() if each.target)
            if not (level := list(wanted - pointers.keys())):
                return list(affected)
            pointers.update(dict.fromkeys(level, Pointer(None, False)))
            for url, target, serves in self._db.among(f"{select} url IN ({{}})", level):
                pointers[url] = Pointer(target, bool(serves))

    def _entity(self, url: str) -> str:
        chain = [url]
        while (target := self._pointers[chain[-1]].target) and target not in chain:
            chain.append(target)
        if not target:
            return chain[-1]
        # In a circle, prefer an address that serves a page, whichever was fetched first.
        circle = chain[chain.index(target) :]
        return min(circle, key=lambda each: (not self._pointers[each].serves, each))
