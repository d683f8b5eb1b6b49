"""Undoing a Content-Encoding, within a size limit, and noticing a stream that is cut off."""

import re
import sys
import zlib
from collections.abc import Callable

from artnet.errors import RefusedError

ACCEPTED = "gzip, deflate, br, zstd"
BROKEN = "broken compression"
TOO_LARGE = "too large when decompressed"

_GZIP = b"\x1f\x8b"
_PLAIN = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:<[!?a-zA-Z]|\{\s*"|\[\s*[{"]|(?i:user-agent):)')

_Step = tuple[bytes, bool, bytes]
"""What one stream decoded to, whether it ended, and the bytes after it."""


def codings(header: str) -> list[str]:
    """Return the compressions that a header names. Others, such as ``utf-8``, mean nothing."""
    return [name for name in re.findall(r"[\w-]+", header.lower()) if name in _DECODERS]


def decompress(body: bytes, header: str, limit: int, *, start_only: bool = False) -> bytes:
    """Undo the codings of a Content-Encoding header, or raise RefusedError.

    With ``start_only``, a body that is cut off or past the limit gives its start.
    """
    for name in reversed(codings(header)):
        if not body:
            break
        data, whole = _decode(_DECODERS[name], body, limit)
        if not data and not whole and _PLAIN.match(body):
            return body  # Servers and archives do label plain bodies as compressed.
        if len(data) > limit and not start_only:
            raise RefusedError(TOO_LARGE, f"over {limit:,} bytes")
        if not whole and not (start_only and data):
            raise RefusedError(BROKEN, f"the {name} stream is damaged or cut off")
        body = data[:limit]
    return body


def _decode(step: Callable[[bytes, int], _Step], body: bytes, limit: int) -> tuple[bytes, bool]:
    """Decode streams that follow one another. Other bytes after the end are ignored."""
    parts, room, magic = [], limit + 1, body[:2]
    while True:
        data, ended, body = step(body, room)
        parts.append(data)
        room -= len(data)
        if not (ended and data and room > 0 and body.startswith(magic)):
            return b"".join(parts), ended


def _inflate(body: bytes, room: int) -> _Step:
    # Some servers send "deflate" with no zlib header.
    windows = [zlib.MAX_WBITS | 32] + ([] if body.startswith(_GZIP) else [-zlib.MAX_WBITS])
    for window in windows:
        stream = zlib.decompressobj(window)
        try:
            data = stream.decompress(body, room)
        except zlib.error:
            continue
        if window < 0 and not stream.eof and _PLAIN.match(body):
            break
        return data, stream.eof, stream.unused_data
    return b"", False, b""


def _unbrotli(body: bytes, room: int) -> _Step:
    import brotli

    stream = brotli.Decompressor()
    try:
        data = bytearray(stream.process(body, output_buffer_limit=room))
        while len(data) < room and not stream.is_finished():
            if not (more := stream.process(b"", output_buffer_limit=room)):
                break
            data += more
    except brotli.error:
        return b"", False, b""
    return bytes(data), stream.is_finished(), b""


def _unzstd(body: bytes, room: int) -> _Step:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    stream = zstd.ZstdDecompressor()
    try:
        return stream.decompress(body, room), stream.eof, stream.unused_data
    except zstd.ZstdError:
        return b"", False, b""


_DECODERS = {
    "gzip": _inflate,
    "x-gzip": _inflate,
    "deflate": _inflate,
    "br": _unbrotli,
    "zstd": _unzstd,
}
