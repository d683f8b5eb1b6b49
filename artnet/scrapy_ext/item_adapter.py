"""A reading as a plain record, which is how Scrapy's JSON, CSV and XML feeds see it."""

from collections.abc import Iterator, KeysView
from typing import Any

from itemadapter.adapter import AdapterInterface

from artnet.extraction.reading import Reading
from artnet.rdf.terms import Blank, Fact, Literal, Term
from artnet.rdf.vocabulary import RDF, shorten

_FIELDS = dict.fromkeys(("url", "kind", "title", "types", "fields", "tags", "relevance", "links"))
_DEEPEST = 8


class ReadingAdapter(AdapterInterface):
    """Lets itemadapter read a reading. To change one, use its attributes."""

    item: Reading

    @classmethod
    def is_item_class(cls, item_class: type) -> bool:
        return issubclass(item_class, Reading)

    @classmethod
    def get_field_names_from_class(cls, item_class: type) -> list[str]:
        return list(_FIELDS)

    def field_names(self) -> KeysView[str]:
        return _FIELDS.keys()

    def __getitem__(self, name: str) -> Any:
        reading = self.item
        match name:
            case "url" | "relevance":
                return getattr(reading, name)
            case "kind":
                return reading.kind.name
            case "title":
                return reading.page.title
            case "types":
                return self._properties().get(shorten(RDF.type), [])
            case "fields":
                return {k: v for k, v in self._properties().items() if k != shorten(RDF.type)}
            case "tags":
                return [tag.label for tag in reading.tags]
            case "links":
                return [link.url for link in reading.links]
        raise KeyError(name)

    def __setitem__(self, name: str, value: Any) -> None:
        raise KeyError(f"{name}: change a reading through its attributes, such as .facts")

    def __delitem__(self, name: str) -> None:
        self[name] = None

    def __iter__(self) -> Iterator[str]:
        return iter(_FIELDS)

    def __len__(self) -> int:
        return len(_FIELDS)

    def _properties(self) -> dict[str, list[Any]]:
        said: dict[str, list[Fact]] = {}
        for fact in dict.fromkeys(self.item.facts if self.item.indexed else ()):
            said.setdefault(fact.subject, []).append(fact)
        return _properties(self.item.url, said, 0)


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
