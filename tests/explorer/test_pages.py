import hashlib
import time

import lxml.html
import pytest
import rdflib

from artnet.rdf.terms import Fact, Iri, Literal, blank
from artnet.rdf.vocabulary import RDF, SCHEMA
from artnet.store import open_store
from support.stores import facts, put

FILM = "https://films.example/film/1"
HOSTILE = "<img src=x onerror=alert(1)>\"'</title></textarea>\u202e"


def page(client, path, status=200, /, **parameters):
    response = client.get(path, params=parameters or None, headers={"Accept": "text/html"})
    assert response.status_code == status, response.text
    return lxml.html.fromstring(response.text)


def texts(tree, css):
    return [" ".join(element.text_content().split()) for element in tree.cssselect(css)]


def test_the_overview_shows_hosts_types_fields_problems_and_relevance(client):
    tree = page(client, "/")
    assert len(tree.cssselect("[data-live=hosts] progress")) == 2
    assert "schema:Movie 8" in texts(tree, "[data-live=types] tr")
    assert "schema:alternateName 25%" in texts(tree, "[data-live=fields] tr")
    assert all(reason in tree.text_content() for reason in ("HTTP 404", "not a year"))
    assert tree.cssselect(".plot polyline")


def test_search_marks_its_words_and_suggests(client, demo_store):
    assert "Růžena" in texts(page(client, "/search", q="ruzena"), ".hits mark")
    assert "How to search" in texts(page(client, "/search", q='"(( -'), "h2")
    (first, *_) = client.get("/suggest", params={"q": "clockm"}).json()
    assert texts(page(client, first["href"]), "h1") == ["The Clockmaker's Goose"]


def test_types_lead_along_wordnet_to_their_members(client):
    (link, *_) = page(client, "/types").xpath("//a[.='performer']/@href")
    tree = page(client, link)
    assert "entertainer" in texts(tree, ".crumbs a")
    assert "Mira Thistledown" in texts(tree, ".members li")


def test_a_tag_shows_its_spellings_neighbours_and_items(client):
    (link,) = page(client, "/tags").xpath("//a[.='animals']/@href")
    tree = page(client, link)
    assert {"Animals 1", "animal 1"} <= set(texts(tree, ".chips span"))
    assert texts(tree, ".chips a")
    assert "Orbit of Moths" in texts(tree, ".rows a")


def test_an_entity_shows_types_and_statements_with_their_pages(client, demo_store):
    tree = page(client, "/entity", iri=f"{demo_store.films}/person/mira-thistledown")
    assert "actor" in texts(tree, ".types .direct")
    assert "organism" in texts(tree, ".types li:not(.direct)")
    assert "birth date 1961-04-12 xsd:date its own page" in texts(tree, ".statements > div")
    said_by = tree.xpath("//li[div/a='The Long Thaw']/small/a/@href")
    assert said_by == [f"{demo_store.films}/film/3-the-long-thaw"]


@pytest.mark.parametrize(
    ("accept", "media_type"),
    [
        ("text/turtle", "text/turtle"),
        ("text/html;q=0.5, application/n-triples", "application/n-triples"),
        ("application/ld+json, */*", "application/ld+json"),
    ],
)
def test_the_same_address_gives_rdf(client, demo_store, accept, media_type):
    film = f"{demo_store.films}/film/3-the-long-thaw"
    response = client.get("/entity", params={"iri": film}, headers={"Accept": accept})
    assert response.headers["content-type"].startswith(media_type)
    assert response.headers["vary"] == "Accept"
    graph = rdflib.Graph().parse(data=response.text, format=media_type)
    assert str(graph.value(rdflib.URIRef(film), rdflib.URIRef(SCHEMA.name))) == "The Long Thaw"


@pytest.mark.parametrize(
    "path",
    [
        "/entity?iri=https://x.example/",
        "/entity?iri=%00%ff<",
        "/entity",
        "/type?iri=x",
        "/tag",
        "/x",
    ],
)
def test_what_is_not_there_is_explained(client, path):
    assert texts(page(client, path, 404), "h1") == ["Not found"]


def test_odd_parameters_do_no_harm(client, demo_store):
    for number in ("0", "-1", "9" * 30, "9999999", "²"):
        page(client, "/search", q="goose", page=number, path="x")
        page(client, "/type", iri="schema:Movie", page=number)
    wanted = {"iri": f"{demo_store.films}/film/3-the-long-thaw"}
    assert client.get("/entity", params=wanted, headers={"Accept": "image/png"}).status_code == 406


def test_a_film_with_200_actors_stays_readable(explore, tmp_path):
    actors = [Iri(f"https://films.example/person/{n}") for n in range(200)]
    with open_store(tmp_path / "s.db", create=True) as store:
        put(
            store,
            FILM,
            {"schema:name": "Crowd", "schema:actor": actors, "schema:director": actors[0]},
        )
    tree = page(explore(tmp_path / "s.db"), "/entity", iri=FILM)
    names = texts(tree, "svg.wide-only a text")
    assert len(names) == 12 and "190 more" in names
    assert "director" in texts(tree, "svg.wide-only .predicate")
    assert len(tree.cssselect(".statements .values a")) == 201


def test_a_page_with_no_name_or_no_statement_goes_by_its_title(explore, tmp_path):
    with open_store(tmp_path / "s.db", create=True) as store:
        put(store, FILM, {"schema:genre": "Noir"}, title="Alien")
        put(store, f"{FILM}0", title="Brazil")
    client = explore(tmp_path / "s.db")
    assert texts(page(client, "/entity", iri=FILM), "h1") == ["Alien"]
    assert texts(page(client, "/entity", iri=f"{FILM}0"), "h1") == ["Brazil"]


def test_text_from_pages_stays_text_and_the_store_is_unchanged(explore, tmp_path):
    node = blank(FILM, "loop")
    said = facts(FILM, {
        "rdf:type": [SCHEMA.Movie, Iri("javascript:alert(2)")],
        "schema:name": HOSTILE,
        "schema:keywords": "<b>tag</b>",
        "schema:url": [Iri("javascript:alert(1)"), Iri("data:text/html,x")],
        "schema:about": node,
    })  # fmt: skip
    said += [Fact(node, SCHEMA.about, node), Fact(node, SCHEMA.name, Literal(HOSTILE))]
    with open_store(tmp_path / "s.db", create=True) as store:
        put(store, FILM, said, title=HOSTILE, filled={HOSTILE: True})
    before = hashlib.sha256((tmp_path / "s.db").read_bytes()).digest()
    client = explore(tmp_path / "s.db")
    trees = [
        page(client, "/entity", iri=FILM),
        page(client, "/search", q=f"onerror {HOSTILE}"),
        page(client, "/query", query=f"SELECT * {{?s ?p ?o}} # {HOSTILE}"),
        page(client, "/type", iri="schema:Movie"),
        page(client, "/tag", name="<b>tag</b>"),
        page(client, "/tag", 404, name=HOSTILE),
        page(client, "/"),
    ]
    assert all("<img src=x" in tree.text_content() for tree in trees)
    for tree in (*trees, page(client, "/types"), page(client, "/tags")):
        assert not tree.xpath("//*[@onerror] | //b") and "\u202e" not in tree.text_content()
        for href in tree.xpath("//@href"):
            assert href.startswith(("/", "#", "https://")) and "iri=javascript" not in href
    assert hashlib.sha256((tmp_path / "s.db").read_bytes()).digest() == before
    assert (tmp_path / "s.db-wal").stat().st_size == 0


def test_a_missing_store_is_not_made_and_is_followed_once_a_crawl_makes_it(explore, tmp_path):
    client = explore(tmp_path / "s.db")
    for path in ("/", "/search?q=x", "/types", "/query"):
        assert "artnet crawl" in page(client, path).text_content()
    assert not list(tmp_path.iterdir())
    with open_store(tmp_path / "s.db", create=True) as store:
        assert texts(page(client, "/"), "h1") == ["Nothing here yet"]
        put(store, FILM, {"schema:name": "Alien"})
        assert texts(page(client, "/"), "#done") == ["1"]
        deadline = time.monotonic() + 90
        while client.get("/entity", params={"iri": FILM}).status_code != 200:
            assert time.monotonic() < deadline
            time.sleep(0.1)


def test_both_databases_are_served(explore, location):
    with open_store(location, create=True) as store:
        put(
            store,
            FILM,
            [*facts(FILM, {"schema:name": "Alien"}), Fact(Iri(FILM), RDF.type, SCHEMA.Movie)],
        )
    client = explore(location)
    assert texts(page(client, "/"), "#done") == ["1"]
    assert texts(page(client, "/entity", iri=FILM), "h1") == ["Alien"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9"}, 200),
        ({"Host": "[::1]:9"}, 200),
        ({"Host": "rebound.example"}, 400),
        ({"Host": "127.0.0.1.rebound.example:9"}, 400),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
    ],
)
def test_foreign_names_and_sites_are_refused(client, headers, status):
    response = client.get("/tags", headers=headers)
    assert response.status_code == status
    assert "default-src 'none'; script-src 'self'" in response.headers["content-security-policy"]


def test_a_further_name_can_be_allowed(explore, tmp_path):
    client = explore(tmp_path / "s.db", names=("Graph.example",))
    assert client.get("/", headers={"Host": "graph.example:80"}).status_code == 200
