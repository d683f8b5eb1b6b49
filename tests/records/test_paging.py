"""Listings and APIs through a whole crawl, and through the revisits after it."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest

import artnet
from support.server import Reply
from support.simulation import Simulation

SITE = "http://shop.example"
DAY = 86_400
BOOK = {
    "each": {"json": "items"},
    "id": {"json": "@", "template": "urn:book:{}"},
    "fields": {"schema:position": {"json": "@"}},
}
CURSOR = {"json": "next", "parameter": "after"}


class Api:
    """Three books a page. Cursors expire when `epoch` changes."""

    def __init__(self, count):
        self.books, self.epoch, self.instead = list(range(count)), 0, {}

    def __call__(self, url):
        if urlsplit(url).path != "/api":
            return Reply("", 404)
        query = {name: values[0] for name, values in parse_qs(urlsplit(url).query).items()}
        epoch, _, start = query.get("after", f"{self.epoch}-0").partition("-")
        start = 3 * (int(query["page"]) - 1) if "page" in query else int(start)
        if int(epoch) != self.epoch:
            return Reply("", 410)
        following = f"{self.epoch}-{start + 3}" if self.books[start + 3 :] else None
        body = self.instead.get(start, {"items": self.books[start : start + 3], "next": following})
        headers = {"Content-Type": "application/json", "ETag": '"1"'}
        return body if isinstance(body, Reply) else Reply(json.dumps(body), headers=headers)


@pytest.fixture
def crawling(monkeypatch, tmp_path):
    def start(web, **host):
        host = {"base_url": SITE, "delay": 0, **host}
        return Simulation(monkeypatch, tmp_path / "a.db", web, host)

    return start


@pytest.fixture
def paged(crawling):
    def start(api, next=CURSOR, pattern="/api"):
        source = {"pattern": pattern, "revisit": "1d", "next": next, "records": {"book": BOOK}}
        return crawling(api, seeds="/api", sources=[source])

    return start


def triples(simulation):
    with artnet.open_store(simulation.store) as store:
        return {tuple(map(str, triple)) for triple in store.triples()}


def books(simulation):
    return sorted(int(o) for _, p, o in triples(simulation) if p.endswith("position"))


def revisit(simulation, after=2 * DAY, **options):
    simulation.now += after
    simulation.log.clear()
    return simulation.crawl(**options)


@pytest.mark.parametrize("pattern", ["/api", r"/api(\?.*)?"])
def test_new_cursors_replace_the_old_and_no_record_is_missing_meanwhile(paged, pattern):
    api = Api(10)
    simulation = paged(api, pattern=pattern)
    simulation.crawl()
    assert (books(simulation), len(simulation.paths)) == (list(range(10)), 4)
    api.epoch, api.books = 1, [*range(1, 8), 11]
    revisit(simulation, pages=2)
    assert set(books(simulation)) >= set(range(1, 10))
    simulation.crawl()
    assert books(simulation) == api.books
    assert simulation.paths == ["/api", "/api?after=1-3", "/api?after=1-6"]
    revisit(simulation, after=60)
    assert not simulation.paths


def test_a_record_that_moves_to_the_next_page_changes_nothing(paged):
    api = Api(8)
    simulation = paged(api)
    simulation.crawl()
    before = triples(simulation)
    api.books.insert(0, 99)
    revisit(simulation)
    assert triples(simulation) == before | {("urn:book:99", "http://schema.org/position", "99")}
    assert len(simulation.paths) == 3


@pytest.mark.parametrize(
    ("beyond", "requests"),
    [({"items": []}, 4), (Reply("", 404), 4), ({"items": [6]}, 4), ({"items": [0, 1, 2]}, 5)],
    ids=["empty", "missing", "the last again", "the first again"],
)
def test_counting_ends_however_the_site_answers_past_its_end(paged, beyond, requests):
    api = Api(7)
    api.instead = dict.fromkeys(range(9, 99), beyond)
    simulation = paged(api, {"parameter": "page", "step": 1})
    simulation.crawl()
    assert (books(simulation), len(simulation.paths)) == (list(range(7)), requests)


def test_a_repeated_cursor_ends_the_paging_and_so_do_endless_new_ones(paged):
    api = Api(99)
    api.instead = {6: {"items": [6], "next": "0-3"}}
    simulation = paged(api)
    simulation.crawl()
    assert len(simulation.paths) == 3
    api.instead = {n: {"items": [6], "next": f"0-{n + 1}"} for n in range(6, 999)}
    revisit(simulation)
    assert 20 < len(simulation.paths) < 30


@pytest.mark.parametrize(
    "trouble",
    [Reply("", 500), Reply("", 410), {"error": "rate limit"}, {"items": [], "next": None}],
    ids=["500", "410", "error", "empty"],
)
def test_a_bad_page_in_the_middle_withdraws_nothing(paged, trouble):
    api = Api(30)
    simulation = paged(api)
    simulation.crawl()
    api.epoch, api.instead = 1, {3: trouble}
    revisit(simulation)
    assert books(simulation) == list(range(30))
    api.instead, api.books = {}, list(range(29))
    revisit(simulation, after=7200)
    assert books(simulation) == api.books


def test_a_changed_rule_reads_each_page_once_more(paged):
    simulation = paged(Api(9))
    simulation.crawl()
    source = {
        "pattern": "/api",
        "next": CURSOR,
        "records": {"book": BOOK | {"type": "schema:Book"}},
    }
    simulation.describe({"base_url": SITE, "delay": 0, "seeds": "/api", "sources": [source]})
    revisit(simulation, after=60)
    assert len(simulation.paths) == 3
    assert sum(o.endswith("Book") for *_, o in triples(simulation)) == 9


def test_a_detail_page_wins_over_its_record_and_links_lead_to_its_id(crawling):
    offer = {"css": "p", "fields": {"schema:price": "b"}}
    fields = {"schema:name": "h1", "schema:offers": offer}
    web = {
        f"{SITE}/": "".join(
            f"<li><a href=/p/{n}><h1>Short {n}</h1></a><p><b>{n}</b></p><i>red</i></li>"
            for n in (1, 2)
        ),
        f"{SITE}/p/1": "<h1 data-sku=a>Long 1</h1><p><b>10</b></p>",
    }
    record = {"each": "li", "id": "a", "fields": fields | {"schema:color": "i"}}
    sku = {"css": "h1", "attr": "data-sku", "template": "urn:sku:{}"}
    simulation = crawling(
        web,
        sources=[{"pattern": "/", "records": {"product": record}}],
        entities={"product": {"pattern": "/p/.*", "id": sku, "fields": fields}},
    )
    simulation.crawl()
    said = {(s, p.rpartition("/")[2], o) for s, p, o in triples(simulation)}
    assert {each for each in said if each[1] in ("name", "color")} == {
        ("urn:sku:a", "name", "Long 1"),
        ("urn:sku:a", "color", "red"),
        (f"{SITE}/p/2", "name", "Short 2"),
        (f"{SITE}/p/2", "color", "red"),
    }
    assert sorted(o for _, p, o in said if p == "price") == ["10", "2"]


def test_an_entitys_following_pages_describe_it_until_they_are_gone(crawling):
    def page(actor, more):
        link = f"<a rel=next href='?p={more}'>more</a>" if more else ""
        return f"<h1>M</h1><li>{actor}</li><p><b>8</b></p>{link}"

    film = f"{SITE}/film/1"
    web = {film: page("A", 2), f"{film}?p=2": page("B", 3), f"{film}?p=3": "<li>C</li>"}
    fields = {
        "schema:name": {"css": "h1", "required": True},
        "schema:actor": "li",
        "schema:aggregateRating": {"css": "p", "fields": {"schema:ratingValue": "b"}},
    }
    kind = {"pattern": "/film/.*", "revisit": "1d", "next": "a[rel=next]", "fields": fields}
    simulation = crawling(web, seeds="/film/1", entities={"film": kind})
    simulation.crawl()
    assert sorted(o for s, p, o in triples(simulation) if (s, p[-5:]) == (film, "actor")) == [
        *"ABC"
    ]
    assert len(triples(simulation)) == 6
    web[f"{film}?p=2"] = page("B", None)
    revisit(simulation)
    assert len(triples(simulation)) == 5
