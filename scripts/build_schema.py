"""Write ontologies/schema.ttl, the hierarchy of schema.org's classes and properties.

Usage: python scripts/build_schema.py schemaorg-current-http.ttl RELEASE
"""

import sys
from pathlib import Path

from pyoxigraph import parse

from artnet.rdf.vocabulary import OWL, PREFIXES, RDFS, SCHEMA, shorten

TARGET = Path(__file__).resolve().parents[1] / "ontologies" / "schema.ttl"
# domainIncludes and rangeIncludes only list what is expected, so nothing follows from them.
RELATIONS = {
    RDFS.subClassOf: RDFS.subClassOf,
    RDFS.subPropertyOf: RDFS.subPropertyOf,
    SCHEMA.inverseOf: OWL.inverseOf,
}
HEADER = """\
# The hierarchy of classes and properties in schema.org release {release}, by Schema.org, its
# sponsors and the W3C Schema.org Community Group. This file is under their licence, Creative
# Commons Attribution-ShareAlike 3.0: https://schema.org/docs/terms.html
# scripts/build_schema.py extracted it, and wrote schema:inverseOf as owl:inverseOf.

"""


def main(source: str, release: str) -> None:
    lines = sorted(
        f"{shorten(subject)} {shorten(RELATIONS[relation])} {shorten(value)} .\n"
        for subject, relation, value in ([t.value for t in q.triple] for q in parse(path=source))
        if relation in RELATIONS
        and subject.startswith(PREFIXES["schema"])
        and value.startswith(PREFIXES["schema"])
    )
    prefixes = [f"@prefix {name}: <{PREFIXES[name]}> .\n" for name in ("owl", "rdfs", "schema")]
    TARGET.write_text(HEADER.format(release=release) + "".join([*prefixes, "\n", *lines]))


if __name__ == "__main__":
    main(*sys.argv[1:])
