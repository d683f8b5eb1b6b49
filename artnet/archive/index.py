"""Which archived responses answer for each of a network's URLs."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from pathlib import Path

from artnet.archive.warc import Record, usable
from artnet.archive.workers import scan_stretch
from artnet.drops import Drop
from artnet.errors import RefusedError
from artnet.network.router import Router, origin_of
from artnet.web.urls import normalise, split_origin

_STRETCH = 2 * 1024 * 1024
"""Bytes that one worker scans at a time, so that a single file keeps all of them busy."""


class Index:
    """Finds each URL's copies in some archive files, which a pool of workers scans."""

    def __init__(self, router: Router, files: Sequence[Path], pool: Executor) -> None:
        self.drops: list[Drop] = []
        """The damage that was found in the files."""
        self.responses = 0
        self._router = router
        self._records: dict[str, list[Record]] = {}
        for record in usable(self._scan(files, pool)):
            self.responses += 1
            if key := self._key(record.url):
                self._records.setdefault(key, []).append(record)
        for key, records in list(self._records.items()):
            # Within one second, which is all that wget notes, the order of the files decides.
            records.sort(key=lambda record: record.time)
            records.reverse()
            # Another crawler fetches a page by whichever of its addresses it met.
            self._records.setdefault(router.locate(key).url, records)

    def __iter__(self) -> Iterator[tuple[str, float]]:
        """Yield each URL, and when it was last answered."""
        return ((url, records[0].time) for url, records in self._records.items())

    def copies(self, url: str) -> list[Record]:
        """Return a URL's responses, the newest first. A 304 renews the time of the one before."""
        copies, renewed = [], 0.0
        for record in self._records.get(url) or self._records.get(self._key(url) or "", []):
            if record.status == 304:
                renewed = max(renewed, record.time)
            elif renewed and record.status < 300:
                copies.append(record._replace(time=renewed))
                renewed = 0.0
            else:
                copies.append(record)
        return copies

    def _scan(self, files: Sequence[Path], pool: Executor) -> Iterator[Record]:
        stretches = [
            pool.submit(scan_stretch, path, start, start + _STRETCH)
            for path in files
            for start in range(0, path.stat().st_size, _STRETCH)
        ]
        last = None
        for stretch in stretches:
            records, drops = stretch.result()
            self.drops += drops
            for record in records:
                # A stretch that begins inside an archived WARC file finds that file's records.
                if last is None or last.path != record.path or last.end <= record.offset:
                    yield record
                    last = record

    def _key(self, url: str) -> str | None:
        """Return a URL as the store spells it, but for any rewriting; None for another host's."""
        try:
            host = self._router.locate(url).host
            if host is None:
                return None
            return origin_of(host) + split_origin(normalise(url, None, host.ignore_parameters))[1]
        except RefusedError:
            return None
