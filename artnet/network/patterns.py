"""Checks on a host's patterns as a whole: each must be able to match, and to be reached."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from artnet.network.document import Entry
from artnet.network.model import Pattern


class Claim(NamedTuple):
    """A pattern, its entity's name or None for a source, and where it is written."""

    pattern: Pattern
    kind: str | None
    entry: Entry


def check_claims(claims: Sequence[Claim]) -> None:
    """Complain of patterns that no URL will ever be matched to."""
    for claim in claims:
        if re.match(r"\^?https?\??://", claim.pattern.regex.pattern):
            claim.entry.complain("a pattern matches the path and query alone. Remove the host.")
