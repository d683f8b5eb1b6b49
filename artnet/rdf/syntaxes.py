"""Encoded statements written as N-Triples, N-Quads, Turtle or JSON-LD, one at a time.

Oxigraph's writers are not used: rdflib cannot read some of the prefixed names in its Turtle, both
parsers rewrite its bare numbers, and its JSON-LD is one line with no ``@type``.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, groupby
from operator import itemgetter

from artnet.rdf.encoded import TYPE, is_literal, text_of
from artnet.rdf.ntriples import Triple, decode
from artnet.rdf.terms import Literal
from artnet.rdf.vocabulary import PREFIXES, shorten

_PLAIN_PREFIX = re.compile(r"[A-Za-z](?:[\w-]*\w)?", re.ASCII)
_PLAIN_NAME = re.compile(r"[\w-]+:\w[\w-]*", re.ASCII)
_JSON_CONTROLS = re.compile("[\x7f-\x9f\u2028\u2029]")

_Shortener = Callable[[str], str | None]


def serialise(triples: Iterable[Triple], form: str, prefixes: Mapping[str, str] = PREFIXES) -> str:
    """Return a few triples as ``nt``, ``ttl`` or ``jsonld``."""
    return "".join(WRITERS[form](sorted(set(triples)), prefixes))


def lines(statements: Iterable[tuple[str, ...]]) -> Iterator[str]:
    """Yield triples as N-Triples, or quads as N-Quads."""
    return (f"{' '.join(statement)} .\n" for statement in statements)


def turtle(triples: Iterable[Triple], prefixes: Mapping[str, str]) -> Iterator[str]:
    """Yield sorted triples as Turtle."""
    prefixes = _usable(prefixes)
    name = _shortener(prefixes)

    def term(encoded: str) -> str:
        if is_literal(encoded) and encoded[-1] == ">":
            value, _, datatype = encoded.rpartition("^^")
            return f"{value}^^{term(datatype)}"
        return name(encoded) or encoded

    yield from (f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in prefixes.items())
    for subject, about in groupby(triples, itemgetter(0)):
        statements = sorted(about, key=lambda triple: triple.predicate != TYPE)
        said = (
            f"{'a' if predicate == TYPE else term(predicate)} "
            + " ,\n        ".join(term(triple.object) for triple in group)
            for predicate, group in groupby(statements, itemgetter(1))
        )
        yield f"\n{term(subject)}\n    " + " ;\n    ".join(said) + " .\n"


def json_ld(triples: Iterable[Triple], prefixes: Mapping[str, str]) -> Iterator[str]:
    """Yield sorted triples as flattened JSON-LD, a node a line. Every value is in a list."""
    # JSON-LD takes only a namespace that ends in a delimiter for a prefix.
    prefixes = {p: iri for p, iri in _usable(prefixes).items() if iri[-1] in "/#:"}
    name = _shortener(prefixes)
    # An IRI such as <schema:name>, which pages write by mistake, would read as a prefixed name.
    lookalike = re.compile(f"<(?:{'|'.join(prefixes)}):")
    yield f'{{"@context": {_json(prefixes)},\n"@graph": ['
    for count, (subject, group) in enumerate(groupby(triples, itemgetter(0))):
        statements = list(group)
        if lookalike.search("".join(chain.from_iterable(statements))):
            node = {"@context": None, **_node(subject, statements, lambda _: None)}
        else:
            node = _node(subject, statements, name)
        yield f"{',' if count else ''}\n{_json(node)}"
    yield "\n]}\n"


def _node(subject: str, statements: list[Triple], name: _Shortener) -> dict[str, object]:
    def term(encoded: str) -> str:
        return name(encoded) or text_of(encoded)

    def value(encoded: str) -> object:
        if not isinstance(literal := decode(encoded), Literal):
            return {"@id": term(encoded)}
        if literal.language:
            return {"@value": literal.text, "@language": literal.language}
        if literal.datatype:
            return {"@value": literal.text, "@type": term(f"<{literal.datatype}>")}
        return literal.text

    types = [o for _, p, o in statements if p == TYPE and not is_literal(o)]
    values: dict[str, list[object]] = {"@type": list(map(term, types))} if types else {}
    for _, predicate, encoded in statements:
        if predicate != TYPE or is_literal(encoded):
            values.setdefault(term(predicate), []).append(value(encoded))
    return {"@id": term(subject), **values}


WRITERS: Mapping[str, Callable[[Iterable[Triple], Mapping[str, str]], Iterator[str]]] = {
    "nt": lambda triples, _: lines(triples),
    "ttl": turtle,
    "jsonld": json_ld,
}


def _usable(prefixes: Mapping[str, str]) -> dict[str, str]:
    """A prefix that is also a scheme would swallow the IRIs of that scheme."""
    schemes = {iri.partition(":")[0] for iri in prefixes.values()}
    names = (p for p in sorted(prefixes) if _PLAIN_PREFIX.fullmatch(p) and p not in schemes)
    return {prefix: prefixes[prefix] for prefix in names}


def _shortener(prefixes: Mapping[str, str]) -> _Shortener:
    """Return a function that gives an encoded IRI's prefixed name, if it has a plain one."""
    namespaces = tuple(f"<{iri}" for iri in prefixes.values())

    @lru_cache(maxsize=4096)
    def prefixed(encoded: str) -> str | None:
        short = shorten(encoded[1:-1], prefixes)
        return short if _PLAIN_NAME.fullmatch(short) else None

    return lambda encoded: prefixed(encoded) if encoded.startswith(namespaces) else None


def _json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return _JSON_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
