import csv
import io
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pyoxigraph
import pytest
import rdflib

from artnet.graph.examples import example_queries
from artnet.rdf.vocabulary import WN
from examples.demo.server import serving

ROOT = Path(__file__).resolve().parents[2]
ANSWERS = {
    "1-films-of-an-actor": [
        "Salt & Semaphore, 1994",
        "The Clockmaker's Goose, 1994",
        "The Long Thaw, 2001",
    ],
    "2-cast-of-a-film": ["Hollis Nettlebed", "Mira Thistledown", "Tobias Quillfeather"],
    "3-co-actors": [
        "Tobias Quillfeather, 2",
        "Hollis Nettlebed, 1",
        "Odile Marchpane, 1",
        "Pell Oakenshade, 1",
    ],
    "4-shared-films": ["The Clockmaker's Goose", "The Long Thaw"],
    "5-linking-actors": ["Odile Marchpane", "Pell Oakenshade"],
    "6-genres-of-a-director": ["Comedy, 2", "Drama, 2", "Science fiction, 2", "Family, 1"],
    "7-longest-film": ["The Long Thaw, PT2H22M"],
    "8-comedies": ["Salt & Semaphore", "The Clockmaker's Goose"],
}


@pytest.fixture
def ask(cli, demo_store):
    def call(source):
        done = cli("query", source, "--store", demo_store.path, "--format", "csv")
        return [", ".join(row) for row in csv.reader(io.StringIO(done.stdout))][1:]

    return call


def run_demo(folder, *arguments):
    command = [sys.executable, "-m", "examples.demo", "--out", folder, *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=180)


@pytest.mark.parametrize("name", ANSWERS)
def test_the_demo_answers_semnets_questions(ask, name):
    assert ask(ROOT / "examples" / "queries" / f"{name}.rq") == ANSWERS[name]


def test_the_lexicon_has_names_with_their_language_and_class(ask):
    assert [example.name for example in example_queries()] == [*ANSWERS, "9-lexicon"]
    assert set(ask("9-lexicon")) >= {
        f"Hodinářova husa, cs, {WN['movie-noun-1']}",
        f"R. M. Opar, cs, {WN['writer-noun-1']}",
        f"Ingrid Snowberry, en, {WN['film_director-noun-1']}",
        f"Průtrž, cs, {WN['short_story-noun-1']}",
    }


def test_asking_for_persons_finds_every_maker_but_the_society(ask):
    persons = ask("SELECT ?x { ?x a wn:person-noun-1 }")
    credits = "schema:actor|schema:director|schema:author|schema:musicBy"
    makers = ask(f"SELECT DISTINCT ?x {{ ?work {credits} ?x }}")
    (society,) = ask("SELECT ?x { ?x a wn:organization-noun-1 }")
    assert len(persons) == 15
    assert sorted([*persons, society]) == sorted(makers)


def test_the_author_on_both_sites_is_joined_and_the_namesakes_are_not(ask, demo_store):
    actor, author = (
        f"{demo_store.films}/person/ruzena-mlhava",
        f"{demo_store.books}/author.php?id=1",
    )
    joined = ask("SELECT ?a ?b { ?a a schema:Person ; owl:sameAs ?b }")
    assert set(joined) == {f"{actor}, {author}", f"{author}, {actor}"}
    assert len(ask("SELECT ?x { ?x schema:name ?name FILTER (STR(?name) = 'Jan Větrník') }")) == 2


def test_the_listing_and_the_api_are_read_to_their_last_pages(ask):
    offers = "?o schema:itemOffered/schema:name ?n; schema:price ?p; schema:priceCurrency 'CZK'"
    prices = ask(f"SELECT ?n ?p {{ {offers} }} ORDER BY DESC(?p)")
    assert (len(prices), prices[0]) == (5, "Šest příběhů o dešti, 1250")
    goose = "?s schema:name ?n; schema:workPresented/schema:name ?f FILTER CONTAINS(?f, 'Goose')"
    assert ask(f"SELECT ?n {{ {goose} }} ORDER BY ?n") == ["Goose for <12s", "Sunday matinee"]


@pytest.fixture(scope="module")
def runners_demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runner")
    return folder, run_demo(folder, "--ports", 0, 0)


def test_a_film_is_matched_across_the_sites_and_its_remake_is_not(cli, runners_demo):
    store = ("--store", runners_demo[0] / "demo.db")
    joins = "?a a schema:Movie; owl:sameAs ?b . ?b schema:datePublished ?year"
    found = cli("query", f"SELECT ?a ?year {{ {joins} }} ORDER BY ?a", "--format", "csv", *store)
    (goose, year), (_, same_year) = list(csv.reader(io.StringIO(found.stdout)))[1:]
    assert goose.endswith("/film/1-the-clockmakers-goose")
    assert year == same_year == "1994"
    merged = cli("describe", "--merged", goose, *store).stdout
    assert "book.php?id=" in merged and merged.count("schema:duration") == 1


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_runners_crawl_and_another_export_the_same_bytes(cli, run, tmp_path, runners_demo):
    folder, done = runners_demo
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.index"))
    assert done.returncode == 0, done.stderr
    assert f"The dump is {folder / 'demo.nt'}" in done.stdout
    feed = (tmp_path / "demo.nt").read_bytes()
    assert len(rdflib.Graph().parse(data=feed, format="nt")) > 300
    assert len(set(pyoxigraph.parse(feed, pyoxigraph.RdfFormat.N_TRIPLES))) > 300

    ports = re.findall(r"base_url: \S+:(\d+)", (tmp_path / "network.yaml").read_text())
    with serving(tuple(map(int, ports))):
        run("crawl", "network.yaml", "--delay", 0)
    for form in ("nt", "nq", "ttl", "jsonld"):
        first = cli("export", "--format", form, "--inferred", "--store", "demo.db").stdout_bytes
        assert first == cli("export", "--format", form, "--inferred").stdout_bytes
        assert len(list(pyoxigraph.parse(first, pyoxigraph.RdfFormat.from_extension(form)))) > 1000


def test_a_port_that_is_taken_gets_a_clear_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run_demo(tmp_path, "--ports", 0, taken.getsockname()[1])
    assert done.returncode == 1
    assert "is taken" in done.stderr and "Traceback" not in done.stderr
