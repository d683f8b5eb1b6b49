"""Which syntaxes a page may hold, told from its source so that the others cost next to nothing."""

import re
from collections.abc import Collection
from functools import cache

import re2

from artnet.extraction.embedded.rdfa import SOCIAL_PREFIXES
from artnet.web.page import Page

_VALUE = r"""\s*=\s*["']?\s*"""
_MARKERS = {
    "json-ld": r"application/ld",
    "microdata": r"itemscope",
    "rdfa": rf"""[\s"'](?:typeof|property|about)\s*=|\sre[lv]{_VALUE}[^"'<>:]*:""",
    "opengraph": rf"(?:property|name){_VALUE}og:",
    "dublin-core": rf"(?:property|name|rel){_VALUE}dc(?:terms|t)?[.:]",
    "microformats": rf"""class{_VALUE}(?:[^"'<>]*\s)?"""
    r"""(?:h-?(?:entry|card|event|recipe|review|product)|vcard|vevent)[\s"'>]""",
}
# Social meta elements, MediaWiki and WordPress use RDFa's attributes too. RE2 cannot look ahead.
_TRUE_RDFA = [
    re.compile(pattern.encode())
    for pattern in (
        r"""typeof\s*=(?!["']?mw:|=)""",
        rf"""property\s*=\s*+["']?+(?!(?:{"|".join(SOCIAL_PREFIXES)}|mw):)""",
        r"""about\s*=\s*["'](?!#mw)""",
        r"""re[lv]=["'](?!mw:|https://api\.w\.org)[^"'<>:]{0,80}+:""",
    )
]


def marked(page: Page, syntaxes: Collection[str]) -> list[str]:
    """Return those of the syntaxes whose marker is in the page, the most telling first."""
    body = page.body
    if isinstance(body, str) or b"\0" in body[:64]:  # In UTF-16, even ASCII has other bytes.
        body = page.html.encode(errors="replace")
    hits = _searcher().Match(body) or ()
    found = [name for index, name in enumerate(_MARKERS) if index in hits and name in syntaxes]
    if "rdfa" in found:
        source = body.lower()
        if not any(pattern.search(source) for pattern in _TRUE_RDFA):
            found.remove("rdfa")
    return found


@cache
def _searcher() -> re2.Set:
    """Return what looks for every marker in one pass."""
    options = re2.Options()
    options.case_sensitive = False
    options.encoding = re2.Options.Encoding.LATIN1
    markers = re2.Set.SearchSet(options)
    for pattern in _MARKERS.values():
        markers.Add(pattern.encode())
    markers.Compile()
    return markers
