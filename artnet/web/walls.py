"""Pages that come with status 200 but stand in place of the page that was asked for.

A heading alone proves nothing, for there are articles on "HTTP 404" and films called "Not Found".
So a wall must also say little, describe nothing, and show a second sign. An ordinary page is
cleared by its headings, before its text is looked at.
"""

import re
from collections.abc import Mapping
from functools import cached_property
from itertools import islice

from artnet.errors import RefusedError, WallError
from artnet.text import fold, squeeze
from artnet.web import wall_signs as signs
from artnet.web.page import Page
from artnet.web.prose import whole_text

CHALLENGE, LOGIN, NOT_FOUND = WALLS = ("bot challenge", "login wall", "not-found page")

LOGIN_PATH = re.compile(
    r"/(?:[\w.-]+/){0,2}(?:wp-)?(?:log[-_]?[io]n|sign[-_]?in|prihlaseni|anmelden)"
    r"(?:\.\w+)?/?(?:\?.*)?",
    re.IGNORECASE,
)
"""Where sites redirect a visitor who has to log in."""

_FEW_LINKS = 12
"""A challenge is sent by a gateway, which knows nothing of the site's menus."""
_SHORT = 600
"""Characters of prose up to which a page says little."""
_SHORT_CHALLENGE = 2000
"""Some challenges explain themselves at length."""
_TITLE_PARTS = re.compile(r"\s[-–—|·•»:/]+\s|[|:!.,]\s")
_PUNCTUATION = re.compile(r"[\W_]+")
_YEAR = re.compile(r"\b(?:1[89]|20)[0-9]{2}\b")
_COPYRIGHT = re.compile(r"©|\(c\)|copyright", re.IGNORECASE)


def refuse_wall(page: Page) -> None:
    """Raise WallError, with one of ``WALLS`` as its reason, if the page is a wall."""
    suspect = _Suspect(page)
    if suspect.is_challenge():
        raise WallError(CHALLENGE, page.title or page.url)
    if suspect.is_missing():
        raise WallError(NOT_FOUND, page.title or page.url)
    if suspect.is_login():
        raise WallError(LOGIN, page.title or page.url)


def is_challenge(page: Page) -> bool:
    """Tell whether a response of any status carries a vendor's bot challenge."""
    if is_challenge_header(page.headers):
        return True
    try:
        return _Suspect(page).has_challenge_script()
    except RefusedError:
        return False


def is_challenge_header(headers: Mapping[str, str]) -> bool:
    """Tell whether a vendor marks a response as its challenge."""
    return any(
        headers.get(name, "").partition("\n")[0].strip().lower() in values
        for name, values in signs.HEADERS.items()
    )


class _Suspect:
    """A page, with the parts of it that the signs of a wall are looked for in."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.h1, self.h2 = self._first("h1"), self._first("h2")
        self.titles = _phrases(page.title) | _phrases(self.h1 or self.h2)
        # Under an <h1> that names the site, the <h2> is the page's title; or just a section's.
        self.subtitles = _phrases(self.h2)
        self.bare = len(page.select("a", _FEW_LINKS + 1)) <= _FEW_LINKS

    def has_challenge_script(self) -> bool:
        marked = self.bare and any(mark in self.machinery for mark in signs.CHALLENGE_MARKS)
        return marked and len(self.page.text) < _SHORT_CHALLENGE

    def is_challenge(self) -> bool:
        if is_challenge_header(self.page.headers) or self.has_challenge_script():
            return True
        if not self.bare:
            return False
        titled = any(map(signs.CHALLENGE_TITLE.fullmatch, self.titles))
        guarded = any(mark in self.machinery for mark in signs.GUARD_MARKS)
        if not (titled or guarded) or not self.is_slight or self.describes:
            return False
        if titled:
            explains = self.says(signs.CHALLENGE_TEXT) or any(
                map(signs.CHALLENGE_TEXT.search, self.titles)
            )
            return guarded or explains or not self.page.text
        return not self.h1 and len(self.lines) < 3 and self.says(signs.CHALLENGE_TEXT)

    def is_missing(self) -> bool:
        phrases = list(filter(signs.MISSING_TITLE.fullmatch, self.titles))
        if not phrases:
            if any(map(signs.PLAINLY_MISSING_TITLE.fullmatch, self.subtitles)):
                apologises = self.is_slight and self.says(signs.MISSING_TEXT)
                return (apologises or not self.lines) and not self.describes
            untitled = self.bare and not self.h1 and len(self.page.html) < 10 * _SHORT
            return untitled and len(self.lines) == 1 and self._is_an_error_message(self.lines[0])
        if not self.is_slight:
            return False
        if self.says(signs.MISSING_APOLOGY):
            return True
        if self.describes or any(map(self._is_named_after, phrases)):
            return False
        if self.says(signs.MISSING_TEXT) or any(
            map(signs.PLAINLY_MISSING_TITLE.fullmatch, phrases)
        ):
            return True
        # "Not Found" may be a name, and "404" a number. Only a page with nothing else is an error.
        content = [line for line in self.page.text.splitlines() if _plain(line) not in self.titles]
        return all(map(signs.WAY_HOME.search, map(_plain, content))) and phrases != ["error"]

    def is_login(self) -> bool:
        titled = any(map(signs.LOGIN_TITLE.fullmatch, self.titles))
        subtitled = any(map(signs.LOGIN_TITLE.fullmatch, self.subtitles))
        if not (titled or subtitled or self.bare):
            return False
        asks = any(
            box.get("type", "").lower() == "password"
            and next(box.iterancestors("header", "nav", "aside", "footer"), None) is None
            for box in self.page.view.iter("input")
        )
        if not (asks or titled) or not self.is_slight or self.describes:
            return False
        if self.says(signs.LOGIN_TEXT) or (asks and titled):
            return True
        demanded = any(map(signs.LOGIN_TEXT.search, self.titles | self.subtitles))
        return not self.lines and (demanded or (asks and not self.h1))

    @cached_property
    def machinery(self) -> str:
        """The attributes and code of the page's first scripts, frames, forms and blocks."""
        return " ".join(
            f"{element.values()} {(element.text or '')[:4000] if element.tag == 'script' else ''}"
            for element in islice(self.page.view.iter("script", "iframe", "form", "div"), 60)
        )

    @cached_property
    def lines(self) -> list[str]:
        """The main text, without the headings and whatever is only links, labels or small print."""
        controls = self.page.view.iter("a", "label")
        known = {self.h1, self.h2, *(squeeze(whole_text(control)) for control in controls)}
        lines = self.page.text.splitlines()
        return [line for line in lines if line not in known and not _COPYRIGHT.search(line)]

    @property
    def is_slight(self) -> bool:
        return sum(map(len, self.lines)) <= _SHORT

    @property
    def describes(self) -> bool:
        """Tell whether the page has what a real thing has: a year, or embedded data."""
        dated = any(map(_YEAR.search, [self.page.title, *self.lines]))
        return dated or bool(signs.DESCRIBED_THING.search(self.page.html))

    def says(self, phrases: re.Pattern[str]) -> bool:
        return any(phrases.search(_plain(line)) for line in self.lines)

    def _first(self, tag: str) -> str:
        return next((squeeze(whole_text(element)) for element in self.page.landmarks[tag]), "")

    def _is_an_error_message(self, line: str) -> bool:
        if any(map(signs.PLAINLY_MISSING_TITLE.fullmatch, _phrases(line))):
            return True
        return self.says(signs.MISSING_APOLOGY) and self.says(signs.MISSING_TEXT)

    def _is_named_after(self, phrase: str) -> bool:
        """Tell ``/film/not-found`` from ``/not-found``, a site's own error page."""
        folder, _, name = self.page.url.partition("?")[0].rstrip("/").rpartition("/")
        return folder.count("/") > 2 and "error" not in folder.lower() and phrase in _plain(name)


def _phrases(title: str) -> set[str]:
    """Return a title and its parts, such as the two of ``Log in | Films``."""
    if not title or len(title) > 200:
        return set()
    return {_plain(part) for part in {title, *_TITLE_PARTS.split(title)}}


def _plain(text: str) -> str:
    return _PUNCTUATION.sub(" ", fold(text)).strip()
