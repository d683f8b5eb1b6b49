"""The feed exporters, under the path that Scrapy projects name in ``FEED_EXPORTERS``."""

from artnet.scrapy_ext.exporters import (
    JsonLdExporter,
    NQuadsExporter,
    NTriplesExporter,
    TurtleExporter,
)

__all__ = ["JsonLdExporter", "NQuadsExporter", "NTriplesExporter", "TurtleExporter"]

# Tracebacks and Scrapy's log then show the public path.
for _exporter in (JsonLdExporter, NQuadsExporter, NTriplesExporter, TurtleExporter):
    _exporter.__module__ = __name__
del _exporter
