"""The URLs that were erased, and are never to be fetched again."""

import re
from hashlib import sha256

from artnet.store.database import Database

FORGOTTEN = "forgotten URL"


class Forgotten:
    """Tells whether a URL is ``in`` the list, as that was when this was made."""

    def __init__(self, db: Database) -> None:
        rows = db.rows("SELECT target, is_pattern FROM forgotten")
        self._digests = {target for target, is_pattern in rows if not is_pattern}
        self._patterns = [re.compile(target) for target, is_pattern in rows if is_pattern]

    def __contains__(self, url: str) -> bool:
        if self._digests and url_digest(url) in self._digests:
            return True
        return bool(self._patterns) and any(each.fullmatch(url) for each in self._patterns)


def url_digest(url: str) -> str:
    """Return what stands for a URL in the list, since the URL itself may hold a name."""
    return sha256(url.encode(errors="surrogatepass")).hexdigest()
