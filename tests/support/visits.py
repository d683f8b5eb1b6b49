"""Shows pages to a strategy as a crawl would, without one."""

import json
from collections import defaultdict

from artnet.extraction.embedded import read_embedded
from artnet.extraction.embedded.pdf import is_pdf
from artnet.focus.strategy import Candidate, Visit
from artnet.network.model import SYNTAXES
from artnet.rdf.terms import Iri
from artnet.web.links import find_links
from artnet.web.page import Page

ORIGIN = "https://site.example"


class Walk:
    """`walk.visit(path, markup)` returns each link's priority by its path."""

    def __init__(self, strategy):
        self.strategy = strategy
        self.notes = defaultdict(dict)

    def visit(self, path, body, relevance=0.0, depth=0):
        page = Page(body, ORIGIN + path)
        facts = read_embedded(page, Iri(page.url), (*SYNTAXES, "citations"), [])
        links = [] if is_pdf(page) else find_links(page, [])
        visit = Visit(page.url, page, relevance, self.notes[path], depth, links, facts)
        self.strategy.read(visit)
        priorities = {}
        for link in links:
            target = link.url.removeprefix(ORIGIN)
            priorities[target] = self.strategy.score(Candidate(link, self.notes[target]), visit)
            self.notes[target] = json.loads(json.dumps(self.notes[target]))
        return priorities

    def rescore(self, path):
        return self.strategy.rescore(ORIGIN + path, self.notes[path])

    def resume(self, strategy):
        strategy.restore(json.loads(json.dumps(self.strategy.save())))
        self.strategy = strategy
