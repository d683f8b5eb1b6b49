"""Sitemaps in every form that sites publish: XML, an index, RSS, Atom or text, gzipped or not."""

import codecs
import html
import re
import zlib
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from itertools import chain
from typing import NamedTuple

from artnet.errors import RefusedError
from artnet.web.decoding import codec_for
from artnet.web.limits import DEFAULT_LIMITS, Limits
from artnet.web.urls import WEB_SCHEMES, resolve

_CHUNK = 256 * 1024
# A size limit in bytes also limits entries and tags, each of which costs far more than a byte.
_BYTES_AN_ENTRY = 100
_BYTES_A_TAG = 25
_MOST_IDLE_TAGS = 200_000
"""Tags in a row with no address among them."""
_LINE = re.compile(r"(?im)^[^\S\n]*+https?://.*+")
_GZIP = b"\x1f\x8b"
_ROOT = re.compile(r"<([\w.-]+:)?(urlset|sitemapindex|rss|feed|RDF)[\s>/]", re.IGNORECASE)
_DECLARED = re.compile(rb"""<\?xml[^>]{0,100}encoding=["']([\w-]+)""")
# Sitemaps are often ill-formed, above all by a bare "&" in a URL, and an XML parser either stops
# there or recovers by dropping part of the URL. So they are read as a run of tags and text,
# which also means that no entity is ever defined, expanded or fetched.
_TOKEN = re.compile(
    r"(?P<text>[^<]+)|<(?P<end>/?)(?P<name>[^\s<>/!?]++)(?P<attributes>[^<>]*+)>"
    r"|<!\[CDATA\[(?P<verbatim>.*?)\]\]>|<!--.*?-->|<(?!!--|!\[CDATA\[)[^<>]*+(?:>|(?=<))",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""\s(href|rel)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_REFERENCE = re.compile(r"&(?:amp|lt|gt|quot|apos|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});")
_ADDRESS_TAG = re.compile(r"(?i)(?:loc|guid|link)>\s*+(?:[^<\s]|<!)|href")
_RECORDS = ("url", "sitemap", "item", "entry")
_DATES = ("lastmod", "updated", "modified", "pubdate", "date", "published")


class Entry(NamedTuple):
    """One address in a sitemap: absolute, http or https, and not yet normalised."""

    url: str
    modified: float | None = None
    """Seconds since 1970."""
    is_sitemap: bool = False


def read_sitemap(body: bytes, url: str, limits: Limits = DEFAULT_LIMITS) -> Iterator[Entry]:
    """Yield a sitemap's entries. One that is cut off gives those that are whole.

    Raise RefusedError, perhaps after some entries, if it is too large or is no sitemap.
    """
    chunks: Iterator[bytes] = (body[at : at + _CHUNK] for at in range(0, len(body), _CHUNK))
    for _ in range(2):  # A server may compress a .gz file once more.
        first = next(chunks, b"")
        chunks = _limited(chain([first], chunks), limits.sitemap_size, url)
        if first.startswith(_GZIP):
            chunks = _limited(_inflated(chunks), limits.sitemap_size, url)
    texts = _decoded(chunks)
    start = ""
    while len(start) < _CHUNK and (text := next(texts, "")):
        start += text
    if root := _ROOT.search(start):
        entries = _from_markup(
            _counted(chain([start], texts), limits, url), (root[1] or "").lower()
        )
    elif re.search(r"(?im)^\s{0,99}https?://", start) and not start.lstrip().startswith("<"):
        entries = _from_lines(chain([start], texts))
    elif start.strip():
        raise RefusedError("not a sitemap", url)
    else:
        return
    for count, entry in enumerate(entries):
        if count * _BYTES_AN_ENTRY > max(limits.sitemap_size, DEFAULT_LIMITS.sitemap_size):
            raise RefusedError("sitemap too large", url)
        try:
            address = resolve(entry.url, url)
        except RefusedError:
            continue
        if address.startswith(WEB_SCHEMES):
            yield entry._replace(url=address)


def _limited(chunks: Iterable[bytes], limit: int, url: str) -> Iterator[bytes]:
    for chunk in chunks:
        limit -= len(chunk)
        if limit < 0:
            raise RefusedError("sitemap too large", url)
        yield chunk


def _counted(texts: Iterable[str], limits: Limits, url: str) -> Iterator[str]:
    left, idle = max(limits.sitemap_size, DEFAULT_LIMITS.sitemap_size) // _BYTES_A_TAG, 0
    for text in texts:
        tags = text.count("<")
        left, idle = left - tags, 0 if _ADDRESS_TAG.search(text) else idle + tags
        if left < 0 or idle > _MOST_IDLE_TAGS:
            raise RefusedError("sitemap too large", url)
        yield text


def _inflated(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Undo gzip as far as it goes. If it stops short, a NUL marks the line that is not whole."""
    inflater, whole = zlib.decompressobj(wbits=31), False
    for data in chunks:
        while data:
            try:
                piece = inflater.decompress(data, _CHUNK)
            except zlib.error:
                break
            if piece:
                yield piece
            if whole := inflater.eof:
                data, inflater = inflater.unused_data, zlib.decompressobj(wbits=31)
            else:
                data = inflater.unconsumed_tail
    yield b"" if whole else inflater.flush() + b"\0"


def _decoded(chunks: Iterator[bytes]) -> Iterator[str]:
    first = next(chunks, b"")
    declared = _DECLARED.search(first, 0, 1024)
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        codec = "utf-16"
    else:
        codec = (codec_for(declared[1].decode()) if declared else None) or "utf-8"
        codec = "utf-8-sig" if codec.startswith("utf") else codec
    return codecs.iterdecode(chain([first], chunks), codec, "replace")


def _from_lines(texts: Iterable[str]) -> Iterator[Entry]:
    rest = ""
    for text in chain(texts, "\n"):
        lines, _, rest = (rest[:_CHUNK] + text).replace("\r", "\n").rpartition("\n")
        for line in map(str.strip, _LINE.findall(lines) if "://" in lines else ()):
            if "\0" not in line:
                yield Entry(line)


def _tokens(texts: Iterable[str]) -> Iterator[re.Match[str]]:
    rest = ""
    for text in texts:
        rest += text
        at = 0
        # Text that touches the end of the chunk may go on in the next.
        while (token := _TOKEN.match(rest, at)) and not (token[1] and token.end() == len(rest)):
            yield token
            at = token.end()
        rest = rest[at:]
        if len(rest) > 2 * _CHUNK:
            rest = rest[:9] + rest[-9:]  # No address is this long; keep only how it opens and ends.


def _from_markup(texts: Iterable[str], prefix: str) -> Iterator[Entry]:
    record: str | None = None
    values: dict[str, str] = {}
    text: list[str] = []
    foreign = None
    for token in _tokens(texts):
        if token["name"] is None:
            text.append(token["verbatim"] or _unescaped(token["text"] or ""))
            continue
        name = token["name"].lower().removeprefix(prefix)
        opens = not token["end"]
        if foreign:
            foreign = None if name in (foreign, record) and not opens else foreign
        elif name in _RECORDS and (record is None or name == record):
            yield from _entry(record, values)
            record, values = name if opens else None, {}
        elif not opens:
            if value := "".join(text).strip():
                values.setdefault(name.removeprefix("dc:").removeprefix("atom:"), value)
        elif name == "link":
            found = {
                key: one or other for key, one, other in _ATTRIBUTE.findall(token["attributes"])
            }
            if "href" in found and found.get("rel", "alternate") == "alternate":
                values.setdefault("link", _unescaped(found["href"]))
        elif record and name in ("source", "image", "video") and token["attributes"][-1:] != "/":
            foreign = name  # Its address and date are not the record's.
        text = []
    yield from _entry(record, values)


def _entry(record: str | None, values: dict[str, str]) -> Iterator[Entry]:
    address = values.get("loc" if record in ("url", "sitemap") else "link")
    if not address and values.get("guid", "").startswith(WEB_SCHEMES):
        address = values["guid"]
    if record and address:
        date = next((values[name] for name in _DATES if name in values), None)
        yield Entry(address, _moment(date) if date else None, record == "sitemap")


def _unescaped(text: str) -> str:
    return _REFERENCE.sub(lambda found: html.unescape(found[0]), text) if "&" in text else text


def _moment(text: str) -> float | None:
    """Read a W3C date, which may stop after the year or month, or the RFC 822 date of RSS."""
    whole = text + "-01-01"[len(text) - 4 :] if len(text) in (4, 7) else text
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        try:
            moment = parse(whole)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        except (ValueError, OverflowError):
            continue
    return None
