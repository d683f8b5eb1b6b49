"""A learnt kind of page, added to a network file or made into a new one."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from artnet.errors import InputError
from artnet.extraction.learning.editing import KeyPath, YamlText
from artnet.extraction.learning.predicates import predicates
from artnet.extraction.learning.writing import Block, Entry, Noted, one_or_list, pair_lines
from artnet.network.loading import parse_network
from artnet.network.model import Host, Kind
from artnet.network.router import SEED, Route, Router
from artnet.rdf.vocabulary import PREFIXES
from artnet.web.urls import normalise, split_origin

Rules = Mapping[str, Sequence[Entry]]
_EVERY_PAGE = "Every page is fetched for its links. Name the listings instead."
_OWN_PREFIXES = "Made up for fields that no shared vocabulary plainly has."


@dataclass(frozen=True)
class Site:
    """Where the pages that a template reads are, and what they describe."""

    base_url: str
    entity: str
    patterns: tuple[str, ...]
    type: str | None = None
    seeds: tuple[str, ...] = ()
    sources: tuple[str, ...] | None = None
    """None where no listing was seen, so that any page may lead to entities."""
    example: str | None = None
    """The URL of one of the pages."""
    is_named: bool = True
    """False if the entity's name is only a guess."""


@dataclass(frozen=True)
class Records:
    """One kind of record, with its rules as a network file spells them."""

    name: str
    type: str | None
    each: Sequence[Entry]
    id: Sequence[Entry]
    rules: Rules


@dataclass(frozen=True)
class Source:
    """A listing, with the patterns of its pages and the rule for the next one."""

    url: str
    patterns: tuple[str, ...]
    next: Entry | None = None
    records: Sequence[Records] = field(default_factory=tuple)


class NetworkFile:
    """A network file's text while kinds of page are added to it. All that it had is kept.

    ``name`` is the file's, for messages and for the paths in it.
    """

    def __init__(self, text: str | None = None, name: str = "the learnt file") -> None:
        self._name = name
        self._yaml = None if text is None else YamlText(text)
        self._new_hosts: set[KeyPath] = set()
        if text is not None:
            parse_network(text, name)

    @property
    def text(self) -> str:
        """The file. Raises InputError if a type or a predicate that the user gave is wrong."""
        parse_network(self._edited.text, self._name)
        return self._edited.text

    def add_source(self, source: Source, *, render: bool = False) -> None:
        """Add a listing. If the file has a source or an entity for its URL, add to that one."""
        host = self._host(source.url, render=render)
        route = self._route(source.url)
        self._add_seeds(host, [split_origin(normalise(source.url))[1]])
        path = self._path(host, route)
        if path is None or (route.kind and _takes_all(route.kind)):
            # A source that takes every page would hide one that comes after it.
            sources = self._edited.items((*host, "sources"))
            new = [Block(pattern=one_or_list(source.patterns))]
            self._yaml = self._edited.insert((*host, "sources"), new, first=path is not None)
            path = (*host, "sources", 0 if path is not None else len(sources))
        elif isinstance(pattern := self._edited.value(path), str) and (
            source.next or source.records
        ):
            self._set(path, Block(pattern=pattern))
        if source.next and self._edited.value((*path, "next")) is None:
            self._set((*path, "next"), source.next)
        self._add_records(path, source.url, source.records)
        self._render(host, path, render=render)

    def add_entity(
        self, site: Site, rules: Rules, records: Sequence[Records] = (), *, render: bool = False
    ) -> str:
        """Add a kind of entity, and return its name.

        If the file has a kind for such pages, that one gets the fields. Call :meth:`add_source`
        first if a listing leads to them.
        """
        host = self._host(site.base_url, render=render)
        described = self._edited.value(host)
        is_first = not self._is_described(host)
        if site.sources is None and is_first:
            self._add_seeds(host, site.seeds)
            self._set((*host, "sources_first"), False)
            self._set((*host, "sources"), Noted([Block(pattern="/.*")], _EVERY_PAGE))
        name = self._entity_name(host, site, described.get("entities") or {})
        path = (*host, "entities", name)
        if self._edited.value(path) is None:
            kind = Block(pattern=one_or_list(site.patterns))
            self._merge((*host, "entities"), Block({name: kind}))
            if site.sources is None and not is_first:
                self._add_seeds(host, [seed for seed in site.seeds if seed != "/"])
        elif site.example and self._path(host, self._route(site.example)) != path:
            self._yaml = self._edited.insert((*path, "pattern"), site.patterns)
        if site.type and self._edited.value((*path, "type")) is None:
            self._set((*path, "type"), site.type)
        self._add_fields(path, site.base_url, rules, site.type)
        self._add_records(path, site.base_url, records)
        self._render(host, path, render=render)
        return name

    @property
    def _edited(self) -> YamlText:
        assert self._yaml is not None, "nothing has been added"
        return self._yaml

    def _set(self, path: KeyPath, value: object) -> None:
        self._yaml = self._edited.set(path, value)

    def _merge(self, path: KeyPath, values: Block) -> None:
        """Set some keys of a mapping, which need not exist yet."""
        if not self._edited.value(path):
            self._set(path, values)
            return
        for name, value in values.items():
            if self._edited.value((*path, name)) is None:
                self._set((*path, name), value)
            elif not isinstance(value, Noted):
                # Old rules with a comment or an anchor in them stay, after the new ones.
                rules = value if isinstance(value, list) else [value]
                updated = self._edited.update((*path, name), value)
                self._yaml = updated or self._edited.insert((*path, name), rules, first=True)

    def _route(self, url: str) -> Route:
        return Router(parse_network(self._edited.text, self._name)).locate(url)

    def _host(self, url: str, *, render: bool) -> KeyPath:
        """Return the path of a URL's host, which is added if the file lacks it."""
        new = Block(base_url=f"{split_origin(normalise(url))[0]}/")
        if render:
            new["render"] = True
        if self._yaml is None:
            self._yaml, number = YamlText("\n".join(pair_lines("hosts", [new]))), 0
        else:
            network = parse_network(self._yaml.text, self._name)
            if (host := Router(network).locate(url).host) in network.hosts:
                return "hosts", network.hosts.index(host)
            self._yaml, number = self._yaml.insert(("hosts",), [new]), len(network.hosts)
        self._new_hosts.add(("hosts", number))
        return "hosts", number

    def _path(self, host: KeyPath, route: Route) -> KeyPath | None:
        """Return the path of the source or entity that the file has for a URL."""
        if route.host is None or route.kind is None or route.kind is SEED:
            return None
        return kind_path(host, route.host, route.kind) if self._is_described(host) else None

    def _is_described(self, host: KeyPath) -> bool:
        return bool(self._edited.value(host).keys() & {"sources", "entities"})

    def _entity_name(self, host: KeyPath, site: Site, entities: Mapping[str, object]) -> str:
        route = self._route(site.example) if site.example else None
        if route and route.kind and route.kind.role == "entity" and self._path(host, route):
            if site.is_named and route.kind.name != site.entity:
                raise InputError(
                    f"{self._name} already reads {site.example} as '{route.kind.name}'. Use that "
                    "name to add fields to it, or narrow its pattern first."
                )
            return route.kind.name
        names = (site.entity, *(f"{site.entity}{n}" for n in range(2, len(entities) + 3)))
        return next(name for name in names if site.is_named or name not in entities)

    def _add_seeds(self, host: KeyPath, seeds: Sequence[str]) -> None:
        path, base = (*host, "seeds"), self._edited.value((*host, "base_url"))
        # A path that starts with two slashes would be read as another host.
        seeds = [base.rstrip("/") + seed if seed.startswith("//") else seed for seed in seeds]
        if self._edited.value(path) is None:
            # A host with no seeds starts at its base_url, and has to go on doing so.
            start = [] if host in self._new_hosts else [base if base.count("/") > 3 else "/"]
            if seeds:
                self._set(path, [*start, *seeds])
        elif new := [seed for seed in seeds if seed not in self._edited.items(path)]:
            self._yaml = self._edited.insert(path, new)

    def _add_records(self, path: KeyPath, url: str, kinds: Sequence[Records]) -> None:
        for kind in kinds:
            record = (*path, "records", kind.name)
            if self._edited.value(record) is None:
                self._merge(
                    (*path, "records"), Block({kind.name: Block(each=one_or_list(kind.each))})
                )
            else:
                self._merge(record, Block(each=one_or_list(kind.each)))
            for name, value in (("id", kind.id and one_or_list(kind.id)), ("type", kind.type)):
                if value and self._edited.value((*record, name)) is None:
                    self._set((*record, name), value)
            self._add_fields(record, url, kind.rules, kind.type)

    def _add_fields(self, path: KeyPath, url: str, rules: Rules, type_: str | None) -> None:
        terms = predicates(list(rules))
        if any(rules.values()):
            missing = Noted(None, "no rule was found.")
            fields = {terms[f]: one_or_list(each) if each else missing for f, each in rules.items()}
            self._merge((*path, "fields"), Block(fields))
        used = [term for name, term in terms.items() if rules[name]] + [type_ or ""]
        prefixes = {found[1] for term in used if (found := re.match(r"([^:<]+):(?!//)", term))}
        declared = self._edited.value(("prefixes",))
        own = sorted(prefixes - PREFIXES.keys() - {"urn", *(declared or ())})
        new = Block({name: f"{split_origin(normalise(url))[0]}/{name}#" for name in own})
        if new and declared is None and self._edited.text.startswith("hosts:"):
            lines = pair_lines("prefixes", Noted(new, _OWN_PREFIXES))
            self._yaml = YamlText("\n".join([*lines, self._edited.text]))
        elif new:
            self._merge(("prefixes",), new)

    def _render(self, host: KeyPath, path: KeyPath, *, render: bool) -> None:
        if render and not any(self._edited.value((*at, "render")) for at in (host, path)):
            if isinstance(pattern := self._edited.value(path), str):
                self._set(path, Block(pattern=pattern))
            self._set((*path, "render"), True)


def kind_path(host_path: KeyPath, host: Host, kind: Kind) -> KeyPath:
    """Return where a source, an entity or a part is written in its host's file."""
    if kind.role == "source":
        return *host_path, "sources", host.sources.index(kind)
    entity, _, part = kind.name.partition(".")
    return *host_path, "entities", entity, *(("parts", part) if part else ())


def _takes_all(kind: Kind) -> bool:
    """Whether a source is for any page at all, and so no place for one listing's rules."""
    return kind.role == "source" and any(p.regex.fullmatch("/x7/y?z") for p in kind.patterns)
