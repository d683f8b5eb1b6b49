"""How many broken fields ``artnet repair`` mends: ``python -m benchmarks.repair SWDE [SEED]``.

SWDE is a folder as for ``benchmarks.learning``. Each site has two network files: one that was
learnt, and one with the CSS paths that a browser's tools would give. Six of its pages are replayed
into a store. Then all pages are redesigned at random, and the file is repaired from those six. A
field works if it gives its old values on nine of the ten pages, the unseen ones too.
"""

import io
import json
import random
import re
import sys
import tempfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from copy import deepcopy
from pathlib import Path

import lxml.html
from click.testing import CliRunner
from lxml.html import HtmlElement
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

import artnet
from artnet.cli import main as command
from artnet.extraction.fields import read_fields
from artnet.extraction.learning.networks import Site
from artnet.extraction.learning.places import Sample
from artnet.extraction.learning.template import network_file
from artnet.extraction.selecting import elements
from artnet.network.loading import parse_network
from artnet.repairing import Outcome, repair

SITE = Site("https://swde.example/", "thing", (r"/\d+",), seeds=("/0",), sources=("/list",))
STORED = 6
SWAPS = {"h1": "h2", "h2": "h3", "b": "strong", "strong": "b", "span": "em", "p": "div"}
Values = dict[str, set[str]]


def number(*keys: object) -> int:
    """A redesign treats like elements alike on every page, so its choices are hashes."""
    return zlib.crc32(repr(keys).encode())


def rename(tree: HtmlElement, seed: int) -> None:
    for element in tree.iter("*"):
        for name in {"class", "id"} & set(element.attrib):
            words = element.get(name, "").split()
            letters = (
                random.Random(number(seed, w)).choices("bcdfgklmnprstvz", k=6) for w in words
            )
            element.set(name, " ".join(map("".join, letters)))


def nest(tree: HtmlElement, seed: int) -> None:
    for element in list(tree.iterfind("body//*")):
        choice = number(seed, element.tag, re.sub(r"\d+", "", element.get("class", ""))) % 4
        if choice < 2 and element.tag in ("div", "td", "li", "dd", "span", "p", "h1", "h2"):
            inner = lxml.html.Element("div" if element.tag in ("div", "td", "li", "dd") else "span")
            inner.text, element.text = element.text, None
            inner.extend(list(element))
            element.append(inner)
        if choice in (1, 2):
            element.tag = SWAPS.get(element.tag, element.tag)
        if choice == 3 and element.tag == "div" and len(element):
            element.insert(0, lxml.html.fromstring("<div>Sponsored</div>"))


def both(tree: HtmlElement, seed: int) -> None:
    nest(tree, seed)
    rename(tree, seed)
    for element in tree.iterfind(".//*[@itemprop]"):
        del element.attrib["itemprop"]


def copied_path(element: HtmlElement) -> str:
    """Return the CSS path from the nearest id, as a browser's "Copy selector" does."""
    steps = []
    for outer in (element, *element.iterancestors()):
        if re.fullmatch(r"[A-Za-z][A-Za-z_-]*", outer.get("id", "")):
            return " > ".join([f"#{outer.get('id')}", *reversed(steps)])
        step = outer.tag + "".join(
            f".{name}" for name in outer.get("class", "").split()[:1] if name.isidentifier()
        )
        if "." not in step and len(outer.xpath(f"../{outer.tag}" if step.isalnum() else ".")) > 1:
            step += f":nth-of-type({1 + len(list(outer.itersiblings(outer.tag, preceding=True)))})"
        steps.append(step if outer.tag.isalnum() else "*")
    return " > ".join(reversed(steps))


def networks(pages: list[artnet.Page], truths: list[dict]) -> Iterator[str]:
    examples = [(p, {f: v for f, v in t.items() if v}) for p, t in zip(pages, truths, strict=True)]
    yield network_file(artnet.learn(examples[:3]), SITE)
    sample, rules = Sample(pages[0]), {}
    for field, values in examples[0][1].items():
        places = [p for p in sample.whole(values[0]) if not (p.attribute or p.node)]
        if places := [p for p in places if p.element.tag != "title"]:
            rules[field] = [{"css": copied_path(places[0].element)}]
    yield network_file(artnet.Template(rules), SITE)


def values(text: str, pages: list[artnet.Page]) -> list[Values]:
    """Return each field's values on each page, as a crawl would store them."""
    host = parse_network(text.replace("required: true", "required: false"), "swde.yaml").hosts[0]
    found = []
    for page in pages:
        reading = artnet.Reading(page.url, page, host, host.entities[0], page.url)
        read_fields(reading)
        own = [fact for fact in reading.facts if fact.subject == page.url]
        found.append(
            {
                field.name: {str(f.value) for f in own if f.predicate == field.predicate}
                for field in host.entities[0].fields
            }
        )
    return found


def write_archive(path: Path, pages: list[artnet.Page]) -> Path:
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=False)
        for page in pages:
            headers = [("Content-Type", "text/html; charset=utf-8")]
            head = StatusAndHeaders("200 OK", headers, protocol="HTTP/1.1")
            body = io.BytesIO(page.html.encode())
            record = writer.create_warc_record(page.url, "response", body, http_headers=head)
            writer.write_record(record)
    return path


def altered(page: artnet.Page, change: Callable[[HtmlElement], None]) -> artnet.Page:
    tree = deepcopy(page.tree)
    change(tree)
    for meta in tree.xpath("//meta[@charset or @http-equiv or @name='robots'] | //link | //base"):
        meta.drop_tree()
    return artnet.Page(lxml.html.tostring(tree, encoding="unicode"), page.url)


def removal(text: str, seed: int) -> Callable[[HtmlElement], None]:
    """Return a redesign that also takes away one field's elements. It should not be "mended"."""
    fields = parse_network(text, "swde.yaml").hosts[0].entities[0].fields

    def change(tree: HtmlElement) -> None:
        for element in elements(tree, fields[(seed + 1) % len(fields)].rules):
            element.drop_tree()
        both(tree, seed)

    return change


def trials(folder: Path, work: Path, seed: int) -> Iterator[tuple[str, str, str]]:
    """Yield the redesign, the result and a description for each broken field of one site."""
    truths = sorted(json.loads((folder / "truth.json").read_text("utf-8")).items())
    saved = (
        artnet.Page((folder / name).read_text("utf-8-sig"), f"{SITE.base_url}{n}")
        for n, (name, _) in enumerate(truths)
    )
    pages = [altered(page, lambda _: None) for page in saved]
    listing = "".join(f"<a href=/{n}>{n}</a>" for n in range(STORED))
    first = write_archive(
        work / "old.warc", [*pages[:STORED], artnet.Page(listing, f"{SITE.base_url}list")]
    )
    for style, text in enumerate(networks(pages, [truth for _, truth in truths])):
        if "fields:" not in text:
            continue
        file, store = work / "swde.yaml", work / f"{folder.name}-{style}.db"
        file.write_text(text.replace("[/0]", "[/list]"), "utf-8")
        arguments = ["replay", file, first, "--store", store, "--jobs", 1]
        done = CliRunner().invoke(command, list(map(str, arguments)))
        assert done.exit_code == 0, done.output
        old = values(text, pages)
        redesigns = {
            "Classes and ids": lambda tree: rename(tree, seed),
            "Nesting and tags": lambda tree: nest(tree, seed),
            "All of these": lambda tree: both(tree, seed),
            "All, and a field removed": removal(text, seed),
        }
        for name, change in redesigns.items():
            new = [altered(page, change) for page in pages]
            result = repair(file, store, archive=write_archive(work / "new.warc", new[:STORED]))
            told = {each.field: each for each in result.fields}
            before, after = values(text, new), values(result.text, new)
            for field in old[0]:
                was, now = (
                    sum(a[field] == b[field] for a, b in zip(old, each, strict=True))
                    for each in (before, after)
                )
                if min(was, now) >= 0.9 * len(pages):
                    continue
                outcome = told[field].outcome if field in told else None
                if now >= 0.9 * len(pages):
                    verdict = "mended"
                elif outcome is Outcome.MENDED:
                    verdict = "wrong in silence"
                else:
                    verdict = "told" if outcome else "unnoticed"
                yield (
                    name,
                    verdict,
                    f"{folder.name} {style} {field}: {was} to {now}. {told.get(field)}",
                )


def main(folder: Path, seed: int) -> None:
    counts: dict[str, Counter[str]] = {}
    with tempfile.TemporaryDirectory() as work:
        for file in sorted(folder.resolve().glob("*/truth.json")):
            for redesign, verdict, description in trials(file.parent, Path(work), seed):
                counts.setdefault(redesign, Counter())[verdict] += 1
                if verdict != "mended":
                    print(f"{redesign}, {verdict}: {description}", file=sys.stderr)
            print(f"After {file.parent.name}: {sum(counts.values(), Counter())}", file=sys.stderr)
    print(
        "| Redesign | Broken fields | Mended | Not, and said so | Not noticed | Wrong in silence |"
    )
    print("|---" * 6 + "|")
    for redesign, count in counts.items():
        rest = (count[name] for name in ("mended", "told", "unnoticed", "wrong in silence"))
        print(f"| {redesign} | {count.total()} | {' | '.join(map(str, rest))} |")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0)
