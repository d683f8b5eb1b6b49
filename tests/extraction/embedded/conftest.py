import json

import pytest

from artnet.extraction.embedded import read_embedded
from artnet.network.model import SYNTAXES
from artnet.rdf.terms import Iri, Literal
from artnet.rdf.vocabulary import expand, shorten
from artnet.web.page import Page

URL = Iri("https://films.example/film/7")


class Embedded:
    """What a page embeds. `page["schema:author schema:name"]` follows a path from its entity."""

    def __init__(self, *parts, syntaxes=SYNTAXES, url=URL):
        self.url, self.drops = Iri(url), []
        body = parts[0] if isinstance(parts[0], bytes) else "".join(map(_markup, parts))
        self.facts = read_embedded(Page(body, url), self.url, syntaxes, self.drops)
        self.reasons = [drop.reason for drop in self.drops]

    def terms(self, path):
        nodes = [self.url]
        for predicate in map(expand, path.split()):
            nodes = [f.value for n in nodes for f in self.facts if f[:2] == (n, predicate)]
        return nodes

    def __getitem__(self, path):
        return sorted(map(_shown, self.terms(path)))

    def anywhere(self, predicate):
        return sorted(_shown(f.value) for f in self.facts if f.predicate == expand(predicate))


def _markup(part):
    if isinstance(part, str):
        return part
    block = json.dumps({"@context": "https://schema.org", **part})
    return f'<script type="application/ld+json">{block}</script>'


def _shown(term):
    return term.text if isinstance(term, Literal) else shorten(term)


@pytest.fixture(scope="session")
def read():
    """Reads a page made of markup, and of dicts that each become a JSON-LD block."""
    return Embedded
