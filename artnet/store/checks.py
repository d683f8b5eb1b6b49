"""What is wrong with a store that nobody is watching: unmet expectations, holds and lost hosts."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from artnet.store import Store
from artnet.store.fill_rates import EACH, FieldName, FillRates, outermost, owner_name

_KEY = "expectations"


class Check(StrEnum):
    """What can fail. The values appear in JSON."""

    FILLED = "filled"
    AT_LEAST = "at_least"
    HELD = "held"
    GIVEN_UP = "given_up"


class Failure(NamedTuple):
    """One thing that needs a person."""

    check: Check
    origin: str
    message: str
    """A whole sentence, which names the host."""


def keep_expectations(store: Store, expected: Mapping[str, Sequence[Sequence[Any]]]) -> None:
    """Keep each host's least shares and counts, so that a check needs no network file."""
    kept = store.state.get(_KEY, {})
    now = {origin: each for origin, each in {**kept, **expected}.items() if any(each)}
    if now or kept:
        store.state.set(_KEY, now)


def failures(store: Store, origins: Collection[str] | None = None) -> list[Failure]:
    """Return what fails on some hosts, or on all."""
    rows = store.db.rows("SELECT origin, stopped FROM hosts ORDER BY origin")
    hosts = {origin: why for origin, why in rows if origins is None or origin in origins}
    expected = {o: each for o, each in store.state.get(_KEY, {}).items() if o in hosts}
    found = [
        *_low_shares(store, {origin: each[0] for origin, each in expected.items() if each[0]}),
        *_low_counts(store, {origin: each[1] for origin, each in expected.items() if each[1]}),
        *(failure for failure in _holds(store) if failure.origin in hosts),
        *(
            Failure(Check.GIVEN_UP, origin, f"{origin} was given up: {why}.")
            for origin, why in hosts.items()
            if why
        ),
    ]
    return sorted(dict.fromkeys(found), key=lambda failure: failure.origin)


def _low_shares(store: Store, expected: Mapping[str, list[Any]]) -> Iterator[Failure]:
    coverage = FillRates(store.db).coverage() if expected else {}
    for origin, shares in expected.items():
        for kind, record, field, least in shares:
            name = FieldName(origin, record or kind, field, bool(record))
            having, things = coverage.get(name) or (0, coverage.get(outermost(name), (0, 0))[1])
            where = f"{field} of {owner_name(name.kind, name.record)} on {origin}"
            if things and having / things < least:
                # Rounded down, so that a share just short of the least does not look equal to it.
                share = f"{1000 * having // things / 10:g}%"
                counted = f"{having:,} of {things:,} {'records' if record else 'pages'}"
                text = f"is filled in {share} ({counted}), and {100 * least:g}% is expected"
                yield Failure(Check.FILLED, origin, f"{where} {text}.")
            elif least and coverage.get(name._replace(field=EACH), (1, 1))[0] == 0:
                text = "is expected, but no such record is found"
                yield Failure(Check.FILLED, origin, f"{where} {text}.")


def _low_counts(store: Store, expected: Mapping[str, list[Any]]) -> Iterator[Failure]:
    counts = store.entities.counts() if expected else Counter()
    for origin, kinds in expected.items():
        for kind, least in kinds:
            if (found := counts[origin, kind]) < least:
                text = f"{origin} has {found:,} of {kind}, and at least {least:,} are expected."
                yield Failure(Check.AT_LEAST, origin, text)


def _holds(store: Store) -> Iterator[Failure]:
    rows = store.db.rows(
        "SELECT origin, COUNT(*), MIN(url || ' (' || reason || ')') FROM held_changes "
        "JOIN pages ON pages.id = page JOIN hosts ON hosts.id = host GROUP BY 1"
    )
    for origin, count, example in rows:
        changes = "1 change is" if count == 1 else f"{count:,} changes are"
        yield Failure(Check.HELD, origin, f"{changes} held back on {origin}, such as {example}.")
