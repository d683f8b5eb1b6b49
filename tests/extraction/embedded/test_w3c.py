"""The W3C's suites, run on each syntax's reader before the main item is merged."""

import json

import pyoxigraph
import pytest
import rdflib
from rdflib.compare import isomorphic

from artnet.extraction.embedded import microdata
from artnet.extraction.embedded.markers import marked
from artnet.extraction.embedded.rdfa import read_rdfa
from artnet.rdf.ntriples import encode
from artnet.rdf.terms import Iri
from artnet.rdf.vocabulary import RDF
from artnet.web.page import Page

# docs/embedded-data.md gives the reason for both.
RDFA_FAILURES = {"0075", "0134"}


pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture(autouse=True)
def lexical_forms(monkeypatch):
    monkeypatch.setattr(rdflib, "NORMALIZE_LITERALS", False)


def graph(read, syntax, path, url, drops):
    page = Page(path.read_bytes(), url)
    facts = read(page, Iri(url), drops) if marked(page, [syntax]) else []
    lines = "".join(f"{' '.join(map(encode, fact[:3]))} .\n" for fact in facts)
    return rdflib.Graph().parse(data=lines, format="nt")


def test_microdata_suite(shared, monkeypatch):
    folder = shared / "data/microdata"
    registry = json.loads((folder / "test-registry.json").read_text())
    for name in registry["http://expansion/"]["properties"]:
        monkeypatch.setitem(microdata.IMPLIED, f"http://expansion/{name}", RDF.type)
    cases = json.loads((folder / "manifest.jsonld").read_text())["@graph"][0]["entries"]
    failed = set()
    for case in cases:
        url, drops = f"http://w3c.github.io/microdata-rdf/tests/{case['action']}", []
        found = graph(microdata.read_microdata, "microdata", folder / case["action"], url, drops)
        if isinstance(case.get("result"), str):
            passed = isomorphic(found, rdflib.Graph().parse(folder / case["result"], publicID=url))
        else:
            passed = "itemref cycle" in [drop.reason for drop in drops]
        if not passed:
            failed.add(case["action"].removesuffix(".html"))
    assert len(cases) == 84
    assert not failed


def test_rdfa_suite(shared):
    folder = shared / "data/rdfa"
    cases = json.loads((folder / "manifest.json").read_text())
    failed = set()
    for case in cases:
        found = graph(read_rdfa, "rdfa", folder / case["input"], case["base"], [])
        # Oxigraph, unlike rdflib, knows that a plain literal is an xsd:string.
        store = pyoxigraph.Store()
        store.load(found.serialize(format="nt"), pyoxigraph.RdfFormat.N_TRIPLES)
        query = (folder / case["query"]).read_text()
        if bool(store.query(query, base_iri=case["base"])) != case["ask"]:
            failed.add(case["id"])
    assert len(cases) == 170
    assert failed == RDFA_FAILURES
