"""Several networks crawled as one."""

from collections.abc import Mapping
from dataclasses import fields, replace
from functools import reduce
from operator import or_
from typing import Any

from artnet.errors import InputError
from artnet.network.matching import Matching
from artnet.network.model import Host, Network
from artnet.network.router import origin_of, site_of
from artnet.rdf.mapping import TermMapping
from artnet.rdf.terms import Iri
from artnet.web.limits import Limits


def merge(networks: Mapping[str, Network]) -> Network:
    """Join networks, given by name. Of two limits or minimum delays, the stricter holds."""
    parts = list(networks.values())
    targets: dict[tuple[str, str], tuple[Iri, ...]] = {}
    for part in parts:
        for key, terms in part.mapping.targets.items():
            targets[key] = tuple(dict.fromkeys((*targets.get(key, ()), *terms)))
    limits: dict[str, Any] = {
        f.name: min(
            {getattr(part.limits, f.name) for part in parts} - {f.default}, default=f.default
        )
        for f in fields(Limits)
    }
    return Network(
        hosts=_hosts(networks),
        prefixes={name: iri for part in reversed(parts) for name, iri in part.prefixes.items()},
        mapping=TermMapping(targets),
        ontologies=tuple(dict.fromkeys(path for part in parts for path in part.ontologies)),
        topic=_agreed("topic", {name: part.topic for name, part in networks.items()}),
        min_delay=max((part.min_delay for part in parts), default=0.0),
        user_agent=_agreed("user_agent", {n: part.user_agent for n, part in networks.items()}),
        limits=Limits(**limits),
        stop_tags=tuple(dict.fromkeys(tag for part in parts for tag in part.stop_tags)),
        keep_text=any(part.keep_text for part in parts),
        matching=reduce(or_, (part.matching for part in parts), Matching()),
        warnings=tuple(warning for part in parts for warning in part.warnings),
        terms={term: place for part in reversed(parts) for term, place in part.terms.items()},
    )


def _hosts(networks: Mapping[str, Network]) -> tuple[Host, ...]:
    """Join the hosts. A URL on a host that a file describes replaces that host's seeds."""
    hosts: dict[str, Host] = {}
    files: dict[str, str] = {}
    for name in (name for name in networks if "://" not in name):
        for host in networks[name].hosts:
            origin = origin_of(host)
            if hosts.setdefault(origin, host) != host:
                raise InputError(f"{files[origin]} and {name} both describe {origin}. Keep one.")
            files[origin] = name
    seeds: dict[str, tuple[str, ...]] = {}
    for host in (host for name in networks if "://" in name for host in networks[name].hosts):
        origin = origin_of(host)
        if origin not in hosts:
            origin = next((other for other in hosts if site_of(other) == site_of(origin)), origin)
        known = hosts.setdefault(origin, host)
        hosts[origin] = replace(known, credentials=host.credentials or known.credentials)
        seeds[origin] = (*seeds.get(origin, ()), *host.seeds)
    return tuple(replace(host, seeds=seeds.get(o, host.seeds)) for o, host in hosts.items())


def _agreed(key: str, values: Mapping[str, str | None]) -> str | None:
    given = {value: name for name, value in values.items() if value is not None}
    if len(given) > 1:
        raise InputError(f"{' and '.join(given.values())} each set another '{key}'. Keep one.")
    return next(iter(given), None)
