import pytest
import rdflib

import artnet


def test_a_store_can_be_read_queried_searched_and_exported(demo_store, tmp_path):
    with artnet.open_store(demo_store.path) as store:
        store.export(tmp_path / "out.nt")
        triples = list(store.triples())
        rows = store.query("SELECT ?x ?none { ?x a wn:person-noun-1; schema:name ?name }")
        asserted = store.query("SELECT ?x { ?x a wn:person-noun-1 }", inferred=False)
        hits = store.search("lighthouse", limit=1)
    assert len(triples) == len(rdflib.Graph().parse(tmp_path / "out.nt")) > 300
    assert isinstance(rows[0]["x"], rdflib.URIRef)
    assert rows[0]["none"] is None
    assert len(asserted) < len(rows)
    assert [list(hit) for hit in hits] == [["url", "title", "score"]]


def test_a_missing_store_is_an_artnet_error(tmp_path):
    with pytest.raises(artnet.ArtNetError, match="no store"):
        artnet.open_store(tmp_path / "absent.db")
