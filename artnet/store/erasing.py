"""Erasing pages from a store, with their history and what other pages say of them."""

from collections.abc import Iterable, Sequence

from artnet.store.database import KEY_LENGTH, Section, atomic, key, next_revision
from artnet.store.forgotten import Forgotten, add_forgotten
from artnet.store.held_changes import HeldChanges
from artnet.store.pages import Pages
from artnet.store.runs import Runs
from artnet.store.selecting import UrlSelector
from artnet.store.state import ERASURES, Values

_PAGE_TABLES = ("triples", "entities", "links", "texts", "drops", "held_changes")
_STRATEGY_MODEL = "focus.model"


class Eraser(Section):
    """Deletes rows. Their bytes leave the disk with ``Database.reclaim``."""

    def pages(self, selectors: Sequence[UrlSelector]) -> dict[int, str]:
        """Return the chosen pages by id, with their other addresses, parts and following pages."""
        select = "SELECT id, url FROM pages WHERE"
        found: dict[int, str] = {}
        if patterns := [selector for selector in selectors if selector.regex]:
            rows = self.db.stream("SELECT id, url FROM pages")
            found = {page: url for page, url in rows if any(p.matches(url) for p in patterns)}
        named = level = [selector.url for selector in selectors if selector.url]
        # The content of a page that redirects is at the target.
        while level:
            rows = self.db.among("SELECT id, url, alias FROM pages WHERE url IN ({})", level)
            new = [row for row in rows if row[0] not in found]
            found.update(row[:2] for row in new)
            level = [target for _, _, target in new if target]
        ids, urls = list(found), [*found.values(), *named]
        while urls:
            related = {
                *self.db.among(f"{select} alias IN ({{}})", urls),
                *self.db.among(f"{select} about IS NOT NULL AND parent IN ({{}})", ids),
                *self.db.among(f"{select} chain IN ({{}})", ids),
            }
            more = {page: url for page, url in related if page not in found}
            found |= more
            ids, urls = list(more), list(more.values())
        return dict(sorted(found.items()))

    @atomic
    def erase(self, selectors: Sequence[UrlSelector]) -> int:
        """Erase the chosen pages, and keep them from being fetched again. Return how many."""
        db, state = self.db, Values(self.db)
        Runs(db).lock_out_crawls()
        revision = next_revision(db)
        pages = self.pages(selectors)
        ids, urls = list(pages), {*pages.values(), *(s.url for s in selectors if s.url)}
        add_forgotten(
            db,
            [url for url in urls if not any(s.regex and s.matches(url) for s in selectors)],
            [selector.regex.pattern for selector in selectors if selector.regex],
        )
        # A strategy's model and its notes on links hold words from the pages that it has seen.
        db.execute("DELETE FROM state WHERE key = ?", (_STRATEGY_MODEL,))
        for page in ids:
            linked = [url for url, _ in Pages(db).links(page)]
            sql = "UPDATE pages SET notes = NULL WHERE notes IS NOT NULL AND url IN ({})"
            db.execute_among(sql, linked)
        for table in _PAGE_TABLES:
            db.execute_among(f"DELETE FROM {table} WHERE page IN ({{}})", ids)
        db.execute_among("DELETE FROM pages WHERE id IN ({})", ids)
        db.execute(
            "UPDATE pages SET parent = NULL WHERE parent IS NOT NULL "
            "AND NOT EXISTS (SELECT 1 FROM pages p WHERE p.id = pages.parent)"
        )
        sql = "UPDATE pages SET wrong_canonical = NULL WHERE wrong_canonical IN ({})"
        db.execute_among(sql, list(urls))
        self._erase_mentions({f"<{url}>" for url in urls} | self._subjects(selectors))
        state.set(ERASURES, [*state.get(ERASURES, []), revision])
        return len(pages)

    def _subjects(self, selectors: Iterable[UrlSelector]) -> set[str]:
        """Return the subjects that a pattern matches. Not all of them are pages of the store."""
        if not (patterns := [selector for selector in selectors if selector.regex]):
            return set()
        rows = self.db.stream("SELECT DISTINCT subject FROM triples WHERE subject < '_'")
        return {term for (term,) in rows if any(each.matches(term[1:-1]) for each in patterns)}

    def _erase_mentions(self, subjects: set[str]) -> None:
        db, terms = self.db, sorted(subjects)
        keys = [term[:KEY_LENGTH] for term in terms]
        sql = f"SELECT id, subject, object FROM triples WHERE {key('subject')} IN ({{}})"
        rows = [row for row in db.among(sql, keys) if row[1] in subjects]
        nested = sql.replace("WHERE", "WHERE root_subject IS NOT NULL AND")
        while rows:
            db.execute_among("DELETE FROM triples WHERE id IN ({})", [row[0] for row in rows])
            rows = list(db.among(nested, [row[2] for row in rows if row[2][0] == "_"]))
        db.many(
            f"DELETE FROM entities WHERE {key('entity')} = {key('?')} AND entity = ?",
            [(term, term) for term in terms],
        )
        for table, columns in (
            ("aliases", ("address", "entity")),
            ("decisions", ("first", "second")),
        ):
            for column in columns:
                db.execute_among(f"DELETE FROM {table} WHERE {column} IN ({{}})", terms)
        HeldChanges(db).rewrite(Forgotten(db).censor)
