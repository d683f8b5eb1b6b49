"""The few words of an item that show why it was found."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from artnet.search.items import Contents
from artnet.search.query import Clause
from artnet.search.terms import placed_terms, prepared, prepared_tags

_LENGTH = 170
_BEFORE = 50
_PIECE = re.compile(r"[^\n]{1,400}(?=\s|$)|[^\n]{1,400}")


class Span(NamedTuple):
    """A piece of a snippet: plain text, which matched the query or did not."""

    text: str
    matched: bool = False


def snippet(contents: Contents, clauses: Sequence[Clause]) -> tuple[Span, ...]:
    """Return the best passage of the text, or else the tags or the names that matched."""
    wanted = [clause for clause in clauses if not clause.excluded]
    firsts = tuple(phrase[0] for clause in wanted for phrase in _phrases(clause))
    # A heading that only repeats the title shows nothing new.
    pieces = (piece for piece in passages(contents.text, firsts) if piece not in contents.title)
    best: tuple[str, list[tuple[int, int, int]]] = "", []
    for piece in islice(pieces, 8):
        matches = _matches(piece, wanted)
        if _variety(matches) > _variety(best[1]):
            best = piece, matches
        if _variety(matches) == len(wanted):
            break
    tags = contents.tags.replace("\n", ", ")
    for line in (tags, contents.names.replace("\n", ", ")):
        if not best[1] and line not in contents.title:
            best = line, _matches(line, wanted) or _machine_tags(line, contents, wanted)
    if not best[1]:
        opening = (line for line in contents.text[:2000].split("\n") if line not in contents.title)
        best = " ".join(opening) or tags, []
    return tuple(_spans(*best))


def passages(text: str, words: Sequence[str]) -> Iterator[str]:
    """Yield the first pieces of a text in which one of the terms may stand."""
    pieces = _PIECE.finditer(text)
    for piece in islice((p for p in pieces if any(map(prepared(p[0]).__contains__, words))), 12):
        # A piece of a long line takes in a little of its neighbours, for a snippet to end in.
        before = text[max(0, piece.start() - 2 * _BEFORE) : piece.start()].rpartition("\n")[2]
        after = text[piece.end() : piece.end() + _LENGTH].partition("\n")[0]
        yield before + piece[0] + after


def _phrases(clause: Clause) -> tuple[tuple[str, ...], ...]:
    return clause.terms, *clause.spellings, *clause.alternatives


def _variety(matches: list[tuple[int, int, int]]) -> int:
    return len({clause for _, _, clause in matches})


def _matches(text: str, clauses: Sequence[Clause]) -> list[tuple[int, int, int]]:
    """Return the start, the end and the clause's number of each match, in order."""
    placed = list(placed_terms(text[:2000]))
    words = tuple(term for term, _, _ in placed)
    found = []
    for number, clause in enumerate(clauses):
        for phrase in _phrases(clause):
            prefix, last = clause.prefix and phrase == clause.terms, len(phrase) - 1
            for end, word in enumerate(words[last:], last):
                ends = word == phrase[-1] or (prefix and word.startswith(phrase[-1]))
                if ends and words[end - last : end] == phrase[:-1]:
                    found.append((placed[end - last][1], placed[end][2], number))
    return sorted(found)


def _machine_tags(
    line: str, contents: Contents, clauses: Sequence[Clause]
) -> list[tuple[int, int, int]]:
    wanted = {clause.terms[0] for clause in clauses}
    labels = (label for label in contents.tags.split("\n") if "=" in label and label in line)
    matching = (label for label in labels if wanted & set(prepared_tags(label).split()))
    return [(line.index(label), line.index(label) + len(label), 0) for label in matching]


def _spans(text: str, matches: list[tuple[int, int, int]]) -> Iterator[Span]:
    first = matches[0][0] if matches else 0
    start = 0 if len(text) <= _LENGTH else max(0, first - _BEFORE)
    if start and (space := text.find(" ", start, first)) >= 0:
        start = space + 1
    stop = min(len(text), start + _LENGTH)
    if stop < len(text) and (space := text.rfind(" ", stop - 30, stop)) >= 0:
        stop = space
    at, plain = start, "…" * (start > 0)
    for begin, end, _ in matches:
        if at <= begin < stop:
            if plain := plain + text[at:begin]:
                yield Span(plain)
            yield Span(text[begin:end], True)
            at, plain = end, ""
    if rest := plain + text[at:stop] + "…" * (max(at, stop) < len(text)):
        yield Span(rest)
