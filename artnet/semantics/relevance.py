"""A page's relevance to a topic, from its title, embedded data and text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from artnet.rdf.terms import Fact, Iri, Literal
from artnet.rdf.vocabulary import ARTNET, RDF, XSD
from artnet.semantics.spam import Sifted, sift
from artnet.semantics.terms import LONGEST
from artnet.semantics.topic import Topic
from artnet.text import squeeze
from artnet.web.page import Page
from artnet.web.prose import whole_text

SPAM_CEILING = 0.1
"""The relevance of a page that is marked as spam is scaled to stay below this."""
MOST_CONCEPTS = 10
LEAST_EVIDENCE = 0.05
"""A page is linked to a concept that brings it this share of what it needs to be on topic."""
_SIFTED = 2 * LONGEST
_CELL = 200
_LEADING = 400
"""So many characters of embedded data go before the text, where words count most."""
_FORMATS = re.compile(r"(?i:.*(page|site|article|posting|object|list|listitem|thing|entry|work))")


@dataclass(frozen=True)
class Judgement:
    """How relevant a page is, and the statements that say why."""

    relevance: float
    facts: tuple[Fact, ...] = ()


def judge(page: Page, facts: Sequence[Fact], subject: Iri, topic: Topic) -> Judgement:
    """Return the relevance of the page about ``subject``, with its concepts or its spam mark."""
    body, spam = sifted(page)
    text = judged_text(page.title, body, facts, subject)
    score = topic.score(text)
    if spam:
        mark = Fact(subject, ARTNET.spam, Literal(spam))
        return Judgement(round(score * SPAM_CEILING, 4), (mark,))
    matches = [match for match in topic.matches(text) if match.evidence >= LEAST_EVIDENCE]
    links = (Fact(subject, ARTNET.matches, match.concept) for match in matches[:MOST_CONCEPTS])
    return Judgement(round(score, 4), tuple(links))


def sifted(page: Page) -> Sifted:
    """Return the start of a page's text without its padding."""
    text = page.text[:_SIFTED]
    if (result := sift(text)).text == text:
        return result
    cells = (squeeze(whole_text(cell)) for cell in page.tree.iter("td", "th"))
    return sift(text, {cell for cell in cells if len(cell) < _CELL})


def judged_text(title: str, body: str, facts: Sequence[Fact], subject: Iri) -> str:
    """Return all that a page says, with what tells most of its subject first."""
    own = "\n".join(dict.fromkeys(_wording([f for f in facts if f.subject == subject], title)))
    rest = "\n".join(dict.fromkeys(_wording([f for f in facts if f.subject != subject], title)))
    return "\n".join(filter(None, (title, own[:_LEADING], body, own[_LEADING:], rest)))


def _wording(facts: Sequence[Fact], title: str) -> Iterator[str]:
    """Types come first, except those that every page has, such as ``WebPage``."""
    for fact in facts:
        if fact.predicate == RDF.type and isinstance(fact.value, Iri):
            name = re.split("[#/:]", fact.value)[-1]
            if not _FORMATS.fullmatch(name):
                yield re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    for fact in facts:
        value = fact.value
        if isinstance(value, Literal) and value.datatype in (None, XSD.string):
            text = value.text[:LONGEST]
            if text != title and not text.startswith(("http://", "https://")):
                yield sift(text).text
