"""One interface over ArtNet's readings and other projects' items, for pipelines and exporters."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary, proxy

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.settings import Settings

from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.extraction.extractor import Extractor
from artnet.extraction.reading import Reading
from artnet.extraction.statements import Statement, to_statements
from artnet.extraction.tags import clean_tags, find_tags
from artnet.rdf.terms import Iri, Node, blank
from artnet.scrapy_ext.item_fields import ItemFields, put, values_of
from artnet.web.page import Page

if TYPE_CHECKING:
    from artnet.semantics.topic import Topic

_CONTEXTS: WeakKeyDictionary[Crawler, ItemContext] = WeakKeyDictionary()


class ItemContext:
    """What one crawler's pipelines and exporters share: its settings, topic and counts."""

    def __init__(self, crawler: Crawler | None) -> None:
        self._crawler = crawler and proxy(crawler)
        self.settings = crawler.settings if crawler else Settings()
        self.fields = ItemFields(self.settings)

    @staticmethod
    def of(crawler: Crawler | None) -> ItemContext:
        """Return a crawler's one context."""
        if crawler is None:
            return ItemContext(None)
        return _CONTEXTS.get(crawler) or _CONTEXTS.setdefault(crawler, ItemContext(crawler))

    def view(self, item: Any) -> ItemView:
        """Return the view of any item."""
        return _ReadingView(item, self) if isinstance(item, Reading) else _FieldsView(item, self)

    def count(self, drops: Iterable[Drop]) -> None:
        """Count what was left out, in Scrapy's stats."""
        assert self._crawler
        for drop in drops:
            self._crawler.stats.inc_value(f"artnet/dropped/{drop.reason}")

    @property
    def extractor(self) -> Extractor | None:
        """The network's extractor, if the spider is one of ArtNet's."""
        run = getattr(self._crawler and self._crawler.spider, "artnet_run", None)
        return run.extractor if run else None

    @cached_property
    def topic(self) -> Topic | None:
        if not (topic := self.settings.get("ARTNET_TOPIC")):
            return None
        from artnet.semantics.topic import load_topic

        return load_topic(topic)


class ItemView(ABC):
    """The four steps that the pipelines take, on one item. Each changes the item in place."""

    @property
    @abstractmethod
    def subject(self) -> Node:
        """The node that the item describes."""

    @property
    def page_url(self) -> Node:
        """The page that the item's statements come from."""
        return self.subject

    @abstractmethod
    def normalise_urls(self) -> None: ...

    @abstractmethod
    def find_tags(self) -> None: ...

    @abstractmethod
    def score_relevance(self) -> None: ...

    @abstractmethod
    def statements(self, page: str = "", drops: list[Drop] | None = None) -> list[Statement]:
        """Return the triples of the item as it is now. ``page`` is the entity of its page."""


class _ReadingView(ItemView):
    """A reading, which is treated by its network's rules."""

    def __init__(self, reading: Reading, context: ItemContext) -> None:
        self._reading = reading
        self._context = context

    @property
    def subject(self) -> Node:
        return Iri(self._reading.url)

    @property
    def page_url(self) -> Node:
        return Iri(self._reading.address)

    def normalise_urls(self) -> None:
        self._extractor.normalise(self._reading)

    def find_tags(self) -> None:
        self._extractor.tag(self._reading)

    def score_relevance(self) -> None:
        self._extractor.score_relevance(self._reading)

    def statements(self, page: str = "", drops: list[Drop] | None = None) -> list[Statement]:
        reading = self._reading
        state = reading.url, [*reading.facts], [*reading.tags], reading.relevance
        if self._context.extractor and reading.stated != (*state, repr(reading.extra)):
            whole = self._with_extra_fields() if reading.extra else reading
            self._extractor.to_triples(whole)
            reading.statements, reading.stated = whole.statements, (*state, repr(reading.extra))
        return reading.statements

    def _with_extra_fields(self) -> Reading:
        """Return a copy in which the fields set through ItemAdapter replace the page's values."""
        reading, fields, subject = self._reading, self._context.fields, self.subject
        replaced = set(map(fields.predicate, reading.extra))
        facts = [f for f in reading.facts if f.subject != subject or f.predicate not in replaced]
        facts += fields.facts(subject, ItemAdapter(reading.extra), reading.page.url)
        return replace(reading, facts=facts)

    @property
    def _extractor(self) -> Extractor:
        assert self._context.extractor
        return self._context.extractor


class _FieldsView(ItemView):
    """A dict, dataclass or ``scrapy.Item``, which is treated by the settings."""

    def __init__(self, item: Any, context: ItemContext) -> None:
        self._item = ItemAdapter(item)
        self._context = context
        self._fields = context.fields
        self._url = self._fields.url_of(self._item)

    @cached_property
    def subject(self) -> Node:
        return self._url or blank("", repr(self._item.asdict()))

    def normalise_urls(self) -> None:
        item = self._item
        for field in ("url", *self._fields.links):
            if values := values_of(item.get(field)):
                urls = list(map(self._normalise, values))
                several = isinstance(item[field], list | tuple | set | frozenset)
                put(item, field, urls if several else urls[0])

    def find_tags(self) -> None:
        labels = [str(label) for label in values_of(self._item.get("tags"))]
        if not labels and (page := self._page()):
            labels = [tag.label for tag in find_tags(page.body, page.url)]
        if labels:
            stop_tags = self._context.settings.getlist("ARTNET_STOP_TAGS")
            put(self._item, "tags", [tag.label for tag in clean_tags(labels, stop_tags)])

    def score_relevance(self) -> None:
        if (topic := self._context.topic) is not None:
            item, skipped = self._item, {"url", "html", *self._fields.links}
            values = (v for field in item if field not in skipped for v in values_of(item[field]))
            texts = [value for value in values if isinstance(value, str)]
            if page := self._page():
                texts += [page.title, page.text]
            put(item, "relevance", round(topic.score("\n".join(texts)), 4))

    def statements(self, page: str = "", drops: list[Drop] | None = None) -> list[Statement]:
        facts = self._fields.facts(self.subject, self._item, self._url)
        return to_statements(facts, page or self.subject, [] if drops is None else drops)

    def _normalise(self, value: object) -> object:
        """A value that is no URL is counted, and stays as it is."""
        try:
            return self._fields.normalise(value, self._url) if isinstance(value, str) else value
        except RefusedError as error:
            self._context.count([Drop(error.reason)])
            return value

    def _page(self) -> Page | None:
        html = next(iter(values_of(self._item.get("html"))), None)
        url = self._url or "http://unknown.invalid/"
        return Page(html, url) if isinstance(html, str | bytes) else None
