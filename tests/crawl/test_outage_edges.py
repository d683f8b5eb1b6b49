"""Change checks beside paging, duplicates, budgets, edited rules and stores of format 1."""

import json
from types import SimpleNamespace

import pytest

from artnet.network.model import DAY
from artnet.store import open_store
from support.crawls import host
from support.outages import FIELDS, NOINDEX, OUTAGES, SITE, Films, film
from support.server import Reply, html, links, redirect
from support.simulation import Simulation


@pytest.fixture
def films(monkeypatch, tmp_path):
    return lambda **options: Films(monkeypatch, tmp_path, **options)


class Site(Simulation):
    graph, held = Films.graph, Films.held


def sql(site, text):
    with open_store(site.store) as store:
        return store.db.write(lambda: store.db.rows(text))


def film_site(monkeypatch, tmp_path, web, **film_keys):
    described = host(SimpleNamespace(url=f"{SITE}/"), delay=1, film={"fields": FIELDS, **film_keys})
    return Site(monkeypatch, tmp_path / "s.db", web, described)


def as_json(value):
    return Reply(json.dumps(value), 200, {"Content-Type": "application/json"})


def api(monkeypatch, tmp_path, web, paging, seeds=("/api",)):
    book = {"each": {"json": "items[]"}, "id": {"json": "id"}}
    book["fields"] = {"schema:name": {"json": "title"}}
    source = {"pattern": r"/api\w*", "next": paging, "records": {"book": book}}
    described = {"base_url": f"{SITE}/", "delay": 1, "seeds": list(seeds), "sources": [source]}
    return Site(monkeypatch, tmp_path / "s.db", web, described)


def books(page):
    return [{"id": f"{page}-{n}", "title": f"Book {page} {n}"} for n in range(5)]


BAD = {
    "error": as_json({"error": "rate limit exceeded"}),
    "empty with error": as_json({"items": [], "error": "rate limit exceeded"}),
    "html": html("<h1>Error establishing a database connection</h1>"),
    "404": Reply("", 404),
}


@pytest.mark.parametrize(
    ("paging", "start", "bad"),
    [(p, 1, "404") for p in ("step", "cursor")]
    + [("cursor", 6, bad) for bad in BAD]
    + [("step", 2, bad) for bad in BAD if bad != "404"],  # There, a 404 is how a list ends.
)
def test_an_outage_that_begins_within_a_chain(monkeypatch, tmp_path, bad, start, paging):
    state = {"from": 99, "salt": "a"}

    def web(url):
        if "/api" not in url:
            return Reply("", 404)
        page = int(url.partition("=")[2].lstrip("ab") or 1)
        if page >= state["from"]:
            return BAD[bad]
        more = f"{state['salt']}{page + 1}" if page < 10 else None
        return as_json({"items": books(page) if page <= 10 else [], "more": more})

    rule = {"parameter": "page"} | ({"step": 1} if paging == "step" else {"json": "more"})
    site = api(monkeypatch, tmp_path, web, rule)
    site.crawl()
    first = site.graph()
    assert first
    site.now += 400 * DAY
    state.update({"from": start, "salt": "b"})
    site.crawl()
    assert len(site.graph()) == len(first)


def test_two_urls_of_one_film_are_renamed(monkeypatch, tmp_path):
    canonical = '<link rel="canonical" href="/film/9">'
    web = {f"{SITE}/film/{n}": film(n) for n in range(10)}
    twins = [f"{SITE}/film/9", f"{SITE}/film/9-slug"]
    web |= dict.fromkeys(twins, film(9, head=canonical))
    web[f"{SITE}/"] = links(*web)
    site = film_site(monkeypatch, tmp_path, web)
    site.crawl()
    site.now += 400 * DAY
    web |= dict.fromkeys(twins, film(9, "Renamed", head=canonical))
    for _ in range(10):
        site.crawl()
        site.now += 4 * DAY
    assert '"Renamed"' in {o for s, _, o in site.graph() if s == f"<{twins[0]}>"}


def test_format_1_pages_that_always_said_noindex(monkeypatch, tmp_path):
    web = {f"{SITE}/film/{n}": film(n, head=NOINDEX * (n < 12)) for n in range(30)}
    web[f"{SITE}/"] = links(*web)
    site = film_site(monkeypatch, tmp_path, web)
    site.crawl()
    sql(site, "UPDATE pages SET signature = NULL")
    site.now += 400 * DAY
    site.log.clear()
    run = site.crawl()
    assert (run.reason, len(site.paths), site.held()) == ("nothing is left to fetch", 31, {})


def test_format_1_unchanged_duplicates(monkeypatch, tmp_path):
    web = {f"{SITE}/film/{n}": film(5 if 5 <= n < 8 else n) for n in range(30)}
    web[f"{SITE}/"] = links(*web)
    site = film_site(monkeypatch, tmp_path, web)
    site.crawl()
    first = site.graph()
    sql(site, "UPDATE pages SET signature = NULL")
    site.now += 400 * DAY
    for _ in range(10):
        site.crawl()
        site.now += 4 * DAY
    assert len(site.graph()) == len(first)


@pytest.mark.parametrize("change", ["404", "field"])
def test_the_last_pages_really_change_and_all_are_due_daily(monkeypatch, tmp_path, change):
    web = {f"{SITE}/film/{n}": film(n) for n in range(30)}
    web[f"{SITE}/"] = links(*web)
    site = film_site(monkeypatch, tmp_path, web, revisit="12h")
    site.crawl()
    for n in (27, 28, 29):
        web[f"{SITE}/film/{n}"] = Reply("", 404) if change == "404" else film(n, year="x")
    for _ in range(3):
        site.now += DAY
        site.crawl()
    assert site.held() == {}


@pytest.mark.parametrize("restart", [True, False])
def test_watch_begun_on_an_empty_store_guards_new_pages(monkeypatch, tmp_path, restart):
    old, new = [f"/film/{n}" for n in range(5)], [f"/film/{n}" for n in range(5, 25)]

    def web(url):
        late = site.now > DAY
        if url == f"{SITE}/":
            return links(*old, *(new if late else ()))
        if "/film/" not in url:
            return Reply("", 404)
        return OUTAGES["database"](0) if late else film(int(url.rpartition("/")[2]))

    described = host(SimpleNamespace(url=f"{SITE}/"), delay=1, film={"fields": FIELDS})
    described["sources"] = [{"pattern": "/", "revisit": "25h"}]
    site = Site(monkeypatch, tmp_path / "s.db", web, described)
    if restart:
        site.crawl()
    site.crawl(watch=True, until=1.1 * DAY)
    assert site.times("/film/5")
    assert sum("Error" in o for *_, o in site.graph()) == 0


@pytest.mark.parametrize("outage", ["php", "named"])
def test_an_outage_just_after_a_field_was_added(films, outage):
    site = films()
    fields = FIELDS | {"schema:genre": {"css": ".genre"}}
    site.describe(host(SimpleNamespace(url=f"{SITE}/"), delay=1, film={"fields": fields}))
    site.show(OUTAGES.get(outage) or (lambda n: html(f"<h1>Chyba {n}</h1>")))
    site.crawl()
    assert len(site.first - site.graph()) == 0


@pytest.mark.parametrize("outage", ["404", "redirect to a film"])
def test_an_outage_that_begins_two_pages_before_the_budget_ends(films, outage):
    site = films()
    bad = Reply("", 404) if outage == "404" else redirect("/film/0")
    site.show(lambda n: film(n) if n < 8 else bad)
    site.crawl(pages=11)
    assert len(site.first - site.graph()) == 0
