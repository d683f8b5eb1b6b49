"""Finding the records in a WARC file, also before and after damage.

warcio is not used for this: it stops at the first damaged one, hands over a cut-off record
as if it were whole, and cannot begin in the middle of a file, as parallel workers must.
"""

import mmap
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from typing import NamedTuple

from artnet.archive import wacz
from artnet.errors import InputError

_GZIP = b"\x1f\x8b\x08"
_PLAIN = b"WARC/"
_CHUNK = 16 * 1024
HEAD_SIZE = 64 * 1024
_FIELD = re.compile(
    rb"\n(WARC-(?:Type|(?:Refers-To-)?Target-URI|Date|Truncated|Payload-Digest)|Content-Length)"
    rb":[ \t]*([^\r\n]*)",
    re.IGNORECASE,
)


class Span(NamedTuple):
    """One record of any type, or a stretch of damaged bytes."""

    offset: int
    end: int
    fields: dict[str, str]
    whole: bool
    size: int = 0
    block: bytes = b""
    """The start of the record's content."""

    @property
    def url(self) -> str:
        return self.fields.get("warc-target-uri", "").strip("<>")


def read_block(path: Path, offset: int, end: int, size: int) -> bytes:
    """Return a record's content. Raise OSError or zlib.error if that cannot be read."""
    with path.open("rb") as file:
        file.seek(offset)
        data = file.read(end - offset)
    if data.startswith(_GZIP):
        data = zlib.decompress(data, wbits=31, bufsize=size)
    fields, start = _fields(data)
    return data[start : start + int(fields.get("content-length", 0))]


def spans(path: Path, start: int = 0, stop: float = inf) -> Iterator[Span]:
    """Yield the records that begin in a stretch of a file, and the damage among them."""
    with _mapped(path) as data:
        parts = wacz.stored_warcs(path) if data[:4] == wacz.MAGIC else [(0, len(data))]
        for first, last in parts:
            if start < last and first < stop:
                yield from _spans(path, data, first, last, max(start, first), stop)


def _spans(
    path: Path, data: bytes | mmap.mmap, first: int, last: int, offset: int, stop: float
) -> Iterator[Span]:
    opening = data[first : min(first + 5, last)]
    compressed = opening[:2] == _GZIP[:2]
    if not (_GZIP.startswith(opening[:3]) or _PLAIN.startswith(opening)):
        raise InputError(f"{path}: is not a WARC file.")
    mark, extent = (_GZIP, _member) if compressed else (_PLAIN, _plain_record)
    searching = offset > first
    while 0 <= offset < last:
        head, size, end = extent(data, offset, last)
        fields, block = _fields(head)
        length = fields.get("content-length", "")
        if offset == first and end and not block:
            raise InputError(f"{path}: is not a WARC file.")
        if not (end and block and length.isdecimal() and block + int(length) <= size):
            following = data.find(mark, offset + 1, last)
            if not searching:
                yield Span(offset, last if following < 0 else following, fields, whole=False)
            offset, searching = following, True
            continue
        # Damage just past the stop is reported above, as the next stretch will pass over it.
        if offset >= stop:
            return
        if compressed and size > block + int(length) + 64:
            raise InputError(
                f"{path}: is compressed as a whole, not record by record. "
                "Unpack it with gunzip, and name the result."
            )
        yield Span(offset, end, fields, True, size, head[block : block + int(length)])
        offset, searching = end, False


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


def _member(data: bytes | mmap.mmap, offset: int, last: int) -> tuple[bytes, int, int]:
    """Return the start of a gzip member's content, its size, and where it ends; 0 if nowhere."""
    inflater = zlib.decompressobj(wbits=31)
    head, size = b"", 0
    while not inflater.eof and (chunk := data[offset : min(offset + _CHUNK, last)]):
        try:
            piece = inflater.decompress(chunk)
        except zlib.error:
            break
        head += piece[: HEAD_SIZE - len(head)]
        size += len(piece)
        offset += len(chunk)
    return head, size, offset - len(inflater.unused_data) if inflater.eof else 0


def _plain_record(data: bytes | mmap.mmap, offset: int, last: int) -> tuple[bytes, int, int]:
    """The same for a record that is not compressed."""
    head = data[offset : min(offset + _CHUNK, last)]
    fields, block = _fields(head)
    length = fields.get("content-length", "")
    if not length.isdecimal():
        return head, 0, 0
    end = offset + block + int(length)
    after = data[end : min(end + 16, last)]
    following = after.lstrip(b"\r\n")
    whole = end <= last and _PLAIN.startswith(following[:5])
    return head, end - offset, end + len(after) - len(following) if whole else 0


def _fields(head: bytes) -> tuple[dict[str, str], int]:
    """Return the fields that a scan needs, and where the record's block starts; 0 if nowhere."""
    end = head.find(b"\r\n\r\n")
    if end < 0 or not head.startswith(_PLAIN):
        return {}, 0
    found = _FIELD.findall(head, 0, end)
    return {k.decode().lower(): v.decode(errors="replace").strip() for k, v in found}, end + 4
