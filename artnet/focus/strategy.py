"""The interface between a focused crawl and whatever orders its links."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from artnet.rdf.terms import Fact
from artnet.semantics.topic import Topic
from artnet.web.links import Link
from artnet.web.page import Page

Option = bool | int | float | str
Notes = dict[str, Any]


@dataclass(frozen=True)
class Candidate:
    """A link to a page that has not been read yet."""

    link: Link
    notes: Notes
    """The strategy's evidence on this URL, empty at first. Change it in place, with values that
    JSON can hold: it is kept in the store and comes back whenever the URL does."""

    @property
    def url(self) -> str:
        """The normalised URL."""
        return self.link.url

    @property
    def anchor(self) -> str:
        """The link's text."""
        return self.link.anchor

    @cached_property
    def context(self) -> str:
        """The words before and after the anchor."""
        return self.link.context


@dataclass(frozen=True)
class Visit:
    """A page that has just been read."""

    url: str
    page: Page
    relevance: float
    """The page's relevance to the topic, from 0 to 1."""
    notes: Notes
    """What the strategy noted while this page was a candidate. A seed has no notes."""
    depth: int
    """The fewest links known to lead here from a seed."""
    links: Sequence[Link]
    """Its links within the crawl's scope, to read and unread pages alike."""
    facts: Sequence[Fact]
    """Its statements: fields and embedded data."""


class Strategy:
    """Gives each link a priority from 0 to 1. The highest is fetched first.

    Subclass it and write :meth:`score`; the other methods are optional. For each page the crawl
    calls :meth:`read` once, then :meth:`score` for each of its links that is still unread.
    """

    defaults: ClassVar[Mapping[str, Option]] = {}
    """The options that ``--option KEY=VALUE`` can set. A value takes the type of its default."""
    needs_topic: ClassVar[bool] = True
    """Where false, a crawl may be started with no topic, and its pages then get no relevance."""
    syntaxes: ClassVar[tuple[str, ...]] = ()
    """Embedded syntaxes to read beside the usual ones, as a network file names them."""
    unsaved = False
    """Set it to have :meth:`save` called with this page. Otherwise that is done now and then."""

    def __init__(
        self,
        topic: Topic,
        options: Mapping[str, Option] | None = None,
        examples: Sequence[Page] = (),
    ) -> None:
        """Keep the crawl's settings. To refuse them, raise :class:`ArtNetError`."""
        self.topic = topic
        self.options: dict[str, Any] = {**self.defaults, **(options or {})}
        self.examples = examples

    def read(self, visit: Visit) -> None:
        """Learn from a page, and work out whatever its links have in common."""

    def score(self, link: Candidate, visit: Visit) -> float:
        """Return the link's priority, which replaces any that an earlier page gave it."""
        raise NotImplementedError(f"{type(self).__name__} needs a score method")

    def rescore(self, url: str, notes: Notes) -> float | None:
        """Return a waiting link's priority by what has been learnt since; None keeps the old.

        Every few pages the crawl asks this of the links at the head of the frontier.
        """
        return None

    def save(self) -> Any:
        """Return what has been learnt, as a value that JSON can hold, for a crawl that resumes."""
        return None

    def restore(self, state: Any) -> None:
        """Take back what :meth:`save` returned."""

    def learnt(self) -> Mapping[str, Mapping[str, float]]:
        """Return the terms learnt for each concept's IRI, with weights from 0 to 1."""
        return {}

    def finished(self) -> bool:
        """Return true to end the crawl, since it has found all that it was after."""
        return False

    def report(self) -> Sequence[Mapping[str, object]]:
        """Return rows, all with the same keys, for ``artnet focus`` to print at the end."""
        return ()


class AdaptiveStrategy(Strategy):
    """A strategy whose priorities can change with every page read. This class is not public.

    The ranker asks :meth:`rescore` about the head of the frontier after every page.
    """

    def score_sitemap(self, entries: Mapping[str, Notes]) -> dict[str, float]:
        """Return the priorities of the URLs that a sitemap lists, and add to their notes."""
        raise NotImplementedError
