"""What a page shows of a session: a link that ends it, or a form that begins one."""

import re
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto
from itertools import islice
from urllib.parse import parse_qsl, unquote, urlsplit

from artnet.errors import InputError, RefusedError
from artnet.extraction.selecting import elements, texts
from artnet.network.model import Host
from artnet.text import fold
from artnet.web.messages import HttpResponse, bare, is_same_origin
from artnet.web.page import Page
from artnet.web.urls import normalise, resolve
from artnet.web.walls import LOGIN_PATH, is_challenge

DENIED = (401, 403, 419, 440)
MISSING = (404, 410)

_REMEMBERED = 5000
_LEAVING = (
    r"(?:log|sign)[-_ ]?(?:me )?(?:out|off)|abmelden|ausloggen|odhlasit(?:[-_ ]s[ea])?|odhlaseni"
    r"|(?:se[-_ ])?deconnecter|deconnexion|cerrar[-_ ]sesion|wyloguj(?:[-_ ]sie)?|uitloggen"
    r"|logga[-_ ]ut|terminar sessao|выити|ログアウト|退出登录"
)
_LABEL = re.compile(rf"\W*(?:{fold(_LEAVING)})\W*(?:\(.{{1,60}}\)|now|here)?\W*")
# A whole segment or parameter, so that /blog-outline and /help/how-to-log-out are pages.
_ADDRESS = re.compile(
    rf"(?:(?:special:user|user|do|wp|account|customer|member|auth|sso|session)[-_.]?)?"
    rf"(?:{fold(_LEAVING)})(?:[-_]?(?:user|all))?(?:\.\w+)?|\w+:userlogout"
)
_NONCE = re.compile(r"(?<==)(?=[^&]*[0-9])[\w%+-]{10,}(?=&|$)")
_RETURN_KEYS = re.compile(r"next|return.*|redirect.*|continue|back.*|q|query|search|s")


class LogoutLinks:
    """Knows the URLs that end a session, by their wording or by the label of a link to them."""

    def __init__(self) -> None:
        self._labelled: dict[str, None] = {}

    def __contains__(self, url: str) -> bool:
        return _is_logout_address(url) or (bool(self._labelled) and _key(url) in self._labelled)

    def learn(self, page: Page) -> bool:
        """Remember a page's logout links, and tell whether it offers any way to log out."""
        offered = False
        for element in page.view.iter("a", "form", "button"):
            href = element.get("href") or element.get("action") or ""
            text = "" if element.tag == "form" else "".join(map(str, islice(element.itertext(), 9)))
            labels = (text, element.get("title", ""), element.get("aria-label", ""))
            labelled = any(len(t) < 200 and _LABEL.fullmatch(fold(t).strip()) for t in labels if t)
            offered = offered or labelled or _is_logout_address(href)
            if labelled and href and not href.startswith("#") and (url := page.resolve(href)):
                parts = urlsplit(url)
                if (parts.path != "/" or parts.query) and _key(url) != _key(page.url):
                    self._labelled[_key(url)] = None
        while len(self._labelled) > _REMEMBERED:
            del self._labelled[next(iter(self._labelled))]
        return offered


class Shown(Enum):
    """What a response says of the session."""

    IN = auto()
    OUT = auto()
    NOTHING = auto()


class SessionSigns:
    """Tells whether a host's response was made for a logged-in user."""

    def __init__(self, host: Host, logout_links: LogoutLinks) -> None:
        self.login_url = login_url(host)
        self.password_names: set[str] = set()
        """The password boxes of the login form, once that has been seen."""
        self._host = host
        self._logout_links = logout_links
        self._offers_logout = False

    def shown(self, response: HttpResponse) -> Shown:
        # Some sites tell a stranger that a page is missing, or send them home or to another site.
        # That is only suspected where a page can prove that the session lives.
        provable = self._offers_logout or bool(self._host.login and self._host.login.logged_in)
        if target := response.location:
            ours = self.login_url is not None and leads_to(target, self.login_url)
            path = urlsplit(target).path
            away = path == "/" or not is_same_origin(response.url, target)
            suspect = ours or LOGIN_PATH.fullmatch(path) or (away and provable)
            return Shown.OUT if suspect else Shown.NOTHING
        page, shown = page_of(response, self._host), Shown.NOTHING
        with suppress(RefusedError):
            if response.status in DENIED:
                return Shown.NOTHING if is_challenge(page) else Shown.OUT
            if response.has_markup and not (response.stopped or response.is_passing):
                shown = self._shown_by(page, found=response.is_html)
        hidden = response.status in MISSING and provable and shown is Shown.NOTHING
        return Shown.OUT if hidden else shown

    def _shown_by(self, page: Page, found: bool) -> Shown:
        offers_logout = self._logout_links.learn(page)
        if self._host.login and (rules := self._host.login.logged_in):
            selects_only = not any(rule.regex or rule.attr or rule.json for rule in rules)
            if texts(page, rules) or (selects_only and elements(page, rules)):
                return Shown.IN
            if found:
                return Shown.NOTHING if is_challenge(page) else Shown.OUT
        elif offers_logout and not self.password_names & set(password_fields(page)):
            self._offers_logout = True
            return Shown.IN
        if offers_logout:
            return Shown.NOTHING
        if self.password_names & set(password_fields(page)):
            return Shown.OUT
        # Some sites show strangers a shorter page, whose only mark is the link to log in.
        if self._offers_logout and self.login_url:
            targets = (page.resolve(link.get("href", "#")) for link in page.view.iter("a"))
            if any(leads_to(target or "", self.login_url) for target in targets):
                return Shown.OUT
        return Shown.NOTHING


def login_url(host: Host) -> str | None:
    """Return the absolute URL of a host's login page, if it has one."""
    if host.login is None:
        return None
    try:
        normalise(url := resolve(host.login.url.expand(), host.base_url))
    except RefusedError:
        raise InputError(f"{host.login.url.place}: 'url' is no http or https URL.") from None
    return bare(url)


def page_of(response: HttpResponse, host: Host | None) -> Page:
    return Page(
        response.body, response.url, response.headers, charset=host.charset if host else None
    )


def leads_to(url: str, login_page: str) -> bool:
    """Tell whether a URL is the login page, with or without a note of where to return to."""
    try:
        parts, login = urlsplit(url), urlsplit(login_page)
    except ValueError:
        return False
    if parts.netloc != login.netloc or parts.path.rstrip("/") != login.path.rstrip("/"):
        return False
    # In DokuWiki's ?id=start&do=login, the page's id changes and the action stays.
    needed = [pair for pair in parse_qsl(login.query) if not _RETURN_KEYS.fullmatch(pair[0])]
    telling = [pair for pair in needed if re.search("log|sign|auth", "=".join(pair), re.I)]
    return set(telling or needed) <= set(parse_qsl(parts.query))


def password_fields(page: Page) -> Iterator[str]:
    """Yield the names of a page's password boxes."""
    for box in page.view.iter("input"):
        if box.get("type", "").lower() == "password":
            yield box.get("name", "")


def _is_logout_address(url: str) -> bool:
    address, _, query = fold(unquote(url.partition("#")[0])).partition("?")
    pairs = (pair.partition("=") for pair in query.split("&"))
    values = (word for k, _, v in pairs if not _RETURN_KEYS.fullmatch(k) for word in (k, v))
    words = "/".join((address, *values))
    return any(map(_ADDRESS.fullmatch, words.split("/")))


def _key(url: str) -> str:
    """Return a URL without the one-time token that a logout link often has."""
    try:
        return _NONCE.sub("", normalise(url))
    except RefusedError:
        return url
