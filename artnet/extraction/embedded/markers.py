"""Which syntaxes a page may hold, told from its source so that the others cost next to nothing."""

import re
from collections.abc import Collection

from artnet.extraction.embedded.rdfa import SOCIAL_PREFIXES
from artnet.web.page import Page

# Each pattern starts with fixed letters, which the regular expression engine finds fastest.
_MARKERS = {
    "json-ld": (r"application/ld",),
    "microdata": (r"itemscope",),
    "rdfa": (
        r"typeof\s*=(?![\"']?mw:|=)",
        rf"property\s*=\s*+[\"']?+(?!(?:{'|'.join(SOCIAL_PREFIXES)}|mw):)",
        r"about\s*=\s*[\"'](?!#mw)",
        r"re[lv]=[\"'](?!mw:|https://api\.w\.org)[^\"'<>:]{0,80}+:",
    ),
    "opengraph": (r"og:[a-z]",),
    "dublin-core": (r"dc(?<=[\"'=]dc)(?:terms|t)?[.:]",),
    "microformats": (
        r"h(?:-(?:entry|card|event|recipe|review|product)|entry|recipe|review|product)\b",
        r"v(?:card|event)\b",
    ),
}
_COMPILED = {name: [re.compile(m.encode()) for m in markers] for name, markers in _MARKERS.items()}


def marked(page: Page, syntaxes: Collection[str]) -> list[str]:
    """Return those of the syntaxes whose marker is in the page, the most telling first."""
    body = page.body
    if isinstance(body, str) or b"\0" in body[:64]:  # In UTF-16, even ASCII has other bytes.
        body = page.html.encode(errors="replace")
    source = body.lower()
    return [
        name
        for name, markers in _COMPILED.items()
        if name in syntaxes and any(marker.search(source) for marker in markers)
    ]
