"""Automatic reading through the commands, the store and the Python API."""

import json

import pytest
import rdflib

import artnet
from support.server import html, links

SCHEMA = rdflib.Namespace("http://schema.org/")
KETTLE = html(
    "<h1>Steel kettle</h1><p class=price>£39.99<p>SKU: KT-100<p><button>Add to basket</button>",
    '<script type="application/ld+json">{"@type": "Product", "name": "Steel kettle",'
    ' "brand": "Acme", "aggregateRating": {"ratingValue": "4,5"}}</script>',
)
URL = "https://shop.example/kettle"


def test_without_auto_nothing_is_guessed_or_retyped():
    graph = artnet.extract(KETTLE, URL)
    assert [str(value) for value in graph.objects(None, SCHEMA.ratingValue)] == ["4,5"]
    assert (None, SCHEMA.offers, None) not in graph


def test_a_field_wins_and_leaves_no_orphan(tmp_path):
    network = tmp_path / "shop.yaml"
    network.write_text(
        "hosts:\n- base_url: https://shop.example\n  auto: true\n  entities:\n    product:\n"
        "      pattern: /kettle\n      fields:\n        schema:brand: h1\n"
    )
    graph = artnet.extract(KETTLE, URL, network)
    assert [str(value) for value in graph.objects(None, SCHEMA.brand)] == ["Steel kettle"]
    assert "Acme" not in graph.serialize(format="nt")
    assert [str(value) for value in graph.objects(None, SCHEMA.sku)] == ["KT-100"]


def test_an_entitys_type_settles_the_kind_of_page(tmp_path):
    network = tmp_path / "films.yaml"
    network.write_text(
        "hosts:\n- base_url: https://shop.example\n  entities:\n    film:\n"
        "      pattern: /kettle\n      type: schema:Movie\n      auto: true\n"
    )
    graph = artnet.extract(html("<h1>Steam</h1><p>Length: 90 min"), URL, network)
    assert list(graph.objects(rdflib.URIRef(URL), rdflib.RDF.type)) == [SCHEMA.Movie]
    assert [str(value) for value in graph.objects(None, SCHEMA.duration)] == ["PT1H30M"]


def test_extract_says_how_each_statement_was_found(cli, tmp_path):
    (tmp_path / "page.html").write_text(KETTLE, "utf-8")
    output = cli("extract", "page.html", "--url", URL, "--auto").stdout
    methods = {line.split()[1]: line.rpartition("# ")[2] for line in output.splitlines()}
    assert methods[f"<{SCHEMA.ratingValue}>"] == "json-ld"
    assert methods[f"<{SCHEMA.sku}>"] == "guessed:label"
    assert methods[f"<{SCHEMA.price}>"] == "guessed:layout"
    assert len(rdflib.Graph().parse(data=output, format="nt")) == len(output.splitlines())


def test_a_saved_page_with_no_address_is_read(cli, tmp_path):
    (tmp_path / "page.html").write_text(KETTLE, "utf-8")
    assert '"Acme"' in cli("extract", "page.html", "--auto").stdout


@pytest.mark.parametrize("body", ["", "<p>", "<h1></h1><table><tr><th>Born", "<dl><dt>ISBN:<dd>"])
def test_a_page_with_next_to_nothing_is_a_web_page(read, body):
    assert read(body).texts("a") == ["WebPage"]


def test_a_crawl_is_queried_with_and_without_guesses_and_exported(serve, run, cli, story):
    posts = {
        f"/{n}": html(f"<h1>Bridge {n}</h1><p>By Ann Lee, {n} May 2021<p>{'<p>'.join(story)}")
        for n in (1, 2)
    }
    site = serve({"/": links("/1", "/2", "/kettle"), "/kettle": KETTLE, **posts})
    run("crawl", site.url, "--auto", "--delay", "0")

    def values(pattern, *flags):
        query = f"SELECT DISTINCT ?v {{ {pattern} }}"
        return cli("query", query, "--format", "csv", *flags).stdout.split()[1:]

    assert len(values("?post schema:author ?v")) == 1
    assert values("?thing schema:offers/schema:price ?v FILTER(?v < 40)") == ["39.99"]
    assert values("?thing schema:offers/schema:price ?v", "--no-guessed") == []
    assert values("?thing schema:ratingValue ?v FILTER(?v >= 4)", "--no-guessed") == ["4.5"]

    text = cli("export", "--format", "markdown").stdout
    assert "# Bridge 1\n" in text and "- author: Ann Lee\n" in text and f"\n{story[0]}\n" in text
    lines = cli("export", "--format", "jsonl").stdout.splitlines()
    pages = {page["title"]: page for page in map(json.loads, lines)}
    assert pages["Bridge 2"]["markdown"] == "\n\n".join(story)
    assert pages["Steel kettle"]["facts"]["offers"][0]["price"] == [39.99]
