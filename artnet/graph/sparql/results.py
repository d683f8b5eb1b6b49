"""The result of a query, as rows or in one of the standard formats."""

import re
import weakref
from collections.abc import Iterator, Mapping
from tempfile import SpooledTemporaryFile

import pyoxigraph
from pyoxigraph import QueryResultsFormat, QuerySolutions, RdfFormat

from artnet.graph.sparql.layout import to_triple
from artnet.graph.streams import Sorted
from artnet.rdf.ntriples import Triple, decode
from artnet.rdf.syntaxes import WRITERS
from artnet.rdf.terms import Blank, Iri, Literal, Term
from artnet.rdf.vocabulary import XSD

RESULT_TYPES = (
    "application/sparql-results+json",
    "application/sparql-results+xml",
    "text/csv",
    "text/tab-separated-values",
)
GRAPH_TYPES = {
    "text/turtle": "ttl",
    "application/n-triples": "nt",
    "application/ld+json": "jsonld",
    "application/rdf+xml": "rdf",
}

_NOT_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")


class Answer:
    """What a query gave. A large one waits in a temporary file."""

    def __init__(self, form: str, prefixes: Mapping[str, str]) -> None:
        self.form = form
        """``select``, ``ask``, or ``graph`` for CONSTRUCT and DESCRIBE."""
        self.truncated = False
        """Whether rows past the limit were left out."""
        self.lines = SpooledTemporaryFile(8 << 20)  # noqa: SIM115
        """SPARQL results as TSV, or N-Triples."""
        self._prefixes = prefixes
        weakref.finalize(self, self.lines.close)

    @property
    def media_types(self) -> tuple[str, ...]:
        """The formats that it can be written in, the usual one first."""
        return tuple(GRAPH_TYPES) if self.form == "graph" else RESULT_TYPES

    def table(self) -> tuple[list[str], Iterator[list[Term | None]]]:
        """Return the names of the columns, and the rows, in which None is an unbound value."""
        if self.form == "graph":
            return list(Triple._fields), (list(map(decode, each)) for each in self._triples())
        results = self._results()
        if not isinstance(results, QuerySolutions):
            return ["answer"], iter([[Literal("true" if results else "false", XSD.boolean)]])
        return [each.value for each in results.variables], self._rows(results)

    def pieces(self, media_type: str) -> Iterator[bytes]:
        """Yield the answer in one of its ``media_types``."""
        if (form := GRAPH_TYPES.get(media_type, "")) in WRITERS:
            yield from map(str.encode, WRITERS[form](self._triples(), self._prefixes))
            return
        if form:
            data = pyoxigraph.serialize(self._quads(), format=RdfFormat.RDF_XML)
        else:
            data = self._results().serialize(format=QueryResultsFormat.from_media_type(media_type))
        assert data is not None
        yield _NOT_IN_XML.sub("\ufffd".encode(), data) if media_type.endswith("xml") else data

    def _rows(self, results: QuerySolutions) -> Iterator[list[Term | None]]:
        """As a method, this keeps the answer and its file alive while the rows are read."""
        for row in results:
            yield list(map(_term, row))

    def _results(self) -> QuerySolutions | pyoxigraph.QueryBoolean:
        self.lines.seek(0)
        return pyoxigraph.parse_query_results(self.lines, QueryResultsFormat.TSV)

    def _quads(self) -> Iterator[pyoxigraph.Quad]:
        self.lines.seek(0)
        return pyoxigraph.parse(self.lines, RdfFormat.N_TRIPLES)

    def _triples(self) -> Sorted[Triple]:
        return Sorted(map(to_triple, self._quads()))


def _term(value: object) -> Term | None:
    if isinstance(value, pyoxigraph.NamedNode):
        return Iri(value.value)
    if isinstance(value, pyoxigraph.BlankNode):
        return Blank(value.value)
    if isinstance(value, pyoxigraph.Literal):
        plain = value.language or value.datatype.value == XSD.string
        return Literal(value.value, None if plain else value.datatype.value, value.language)
    return None if value is None else Literal(f"<<( {value} )>>")
