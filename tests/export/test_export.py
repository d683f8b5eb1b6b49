import io
import json

import pyoxigraph
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

from artnet.errors import RefusedError
from artnet.export.dumps import export
from artnet.files import replacing
from artnet.graph import streams
from artnet.rdf.ntriples import Triple, encode
from artnet.rdf.syntaxes import serialise
from artnet.rdf.terms import Fact, Iri, Literal, blank
from artnet.rdf.vocabulary import PREFIXES, RDF, SCHEMA, WN, XSD
from artnet.store import open_store
from support.stores import facts, put

FILM, ANN = "http://films.example/goose", "http://films.example/ann"
RDFLIB = {"nt": "nt", "nq": "nquads", "ttl": "turtle", "jsonld": "json-ld"}

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "artnet.db", create=True) as store:
        rating = blank(FILM, "rating")
        film = {
            "rdf:type": SCHEMA.Movie,
            "schema:name": ['Say "goose"\n\\ \x1b[2J \x85', Literal("Husa", language="cs")],
            "schema:actor": Iri(ANN),
            "schema:aggregateRating": rating,
            "schema:url": [Iri("schema:oops"), SCHEMA["odd/name."], SCHEMA[""]],
        }
        value = Fact(rating, SCHEMA.ratingValue, Literal("4.50", XSD.decimal))
        name = facts(ANN, {"schema:name": "Ann"})
        put(store, FILM, [*facts(FILM, film), value, *name])
        put(store, ANN, name)
        yield store


def dump(store, form, **options):
    export(store, file := io.BytesIO(), form, **options)
    return file.getvalue()


def parsed(data, form):
    quads = pyoxigraph.parse(data, pyoxigraph.RdfFormat.from_extension(form))
    return {quad.triple for quad in quads}


@pytest.mark.parametrize("inferred", [False, True])
@pytest.mark.parametrize("form", RDFLIB)
def test_every_format_holds_the_same_graph_for_both_parsers(store, form, inferred):
    data = dump(store, form, inferred=inferred)
    expected = parsed(dump(store, "nt", inferred=inferred), "nt")
    assert parsed(data, form) == expected
    graph = rdflib.Dataset(default_union=True)
    graph.parse(data=data, format=RDFLIB[form])
    assert len({quad[:3] for quad in graph.quads()}) == len(expected)
    assert (rdflib.URIRef(FILM), rdflib.URIRef(SCHEMA.url), rdflib.URIRef("schema:oops")) in graph
    assert b"\x1b" not in data and "\x85".encode() not in data


@pytest.mark.parametrize("form", ["nt", "nq"])
def test_lines_are_sorted_and_unique_also_when_sorted_on_disk(store, form, monkeypatch):
    whole = dump(store, form, inferred=True, fetch_times=True)
    assert whole.splitlines() == sorted(set(whole.splitlines()))
    monkeypatch.setattr(streams, "RUN", 3)
    assert dump(store, form, inferred=True, fetch_times=True) == whole


def test_quads_name_each_page_that_said_a_statement(store):
    lines = dump(store, "nq", inferred=True).decode().splitlines()
    assert [line.split()[-2] for line in lines if '"Ann"' in line] == [f"<{ANN}>", f"<{FILM}>"]
    assert f"<{ANN}> <{RDF.type}> <{WN['person-noun-1']}> <urn:artnet:inferred> ." in lines


def test_inferred_statements_and_fetch_times_come_only_on_request(store):
    plain = dump(store, "nt")
    assert b"synset" not in plain and b"generatedAtTime" not in plain
    assert dump(store, "nt", fetch_times=True).count(b"prov#generatedAtTime") == 2


def test_turtle_and_json_ld_use_the_networks_prefixes(store):
    store.state.set("prefixes", {"film": "http://films.example/", "http": "http://x.example/"})
    assert b"schema:actor film:ann" in dump(store, "ttl")
    nodes = json.loads(dump(store, "jsonld"))["@graph"]
    assert nodes[0] == {"@id": "film:ann", "schema:name": ["Ann"]}


@pytest.mark.parametrize("form", RDFLIB)
def test_an_empty_store_gives_a_valid_empty_dump(tmp_path, form):
    with open_store(tmp_path / "empty.db", create=True) as store:
        assert parsed(dump(store, form, inferred=True), form) == set()


iris = st.builds(
    lambda start, rest: Iri(start + rest),
    st.sampled_from([*PREFIXES.values(), "http://a.example/", "schema:", "xsd:", "wn:"]),
    st.text("ab1-_.:/#%~é ", max_size=4),
)
literals = st.builds(Literal, st.text(), st.none() | iris, st.sampled_from([None, None, "en-GB"]))


@settings(max_examples=60)
@given(st.lists(st.tuples(iris, iris | st.just(RDF.type), iris | literals), max_size=4))
def test_no_term_changes_in_turtle_or_json_ld(statements):
    try:
        triples = [Triple(*map(encode, statement)) for statement in statements]
    except RefusedError:
        return
    expected = parsed(serialise(triples, "nt"), "nt")
    for form in ("ttl", "jsonld"):
        assert parsed(serialise(triples, form), form) == expected
        graph = rdflib.Graph().parse(data=serialise(triples, form), format=RDFLIB[form])
        assert len(graph) == len(expected)


def test_the_ending_or_the_option_chooses_the_format(cli, store, tmp_path):
    cli("export", "-o", "graph.TTL")
    cli("export", "-o", "graph.txt", "--format", "nq")
    assert (tmp_path / "graph.TTL").read_bytes() == dump(store, "ttl")
    assert (tmp_path / "graph.txt").read_bytes() == dump(store, "nq")
    assert cli("export").stdout_bytes == dump(store, "nt")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "graph.json"], "Did you mean '.jsonld'?"),
        (["-o", "artnet.db", "--format", "nt"], "is the store itself"),
        (["--table", "tags"], "Add --format csv or xlsx"),
        (["--store", "missing.db"], "There is no store"),
        (["--changes-since", "2026"], "is no moment"),
        (["--changes-since", "1d", "-o", "graph.nt"], "graph.rdfp"),
        (["--changes-since", "1d", "--format", "ttl"], "nt or nq"),
        (["--changes-since", "1d", "--fetch-times"], "not kept"),
    ],
)
def test_a_wrong_call_says_how_to_mend_it(cli, store, arguments, message):
    assert message in cli("export", *arguments, status=2).stderr


def test_the_draft_of_a_killed_export_is_removed_and_that_of_a_running_one_is_not(cli, tmp_path):
    open_store(tmp_path / "empty.db", create=True).close()
    for name in (".monday.nt.77.artnet.part", ".new.nt.78.part", ".theirs.9.part"):
        (tmp_path / name).write_text("half")
    with replacing(tmp_path / "running.nt") as file:
        file.write(b"whole")
        file.flush()
        cli("export", "--store", "empty.db", "-o", "new.nt")
    assert [path.name for path in tmp_path.glob(".*.part")] == [".theirs.9.part"]
    assert (tmp_path / "running.nt").read_text() == "whole"
