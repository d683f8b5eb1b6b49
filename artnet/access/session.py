"""What one host's requests carry, and no other origin's ever do."""

import asyncio
import re
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from artnet.access.cookie_files import read_cookies
from artnet.access.secrets import SECRET_NAME, Secrets, templates
from artnet.access.signs import LogoutLinks, login_url
from artnet.errors import InputError, RefusedError
from artnet.network.access import Template
from artnet.network.model import Host
from artnet.web.cookies import Cookie, CookieJar
from artnet.web.messages import HttpRequest, HttpResponse, Send, basic_auth, is_same_origin

LOGOUT = "link that logs out"


class Session:
    """A host's headers, cookies and proxy, with their variables expanded."""

    def __init__(self, host: Host, secrets: Secrets, send: Send, *, logs_in: bool) -> None:
        self.host = host
        self.secrets = secrets
        self.proxy = _proxy(host.proxy, secrets) if host.proxy else None
        self._is_personal = logs_in or bool(host.cookies or host.headers)
        self.logout_links = (
            LogoutLinks() if logs_in or host.cookies or _has_login_header(host) else None
        )
        self.has_jar = self._is_personal or renders(host)
        """If not, cookies are left to whoever sends the requests."""
        self.generation = 0
        """Counts the logins."""
        self.usable = asyncio.Event()
        """Clear while a login is under way."""
        self.usable.set()
        self._send = send
        self._given_headers = _headers(host, secrets)
        self._given_cookies = read_cookies(host.cookies, host.base_url)
        for name, template in templates(host):
            secrets.add(name, template)
        for cookie in self._given_cookies:
            if _is_a_key(cookie):
                secrets.add_value(cookie.value, named=bool(SECRET_NAME.search(cookie.name)))
        self.reset()

    def reset(self) -> None:
        """Start anew from what the network file gives."""
        self.generation += 1
        self.headers = dict(self._given_headers)
        self.jar = CookieJar()
        for cookie in self._given_cookies:
            self.jar.add(self.host.base_url, replace(cookie, pinned=True))

    def owns(self, url: str) -> bool:
        """Tell whether the host's secrets may go to a URL."""
        return is_same_origin(self.host.base_url, url)

    async def send(self, request: HttpRequest) -> HttpResponse:
        """Send a request to the host's own origin."""
        if self.logout_links is not None and request.url in self.logout_links:
            raise RefusedError(LOGOUT)
        await self.usable.wait()
        return await self.exchange(request)

    async def exchange(self, request: HttpRequest, *, pinned: bool = False) -> HttpResponse:
        """Send any request that belongs to this session, such as a step of its login."""
        headers = {**request.headers, **(self.headers if self.owns(request.url) else {})}
        request = replace(request, headers=headers, proxy=self.proxy or request.proxy)
        if not self.has_jar:
            return await self._send(request)
        # An answer that comes late goes to the jar of the session that asked, not to a new one's.
        jar = self.jar
        response = await self._send(jar.attach(request))
        headers = dict(response.headers)
        for cookie in jar.receive(request.url, headers.pop("set-cookie", ""), pinned=pinned):
            if self._is_personal and _is_a_key(cookie):
                self.secrets.learn(cookie.value)
        return replace(response, headers=headers)


def check_host(host: Host) -> dict[str, str]:
    """Raise InputError for a wrong header, cookie file or proxy. Return the host's headers."""
    read_cookies(host.cookies, host.base_url)
    if host.proxy:
        _proxy(host.proxy, Secrets())
    if host.login:
        login_url(host)
    return _headers(host, Secrets())


def basic_login(host: Host) -> str:
    """Return the Authorization header for the user and password in a host's ``base_url``."""
    user, password = (Template(text, host.base_url).expand() for text in host.credentials or ())
    return basic_auth(user, password)


def renders(host: Host) -> bool:
    """Tell whether any of a host's pages go through the browser."""
    kinds = (*host.entities, *host.sources, *host.parts)
    return bool(host.render) or any(kind.render for kind in kinds)


def _has_login_header(host: Host) -> bool:
    return any(name in ("cookie", "authorization") for name, _ in host.headers)


def _is_a_key(cookie: Cookie) -> bool:
    return cookie.http_only or bool(SECRET_NAME.search(cookie.name))


def _headers(host: Host, secrets: Secrets) -> dict[str, str]:
    headers = {}
    if host.credentials:
        headers["authorization"] = basic_login(host)
        secrets.add_value(headers["authorization"], named=True)
    for name, template in host.headers:
        value = template.expand().strip()
        if re.search(r"[\x00-\x08\x0a-\x1f]", value):
            raise InputError(f"{template.place}: the header '{name}' must be one line of text.")
        headers[name] = value.encode("utf-8", "surrogateescape").decode("latin-1")
    return headers


def _proxy(template: Template, secrets: Secrets) -> str:
    url = template.expand().strip()
    url = url if "://" in url else f"http://{url}"
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or "@" in parts.path + parts.query + parts.fragment:
        raise InputError(
            f"{template.place}: 'proxy' is an http or https URL, such as http://proxy:3128. "
            "In a password, write / as %2F, ? as %3F and # as %23."
        )
    secrets.add_value(unquote(parts.password or ""), named=True)
    return url
