"""A reading as a plain record, which is how Scrapy's JSON, CSV and XML feeds see it."""

from collections.abc import Iterator, KeysView, Mapping
from typing import Any

from itemadapter import ItemAdapter
from itemadapter.adapter import AdapterInterface
from scrapy.settings import Settings

from artnet.extraction.reading import Reading
from artnet.extraction.tags.tag import Tag
from artnet.rdf.terms import Blank, Fact, Iri, Literal, Term
from artnet.rdf.vocabulary import RDF, shorten
from artnet.scrapy_ext.item_fields import ItemFields, values_of
from artnet.web.links import Link

_FIELDS = dict.fromkeys(("url", "kind", "title", "types", "fields", "tags", "relevance", "links"))
_TYPE = shorten(RDF.type)
_DEEPEST = 8


class ReadingAdapter(AdapterInterface):
    """Lets itemadapter read and write a reading. Lists and dicts are copies, so assign them back.

    A field of any other name becomes a fact, as it does on the items of other projects.
    """

    item: Reading

    @classmethod
    def is_item_class(cls, item_class: type) -> bool:
        return issubclass(item_class, Reading)

    @classmethod
    def get_field_names_from_class(cls, item_class: type) -> list[str]:
        return list(_FIELDS)

    def field_names(self) -> KeysView[str]:
        return (_FIELDS | self.item.extra).keys()

    def __getitem__(self, name: str) -> Any:
        reading = self.item
        match name:
            case _ if name in reading.extra:
                return reading.extra[name]
            case "url" | "relevance":
                return getattr(reading, name)
            case "kind":
                return reading.kind.name
            case "title":
                return reading.page.title
            case "types":
                return self._properties().get(_TYPE, [])
            case "fields":
                return {k: v for k, v in self._properties().items() if k != _TYPE}
            case "tags":
                return [tag.label for tag in reading.tags]
            case "links":
                return [link.url for link in reading.links]
        raise KeyError(name)

    def __setitem__(self, name: str, value: Any) -> None:
        reading = self.item
        match name:
            case _ if name in _FIELDS and value == self[name]:
                pass
            case "url":
                old, new, reading.url = reading.url, Iri(value), value
                reading.facts = [
                    fact._replace(subject=new) if fact.subject == old else fact
                    for fact in reading.facts
                ]
            case "relevance":
                reading.relevance = value
            case "types":
                self._set_properties({_TYPE: value})
            case "fields":
                self._set_properties(dict.fromkeys(self["fields"], ()) | dict(value or {}))
            case "tags":
                tags = {tag.label: tag for tag in reading.tags}
                reading.tags = [tags.get(each) or Tag(each) for each in map(str, values_of(value))]
            case "links":
                links = {link.url: link for link in reading.links}
                reading.links = [links.get(url) or Link(url) for url in map(str, values_of(value))]
            case _:
                reading.extra = reading.extra | {name: value}

    def __delitem__(self, name: str) -> None:
        if name in self.item.extra or name not in _FIELDS:
            self.item.extra = dict(self.item.extra)
            del self.item.extra[name]
        elif name in ("url", "kind", "title"):
            raise KeyError(f"{name}: every reading has one")
        else:
            self[name] = None

    def __iter__(self) -> Iterator[str]:
        return iter(self.field_names())

    def __len__(self) -> int:
        return len(self.field_names())

    def _properties(self) -> dict[str, list[Any]]:
        return _properties(self.item.url, self._by_subject(), 0)

    def _by_subject(self) -> dict[str, list[Fact]]:
        said: dict[str, list[Fact]] = {}
        for fact in dict.fromkeys(self.item.facts if self.item.indexed else ()):
            said.setdefault(fact.subject, []).append(fact)
        return said

    def _set_properties(self, properties: Mapping[str, Any]) -> None:
        """Replace the entity's values. One that was there before keeps its datatype."""
        reading, shown, subject = self.item, self._properties(), Iri(self.item.url)
        own = self._by_subject().get(subject, [])
        for name, given in properties.items():
            old = [fact for fact in own if shorten(fact.predicate) == name]
            before, values = shown.get(name, []), values_of(given)
            gone = [fact for fact, value in zip(old, before, strict=True) if value not in values]
            new = [_like(old, value) for value in values if value not in before]
            added = ItemAdapter({old[0].predicate if old and name != _TYPE else name: new})
            reading.facts = [fact for fact in reading.facts if fact not in gone]
            reading.facts += ItemFields(Settings()).facts(subject, added, reading.page.url)


def _like(old: list[Fact], value: object) -> object:
    """Make text that replaces a link a link, and give other text the language that it had."""
    model = old[0].value if old and old[0].predicate != RDF.type else None
    if type(value) is str and isinstance(model, Iri) and "://" in value:
        return Iri(value)
    if type(value) is str and isinstance(model, Literal) and model.language:
        return Literal(value, None, model.language)
    return value


def _properties(node: str, said: dict[str, list[Fact]], depth: int) -> dict[str, list[Any]]:
    properties: dict[str, list[Any]] = {}
    # Each node is written out once, so that a circle of nodes ends.
    for fact in said.pop(node, ()) if depth < _DEEPEST else ():
        value = (
            shorten(fact.value)
            if fact.predicate == RDF.type and isinstance(fact.value, str)
            else _value(fact.value, said, depth)
        )
        properties.setdefault(shorten(fact.predicate), []).append(value)
    return properties


def _value(term: Term, said: dict[str, list[Fact]], depth: int) -> Any:
    if isinstance(term, Literal):
        return term.text
    return _properties(term, said, depth + 1) if isinstance(term, Blank) else str(term)
