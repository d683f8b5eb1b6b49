"""Which syntaxes a page may hold, told from small signs so that the others cost next to nothing."""

import re
from collections.abc import Collection

from artnet.extraction.embedded.rdfa import SOCIAL_PREFIXES
from artnet.web.page import Page
from artnet.web.scanning import sign

# Some are sought in the tree, since a page may write a value as application&#x2F;ld&#x2B;json.
_OPENGRAPH = re.compile(r"\s*og:", re.IGNORECASE)
_DUBLIN_CORE = re.compile(r"\s*dc(?:terms|t)?[.:]", re.IGNORECASE)
_VALUE = r"""\s*=\s*["']?\s*"""
_SPACE = r"(?:\s|&#?\w+;)"
_MARKERS = {
    "microdata": r"itemscope",
    "rdfa": rf"""[\s"'](?:typeof|property|about)\s*=|\sre[lv]{_VALUE}[^"'<>:]*(?::|&#|&colon)""",
    "microformats": rf"""class{_VALUE}(?:[^"'<>]*{_SPACE})?"""
    r"""(?:h(?:-|&#\w+;)?(?:entry|card|event|recipe|review|product)|vcard|vevent)[\s"'>&]""",
}
_SIGNS = {name: sign(f"(?i){pattern}") for name, pattern in _MARKERS.items()}
_METAS = sign(rf"(?i)(?:property|name|rel){_VALUE}(?:og|dc|[od]?&)")
_ORDER = ("json-ld", "microdata", "rdfa", "opengraph", "dublin-core", "microformats")
# Social meta elements, MediaWiki and WordPress use RDFa's attributes too. RE2 cannot look ahead.
_TRUE_RDFA = [
    re.compile(pattern.encode())
    for pattern in (
        r"""typeof\s*=(?!["']?mw:|=)""",
        rf"""property\s*=\s*+["']?+(?!(?:{"|".join(SOCIAL_PREFIXES)}|mw)[:&])""",
        r"""about\s*=\s*["'](?!#mw)""",
        r"""re[lv]=["'](?!mw:|https://api\.w\.org)[^"'<>:&]{0,80}+(?::|&#x3a;|&#58;|&colon;)""",
    )
]


def marked(page: Page, syntaxes: Collection[str]) -> list[str]:
    """Return those of the syntaxes whose marker is in the page, the most telling first."""
    found = {name for name, number in _SIGNS.items() if name in syntaxes and number in page.signs}
    if "rdfa" in found:
        source = page.utf8.lower()
        if not any(pattern.search(source) for pattern in _TRUE_RDFA):
            found.remove("rdfa")
    if any("ld+json" in (each.attr("type") or "").lower() for each in page.dom.select("script")):
        found.add("json-ld")
    named = (*page.landmarks["meta"], *page.landmarks["link"]) if _METAS in page.signs else ()
    for element in named:
        for name in filter(None, map(element.get, ("property", "name", "rel"))):
            if _OPENGRAPH.match(name):
                found.add("opengraph")
            elif _DUBLIN_CORE.match(name):
                found.add("dublin-core")
    return [name for name in _ORDER if name in found and name in syntaxes]
