"""Who wrote an article, where its markup does not say."""

import re
from collections.abc import Iterator

from artnet.extraction.auto.context import Context
from artnet.extraction.auto.dialect.names import (
    BYLINE,
    is_personal_name,
    leading_names,
    split_names,
)
from artnet.extraction.auto.evidence import hints as h
from artnet.extraction.auto.evidence.credits import AT_END
from artnet.extraction.auto.evidence.layout import Box, Line
from artnet.extraction.auto.methods import Method
from artnet.extraction.auto.wording import key, plain_text
from artnet.rdf.vocabulary import SCHEMA

_METAS = (
    "author", "article:author", "og:article:author", "parsely-author", "sailthru.author", "byl",
    "dc.creator", "dcterms.creator", "cxenseparse:author", "og:author",
)  # fmt: skip
_PROFILE = re.compile(
    r"/(?:authors?|autor(?:en|es|in|i)?|auteurs?|by|writers?|journalists?)/[^/?#]"
)
_NOBODY = re.compile(
    r"admin(?:istrator)?|authors?|autor(?:in|en)?|unknown|anonym\w*|user|superuser|webmaster|by|von"
    r"|posted.*|guest|\d+|about.*|uber(?:den|die).*|(?:all|alle|more|mehr|view|weitere).*"
    r"|follow|email|home"
)
_BEFORE_BY = re.compile(r"(?:\d[.,]?|[|•·–—/-]|Uhr|[ap]m) ?$")
_LOGIN = re.compile(r"[^\W\d][\w.-]+(?: [A-Z]\w+)?(?=$| [|•·–-] | (?:on|am|in) )")
_ENDS_IN_BY = re.compile(rf"{BYLINE.pattern}$", re.IGNORECASE)
_DATED = re.compile(r"\d[./]\d|\b20\d\d\b")


def read_authors(context: Context) -> None:
    """Give the subject its authors, unless the markup has named them."""
    draft, stated = context.draft, context.own(SCHEMA.author)
    names = [name for author in stated if _is_name(name := draft.text(author, SCHEMA.name))]
    if names:
        found = [(text, Method.LAYOUT) for text in _better_byline(context, names)]
    else:
        found = [(text, method) for text, method in _candidates(context) if _is_name(text)]
    people = [each for each in found if all(map(is_personal_name, split_names(each[0])))]
    others = [
        each for each in found if each[1] is not Method.META or not context.titles.is_site(each[0])
    ]
    for text, method in (people or others)[:1]:
        context.overrule(context.subject, SCHEMA.author, list(stated))
        for name in split_names(text):
            context.dialect.state(context.subject, SCHEMA.author, name, method)


def has_byline(context: Context) -> bool:
    """Return whether a person is credited just under the title."""
    return any(away < 5 and is_personal_name(text) for away, text in _shown(context))


def _better_byline(context: Context, stated: list[str]) -> list[str]:
    """Return a byline of people where the markup has the site, a login or only some of them."""
    near = sorted(each for each in _shown(context) if each[0] < 5 and _is_name(each[1]))
    for _, text in near[:1]:
        shown = split_names(text)
        is_vague = not any(is_personal_name(n) and not context.titles.is_site(n) for n in stated)
        is_fuller = set(map(key, stated)) < set(map(key, shown))
        if all(map(is_personal_name, shown)) and (is_vague or is_fuller):
            return [text] if set(map(key, stated)) != set(map(key, shown)) else []
    return []


def _is_name(text: str) -> bool:
    is_address = re.match(r"https?:|www\.|\S*@", text)
    return 1 < len(text) < 200 and not is_address and not _NOBODY.fullmatch(key(text) or "0")


def _candidates(context: Context) -> Iterator[tuple[str, Method]]:
    """Yield credits, the most trustworthy first."""
    layout = context.layout
    shown = sorted(_shown(context), key=lambda each: each[0])
    yield from ((text, Method.LAYOUT) for distance, text in shown if distance < AT_END)
    for name in _METAS:
        if contents := layout.metas.get(name):
            yield plain_text("; ".join(dict.fromkeys(contents))), Method.META
    if BYLINE.fullmatch(layout.meta("twitter:label1")):
        yield layout.meta("twitter:data1"), Method.META
    yield from ((text, Method.LAYOUT) for distance, text in shown if distance >= AT_END)
    if not shown:
        yield "; ".join(context.script.texts("authors", "author", "byline")), Method.SCRIPT


def _shown(context: Context) -> Iterator[tuple[float, str]]:
    """Yield each visible credit with its distance from where a byline belongs."""
    for away, box in context.credits.boxes():
        is_profile = box.link is box and _PROFILE.search(box.element.get("href", ""))
        if (box.hints & h.AUTHOR or is_profile) and (text := _credit(context, box)):
            yield away, text
    for away, line in context.credits.lines():
        if line.size > 160:
            continue
        found = BYLINE.search(line.text)
        before = line.text[: found.start()] if found else ""
        # "By" starts a byline, or follows a date. In a sentence it is just a word.
        if found and (not before or line.zone & h.META or _BEFORE_BY.search(before)):
            doubt, text = _after_by(context, line, line.text[found.end() :])
            if text and (doubt < 1 or not before or line.zone & h.META):
                yield away + doubt, text
        elif away <= 3 and line.index < context.credits.start and line.size < 70:
            # A bare name counts only beside the date.
            parts = re.split(r"\s[-–—|•·/]\s|,|\s(?=\d)", line.text)
            for name in map(str.strip, parts if _DATED.search(line.text) else ()):
                if is_personal_name(name) and not context.titles.is_site(name):
                    yield 2 * AT_END, name


def _after_by(context: Context, line: Line, rest: str) -> tuple[float, str]:
    """Return how doubtful the credit after a "By" is, and its text: names, a link or a login."""
    layout = context.layout
    if not rest and line.index + 1 < len(layout.lines):
        rest = layout.lines[line.index + 1].text
    names = leading_names(rest)
    if names and all(map(is_personal_name, split_names(names))):
        return -0.1, names
    for text in map(layout.text, layout.links(line.start, line.end)):
        if text and rest.startswith(text):
            return 0.5, text
    return 1, login[0] if (login := _LOGIN.match(rest)) else ""


def _credit(context: Context, box: Box) -> str:
    layout = context.layout
    if not 0 < layout.length(box) < 200:
        return ""
    links = [layout.text(link) for link in layout.links(box.start, box.end)]
    if len(people := [text for text in links if is_personal_name(text)]) > 1:
        return "; ".join(dict.fromkeys(people))
    rows = (
        layout.between(max(box.start, x.start), min(box.end, x.end))
        for x in layout.lines[box.first : box.last]
    )
    text = next((row for row in rows if key(row) and not _ENDS_IN_BY.search(row)), "")
    if (found := BYLINE.search(text)) and not is_personal_name(text):
        text = text[found.end() :]
    names = leading_names(text)
    if people and (not names or len(split_names(names)) == 1):
        return people[0]
    if names and all(map(is_personal_name, split_names(names))):
        return names
    return text if len(text.split()) <= 3 and not re.search(r"\d[.:/ ]|[:|]", text) else ""
