"""The strategies that order a focused crawl's links, one to a file."""

from collections.abc import Iterable, Mapping
from importlib import import_module
from math import isfinite
from typing import TYPE_CHECKING

from artnet.errors import InputError, nearest

if TYPE_CHECKING:
    from artnet.focus.strategy import Option, Strategy

STRATEGIES: Mapping[str, str] = {
    "default": "anchors' senses, lists of links, and what it learns",
    "breadth-first": "the nearest pages first, whatever they are about",
    "tfidf": "TF-IDF cosine of the linking page and the topic",
    "shukla": "page cosine, sentence co-occurrence and anchors",
    "avatar": "Resnik matching or co-occurrence; learns terms",
    "lscrawler": "stemmed anchor and context against the ontology",
    "watchdog": "concept weights spread over the ontology",
    "ganesh": "inlinks, location, PageRank and association",
    "thesus": "the concepts of the anchors that point to a page",
    "portal": "naive Bayes or an SVM, trained on example pages",
    "lokman": "concept frequencies and weights",
    "hmm": "a hidden Markov model of the distance to a target",
    "web-spider": "the semantic grade of a page's parts",
    "library": "hunts for the works on a list",
    "biocrawler": "learns which URL shapes give embedded data",
}
"""Each built-in strategy's name and help. ``web-spider`` is ``web_spider.WebSpider``, and so on."""

_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def find_strategy(name: str) -> "type[Strategy]":
    """Return the class for a built-in strategy's name, or for a dotted path."""
    from artnet.focus.strategy import Strategy

    if name in STRATEGIES:
        module, attribute = (
            f"{__name__}.strategies.{name.replace('-', '_')}",
            name.title().replace("-", ""),
        )
    elif "." in name.strip("."):
        module, _, attribute = name.strip(".").rpartition(".")
    else:
        raise InputError(
            f"There is no strategy '{name}'. {nearest(name, STRATEGIES)} "
            "Name one of your own by its dotted path, such as mine.Nearest."
        )
    try:
        found = getattr(import_module(module), attribute)
    except (ImportError, AttributeError, SyntaxError) as error:
        raise InputError(
            f"The strategy '{name}' cannot be loaded: {error}. "
            "Its module must be installed, or in a folder on PYTHONPATH."
        ) from error
    if not (isinstance(found, type) and issubclass(found, Strategy)):
        raise InputError(f"'{name}' is not a subclass of artnet.Strategy.")
    if found.score is Strategy.score:
        raise InputError(f"The strategy '{name}' needs a method score(self, link, visit).")
    return found


def read_options(
    strategy: "type[Strategy]", given: "Mapping[str, Option] | Iterable[str]"
) -> "dict[str, Option]":
    """Return options, given as a mapping or as ``KEY=VALUE`` texts, in their defaults' types."""
    if not isinstance(given, Mapping):
        pairs = [text.partition("=") for text in given]
        if wrong := [key for key, equals, _ in pairs if not equals]:
            raise InputError(f"The option '{wrong[0]}' needs a value: write KEY=VALUE.")
        given = {key.strip(): value for key, _, value in pairs}
    for key in given:
        if key not in strategy.defaults:
            advice = nearest(key, strategy.defaults) or "It takes none."
            raise InputError(f"The strategy has no option '{key}'. {advice}")
    return {key: _typed(key, str(value), strategy.defaults[key]) for key, value in given.items()}


def _typed(key: str, text: str, default: "Option") -> "Option":
    if isinstance(default, str):
        return text
    try:
        value = _TRUTH[text.strip().lower()] if isinstance(default, bool) else type(default)(text)
        if isfinite(value):
            return value
    except (KeyError, ValueError):
        pass
    wanted = {bool: "true or false", int: "a whole number"}.get(type(default), "a number like 0.5")
    raise InputError(f"The option {key} must be {wanted}, not '{text}'.")
