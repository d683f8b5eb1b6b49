"""What a site asks of crawlers: its robots.txt (RFC 9309), and ``Retry-After``."""

import codecs
import re
from datetime import UTC
from email.utils import parsedate_to_datetime

from protego import Protego

from artnet.web.directives import crawler_names
from artnet.web.limits import DEFAULT_LIMITS, Limits

_OUR_GROUP = "artnet"
_AGENT_LINE = re.compile(r"(?im)^[ \t]*user[- ]?agent(?:[ \t]*:|[ \t])[ \t]*(\*(?!\w)|\*?[\w-]*).*")
_DELAY_LINE = re.compile(r"(?im)^[ \t]*crawl[- ]delay[ \t]*:[ \t]*(\d+)(?:[.,](\d+))?.*")
_BAD_BYTE = re.compile("[\udc80-\udcff]")
_SECONDS = re.compile(r"[0-9]+(\.[0-9]*)?")


class Robots:
    """The rules of one robots.txt for one User-Agent. An empty body allows everything."""

    def __init__(self, body: bytes, user_agent: str, limits: Limits = DEFAULT_LIMITS) -> None:
        names = crawler_names(user_agent)

        def group(line: re.Match[str]) -> str:
            # Protego takes a group for "art" as meant for ArtNet, and one for "ArtNet/2" as not.
            name = _OUR_GROUP if line[1].lower().lstrip("*") in names else "other"
            return f"User-agent: {'*' if line[1] == '*' else name}"

        text = _AGENT_LINE.sub(group, _decode(body, limits.robots_size))
        self._rules = Protego.parse(_DELAY_LINE.sub(r"Crawl-delay: \1.\2", text))
        rate = self._rules.request_rate(_OUR_GROUP)
        self.delay: float = max(
            self._rules.crawl_delay(_OUR_GROUP) or 0.0,
            min(rate.seconds, 2**32) / rate.requests if rate else 0.0,
        )
        """Seconds between requests, by ``Crawl-delay`` or ``Request-rate``; 0 with neither."""
        self.sitemaps: list[str] = list(dict.fromkeys(self._rules.sitemaps))
        """The sitemaps named, as they are written: some sites give only a path."""

    def allows(self, url: str) -> bool:
        """Tell whether the URL may be fetched."""
        return self._rules.can_fetch(url, _OUR_GROUP)


def retry_after(header: str, now: float) -> float | None:
    """Return the seconds that a ``Retry-After`` header asks for, or None if it is unreadable."""
    header = header.strip()
    if _SECONDS.fullmatch(header):
        return min(float(header), 2.0**32)
    try:
        moment = parsedate_to_datetime(header)
        return max(0.0, moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - now)
    except (ValueError, OverflowError):
        return None


def _decode(body: bytes, size: int) -> str:
    if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = body[:size].decode("utf-16", "replace")
    else:
        text = body[:size].decode("utf-8", "surrogateescape")
    text = text.replace("\ufeff", "").replace("\0", "").replace("\r", "\n")
    if len(body) > size:
        text = text.rpartition("\n")[0]  # Half of an Allow rule would allow too much.
    # Rules are compared byte by byte, so a path in a legacy encoding still matches its URL.
    return _BAD_BYTE.sub(lambda byte: f"%{ord(byte[0]) - 0xDC00:02X}", text)
