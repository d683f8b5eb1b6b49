"""A digest of all that decides what a kind of page gives, so that a changed rule is noticed."""

import json
from dataclasses import fields, is_dataclass, replace
from hashlib import blake2b

from artnet.network.model import Host, Kind, Network
from artnet.network.rules import Field

_OPTIONAL = ("id", "records", "next", "post", "render")


def with_fingerprints(network: Network) -> Network:
    """Return the network with the fingerprint of each kind filled in."""
    hosts = (
        replace(
            host,
            entities=tuple(_marked(kind, host, network) for kind in host.entities),
            sources=tuple(_marked(kind, host, network) for kind in host.sources),
        )
        for host in network.hosts
    )
    return replace(network, hosts=tuple(hosts))


def _marked(kind: Kind, host: Host, network: Network) -> Kind:
    causes: list[object] = [kind.role, kind.follow, host.charset]
    if kind.role != "source" or kind.bookmarks or kind.records or kind.scrapers or kind.auto:
        causes += [
            sorted(kind.types),
            kind.fields,
            kind.scrapers,
            sorted((part.name, json.dumps(_plain(part.link))) for part in kind.parts),
            kind.bookmarks,
            kind.embedded,
            host.language,
            host.tags,
            sorted((key, sorted(terms)) for key, terms in network.mapping.targets.items()),
            sorted(network.stop_tags) if host.tags or kind.bookmarks else (),
        ]
    # Only where they are used, so that the digests of earlier files stay as they were.
    causes += [(name, value) for name in _OPTIONAL if (value := getattr(kind, name))]
    digest = blake2b(json.dumps(_plain(causes)).encode(), digest_size=8).hexdigest()
    parts = tuple(_marked(part, host, network) for part in kind.parts)
    return replace(kind, parts=parts, fingerprint=digest)


def _plain(value: object) -> object:
    """Convert a value for JSON. Defaults are left out, so that a new key changes no digest."""
    if is_dataclass(value):
        return {
            field.name: _plain(getattr(value, field.name))
            for field in fields(value)
            if field.compare and getattr(value, field.name) != field.default
        }
    if isinstance(value, list | tuple):
        if value and isinstance(value[0], Field):
            value = sorted(value, key=lambda field: field.predicate)
        return [_plain(item) for item in value]
    return value
