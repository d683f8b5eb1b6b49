"""A search, from what was typed to hits with snippets."""

import sqlite3
from dataclasses import dataclass
from typing import NamedTuple

from artnet.graph.folksonomy.concepts import Folksonomy
from artnet.search.items import contents
from artnet.search.narrowing import Sense, read_sense
from artnet.search.query import Clause, plain_words, read_query
from artnet.search.ranking import FEW, Ranked, Scored, Weights, rank
from artnet.search.snippets import Span, snippet
from artnet.search.terms import terms
from artnet.search.widening import widened, with_spellings

_WIDENED = 0.4
"""The worth of a match through another word."""
_READ_FOR_SENSE = 200


class Hit(NamedTuple):
    """One item that a search found."""

    url: str
    title: str
    score: float
    snippet: tuple[Span, ...]


@dataclass(frozen=True)
class Results:
    """One page of hits."""

    hits: list[Hit]
    total: int
    more: bool = False
    """There may be more matches than ``total``, where counting stopped."""
    also: tuple[str, ...] = ()
    """The words that widening added."""


def find(
    db: sqlite3.Connection, words: str, limit: int, offset: int, weights: Weights, widen: bool
) -> Results:
    """Search an index."""
    folksonomy = Folksonomy(db)
    clauses, senses = _understood(words, folksonomy, widen)
    wanted = [clause.text for clause in clauses if not clause.excluded]
    named = (concept for text in (*wanted, " ".join(wanted)) for concept in folksonomy.spelt(text))
    concepts = sorted({concept.key for concept in named})
    depth = max(offset + limit, _READ_FOR_SENSE if senses else 0)
    ranked = rank(db, [clause.literal() for clause in clauses], concepts, weights, depth)
    if also := [" ".join(other) for clause in clauses for other in clause.alternatives]:
        ranked = _merged(ranked, rank(db, clauses, concepts, weights, depth))
    elif joined := _as_one_tag(clauses, folksonomy):
        ranked = _merged(ranked, rank(db, joined, concepts, weights, depth), 1.0)
        clauses += joined[:1]
    best, total, more = ranked.best, min(ranked.total, FEW), ranked.total > FEW
    if senses:
        best = _in_senses(db, best, senses)
        total, more = len(best), ranked.total > depth
    hits = [
        Hit(url, label, round(score, 4), snippet(contents(db, item), clauses))
        for score, url, label, item in best[offset : offset + limit]
    ]
    return Results(hits, total, more, tuple(also))


def _understood(
    words: str, folksonomy: Folksonomy, widen: bool
) -> tuple[list[Clause], list[Sense]]:
    clauses, senses = [], []
    for typed in read_query(words):
        clause = with_spellings(typed, folksonomy)
        sense = read_sense(clause) if clause.context else None
        if (widen or clause.widened) and not clause.excluded:
            clause = widened(clause, folksonomy, sense.wanted if sense else ())
        # In `Alien (1979)` the brackets hold one more word to look for.
        clauses += [clause] if sense else [clause, *plain_words(clause.context)]
        senses += [sense] if sense else []
    return clauses, senses


def _as_one_tag(clauses: list[Clause], folksonomy: Folksonomy) -> list[Clause]:
    """Return the query with its words as one, if ``sci fi`` would else miss the tag ``scifi``."""
    wanted = [clause for clause in clauses if not clause.excluded]
    text = " ".join(clause.text for clause in wanted)
    if len(wanted) < 2 or not folksonomy.spelt(text):
        return []
    whole = with_spellings(Clause(text, terms(text)), folksonomy)
    return [whole, *(clause for clause in clauses if clause.excluded)] if whole.spellings else []


def _merged(first: Ranked, second: Ranked, worth: float = _WIDENED) -> Ranked:
    matches = {match.item: match._replace(score=worth * match.score) for match in second.best}
    matches |= {match.item: match for match in first.best}
    return Ranked(_sorted(list(matches.values())), max(first.total, second.total, len(matches)))


def _in_senses(db: sqlite3.Connection, matches: list[Scored], senses: list[Sense]) -> list[Scored]:
    kept = []
    for match in matches:
        held = contents(db, match.item)
        if fit := min(sense.fit(held) for sense in senses):
            kept.append(match._replace(score=match.score * fit))
    return _sorted(kept)


def _sorted(matches: list[Scored]) -> list[Scored]:
    return sorted(matches, key=lambda match: (-match.score, match.url))
