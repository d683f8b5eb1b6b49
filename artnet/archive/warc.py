"""Reading WARC files, ours or another tool's, compressed record by record or not at all."""

import mmap
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BytesIO
from math import inf
from pathlib import Path
from typing import NamedTuple

from warcio.bufferedreaders import ChunkedDataReader

from artnet.drops import Drop
from artnet.errors import InputError, RefusedError
from artnet.web.fetching import inflate, join_headers
from artnet.web.limits import DEFAULT_LIMITS, Limits
from artnet.web.page import Page
from artnet.web.urls import normalise

_GZIP = b"\x1f\x8b\x08"
_PLAIN = b"WARC/"
_CHUNK = 16 * 1024
_HEAD = 64 * 1024
_FIELD = re.compile(
    rb"\n(WARC-Type|WARC-Target-URI|WARC-Date|WARC-Truncated|Content-Length):[ \t]*([^\r\n]*)",
    re.IGNORECASE,
)
_STATUS = re.compile(rb"HTTP/[0-9.]+ +([0-9]{3})")
_HEAD_END = re.compile(rb"\r?\n\r?\n")
_FOLD = re.compile(r"\r?\n[ \t]+")
_HTTP_HEADER = re.compile(r"\n([\w-]+)[ \t]*:(.*)")


class Record(NamedTuple):
    """Where one HTTP response lies."""

    url: str
    """As it was requested."""
    time: float
    status: int
    truncated: bool
    """The crawler did not download all of the body."""
    path: Path
    offset: int
    end: int
    size: int
    """Bytes, without the file's compression."""


@dataclass(frozen=True)
class Response:
    """An archived response, with its transfer and content encodings undone."""

    url: str
    status: int
    headers: dict[str, str]
    body: bytes


class Archive:
    """The newest good copy of each page in some WARC files, or in folders of them."""

    def __init__(self, *paths: str | Path) -> None:
        self._records: dict[str, Record] = {}
        records = [record for path in find_files(paths) for record in scan(path, [])]
        for record in sorted(records, key=lambda record: record.time):
            if (
                record.status == 200
                and not record.truncated
                and not record.url.endswith("/robots.txt")
            ):
                try:
                    self._records[normalise(record.url)] = record
                except RefusedError:
                    continue

    def urls(self) -> list[str]:
        """Return the normalised URLs of the pages, in the order of their first fetching."""
        return list(self._records)

    def page(self, url: str, charset: str | None = None) -> Page | None:
        """Return the page at a URL, or None if it was not archived."""
        url = normalise(url)
        if url not in self._records:
            return None
        response = read_response(self._records[url])
        return Page(response.body, url, response.headers, charset=charset)


def find_files(paths: Iterable[str | Path]) -> list[Path]:
    """Return the files that are named, and the WARC files in the folders that are."""
    files: list[Path] = []
    for path in (Path(path).expanduser() for path in paths):
        found = sorted([*path.rglob("*.warc"), *path.rglob("*.warc.gz")])
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder.")
        if path.is_dir() and not found:
            raise InputError(f"{path}: holds no .warc or .warc.gz files.")
        files += found or [path]
    return list({file.resolve(): file for file in files}.values())


def scan(path: Path, drops: list[Drop], start: int = 0, stop: float = inf) -> Iterator[Record]:
    """Yield the whole responses that begin in a stretch of a file.

    A damaged or cut-off record costs only itself.
    """
    with _mapped(path) as data:
        compressed = data[:2] == _GZIP[:2]
        if not (_GZIP.startswith(data[:3]) or _PLAIN.startswith(data[:5])):
            raise InputError(f"{path}: is not a WARC file.")
        mark, extent = (_GZIP, _member) if compressed else (_PLAIN, _plain_record)
        offset, searching = start, start > 0
        while 0 <= offset < len(data):
            head, size, end = extent(data, offset)
            fields, block = _fields(head)
            length = fields.get("content-length", "")
            if not offset and end and not block:
                raise InputError(f"{path}: is not a WARC file.")
            if not (end and block and length.isdecimal() and block + int(length) <= size):
                if not searching:
                    drops.append(Drop("damaged archive record", f"{path} at byte {offset:,}"))
                offset, searching = data.find(mark, offset + 1), True
                continue
            # Damage just past the stop is reported above, as the next stretch will pass over it.
            if offset >= stop:
                return
            if compressed and size > block + int(length) + 64:
                raise InputError(
                    f"{path}: is compressed as a whole, not record by record. "
                    "Unpack it with gunzip, and name the result."
                )
            status = _STATUS.match(head, block)
            if status and (kind := fields.get("warc-type")) in ("response", "revisit"):
                url = fields.get("warc-target-uri", "").strip("<>")
                # A revisit has no body: like a 304, it says that the last copy still holds.
                code = 304 if kind == "revisit" else int(status[1])
                time, truncated = _time(fields.get("warc-date", "")), "warc-truncated" in fields
                yield Record(url, time, code, truncated, path, offset, end, size)
            offset, searching = end, False


def read_response(record: Record, limits: Limits = DEFAULT_LIMITS) -> Response:
    """Load a record. Raise RefusedError if it is past a limit or cannot be read."""
    if record.size > limits.decompressed_size + _HEAD:
        raise RefusedError("page too large", record.url)
    try:
        with record.path.open("rb") as file:
            file.seek(record.offset)
            data = file.read(record.end - record.offset)
        if data.startswith(_GZIP):
            data = zlib.decompress(data, wbits=31, bufsize=record.size)
    except (OSError, zlib.error) as error:
        raise RefusedError("damaged archive record", record.url) from error
    fields, start = _fields(data)
    block = data[start : start + int(fields.get("content-length", 0))]
    head, body = [*_HEAD_END.split(block, maxsplit=1), b""][:2]
    # As Latin-1, the way a crawl reads them, so that the bytes of a Location survive.
    lines = _HTTP_HEADER.findall(_FOLD.sub(" ", head.decode("latin-1")))
    headers = join_headers((name, value.strip(" \t\r")) for name, value in lines)
    if "chunked" in headers.get("transfer-encoding", "").lower():
        body = ChunkedDataReader(BytesIO(body)).read()
    for coding in reversed(re.findall(r"[\w-]+", headers.get("content-encoding", "").lower())):
        if coding in ("gzip", "x-gzip", "deflate"):
            body = inflate(body, limits)
        elif coding in ("br", "zstd", "compress"):
            raise RefusedError("unknown compression", record.url)
    return Response(record.url, record.status, headers, body)


@contextmanager
def _mapped(path: Path) -> Iterator[bytes | mmap.mmap]:
    try:
        with path.open("rb") as file:
            empty = not file.read(1)
            data = None if empty else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    if data is None:
        yield b""
    else:
        with data:
            yield data


def _member(data: bytes | mmap.mmap, offset: int) -> tuple[bytes, int, int]:
    """Return the start of a gzip member's content, its size, and where it ends; 0 if nowhere."""
    inflater = zlib.decompressobj(wbits=31)
    head, size = b"", 0
    while not inflater.eof and (chunk := data[offset : offset + _CHUNK]):
        try:
            piece = inflater.decompress(chunk)
        except zlib.error:
            break
        head += piece[: _HEAD - len(head)]
        size += len(piece)
        offset += len(chunk)
    return head, size, offset - len(inflater.unused_data) if inflater.eof else 0


def _plain_record(data: bytes | mmap.mmap, offset: int) -> tuple[bytes, int, int]:
    """The same for a record that is not compressed."""
    head = data[offset : offset + _CHUNK]
    fields, block = _fields(head)
    length = fields.get("content-length", "")
    if not length.isdecimal():
        return head, 0, 0
    end = offset + block + int(length)
    after = data[end : end + 16]
    following = after.lstrip(b"\r\n")
    whole = end <= len(data) and _PLAIN.startswith(following[:5])
    return head, end - offset, end + len(after) - len(following) if whole else 0


def _fields(head: bytes) -> tuple[dict[str, str], int]:
    """Return the fields that a scan needs, and where the record's block starts; 0 if nowhere."""
    end = head.find(b"\r\n\r\n")
    if end < 0 or not head.startswith(_PLAIN):
        return {}, 0
    found = _FIELD.findall(head, 0, end)
    return {k.decode().lower(): v.decode(errors="replace").strip() for k, v in found}, end + 4


def _time(text: str) -> float:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return 0.0
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
