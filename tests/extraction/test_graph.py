import pytest
import rdflib

import artnet
from support.pdf import pdf
from support.server import Reply, html, redirect

SCHEMA = rdflib.Namespace("http://schema.org/")
URL = "http://a.example/film/7"
NETWORK = r"""
hosts:
  - base_url: %s
    charset: iso-8859-2
    entities:
      film:
        pattern: {match: '/film/(\d+).*', rewrite: '/film/\1'}
        fields:
          schema:name: h1
          schema:genre: .genre
          schema:datePublished: {css: .year, as: year}
          schema:isBasedOn: {css: a.self, as: link, named: true}
mapping: {schema:name: rdfs:label}
"""
PAGE = html(
    '<h1>Šťastný</h1><p class="year">n/a</p><a class="self" href="/film/7-x">this</a>'
    '<a rel="tag" href="/tag/noir">noir</a>',
    '<script type="application/ld+json">{"@context": "https://schema.org", "@type": "Movie", '
    '"name": "Embedded", "contentRating": "PG"}</script>',
)


@pytest.fixture
def network(tmp_path):
    (tmp_path / "n.yaml").write_text(NETWORK % "http://a.example/")
    return tmp_path / "n.yaml"


def values(graph, predicate):
    return sorted(map(str, graph.objects(rdflib.URIRef(URL), predicate)))


def test_with_no_network_a_page_gives_its_embedded_data_and_tags():
    graph = artnet.extract(PAGE, f"{URL}?utm_source=x#top")
    assert (values(graph, SCHEMA.name), values(graph, SCHEMA.keywords)) == (["Embedded"], ["noir"])


def test_a_field_wins_over_embedded_data_and_over_a_links_text(network):
    graph = artnet.extract(PAGE.encode("iso-8859-2"), f"{URL}-slug/cast", network)
    assert values(graph, SCHEMA.name) == values(graph, rdflib.RDFS.label) == ["Šťastný"]
    assert values(graph, SCHEMA.contentRating) == ["PG"]


def test_a_page_that_a_crawl_would_refuse_or_pass_by_gives_nothing(network):
    wall = html("<h1>404 Not Found</h1>", "<title>404 Not Found</title>")
    assert not artnet.extract(wall, URL, network)
    assert not artnet.extract(PAGE, "http://a.example/about", network)
    assert not artnet.extract(b"", URL)


def test_a_wrong_call_is_an_artnet_error():
    with pytest.raises(artnet.ArtNetError, match="cannot be a page's address"):
        artnet.extract(PAGE, "film/7")


def test_the_command_shows_triples_empty_fields_and_drops(cli, serve, tmp_path):
    site = serve({"/7": redirect("/film/7-x"), "/film/7-x": Reply(PAGE.encode("iso-8859-2"))})
    (tmp_path / "n.yaml").write_text(NETWORK % site.url)
    done = cli("extract", f"{site.url}7", "--network", "n.yaml")
    assert f'<{site.url}film/7> <http://schema.org/name> "Šťastný" .' in done.stdout
    assert "Found nothing: schema:genre, schema:datePublished\n" in done.stderr
    assert "Dropped, not a year (1): n/a\n" in done.stderr


def test_a_saved_page_needs_an_address_unless_it_states_one(cli, network, tmp_path):
    saved = tmp_path / "page.html"
    saved.write_text(PAGE)
    assert "Embedded" in cli("extract", saved).stdout
    assert "--url" in cli("extract", saved, "--network", network, status=2).stderr
    elsewhere = cli("extract", saved, "--network", network, "--url", "http://a.example/x", status=2)
    assert "no pattern" in elsewhere.stderr
    saved.write_text(PAGE.replace("<head>", f'<head><link rel="canonical" href="{URL}">'))
    assert f"<{URL}>" in cli("extract", saved, "--network", network).stdout


def test_the_command_says_that_a_page_is_a_wall(cli, tmp_path):
    (tmp_path / "page.html").write_text(
        html("<h1>404 Not Found</h1>", "<title>404 Not Found</title>")
    )
    assert "not-found page" in cli("extract", "page.html", status=1).stderr


def test_the_command_reads_a_paper_from_its_url(cli, serve):
    paper = [[(18, "Hunting by ear"), (12, "Ann Lee"), "Abstract", "Owls. doi:10.1234/owl.7"]]
    site = serve({"/a.pdf": Reply(pdf(*paper), headers={"Content-Type": "application/pdf"})})
    assert '"Hunting by ear"' in cli("extract", f"{site.url}a.pdf").stdout


def test_auto_says_how_each_triple_was_found_and_a_field_wins(cli, tmp_path):
    data = '{"@context": "https://schema.org", "@type": "Movie", "name": "Other", "genre": "Noir"}'
    (tmp_path / "p.html").write_text(f"<script type=application/ld+json>{data}</script><h1>M</h1>")
    kind = "{pattern: .*, fields: {schema:name: h1}}"
    network = f"hosts: {{base_url: 'http://a.example', entities: {{film: {kind}}}}}"
    (tmp_path / "n.yaml").write_text(network)
    done = cli("extract", "p.html", "--auto", "--network", "n.yaml", "--url", "http://a.example/1")
    assert '"M" . # rule' in done.stdout
    assert '"Noir" . # json-ld' in done.stdout
    assert "Other" not in done.stdout
    assert len(rdflib.Graph().parse(data=done.stdout, format="nt")) == done.stdout.count("\n")
