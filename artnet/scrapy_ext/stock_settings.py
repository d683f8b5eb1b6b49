"""What becomes of Scrapy's own settings where ArtNet does the job: an option, or one warning."""

from collections.abc import Iterator
from typing import Any

from scrapy import Spider
from scrapy.settings import BaseSettings, default_settings

from artnet.scrapy_ext.settings import chosen

_OPTIONS = {
    "USER_AGENT": "user_agent",
    "ROBOTSTXT_OBEY": "obey_robots",
    "RETRY_TIMES": "retries",
    "DEPTH_LIMIT": "depth",
}
_LIMITS = {
    "URLLENGTH_LIMIT": "url_length",
    "DOWNLOAD_MAXSIZE": "page_size",
    "DOWNLOAD_TIMEOUT": "download_time",
    "REDIRECT_MAX_TIMES": "redirects",
}
_UNUSED = {
    "JOBDIR": "the store keeps a crawl's state. Name one with -a store=FILE",
    "DEPTH_PRIORITY": "the network's `weight` and `sources_first`, or -a topic=, order its pages",
    "REDIRECT_ENABLED": "its pages' redirects are followed, up to `limits: {redirects: N}`",
    "METAREFRESH_ENABLED": "its pages' redirects are followed, up to `limits: {redirects: N}`",
    "RETRY_HTTP_CODES": "408, 425, 429 and 5xx are retried, as often as -a retries= says",
    "HTTPERROR_ALLOWED_CODES": "only pages reach `parse`. `artnet status` lists the others",
    "HTTPERROR_ALLOW_ALL": "only pages reach `parse`. `artnet status` lists the others",
    "ROBOTSTXT_USER_AGENT": "robots.txt is read for the name in -a user_agent=",
    "DOWNLOAD_FAIL_ON_DATALOSS": "a page that is cut short fails, and is tried again",
    "DUPEFILTER_CLASS": "the store knows which pages were seen. `revisit` has them read again",
}


def options_from(settings: BaseSettings) -> dict[str, Any]:
    """Return the crawl options that a project's Scrapy settings stand for."""
    options = {option: chosen(settings, name) for name, option in _OPTIONS.items()}
    if not settings.getint("DEPTH_LIMIT"):
        options["depth"] = None
    if not settings.getbool("RETRY_ENABLED"):
        options["retries"] = 0
    return options


def limits_from(settings: BaseSettings) -> tuple[tuple[str, int], ...]:
    """Return the limits that they stand for. Scrapy's 0, for no limit, leaves ours in force."""
    given = ((limit, chosen(settings, name)) for name, limit in _LIMITS.items())
    return tuple((limit, n) for limit, text in given if text and (n := round(float(str(text)))))


def unused(spider: Spider) -> Iterator[str]:
    """Yield a warning for each setting or attribute that has no effect on the network's pages."""
    for name, instead in _UNUSED.items():
        if chosen(spider.settings, name) not in (None, getattr(default_settings, name, None)):
            yield f"{name} has no effect on a network: {instead}."
    if getattr(spider, "allowed_domains", None):
        yield "allowed_domains has no effect on a network: its `hosts` say what is crawled."
