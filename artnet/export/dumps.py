"""A store written to a file."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import BinaryIO

from artnet.export.formats import SHEETS
from artnet.graph.dataset import Dataset, prefixes
from artnet.graph.streams import Sorted, union
from artnet.rdf import syntaxes
from artnet.rdf.ntriples import Quad, Triple, encode
from artnet.rdf.terms import Literal
from artnet.rdf.vocabulary import PROV, XSD
from artnet.store import Store


def export(
    store: Store,
    file: BinaryIO,
    form: str,
    *,
    inferred: bool = False,
    fetch_times: bool = False,
    table: str | None = None,
    at: int | None = None,
) -> list[str]:
    """Write the graph, sorted and in level memory. Return any notes for the user."""
    dataset = Dataset(store, at)
    times = Sorted(_fetch_times(store) if fetch_times else ())
    if form == "nq":
        write(file, syntaxes.lines(union(dataset.quads(inferred=inferred), times)))
        return []
    triples = dataset.triples(inferred=inferred)
    if fetch_times:
        triples = union(triples, (Triple(*quad[:3]) for quad in times))
    if form in SHEETS:
        from artnet.export.sheets import write_sheets

        chosen = triples if inferred or fetch_times else None
        return write_sheets(store, file, form, table, dataset.revision, chosen)
    write(file, syntaxes.WRITERS[form](triples, prefixes(store)))
    return []


def write(file: BinaryIO, pieces: Iterable[str]) -> None:
    """Write pieces of text as UTF-8, many at a time."""
    pieces = iter(pieces)
    while text := "".join(islice(pieces, 500)):
        file.write(text.encode())


def _fetch_times(store: Store) -> Iterator[Quad]:

    for page in store.pages.read():
        moment = datetime.fromtimestamp(page.fetched_at or 0, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        time = encode(Literal(moment, XSD.dateTime))
        yield Quad(f"<{page.url}>", encode(PROV.generatedAtTime), time, f"<{page.url}>")
