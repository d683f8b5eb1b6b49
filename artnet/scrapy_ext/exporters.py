"""Feed exporters that stream RDF, from ArtNet's items or any other project's."""

from collections.abc import Iterable
from tempfile import TemporaryFile
from typing import Any, BinaryIO, Self

from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter
from scrapy.settings import Settings

from artnet.export.dumps import write
from artnet.extraction.reading import Reading
from artnet.graph.streams import Sorted
from artnet.rdf import syntaxes
from artnet.rdf.ntriples import Triple, encode
from artnet.rdf.vocabulary import OWL, PREFIXES
from artnet.scrapy_ext.items import ItemTerms


class NTriplesExporter(BaseItemExporter):
    """Writes N-Triples."""

    def __init__(self, file: BinaryIO, *, crawler: Crawler | None = None, **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self._file = file
        self._crawler = crawler
        self._terms = ItemTerms(crawler.settings if crawler else Settings())

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: BinaryIO, **options: Any) -> Self:
        return cls(file, crawler=crawler, **options)

    def export_item(self, item: Any) -> None:
        if isinstance(item, Reading):
            graph, statements = f"<{item.address}>", item.statements
        else:
            subject, statements = self._terms.statements(item, [])
            graph = encode(subject)
        self._write(dict.fromkeys(Triple(*statement[:3]) for statement in statements), graph)

    def finish_exporting(self) -> None:
        """State each alias, since links to it were written before it was known to be one."""
        run = getattr(self._crawler and self._crawler.spider, "artnet_run", None)
        if run is not None and run.error is None:
            with run.guarded():
                for address, entity in run.store.graph.aliases_of_run(run.worker.run):
                    self._write([Triple(address, encode(OWL.sameAs), entity)], address)

    def _write(self, triples: Iterable[Triple], graph: str) -> None:
        write(self._file, syntaxes.lines(triples))


class NQuadsExporter(NTriplesExporter):
    """Writes N-Quads, in which the graph is the page that said it."""

    def _write(self, triples: Iterable[Triple], graph: str) -> None:
        write(self._file, syntaxes.lines((*triple, graph) for triple in triples))


class TurtleExporter(NTriplesExporter):
    """Writes Turtle when the crawl ends. Until then the triples wait on disk."""

    _form = "ttl"

    def start_exporting(self) -> None:
        self._spool = TemporaryFile("w+", encoding="utf-8", newline="\n")  # noqa: SIM115

    def finish_exporting(self) -> None:
        super().finish_exporting()
        with self._spool:
            self._spool.seek(0)
            triples = Sorted(Triple(*line[:-1].split("\t")) for line in self._spool)
            write(self._file, syntaxes.WRITERS[self._form](triples, PREFIXES))

    def _write(self, triples: Iterable[Triple], graph: str) -> None:
        self._spool.writelines("\t".join(triple) + "\n" for triple in triples)


class JsonLdExporter(TurtleExporter):
    """Writes JSON-LD, in the same way."""

    _form = "jsonld"
