"""Why a page scored as it did, and how the crawl came to it."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from artnet.errors import ArtNetError, InputError, RefusedError
from artnet.focus.ranker import SETTINGS, StoredNotes
from artnet.rdf.ntriples import decode
from artnet.rdf.terms import Fact, Iri, Literal
from artnet.rdf.vocabulary import ARTNET
from artnet.semantics.relevance import judged_text
from artnet.semantics.spam import sift
from artnet.semantics.topic import WITH_MODEL, Topic
from artnet.store import Store
from artnet.store.values import PageRecord
from artnet.web.urls import normalise


class RouteStep(NamedTuple):
    """A page on the way from a seed, and the link that led to it."""

    url: str
    anchor: str | None
    priority: float | None
    relevance: float | None


class Matched(NamedTuple):
    """A concept that the page names. Its evidence is known if the page's text was kept."""

    concept: Iri
    label: str
    evidence: float | None


@dataclass(frozen=True)
class Explanation:
    """All that a store can say of one page's place in a crawl."""

    page: PageRecord
    topic: Topic | None
    """None if the store has none, or its file is gone."""
    topic_name: str | None
    strategy: str | None
    spam: str | None
    concepts: list[Matched]
    terms: dict[str, float]
    """The words that count most, with their evidence."""
    route: list[RouteStep]
    notes: dict[str, Any]
    """What the strategy knew of the link."""


def explain(store: Store, url: str) -> Explanation:
    """Explain the page at a URL, read or still waiting."""
    page = _find(store, url)
    name = store.state.get("topic")
    settings = store.state.get(SETTINGS, {})
    topic = _topic(name, settings)
    facts = list(_facts(store, page))
    marks = [fact.value for fact in facts if fact.predicate == ARTNET.spam]
    linked = [Iri(f.value) for f in facts if f.predicate == ARTNET.matches]
    evidence: dict[Iri, float] = {}
    terms: dict[str, float] = {}
    if topic and (body := store.pages.text(page.id)):
        own = [fact for fact in facts if fact.predicate != ARTNET.spam]
        text = judged_text(page.title or "", sift(body).text, own, Iri(page.entity))
        evidence = {match.concept: match.evidence for match in topic.matches(text)}
        terms = topic.telling_terms(text)
    concepts = [
        Matched(iri, topic.label(iri) if topic else iri, evidence.get(iri)) for iri in linked
    ]
    return Explanation(
        page,
        topic,
        name,
        settings.get("strategy"),
        next((mark.text for mark in marks if isinstance(mark, Literal)), None),
        sorted(concepts, key=lambda concept: -(concept.evidence or 0.0)),
        terms,
        list(_route(store, page)),
        StoredNotes(*json.loads(page.notes)).notes if page.notes else {},
    )


def _find(store: Store, url: str) -> PageRecord:
    try:
        address = normalise(url)
    except RefusedError:
        raise InputError(f"'{url}' is not an http or https URL.") from None
    page = store.pages.get(address)
    if page is None:
        raise InputError(
            f"{store.name} does not know {address}. `artnet explain` with no URL lists its pages."
        )
    if page.state == "alias":
        return store.pages.get(store.graph.entity(address)) or page
    return page


def _topic(name: str | None, settings: dict[str, Any]) -> Topic | None:
    """Return the topic without its model, since only words and concepts are explained."""
    with suppress(ArtNetError):
        if name and settings.get("name") == name:
            return Topic(settings["topic"], examples=settings["examples"])
        if name:
            return Topic(name.partition(WITH_MODEL)[0])
    return None


def _facts(store: Store, page: PageRecord) -> Iterator[Fact]:
    for quad in store.graph.said_by([page.url]):
        subject, predicate, value = map(decode, quad[:3])
        if not isinstance(subject, Literal) and isinstance(predicate, Iri):
            yield Fact(subject, predicate, value)


def _route(store: Store, page: PageRecord) -> Iterator[RouteStep]:
    before = None
    for step in store.pages.route(page):
        anchor = dict(store.pages.links(before.id)).get(step.url) if before else None
        ranked = before is not None and step.notes is not None
        yield RouteStep(step.url, anchor, step.priority if ranked else None, step.relevance)
        before = step
