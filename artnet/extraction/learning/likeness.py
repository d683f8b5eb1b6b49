"""Whether a text is the same kind of value as the examples: a date like dates, a name like names.

This is how a rule is checked on pages and records for which nobody gave the right values.
"""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache

UNLIKE = 0.6
"""The distance from which a text is taken for another kind of value."""
_NUMBER = re.compile(r"\d+(?:[.,' ]\d+)*")
_WORDS = re.compile(r"[^\W\d_]+(?:[ .'’-]+[^\W\d_]+)*\.?")
_LONGEST_MEASURE = 45
_LABEL_ENDS = (":", "：")


@lru_cache(maxsize=8192)
def shape(text: str) -> str:
    """Return a text with ``9`` for each number and ``a`` for each run of words."""
    return _NUMBER.sub("9", _WORDS.sub("a", text[:200])).replace(" ", "")


@lru_cache(maxsize=8192)
def _similarity(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other).ratio()


def _digit_share(text: str) -> float:
    return sum(map(str.isdigit, text)) / max(sum(map(str.isalnum, text)), 1)


class Likeness:
    """What a field's example values have in common."""

    def __init__(self, values: Iterable[str], *, names: bool = False) -> None:
        """``names`` says that the values are names, whatever digits these few may have."""
        texts = list(dict.fromkeys(values))[:20] or [""]
        self._shapes = set(map(shape, texts))
        self._longest = max(map(len, texts))
        self._shortest = min(map(len, texts))
        self._digits = max(map(_digit_share, texts))
        self._labels = any(text.endswith(_LABEL_ENDS) for text in texts)
        self._names = names
        self.is_numeric = (
            not names
            and self._longest <= _LONGEST_MEASURE
            and all(_digit_share(text) >= 0.1 for text in texts)
            and all(_similarity(shape(texts[0]), other) >= 0.5 for other in self._shapes)
        )
        """Whether they are numbers, dates, prices, codes or the like."""

    def distance(self, text: str) -> float:
        """Return 0 for a text like the examples, and up to 1 for one that is plainly not."""
        if text.endswith(_LABEL_ENDS) and not self._labels:
            return 1.0
        if self.is_numeric:
            if "9" not in shape(text) or len(text) > 3 * self._longest + 15:
                return 1.0
            closest = max(_similarity(shape(text), known) for known in self._shapes)
            return 0.0 if closest == 1 else 0.9 - 0.8 * closest
        if not any(map(str.isalnum, text)) and any(map(str.isalnum, "".join(self._shapes))):
            return 0.8
        if _digit_share(text) > self._digits + 0.3:
            return 0.3 if self._names else 0.7
        return 0.6 if len(text) > 4 * self._longest + 30 or len(text) * 8 < self._shortest else 0.0
