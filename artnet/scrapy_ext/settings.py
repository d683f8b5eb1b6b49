"""The Scrapy settings that ArtNet's spiders bring to whichever project they run in."""

from collections import deque

from itemadapter import ItemAdapter
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from artnet.scrapy_ext.item_adapter import ReadingAdapter
from artnet.settings import FEED_EXPORTERS

_DEFAULTS = {
    # The scheduler sets each host's pace, so Scrapy's own bounds only have to stay out of its way.
    "CONCURRENT_REQUESTS": 256,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 64,
    "CONCURRENT_ITEMS": 1,
    "REACTOR_THREADPOOL_MAXSIZE": 32,
    "DEFAULT_REQUEST_HEADERS": {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"},
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "DOWNLOAD_WARNSIZE": 0,
    "REMOTE_CONTROL_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
    "WARN_ON_GENERATOR_RETURN_VALUE": False,
}
_HANDLERS = dict.fromkeys(("http", "https"), "artnet.scrapy_ext.download.DownloadHandler")
_BASIC_AUTH = "artnet.scrapy_ext.access_check.BasicAuthMiddleware"
_REPLACED = (
    "scrapy.downloadermiddlewares.cookies.CookiesMiddleware",
    "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware",
)
_COMPONENTS: dict[str, dict[str, int | str | None]] = {
    "DOWNLOADER_MIDDLEWARES": {
        "artnet.scrapy_ext.responses.ResponseMiddleware": -100,
        "artnet.scrapy_ext.cookies.Cookies": 700,
        "artnet.scrapy_ext.middlewares.AddressGuard": 760,
        "artnet.scrapy_ext.politeness.PolitenessMiddleware": 2000,
        "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
        "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    },
    "SPIDER_MIDDLEWARES": {
        "artnet.scrapy_ext.committing.CommitMiddleware": -100,
        "scrapy.spidermiddlewares.depth.DepthMiddleware": None,
        "scrapy.spidermiddlewares.metacopy.MetaCopyDetectionMiddleware": None,
        "scrapy.spidermiddlewares.start.StartSpiderMiddleware": None,
        "scrapy.spidermiddlewares.urllength.UrlLengthMiddleware": None,
    },
    "ITEM_PIPELINES": {
        "artnet.pipelines.UrlsPipeline": 100,
        "artnet.pipelines.TagsPipeline": 200,
        "artnet.pipelines.RelevancePipeline": 250,
        "artnet.pipelines.TriplesPipeline": 900,
    },
    "DOWNLOAD_HANDLERS": {**_HANDLERS},
    "FEED_EXPORTERS": {**FEED_EXPORTERS},
}


def configure(settings: BaseSettings) -> None:
    """Add ArtNet's components and defaults, leaving whatever the user has set."""
    if ReadingAdapter not in ItemAdapter.ADAPTER_CLASSES:
        ItemAdapter.ADAPTER_CLASSES = deque([ReadingAdapter, *ItemAdapter.ADAPTER_CLASSES])
    settings.set("SCHEDULER", "artnet.scrapy_ext.scheduler.Scheduler", "spider")
    for name, value in _DEFAULTS.items():
        if chosen(settings, name) is None:
            settings.set(name, value, "spider")
    leave_out(settings, "DOWNLOADER_MIDDLEWARES", *_REPLACED)
    for name, components in _COMPONENTS.items():
        _overrule(settings, name, {**components, **settings.getdict(name)})
    if not has_own_handler(settings):
        name = "DOWNLOADER_MIDDLEWARES"
        _overrule(settings, name, {_BASIC_AUTH: 2010, **settings.getdict(name)})


def has_own_handler(settings: BaseSettings) -> bool:
    """Tell whether ArtNet's download handler is in use, and not one of the user's."""
    handlers = settings.getdict("DOWNLOAD_HANDLERS")
    return all(handlers.get(scheme) == path for scheme, path in _HANDLERS.items())


def leave_out(settings: BaseSettings, name: str, *components: str) -> None:
    """Remove stock components. Scrapy would still import one that is only set to None."""
    base = f"{name}_BASE"
    _overrule(settings, base, {k: v for k, v in settings[base].items() if k not in components})


def chosen(settings: BaseSettings, name: str) -> object:
    """Return a setting's value if the user gave it, and None if it is Scrapy's default."""
    priority = settings.getpriority(name) or 0
    return settings[name] if priority > SETTINGS_PRIORITIES["default"] else None


def _overrule(settings: BaseSettings, name: str, value: object) -> None:
    # One above the priority that it had, or Scrapy puts the project's own back.
    priority = max((settings.getpriority(name) or 0) + 1, SETTINGS_PRIORITIES["spider"])
    settings.set(name, value, priority)
