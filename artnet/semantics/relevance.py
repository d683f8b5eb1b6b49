"""A page's relevance to a topic, from its title, embedded data and text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from artnet.rdf.terms import Fact, Iri, Literal
from artnet.rdf.vocabulary import ARTNET, RDF
from artnet.semantics.spam import sift
from artnet.semantics.terms import LONGEST
from artnet.semantics.topic import Topic
from artnet.web.page import Page

SPAM_CEILING = 0.1
"""The relevance of a page that is marked as spam is scaled to stay below this."""
MOST_CONCEPTS = 10
LEAST_EVIDENCE = 0.05
"""A page is linked to a concept that brings it this share of what it needs to be on topic."""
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
    body, spam = sift(page.text[: 2 * LONGEST])
    text = judged_text(page.title, body, facts, subject)
    score = topic.score(text)
    if spam:
        mark = Fact(subject, ARTNET.spam, Literal(spam))
        return Judgement(round(score * SPAM_CEILING, 4), (mark,))
    matches = [match for match in topic.matches(text) if match.evidence >= LEAST_EVIDENCE]
    links = (Fact(subject, ARTNET.matches, match.concept) for match in matches[:MOST_CONCEPTS])
    return Judgement(round(score, 4), tuple(links))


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
        if isinstance(value, Literal) and not value.datatype and value.text != title:
            yield sift(value.text[:LONGEST]).text if "://" not in value.text[:10] else ""
