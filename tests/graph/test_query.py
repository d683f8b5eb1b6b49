import csv
import io
import json
import select
import socket

import pyoxigraph
import pytest
import rdflib

from artnet.graph.sparql.index import Index
from artnet.graph.sparql.query import Query, QueryLimitError, QueryRefusedError, run_query
from artnet.rdf.terms import Iri, Literal
from artnet.rdf.vocabulary import SCHEMA
from artnet.store import open_store
from support.stores import facts, put

FILM, ANN = Iri("http://films.example/film"), Iri("http://films.example/ann")
NASTY = '=HYPERLINK("x")\t\x1b[2J\x01\n[bold]'
NUMBERS = " ".join(map(str, range(100)))
ENDLESS = "".join(f"VALUES ?{name} {{ {NUMBERS} }}" for name in "abcdef")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with open_store(tmp_path_factory.mktemp("query") / "artnet.db", create=True) as store:
        ann = facts(ANN, {"schema:name": Literal("Ann", language="en")})
        film = {"rdf:type": SCHEMA.Movie, "schema:actor": ANN, "schema:description": NASTY}
        put(store, FILM, [*facts(FILM, film), *ann])
        put(store, ANN, ann)
        store.state.set("prefixes", {"f": "http://films.example/", "services": "urn:s:"})
        yield store


@pytest.fixture
def query(cli, store):
    return lambda *args, **options: cli("query", *args, "--store", store.name, **options)


@pytest.fixture
def rows(query):
    return lambda *args: [[*r.values()] for r in json.loads(query(*args, "--format=json").stdout)]


@pytest.fixture
def snapshot(store):
    return Index(store).current()


def test_a_statement_that_two_pages_make_is_one_row_and_graph_tells_both(rows):
    assert rows("SELECT ?n { f:film schema:actor/schema:name ?n }") == [["Ann"]]
    assert rows("SELECT ?g { GRAPH ?g { ?x schema:name ?n } } ORDER BY ?g") == [[ANN], [FILM]]


def test_inferred_statements_are_seen_unless_told_otherwise(rows):
    assert rows("SELECT ?x { ?x a wn:person-noun-1 }") == [[ANN]]
    assert rows("SELECT ?x { ?x a wn:person-noun-1 }", "--asserted") == []
    assert rows("SELECT ?g { GRAPH ?g { ?x a wn:person-noun-1 } }") == [["urn:artnet:inferred"]]


def test_from_chooses_the_graphs(rows, snapshot):
    assert rows("SELECT (COUNT(*) AS ?from) FROM f:ann { ?s ?p ?o }") == [["1"]]
    chosen = Query("SELECT * FROM <urn:x> { ?s ?p ?o }", default_graphs=[ANN])
    assert len(list(run_query(snapshot, chosen).table()[1])) == 1


def test_text_from_a_page_stays_text(query, rows):
    text = "SELECT ?d ?unbound { ?x schema:description ?d }"
    assert rows(text) == [[NASTY, None]]
    table = query(text).stdout
    assert "\x1b" not in table and "[bold]" in table
    assert list(csv.reader(io.StringIO(query(text, "--format=csv").stdout)))[1][0][:2] == "'="
    long = query(f"SELECT * {{ ?x schema:description ?d VALUES ?a {{ {NUMBERS} }} ?s ?p ?o }}")
    assert "\x1b" not in long.stdout and len(long.stdout.splitlines()) > 1000


def test_a_query_comes_from_a_file_or_standard_input(query, tmp_path):
    text = "# Příliš\r\nASK { ?x schema:name 'Ann'@en }"
    (tmp_path / "ask.rq").write_bytes(text.encode("utf-16"))
    assert query("ask.rq").stdout == query("-", input=text).stdout == "answer\ntrue\n"
    assert "9-lexicon" in query("lexicon", status=2).stderr


def test_construct_gives_rdf(query):
    turtle = query("CONSTRUCT WHERE { ?x schema:actor ?y }", "--format", "ttl").stdout
    assert "f:film\n    schema:actor f:ann ." in turtle
    assert "for CONSTRUCT" in query("ASK {}", "--format", "ttl", status=2).stderr


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_every_media_type_parses(snapshot):
    table = run_query(snapshot, Query("SELECT ?o { ?s schema:description ?o }"))
    for media_type, form in zip(table.media_types, ("json", "xml", "csv", "tsv"), strict=True):
        data = io.BytesIO(b"".join(table.pieces(media_type)))
        assert [str(row.o)[:4] for row in rdflib.query.Result.parse(data, form)] == ["=HYP"]
    graph = run_query(snapshot, Query(f"DESCRIBE <{FILM}>", inferred=False))
    for media_type in graph.media_types:
        data = b"".join(graph.pieces(media_type))
        assert (
            len(list(pyoxigraph.parse(data, pyoxigraph.RdfFormat.from_media_type(media_type)))) == 3
        )
        assert len(rdflib.Graph().parse(data=data, format=media_type)) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("SELECT * {\n ?x shema:name 'a:b' }", "query:2: the prefix 'shema:' is not declared. Did"),
        ("SELECT * {\n ?x schema:name ?n", "query:2:"),
        ("PREFIX a: <urn:a#>\n# Tidy up\ndelete where { ?s ?p ?o }", "DELETE is an update"),
    ],
)
def test_a_wrong_query_says_where_and_why(query, text, message):
    assert message in query(text, status=2).stderr


@pytest.mark.parametrize(
    "text",
    [
        "LOAD <URL>",
        "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
        "ASK { ?a ?b ?c . service silent<URL>{ ?s ?p ?o } }",
        "ASK { FILTER EXISTS { BIND(<URL> AS ?u) SERVICE ?u {} } }",
    ],
)
def test_a_query_reaches_no_server(snapshot, text):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/"
        with pytest.raises(QueryRefusedError):
            run_query(snapshot, Query(text.replace("URL", url), seconds=30))
        assert select.select([server], [], [], 0)[0] == []


def test_the_word_service_is_allowed_where_it_is_no_keyword(rows):
    text = "SELECT ?service { # SERVICE\n VALUES ?service { 'SERVICE' schema:Service services:x } }"
    assert rows(text) == [["SERVICE"], [SCHEMA.Service], ["urn:s:x"]]


def test_limits_stop_a_query(snapshot, query):
    answer = run_query(snapshot, Query(f"SELECT * {{ {ENDLESS} }}", rows=5))
    assert answer.truncated and len(list(answer.table()[1])) == 5
    assert not run_query(snapshot, Query("SELECT * { VALUES ?a { 1 2 } }", rows=2)).truncated
    with pytest.raises(QueryLimitError, match="memory"):
        run_query(snapshot, Query(f"SELECT * {{ {ENDLESS} }} ORDER BY ?a", memory=300 << 20))
    counting = f"SELECT (COUNT(*) AS ?n) {{ {ENDLESS} }}"
    assert "stopped after 0.2 s" in query(counting, "--timeout", "0.2", status=1).stderr
