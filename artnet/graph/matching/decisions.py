"""The user's yes or no to a pair. The store keeps each, with its history."""

from collections.abc import Mapping

from artnet.graph.stated import Stated
from artnet.store import Store
from artnet.store.database import holds, next_revision

Decisions = Mapping[tuple[str, str], bool]
"""For two encoded IRIs, in order, whether they are one thing."""


def decide(store: Store, answers: Mapping[tuple[str, str], bool | None]) -> None:
    """Record some answers, all or none. None withdraws the earlier answer."""

    def write() -> None:
        revision = next_revision(store.db)
        # An earlier answer may name an address that its entity has left since.
        earlier: dict[tuple[str, str], list[tuple[str, str]]] = {}
        for first, second, *now, _ in _rows(store, None):
            earlier.setdefault(_ordered(*now), []).append((first, second))
        given = {_ordered(*pair): same for pair, same in answers.items()}
        store.db.many(
            "UPDATE decisions SET removed = ? WHERE first = ? AND second = ? AND removed IS NULL",
            [(revision, *old) for pair in given for old in earlier.get(pair, ())],
        )
        store.db.many(
            "INSERT INTO decisions VALUES (?, ?, ?, ?, NULL)",
            [(*pair, int(same), revision) for pair, same in given.items() if same is not None],
        )

    store.db.write(write)


def decisions(stated: Stated) -> Decisions:
    """Return the answers whose two entities are in the graph, under their present IRIs."""
    found = {
        _ordered(a, b): bool(same) for _, _, a, b, same in _rows(stated.store, stated.revision)
    }
    present = {quad.subject for quad in stated.about({term for pair in found for term in pair})}
    return {(a, b): same for (a, b), same in found.items() if a != b and {a, b} <= present}


def _rows(store: Store, at: int | None) -> list[tuple[str, str, str, str, int]]:
    return store.db.rows(
        f"""SELECT d.first, d.second, COALESCE(a.entity, d.first), COALESCE(b.entity, d.second),
        same FROM decisions d
        LEFT JOIN aliases a ON a.address = d.first AND {holds("a", at)}
        LEFT JOIN aliases b ON b.address = d.second AND {holds("b", at)}
        WHERE {holds("d", at)} ORDER BY d.added, 1, 2"""
    )


def _ordered(first: str, second: str) -> tuple[str, str]:
    return (first, second) if first < second else (second, first)
