"""Whatever is left out is counted under a named reason."""

from typing import NamedTuple


class Drop(NamedTuple):
    """A URL, value or block that was left out of a page's result."""

    reason: str
    """A few fixed lower-case words, such as ``not a year``; reports group by it."""
    detail: str = ""
    """The text or URL in question."""
