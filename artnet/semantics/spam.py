"""Text that was padded to look relevant: sentences said over and over, and stuffed keywords."""

from collections import Counter
from typing import NamedTuple

from artnet.semantics.words import sentences, words

MARKED = 0.4
"""A text is spam when padding makes up this share of its words."""
_SENTENCE = 4
"""The fewest words in a sentence. Shorter ones, like a table's cells, may repeat freely."""
_RETOLD = 4
"""How often a sentence must come. A refrain or a caption may come thrice."""
_WINDOW = 60
_VARIETY = 0.25
"""Prose has about 0.7 different words for each word of a window, and a list of names 0.4."""


class Sifted(NamedTuple):
    """A text without its padding."""

    text: str
    spam: str | None
    """What kind of padding makes it spam, if it is."""


def sift(text: str) -> Sifted:
    """Take the padding out of a text that has one block a line."""
    parts = [(sentence, _worded(sentence)) for sentence in sentences(text)]
    counts = Counter(found for _, found in parts)
    retold = [len(found) >= _SENTENCE and counts[found] >= _RETOLD for _, found in parts]
    padding: Counter[str] = Counter()
    kept, seen = [], set()
    for at, (sentence, found) in enumerate(parts):
        # The rows of a list or table may share a sentence, but have words of their own between.
        if at and all(retold[at - 1 : at + 2]) and found in seen:
            padding["repeated sentences"] += len(found)
        elif _is_stuffed(found):
            padding["stuffed keywords"] += len(found)
        else:
            kept.append(sentence)
        seen.add(found)
    if not padding:
        return Sifted(text, None)
    marked = padding.total() >= MARKED * sum(len(found) for _, found in parts)
    return Sifted("\n".join(kept), padding.most_common(1)[0][0] if marked else None)


def _worded(sentence: str) -> tuple[str, ...]:
    return tuple(words(sentence))


def _is_stuffed(found: tuple[str, ...]) -> bool:
    if len(found) < _WINDOW / 2:
        return False
    # Figures and codes, as in a table set in plain text, are no keywords.
    plain = [word for word in found if word.isalpha() and (len(word) > 2 or not word.isascii())]
    if len(plain) < 0.7 * len(found):
        return False
    windows = [plain[at : at + _WINDOW] for at in range(0, len(plain), _WINDOW)]
    variety = sum(len(set(window)) for window in windows) / len(plain)
    return variety < _VARIETY or len(set(plain)) < len(plain) / 6
