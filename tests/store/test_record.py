"""What pages say, on both databases."""

import pytest

from artnet.drops import Drop
from artnet.errors import InputError
from artnet.rdf.terms import Fact, Iri, Literal
from artnet.rdf.vocabulary import SCHEMA
from artnet.store import open_store
from artnet.store.copying import copy
from artnet.store.runs import Runs
from support.stores import put

A, B, C = (f"http://a.example/{name}" for name in "abc")


def said(store, at=None):
    return [(s[-2], o.removesuffix(">")[-2:].strip('"/')) for s, _, o in store.graph.triples(at)]


def test_a_revisit_replaces_a_pages_triples_and_the_past_stays_readable(store):
    put(store, A, {"schema:name": ["1", "2"]})
    before = store.graph.revision()
    put(store, A, {"schema:name": ["2", "3"]})
    assert said(store) == [("a", "2"), ("a", "3")]
    assert said(store, before) == [("a", "1"), ("a", "2")]
    assert [page.url for page in store.pages.changed(before)] == [A]


def test_a_triple_holds_while_any_page_says_it(store):
    fact = Fact(Iri(C), SCHEMA.name, Literal("1"))
    put(store, A, [fact])
    put(store, B, [fact])
    assert [quad.graph for quad in store.graph.quads()] == [f"<{A}>", f"<{B}>"]
    put(store, A, state="gone")
    assert said(store) == [("c", "1")]


def test_both_databases_sort_by_code_point(store):
    names = ["B", "a", "a b", "ab", "é", "\uffee", "😀"]
    put(store, A, {"schema:name": names[::-1]})
    objects = [triple.object for triple in store.graph.triples()]
    assert objects == sorted(f'"{name}"' for name in names)


def test_aliases_are_followed_to_their_end(store):
    put(store, "http://a.example/x", {"schema:about": Iri(A)})
    put(store, A, state="alias", alias=B)
    before = store.graph.revision()
    put(store, B, state="alias", alias=C)
    assert (said(store, before), said(store)) == ([("x", "b")], [("x", "c")])
    assert store.graph.entity(A) == C


@pytest.mark.parametrize("step", [1, -1])
def test_a_canonical_link_that_redirects_back_ends_at_the_page(store, step):
    visits = [(B, {"schema:name": "1"}, "done", A), (A, {}, "alias", B)]
    for url, facts, state, alias in visits[::step]:
        put(store, url, facts, state=state, alias=alias)
    assert said(store) == [("b", "1")]


def test_a_links_text_gives_way_to_the_targets_own_name(store):
    put(store, A, [Fact(Iri(B), SCHEMA.name, Literal("1"), provisional=True)])
    assert said(store) == [("b", "1")]
    put(store, B, {"schema:name": "2"}, alias=C)
    assert said(store) == [("c", "2")]
    put(store, B, state="gone")
    assert said(store) == [("b", "1")]


def test_awkward_text_and_long_urls_are_kept(store):
    url = A + "".join(f"/{number * 7919:x}" for number in range(1000))
    drops = [Drop("not a URL", "\0\ud800 http://me:secret@a.example/")]
    put(
        store,
        url,
        {"schema:name": "\0%s?"},
        title="\0",
        text="\ud800",
        drops=drops,
        alias=url + "b",
    )
    assert store.pages.get(url).entity == url + "b"
    assert [triple.object for triple in store.graph.triples()] == ['"\\u0000%s?"']
    assert "secret" not in store.reports.drops()[0].example


def test_removing_a_host_withdraws_its_triples_and_it_can_come_back(store):
    put(store, A, {"schema:name": "1"}, alias=B, links=[(C, "")], text="words")
    put(store, "http://b.example/x", {"schema:name": "2"})
    before = store.graph.revision()
    Runs(store.db).leave(store.test_worker, "finished")
    store.hosts.remove(store.hosts.id("http://a.example"))
    assert [host.origin for host in store.reports.hosts()] == ["http://b.example"]
    assert (said(store), said(store, before)) == ([("x", "2")], [("b", "1"), ("x", "2")])
    put(store, A, {"schema:name": "3"})
    assert said(store) == [("a", "3"), ("x", "2")]


@pytest.mark.parametrize(
    ("readings", "warned"),
    [
        ("a1 a0", True),
        ("a1 b1 c1 d1 a0", False),
        ("a1 b1 c1 d1 a0 b0 c0", True),
        ("a1 b1 c1 d1 a0 b0 c0 a1", False),
        ("a1 b1 c1 d1 e1 f1 g1 h1 i0 j0 k0 l0", True),
        ("a1 b0 c1 d0 e1 f0 g0 h0 i0 j0 k0 l0", False),
        ("a0 b0 c0 d0", False),
        pytest.param(" ".join(f"{chr(256 + n)}{n < 1:d}" for n in range(60)), False, id="rare"),
        pytest.param(" ".join(f"{chr(256 + n)}{n < 100:d}" for n in range(106)), False, id="tail"),
        pytest.param(" ".join(f"{chr(256 + n)}{n < 100:d}" for n in range(120)), True, id="run"),
    ],
)
def test_a_field_that_dries_up_is_noticed(tmp_path, readings, warned):
    with open_store(tmp_path / "s.db", create=True) as store:
        for page, filled in readings.split():
            put(store, f"{A}{ord(page)}", filled={"name": filled == "1"})
        assert [share.dried_up for share in store.reports.fields()] == [warned]


def test_a_copy_is_whole_and_can_be_added_to(store, tmp_path):
    with open_store(tmp_path / "source.db", create=True) as source:
        put(source, A, {"schema:name": "1"}, alias=B, filled={"name": True}, text="words")
        before = source.graph.revision()
        put(source, A, {"schema:name": "2"}, alias=B, links=[(C, "c")])
        copy(source, store)
        assert list(store.pages.read()) == list(source.pages.read())
        assert (said(store), said(store, before)) == ([("b", "2")], [("b", "1")])
        assert store.index_folder.name != source.index_folder.name
        with pytest.raises(InputError, match="already holds a crawl"):
            copy(source, store)
    put(store, "http://b.example/x", {"schema:name": "3"})
    assert len(said(store)) == 2
