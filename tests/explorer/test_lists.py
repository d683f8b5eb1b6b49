"""Search, tables and long lists in a browser, on either database."""

import csv
import json

import pytest
from playwright.sync_api import expect

from artnet.rdf.terms import Iri
from artnet.rdf.vocabulary import expand
from artnet.store import open_store
from support.crawls import Crawl, host
from support.server import html, links
from support.stores import put

expect.set_options(timeout=60_000)
PEOPLE = ["Růžena Mlhavá", "Jiří Dvořák", "Seán O'Brien", "Björk Guðmundsdóttir"]
FIELDS = {
    "schema:name": {"css": "h1"},
    "schema:datePublished": {"css": "i", "as": "year"},
    "schema:actor": {"css": "li a", "as": "link"},
}


def film(n):
    data = {"@context": "https://schema.org", "@type": "Movie"}
    data["director"] = {"@type": "Person", "name": PEOPLE[n % 4]}
    data["aggregateRating"] = {"@type": "AggregateRating", "ratingValue": 4.5}
    data["publisher"] = {"@id": "https://studio.example/", "name": "The Studio"}
    actors = "".join(f"<li><a href='/person/{k}'>x</a>" for k in range(320 * (n == 0)))
    tag = f"<a rel=tag href=/tag>{('noir', 'comedy')[n % 2]}</a>"
    script = f"<script type='application/ld+json'>{json.dumps(data)}</script>"
    return html(f"<h1>=River {n}</h1><i>{1990 + n}</i>{tag}<ul>{actors}</ul>", script)


@pytest.fixture
def films(serve, location, tmp_path, explore):
    pages = {f"/film/{n}": film(n) for n in range(8)} | {"/book/1": html("<h1>River book</h1>")}
    site = serve({"/": links(*pages), **pages})
    described = host(site, film={"fields": FIELDS})
    book = {"pattern": "/book/.+", "type": "schema:Book", "fields": {"schema:name": "h1"}}
    described["entities"]["book"] = book
    Crawl(tmp_path, described, store=location).run()
    site.client, site.store = explore(location), location
    site.home = str(site.client.base_url)
    return site


@pytest.mark.slow
def test_search_narrows_and_finds_people_and_a_type_is_a_table(tab, films, cli):
    tab.goto(f"{films.home}search?q=river")
    expect(tab.locator(".hits .kind").last).to_contain_text("schema:")
    tab.get_by_role("link", name="schema:Movie 8").click()
    tab.get_by_role("link", name="noir 4").click()
    expect(tab.locator(".hits li")).to_have_count(4)
    tab.get_by_role("link", name="noir 4").click()
    expect(tab.locator(".hits li")).to_have_count(8)
    options = ("--store", films.store, "--format=json")
    said = cli("search", "river", "--type=Book", f"--host={films.origin}", *options).stdout
    assert [(hit["title"], hit["types"]) for hit in json.loads(said)] == [
        ("River book", ["schema:Book"])
    ]
    assert "noir (4)" in cli("search", "river", "--store", films.store).stderr

    for typed, name in zip(("ruz", "dvorak jiri", "obrien", "gudmunds"), PEOPLE, strict=True):
        assert [each["label"] for each in films.client.get(f"/suggest?q={typed}").json()] == [name]
        tab.goto(f"{films.home}search?q={typed}")
        tab.locator(".hits").get_by_role("link", name=name).click()
        expect(tab.locator("h1")).to_have_text(name)

    tab.goto(f"{films.home}type?iri=schema:AggregateRating")
    expect(tab.locator(".members li").first).to_have_text("AggregateRating: 4.5")
    tab.goto(f"{films.home}type?iri=schema:Movie")
    tab.get_by_role("link", name="As a table").click()
    for _ in range(2):
        tab.get_by_role("link", name="date published").click()
    tab.get_by_label("Filter date published").fill("< 1996")
    tab.get_by_label("Filter director").fill("JIŘÍ")
    tab.keyboard.press("Enter")
    expect(tab.locator("tbody th")).to_have_text(["=River 5", "=River 1"])
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download CSV").click()
    assert download.value.suggested_filename == "movie.csv"
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [row["schema:name"] for row in rows] == ["'=River 5", "'=River 1"]

    tab.goto(f"{films.home}entity?iri={films.url}film/0")
    order = [text.split()[0] for text in tab.locator("dt:visible").all_inner_texts()]
    assert order.index("name") < order.index("type") < order.index("date") < order.index("actor")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Turtle").click()
    assert download.value.suggested_filename == "river-0.ttl"
    tab.goto(f"{films.home}entity?iri=https://studio.example/")
    tab.get_by_text("8 pages").first.click()
    expect(tab.locator(".source.all a:visible")).to_have_count(8)


def test_hits_go_on_past_a_thousand(explore, tmp_path):
    with open_store(tmp_path / "s.db", create=True) as store:
        store.db.gather()
        for n in range(1025):
            put(store, f"https://films.example/{n}", title=f"River {n}")
        store.db.flush()
    client = explore(tmp_path / "s.db")
    assert 'rel="next"' in client.get("/search?q=river&page=50").text
    last = client.get("/search?q=river&page=52").text
    assert ("1,025 results" in last, 'rel="next"' in last) == (True, False)


def test_a_merged_entity_shows_its_sources_and_conflicts(tab, explore, tmp_path):
    same = {"rdf:type": Iri(expand("schema:Movie")), "schema:name": "River"}
    same["schema:sameAs"] = Iri("https://www.wikidata.org/entity/Q42")
    with open_store(tmp_path / "s.db", create=True) as store:
        for site, year in ("a", "1991"), ("b", "1992"), ("c", "1992"):
            put(store, f"https://{site}.example/river", same | {"schema:datePublished": year})
    tab.goto(f"{explore(tmp_path / 's.db').base_url}entity?iri=https://a.example/river")
    tab.get_by_role("link", name="Merged entity").click()
    for site in "abc":
        expect(tab.locator("#sources")).to_contain_text(f"https://{site}.example/river")
    expect(tab.locator("#conflicts s")).to_contain_text("1991")
    expect(tab.locator("#conflicts")).not_to_contain_text("River")
