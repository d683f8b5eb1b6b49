"""Which values are secrets, who may read them, and masking those that a server repeats."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from artnet.errors import InputError
from artnet.network.access import Template
from artnet.network.model import Host, Network
from artnet.web.messages import HttpResponse

ALLOWED_VARIABLES = "ARTNET_ALLOWED_VARIABLES"
MASK = "REDACTED"
SECRET_NAME = re.compile(r"auth|token|key|secret|pass|pwd|sess|sid|jwt|cookie|credent", re.I)

_LEARNT = 32
_TOKEN = re.compile(r"(?=.*[0-9])(?=.*[A-Za-z])[\w%+/=.:|~-]{16,}")
_RANDOM = re.compile(
    r"(?=[A-Za-z]*[0-9])(?=[0-9]*[A-Za-z])[A-Za-z0-9]{12}|[0-9a-f]{8}-[0-9a-f]{4}-"
)


def templates(host: Host) -> Iterator[tuple[str, Template]]:
    """Yield each of a host's values that may name a variable, with what it is called."""
    for name, text in zip(("user", "password"), host.credentials or (), strict=False):
        yield name, Template(text, host.base_url)
    yield from host.headers
    yield from [("", host.cookies)] if isinstance(host.cookies, Template) else host.cookies
    if host.proxy:
        yield "", host.proxy
    if host.login:
        yield "", host.login.url
        yield from host.login.form


def check_variables(network: Network) -> None:
    """Raise InputError, naming every variable that is needed and missing."""
    missing = []
    for _, template in (each for host in network.hosts for each in templates(host)):
        try:
            template.expand()
        except InputError as error:
            missing.append(str(error))
    if missing:
        raise InputError("\n".join(dict.fromkeys(missing)))


def restrict(network: Network) -> None:
    """Keep a network that came as a job's argument from reading the server's variables and files.

    What is allowed is itself a variable, since a job can set any Scrapy setting.
    """
    allowed = re.findall(r"[^\s,]+", os.environ.get(ALLOWED_VARIABLES, ""))
    for host in network.hosts:
        if isinstance(host.cookies, Template) and not host.cookies.variables:
            raise InputError(
                f"{host.cookies.place}: a network that is sent as text cannot read a cookie file. "
                "Write 'name: value' pairs, or give the network by its path."
            )
        for _, template in templates(host):
            for name in template.variables:
                if not any(fnmatchcase(name, glob) for glob in allowed):
                    raise InputError(
                        f"{template.place}: a network that is sent as text may not read {name}. "
                        f"The server's operator can list it in the variable {ALLOWED_VARIABLES}."
                    )
        if isinstance(host.cookies, Template) and not re.fullmatch(r"\$\{\w+\}", host.cookies.text):
            raise InputError(f"{host.cookies.place}: here, 'cookies' can be only one variable.")


class Secrets:
    """Masks secrets in responses, before anything can store or log them.

    A value that could be an ordinary word is left alone, or it would be cut out of the pages' text.
    """

    def __init__(self, public: str = "") -> None:
        self._public = public
        self._given: dict[str, re.Pattern[bytes]] = {}
        self._learnt: dict[str, re.Pattern[bytes]] = {}
        self._patterns: list[re.Pattern[bytes]] = []

    def add(self, name: str, template: Template) -> None:
        """Note what is secret in a value of the network file."""
        named = bool(SECRET_NAME.search(name))
        for variable in template.variables:
            value = os.environ.get(variable, "").strip("\r\n")
            if "://" not in value:
                self.add_value(value, named=named or bool(SECRET_NAME.search(variable)))
        if named:
            self.add_value(template.expand(), named=True)
        if name == "cookie":
            for key, _, value in (pair.partition("=") for pair in template.expand().split(";")):
                self.add_value(value.strip(), named=bool(SECRET_NAME.search(key)))

    def add_value(self, value: str, *, named: bool) -> None:
        """Note a value. ``named`` says that its name, such as ``password``, calls it a secret."""
        value = re.sub(r"(?i)^(?:bearer|basic|token) +", "", value)
        wordlike = len(value) < (10 if value.isalpha() or value.isdigit() else 6)
        if (not wordlike if named else _looks_like_a_key(value)) and value not in self._public:
            self._given[value] = _pattern(value)
            self._update()

    def learn(self, value: str) -> None:
        """Note a session's key. Sites replace these all the time, so only the newest are kept."""
        if value not in self._learnt and _looks_like_a_key(value):
            self._learnt[value] = _pattern(value)
            if len(self._learnt) > _LEARNT:
                del self._learnt[next(iter(self._learnt))]
            self._update()

    def mask(self, response: HttpResponse) -> HttpResponse:
        if not self._patterns:
            return response
        headers = {
            name: self._masked(value.encode("latin-1")).decode("latin-1")
            for name, value in response.headers.items()
        }
        return replace(response, headers=headers, body=self._masked(response.body))

    def mask_text(self, text: str) -> str:
        return self._masked(text.encode("utf-8", "replace")).decode("utf-8", "replace")

    def _masked(self, data: bytes) -> bytes:
        for pattern in self._patterns:
            data = pattern.sub(MASK.encode(), data)
        return data

    def _update(self) -> None:
        known = self._given | self._learnt
        self._patterns = [known[value] for value in sorted(known, key=len, reverse=True)]


def _looks_like_a_key(value: str) -> bool:
    """Tell random text from a slug such as ``blue-widget-2000``, which pages link to."""
    return bool(_TOKEN.fullmatch(value) and _RANDOM.search(value)) and "://" not in value


def _pattern(value: str) -> re.Pattern[bytes]:
    """Match a value however its signs are escaped for HTML, JSON or a URL."""
    return re.compile(b"".join(map(_character, value)))


def _character(sign: str) -> bytes:
    data, code = sign.encode("utf-8", "surrogateescape"), ord(sign)
    if data.isalnum():
        return data
    escapes = [
        b"".join(b"%%(?:25)?%02x" % byte for byte in data),
        rb"&#0*%d;|&#x0*%x;|&[a-z]{2,6};|\\u%04x|\\x%02x" % (code, code, code, code),
        rb"\\?" + re.escape(data) + (rb"|\+" if sign == " " else b""),
    ]
    return b"(?i:%s)" % b"|".join(escapes)
