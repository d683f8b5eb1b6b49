"""The formats of an export, known without loading what writes them."""

from pathlib import Path

from artnet.errors import InputError, nearest

FORMATS = ("nt", "nq", "ttl", "jsonld", "csv", "xlsx")
SHEETS = ("csv", "xlsx")


def format_for(path: str | Path) -> str:
    """Return the format that a file's ending stands for. Standard output, ``-``, is N-Triples."""
    ending = ".nt" if str(path) == "-" else Path(path).suffix.lower()
    if ending[1:] not in FORMATS:
        advice = nearest(ending, [f".{form}" for form in FORMATS])
        raise InputError(f"{path}: its ending names no format that ArtNet writes. {advice}")
    return ending[1:]
