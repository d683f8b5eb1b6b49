"""Each page's main text with its facts, as Markdown or as JSON Lines with a Markdown body."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby, islice
from typing import Any, NamedTuple

from artnet.graph.streams import Sorted
from artnet.rdf.ntriples import Quad, decode
from artnet.rdf.terms import Iri, Literal, Term
from artnet.rdf.vocabulary import ARTNET, PREFIXES, RDF, SCHEMA, XSD, shorten
from artnet.store import Store
from artnet.text import printable

_TEXTS = (SCHEMA.articleBody, ARTNET.mainText)
_NOT_FACTS = frozenset({*_TEXTS, ARTNET.outline, SCHEMA.position})
_LISTS = ("recipeIngredient", "recipeInstructions", "step", "track", "itemListElement")
_DEEPEST = 3
_SPECIAL = re.compile(r"[\\`*\[\]<~|]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<= )#(?=#*$)")
_OPENS_BLOCK = re.compile(r"^(\s*\d{1,9}(?=[.)](?:\s|$))|\s*(?=[-+=#>]))")
_MARKS = {"ul": "- ", "ol": "1. ", "blockquote": "> "}

_Graph = dict[Term, dict[Iri, list[Term]]]


class Document(NamedTuple):
    """One page, as a line of the JSON Lines export has it."""

    url: str
    title: str
    facts: dict[str, Any]
    """By property, a list of values. A node with facts of its own is such a mapping too."""
    markdown: str
    """The main text."""


def documents(store: Store, at: int | None = None, *, guessed: bool = True) -> Iterator[Document]:
    """Yield each page that says something of its own entity, in the order of their URLs."""
    pages = iter(Sorted(_Page(page.url, str(page.id)) for page in store.pages.read()))
    while batch := dict(islice(pages, 50)):
        said = groupby(store.graph.said_by(list(batch), at, guessed=guessed), lambda quad: quad[3])
        graphs = {page[1:-1]: _graph(quads) for page, quads in said}
        for url, number in batch.items():
            graph, entity = graphs.get(url, {}), Iri(store.graph.entity(url))
            own = graph.get(entity, {})
            text = _first(own, *_TEXTS) or store.pages.text(int(number)) or ""
            if own or text:
                title = _first(own, SCHEMA.headline, SCHEMA.name)
                body = _body(text, _first(own, ARTNET.outline))
                yield Document(url, title, _facts(graph, entity, ()), body)


def json_lines(pages: Iterable[Document]) -> Iterator[str]:
    """Yield one JSON object a page."""
    for page in pages:
        line = json.dumps(page._asdict(), ensure_ascii=False)
        # Some readers end a line at these, and others would steer a terminal.
        yield re.sub("[\x7f-\x9f\u2028-\u202e]", lambda c: f"\\u{ord(c[0]):04x}", line) + "\n"


def markdown(pages: Iterable[Document]) -> Iterator[str]:
    """Yield one section a page: its title, address and facts, and then its text."""
    for number, page in enumerate(pages):
        facts = {name: values for name, values in page.facts.items() if name not in _LISTS}
        lines = [f"- page: {_link(page.url)}"]
        lines += [
            f"- {_escaped(name)}: {'; '.join(map(_inline, values))}"
            for name, values in facts.items()
            if name != "@id" and values != [page.title]
        ]
        blocks = [f"# {_escaped(page.title or page.url)}", "\n".join(lines)]
        for name in filter(page.facts.get, _LISTS):
            mark = "- " if name == "recipeIngredient" else "1. "
            blocks += [f"## {name}", "\n".join(mark + _inline(v) for v in page.facts[name])]
        yield (
            "\n---\n\n" * bool(number) + "\n\n".join(filter(None, [*blocks, page.markdown])) + "\n"
        )


class _Page(NamedTuple):
    url: str
    number: str


def _graph(quads: Iterable[Quad]) -> _Graph:
    graph: _Graph = defaultdict(lambda: defaultdict(list))
    for subject, predicate, value, _ in quads:
        graph[decode(subject)][Iri(predicate[1:-1])].append(decode(value))
    return graph


def _first(properties: dict[Iri, list[Term]], *predicates: Iri) -> str:
    values = (value for predicate in predicates for value in properties.get(predicate, ()))
    return next((value.text for value in values if isinstance(value, Literal)), "")


def _facts(graph: _Graph, node: Term, path: tuple[Term, ...]) -> dict[str, Any]:
    facts: dict[str, Any] = {"@id": str(node)} if isinstance(node, Iri) else {}

    def position(value: Term) -> int:
        text = _first(graph.get(value, {}), SCHEMA.position)
        return int(text) if re.fullmatch("[0-9]{1,9}", text) else 0

    for predicate, values in graph.get(node, {}).items():
        # OpenGraph repeats what schema.org's terms say.
        if predicate not in _NOT_FACTS and not predicate.startswith("http://ogp.me/"):
            name = "type" if predicate == RDF.type else _short(predicate)
            ordered = sorted(values, key=position)
            facts[name] = [_value(graph, value, (*path, node)) for value in ordered]
    return facts


def _value(graph: _Graph, value: Term, path: tuple[Term, ...]) -> Any:
    if isinstance(value, Literal):
        if value.datatype in (XSD.integer, XSD.decimal) and len(value.text) < 16:
            with suppress(ValueError):
                return json.loads(value.text, parse_constant=str)
        return value.text
    if value in graph and value not in path and len(path) < _DEEPEST:
        return _facts(graph, value, path)
    return value.removeprefix(PREFIXES["schema"]) if isinstance(value, Iri) else {}


def _short(predicate: str) -> str:
    return shorten(predicate).removeprefix("schema:")


def _inline(value: Any) -> str:
    """Return a value on one line. A node with a name or a text is shown by that alone."""
    if not isinstance(value, dict):
        text = str(value)
        return _link(text) if re.fullmatch(r"https?://\S+", text) else _escaped(text)
    if label := value.get("text") or (value.get("name") if "value" not in value else None):
        item = next(iter(value.get("item", ())), "")
        target = item.get("@id", "") if isinstance(item, dict) else str(item)
        return _inline(label[0]) + (f" {_inline(target)}" if target else "")
    shown = (each for each in value.items() if each[0] not in ("@id", "type"))
    return ", ".join(f"{_escaped(name)} {' '.join(map(_inline, values))}" for name, values in shown)


def _link(url: str) -> str:
    return _escaped(url) if re.search(r"[<>\s]", url) else f"<{printable(url)}>"


def _escaped(text: str) -> str:
    """Return text that a Markdown reader shows as it is, on one line."""
    text = _SPECIAL.sub(lambda found: f"\\{found[0]}", printable(" ".join(text.split())))
    return _OPENS_BLOCK.sub(lambda found: f"{found[0]}\\", text)


def _body(text: str, outline: str) -> str:
    """Return a text of one paragraph a line, with the headings and lists that its outline names."""
    lines = text.split("\n") if text else []
    roles = [""] * len(lines)
    for role, first, last in re.findall(r"(\w+):(\d{1,9})(?:-(\d{1,9}))?", outline):
        for index in range(max(1, int(first)) - 1, min(int(last or first), len(lines))):
            roles[index] = role
    blocks = []
    for role, run in groupby(zip(roles, lines, strict=True), lambda pair: pair[0]):
        # The page's title is the only first-level heading.
        is_heading = re.fullmatch("h[1-6]", role)
        mark = "#" * max(2, int(role[1])) + " " if is_heading else _MARKS.get(role, "")
        if role == "pre":
            code = "\n".join(printable(line) for _, line in run)
            fence = "`" * max([3, *(len(each) + 1 for each in re.findall("`+", code))])
            blocks.append(f"{fence}\n{code}\n{fence}")
        elif role == "tr":
            blocks.append(_table([line.split("\t") for _, line in run]))
        else:
            marked = [mark + _escaped(line) for _, line in run if line.strip()]
            blocks.append(("\n" if role in ("ul", "ol") else "\n\n").join(marked))
    return "\n\n".join(filter(None, blocks))


def _table(rows: list[list[str]]) -> str:
    width = max(map(len, rows))
    cells = [[*map(_escaped, row), *[""] * (width - len(row))] for row in rows]
    cells.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)
