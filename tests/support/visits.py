"""Shows pages to a strategy as a crawl would, or in a simulated crawl."""

import json
from collections import defaultdict

from artnet.crawl.options import Options, extractor_for
from artnet.crawl.run import Run
from artnet.extraction.embedded import read_embedded
from artnet.extraction.embedded.pdf import is_pdf
from artnet.focus.ranker import Ranker
from artnet.focus.strategy import Candidate, Visit
from artnet.network.model import SYNTAXES
from artnet.rdf.terms import Iri
from artnet.web.links import find_links
from artnet.web.page import Page

ORIGIN = "https://site.example"
WHOLE_SITE = {"base_url": f"{ORIGIN}/", "seeds": ["/"], "entities": {"page": {"pattern": "/.*"}}}


def focus(simulation, topic, strategy="default", options=(), **more):
    """Runs a focused crawl in a `support.simulation.Simulation`, and returns its paths."""
    given = Options(store=simulation.store, topic=topic, **more)
    extractor, start = extractor_for(simulation.network, given), len(simulation.log)
    run = Run(
        extractor,
        given,
        lambda store: Ranker(store, extractor.topic, strategy, options),
        clock=lambda: simulation.now,
    )
    try:
        simulation.drive(run)
        run.finish(run.why_over())
    finally:
        run.close()
    paths = (sent.url.removeprefix(ORIGIN) for sent in simulation.log[start:])
    return [path for path in paths if path != "/robots.txt"]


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
