"""Pages that come with status 200 but stand in place of the page that was asked for.

A heading alone proves nothing, for there are articles on "HTTP 404" and films called "Not Found".
So a wall must also say little, and show a second sign.
"""

import re
from itertools import islice

from artnet.errors import RefusedError
from artnet.text import fold, squeeze
from artnet.web import wall_signs as signs
from artnet.web.page import Page

CHALLENGE, LOGIN, NOT_FOUND = WALLS = ("bot challenge", "login wall", "not-found page")

_FEW_LINKS = 12
"""A challenge is sent by a gateway, which knows nothing of the site's menus."""
_SHORT = 600
"""Characters of main text, outside links, up to which a page says little."""
_SHORT_CHALLENGE = 2000
"""Some challenges explain themselves at length."""
_TITLE_PARTS = re.compile(r"\s[-–—|·•»:/]+\s|[|:!.,]\s")
_PUNCTUATION = re.compile(r"[\W_]+")
_YEAR = re.compile(r"(?<!© )(?<!copyright )\b(?:1[89]|20)[0-9]{2}\b")


def refuse_wall(page: Page) -> None:
    """Raise RefusedError, with one of ``WALLS`` as its reason, if the page is a wall."""
    if wall := _wall(page):
        raise RefusedError(wall, page.title or page.url)


def _wall(page: Page) -> str | None:
    if any(page.headers.get(name, "").lower() in values for name, values in signs.HEADERS.items()):
        return CHALLENGE
    heading = next(page.tree.iter("h1"), None)
    h1 = "" if heading is None else squeeze(heading.text_content())
    titles = _phrases(page.title) | _phrases(h1)
    bare = next(islice(page.tree.iter("a"), _FEW_LINKS, None), None) is None
    if bare and _is_challenge(page, titles):
        return CHALLENGE
    if not h1 or bare:
        for lesser in islice(page.tree.iter("h2"), 1):
            titles |= _phrases(squeeze(lesser.text_content()) if not h1 else "")
    if any(map(signs.MISSING_TITLE.fullmatch, titles)) and _is_missing(page, titles):
        return NOT_FOUND
    headed = any(map(signs.LOGIN_TITLE.fullmatch, titles))
    if (headed or bare) and _is_login(page, headed, h1):
        return LOGIN
    return None


def _is_challenge(page: Page, titles: set[str]) -> bool:
    machinery = " ".join(
        f"{element.get('id')} {element.get('src')} {element.get('action')} {element.get('class')} "
        f"{(element.text or '')[:4000] if element.tag == 'script' else ''}"
        for element in islice(page.tree.iter("script", "iframe", "form", "div"), 60)
    )
    titled = any(map(signs.CHALLENGE_TITLE.fullmatch, titles))
    if any(mark in machinery for mark in signs.CHALLENGE_MARKS):
        return len(page.text) < _SHORT_CHALLENGE
    guarded = any(mark in machinery for mark in signs.GUARD_MARKS)
    if not (titled or guarded) or len(page.text) > _SHORT:
        return False
    if titled:
        return guarded or bool(signs.CHALLENGE_TEXT.search(_plain(_prose(page))))
    # A captcha or a guard's script is on many ordinary pages; on a wall it is all there is.
    return not page.text and "captcha" in machinery and not _describes_something(page)


def _is_missing(page: Page, titles: set[str]) -> bool:
    prose = _prose(page)
    if len(prose) > _SHORT:
        return False
    rest = [line for line in prose.splitlines() if not _only_titles(line, titles)]
    if _describes_something(page) or _YEAR.search(" ".join(rest).lower()):
        return any(signs.MISSING_APOLOGY.search(_plain(line)) for line in rest)
    if any(signs.MISSING_TEXT.search(_plain(line)) for line in rest):
        return True
    phrases = list(filter(signs.MISSING_TITLE.fullmatch, titles))
    if any(_is_named_after(page, phrase) for phrase in phrases):
        return False
    if any(map(signs.PLAINLY_MISSING_TITLE.fullmatch, phrases)):
        return True
    return not rest and phrases != ["error"] and page.tree.find(".//img") is None


def _is_login(page: Page, headed: bool, h1: str) -> bool:
    asks = any(
        box.get("type", "").lower() == "password"
        and next(box.iterancestors("header", "nav", "aside", "footer"), None) is None
        for box in page.tree.iter("input")
    )
    if not (asks or headed):
        return False
    prose = _prose(page)
    if len(prose) > _SHORT or _describes_something(page):
        return False
    if signs.LOGIN_TEXT.search(_plain(prose)):
        return True
    return asks and (not _YEAR.search(prose.lower()) if headed else not h1 and not prose)


def _prose(page: Page) -> str:
    """Return the main text without the lines that are only a link or a form's label."""
    labels = {squeeze(e.text_content()) for e in page.tree.iter("a", "label", "button")}
    return "\n".join(line for line in page.text.splitlines() if line not in labels)


def _only_titles(line: str, titles: set[str]) -> bool:
    return _plain(line) in titles or bool(signs.MISSING_TITLE.fullmatch(_plain(line)))


def _describes_something(page: Page) -> bool:
    return bool(signs.DESCRIBED_THING.search(page.html))


def _is_named_after(page: Page, phrase: str) -> bool:
    """Tell ``/film/not-found`` from ``/not-found``, where sites send their lost readers."""
    folder, _, name = page.url.partition("?")[0].rstrip("/").rpartition("/")
    nested = folder.count("/") > 2 and "error" not in folder.lower()
    return nested and not phrase.isdigit() and phrase in _plain(name)


def _phrases(title: str) -> set[str]:
    """Return a title and its parts, such as the two of ``Log in | Films``."""
    if not title or len(title) > 200:
        return set()
    return {_plain(part) for part in {title, *_TITLE_PARTS.split(title)}}


def _plain(text: str) -> str:
    return _PUNCTUATION.sub(" ", fold(text)).strip()
