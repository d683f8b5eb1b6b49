"""Text as the index holds it. Pages and queries go the same way, so that they meet."""

import re
from collections.abc import Iterator
from hashlib import blake2b
from itertools import product

from artnet.extraction.tags.tag import MachineTag, Tag
from artnet.text import fold

# Scripts written without spaces give a word for each character, so that words match as phrases.
# So does Korean, which writes its particles onto the word.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
    "\U00020000-\U0003ffff"
)
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_SPACED = re.compile(f"[{_UNSPACED}]")
_UNWRITTEN = re.compile("[\u0591-\u05bd\u0640\u064b-\u065f\xad\ue000-\uf8ff]")
# Writers of Arabic often leave the hamza off an alef, and Persian has its own kaf and yeh.
_ALIKE: dict[int, int | str] = {}
_ALIKE |= str.maketrans("\u0622\u0623\u0625\u06a9\u06cc", "\u0627\u0627\u0627\u0643\u064a")
# Letters with no accent to take off, as people without them on their keyboard type them.
_ALIKE |= str.maketrans({"ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "ŋ": "n"})
# C, C++ and C# are three words. The index takes characters for private use as letters.
_PLUSES = re.compile(r"\+\+(?<=[a-z]\+\+)(?![\w+])")
_SHARP = re.compile(r"#(?<=\b[a-z]#)(?![\w#])")
_LETTERS = rf"(?:[^\W_{_UNSPACED}]|[{_MARKS}\xad\ue000\ue001])+"
_TERM = re.compile(rf"[{_UNSPACED}]|{_LETTERS}")
_WORD = re.compile(rf"[{_UNSPACED}]|[A-Za-z]#(?![\w#])|{_LETTERS}(?:(?<=[A-Za-z])\+\+(?![\w+]))?")
_JOINT = re.compile("['’ʼ`-]")
_JOINED = re.compile(r"\b[^\W\d_]+(?:['’ʼ`-][^\W\d_]{2,})+")
_BETWEEN_LINES = " \ue002 "


def prepared(text: str) -> str:
    """Return text without case and accents, ready for the index to cut at its spaces and signs."""
    if text.isascii():
        text = text.lower()
    else:
        text = _SPACED.sub(r" \g<0> ", fold(_UNWRITTEN.sub("", text)).translate(_ALIKE))
    return _SHARP.sub("\ue001", _PLUSES.sub("\ue000", text))


def prepared_lines(text: str) -> str:
    """Prepare a list of names or tags, so that no phrase runs from one into the next."""
    return prepared(text).replace("\n", _BETWEEN_LINES)


def prepared_names(text: str) -> str:
    """Prepare a list of names. O'Brien and Jean-Luc are also there as one word each."""
    joined = (_JOINT.sub("", word) for word in _JOINED.findall(text))
    return prepared_lines("\n".join([text, *joined]))


def prepared_tags(text: str) -> str:
    """Prepare a list of tags, with a term for each way to ask for a machine tag."""
    machines = filter(None, (Tag(label).machine for label in text.split("\n") if "=" in label))
    patterns = (parts for tag in machines for parts in product(*((part, "") for part in tag)))
    return " ".join([prepared_lines(text), *(machine_term(MachineTag(*p)) for p in patterns)])


def machine_term(pattern: MachineTag) -> str:
    """Return the term for a machine tag, of which an empty part stands for any."""
    parts = "\n".join(map(fold, pattern)).encode(errors="replace")
    return f"\ue003{blake2b(parts, digest_size=8).hexdigest()}"


def terms(text: str) -> tuple[str, ...]:
    """Return the words of a text as the index has them."""
    return tuple(_TERM.findall(prepared(text)))


def placed_terms(text: str) -> Iterator[tuple[str, int, int]]:
    """Yield each term with where it starts and ends in the text as it is written."""
    for word in _WORD.finditer(text):
        for term in terms(word[0]):
            yield term, word.start(), word.end()
