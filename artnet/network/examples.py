"""Texts that a regular expression matches. They show where two patterns overlap."""

import re
from functools import lru_cache
from random import Random
from typing import Any

from artnet.errors import RefusedError
from artnet.network.regexes import Regex

_TRIES = 24
_LONGEST_RUN = 50
_LONGEST_TEXT = 500
_ALPHABET = "ax17-/_.=&?%A"
_CATEGORIES = {"DIGIT": r"\d", "WORD": r"\w", "SPACE": r"\s"}


@lru_cache(maxsize=256)
def examples(regex: Regex) -> list[str]:
    """Return some texts that match, the shortest first. There may be none, as with look-aheads."""
    random = Random(0)
    texts = {_spelt(regex.tree, random) for _ in range(_TRIES)}
    try:
        return sorted(filter(regex.fullmatch, texts), key=lambda text: (len(text), text))
    except RefusedError:
        return []


def _spelt(tree: Any, random: Random) -> str:
    return "".join(_piece(str(code), value, random) for code, value in tree)


def _piece(code: str, value: Any, random: Random) -> str:
    match code:
        case "LITERAL":
            return chr(value)
        case "ANY":
            return random.choice("ax17/")
        case "NOT_LITERAL":
            return random.choice("ax17".replace(chr(value), ""))
        case "IN":
            named = (
                chr(v if str(c) == "LITERAL" else v[0])
                for c, v in value
                if str(c) in ("LITERAL", "RANGE")
            )
            fitting = [letter for letter in (*_ALPHABET, *named) if _is_in(letter, value)]
            return random.choice(fitting[:4] or [""])
        case "BRANCH":
            return _spelt(random.choice(value[1]), random)
        case "SUBPATTERN":
            return _spelt(value[-1], random)
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
            least, most, item = value
            times = min(random.randint(least, min(most, least + 2)), _LONGEST_RUN)
            text = ""
            while times and len(text) < _LONGEST_TEXT:
                piece = _spelt(item, random)
                text, times = text + piece, times - 1 if piece or least else 0
            return text
    return ""


def _is_in(letter: str, members: Any) -> bool:
    inside, negated = False, False
    for code, value in members:
        match str(code):
            case "NEGATE":
                negated = True
            case "LITERAL":
                inside |= ord(letter) == value
            case "RANGE":
                inside |= value[0] <= ord(letter) <= value[1]
            case "CATEGORY":
                matches = bool(re.match(_CATEGORIES[str(value).rpartition("_")[2]], letter))
                inside |= matches != ("NOT" in str(value))
    return inside != negated
