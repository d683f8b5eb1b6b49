"""Which pages describe which entities."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from artnet.store.database import KEY_LENGTH, Row, Section, holds, key

_IRI = "COALESCE(a.entity, e.entity)"


class Description(NamedTuple):
    """One page's account of one entity."""

    entity: str
    """Its IRI, with aliases followed."""
    url: str
    kind: str
    main: bool
    """The page is about it, and does not only list it."""


class Entities(Section):
    """Reads the relation between pages and entities, now or at a revision."""

    def all(self, at: int | None = None) -> Iterator[Description]:
        """Yield every description, by entity, and an entity's own pages first."""
        return map(_description, self.db.stream(f"{_select(at)} ORDER BY 1, 4 DESC, 2"))

    def kinds(self, at: int | None = None) -> Iterator[tuple[str, str, bool]]:
        """Yield each entity's IRI, a kind that it has, and whether it has that as a record."""
        sql = f"SELECT DISTINCT {_IRI}, e.kind, e.main {_source(at)}"
        return ((iri[1:-1], kind, not main) for iri, kind, main in self.db.stream(sql))

    def described_by(self, url: str, at: int | None = None) -> list[Description]:
        """Return the entities of a page, its main one first."""
        sql = f"{_select(at)} AND p.url = ? ORDER BY 4 DESC, 1"
        return list(map(_description, self.db.rows(sql, (url,))))

    def pages_of(self, iri: str, at: int | None = None) -> list[Description]:
        """Return the pages that describe an entity: its own, then its parts, then listings."""
        sql = f"SELECT address FROM aliases a WHERE entity = ? AND {holds('a', at)}"
        names = [f"<{iri}>", *(address for (address,) in self.db.rows(sql, (f"<{iri}>",)))]
        sql = f"{_select(at, ', p.about IS NOT NULL')} AND {key('e.entity')} IN ({{}})"
        rows = self.db.among(sql, [name[:KEY_LENGTH] for name in names])
        ordered = sorted(rows, key=lambda row: (not row[3], row[4], row[1]))
        return [_description(row) for row in ordered if row[0] == f"<{iri}>"]

    def counts(self, run: int | None = None) -> Counter[tuple[str, str]]:
        """Return how many entities each host has of each kind: in all, or on a run's pages."""
        rows = self.db.rows(
            f"SELECT origin, e.kind, COUNT(DISTINCT {_IRI}) {_source(None, _HOST)} "
            f"{'' if run is None else f'AND p.run = {run:d}'} GROUP BY 1, 2"
        )
        return Counter({(origin, kind): count for origin, kind, count in rows})


_HOST = "JOIN hosts h ON h.id = p.host"


def _select(at: int | None, more: str = "") -> str:
    return f"SELECT {_IRI}, p.url, e.kind, e.main{more} {_source(at)}"


def _source(at: int | None, join: str = "") -> str:
    return f"""FROM entities e JOIN pages p ON p.id = e.page {join}
        LEFT JOIN aliases a ON a.address = e.entity AND {holds("a", at)} WHERE {holds("e", at)}"""


def _description(row: Row) -> Description:
    return Description(row[0][1:-1], row[1], row[2], bool(row[3]))
