"""What ArtNet raises. A message names the cause and the way out, and is shown with no traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class ArtNetError(Exception):
    """The root of ArtNet's errors. A command that meets one exits with status 1."""


class InputError(ArtNetError):
    """A call or a file is wrong, and the user has to mend it. A command exits with status 2."""


class RefusedError(ArtNetError):
    """One URL, page or value cannot be used. Count it under ``reason`` and go on."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}" if self.detail else self.reason


class NotAPageError(RefusedError):
    """The address holds something else, such as an image. Its earlier triples are withdrawn."""


class WallError(RefusedError):
    """A bot challenge, login form or "not found" notice stands in the page's place."""


class OutageError(RefusedError):
    """The site is failing, as an empty page shows. The page's earlier triples stay."""


def nearest(name: str, valid: Iterable[str]) -> str:
    """Return a sentence that offers the valid name nearest to a wrong one, or lists them."""
    names = sorted(valid)
    if close := get_close_matches(name, names, n=1):
        return f"Did you mean '{close[0]}'?"
    return f"Choose from: {', '.join(names)}." if 0 < len(names) <= 30 else ""
