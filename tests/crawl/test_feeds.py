"""`scrapy crawl network` and its feeds."""

import json

import pyoxigraph
import pytest
import rdflib
from rdflib.compare import isomorphic

from support.crawls import Crawl, film, host
from support.machine import free_port
from support.server import Site, html, links, redirect

FORMATS = {"nt": "nt", "nq": "nquads", "ttl": "turtle", "jsonld": "json-ld"}
AWKWARD = 'Say "no" \\ to &lt;tags&gt; \x1b'


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    tag = '<a rel="tag" href="/tag/noir">Noir</a>'
    site = Site(
        {
            "/": links("/film/1", "/film/2", "/film/old"),
            "/film/1": html(f'<h1>{AWKWARD}</h1>{tag}<p><a href="/film/a b|c^{{d}}"></a></p>'),
            "/film/2": film("Two"),
            "/film/old": redirect("/film/2"),
        }
    )
    fields = {"schema:name": {"css": "h1"}, "schema:about": {"css": "p a", "as": "link"}}
    described = host(site, language="en", film={"fields": fields})
    keys = {"mapping": {"schema:Movie": "wn:movie-noun-1"}}
    crawl = Crawl(tmp_path_factory.mktemp("crawl"), described, **keys)
    crawl.scrapy(*(arg for form in (*FORMATS, "jsonl") for arg in ("-O", f"out.{form}")))
    crawl.site = site
    yield crawl
    site.close()


def graph(path):
    triples = rdflib.Graph()
    for *triple, _ in rdflib.Dataset().parse(path, format=FORMATS[path.suffix[1:]]).quads():
        triples.add(triple)
    return triples


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("form", FORMATS)
def test_every_feed_holds_the_same_valid_graph(crawled, form):
    path = crawled.folder / f"out.{form}"
    assert len(list(pyoxigraph.parse(path=path))) == 9
    assert isomorphic(graph(path), graph(crawled.folder / "out.nt"))


def test_a_feed_states_aliases_tags_and_mapped_types(crawled):
    text, films = (crawled.folder / "out.nt").read_text(), f"{crawled.site.url}film"
    assert f"<{films}/old> <http://www.w3.org/2002/07/owl#sameAs> <{films}/2> ." in text
    assert f'<{films}/1> <http://schema.org/keywords> "Noir"' in text
    assert text.count("synset-movie-noun-1> .") == 2


def test_json_lines_give_a_readable_record_a_page(crawled):
    lines = (crawled.folder / "out.jsonl").read_text().splitlines()
    records = {
        record["url"].removeprefix(crawled.site.url): record for record in map(json.loads, lines)
    }
    assert len(records) == len(lines) == 3
    assert records["film/2"]["types"] == ["schema:Movie"]
    assert records["film/2"]["fields"] == {"schema:name": ["Two"]}
    assert records["film/1"]["tags"] == ["Noir"]


def test_without_a_store_a_second_run_crawls_again_and_with_one_it_says_so(crawled):
    log = crawled.scrapy("-a", "store=kept.db", "-O", "again.nt")
    assert "only this run's pages" in log
    dumps = [
        sorted((crawled.folder / name).read_text().splitlines()) for name in ("out.nt", "again.nt")
    ]
    assert dumps[0] == dumps[1]


@pytest.mark.parametrize(
    ("argument", "message"),
    [("pagse=3", "Did you mean 'pages'?"), ("network=absent.yaml", "absent.yaml")],
)
def test_a_wrong_call_exits_2_and_leaves_the_dump(crawled, argument, message):
    (crawled.folder / "earlier.nt").write_text("earlier")
    assert message in crawled.scrapy("-a", argument, "-O", "earlier.nt", status=2)
    assert (crawled.folder / "earlier.nt").read_text() == "earlier"


def test_a_crawl_that_can_fetch_nothing_exits_1(tmp_path):
    crawl = Crawl(tmp_path, {"base_url": f"http://127.0.0.1:{free_port()}/"})
    assert "connection refused" in crawl.scrapy("-a", "retry_delay=0.01", status=1)
