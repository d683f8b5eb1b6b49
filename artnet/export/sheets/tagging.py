"""The page-by-tag table."""

import sqlite3
from collections.abc import Iterator
from itertools import groupby

from artnet.export.sheets.entities import Entities
from artnet.export.sheets.table import SEPARATOR, Cell, Table
from artnet.graph.folksonomy import label_of, load_taggings, taggers_of
from artnet.graph.folksonomy.concepts import Folksonomy
from artnet.graph.folksonomy.taggings import Tagged
from artnet.rdf.ntriples import encode
from artnet.rdf.vocabulary import ARTNET, SCHEMA

COLUMNS = 500
"""So many of the most used tags have a column each."""

_REST = "other tags"
_KEYWORDS, _TAGGING = encode(SCHEMA.keywords), encode(ARTNET.tagging)


def tag_table(db: sqlite3.Connection, entities: Entities) -> Table:
    """Return a row for each tagged item. A cell is how many people gave the tag, or else 1."""
    load_taggings(db, _tagged(entities))
    titles = {
        concept.key: f"{concept.label} (tag)"
        if concept.label in ("url", "name", _REST)
        else concept.label
        for concept in Folksonomy(db).concepts(COLUMNS)
    }
    return Table(db, "tags", ["url", "name", *titles.values()], _rows(db, entities, titles))


def _tagged(entities: Entities) -> Iterator[Tagged]:
    for number, subject in enumerate(entities.subjects(_KEYWORDS)):
        said = entities.said(subject)
        labels = {label_of(term): 0 for predicate, term in said if predicate == _KEYWORDS}
        for node in (term for predicate, term in said if predicate == _TAGGING):
            label, taggers = taggers_of(dict(entities.said(node)))
            labels[label] = max(taggers, labels.get(label, 0))
        labels.pop("", None)
        yield Tagged(number, subject[1:-1], labels)


def _rows(
    db: sqlite3.Connection, entities: Entities, titles: dict[str, str]
) -> Iterator[dict[str, Cell]]:
    sql = """SELECT iri, concept, MAX(t.taggers), MIN(label) FROM items
        CROSS JOIN taggings t USING (item) CROSS JOIN spellings USING (label)
        GROUP BY item, concept ORDER BY item, concept"""
    for iri, tags in groupby(db.execute(sql), lambda row: row[0]):
        row: dict[str, Cell] = {"url": iri, "name": entities.name(f"<{iri}>")}
        rest = []
        for _, key, taggers, label in tags:
            if key in titles:
                row[titles[key]] = taggers or 1
            else:
                rest.append(f"{label} ({taggers})" if taggers else label)
        yield {**row, _REST: SEPARATOR.join(rest)} if rest else row
