"""Labelled values as the facts of a film, book, person, job, event, product or recipe."""

import re
from collections.abc import Iterator
from itertools import islice

from artnet.errors import RefusedError
from artnet.extraction.auto.context import Context
from artnet.extraction.auto.dialect.literals import to_date
from artnet.extraction.auto.dialect.schema import ranges
from artnet.extraction.auto.dialect.values import Shape, shape_of
from artnet.extraction.auto.evidence import hints as h
from artnet.extraction.auto.evidence.labels import Labelled, meaning_of, table_rows
from artnet.extraction.auto.methods import Method
from artnet.extraction.auto.wording import key
from artnet.extraction.values import convert
from artnet.rdf.terms import Iri
from artnet.rdf.vocabulary import SCHEMA

_WORK = "genre datePublished _date=datePublished inLanguage alternateName countryOfOrigin author"
_FILM = f"{_WORK} director actor _writer=author creator producer musicBy productionCompany duration"
_PROPERTIES = {
    "Movie": _FILM,
    "CreativeWorkSeries": _FILM,
    "Episode": _FILM,
    "Book": f"{_WORK} _writer=author translator illustrator publisher isbn numberOfPages",
    "Person": "birthDate deathDate birthPlace deathPlace nationality jobTitle alternateName",
    "JobPosting": "hiringOrganization employmentType baseSalary datePosted validThrough"
    " _place=jobLocation",
    "Event": "startDate _date=startDate _venue=location _place=location organizer",
    "Product": "brand mpn gtin",
    "Recipe": "totalTime prepTime cookTime recipeYield",
    "CreativeWork": f"{_WORK} publisher",
}
"""For each class, the meanings of labels that it takes, with the property if that differs."""
_SIGNATURES = (
    ("Movie", "director", "actor _writer duration musicBy", 2),
    ("Movie", "actor", "duration creator", 2),
    ("Book", "isbn", "", 1),
    ("Book", "publisher numberOfPages translator", "author", 2),
    ("Person", "birthDate", "", 1),
    ("Person", "birthPlace deathDate", "nationality jobTitle", 2),
    ("JobPosting", "employmentType baseSalary", "hiringOrganization _place validThrough", 2),
    ("Event", "startDate", "_venue _place organizer", 2),
    ("Event", "_venue organizer", "_date", 2),
    ("CreativeWork", "datePublished _date", "_title author genre inLanguage countryOfOrigin", 3),
)
"""A class, the meanings of which it needs one, others that count, and how many it needs in all."""
_DATES = frozenset({"birthDate", "deathDate", "startDate", "datePublished", "_date"})
_SERIES = re.compile(r"(?i)episod|seasons|staffeln|saisons|temporadas")
_LISTED_TEXTS = frozenset({"genre", "jobTitle", "inLanguage"})
_FIRMS = frozenset({"publisher", "brand", "hiringOrganization", "organizer"})
"""Their names may hold commas and ampersands, so a line is one value."""
_SEPARATOR = re.compile(r"\s*(?:,(?! [JS]r\b)|[;|•·/]| and | & | und | et )\s*")
_REMARK = re.compile(r"\s*(?:\([^()]*\)?|\[[^\]]*\])")
_MORE = re.compile(
    r"(?:see |show |view )?(?:more|all|less)\b.*|mehr|více|méně|plus|más|więcej|edit|\W*", re.I
)
_ISBN = re.compile(r"(?<![\d-])(?:97[89][- ]?)?(?:\d[- ]?){9}[\dX](?![\d-])")
_MOST_VALUES = 100


def class_by_labels(context: Context) -> str | None:
    """Return the class that the page's labels, taken together, point to."""
    found = {
        meaning for meaning in context.labelled if meaning not in _DATES or _date(context, meaning)
    }
    for kind, telling, supporting, fewest in _SIGNATURES:
        if (
            found & set(telling.split())
            and len(found & {*telling.split(), *supporting.split()}) >= fewest
        ):
            labels = (line.text for line, _ in table_rows(context.layout))
            return "TVSeries" if kind == "Movie" and any(map(_SERIES.search, labels)) else kind
    return None


def read_labelled_facts(context: Context) -> None:
    """Give the subject those labelled values that suit its class and that it does not have yet."""
    classes = context.draft.classes(context.subject)
    chosen = [names for kind, names in _PROPERTIES.items() if kind in classes]
    for entry in " ".join(chosen if "Recipe" not in classes else [_PROPERTIES["Recipe"]]).split():
        meaning, _, name = entry.partition("=")
        predicate = SCHEMA[name or meaning]
        if value := context.labelled.get(meaning):
            if not context.own(predicate):
                _state(context, predicate, name or meaning, value)
            _link_people(context, predicate, value)
    for date, place in (("birthDate", SCHEMA.birthPlace), ("deathDate", SCHEMA.deathPlace)):
        # Under "Born", an infobox has the name at birth, the date and then the place.
        lines = context.labelled[date].lines(context.layout) if date in context.labelled else []
        if "Person" in classes and lines[1:] and re.search(r"\d{4}", lines[-2]):
            context.fill(place, "" if re.search(r"\d", lines[-1]) else lines[-1], Method.LABEL)
    _read_other_rows(context, everywhere="Product" in classes)


def _members(context: Context, value: Labelled) -> Iterator[tuple[str, Iri | None]]:
    """Yield the members of a value that is a list, each with the page that it links to."""
    layout = context.layout
    links = {layout.text(link): link for link in layout.links(value.start, value.end)}
    for line in value.lines(layout):
        # A link is one member, whatever commas it holds.
        linked = [text for text in links if text and text in line]
        rest = line
        for text in sorted(linked, key=len, reverse=True):
            rest = rest.replace(text, "")
        is_all_links = linked and not key(_SEPARATOR.sub("", _REMARK.sub("", rest)))
        is_phrase = not rest.strip() and any(text.islower() for text in linked[1:])
        parts = (
            linked if is_all_links and not is_phrase else _SEPARATOR.split(_REMARK.sub("", line))
        )
        for text in parts:
            text = text.strip(" '\"…")
            if len(text) < 70 and len(text.split()) < 8 and not _MORE.fullmatch(text):
                yield text, context.target(links.get(text))


def _state(context: Context, predicate: Iri, name: str, value: Labelled) -> None:
    subject, shape = context.subject, shape_of(name)
    lines = value.lines(context.layout)
    if not lines:
        return
    if name == "isbn":
        for number in _ISBN.findall(" ".join(lines)):
            context.dialect.state(subject, predicate, number, Method.LABEL)
    elif shape is Shape.DATE:
        context.fill(predicate, _first_date(lines, context.language) or lines[0], Method.LABEL)
    elif name in _FIRMS:
        for line in lines[:5]:
            context.dialect.state(subject, predicate, _firm(line), Method.LABEL)
    elif (shape is Shape.THING and "Place" not in ranges(name)) or name in _LISTED_TEXTS:
        for text, _ in islice(_members(context, value), _MOST_VALUES):
            context.dialect.state(subject, predicate, text, Method.LABEL)
    elif len(lines[0]) < 120:
        context.fill(predicate, _REMARK.sub("", lines[0]).strip("'\""), Method.LABEL)


def _firm(text: str) -> str:
    """Return a name without the edition or the year that a catalogue adds to it."""
    name = re.sub(r";.*|(?:,| \()[^(),]*\b(?:19|20)\d\d\)?$", "", text)
    return name if len(name) < 80 else ""


def _link_people(context: Context, predicate: Iri, value: Labelled) -> None:
    """Give each named node the page that its name links to."""
    draft = context.draft
    nodes = draft.linked(context.subject, predicate)
    pages = dict(_members(context, value)) if nodes else {}
    for node in nodes:
        page = pages.get(draft.text(node, SCHEMA.name))
        if page and not draft.values(node, SCHEMA.url):
            draft.add(node, SCHEMA.url, page, Method.LABEL)


def _date(context: Context, meaning: str) -> str:
    value = context.labelled.get(meaning)
    return _first_date(value.lines(context.layout), context.language) if value else ""


def _first_date(lines: list[str], language: str | None) -> str:
    """Return the first date in a value, or its first year if it has no whole date."""
    for line in lines[:3]:
        text = _REMARK.sub("", line).strip() or line
        try:
            return to_date(text, language).text
        except RefusedError:
            try:
                return convert(text, "year", language).text
            except RefusedError:
                continue
    return ""


def _read_other_rows(context: Context, *, everywhere: bool) -> None:
    """Keep the rows of an infobox or of a product's data sheet that no property stands for."""
    if context.own(SCHEMA.additionalProperty):
        return
    for label, value in islice(table_rows(context.layout), 3 * _MOST_VALUES):
        is_main = everywhere and not label.zone & (h.FURNITURE | h.WIDGET)
        is_new = label.text[0].isalpha() and not meaning_of(label.text)
        if (label.zone & h.INFOBOX or is_main) and is_new:
            text = "; ".join(value.lines(context.layout))
            if 0 < len(text) < 200:
                row = context.draft.new_node("PropertyValue", Method.LABEL)
                context.dialect.state(row, SCHEMA.name, label.text.rstrip(" :"), Method.LABEL)
                context.dialect.state(row, SCHEMA.value, text, Method.LABEL)
                context.draft.add(context.subject, SCHEMA.additionalProperty, row, Method.LABEL)
