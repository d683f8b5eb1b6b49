"""What pages say, as they said it, for an index that follows the store a few pages at a time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from artnet.extraction.statements import Precedence
from artnet.store.database import Section, marks


class Change(NamedTuple):
    """A page that was read or withdrawn. Changes are ordered by their first two values."""

    revision: int
    page: int
    entity: str
    title: str | None
    kind: str | None
    state: str


class ChangeFeed(Section):
    """Lists changed pages in order, and reads what they say."""

    def changes(self, revision: int, page: int, limit: int) -> list[Change]:
        """Return the first changes after the one with this revision and page."""
        sql = """SELECT revision, id, COALESCE(about, url), title, kind, state FROM pages
            WHERE revision >= ? AND (revision > ? OR id > ?) ORDER BY revision, id LIMIT ?"""
        return list(map(Change._make, self.db.rows(sql, (revision, revision, page, limit))))

    def statements(
        self, pages: Sequence[int], predicates: Sequence[str]
    ) -> Iterator[tuple[int, str, str, str, int]]:
        """Yield page, subject, predicate, object and precedence, with no alias rewritten."""
        sql = f"""SELECT page, subject, predicate, object, precedence FROM triples
            WHERE removed IS NULL AND predicate IN ({marks(predicates)}) AND page IN ({{}})"""
        return self.db.among(sql, pages, *predicates)

    def records(self, pages: Sequence[int]) -> list[tuple[int, str]]:
        """Return the page and the encoded IRI of each record."""
        sql = (
            "SELECT page, entity FROM entities WHERE removed IS NULL AND main = 0 AND page IN ({})"
        )
        return [(page, entity) for page, entity in self.db.among(sql, pages)]

    def record_literals(
        self, pages: Sequence[int], without: Sequence[str]
    ) -> Iterator[tuple[int, str, str, str]]:
        """Yield the page, record, predicate and literal of records' fields, nested ones too.

        The predicates in ``without`` are left out where they are the record's own.
        """
        sql = f"""SELECT page, COALESCE(root_subject, subject), predicate, object FROM triples
            WHERE removed IS NULL AND substr(object, 1, 1) = '"'
            AND precedence IN ({Precedence.RECORD:d}, {Precedence.PROVISIONAL:d})
            AND (root_subject IS NOT NULL OR predicate NOT IN ({marks(without)}))
            AND page IN ({{}}) ORDER BY id"""
        return self.db.among(sql, pages, *without)

    def texts(self, pages: Sequence[int]) -> dict[int, str]:
        """Return the kept texts of those pages that have one."""
        return dict(self.db.among("SELECT page, text FROM texts WHERE page IN ({})", pages))
