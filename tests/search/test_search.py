import json
import random
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from artnet.extraction.tags import Tag, tag_facts
from artnet.rdf.terms import Blank, Fact, Iri, Literal
from artnet.rdf.vocabulary import SCHEMA
from artnet.search import SearchIndex, Weights, ranking
from artnet.store import open_store
from support.stores import facts, put

SITE = "https://site.example/"
PAGES = {
    "kun": ("Žluťoučký kůň", ["Łódź"], "Die Straße ist lang."),
    "heron": ("Grey heron", ["birds", "river"], "It waits by the river bank for fish."),
    "gull": ("Gulls", ["bird", "sea"], "A gull may rob a heron on the bank of a river."),
    "atlas": ("Router", ["heron"], ""),
    "c": ("Notes on C", [], ""),
    "cpp": ("Notes on C++", [], ""),
    "csharp": ("Notes on C#", [], ""),
    "tokyo": ("東京タワーの歴史", [], ""),
    "seoul": ("서울에서 만난 사람", [], ""),
    "khmer": ("ភាសាខ្មែរ", [], ""),
    "ahmad": ("كتـــاب أحمد", [], ""),
    "prague": ("Old town", ["geo:lat=50.08", "geo:lon=14.42"], ""),
    "brno": ("New town", ["geo:lat=49.19"], ""),
    "dune": ("Dune (1984)", ["scifi", "red", "wine"], ""),
    "alien": ("Alien", ["sci-fi"], "A movie about a ship."),
    "vole": ("Harvest mouse", [], "This mouse is a small rodent with a long tail."),
    "pets": ("Our mouse", ["cats", "hamsters"], ""),
    "usb": ("Wireless mouse", [], "Click the mouse button to move the cursor on the screen."),
    "desk": ("A quiet mouse", ["keyboard", "laptop"], ""),
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    with open_store(tmp_path_factory.mktemp("search") / "artnet.db", create=True) as store:
        for name, (title, tags, text) in PAGES.items():
            put(store, SITE + name, {"schema:keywords": tags}, title=title, text=text)
        yield SearchIndex(store)


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "artnet.db", create=True) as store:
        yield store


def found(index, words, **options):
    index.update()
    return [hit.url.removeprefix(SITE) for hit in index.search(words, **options).hits]


@pytest.mark.parametrize(
    ("words", "pages"),
    [
        ("ZLUTOUCKY kun", "kun"),
        ("ku\u030an\u030c", "kun"),
        ("lodz strasse", "kun"),
        ('"river bank"', "heron"),
        ("“river bank", "heron"),
        ("river bank", "gull heron"),
        ("river -gull", "heron"),
        ('river -"river bank"', "gull"),
        ("-gull", ""),
        ("hero*", "atlas gull heron"),
        ("C", "c"),
        ("c++", "cpp"),
        ("C#", "csharp"),
        ("タワー", "tokyo"),
        ("서울", "seoul"),
        ("ខ្មែរ", "khmer"),
        ("کتاب احمد", "ahmad"),
        ("river –gull", "heron"),
        ("geo:lat=50.08", "prague"),
        ("geo:lat=50", ""),
        ("geo:lat=", "brno prague"),
        ("*:lon=*", "prague"),
        ("geo:* -geo:lon=", "brno"),
        ("scifi", "alien dune"),
        ("sci fi", "alien dune"),
        ("birds", "gull heron"),
        ('"red wine"', ""),
        ("Dune (1984)", "dune"),
        ("Dune (2021)", ""),
        ("film", ""),
        ("~film", "alien"),
        ("mouse", "desk pets usb vole"),
        ("mouse (animal)", "pets vole"),
        ("mouse (computer)", "desk usb"),
        ("heron AND NOT", ""),
    ],
)
def test_what_a_query_finds(index, words, pages):
    assert sorted(found(index, words)) == pages.split()


@settings(max_examples=60)
@given(st.text() | st.text("-\"()*:=~^{}+#' aNOT\0"))
@example("\ud800")
@example("a " * 5000)
@example("mouse (wn:nothing-noun-9)")
@example(" ".join(f"w{n} (x{n} y z)" for n in range(300)))
def test_nothing_is_a_syntax_error(index, words):
    assert len(index.search(words, 3, widen=True).hits) <= 3
    assert len(index.suggest(words, 3)) <= 3
    assert index.tag(f"no {words} such") is None


def test_weights_set_the_order(index):
    assert found(index, "heron") == ["heron", "atlas", "gull"]
    assert found(index, "heron", weights=Weights(text=100))[0] == "gull"
    assert found(index, "heron", weights=Weights(tags=10))[0] == "atlas"
    assert found(index, "heron", weights=Weights(text=0, title=0)) == ["atlas"]


def test_counts_matter_more_than_links(store):
    for name, count in {"a": 2, "b": 2, "c": 40}.items():
        put(store, SITE + name, list(tag_facts(Iri(SITE + name), [Tag("jazz", "", count)])))
    for n in range(9):
        put(store, f"{SITE}list{n}", kind="source", title="jazz", links=[(SITE + "b", "")])
    assert found(SearchIndex(store), "jazz") == ["c", "b", "a"]


def test_the_word_itself_comes_before_its_stand_ins(store):
    put(store, SITE + "a", title="A movie")
    put(store, SITE + "b", title="A film")
    assert found(SearchIndex(store), "film", widen=True) == ["b", "a"]


def test_snippets_mark_matches_in_the_text_as_written(store):
    text = f"{'Before. ' * 100}A <b>Žlutý</b> kůň. {'After. ' * 100}"
    put(store, SITE, {"schema:keywords": ["x:y=z", "a"]}, title="Horses", text=text)
    index = SearchIndex(store)
    spans = index.search("zluty kun").hits[0].snippet
    assert [span.text for span in spans if span.matched] == ["Žlutý", "kůň"]
    whole = "".join(span.text for span in spans)
    assert whole[0] == whole[-1] == "…" and whole[1:-1] in text and len(whole) < 200
    assert index.search("x:y=").hits[0].snippet == (("a, ", False), ("x:y=z", True))


def test_paging_and_suggestions(index):
    assert found(index, "heron", limit=1, offset=1) == ["atlas"]
    assert index.search("heron", 1).total == 3
    assert index.suggest("HER") == [("heron", None), ("Grey heron", SITE + "heron")]


def test_the_best_of_very_many_matches_is_found(store, monkeypatch):
    monkeypatch.setattr(ranking, "FEW", 10)
    for n in range(40):
        put(store, f"{SITE}{n:02}", title=f"Page {n}", text="the river")
    put(store, SITE + "z", title="Down the river")
    assert found(SearchIndex(store), "river", limit=1) == ["z"]


def test_names_follow_aliases_and_give_way(location, request):
    store = open_store(location, create=True)
    request.addfinalizer(store.close)
    index = SearchIndex(store)
    put(store, SITE + "film", [Fact(Iri(SITE + "p/7"), SCHEMA.name, Literal("A. Novak"), True)])
    assert found(index, "novak") == ["p/7"]
    put(store, SITE + "p/7", state="alias", alias=SITE + "p/7-ann")
    assert found(index, "novak") == ["p/7-ann"]
    put(store, SITE + "p/7-ann", {"schema:name": "Ann Dvorak"}, title="People")
    assert found(index, "novak") == []
    assert index.search("people").hits[0].title == "Ann Dvorak"


def test_a_removed_host_leaves_the_index(store, cli):
    put(store, SITE + "a", {"schema:keywords": "jazz"}, title="Heron")
    index = SearchIndex(store)
    assert found(index, "heron") == ["a"]
    cli("hosts", "remove", SITE, "--yes")
    assert found(index, "heron") == index.tags() == []


def test_following_the_store_gives_what_a_rebuild_gives(store):
    chance = random.Random(6)
    labels = ["blog", "blogs", "café", "cafe", "cafè", "dog", "Dogs", "jazz"]
    index = SearchIndex(store)
    for _ in range(80):
        url, other = (f"{SITE}{chance.randrange(12)}" for _ in range(2))
        if chance.random() < 0.2:
            put(store, url, state="alias" if other != url else "gone", alias=other)
        else:
            said = [
                *tag_facts(Iri(url), map(Tag, chance.sample(labels, 2))),
                *tag_facts(Iri(other), [Tag(chance.choice(labels), "", chance.randrange(9))]),
            ]
            put(store, url, said, title=chance.choice(labels), text=chance.choice(labels))
        if chance.random() < 0.4:
            index.update()

    def view():
        assert index.update()
        return index.tags(), [(index.tag(label), index.search(label)) for label in labels]

    followed = view()
    shutil.rmtree(store.index_folder)
    assert followed == view()
    assert followed[0]


@pytest.mark.parametrize("harm", ["garbage", "cut", "middle", "table", "empty"])
def test_a_damaged_index_is_made_anew(store, harm):
    put(store, SITE + "a", title="Heron")
    index = SearchIndex(store)
    index.update()
    path = store.index_folder / "search.db"
    data = path.read_bytes()
    if harm == "table":
        db = sqlite3.connect(path)
        db.execute("DROP TABLE contents")
        db.close()
    else:
        middle = data[:20000] + b"\xff" * (len(data) - 20000)
        path.write_bytes(
            {"garbage": b"x" * 9999, "cut": data[:9000], "middle": middle}.get(harm, b"")
        )
    assert found(index, "heron") == ["a"]


def test_a_store_put_back_from_a_copy_is_indexed_anew(tmp_path):
    path = tmp_path / "artnet.db"
    with open_store(path, create=True) as store:
        put(store, SITE + "a", title="Heron")
    copy = path.read_bytes()
    with open_store(path) as store:
        put(store, SITE + "b", title="Heron")
        assert found(SearchIndex(store), "heron") == ["a", "b"]
    path.write_bytes(copy)
    with open_store(path) as store:
        assert found(SearchIndex(store), "heron") == ["a"]


def test_readers_beside_a_writer(store):
    put(store, SITE, title="Heron")
    with ThreadPoolExecutor(4) as pool:
        reads = []
        for n in range(20):
            reads.append(pool.submit(lambda: found(SearchIndex(store), "heron", limit=99)))
            put(store, f"{SITE}{n}", title="Heron")
        assert all(len(read.result()) > n for n, read in enumerate(reads))
    assert len(found(SearchIndex(store), "heron", limit=99)) == 21


def test_the_command(store, cli):
    put(store, SITE + "a", title="=Heron \x1b[2J[red]", text="A grey bird.")
    put(store, SITE + "b", title="Heron", text="A horror.")
    hits = json.loads(cli("search", "heron", "-horror", "--format", "json").stdout)
    assert [(hit["url"], hit["snippet"]) for hit in hits] == [(SITE + "a", "A grey bird.")]
    assert hits[0]["score"] > 0 and "Heron" in hits[0]["title"]
    assert ",'=Heron" in cli("search", "--format=csv", "grey").stdout
    table = cli("search", "grey").stdout
    assert "[red]" in table and "\x1b" not in table
    for words in ("-", "--", "---", "-x", '"', ""):
        assert json.loads(cli("search", "--format", "json", words).stdout) == []
    assert "Did you mean 'title'" in cli("search", "x", "--weight", "titel=2", status=2).stderr
    assert "give a number" in cli("search", "x", "--weight", "text=nan", status=2).stderr
    assert "no store" in cli("search", "x", "--store", "other.db", status=2).stderr


def test_a_record_is_found_by_its_fields_until_no_page_lists_it(store):
    index, lamp, listing = SearchIndex(store), Iri("urn:sku:7#lamp"), SITE + "shop"
    offer = Blank("offer")
    said = [
        *facts(lamp, {"schema:name": "Brass lamp", "schema:keywords": "light"}),
        Fact(lamp, SCHEMA.offers, offer),
        Fact(offer, SCHEMA.description, Literal("Slightly dented")),
    ]
    put(store, listing, said, kind="source.next-1", title="Shop", records={lamp: "product"})
    assert found(index, "brass") == found(index, "dented") == found(index, "light") == [lamp]
    assert not found(index, "shop")
    assert [item.title for item in index.tag("light").items] == ["Brass lamp"]
    put(store, SITE + "lamp", {"schema:name": "Copper lamp"}, alias=lamp, title="Buy it")
    assert (found(index, "copper"), found(index, "brass")) == ([lamp], [])
    assert index.search("lamp").hits[0].title == "Copper lamp"
    put(store, SITE + "lamp", state="gone")
    assert found(index, "brass") == [lamp]
    put(store, listing, kind="source")
    assert not found(index, "lamp")
