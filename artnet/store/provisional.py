"""Provisional statements, which the graph hides while an entity's own page has a value."""

from collections.abc import Collection

from artnet.extraction.statements import Precedence
from artnet.store.database import Section, marks


class Provisional(Section):
    def pages(self, pairs: Collection[tuple[str, str]]) -> set[str]:
        """Return the pages that offer a value for any of some encoded subjects and predicates."""
        predicates = list({predicate for _, predicate in pairs})
        sql = f"""
            SELECT COALESCE(a.entity, t.subject), t.predicate, p.url
            FROM triples t JOIN pages p ON p.id = t.page
            LEFT JOIN aliases a ON a.address = t.subject AND a.removed IS NULL
            WHERE t.precedence IN ({Precedence.PROVISIONAL:d}, {Precedence.RECORD:d})
            AND t.predicate IN ({marks(predicates)})"""
        rows = self.db.stream(sql, predicates) if pairs else ()
        return {url for subject, predicate, url in rows if (subject, predicate) in pairs}
