"""What a network file expects of a crawl: how often fields are filled, and how much is found."""

from collections.abc import Iterator
from typing import NamedTuple

from artnet.network.model import Host
from artnet.network.rules import Field


class LeastShare(NamedTuple):
    """A field's ``filled``. The first three are as in the store's counts of fills."""

    kind: str
    record: str
    field: str
    least: float


class LeastCount(NamedTuple):
    """The ``at_least`` of a kind of entity or record."""

    kind: str
    least: int


class Expectations(NamedTuple):
    """One host's expectations."""

    shares: list[LeastShare]
    counts: list[LeastCount]


def expectations(host: Host) -> Expectations:
    """Return all that a host's kinds, records and fields expect."""
    shares: list[LeastShare] = []
    counts: list[LeastCount] = []
    for kind in (*host.entities, *host.sources, *host.parts):
        if kind.first_pages is not None:
            continue  # Following pages are counted with the first.
        shares += (LeastShare(kind.name, "", *each) for each in _shares(kind.fields))
        counts += [LeastCount(kind.name, kind.at_least)] if kind.at_least else []
        for record in kind.records:
            shares += (LeastShare(kind.name, record.name, *each) for each in _shares(record.fields))
            counts += [LeastCount(record.name, record.at_least)] if record.at_least else []
    return Expectations(list(dict.fromkeys(shares)), list(dict.fromkeys(counts)))


def _shares(fields: tuple[Field, ...], parent: str = "") -> Iterator[tuple[str, float]]:
    for field in fields:
        path = field.path_under(parent)
        for rule in field.every_rule:
            if rule.filled is not None:
                yield path, rule.filled
            yield from _shares(rule.fields, path)
