"""How much one page may cost."""

from dataclasses import dataclass

MEGABYTE = 1024 * 1024


@dataclass(frozen=True)
class Limits:
    """Past any of these, the page or URL is refused under a named reason."""

    page_size: int = 32 * MEGABYTE
    """Bytes as downloaded."""
    decompressed_size: int = 64 * MEGABYTE
    sitemap_size: int = 100 * MEGABYTE
    """Bytes of a sitemap, before and after decompression."""
    download_time: float = 180.0
    """Seconds."""
    redirects: int = 20
    url_length: int = 8192
    links: int = 100_000
    """Distinct links on one page."""
    elements: int = 500_000
    """Elements on one page."""
    embedded_values: int = 200_000
    """Values that one embedded syntax holds on one page."""
    nesting: int = 1000
    """Elements inside one another."""
    robots_size: int = MEGABYTE
    """Bytes of robots.txt that are read. RFC 9309 asks for 500 KiB at least."""
    url_growth: int = 16
    """Hops in a row that each add to the URL."""
    look_alikes: int = 24
    """Pages in a row, or months of a calendar, that differ only in their dates and numbers."""
    numbered_entities: int = 5000
    """The same for entities that give facts, and are no calendar."""
    chain: int = 20_000
    """Hops in a row between numbered pages that lead to no other kind of entity."""
    calendar_years: int = 10
    """How far into the future a calendar is followed, whatever it shows."""


DEFAULT_LIMITS = Limits()
