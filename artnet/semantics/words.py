"""Text cut into words, in any language."""

import re
from functools import lru_cache

import Stemmer

from artnet.text import fold

# Scripts written without spaces give a word for each character, so that labels match as phrases.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
# Python does not count accents, Hebrew and Arabic points or Indic vowel signs as parts of words.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[{_MARKS}])+")
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
_LATIN_WORD = re.compile(r"[^\W_]+")
_SPECIAL = re.compile(f"[{_UNSPACED}{_MARKS}]")
_POSSESSIVE = re.compile(r"['’][sS]\b")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?![a-z])|(?<=[。！？])|\n")

_STOP_WORDS = """
a about above across after again against all almost along already also although always am among
an and another any anything are aren around as at be became because become becomes been before
being below between both but by can cannot could couldn d did didn do does doesn doing don done
down during e each eg either else especially etc even ever every few for from further g had has
hasn have haven having he her here hers herself him himself his how however i ie if in include
includes including into is isn it its itself just least less like ll m many may me might more most
much must my myself neither never no nor not now of off often on once one only onto or other others
our ours out over own per rather re s same several shall she should since so some someone something
sometimes still such t than that the their theirs them themselves then there therefore these they
this those though through throughout thus to too toward towards under until up upon us used using
usually various ve very via was wasn we well were weren what when where whether which while who
whom whose why will with within without would wouldn yet you your yours
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
"""English words that say nothing of a subject."""

# German and Dutch; Czech, Slovak and Polish; the Romance languages; Scandinavian; Russian.
_FOREIGN_STOP_WORDS = """
aber als auch auf aus bei beim das dem den der des die ein eine einem einen einer eines etwa fur
ihr ihre ihren im ist mit nach nicht oder sein seine sich sind sowie uber um und unter vom von wie
zu zum zur een en het hun met naar op van voor
aj ako ale alebo ani bez dla ich jak jako je jeho jeji jejich jest jsou k ke ktera ktere ktery ku
lub na nad nebo o od oraz po pod pre pri pro se si u v ve w z za ze
al au aux avec com como con da dans das de dei del della delle di dos du el em entre est et gli il
la las le les leur leurs lo los nel os ou par para por pour que sin sobre su sul sur sus um uma un
una une uno y
av det eller ett med och og om pa som til till
в для и из или их к как на о об по с
"""
FOREIGN_STOP_WORDS = frozenset(_FOREIGN_STOP_WORDS.split())
"""The commonest function words of other languages, without accents."""


def tokens(text: str) -> list[str]:
    """Return the words of a text as they are written, without possessive endings."""
    text = _POSSESSIVE.sub("", text)
    if text.isascii():
        return _ASCII_WORD.findall(text)
    return (_WORD if _SPECIAL.search(text) else _LATIN_WORD).findall(text)


def words(text: str) -> list[str]:
    """Return the words of a text, without case and accents."""
    if text.isascii():
        return tokens(text.lower())
    return list(map(fold, tokens(text)))


def stems(text: str, language: str | None = "en") -> list[str]:
    """Return the Snowball stems of a text's words; the words, in a language with no stemmer.

    English stop words are left out.
    """
    code = (language or "en").partition("-")[0].lower()
    found = [token.lower() for token in tokens(text)]
    if code == "en":
        found = [word for word in found if word not in STOP_WORDS]
    stemmer = _stemmer(code)
    return list(map(fold, stemmer.stemWords(found) if stemmer else found))


def stem_in(word: str, language: str) -> str:
    """Return a lower-case word's stem in a language, without accents."""
    stemmer = _stemmer(language)
    return fold(stemmer.stemWord(word) if stemmer else word)


def sentences(text: str) -> list[str]:
    """Split a text at its line breaks and the ends of its sentences."""
    return [sentence for part in _SENTENCE_END.split(text) if (sentence := part.strip())]


@lru_cache(maxsize=64)
def _stemmer(code: str) -> "Stemmer.Stemmer | None":
    try:
        return Stemmer.Stemmer("no" if code in ("nb", "nn") else code)
    except (KeyError, UnicodeError):
        return None
