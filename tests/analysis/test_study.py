import json
from xml.etree import ElementTree

import pytest

from artnet.store import open_store
from support.stores import put

SITE = "https://site.example"
ANIMALS = ["owl", "hawk", "eagle", "sparrow"]
INSTRUMENTS = ["violin", "cello", "flute", "oboe"]


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "artnet.db", create=True) as store:
        yield store


@pytest.fixture
def judged(store, tmp_path):
    for page, relevance in enumerate([0.1, 0.9, 0.8, 0.2, 0.7, 0.0, 0.3, 0.1]):
        put(store, f"{SITE}/{page}", relevance=relevance)
    put(store, f"{SITE}/old,1", alias=f"{SITE}/1", state="alias")
    return tmp_path / "relevant"


@pytest.mark.parametrize(
    "text",
    [
        f"{SITE}/old,1\n\n# mine\n{SITE}/2#top\n/3\n/6\n/9\n/9?utm_source=x",
        f"Birds\nname;url\na;{SITE}/1\nb;{SITE}/2\n;\nc;/3\nd;/6\ne;/9\n",
        f"{SITE}/1,a\n/2,b\n/3,c\n/6,d\n/9,e\n",
    ],
)
def test_measures_worked_by_hand(cli, judged, text):
    # Of 8 pages, 1, 2, 3 and 6 are relevant; 1, 2 and 4 were accepted; 9 was never reached.
    judged.write_text(text, "utf-16")
    measures = json.loads(cli("evaluate", judged, "--format", "json").stdout)
    assert 0 < measures.pop("time") < 60
    assert measures == pytest.approx(
        {"pages": 8, "listed": 5, "relevant": 4, "harvest_rate": 4 / 8, "coverage": 4 / 5}
        | {"precision": 2 / 3, "recall": 2 / 4, "harmonic_mean": 4 / 7, "fallout": 1 / 4}
    )


def test_the_plot_has_a_point_for_each_page(cli, judged):
    judged.write_text("/1\n/2")
    cli("evaluate", judged, "--plot", "harvest.svg")
    lines = ElementTree.parse("harvest.svg").findall("{*}polyline")
    assert [len(line.get("points").split()) for line in lines] == [8, 8]


def test_a_crawl_with_no_topic_has_a_harvest_rate_and_no_precision(cli, store, tmp_path):
    put(store, f"{SITE}/1")
    (tmp_path / "list").write_text("/1")
    measures = json.loads(cli("evaluate", "list", "--format", "json").stdout)
    assert (measures["harvest_rate"], measures["precision"]) == (1, None)


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "lists no URLs"), ("/1\nsite.example/2", "relevant:2: 'site.example/2' is not a URL")],
)
def test_a_faulty_list_of_urls(cli, judged, text, message):
    judged.write_text(text)
    assert message in cli("evaluate", judged, status=2).stderr


@pytest.mark.parametrize("command", [["cluster"], ["classify", "x"], ["evaluate", "x"]])
def test_an_empty_store(cli, store, command):
    assert "holds no pages" in cli(*command, status=2).stderr


@pytest.fixture
def unnamed(store):
    """Pages that only the links to them describe."""
    names = ANIMALS + INSTRUMENTS
    for page, name in enumerate(names):
        put(store, f"{SITE}/{page}")
        put(store, f"{SITE}/from/{page}", links=[(f"{SITE}/{page}?utm_source=x", name)])
    put(store, f"{SITE}/zz", title="Qwzx")


def groups(rows):
    members = {}
    for row in rows:
        if "/from/" not in row["url"]:
            members.setdefault(row["concepts"], []).append(row["url"].removeprefix(f"{SITE}/"))
    return {name.split(", ")[0]: "".join(sorted(pages)) for name, pages in members.items()}


def test_pages_cluster_by_the_concepts_above_their_anchors(cli, unnamed):
    rows = json.loads(cli("cluster", "--clusters", 2, "--format", "json").stdout)
    assert sorted(groups(rows).values()) == ["0123", "4567", "zz"]
    table = cli("cluster", "--clusters", 2).stdout
    assert "bird" in table
    assert "instrument" in table


def test_pages_cluster_by_an_ontology(cli, unnamed, tmp_path):
    (tmp_path / "mine.ttl").write_text("""@prefix : <http://www.w3.org/2004/02/skos/core#> .
        <urn:s> a :Concept; :prefLabel "strings"; :altLabel "violin", "cello" .
        <urn:w> a :Concept; :prefLabel "woodwind"; :altLabel "flute", "oboe" .""")
    rows = json.loads(
        cli("cluster", "--topic", "mine.ttl", "--clusters", 99, "--format", "json").stdout
    )
    assert groups(rows) == {"strings": "45", "woodwind": "67", "(no concept)": "0123zz"}


@pytest.fixture
def examples(store, tmp_path):
    for name in ANIMALS:
        put(store, f"{SITE}/{name}", title=name, text="It has feathers and a beak.")
    for name in INSTRUMENTS:
        put(store, f"{SITE}/{name}", {"schema:description": "Played in orchestras"}, title=name)
    return tmp_path / "examples.csv"


@pytest.mark.parametrize("method", ["svm", "bayes"])
def test_classify(cli, examples, tmp_path, method):
    examples.write_text(
        "Class;URL\nbird;/owl\nBird;/hawk\n;/eagle\nschema:Product;/violin\nschema:Product;/oboe"
    )
    done = cli("classify", examples, "--method", method, "--format", "json", "--triples", "t.nt")
    classes = [row["class"] for row in json.loads(done.stdout)]
    assert classes == ["bird"] * 4 + ["schema:Product"] * 4
    assert "Accuracy 1.000, by 4-fold cross-validation on 4 examples." in done.stderr
    triples = (tmp_path / "t.nt").read_text()
    assert f'<{SITE}/eagle> <http://purl.org/dc/terms/type> "bird" .' in triples
    assert "#type> <http://schema.org/Product> ." in triples


def test_accuracy_is_measured_on_examples_held_out(cli, examples):
    examples.write_text("url,class\n/owl,a\n/violin,a\n/hawk,b\n/oboe,b")
    assert "Accuracy 0.000" in cli("classify", examples).stderr


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("/owl,a\n/hawk,a", "two classes or more"),
        ("/owl,a\n/hawk,a\n/oboe,b", "'b' has one example"),
        ("/owl,a\n/emu,a", "examples.csv:3: the store has no page http"),
        ("/owl,a\n/owl,b", "examples.csv:3: this page is already an example of 'a'"),
    ],
)
def test_faulty_examples(cli, examples, rows, message):
    examples.write_text(f"url,class\n{rows}")
    assert message in cli("classify", examples, status=2).stderr
