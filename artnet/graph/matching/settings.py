"""What the networks that were crawled into a store say about joining, at any revision."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from artnet.store import Store

STATE_KEY = "matching"
"""In the store's state: a list of revisions, each with an entry for every network that has any."""


@dataclass(frozen=True)
class Settings:
    """Terms are encoded."""

    keys: tuple[tuple[str, tuple[str, ...]], ...]
    match: frozenset[str]
    authorities: Mapping[str, str]
    """Each file's graph, with the state's key for its statements."""
    prefer: tuple[str, ...]
    """Sources, the most trusted first: the authorities, then the preferred hosts."""


def networks(store: Store, at: int | None = None) -> list[dict[str, Any]]:
    history = store.state.get(STATE_KEY, [])
    earlier = [entries for revision, entries in history if at is None or revision <= at]
    return earlier[-1] if earlier else []


def settings(store: Store, at: int | None = None) -> Settings:
    entries = networks(store, at)

    def joined(name: str) -> list[Any]:
        return [value for entry in entries for value in entry[name]]

    authorities = dict(joined("authorities"))
    return Settings(
        keys=tuple(sorted({(kind, tuple(parts)) for kind, parts in joined("keys")})),
        match=frozenset(joined("match")),
        authorities=authorities,
        prefer=(*authorities, *(source_of(f"<{origin}/>") for origin in joined("prefer"))),
    )


def source_of(graph: str) -> str:
    """Return who stands behind a graph: a page's host, or a file's graph itself."""
    is_page = graph.startswith(("<http://", "<https://"))
    return graph.split("/", 3)[2].removeprefix("www.") if is_page else graph
