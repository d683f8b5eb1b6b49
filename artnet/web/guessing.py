"""Guessing the encoding of a page that declares none and is not valid UTF-8."""

from charset_normalizer import from_bytes


def guess_codec(body: bytes) -> str:
    """Return the codec under which the bytes read best."""
    best = from_bytes(body).best()
    return best.encoding if best else "cp1252"
