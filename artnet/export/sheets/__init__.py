"""The graph as spreadsheets: entities by type, pages by tag, and pages by relevance."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from artnet.errors import InputError, nearest
from artnet.export.sheets.entities import Entities
from artnet.export.sheets.table import Cell, Table
from artnet.export.sheets.tagging import tag_table
from artnet.export.sheets.workbook import write_workbook
from artnet.graph.dataset import prefixes
from artnet.graph.folksonomy import scratch_database
from artnet.rdf.ntriples import Triple
from artnet.rdf.vocabulary import expand, shorten
from artnet.spreadsheets import write_csv
from artnet.store import Store

SHEETS = 60
"""So many types have a sheet each, and the rarer ones share one."""

_TAGS, _RELEVANCE = "tags", "relevance"


def write_sheets(
    store: Store,
    file: BinaryIO,
    form: str,
    table: str | None = None,
    at: int | None = None,
    triples: Iterable[Triple] | None = None,
) -> list[str]:
    """Write ``csv`` or ``xlsx``, of the stated graph or of other triples. Return any notes.

    Without the name of one ``table``, a workbook has them all, and a CSV file has every entity.
    """
    notes = []
    with scratch_database() as db:
        if table == _RELEVANCE:
            triples = ()
        stated = store.graph.triples(at) if triples is None else triples
        entities = Entities(db, stated, prefixes(store), store.entities.kinds(at))
        if form == "xlsx":
            tables = [_named(db, store, entities, table)] if table else _all(db, store, entities)
            notes += write_workbook(file, tables)
        else:
            one = _named(db, store, entities, table) if table else _of(db, entities, "all", None)
            rows = ([row.get(column, "") for column in one.columns] for row in one.rows())
            write_csv(file, one.columns, rows, excel=True)
            if not table and len(types := list(entities.types())) > 1:
                notes.append(f"This table has every type. For one, add --table {types[0]}")
    if entities.unshown:
        notes.append(
            f"{entities.unshown:,} deeply nested nodes are shown by name only. "
            "--format nt has them whole."
        )
    return notes


def _all(db: sqlite3.Connection, store: Store, entities: Entities) -> Iterator[Table]:
    types = list(entities.types())
    yield from (_of(db, entities, name, [name]) for name in types[:SHEETS])
    if not types or types[SHEETS:]:
        yield _of(db, entities, "other types" if types else "entities", types[SHEETS:])
    yield from (each for each in (tag_table(db, entities), _by_relevance(db, store)) if each.size)


def _named(db: sqlite3.Connection, store: Store, entities: Entities, name: str) -> Table:
    if name == _TAGS:
        return tag_table(db, entities)
    if name == _RELEVANCE:
        if not (judged := _by_relevance(db, store)).size:
            raise InputError("No page has a relevance. Crawl with a topic first.")
        return judged
    types, known = entities.types(), prefixes(store)
    short = shorten(expand(name, known) or name, known)
    meant = [each for each in types if each.lower().endswith(f":{name.lower()}")]
    if short not in types and len(meant) != 1:
        if name in entities.kinds():
            return Table(db, name, ("url", "type"), entities.rows_of_kind(name))
        advice = (
            nearest(name, [*types, *entities.kinds(), _TAGS, _RELEVANCE])
            or "`artnet status` lists the types."
        )
        raise InputError(f"There is no table '{name}'. {advice}")
    short = short if short in types else meant[0]
    return _of(db, entities, short, [short])


def _of(db: sqlite3.Connection, entities: Entities, name: str, types: list[str] | None) -> Table:
    return Table(db, name, ("url", "type"), entities.rows(types))


def _by_relevance(db: sqlite3.Connection, store: Store) -> Table:
    rows: Iterator[dict[str, Cell]] = (
        {"url": p.url, "title": p.title or "", _RELEVANCE: p.relevance or 0.0, "depth": p.depth}
        for p in store.pages.by_relevance()
    )
    return Table(db, _RELEVANCE, ("url", "title", _RELEVANCE, "depth"), rows)
