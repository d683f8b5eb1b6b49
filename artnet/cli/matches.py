"""``artnet matches``"""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from artnet.cli import options
from artnet.cli.tables import print_json, print_note, print_rows, print_table, table
from artnet.errors import InputError
from artnet.text import printable

if TYPE_CHECKING:
    from artnet.graph.dataset import Dataset
    from artnet.graph.matching.pairs import Pair
    from artnet.graph.matching.review import Facts

_SHOWN = 20
_Row = tuple["Pair", "Facts", "Facts"]


def _answer(flag: str, meaning: str) -> "click.Option":
    return click.Option([flag], nargs=2, multiple=True, metavar="IRI IRI", help=meaning)


@click.command(
    params=[
        _answer("--yes", "Record that two entities are one thing."),
        _answer("--no", "Record that they are not."),
        _answer("--undo", "Withdraw the decision on them."),
    ]
)
@click.option(
    "--from",
    "file",
    metavar="CSV",
    type=click.Path(path_type=Path),
    help="Record the decisions in a table with the columns left, right and decision.",
)
@click.option("--joined", is_flag=True, help="List the joins that were made.")
@click.option("--refused", is_flag=True, help="List the pairs that you or a guard kept apart.")
@click.option("--conflicts", is_flag=True, help="List where the merged graph chose among values.")
@click.option(
    "--limit",
    metavar="N",
    type=click.IntRange(1),
    help=f"The most to list. Unless given, {_SHOWN} in a table, and all in CSV and JSON.",
)
@options.store
@options.table_format
def command(
    yes: tuple[tuple[str, str], ...],
    no: tuple[tuple[str, str], ...],
    undo: tuple[tuple[str, str], ...],
    file: Path | None,
    joined: bool,
    refused: bool,
    conflicts: bool,
    limit: int | None,
    location: str,
    form: str,
) -> None:
    """Review the doubtful matches, and say yes or no.

    A decision is kept in the store, and outranks keys and likeness.

    \b
      artnet matches
      artnet matches --yes https://a.example/film/7 https://b.example/f/12
      artnet matches --format csv > review.csv
      artnet matches --from review.csv
      artnet matches --conflicts
    """
    from artnet.graph.dataset import Dataset
    from artnet.graph.matching.decisions import decide
    from artnet.graph.matching.review import find_pair, read_answers
    from artnet.store import open_store

    given = [(pair, same) for same, all in ((True, yes), (False, no), (None, undo)) for pair in all]
    if joined + refused + conflicts + bool(given or file) > 1:
        raise InputError("Give decisions, or one of --joined, --refused and --conflicts.")
    limit = limit or (_SHOWN if form == "table" else None)
    with open_store(location) as store:
        dataset = Dataset(store)
        if given or file:
            answers = read_answers(dataset.stated, file) if file else {}
            answers |= {find_pair(dataset.stated, *pair): same for pair, same in given}
            decide(store, answers)
            counts = [list(answers.values()).count(each) for each in (True, False, None)]
            print_note("Recorded {:,} yes and {:,} no, and withdrew {:,}.".format(*counts))
        elif conflicts:
            _list_conflicts(dataset, form, limit)
        else:
            status = "joined" if joined else "refused" if refused else "doubtful"
            _list_pairs(dataset, status, form, limit)


def _list_pairs(dataset: "Dataset", status: str, form: str, limit: int | None) -> None:
    from artnet.graph.matching.pairs import Status
    from artnet.graph.matching.review import side_by_side

    pairs = sorted(dataset.derivation.pairs(Status(status)), key=lambda pair: -pair.score)
    rows = side_by_side(dataset.stated, pairs[:limit])
    if form == "json":
        print_json([{**_summary(pair), "left_facts": a, "right_facts": b} for pair, a, b in rows])
    elif form == "csv":
        _print_sheet(list(rows))
    else:
        _print_tables(rows)
    more = " --limit shows more." if pairs[:limit] != pairs else ""
    print_note(f"{status.capitalize()} pairs: {len(pairs):,}.{more}")
    if status == Status.DOUBTFUL and pairs and form == "table":
        first = shlex.join(term.strip("<>") for term in pairs[0][:2])
        print_note(f"Answer with --yes or --no, as in: artnet matches --yes {first}")
    elif status == Status.DOUBTFUL and not dataset.stated.settings.match:
        print_note("No type is matched by likeness. Name some under `match` in the network file.")


def _summary(pair: "Pair") -> dict[str, object]:
    left, right = (term.strip("<>") for term in pair[:2])
    return {"left": left, "right": right, "score": pair.score, "reason": pair.reason}


def _print_sheet(rows: list[_Row]) -> None:
    names = list(dict.fromkeys(name for _, left, right in rows for name in (*left, *right)))
    facts = (f"{side} {name}" for name in names for side in ("left", "right"))
    cells = (
        ["", *_summary(pair).values(), *(side.get(name, "") for name in names for side in sides)]
        for pair, *sides in rows
    )
    print_rows(["decision", "left", "right", "score", "reason", *facts], cells, "csv")


def _print_tables(rows: Iterator[_Row]) -> None:
    for pair, left, right in rows:
        click.echo(printable(f"{pair.score:.2f}  {pair.reason}"))
        facts = [(name, left.get(name), right.get(name)) for name in {**left, **right}]
        print_table(table(["", *(term.strip("<>") for term in pair[:2])], facts))
        click.echo()


def _list_conflicts(dataset: "Dataset", form: str, limit: int | None) -> None:
    from artnet.graph.dataset import prefixes
    from artnet.graph.merging import MergedDataset
    from artnet.rdf.encoded import text_of
    from artnet.rdf.vocabulary import shorten

    known, count = prefixes(dataset.store), 0

    def rows() -> Iterator[list[object]]:
        nonlocal count
        for choice in MergedDataset(dataset).conflicts():
            count += 1
            for place, said in enumerate(choice.values if count <= (limit or count) else ()):
                yield [
                    text_of(said[0].subject),
                    shorten(said[0].predicate[1:-1], known),
                    text_of(said[0].object if place else choice.kept),
                    "" if place else str(choice.rule),
                    " ".join(quad.graph[1:-1] for quad in said),
                ]

    print_rows(["entity", "property", "value", "chosen by", "said by"], rows(), form)
    print_note(f"Conflicts: {count:,}.{' --limit shows more.' * (count > (limit or count))}")
