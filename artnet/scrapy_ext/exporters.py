"""Feed exporters that stream RDF, from ArtNet's items or any other project's."""

import logging
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO, Self

from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter

from artnet.errors import InputError
from artnet.export.dumps import write
from artnet.files import replacing
from artnet.graph.streams import Sorted
from artnet.rdf import syntaxes
from artnet.rdf.files import read_rdf
from artnet.rdf.ntriples import Triple, encode
from artnet.rdf.vocabulary import OWL, PREFIXES
from artnet.scrapy_ext.items import ItemContext

logger = logging.getLogger(__name__)


class NTriplesExporter(BaseItemExporter):
    """Writes N-Triples."""

    def __init__(self, file: BinaryIO, *, crawler: Crawler | None = None, **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self._file = file
        self._crawler = crawler
        self._items = ItemContext.of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: BinaryIO, **options: Any) -> Self:
        return cls(file, crawler=crawler, **options)

    def export_item(self, item: Any) -> None:
        view = self._items.view(item)
        triples = dict.fromkeys(Triple(*statement[:3]) for statement in view.statements())
        self._write(triples, encode(view.page_url))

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
            self._dump(Triple(*line[:-1].split("\t")) for line in self._spool)

    def _dump(self, triples: Iterable[Triple]) -> None:
        write(self._file, syntaxes.WRITERS[self._form](Sorted(triples), PREFIXES))

    def _write(self, triples: Iterable[Triple], graph: str) -> None:
        self._spool.writelines("\t".join(triple) + "\n" for triple in triples)


class JsonLdExporter(TurtleExporter):
    """Writes JSON-LD, in the same way. Appending to a file makes one document of old and new."""

    _form = "jsonld"

    def _dump(self, triples: Iterable[Triple]) -> None:
        name = getattr(self._file, "name", None)
        if not (isinstance(name, str) and Path(name).is_file() and Path(name).stat().st_size):
            return super()._dump(triples)
        path = Path(name)
        try:
            earlier = [
                Triple(*map(str, quad.triple)) for quad in read_rdf(path, path.resolve().as_uri())
            ]
        except InputError as error:
            path, earlier = path.with_suffix(".new.jsonld"), []
            logger.error("Nothing can be appended to %s This run is written to %s.", error, path)
        with replacing(path) as self._file:
            return super()._dump(chain(earlier, triples))
