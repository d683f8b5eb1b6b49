"""How a host is reached: its headers, cookies, proxy, login and rendering."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from artnet.errors import InputError
from artnet.network.rules import Rule

_VARIABLE = re.compile(r"\$(\$?)\{([A-Za-z_][A-Za-z0-9_]*)\}")


@dataclass(frozen=True)
class Template:
    """A value that may name environment variables as ``${NAME}``; ``$${NAME}`` is plain text.

    It is expanded only when a request needs it, so a network itself holds no such secret.
    """

    text: str = field(repr=False)
    place: str = field(default="", compare=False)
    """Where it is written, for messages."""
    folder: Path = field(default=Path(), compare=False)
    """What it is relative to, if it names a file."""

    @property
    def variables(self) -> list[str]:
        return [name for escaped, name in _VARIABLE.findall(self.text) if not escaped]

    def expand(self) -> str:
        """Return the value. Raise InputError if a variable is unset or empty."""

        def value(found: re.Match[str]) -> str:
            if found[1]:
                return found[0][1:]
            # A value that was read from a file often keeps its line break.
            if text := os.environ.get(found[2], "").strip("\r\n"):
                return text
            raise InputError(
                f"{self.place}: the environment variable {found[2]} is "
                f"{'empty' if found[2] in os.environ else 'not set'}. Set it, and run this again."
            )

        return _VARIABLE.sub(value, self.text)


def literal(credentials: tuple[str, str] | None) -> tuple[str, str] | None:
    """Return a user and password in which nothing is a variable, as for a URL in an argument."""
    if credentials is None:
        return None
    user, password = (_VARIABLE.sub(r"$\g<0>", text) for text in credentials)
    return user, password


Pairs = tuple[tuple[str, Template], ...]


@dataclass(frozen=True)
class Login:
    """A login form, and what to fill it with."""

    url: Template
    form: Pairs
    logged_in: tuple[Rule, ...] = ()
    """Finds something only on a page that is shown to a logged-in user."""


@dataclass(frozen=True)
class Render:
    """What a browser does with a page before it is read."""

    wait_for: str | None = None
    scroll: int = 0
    """The most times to scroll to the end."""
    click: str | None = None
    """Selects a "load more" button."""
    clicks: int = 20
    timeout: float = field(default=30.0, compare=False)
    """Seconds for the page to load, and again for each scroll or click."""
