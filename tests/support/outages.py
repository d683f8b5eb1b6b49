"""A simulated site of films, and the ways in which it can fail."""

from types import SimpleNamespace

from artnet.network.model import DAY
from artnet.store import open_store
from support.crawls import host
from support.server import Reply, html, links, redirect
from support.simulation import Simulation

SITE = "http://films.example"
FIELDS = {
    "schema:name": {"css": "h1"},
    "schema:datePublished": {"css": ".year"},
    "schema:director": {"css": ".by"},
    "schema:description": {"css": ".plot"},
}
NOINDEX = '<meta name="robots" content="noindex">'


def film(n, name=None, head="", year="year"):
    body = f"<h1>{name or f'Film {n}'}</h1><p class={year}>{1900 + n}<p class=by>Director {n}"
    return html(f"{body}<p class=plot>What happens in film {n}.", head)


class Films(Simulation):
    """A site of films that has been crawled once, and whose pages are all due."""

    def __init__(self, monkeypatch, folder, count=30, fields=FIELDS):
        self.urls = [f"{SITE}/film/{n}" for n in range(count)]
        described = host(SimpleNamespace(url=f"{SITE}/"), delay=1, film={"fields": fields})
        super().__init__(monkeypatch, folder / "store.db", {}, described)
        self.web[f"{SITE}/"] = links(*self.urls)
        self.show(film)
        self.crawl()
        self.first = self.graph()
        self.now += 400 * DAY
        self.log.clear()

    def show(self, page):
        self.web.update((url, page(n)) for n, url in enumerate(self.urls))

    def graph(self):
        with open_store(self.store) as store:
            return set(store.graph.triples())

    def held(self):
        with open_store(self.store) as store:
            return {change.url.removeprefix(SITE): change.reason for change in store.held.all()}

    def about(self, n):
        return {value for subject, _, value in self.graph() if subject == f"<{self.urls[n]}>"}


OUTAGES = {
    "database": lambda n: html("<h1>Error establishing a database connection</h1>"),
    "czech": lambda n: html(f"<h1>Omlouváme se</h1><p>Číslo chyby {n}", "<title>Porucha</title>"),
    "json": lambda n: Reply('{"error": "slow down"}', 200, {"Content-Type": "application/json"}),
    "noindex": lambda n: html("<h1>Brzy jsme zpět</h1>", NOINDEX),
    "shell": lambda n: html('<div id="root"></div><script src="/app.js"></script>'),
    "php": lambda n: f"<br /><b>Fatal error</b>: in /var/www/film.php on line {n}",
    "202": lambda n: Reply(film(n, "Please wait"), 202),
    "404": lambda n: Reply("", 404),
    "one film for all": lambda n: film(77),
    "redirect": lambda n: redirect("/udrzba"),
}
