"""A page's relevance to a topic."""

from collections.abc import Sequence
from dataclasses import dataclass

from artnet.rdf.terms import Fact, Iri
from artnet.semantics.topic import Topic
from artnet.web.page import Page


@dataclass(frozen=True)
class Judgement:
    """How relevant a page is, and the statements that say why."""

    relevance: float
    facts: tuple[Fact, ...] = ()


def judge(page: Page, facts: Sequence[Fact], subject: Iri, topic: Topic) -> Judgement:
    """Judge a page by its title and text."""
    return Judgement(round(topic.score(f"{page.title}\n{page.text}"), 4))
