"""Refusing canonical links that would make one entity of different pages.

A link is believed if its target has the same heading. While the target is unread, it is believed if
all pages that name the target have one heading. Once believed, it outlasts a change of heading.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from artnet.drops import Drop
from artnet.extraction.statements import Precedence, Statement
from artnet.store.aliases import AliasUpdate, Pointer
from artnet.store.database import Section
from artnet.store.page_update import Statements, add_drops
from artnet.store.pages import Pages
from artnet.store.values import Content, Lease

WRONG_CANONICAL = "canonical link to a different page"


class _Target(NamedTuple):
    """What the store knows of a URL that canonical links may name."""

    heading: str | None
    believed: str | None
    """The heading of a page whose link to it is believed."""
    disputed: bool
    """Some page's link to it is not."""


class Canonicals(Section):
    """Judges links in the transaction that commits their pages, whatever order those come in."""

    def refused(self, readings: Sequence[tuple[Lease, Content]]) -> set[int]:
        """Return the pages whose link is wrong, and correct earlier pages that these prove wrong.

        Each content has a heading, and its alias is its canonical URL.
        """
        if not readings:
            return set()
        own = {lease.url: content.heading for lease, content in readings}
        claims: dict[str, set[str | None]] = {url: set() for url in own}
        for _, content in readings:
            if content.alias:
                claims.setdefault(content.alias, set()).add(content.heading)
        targets, right = self._targets(list(claims)), {}
        for url, (heading, believed, disputed) in targets.items():
            headings = (claims[url] | {believed}) - {None}
            agreed = headings.pop() if len(headings) == 1 and not disputed else None
            right[url] = own.get(url) or heading or agreed
            news = heading is None and believed not in (None, right[url])
            if news or (disputed and url in own):
                self._judge_again(url, right[url], set(own), refuse=heading is None)
        return {
            lease.id
            for lease, content in readings
            if content.alias and content.heading != right[content.alias]
            if not (content.alias == lease.alias and targets[lease.url].heading)
        }

    def _targets(self, urls: list[str]) -> dict[str, _Target]:
        self.db.lock_names([f"canonical {url}" for url in urls])
        rows = self.db.rows(
            f"""WITH named (url) AS (VALUES {", ".join(["(?)"] * len(urls))})
            SELECT url, (SELECT heading FROM pages WHERE url = named.url),
                (SELECT heading FROM pages WHERE alias = named.url AND heading <> '' LIMIT 1),
                EXISTS (SELECT 1 FROM pages WHERE wrong_canonical = named.url)
            FROM named""",
            urls,
        )
        return {row[0]: _Target(*row[1:]) for row in rows}

    def _judge_again(self, target: str, right: str | None, but: set[str], *, refuse: bool) -> None:
        rows = self.db.rows(
            "SELECT id, url, kind, heading, alias IS NOT NULL FROM pages "
            "WHERE (alias = ? OR wrong_canonical = ?) AND heading IS NOT NULL",
            (target, target),
        )
        for page, url, kind, heading, believed in rows:
            if url not in but and believed != (heading == right) and (refuse or not believed):
                self._move(page, url, kind or "", target, believe=not believed)

    def _move(self, page: int, url: str, kind: str, target: str, *, believe: bool) -> None:
        """Give a stored page's statements to its canonical URL, or back to its own."""
        db = self.db
        db.lock()
        old, new = (url, target) if believe else (target, url)
        sql = "SELECT entity, kind, main FROM entities WHERE page = ? AND removed IS NULL"
        entities = [(iri[1:-1], name, bool(main)) for iri, name, main in db.rows(sql, (page,))]
        content = renamed(Content(Pages(db).statements(page), entities=entities), old, new)
        aliases = AliasUpdate(db, {url: Pointer(target if believe else None, True)})
        revision = db.next_revision()
        Statements(db, [page]).write([(page, kind, content)], revision)
        aliases.write(revision)
        db.execute(
            "UPDATE pages SET alias = ?, wrong_canonical = ?, revision = ? WHERE id = ?",
            (target if believe else None, None if believe else target, revision, page),
        )
        db.execute("DELETE FROM drops WHERE page = ? AND reason = ?", (page, WRONG_CANONICAL))
        add_drops(db, {page: [] if believe else [Drop(WRONG_CANONICAL, target)]})


def without_canonical(content: Content, url: str) -> Content:
    """Return what a page says, as said of its own URL."""
    assert content.alias
    drops = [*content.drops, Drop(WRONG_CANONICAL, content.alias)]
    own = renamed(content, content.alias, url)
    return replace(own, alias=None, wrong_canonical=content.alias, drops=drops)


def renamed(content: Content, old: str, new: str) -> Content:
    """Return a page's content with another IRI for its main entity."""
    statements = [
        Statement(f"<{new}>", *each[1:]) if each.precedence == Precedence.OWN else each
        for each in content.statements or ()
    ]
    entities = [
        (new if iri == old and main else iri, kind, main) for iri, kind, main in content.entities
    ]
    return replace(content, statements=statements, entities=entities)
