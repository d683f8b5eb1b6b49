"""What kind of page this is: by its markup where that is specific, and else by what it shows."""

import re
from urllib.parse import urlsplit

from artnet.extraction.auto.context import Context
from artnet.extraction.auto.dialect.markup import ARTICLES, set_aside
from artnet.extraction.auto.dialect.schema import lineage
from artnet.extraction.auto.evidence import hints as h
from artnet.extraction.auto.evidence.body import is_prose
from artnet.extraction.auto.evidence.labels import meaning_of
from artnet.extraction.auto.evidence.records import Record, find_records
from artnet.extraction.auto.methods import Method
from artnet.extraction.auto.readers.bylines import has_byline
from artnet.extraction.auto.readers.labelled_facts import class_by_labels
from artnet.extraction.auto.readers.listings import has_stated_list
from artnet.extraction.auto.readers.products import is_for_sale, script_price, stated_price
from artnet.extraction.auto.readers.publication import has_dateline
from artnet.extraction.auto.wording import likeness
from artnet.rdf.terms import Iri
from artnet.rdf.vocabulary import RDF, SCHEMA

_VAGUE = frozenset(
    {"Thing", "CreativeWork", "WebSite", "Blog", "Intangible", "ItemList", "BreadcrumbList"}
)
_BYSTANDERS = frozenset({"Organization", "Person", "MediaObject", "Language", "WebPageElement"})
"""Pages describe these in passing, so one is the main item only if the heading names it."""
LISTINGS = frozenset({"CollectionPage", "SearchResultsPage"})
_SHORTEST_ARTICLE = 250
_SERVICE_PAGE = re.compile(
    r"/(?:about(?:-us)?|contact(?:-us)?|kontakt|privacy(?:-policy)?|terms(?:-of-\w+|-and-\w+)?"
    r"|legal|imprint|impressum|datenschutz\w*|agb|mentions-legales|cookies?(?:-policy)?|login|faq)"
    r"(?:\.\w+|/)?$",
    re.IGNORECASE,
)


def classify(context: Context) -> list[Record]:
    """Give the subject a class if its markup has no specific one. Return a listing's records."""
    draft, subject = context.draft, context.subject
    classes = draft.classes(subject)
    if classes & ARTICLES:
        _look_behind_article(context)
        return []
    if (classes & _BYSTANDERS or _is_one_of_many(context)) and not _bears_title(context):
        set_aside(draft, SCHEMA.mentions)
        classes = frozenset()
    if is_specific(classes):
        if "Product" in classes and "Recipe" not in classes and context.card.is_whole:
            draft.add(subject, RDF.type, SCHEMA.Recipe, Method.LAYOUT)
        return []
    records: list[Record] = []
    if stated_price(context):
        found = ("Product", Method.OPENGRAPH)
    elif context.card.is_whole:
        found = ("Recipe", Method.LAYOUT)
    elif _is_listing(context, records := find_records(context.layout)):
        found = ("CollectionPage", Method.LISTING)
    else:
        found, records = _single_item(context), []
    kind, method = found
    if kind not in classes:
        if "WebPage" not in lineage(kind):  # A film is no web page.
            types = draft.take(subject, RDF.type).items()
            draft.put(subject, RDF.type, {t: m for t, m in types if not _is_page_class(t)})
        draft.add(subject, RDF.type, SCHEMA[kind], method)
    return records


def is_specific(classes: frozenset[str]) -> bool:
    """Return whether the classes say more than that this is a page or a thing."""
    return any(name not in _VAGUE and "WebPage" not in lineage(name) for name in classes)


def _is_one_of_many(context: Context) -> bool:
    draft = context.draft
    own = draft.linked(context.subject, RDF.type)
    return bool(own) and sum(draft.linked(node, RDF.type) == own for node in draft.nodes) > 3


def _bears_title(context: Context) -> bool:
    name, shown = context.draft.text(context.subject, SCHEMA.name), context.titles.shown
    return not shown or likeness(name, shown) > 0.2


def _is_page_class(term: object) -> bool:
    return isinstance(term, Iri) and term.endswith(("Page", "/WebSite", "/Blog", "/Thing"))


def _look_behind_article(context: Context) -> None:
    """Blogs and encyclopedias call every page an article, also one about a recipe or a film."""
    if "Recipe" in context.draft.classes(context.subject):
        return
    if context.card.is_whole:
        context.draft.add(context.subject, RDF.type, SCHEMA.Recipe, Method.LAYOUT)
    elif sum(bool(line.zone & h.INFOBOX) for line in context.layout.lines) > 5:
        boxed = [each.line for each in context.labelled.values() if each.line.zone & h.INFOBOX]
        # A review's fact box follows its text, and an entry's infobox comes before.
        prose = [
            line.index for line in context.body if is_prose(line) and not line.zone & h.INFOBOX
        ]
        is_first = len(boxed) > 1 and min(line.index for line in boxed) < min(
            prose[2:], default=9999
        )
        if is_first and (kind := class_by_labels(context)):
            set_aside(context.draft, SCHEMA.subjectOf)
            context.draft.add(context.subject, RDF.type, SCHEMA[kind], Method.LABEL)


def _is_listing(context: Context, records: list[Record]) -> bool:
    layout, heading = context.layout, context.titles.heading
    if has_stated_list(context):
        return True
    if not records or context.draft.classes(context.subject) & LISTINGS:
        return bool(records)
    inside = {index for record in records for index in range(record.box.first, record.box.last)}
    first = records[0].box.first
    # What stands between the title and the run is the page's own item, and the run its extras.
    between = layout.lines[heading.last : first] if heading else []
    lead = sum(line.size for line in between if is_prose(line) and not line.zone & h.NOT_MAIN)
    is_labelled = any(each.line.index not in inside for each in context.labelled.values())
    if is_labelled and class_by_labels(context):
        return False
    if heading and heading.first not in inside:
        text_start = next((line.index for line in between if is_prose(line)), first)
        is_dated = _states_article(context) or has_dateline(context, before=text_start)
        if records[-1].box.last <= heading.first or (is_dated and lead > _SHORTEST_ARTICLE):
            return False
        if is_for_sale(context, outside=inside):
            return False
    prose = sum(line.size for line in context.body if line.index not in inside and is_prose(line))
    listed = sum(min(layout.length(record.box), 400) for record in records)
    slack = 2 if any(box.hints & h.PAGER for box in layout.boxes) else 1
    return listed * slack > 2 * prose and lead < 600 * slack and len(records) * listed > 300


def _single_item(context: Context) -> tuple[str, Method]:
    prose = sum(line.size for line in context.body if is_prose(line))
    if kind := class_by_labels(context):
        is_boxed = any(each.line.zone & h.INFOBOX for each in context.labelled.values())
        # A review lists a film's credits too.
        if is_boxed or kind == "JobPosting" or not (prose > 1500 and _states_article(context)):
            return kind, Method.LABEL
    sections = {meaning_of(line.text) for line in context.layout.lines[context.top :][:150]}
    if sections >= {"_duties", "_skills"} and not _states_article(context):
        return "JobPosting", Method.LAYOUT
    if is_for_sale(context):
        return "Product", Method.LAYOUT
    if _is_article(context, prose):
        return "Article", Method.OPENGRAPH if _states_article(context) else Method.LAYOUT
    script = context.script
    if script_price(context):
        return "Product", Method.SCRIPT
    if script.get("ingredients") and script.get("instructions", "steps", "directions", "method"):
        return "Recipe", Method.SCRIPT
    is_story = script.holder in ("article", "post", "story")
    if is_story or script.get("articlebody", "publishedat", "datepublished"):
        return "Article", Method.SCRIPT
    return "WebPage", Method.LAYOUT


def _states_article(context: Context) -> bool:
    return bool(context.layout.meta("article:published_time"))


def _is_article(context: Context, prose: int) -> bool:
    """Return whether the main text is an article. With fewer signs, it has to be longer."""
    layout, address = context.layout, urlsplit(context.layout.page.url)
    if _states_article(context):
        return True
    if not prose or _SERVICE_PAGE.search(address.path):
        return False
    if has_dateline(context, before=len(layout.lines)) or has_byline(context):
        return prose > 100
    if address.path in ("", "/") and not address.query:
        return False
    tags = (box.tag for box in context.body[0].block.ancestors())
    is_marked = layout.meta("og:type") == "article" or "article" in tags
    return prose >= (_SHORTEST_ARTICLE if is_marked else 3 * _SHORTEST_ARTICLE)
