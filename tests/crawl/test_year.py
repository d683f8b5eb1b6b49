"""A year in the life of a site of 1,000 pages: outages, redesigns, real changes and kills."""

import random
from itertools import cycle
from types import SimpleNamespace

import pytest

from artnet.network.model import DAY
from artnet.store import open_store
from artnet.store.compacting import Compactor
from support.crawls import host
from support.server import Reply, html, links, redirect
from support.simulation import SILENCE, Simulation

SITE = "http://shop.example"
OUTAGES = [
    lambda path: html("<h1>Chyba při navazování spojení s databází</h1>"),
    lambda path: html("<h1>Hned jsme zpět</h1>", '<meta name="robots" content="noindex">'),
    lambda path: Reply('{"error": "rate limit"}', 200, {"Content-Type": "application/json"}),
    lambda path: html('<div id="app"></div>'),
    lambda path: f"<b>Fatal error</b>: no connection while serving {path}",
    lambda path: Reply("", 404),
    lambda path: Reply("", 503),
    lambda path: SILENCE,
    lambda path: html("<h1>Pause</h1>") if path == "/pause" else redirect("/pause", 302),
]


class Shop:
    def __init__(self, chance):
        self.chance, self.outage, self.price_class, self.made = chance, None, "price", 0
        self.things = {}
        for _ in range(1000):
            self.add()

    def add(self):
        self.made += 1
        self.things[f"/film/{self.made}"] = {"name": f"Thing {self.made}", "price": "10"}

    def live(self, days):
        """Prices change, things are renamed, sell out, go and come."""
        for path in self.chance.sample(sorted(self.things), 6 * days):
            match self.chance.randrange(6):
                case 0:
                    del self.things[path]
                    self.add()
                case 1:
                    self.things[path]["name"] = f"Thing {path} {self.chance.random():.6f}"
                case 2:
                    self.things[path]["price"] = None
                case _:
                    self.things[path]["price"] = str(self.chance.randrange(100))

    def __call__(self, url):
        path = url.removeprefix(SITE)
        if path == "/robots.txt":
            return ""
        if self.outage:
            return self.outage(path)
        if path == "/":
            return html(f"<h1>Shop</h1>{links(*self.things)}")
        if (thing := self.things.get(path)) is None:
            return Reply("", 404)
        price = f"<p class={self.price_class}>{thing['price']}" if thing["price"] else ""
        return html(f"<h1>{thing['name']}</h1><p class=sku>{path}<p class=by>Acme{price}")

    def truth(self):
        return {
            (f"<{SITE}{path}>", f"<http://schema.org/{name}>", f'"{value}"')
            for path, thing in self.things.items()
            for name, value in thing.items()
            if value
        }

    def network(self):
        selectors = {"name": "h1", "sku": ".sku", "brand": ".by", "price": f".{self.price_class}"}
        fields = {f"schema:{name}": {"css": css} for name, css in selectors.items()}
        site = SimpleNamespace(url=f"{SITE}/")
        sources = [{"pattern": "/", "revisit": "7d"}]
        return host(site, sources=sources, tags=False, film={"fields": fields, "revisit": "28d"})


@pytest.mark.slow
def test_no_outage_changes_the_graph_every_real_change_arrives_and_the_size_is_level(
    monkeypatch, tmp_path
):
    chance = random.Random(19)
    shop = Shop(chance)
    crawl = Simulation(monkeypatch, tmp_path / "store.db", shop, shop.network())

    def graph():
        with open_store(crawl.store) as store:
            return set(store.graph.triples())

    def visit(days):
        crawl.now += days * DAY
        crawl.crawl(requests=chance.randrange(1, 400))  # Killed, unless it ends first.
        crawl.crawl()

    visit(0)
    sizes, outages = [], cycle(OUTAGES)
    for month in range(12):
        shop.live(30)
        before = graph()
        if month in (4, 9):
            shop.price_class += "-new"
            visit(28)
            prices = {triple for triple in before if triple[1].endswith("price>")}
            assert {t for t in prices if t[0][len(SITE) + 1 : -1] in shop.things} <= graph()
            crawl.describe(shop.network())  # Its keeper mends the rule.
        else:
            shop.outage = next(outages)
            for days in (28, 1):
                visit(days)
                assert graph() == before, month
            shop.outage = None
        visit(1)
        visit(1)
        assert {t for t in graph() if t[1].endswith(("name>", "price>"))} == shop.truth(), month
        with open_store(crawl.store) as store:
            Compactor(store.db).drop_history(int((store.db.now() - 20 * DAY) * 1e6))
            store.db.reclaim()
        sizes.append((tmp_path / "store.db").stat().st_size)
    assert max(sizes[-3:]) < 1.15 * max(sizes[1:4]), sizes
