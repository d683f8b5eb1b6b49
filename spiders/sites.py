"""The bundled sites, each as a spider of its own."""

from .network import NetworkSpider


class CsfdSpider(NetworkSpider):
    """Films, series and their creators, from ČSFD."""

    name = network = "csfd"


class DatabazeKnihSpider(NetworkSpider):
    """Books, stories and their authors, from Databáze knih."""

    name = network = "databazeknih"


class IsfdbSpider(NetworkSpider):
    """Titles, publications and their authors, from the Internet Speculative Fiction Database."""

    name = network = "isfdb"


class WikipediaSpider(NetworkSpider):
    """Films, series, books and their makers, from English Wikipedia's infoboxes."""

    name = network = "wikipedia"
