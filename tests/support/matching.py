"""A few things on three hosts, and a store's rules for joining them."""

from artnet.graph.dataset import Dataset
from artnet.graph.network_state import keep_network
from artnet.network.loading import parse_network
from artnet.rdf.terms import Literal
from artnet.rdf.vocabulary import SCHEMA, XSD

A, B, C = (f"http://{host}.example/1" for host in "abc")


def configure(store, text):
    """Apply top-level keys of a network file. Its paths are relative to the current folder."""
    hosts = ", ".join(f"{{base_url: '{url[:-1]}'}}" for url in (A, B, C))
    return keep_network(store, parse_network(f"hosts: [{hosts}]\n{text}", "network.yaml"))


def joined(store):
    return {(pair.first[1:-1], pair.second[1:-1]) for pair in Dataset(store).joined}


def film(name, year=1999, director="Olga Reed"):
    return {
        "rdf:type": SCHEMA.Movie,
        "schema:name": name,
        "schema:datePublished": Literal(str(year), XSD.gYear),
        "schema:director": director,
    }


def person(name):
    return {"rdf:type": SCHEMA.Person, "schema:name": name}
