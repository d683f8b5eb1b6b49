import sys

import pytest
import rdflib
from rdflib.compare import isomorphic

import artnet
from artnet.errors import InputError
from artnet.extraction.extractor import Extractor
from artnet.network.loading import load_network
from support.readings import said

URL = "http://a.example/film/7"
PREFIXES = "@prefix s: <http://schema.org/> . @prefix x: <http://www.w3.org/2001/XMLSchema#> ."


@pytest.fixture
def network(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(code, scrapers="mine.scrape", folder="site"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "mine.py").write_text(code)
        entity = f"{{pattern: .*, fields: {{schema:name: h1}}, scrapers: [{scrapers}]}}"
        path = tmp_path / folder / "n.yaml"
        path.write_text(f"hosts: {{base_url: '{URL}', language: en, entities: {{film: {entity}}}}}")
        return path

    return write


def test_what_a_scraper_returns_becomes_typed_triples(network):
    path = network("""
import datetime as d, rdflib, artnet
def scrape(page):
    return {
        "rdf:type": "schema:Movie",
        "schema:genre": (text for text in [page.css("p::text").get(), None, " "]),
        "schema:position": [3, 2.5, True],
        "schema:dateCreated": d.date(1931, 5, 11),
        "schema:duration": d.timedelta(minutes=117),
        "schema:director": artnet.Link("/p/1", "Lang"),
        "schema:offers": {"schema:sku": rdflib.Literal("a1"),
                          "schema:url": rdflib.URIRef("urn:a:b")},
    }
""")
    expected = f"""{PREFIXES} <{URL}> a s:Movie; s:name "M"@en; s:genre "crime"@en;
        s:position 3, 2.5, true; s:dateCreated "1931-05-11"^^x:date;
        s:duration "PT1H57M"^^x:duration;
        s:director <http://a.example/p/1>; s:offers [s:sku "a1"; s:url <urn:a:b>] .
        <http://a.example/p/1> s:name "Lang"@en ."""
    found = artnet.extract("<h1>M</h1><p>crime</p>", URL, path)
    assert isomorphic(found, rdflib.Graph().parse(data=expected))


def test_a_scraper_that_fails_costs_only_itself(network, cli, tmp_path):
    code = """
def raises(page): return 1 / 0
def exits(page): raise SystemExit
def lists(page): return [1]
def partly(page): return {"no:such": 1, "schema:size": [float("nan"), b"x", 4]}
"""
    path = network(code, "mine.raises, mine.exits, mine.lists, mine.partly")
    (tmp_path / "page.html").write_text("<h1>M</h1>")
    done = cli("extract", "page.html", "--network", path, "--url", URL)
    assert sorted(map(str, rdflib.Graph().parse(data=done.stdout).objects())) == ["4", "M"]
    assert "scraper failed (3): mine.raises, line 2: ZeroDivisionError" in done.stderr
    assert "unknown prefix (1)" in done.stderr
    assert "not a value (2)" in done.stderr


def test_each_folder_has_its_own_module_and_only_its_code_is_fingerprinted(network):
    codes = (
        "def scrape(p): return 1",
        "# One.\ndef scrape( p ):\n  return 1",
        "scrape = lambda p: 2",
    )
    paths = [network(code, folder=str(n)) for n, code in enumerate(codes)]
    kinds = [load_network(path).hosts[0].entities[0] for path in paths]
    assert [kind.scrapers[0].function(None) for kind in kinds] == [1, 1, 2]
    assert kinds[0].fingerprint == kinds[1].fingerprint != kinds[2].fingerprint


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("def scrap(page): pass", "Did you mean 'scrap'"),
        ("def scrape(): pass", "must take one argument"),
        ("async def scrape(page): pass", "is async"),
        ("\nimport not_installed", r"ModuleNotFoundError.*mine\.py:2"),
        ("def scrape(:", "SyntaxError.*line 1"),
    ],
)
def test_a_scraper_that_cannot_run_is_a_mistake_in_the_file(network, code, cause):
    with pytest.raises(InputError, match=rf"n\.yaml:1: .*{cause}"):
        load_network(network(code))


def test_a_scraper_gives_an_id_further_entities_and_links(network):
    path = network(
        """
import artnet
def scrape(page):
    return {"@id": "urn:film:7", "schema:director": {"@id": "urn:p:1", "schema:name": "Lang"},
            "schema:isBasedOn": artnet.Link("/book/1")}
def reviews(page):
    yield {"@id": "#r1", "@type": "schema:Review", "schema:itemReviewed": {"@id": "urn:film:7"}}
    yield {"@id": 2, "schema:name": "Dull"}
    yield artnet.Link("/film/8")
""",
        "mine.scrape, mine.reviews",
    )
    extractor = Extractor(load_network(path))
    _, host, kind = extractor.router.locate(URL)
    reading = extractor.read_whole(artnet.Page("<h1>M</h1>", URL), host, kind, URL)
    assert [entity[:2] for entity in reading.entities] == [
        ("urn:film:7", "film"),
        (f"{URL}#r1", "reviews"),
        ("urn:artnet:record:a.example:reviews:2", "reviews"),
    ]
    assert said(reading)["name"] == ["M"]
    assert said(reading, "urn:p:1") == {"name": ["Lang"]}
    assert said(reading, f"{URL}#r1")["itemReviewed"] == ["urn:film:7"]
    assert [link.url[16:] for link in reading.links] == ["/book/1", "/film/8"]
