"""Fills a store as a crawl would, without one."""

from artnet.extraction.statements import to_statements
from artnet.rdf.terms import Fact, Iri, Literal
from artnet.rdf.vocabulary import expand
from artnet.store.frontier import Frontier
from artnet.store.record import Record
from artnet.store.runs import Runs
from artnet.store.values import Content, FrontierEntry, Outcome
from artnet.web.urls import split_origin


def facts(url, values):
    """`{"rdf:type": Iri(...), "schema:name": ["A", "B"]}` as facts; a plain str is a literal."""
    return [
        Fact(Iri(url), expand(name), Literal(value) if type(value) is str else value)
        for name, given in values.items()
        for value in (given if isinstance(given, list) else [given])
    ]


def put(store, url, said=(), *, kind="page", state="done", cause=None, records=None, **content):
    """Record a visit to `url` that gave `said`: Facts, or a dict for `facts`.

    Further arguments are those of Content: title, text, links, alias, relevance, filled, drops.
    `records` maps the IRI of each of the page's records to its kind; `methods` a Fact to its own.
    A second call for one URL is a revisit. Wrap many calls in `store.db.write(...)` for speed.
    """
    if not hasattr(store, "test_worker"):
        store.test_worker = Runs(store.db).join("test", None)
    worker = store.test_worker
    entity = content.get("alias") or url
    said = facts(entity, said) if isinstance(said, dict) else said
    statements = to_statements(said, entity, [], records or (), content.pop("methods", None))
    if records:
        content["entities"] = [(iri, name, False) for iri, name in records.items()]
    outcome = Outcome(state, cause, Content(statements, **content), 3600, "")

    def visit():
        lease = Frontier(store.db).take(worker, FrontierEntry(url, split_origin(url)[0], kind))
        Record(store.db).settle(lease, worker.id, worker.run, outcome)

    store.db.write(visit)
