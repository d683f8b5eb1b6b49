"""SemNet's XML files, turned into a network file."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import yaml
from lxml import etree

from artnet.errors import InputError
from artnet.files import read_bytes, read_text
from artnet.rdf.mapping import ROLES

_WORDNET_2 = "http://www.w3.org/2006/03/wn/wn20/instances/synset-"
_BUNDLED = {"csfd.cz": "csfd", "databazeknih.cz": "databazeknih"}
_LEFT_OUT = {
    "dblayer": "the database; name a store with `artnet crawl --store`",
    "fakereferrer": "ArtNet sends no false Referer",
    "name": "a host is known by its base_url",
}
_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")


@dataclass
class Imported:
    """A network file's text, and what could not be carried over into it."""

    text: str = ""
    notes: list[str] = field(default_factory=list)


def import_semnet(*paths: Path) -> Imported:
    """Convert a crawler's configuration and any mappings, or the job that names them."""
    converter = _Converter()
    for path in paths:
        converter.read(path)
    if not converter.network.get("hosts"):
        raise InputError("none of these files has a <host>. Give SemNet's crawler.xml too.")
    text = yaml.safe_dump(converter.network, sort_keys=False, allow_unicode=True, width=1000)
    return Imported(text, converter.notes)


class _Converter:
    def __init__(self) -> None:
        self.network: dict[str, Any] = {}
        self.notes: list[str] = []
        self._seen: set[Path] = set()

    def read(self, path: Path) -> None:
        if path.resolve() in self._seen:
            return
        self._seen.add(path.resolve())
        root = _parse(path)
        readers = {"crawler": self._crawler, "mapping": self._mapping, "processingjob": self._job}
        if root.tag not in readers:
            raise InputError(
                f"{_place(root)}: this is not a SemNet <crawler>, <mapping> or <processingJob>."
            )
        readers[str(root.tag)](root)

    def _job(self, job: etree._Element) -> None:
        folder = Path(job.base or "").parent
        for processor in job.iter("processor"):
            for name, value in processor.items():
                if name in ("conf", "mapping") and value.endswith(".xml"):
                    self.read(folder / value)
                elif name == "bootstrap":
                    self._note(
                        processor,
                        f"{value}: list URLs under 'seeds', and RDF files under 'ontologies'; "
                        "WordNet is built in",
                    )

    def _crawler(self, crawler: etree._Element) -> None:
        shared: dict[str, Any] = {}
        for child in crawler:
            if child.tag == "threadsperhost":
                shared["concurrency"] = max(1, _number(child))
            elif child.tag == "globalcrawldelayminimum":
                self.network["min_delay"] = f"{_number(child)}ms"
            elif child.tag == "policyignored":
                shared["obey_robots"] = not _flag(child)
            elif child.tag != "hosts":
                self._leave_out(child)
        hosts = [self._host(host, shared) for host in crawler.iterfind("hosts/host")]
        self.network.setdefault("hosts", []).extend(hosts)

    def _host(self, element: etree._Element, shared: dict[str, Any]) -> dict[str, Any]:
        if not (base_url := (element.findtext("baseurl") or "").strip()):
            raise InputError(f"{_place(element)}: this <host> has no <baseURL>.")
        # SemNet fetches sources first only when told to.
        host: dict[str, Any] = {"base_url": base_url, **shared, "sources_first": False}
        for child in element:
            if child.tag == "charset" and _text(child):
                host["charset"] = _text(child)
            elif child.tag == "crawldelay":
                host["delay"] = f"{_number(child)}ms"
            elif child.tag == "sourcefirst":
                host["sources_first"] = _flag(child)
            elif child.tag not in ("baseurl", "charset", "source", "entities"):
                self._leave_out(child)
        # SemNet's patterns start where the base URL ends.
        folder = re.escape(urlsplit(base_url).path.rstrip("/"))
        sources = (self._pattern(each, folder) for each in element.iterfind("source/pattern"))
        host["sources"] = [source for source in sources if source]
        host["entities"] = {}
        for entity in element.iterfind("entities/entity"):
            self._entity(entity, folder, host["entities"])
        if bundled := _BUNDLED.get((urlsplit(base_url).hostname or "").removeprefix("www.")):
            self._note(
                element, f"the site has changed since; the bundled '{bundled}' has its fields"
            )
        return {key: value for key, value in host.items() if value not in ([], {})}

    def _entity(self, element: etree._Element, folder: str, entities: dict[str, Any]) -> None:
        if (pattern := element.find("pattern")) is None:
            raise InputError(f"{_place(element)}: this <entity> has no <pattern>.")
        if (entity := self._pattern(pattern, folder)) is None:
            return
        scrapers = element.findall("scraper")
        name = re.split(r"[.$]", _text(scrapers[0]))[-1].lower() if scrapers else ""
        if name in ("", "source", "sitemap", *entities):
            name = f"{name or 'entity'}-{len(entities) + 1}"
        if weight := _number(element, "weight"):
            entity["weight"] = weight
        entities[name] = entity
        for scraper in scrapers:
            self._note(
                scraper, f"the Java scraper {_text(scraper)}: give '{name}' a 'type' and 'fields'"
            )

    def _pattern(self, element: etree._Element, folder: str) -> dict[str, Any] | None:
        pattern = re.sub(r"\(\?<(?=\w)", "(?P<", _text(element) or "/")
        try:
            re.compile(pattern)
        except re.error as error:
            self._note(element, f"the pattern {pattern}, which Python cannot read: {error}")
            return None
        kind = {"pattern": f"{folder}(?:{pattern})" if folder else pattern}
        if days := _number(element, "update"):
            kind["revisit"] = f"{days}d"
        return kind

    def _mapping(self, mapping: etree._Element) -> None:
        for entry in mapping.iterfind("entry"):
            source, target = (_term(entry.findtext(name) or "") for name in ("from", "to"))
            roles = re.findall(r"\w+", entry.get("target", "").lower())
            if not (source and target and set(roles) <= set(ROLES)):
                raise InputError(
                    f"{_place(entry)}: an <entry> needs <from> and <to>, and its target is some of "
                    "SUBJECT, PREDICATE and OBJECT."
                )
            targets = self.network.setdefault("mapping", {}).setdefault(source, [])
            targets.append({"to": target, "role": roles} if roles else target)

    def _leave_out(self, element: etree._Element) -> None:
        why = _LEFT_OUT.get(str(element.tag), "ArtNet has no such setting")
        self._note(element, f"<{element.get('spelling')}>: {why}")

    def _note(self, element: etree._Element, what: str) -> None:
        self.notes.append(f"{_place(element)}: {what}.")


def _parse(path: Path) -> etree._Element:
    """Parse XML, with tags in lower case, as SemNet's manual and its files spell them apart."""
    data = read_bytes(path)
    if not re.match(rb"(?i)<\?xml[^>]*encoding=.(?!utf)", data):
        data = _DECLARATION.sub("", read_text(path)).encode()
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(data, parser, base_url=str(path))
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path}:{error.lineno or 1}: this is not XML: {error.msg}.") from None
    for element in root.iter(etree.Element):
        element.set("spelling", name := etree.QName(element).localname)
        element.tag = name.lower()
    return root


def _place(element: etree._Element) -> str:
    return f"{element.base}:{element.sourceline}"


def _text(element: etree._Element) -> str:
    return (element.text or "").strip()


def _term(iri: str) -> str:
    return iri.strip().replace(_WORDNET_2, "wn:")


def _number(element: etree._Element, attribute: str | None = None) -> int:
    text = element.get(attribute, "0").strip() if attribute else _text(element)
    if not text.isdecimal():
        raise InputError(f"{_place(element)}: '{text}' should be a whole number.")
    return int(text)


def _flag(element: etree._Element) -> bool:
    if (text := _text(element).lower()) not in ("true", "false"):
        raise InputError(f"{_place(element)}: '{text}' should be true or false.")
    return text == "true"
