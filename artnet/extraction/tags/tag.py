"""A tag, as a page gives it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Tag:
    """A label that a page attaches to its main item."""

    label: str
    origin: str = ""
    """How it was found."""
    count: int | None = None
    """How many people gave it, where the site says."""
