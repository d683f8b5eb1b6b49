"""Arithmetic on scores that several strategies share, and the check of their numeric options."""

import math
from collections.abc import Mapping
from typing import Any

from artnet.errors import InputError
from artnet.focus.strategy import Notes

_DIGITS = 6


def accumulate(notes: Notes, key: str, value: float) -> float:
    """Add to a link's running total, and return that."""
    total: float = _short(notes.get(key, 0) + value)
    notes[key] = total
    return total


def keep_greater(notes: Notes, key: str, value: float) -> float:
    """Keep the greatest value that a link has been given, and return that."""
    greatest: float = max(notes.get(key, 0), _short(value))
    notes[key] = greatest
    return greatest


def saturate(value: float, half: float = 1.0) -> float:
    """Bring a sum without bound between 0 and 1, in the same order. ``half`` gives 0.5."""
    return value / (value + half)


def cosine(first: Mapping[str, float], second: Mapping[str, float]) -> float:
    """Return the cosine of two sparse vectors; 0 if either is empty."""
    product = sum(weight * second.get(term, 0.0) for term, weight in first.items())
    return product and product / math.hypot(*first.values()) / math.hypot(*second.values())


def check_range(options: Mapping[str, Any], names: str, low: float, high: float) -> None:
    """Raise InputError unless each option in the space-separated ``names`` is within the range."""
    for name in names.split():
        if not low <= options[name] <= high:
            raise InputError(
                f"The option {name} must be from {low:,} to {high:,}, not {options[name]}."
            )


def _short(value: float) -> float:
    """Notes are kept as text with every link, so needless digits cost room."""
    return float(f"{value:.{_DIGITS}g}")
