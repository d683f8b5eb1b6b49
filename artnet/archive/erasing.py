"""Removing pages from a crawl's archive for good."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from artnet.archive.spans import Span, spans
from artnet.errors import ArtNetError
from artnet.files import replacing


def erase(folder: Path, matches: Callable[[str], bool], *, dry_run: bool = False) -> int:
    """Remove the records whose URL, as it was requested, matches. Return how many there were.

    Each file is replaced whole or not at all, so after a crash the same call finishes the work.
    A file that is rewritten also loses its damaged records, whose URLs cannot be known.
    """

    def unwanted(span: Span) -> bool:
        return bool(span.url) and matches(span.url)

    erased = 0
    if not dry_run:
        for draft in folder.rglob(".*.warc*.part"):
            draft.unlink(missing_ok=True)
    for path in sorted([*folder.rglob("*.warc"), *folder.rglob("*.warc.gz")]):
        found = sum(map(unwanted, spans(path)))
        erased += found
        if found and not dry_run:
            with path.open("rb") as old:
                if not hold(old):
                    raise ArtNetError(
                        f"{path}: a crawl is still writing it. Stop that, and run this again."
                    )
                with replacing(path) as new:
                    for span in spans(path):
                        if span.whole and not unwanted(span):
                            old.seek(span.offset)
                            new.write(old.read(span.end - span.offset))
    return erased


def hold(file: BinaryIO) -> bool:
    """Lock a file until it is closed. Return False if another process holds it."""
    # Without locks, as on Windows, an open file cannot be replaced anyway.
    with suppress(ImportError, OSError):
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True
