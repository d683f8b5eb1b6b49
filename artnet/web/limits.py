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
    nesting: int = 1000
    """Elements inside one another."""
