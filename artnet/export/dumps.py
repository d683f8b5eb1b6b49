"""A store written to a file."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import BinaryIO, TypeVar

from artnet.export.formats import DOCUMENTS, SHEETS, check_options
from artnet.graph.dataset import prefixes
from artnet.graph.merging import open_dataset
from artnet.graph.streams import Sorted, union
from artnet.rdf import syntaxes
from artnet.rdf.ntriples import Quad, Triple, encode
from artnet.rdf.terms import Literal
from artnet.rdf.vocabulary import ARTNET, PROV, XSD
from artnet.store import Store

_NODES = ARTNET["node:"]
_Statement = TypeVar("_Statement", Triple, Quad)


def export(
    store: Store,
    file: BinaryIO,
    form: str,
    *,
    inferred: bool = False,
    fetch_times: bool = False,
    merged: bool = False,
    guessed: bool = True,
    skolemise: bool = False,
    table: str | None = None,
    at: int | None = None,
) -> list[str]:
    """Write the graph, sorted and in level memory. Return any notes for the user."""
    check_options(
        form, inferred=inferred, fetch_times=fetch_times, merged=merged, skolemise=skolemise
    )
    dataset = open_dataset(store, at, merged=merged, guessed=guessed)
    if form in DOCUMENTS:
        from artnet.export.markdown import documents, json_lines, markdown

        pages = documents(store, dataset.revision, guessed=guessed)
        write(file, markdown(pages) if form == "markdown" else json_lines(pages))
        return []
    times = Sorted(_fetch_times(store) if fetch_times else ())
    if form == "nq":
        quads = union(dataset.quads(inferred=inferred), times)
        write(file, syntaxes.lines(Sorted(map(skolemised, quads)) if skolemise else quads))
        return dataset.warnings()
    derived = form not in SHEETS or inferred or fetch_times
    triples = dataset.triples(inferred=inferred) if derived else dataset.stated_triples()
    if fetch_times:
        triples = union(triples, (Triple(*quad[:3]) for quad in times))
    if skolemise:
        triples = iter(Sorted(map(skolemised, triples)))
    if form in SHEETS:
        from artnet.export.sheets import write_sheets

        notes = write_sheets(store, file, form, table, dataset.revision, triples)
        return notes + dataset.warnings() if derived or merged else notes
    write(file, syntaxes.WRITERS[form](triples, prefixes(store)))
    return dataset.warnings()


def skolemised(statement: _Statement) -> _Statement:
    """Replace each blank node by an IRI. A loader relabels blank nodes, and leaves IRIs alone."""
    if statement[0][0] != "_" and statement[2][0] != "_":
        return statement
    return type(statement)(*(f"<{_NODES}{t[2:]}>" if t[0] == "_" else t for t in statement))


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
