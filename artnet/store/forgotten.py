"""The URLs that were erased, and are never to be fetched again."""

from collections.abc import Iterable
from dataclasses import replace
from hashlib import sha256

from artnet.errors import RefusedError
from artnet.store.database import Database
from artnet.store.values import Content, Outcome

FORGOTTEN = "forgotten URL"


class Forgotten:
    """Tells whether a URL is ``in`` the list, as that was when this was made."""

    def __init__(self, db: Database) -> None:
        rows = db.rows("SELECT target, is_pattern FROM forgotten")
        self._digests = {target for target, is_pattern in rows if not is_pattern}
        self._patterns = []
        if patterns := [target for target, is_pattern in rows if is_pattern]:
            from artnet.network.regexes import Regex

            self._patterns = list(map(Regex, patterns))

    def __bool__(self) -> bool:
        return bool(self._digests or self._patterns)

    def __contains__(self, url: str) -> bool:
        if self._digests and _digest(url) in self._digests:
            return True
        try:
            return bool(self._patterns) and any(each.fullmatch(url) for each in self._patterns)
        except RefusedError:
            return True  # Too slow to tell, so do not risk fetching it.

    def censor_outcome(self, outcome: Outcome) -> Outcome:
        """Censor what a visit would record, and what it would hold back."""
        hold = outcome.hold and outcome.hold._replace(
            proposal=self.censor_outcome(outcome.hold.proposal)
        )
        return replace(outcome, content=outcome.content and self.censor(outcome.content), hold=hold)

    def censor(self, content: Content) -> Content:
        """Leave out what a page says of forgotten ones, such as a link's text or a record."""
        subjects = {each.root_subject or each.subject for each in content.statements or ()}
        banned = {term for term in subjects if term[0] == "<" and term[1:-1] in self}
        if not banned:
            return content
        kept = [s for s in content.statements or () if (s.root_subject or s.subject) not in banned]
        entities = [each for each in content.entities if f"<{each[0]}>" not in banned]
        return replace(content, statements=kept, entities=entities)


def add_forgotten(db: Database, urls: Iterable[str], patterns: Iterable[str]) -> None:
    """Put URLs and regular expressions on the list."""
    rows = [*((_digest(url), 0) for url in urls), *((pattern, 1) for pattern in patterns)]
    db.many("INSERT INTO forgotten VALUES (?, ?) ON CONFLICT DO NOTHING", rows)


def _digest(url: str) -> str:
    """The list does not hold a URL itself, which may contain a name."""
    return sha256(url.encode(errors="surrogatepass")).hexdigest()
