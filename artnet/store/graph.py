"""The graph that the pages make together, as it is now or was at any revision.

Aliases are rewritten to their entity's IRI, and provisional statements give way. Reading several
streams at one revision gives one consistent graph, whatever a crawl does meanwhile.
"""

from collections.abc import Iterator, Sequence

from artnet.extraction.statements import Precedence
from artnet.rdf.ntriples import Quad, Triple
from artnet.store.database import Section, marks

_SUBJECT = "COALESCE(s.entity, t.subject)"
_OBJECT = "COALESCE(o.entity, t.object)"
_GRAPH = "'<' || p.url || '>'"


class Graph(Section):
    def revision(self) -> int:
        """Return the latest revision: a time in microseconds, or 0 for an empty store."""
        return int(self.db.value("SELECT revision FROM clock"))

    def triples(self, at: int | None = None, *, predicates: Sequence[str] = ()) -> Iterator[Triple]:
        """Yield the triples, sorted and each once; all, or those of some encoded predicates."""
        source = self._source(at, predicates)
        sql = f"SELECT DISTINCT {_SUBJECT}, t.predicate, {_OBJECT} {source} ORDER BY 1, 2, 3"
        return map(Triple._make, self.db.stream(sql, predicates))

    def quads(self, at: int | None = None, *, predicates: Sequence[str] = ()) -> Iterator[Quad]:
        """Yield the triples with the page that said each, sorted and each once."""
        sql = f"SELECT DISTINCT {self._quads(at, predicates)} ORDER BY 1, 2, 3, 4"
        return map(Quad._make, self.db.stream(sql, predicates))

    def by_page(
        self,
        at: int | None = None,
        *,
        since: int | None = None,
        predicates: Sequence[str] = (),
    ) -> Iterator[Quad]:
        """Yield quads with each page's together, which needs no sorting and may repeat a quad.

        With ``since``, only pages that changed after that revision.
        """
        sql = f"SELECT {self._quads(at, predicates)}"
        if since is not None:
            sql += f" AND t.page IN (SELECT id FROM pages WHERE revision > {int(since)})"
        return map(Quad._make, self.db.stream(f"{sql} ORDER BY t.page", predicates))

    def said_by(self, urls: Sequence[str], at: int | None = None) -> Iterator[Quad]:
        """Yield the quads of the pages with these URLs."""
        sql = f"SELECT DISTINCT {self._quads(at, ())} AND p.url IN ({{}}) ORDER BY 4, 1, 2, 3"
        return map(Quad._make, self.db.among(sql, urls))

    def aliases(self, at: int | None = None) -> Iterator[tuple[str, str]]:
        """Yield each other address of an entity and that entity's IRI, both encoded."""
        sql = f"SELECT address, entity FROM aliases a WHERE {_holds('a', at)} ORDER BY 1"
        return ((address, entity) for address, entity in self.db.stream(sql))

    def aliases_of_run(self, run: int) -> Iterator[tuple[str, str]]:
        """Yield the aliases of the pages that one run visited, as :meth:`aliases` does."""
        sql = (
            "SELECT address, entity FROM pages JOIN aliases ON address = '<' || url || '>' "
            "WHERE alias IS NOT NULL AND run = ? AND removed IS NULL ORDER BY 1"
        )
        return ((address, entity) for address, entity in self.db.stream(sql, (run,)))

    def changed_aliases(self, since: int) -> list[tuple[str, str]]:
        """Return the aliases that began or ended after a revision.

        What any page says of either term may read differently since, though that page is unchanged.
        """
        sql = "SELECT DISTINCT address, entity FROM aliases WHERE added > ? OR removed > ?"
        return [(address, entity) for address, entity in self.db.rows(sql, (since, since))]

    def entity(self, url: str) -> str:
        """Return the IRI of the entity that a normalised URL leads to."""
        sql = "SELECT entity FROM aliases WHERE address = ? AND removed IS NULL"
        found = self.db.value(sql, (f"<{url}>",))
        return found[1:-1] if found else url

    def _quads(self, at: int | None, predicates: Sequence[str]) -> str:
        source = self._source(at, predicates, "JOIN pages p ON p.id = t.page")
        return f"{_SUBJECT}, t.predicate, {_OBJECT}, {_GRAPH} {source}"

    def _source(self, at: int | None, predicates: Sequence[str], join: str = "") -> str:
        own = (
            "JOIN triples own ON own.page = home.id AND own.predicate = t.predicate "
            f"AND own.standing = {Precedence.OWN:d} AND {_holds('own', at)}"
        )
        return f"""
            FROM triples t {join}
            LEFT JOIN aliases s ON s.address = t.subject AND {_holds("s", at)}
            LEFT JOIN aliases o ON o.address = t.object AND {_holds("o", at)}
            WHERE {_holds("t", at)}
            {f"AND t.predicate IN ({marks(predicates)})" if predicates else ""}
            AND (t.standing > {Precedence.PROVISIONAL:d} OR (
                NOT EXISTS (SELECT 1 FROM pages home {own} WHERE home.url = {_bare(_SUBJECT)})
                AND NOT EXISTS (
                    SELECT 1 FROM aliases a JOIN pages home ON home.url = {_bare("a.address")} {own}
                    WHERE a.entity = {_SUBJECT} AND {_holds("a", at)})))"""


def _holds(row: str, at: int | None) -> str:
    if at is None:
        return f"{row}.removed IS NULL"
    return f"{row}.added <= {at:d} AND ({row}.removed IS NULL OR {row}.removed > {at:d})"


def _bare(iri: str) -> str:
    return f"substr({iri}, 2, length({iri}) - 2)"
