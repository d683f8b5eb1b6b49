"""Pages that come empty, for a script to draw."""

import re
from itertools import islice

from artnet.drops import Drop
from artnet.web.page import Page

NEEDS_RENDER = "empty shell that needs `render: true`"
DATA_IN_SCRIPT = "empty shell with its data in a script"

_FEW_LINKS = 40
_LITTLE_TEXT = 80
_SOME_DATA = 100
_ROOT_ID = re.compile(
    r"_*(?:\w+-)?(?:root|app|next|nuxt|gatsby|svelte|application)(?:-root)?", re.I
)
_STATE = re.compile(r"(?:window\.|self\.|var |let |const )([\w$]+)\s*=\s*(?:JSON\.parse\(|[{\[])")
_MEMBER = re.compile(r"""["'\w]\\?["']?\s*:\s*\\?["'\[{\d]""")
_PLACEHOLDER = re.compile(r"\{\{.*?\}\}|\bloading\b\W*|[^.\n]*\bjavascript\b[^.\n]*", re.I)


def find_shell(page: Page) -> Drop | None:
    """Say what a page needs if it shows nothing until its scripts have run."""
    # Nearly every ordinary page is cleared here, before its text is looked at.
    if any(len(h1) or (h1.text and "{{" not in h1.text) for h1 in page.landmarks["h1"][:1]):
        if not _has_empty_root(page, within=8):
            return None
    elif len(page.select("a", _FEW_LINKS + 1)) > _FEW_LINKS:
        return None
    scripts = page.select("script", 200)
    code = [script for script in scripts if "json" not in script.get("type", "")]
    if not code or len(text := _PLACEHOLDER.sub("", page.text[:2000]).strip()) > _LITTLE_TEXT:
        return None
    blank = not text and not page.select("a, img, form, frame, iframe", 1)
    if not (blank or "{{" in page.text or _has_empty_root(page, within=200)):
        return None
    data = [s for s in scripts if len(s.text or "") > _SOME_DATA and "ld+" not in s.get("type", "")]
    for script in sorted(data, key=lambda script: -len(script.text or "")):
        source = (script.text or "")[:20_000]
        if "json" in script.get("type", ""):
            name = f"script#{script.get('id')}" if script.get("id") else "a JSON script"
            return Drop(DATA_IN_SCRIPT, f"{name} of {page.url}")
        if (state := _STATE.search(source)) and len(_MEMBER.findall(source)) >= 5:
            return Drop(DATA_IN_SCRIPT, f"{state[1]} of {page.url}")
    return Drop(NEEDS_RENDER, page.url)


def _has_empty_root(page: Page, within: int) -> bool:
    """Tell whether an element that frameworks mount on is there, with next to nothing in it."""
    for element in islice(page.view.iter("div", "main", "app-root"), within):
        if element.tag == "app-root" or _ROOT_ID.fullmatch(element.get("id", "")):
            shown = "".join(islice(map(str, element.itertext()), 20))
            return not _PLACEHOLDER.sub("", shown[:2000]).strip()
    return False
