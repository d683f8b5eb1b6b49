"""In which run something was first stated. Within a run, the order of the pages plays no part."""

import sys
from bisect import bisect_right
from collections.abc import Collection

from artnet.extraction.statements import Precedence
from artnet.graph.stated import Stated
from artnet.rdf.ntriples import Quad
from artnet.store.database import KEY_LENGTH, holds, key


class Ages:
    """A lower number is an earlier run."""

    def __init__(self, stated: Stated) -> None:
        self._db = stated.store.db
        self._revision = stated.revision
        self._starts = [row[0] for row in self._db.rows("SELECT started_at FROM runs ORDER BY 1")]

    def of_entities(self, terms: Collection[str]) -> dict[str, int]:
        """Return when each was first described. One that no page describes counts as the latest."""
        sql = f"""SELECT subject, MIN(added) FROM triples WHERE {key("subject")} IN ({{}})
            AND precedence <> {Precedence.PROVISIONAL:d} AND added <= {self._revision:d}
            GROUP BY subject"""
        found: dict[str, int] = dict(
            self._db.among(sql, sorted({term[:KEY_LENGTH] for term in terms}))
        )
        return {term: self._run(found[term]) if term in found else sys.maxsize for term in terms}

    def of_value(self, quad: Quad) -> int:
        """Return since when a page has given a literal. A file's statements are the earliest."""
        sql = f"""SELECT MAX(t.added) FROM pages p JOIN triples t ON t.page = p.id
            WHERE p.url = ? AND t.predicate = ? AND t.object = ? AND {holds("t", self._revision)}"""
        return self._run(self._db.value(sql, (quad.graph[1:-1], quad.predicate, quad.object)) or 0)

    def _run(self, revision: int) -> int:
        return bisect_right(self._starts, revision / 1e6)
