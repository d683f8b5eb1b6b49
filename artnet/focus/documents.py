"""A store's pages as words, from whatever the crawl kept of each."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from artnet.errors import InputError, RefusedError
from artnet.rdf.ntriples import decode
from artnet.rdf.terms import Literal
from artnet.store import Store
from artnet.store.values import PageRecord
from artnet.web.urls import normalise

_TEXT_READ = 10_000
_BATCH = 200


@dataclass(frozen=True)
class Document:
    """One entity's page."""

    url: str
    title: str
    statements: str
    """The text of its literals: names, descriptions, tags and fields."""
    body: str
    """Its text where the crawl kept that, and else the anchors of its links."""


def entity_pages(store: Store) -> list[PageRecord]:
    """Return the first page read of each entity, in the order fetched. There must be one."""
    first: dict[str, PageRecord] = {}
    for page in store.pages.read():
        first.setdefault(page.entity, page)
    if not first:
        raise InputError(f"{store.name} holds no pages yet. Fill it with `artnet crawl`.")
    return list(first.values())


def documents(store: Store, pages: list[PageRecord]) -> Iterator[Document]:
    """Yield the pages' documents, with few in memory at a time."""
    waiting = iter(pages)
    while batch := list(islice(waiting, _BATCH)):
        literals: dict[str, list[str]] = {f"<{page.url}>": [] for page in batch}
        for quad in store.graph.said_by([page.url for page in batch]):
            if isinstance(value := decode(quad.object), Literal) and value.datatype is None:
                literals[quad.graph].append(value.text)
        for page in batch:
            statements = "\n".join(dict.fromkeys(literals[f"<{page.url}>"]))
            body = store.pages.text(page.id) or "\n".join(a for _, a in store.pages.links(page.id))
            yield Document(
                page.entity, page.title or "", statements[:_TEXT_READ], body[:_TEXT_READ]
            )


def entity_at(store: Store, address: str, place: str, base: str) -> str:
    """Return the entity that a URL or a path in the user's file leads to."""
    try:
        if not address.lower().startswith(("http://", "https://", "/")):
            raise RefusedError("not a URL")
        return store.graph.entity(normalise(address, base))
    except RefusedError:
        raise InputError(
            f"{place}: '{address}' is not a URL. Start it with http://, https:// or /."
        ) from None
