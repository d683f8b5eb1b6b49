import json

import pytest

from artnet.extraction.graph import extractor_for, route_of
from artnet.rdf.terms import Iri, Literal
from artnet.rdf.vocabulary import RDF, SCHEMA, expand
from artnet.web.page import Page


class Result:
    """A page's reading, asked by paths of properties such as ``offers/price``."""

    def __init__(self, reading):
        self.reading = reading
        self.drops = [drop.reason for drop in reading.drops]

    def facts(self, path, start=None):
        nodes = [Iri(start or self.reading.url)]
        for name in path.split("/"):
            predicate = RDF.type if name == "a" else expand(name) or SCHEMA[name]
            found = [f for n in nodes for f in self.reading.facts if f[:2] == (n, predicate)]
            nodes = [fact.value for fact in found]
        return found

    def terms(self, path, start=None):
        return [fact.value for fact in self.facts(path, start)]

    def texts(self, path, start=None):
        terms = self.terms(path, start)
        return [t.text if isinstance(t, Literal) else t.removeprefix(SCHEMA[""]) for t in terms]

    def methods(self, path):
        return {self.reading.methods[fact] for fact in self.facts(path)}


@pytest.fixture
def read():
    def call(body="", *, head="", data=None, lang="en", url="https://site.example/page/7"):
        if data:
            block = json.dumps({"@context": "https://schema.org", **data}).replace("</", "<\\/")
            head += f'<script type="application/ld+json">{block}</script>'
        html = f'<!doctype html><html lang="{lang}"><head>{head}</head><body>{body}</body></html>'
        extractor = extractor_for(None, auto=True)
        address, host, kind = route_of(url, extractor)
        return Result(extractor.read_whole(Page(html, url), host, kind, address))

    return call


@pytest.fixture
def story():
    """Paragraphs that are long enough to be an article."""
    return [
        f"The {number} bridge over the river was closed on Monday, after inspectors found cracks "
        "in two of its piers. Repairs are expected to take until the spring, the council said, "
        "and a ferry will run in the meantime."
        for number in ("first", "second", "third", "fourth")
    ]
