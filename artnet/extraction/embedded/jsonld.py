"""JSON-LD in ``<script>`` elements. No context is ever fetched."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pyoxigraph

from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.extraction.embedded import schemaorg
from artnet.extraction.embedded.identifiers import Identifiers
from artnet.extraction.embedded.markup import TOO_MUCH
from artnet.extraction.embedded.mending import Number, parse_json
from artnet.rdf.ntriples import encode
from artnet.rdf.terms import Blank, Fact, Iri, Literal, Node, blank
from artnet.rdf.vocabulary import XSD
from artnet.text import squeeze
from artnet.web.page import Page

_DEEPEST = 64
_VALUES_A_BLOCK = 10
_MOST_WORK = 400_000_000
_COST_OF_A_CONTEXT = 4
_SCHEMA_CONTEXT = re.compile(r"\s*(?:https?:)?(?://)?(?:www\.)?schema\.org(?:[/#]|\s*$)", re.I)
_VALUE_KEYS = {"@value", "@type", "@language", "@direction"}


def read_json_ld(page: Page, subject: Iri, drops: list[Drop]) -> list[Fact]:
    """Return the statements of every block. One that is past mending costs only itself."""
    facts: list[Fact] = []
    scripts = (s for s in page.select("script") if "ld+json" in s.get("type", "").lower())
    identifiers = Identifiers()
    values_left = page.limits.embedded_values
    work_left = _MOST_WORK
    for index, script in enumerate(scripts):
        text = script.text or ""
        block = _Block(page, subject, index, drops, identifiers)
        try:
            # Each value has one of these before it, so they bound the work before any is done.
            values = _VALUES_A_BLOCK + sum(map(text.count, ",[{"))
            if values > values_left:
                raise RefusedError(TOO_MUCH)
            values_left -= values
            document = block.prepared(text)
            if (work := block.work(values)) > work_left:
                raise RefusedError(TOO_MUCH)
            work_left -= work
            facts += block.read(document)
        except RefusedError as error:
            drops.append(Drop(error.reason, "json-ld"))
            if values_left < _VALUES_A_BLOCK:
                break
        except (ValueError, SyntaxError, RecursionError) as error:
            cause = "nested too deeply" if isinstance(error, RecursionError) else error
            drops.append(Drop("broken JSON-LD", f"{cause}: {squeeze(text[:400])[:80]}"))
    return facts


class _Block:
    """One script. It is made self-contained and valid here, and pyoxigraph does the rest."""

    def __init__(
        self, page: Page, subject: Iri, index: int, drops: list[Drop], identifiers: Identifiers
    ) -> None:
        self._page = page
        self._subject = subject
        self._index = index
        self._drops = drops
        self._identifiers = identifiers
        self._context_size = 0
        self._contexts = 0
        self._has_scoped_contexts = False
        self._longest_name = 0
        self._words: set[str] = set()
        self._schema_context: dict[str, str] = {}
        self._aliases: dict[str, str] = {}
        self._blanks: dict[str, Blank] = {}

    def prepared(self, text: str) -> list[object]:
        return [self._with_context(node) for node in _nodes(parse_json(text))]

    def work(self, values: int) -> int:
        """Return a bound on the characters that the parser will copy, once the block is prepared.

        It copies the whole context for each node that changes it, and can make any value's IRI as
        long as the context. It aborts the process when memory runs out.
        """
        changes = values if self._has_scoped_contexts else self._contexts
        longest = self._context_size + self._longest_name + len(self._page.base_url)
        return changes * self._context_size * _COST_OF_A_CONTEXT + values * longest

    def read(self, document: list[object]) -> list[Fact]:
        # Processing a context is the costly part, so it gets only the prefixes in use.
        self._schema_context.update(
            (term, iri)
            for term, iri in schemaorg.prefixes().items()
            if term in self._words or term == "@vocab"
        )
        source = json.dumps(document, ensure_ascii=False).encode(errors="replace")
        base = _strict(self._page.base_url)
        quads = pyoxigraph.parse(source, pyoxigraph.RdfFormat.JSON_LD, base_iri=base, lenient=True)
        return [fact for quad in quads if (fact := self._fact(quad))]

    def _with_context(self, node: dict[str, Any]) -> object:
        if not node.get("@context"):
            node["@context"] = schemaorg.NAMESPACE
        return self._valid(node, 0, is_top=True)

    def _valid(self, value: object, depth: int, is_top: bool = False) -> object:
        if depth > _DEEPEST:
            raise RecursionError
        if isinstance(value, str):
            if ":" in value:
                self._words.add(value.partition(":")[0])
            return value
        if isinstance(value, Number):
            return {"@value": value.text, "@type": _datatype(value)}
        if isinstance(value, list):
            return [self._valid(member, depth + 1, is_top) for member in value]
        return self._valid_object(value, depth, is_top) if isinstance(value, dict) else value

    def _valid_object(self, node: dict[str, Any], depth: int, is_top: bool) -> object:
        if "@value" in node:
            return self._valid_value(node)
        valid: dict[str, object] = {}
        if "@context" in node:
            valid["@context"] = self._context(node.pop("@context"))
        self._longest_name = max(self._longest_name, *map(len, node), 0)
        for key, value in node.items():
            self._words.add(key.partition(":")[0])
            keyword = self._aliases.get(key, key)
            if keyword == "@id" != key and "@id" in node:
                continue
            if keyword == "@id":
                name = value.text if isinstance(value, Number) else value
                if isinstance(name, str) and self._identifiers.allows(name.strip(), node, is_top):
                    valid[key] = self._valid(name.strip(), depth)
                    self._longest_name = max(self._longest_name, len(name))
            elif keyword == "@type":
                names = value if isinstance(value, list) else [value]
                valid[key] = [self._valid(n.strip(), 0) for n in names if n and isinstance(n, str)]
            else:
                valid[key] = self._valid(value, depth + 1, is_top and keyword == "@graph")
        return valid

    def _valid_value(self, node: dict[str, Any]) -> Any:
        valid = {key: value for key, value in node.items() if key in _VALUE_KEYS}
        if isinstance(number := valid["@value"], Number):
            valid = {"@value": number.text, "@type": valid.get("@type") or _datatype(number)}
        self._valid(valid.get("@type"), 0)
        return _plain(valid)

    def _context(self, context: object) -> list[object]:
        contexts: list[object] = []
        for part in context if isinstance(context, list) else [context]:
            self._contexts += 1
            if isinstance(part, str) and _SCHEMA_CONTEXT.match(part):
                contexts.append(self._schema_context)
                self._aliases = {"id": "@id", "type": "@type"}
            elif isinstance(part, str):
                self._drops.append(Drop("unknown JSON-LD context", part))
            elif isinstance(part, dict):
                if "@import" in part:
                    contexts += self._context(part.pop("@import"))
                if isinstance(vocab := part.get("@vocab"), str) and _SCHEMA_CONTEXT.match(vocab):
                    part["@vocab"] = schemaorg.NAMESPACE
                contexts.append(_plain(part))
                text = json.dumps(contexts[-1])
                self._words.update(re.findall(r'"([\w-]+):', text))
                self._context_size += len(text)
                self._has_scoped_contexts |= '"@context"' in text
                _refuse_long_chains(part)
            elif part is None:
                contexts.append(None)
        return contexts

    def _fact(self, quad: pyoxigraph.Quad) -> Fact | None:
        subject, value = self._node(quad.subject), quad.object
        predicate = Iri(quad.predicate.value)
        if subject is None or ":" not in predicate:
            return None
        if isinstance(value, pyoxigraph.Literal):
            datatype = value.datatype.value
            if value.language or datatype == XSD.string:
                return Fact(subject, predicate, Literal(value.value, language=value.language))
            return Fact(subject, predicate, Literal(value.value, datatype))
        node = self._node(value)
        return None if node is None else Fact(subject, predicate, node)

    def _node(self, term: object) -> Node | None:
        if isinstance(term, pyoxigraph.NamedNode):
            return Iri(term.value) if ":" in term.value else None
        if not isinstance(term, pyoxigraph.BlankNode):
            return None
        label = term.value
        if label not in self._blanks:
            # The parser's own labels are random. One that the page wrote holds across its blocks.
            made_up = len(label) > 24 and label.isalnum()
            place = f"{self._index} {len(self._blanks)}" if made_up else f"_:{label}"
            self._blanks[label] = blank(self._subject, f"json-ld {place}")
        return self._blanks[label]


def _nodes(value: object) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
    elif isinstance(value, list):
        for member in value:
            yield from _nodes(member)


def _refuse_long_chains(context: dict[str, Any]) -> None:
    """Refuse terms that each define the next. The parser would follow them off its stack."""
    for term in context:
        step: object = term
        for _ in range(_DEEPEST):
            definition = context.get(step) if isinstance(step, str) else None
            if isinstance(definition, dict):
                definition = definition.get("@id") or definition.get("@reverse")
            if not isinstance(definition, str) or definition == step:
                break
            step = definition.partition(":")[0]
        else:
            raise RecursionError


def _strict(url: str) -> str | None:
    """Return a URL escaped as an IRI, since the parser takes no other for its base."""
    try:
        return encode(Iri(url))[1:-1]
    except RefusedError:
        return None


def _datatype(number: Number) -> Iri:
    return XSD.integer if number.text.lstrip("-").isdigit() else XSD.double


def _plain(value: object) -> Any:
    """Return JSON with ordinary numbers, for where no literal is made of them."""
    return json.loads(json.dumps(value, default=lambda number: json.loads(number.text)))
