"""What a crawl is asked to do. A command's option, a spider's argument and a setting share a name.

``--keep-text`` is ``-a keep_text=true`` and ``ARTNET_KEEP_TEXT``.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from artnet.errors import InputError, RefusedError
from artnet.extraction.extractor import Extractor
from artnet.network.model import Network, with_auto
from artnet.web.limits import Limits
from artnet.web.urls import normalise, resolve


def _number(convert: Callable[[str], float], least: float, what: str) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            value = convert(text)
        except ValueError:
            raise ValueError(
                what + (", with a point for the comma" if "," in text else "")
            ) from None
        if not (math.isfinite(value) and value >= least):
            raise ValueError(what)
        return value

    return parse


def _switch(text: str) -> bool:
    if text.lower() not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError("true or false")
    return text.lower() in ("true", "yes", "on", "1")


def _url(text: str) -> str:
    try:
        normalise(text)
    except RefusedError:
        raise ValueError("an http or https URL") from None
    return resolve(text)


def _option(parse: Callable[[str], object] = str, default: object = None) -> Any:
    return field(default=default, metadata={"parse": parse})


_seconds = _number(lambda text: float(text.removesuffix("s")), 0, "seconds, such as 1.5")


@dataclass(frozen=True)
class Options:
    store: str | None = _option()
    """None for a temporary one."""
    pages: int | None = _option(_number(int, 1, "a whole number from 1"))
    depth: int | None = _option(_number(int, 0, "a whole number from 0"))
    delay: float | None = _option(_seconds)
    concurrency: int | None = _option(_number(int, 1, "a whole number from 1"))
    topic: str | None = _option()
    model: str | None = _option()
    """A sentence-embedding model for the topic."""
    auto: bool = _option(_switch, False)
    strategy: str = _option(default="default")
    threshold: float | None = _option(_number(float, 0, "a number from 0 to 1"))
    user_agent: str | None = _option()
    obey_robots: bool = _option(_switch, True)
    keep_text: bool | None = _option(_switch)
    watch: bool = _option(_switch, False)
    check: bool = _option(_switch, False)
    """Count the crawl as failed if an expectation fails, a change is held or a host was lost."""
    webhook: str | None = _option(_url)
    archive: bool = _option(_switch, False)
    run: str | None = _option()
    """A name under which workers share one budget, whenever they start."""
    retries: int = _option(_number(int, 0, "a whole number from 0"), 3)
    retry_delay: float = _option(_seconds, 1.0)
    """Seconds before the first retry. Every other wait after a failure is a multiple of it."""
    limits: tuple[tuple[str, int], ...] = ()
    """Limits from Scrapy's settings. Those that the network file sets come first."""

    @classmethod
    def parse(cls, given: Mapping[str, object]) -> "Options":
        """Read options from text or values. None stands for one that was not given."""
        values = {}
        for option in _OPTIONS:
            if (value := given.get(option.name)) is not None:
                try:
                    values[option.name] = option.metadata["parse"](str(value).strip())
                except ValueError as error:
                    raise InputError(f"{option.name} is '{value}', but must be {error}.") from None
        return cls(**values)

    def applied_to(self, network: Network) -> Network:
        """Return the network with what these options overrule."""
        unset = {k: v for k, v in self.limits if getattr(network.limits, k) == getattr(Limits, k)}
        return replace(
            with_auto(network) if self.auto else network,
            limits=replace(network.limits, **unset),
            topic=self.topic or network.topic,
            user_agent=self.user_agent or network.user_agent,
            keep_text=network.keep_text if self.keep_text is None else self.keep_text,
        )


_OPTIONS = [option for option in fields(Options) if option.metadata]
NAMES = tuple(option.name for option in _OPTIONS)


def extractor_for(network: Network, options: Options) -> Extractor:
    """Return the extractor for a network under these options."""
    network = options.applied_to(network)
    if options.model is None:
        return Extractor(network)
    if network.topic is None:
        raise InputError("A model judges pages by a topic. Give one with --topic.")
    from artnet.semantics.topic import load_topic

    topic = load_topic(network.topic, model=options.model)
    return Extractor(replace(network, topic=topic.name), topic)
