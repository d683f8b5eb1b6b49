"""Write what ArtNet knows of schema.org: its hierarchy, and the ranges of its properties.

Usage: python scripts/build_schema.py schemaorg-current-http.ttl RELEASE
"""

import gzip
import json
import sys
from collections import defaultdict
from pathlib import Path

from pyoxigraph import parse

from artnet.rdf.vocabulary import OWL, PREFIXES, RDF, RDFS, SCHEMA, shorten

ROOT = Path(__file__).resolve().parents[1]
HIERARCHY = ROOT / "ontologies" / "schema.ttl"
TERMS = ROOT / "artnet/extraction/auto/dialect/data/schemaorg.json.gz"
# domainIncludes and rangeIncludes only list what is expected, so nothing follows from them.
RELATIONS = {
    RDFS.subClassOf: RDFS.subClassOf,
    RDFS.subPropertyOf: RDFS.subPropertyOf,
    SCHEMA.inverseOf: OWL.inverseOf,
}
TABLES = {
    RDFS.subClassOf: "parents",
    RDFS.subPropertyOf: "parents",
    SCHEMA.rangeIncludes: "ranges",
    SCHEMA.supersededBy: "successors",
    RDF.type: "member_of",
}
HEADER = """\
# The hierarchy of classes and properties in schema.org release {release}, by Schema.org, its
# sponsors and the W3C Schema.org Community Group. This file is under their licence, Creative
# Commons Attribution-ShareAlike 3.0: https://schema.org/docs/terms.html
# scripts/build_schema.py extracted it, and wrote schema:inverseOf as owl:inverseOf.

"""


def main(source: str, release: str) -> None:
    namespace = PREFIXES["schema"]
    triples = sorted(
        (subject, relation, value)
        for subject, relation, value in ([t.value for t in q.triple] for q in parse(path=source))
        if subject.startswith(namespace) and value.startswith(namespace)
    )
    lines = sorted(
        f"{shorten(subject)} {shorten(RELATIONS[relation])} {shorten(value)} .\n"
        for subject, relation, value in triples
        if relation in RELATIONS
    )
    prefixes = [f"@prefix {name}: <{PREFIXES[name]}> .\n" for name in ("owl", "rdfs", "schema")]
    HIERARCHY.write_text(HEADER.format(release=release) + "".join([*prefixes, "\n", *lines]))

    tables: dict[str, dict[str, list[str]]] = {name: defaultdict(list) for name in TABLES.values()}
    for subject, relation, value in triples:
        if relation in TABLES:
            names = tables[TABLES[relation]][subject.removeprefix(namespace)]
            names.append(value.removeprefix(namespace))
    TERMS.write_bytes(gzip.compress(json.dumps(tables).encode(), mtime=0))


if __name__ == "__main__":
    main(*sys.argv[1:])
