import csv
import io
from concurrent.futures import ThreadPoolExecutor

import pytest
import rdflib
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import JSON, POST, POSTDIRECTLY, SPARQLWrapper

from artnet.store import open_store
from support.stores import put

FILMS = "SELECT ?name { ?film a schema:Movie ; schema:name ?name }"
ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"


def test_sparqlwrapper(client):
    wrapper = SPARQLWrapper(f"{client.base_url}sparql", returnFormat=JSON)
    wrapper.setQuery(FILMS)
    assert len(wrapper.queryAndConvert()["results"]["bindings"]) == 8
    wrapper.setMethod(POST)
    wrapper.setRequestMethod(POSTDIRECTLY)
    wrapper.setQuery('ASK { ?who schema:name "Růžena Mlhavá"@cs }')
    assert wrapper.queryAndConvert()["boolean"] is True
    wrapper = SPARQLWrapper(f"{client.base_url}sparql")
    wrapper.setQuery("CONSTRUCT WHERE { ?film a schema:Movie }")
    assert len(wrapper.queryAndConvert()) == 8


@pytest.mark.parametrize("method", ["GET", "POST", "POST_FORM"])
def test_rdflib(client, method):
    graph = rdflib.Graph(SPARQLStore(f"{client.base_url}sparql", method=method))
    movie = rdflib.URIRef("http://schema.org/Movie")
    assert len(set(graph.subjects(rdflib.RDF.type, movie))) == 8


def test_a_page_can_be_the_default_graph(client, demo_store):
    graph = f"{demo_store.films}/film/3-the-long-thaw"
    asked = {"query": FILMS, "default-graph-uri": graph}
    response = client.get("/sparql", params=asked, headers={"Accept": "text/csv"})
    assert response.text.splitlines() == ["name", "The Long Thaw"]
    assert response.headers["artnet-index"] == "current"


def test_a_long_query_fits_in_an_address(client):
    response = client.get("/sparql", params={"query": f"ASK {{}} # {'x' * 60_000}"})
    assert response.json()["boolean"] is True


def test_updates_load_and_service_are_refused(client, serve):
    other = serve()
    insert = "INSERT DATA { <urn:a> <urn:b> <urn:c> }"
    responses = [
        client.post("/sparql", data={"update": insert}),
        client.post(
            "/sparql", content=insert, headers={"Content-Type": "application/sparql-update"}
        ),
        client.get("/sparql", params={"query": insert}),
        client.get("/sparql", params={"query": f"LOAD <{other.url}>"}),
        client.get("/sparql", params={"query": f"ASK {{ SERVICE <{other.url}> {{ ?s ?p ?o }} }}"}),
    ]
    assert [response.status_code for response in responses] == [403] * 5
    assert other.log == []


def test_wrong_requests_are_explained(client):
    response = client.get("/sparql", params={"query": "SELECT * { ?s shema:name ?o }"})
    assert response.status_code == 400 and "Did you mean 'schema'?" in response.text
    assert client.get("/sparql").status_code == 400
    assert client.get("/sparql", headers={"Accept": "text/html"}).headers["location"] == "/query"
    assert client.put("/sparql").status_code == 405
    assert client.post("/sparql", json={"query": FILMS}).status_code == 415
    assert client.post("/sparql", content=b"x" * (2**20 + 1)).status_code == 413


def test_limits_stop_a_query_while_others_are_served(explore, demo_store):
    client = explore(demo_store.path, seconds=1.5)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(client.get, "/sparql", params={"query": ENDLESS})
        served = 0
        while not slow.done() and served < 3:
            served += client.get("/types").status_code == 200
    assert served == 3
    assert slow.result().status_code == 504 and "stopped after 1.5 s" in slow.result().text
    response = explore(demo_store.path, rows=7).get("/sparql", params={"query": FILMS})
    assert response.status_code == 422 and "limit of 7 rows" in response.text


def test_a_downloaded_sheet_has_no_formula(explore, tmp_path):
    with open_store(tmp_path / "s.db", create=True) as store:
        put(store, "https://films.example/1", {"schema:name": "=1+Ž"})
    asked = {"query": "SELECT ?name { ?s schema:name ?name }", "download": "csv"}
    response = explore(tmp_path / "s.db").post("/query", data=asked)
    assert list(csv.reader(io.StringIO(response.content.decode("utf-8-sig")))) == [
        ["name"],
        ["'=1+Ž"],
    ]
