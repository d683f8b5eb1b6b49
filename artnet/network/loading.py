"""Files, bundled names and URLs, checked and merged into one network."""

import re
from collections.abc import Sequence
from dataclasses import fields, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from artnet.errors import InputError, RefusedError, nearest
from artnet.files import read_text
from artnet.network import scalars
from artnet.network.document import Document, Entry, MistakeError
from artnet.network.fingerprints import with_fingerprints
from artnet.network.host_entries import credentials, read_host
from artnet.network.merging import merge
from artnet.network.model import Host, Network, whole_site
from artnet.rdf.mapping import ROLES, TermMapping
from artnet.rdf.terms import Iri
from artnet.rdf.vocabulary import PREFIXES
from artnet.web.limits import Limits
from artnet.web.urls import normalise, split_origin

BUNDLED = ("csfd", "databazeknih", "isfdb", "wikipedia")
_DEEPEST_PARSED = 2048
_RDF_SUFFIXES = (".ttl", ".nt", ".nq", ".n3", ".trig", ".owl", ".rdf", ".xml", ".jsonld")


def load_network(*names: str | Path) -> Network:
    """Load files, bundled sites and URLs as one network. InputError lists every mistake."""
    networks, mistakes = {}, []
    for name in names:
        try:
            networks[str(name)] = _load(name)
        except InputError as error:
            mistakes.append(str(error))
    if mistakes:
        raise InputError("\n".join(mistakes))
    return with_fingerprints(merge(networks))


def parse_network(text: str, name: str) -> Network:
    """Load a network file's text. ``name`` is for messages, and its folder for relative paths."""
    return with_fingerprints(_parse(text, name))


def _load(name: str | Path) -> Network:
    path = Path(name).expanduser()
    if isinstance(name, str) and re.match(r"[A-Za-z][A-Za-z0-9+.-]+://", name):
        return _site(name)
    if name in BUNDLED and not path.is_file():
        text = files("artnet.network").joinpath("sites", f"{name}.yaml").read_text("utf-8")
        return _parse(text, f"{name}.yaml")
    try:
        return _parse(read_text(name), str(name))
    except InputError as error:
        if not isinstance(error.__cause__, FileNotFoundError):
            raise
    if re.fullmatch(r"[\w-]+(\.[\w-]+)+(:\d+)?(/.*)?", str(name)) and ".y" not in path.suffix:
        advice = f"For a website, write https://{name}."
    else:
        advice = nearest(str(name), [*BUNDLED, *map(str, path.parent.glob("*.y*ml"))])
    raise InputError(f"{name}: there is no such file or bundled site. {advice}")


def _site(url: str) -> Network:
    try:
        seed = normalise(url)
    except RefusedError as error:
        raise InputError(f"{url}: cannot be crawled: {error.reason}.") from None
    host = whole_site(f"{split_origin(seed)[0]}/", (seed,))
    return Network((replace(host, credentials=credentials(url)),))


def _parse(text: str, name: str) -> Network:
    document = Document(name, Path(name).expanduser().parent)
    network = document.root(text).attempt(_network, None)
    if network is None or document.mistakes:
        raise InputError("\n".join(document.report(document.mistakes)))
    return replace(network, warnings=document.report(document.warnings), terms=document.terms)


def _network(entry: Entry) -> Network:
    keys = entry.section("network")
    entry.document.prefixes.update(keys.named("prefixes", _prefix))
    targets: dict[tuple[str, str], tuple[Iri, ...]] = {}
    for mappings in keys.named("mapping", _mapping):
        for key, term in mappings:
            targets[key] = (*targets.get(key, ()), term)
    return Network(
        hosts=keys.one("hosts", _hosts, ()),
        prefixes=entry.document.prefixes,
        mapping=TermMapping(targets),
        ontologies=keys.some("ontologies", _file),
        topic=keys.one("topic", _topic, None),
        min_delay=keys.one("min_delay", scalars.seconds, Network.min_delay),
        user_agent=keys.one("user_agent", _user_agent, None),
        limits=keys.one("limits", _limits, Limits()),
        stop_tags=keys.some("stop_tags", Entry.item),
        keep_text=keys.one("keep_text", scalars.flag, Network.keep_text),
    )


def _hosts(entry: Entry) -> tuple[Host, ...]:
    if entry.node.value == []:
        raise MistakeError("'hosts' is empty. Give it a host with a 'base_url'.")
    lines: dict[str, int] = {}

    def read(item: Entry) -> Host | None:
        if (host := read_host(item)) is None:
            return None
        origin = split_origin(host.base_url)[0]
        if origin in lines:
            raise MistakeError(
                f"{origin} is already the host on line {lines[origin]}. Join the two."
            )
        lines[origin] = item.line
        return host

    return entry.each(read)


def _prefix(entry: Entry) -> tuple[str, str]:
    if not re.fullmatch(r"[A-Za-z]([\w.-]*\w)?", entry.key):
        raise MistakeError(f"'{entry.key}' cannot be a prefix. Use letters and digits.")
    # Declared even if it is wrong, so that its every use is not reported too.
    entry.document.prefixes.setdefault(entry.key, "urn:unread:")
    namespace = scalars.term(entry)
    del entry.document.terms[namespace]
    if PREFIXES.get(entry.key, namespace) != namespace:
        raise MistakeError(f"'{entry.key}' is built in, as {PREFIXES[entry.key]}. Use another.")
    return entry.key, str(namespace)


def _mapping(entry: Entry) -> list[tuple[tuple[str, str], Iri]]:
    targets = entry.each(_target)
    source = str(scalars.key_term(entry))
    return [((role, source), term) for terms, roles in targets for role in roles for term in terms]


def _target(entry: Entry) -> tuple[Sequence[Iri], Sequence[str]]:
    if entry.is_text:
        return [scalars.term(entry)], ROLES
    keys = entry.section("target")
    roles = keys.some("role", lambda role: scalars.choice(role, ROLES))
    return keys.some("to", scalars.term), roles or ROLES


def _file(entry: Entry) -> Path:
    path = entry.document.folder / Path(entry.text()).expanduser()
    if not path.is_file():
        beside = [other.name for other in path.parent.glob("*") if other.suffix in _RDF_SUFFIXES]
        raise MistakeError(f"there is no file {path}. {nearest(path.name, beside)}")
    return path.resolve()


def _topic(entry: Entry) -> str:
    text = entry.text()
    return str(_file(entry)) if text.lower().endswith(_RDF_SUFFIXES) else text


def _user_agent(entry: Entry) -> str:
    text = entry.text().strip()
    if not (text.isascii() and text.isprintable()):
        raise MistakeError("'user_agent' is sent as a header, so it must be one line of ASCII.")
    return text


def _limits(entry: Entry) -> Limits:
    keys = entry.section("limits")
    chosen: dict[str, Any] = {
        limit.name: keys.one(limit.name, _limit, limit.default) for limit in fields(Limits)
    }
    return Limits(**chosen)


def _limit(entry: Entry) -> float:
    if isinstance(getattr(Limits, entry.key), float):
        value = scalars.seconds(entry)
    else:
        value = scalars.size(entry) if entry.key.endswith("_size") else scalars.count(entry)
    if not value:
        raise MistakeError(f"'{entry.key}' must be above 0, or every page would be refused.")
    if entry.key == "nesting" and value > _DEEPEST_PARSED:
        raise MistakeError(f"'nesting' can be {_DEEPEST_PARSED} at most, where the parser stops.")
    return value
