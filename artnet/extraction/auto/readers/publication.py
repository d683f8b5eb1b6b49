"""When an article was published, where its markup does not say."""

import re
from collections.abc import Iterator
from datetime import date
from urllib.parse import urlsplit

from artnet.errors import RefusedError
from artnet.extraction.auto.context import Context
from artnet.extraction.auto.dialect.literals import to_date
from artnet.extraction.auto.evidence import hints as h
from artnet.extraction.auto.evidence.credits import AT_END
from artnet.extraction.auto.methods import Method
from artnet.rdf.terms import Literal
from artnet.rdf.vocabulary import SCHEMA, XSD

_PUBLISHED = re.compile(
    r"publi(?:sh|cat)\w*[-_.:]?(?:date|time|at|on)|pub[-_.]?date|date[-_.]?pub|issued"
)
_CREATED = re.compile(r"(?:^|[.:_-])(?:date|created|creation[-_]?date)$")
_IN_URL = re.compile(r"(?<!\d)((?:19|20)\d\d)([-/_]?)([01]\d)\2([0-3]\d)(?!\d)")
_MAYBE_DATE = re.compile(r"(?:19|20)\d\d|\d\.\d\d?\.\d\d|\d/\d\d?/\d\d")
_SHORT_YEAR = re.compile(r"(?<![\d.])(\d\d?\.\d\d?\.|\d\d?/\d\d?/)([0-3]\d)(?![\d.:/])")
_UPDATED = re.compile(
    r"updated?|modified|aktualisiert|geändert|bearbeitet|mis à jour|actualizad|aggiornat", re.I
)
_DAYS = (XSD.date, XSD.dateTime)


def read_publication_date(context: Context) -> None:
    """Give the subject one ``schema:datePublished``, if the page has a believable one."""
    stated = context.own(SCHEMA.datePublished)
    typed = [v for v in stated if isinstance(v, Literal) and v.datatype in _DAYS]
    if typed:
        context.draft.put(context.subject, SCHEMA.datePublished, {typed[0]: stated[typed[0]]})
        return
    for text, method in _candidates(context):
        if value := _believable(text, context.language):
            context.draft.put(context.subject, SCHEMA.datePublished, {value: method})
            return


def has_dateline(context: Context, before: int) -> bool:
    """Return whether a date stands just under the title, above the line ``before``."""
    lines = context.layout.lines[max(0, context.top - 1) : min(before, context.top + 6)]
    return any(line.size < 110 and _believable(line.text, context.language) for line in lines)


def _believable(text: str, language: str | None) -> Literal | None:
    # No page of the web is from 1923, so two digits are a year of this century.
    text = _SHORT_YEAR.sub(r"\g<1>20\2", re.sub(r"(?<=[^\W\d]):", ": ", text))
    try:
        value = to_date(text, language)
    except RefusedError:
        return None
    is_day = value.datatype in _DAYS
    return value if is_day and "1990" < value.text < str(date.today().year + 2) else None


def _candidates(context: Context) -> Iterator[tuple[str, Method]]:
    """Yield texts that may be the date, the most trustworthy first."""
    layout = context.layout
    for name, contents in layout.metas.items():
        if _PUBLISHED.search(name):
            yield contents[0], Method.OPENGRAPH if name.startswith("article:") else Method.META
    shown = sorted(_shown(context), key=lambda each: each[0])
    yield from ((text, Method.LAYOUT) for distance, text in shown if distance < AT_END)
    if found := _IN_URL.search(urlsplit(layout.page.url).path):
        yield f"{found[1]}-{found[3]}-{found[4]}", Method.URL
    for value, method in context.own(SCHEMA.dateCreated).items():
        if isinstance(value, Literal):
            yield value.text, method
    for name, contents in layout.metas.items():
        if _CREATED.search(name):
            yield contents[0], Method.META
    yield from ((text, Method.LAYOUT) for distance, text in shown if distance >= AT_END)
    keys = (
        "datepublished",
        "publishedat",
        "publisheddate",
        "publishdate",
        "firstpublished",
        "date",
    )
    yield context.script.text(*keys), Method.SCRIPT


def _shown(context: Context) -> Iterator[tuple[float, str]]:
    """Yield each visible date with its distance from where a dateline belongs."""
    layout, area = context.layout, context.credits

    def doubt(text: str, zone: int) -> int:
        is_update = _UPDATED.search(text[:30]) or (zone & h.MODIFIED and not zone & h.PUBLISHED)
        return 30 * bool(is_update) - 2 * bool(zone & h.PUBLISHED)

    for away, box in area.boxes():
        if box.hints & h.DATE and layout.length(box) < 100:
            text, get = layout.text(box), box.element.get
            for each in filter(None, (get("datetime"), get("content"), text, get("title"))):
                if _MAYBE_DATE.search(each):
                    yield away + doubt(text, box.zone) - 1 - (box.tag == "time"), each
    for away, line in area.lines():
        if line.size < 110 and _MAYBE_DATE.search(line.text):
            yield away + doubt(line.text, line.zone) + 2 * (line.size > 60), line.text
        elif line.index <= area.start + 1 and _MAYBE_DATE.search(line.text[:40]):
            yield away + AT_END, line.text[:40]  # A press release starts with its place and date.
