"""What pages say, as they said it, for an index that follows the store a few pages at a time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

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

    def texts(self, pages: Sequence[int]) -> dict[int, str]:
        """Return the kept texts of those pages that have one."""
        return dict(self.db.among("SELECT page, text FROM texts WHERE page IN ({})", pages))
