"""Small JSON values that a store keeps by key."""

import json
from typing import Any

from artnet.store.database import Section, atomic

HORIZON = "horizon"
"""The key of the revision before which history was dropped."""
ERASURES = "erasures"
"""The key of the revisions at which pages were forgotten."""


class Values(Section):
    """The ``state`` table."""

    def get(self, key: str, default: Any = None) -> Any:
        """Return the value under a key."""
        text = self.db.value("SELECT value FROM state WHERE key = ?", (key,))
        return default if text is None else json.loads(text)

    def set(self, key: str, value: Any) -> None:
        """Keep a value under a key."""
        self.set_json(key, json.dumps(value))

    @atomic
    def set_json(self, key: str, text: str) -> None:
        """Keep a value that is already JSON."""
        self.db.execute(
            "INSERT INTO state VALUES (?, ?) "
            "ON CONFLICT (key) DO UPDATE SET value = excluded.value",
            (key, text),
        )
