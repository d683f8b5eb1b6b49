"""Text that was padded to look relevant: sentences said over and over, and stuffed keywords."""

from collections import Counter
from collections.abc import Container
from typing import NamedTuple

from artnet.semantics.words import sentences, tokens

MARKED = 0.4
"""A text is spam when padding makes up this share of its words."""
_SENTENCE = 4
"""The fewest words in a sentence. Shorter lines, like labels, are often repeated."""
_RETOLD = 4
"""How often a sentence must come. A refrain or a caption may come thrice."""
_ECHOES = 8
"""How often in a row a shorter line may come."""
_WINDOW = 60
_VARIETY = 0.25
"""Prose has about 0.7 different words for each word of a window, and a list of names 0.4."""
_PLAIN = {code: chr(code).lower() if chr(code).isalnum() else " " for code in range(128)}


class Sifted(NamedTuple):
    """A text without its padding."""

    text: str
    spam: str | None
    """What kind of padding makes it spam, if it is."""


def sift(text: str, cells: Container[str] = ()) -> Sifted:
    """Take the padding out of a text that has one block a line. Table ``cells`` may repeat."""
    parts = [part for line in text.split("\n") for part in _sentences(line)]
    said = [_worded(part) for part in parts]
    counts = Counter(said)
    retold = [len(found) >= _SENTENCE and counts[found] >= _RETOLD for found in said]
    padding: Counter[str] = Counter()
    kept, seen = [], set()
    for at, (part, found) in enumerate(zip(parts, said, strict=True)):
        again = found in seen and part not in cells
        # The items of a list may share a sentence, but have words of their own between.
        if again and all(retold[at - 1 : at + 2]):
            padding["repeated sentences"] += len(found)
        elif _is_stuffed(found) or (again and said[max(0, at - _ECHOES) : at] == [found] * _ECHOES):
            padding["stuffed keywords"] += len(found)
        else:
            kept.append(part)
        seen.add(found)
    if not padding.total():
        return Sifted(text, None)
    marked = padding.total() >= MARKED * sum(map(len, said))
    return Sifted("\n".join(kept), padding.most_common(1)[0][0] if marked else None)


def _sentences(line: str) -> list[str]:
    """Keywords with full stops between them are no sentences, and stay together."""
    parts = sentences(line)
    return [line] if len(parts) > _ECHOES and len(_worded(line)) < _SENTENCE * len(parts) else parts


def _worded(sentence: str) -> tuple[str, ...]:
    if sentence.isascii():
        return tuple(sentence.translate(_PLAIN).split())
    return tuple(tokens(sentence.lower()))


def _is_stuffed(found: tuple[str, ...]) -> bool:
    if len(found) < _WINDOW / 2:
        return False
    # Figures and codes, as in a table set in plain text, are no keywords.
    plain = [word for word in found if word.isalpha() and (len(word) > 2 or not word.isascii())]
    if len(plain) < 0.7 * len(found) or sum(map(str.isdigit, found)) > 0.15 * len(found):
        return False
    windows = [plain[at : at + _WINDOW] for at in range(0, len(plain), _WINDOW)]
    variety = sum(len(set(window)) for window in windows) / len(plain)
    return variety < _VARIETY or len(set(plain)) < len(plain) / 6
