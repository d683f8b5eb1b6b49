"""The words by which sites mark tags, in many languages, and how much each says.

A strong sign is used for little else. A weak one also names sections and menus.
"""

import re
from functools import cache, lru_cache
from typing import Any

import re2

from artnet.text import squeeze

NONE, WEAK, STRONG = 0, 1, 2

# What stands before a list of tags, in lower case.
_STRONG_LABELS = (
    "tags?|tag list|hashtags|key ?words?|index terms|labels|tagged(?: with| as| in| under)?"
    "|(?:article|post|story|page|related|user|product|video|photo|recipe) (?:tags|keywords)"
    "|tags (?:for|in) this [a-z]+|popular user-defined tags for this product"
    "|schlagw(?:ort|orte|örter|oerter)|stichw(?:ort|orte|örter)|schlüssel(?:wörter|worte|begriffe)"
    "|verschlagwortet(?: mit)?|getaggt(?: mit)?|markiert mit"
    "|mots?[- ]cl(?:é|e|ef)s?(?: associés)?|[ée]tiquettes?|libellés|(?:tagué|marqué) avec|étiqueté"
    "|etiquetas?|etiquetad[oa](?: como| con| en)?|palabras? claves?|palavras?[- ]chaves?|marcadores"
    "|etiquetes|paraules clau|etichette|etichete|parole chiave|taggato|cuvinte[- ]cheie"
    "|trefwoorden|sleutelwoorden|getagd(?: met)?|taggar|tagger|etiketter|nyckelord|nøkkelord"
    "|nøgleord|emneord|stikkord|avainsanat|asiasanat|tunnisteet|sildid|märksõnad|žymos|žymės|birkas"
    "|[šs]t[íi]tky|štítek|tagy|klíčová slova|kľúčové slová|značky|tagi|słowa kluczowe|etykiety"
    "|c[íi]mk[ée]k?|kulcsszavak|oznake|tagovi|ključne (?:riječi|reči|besede)"
    "|etiket(?:ler)?|anahtar kelimeler|kata kunci|từ khóa|từ khoá|thẻ|ετικέτες|λέξεις[- ]κλειδιά"
    "|т[еэ]ги|метки|ярлыки|ключевые слова|мітки|позначки|ключові слова|тагове|етикети|ознаке"
    "|タグ|キーワード|ラベル|标签|標籤|关键词|关键字|關鍵字|關鍵詞|태그|키워드|แท็ก|ป้ายกำกับ|टैग्स|टैग|ট্যাগ"
    "|وسوم|الوسوم|(?:ال)?كلمات (?:ال)?(?:مفتاحية|دلالية)|برچسب.?ها|کلیدواژه.?ها|תגיות|תגים"
)
_WEAK_LABELS = (
    "(?:related |article |explore |more )?topics|topic|subjects?|themes|label|filed (?:under|in)"
    "|(?:read |see |explore )?more (?:on|about)(?: these topics)?|in this (?:article|story)"
    "|topics (?:in this (?:article|story)|mentioned|covered)|explore more on these topics"
    "|(?:verwandte |weitere )?themen|thema|mehr zu (?:den|diesen) themen|mehr zum thema"
    "|themen (?:in diesem artikel|des artikels|folgen)"
    "|(?:thèmes|sujets|thématiques)(?: associée?s| liée?s)?|en savoir plus sur"
    "|temas(?: relacionados)?|archivado en|más (?:información )?sobre|en esta nota|tópicos|assuntos"
    "|(?:saiba )?mais sobre|temes|argomenti|temi|onderwerpen|(?:lees )?meer over|ämnen|emner|aiheet"
    "|(?:související )?témata|témy|tematy|témák|teme|konular|topik|θέματα|темы|теми"
)
# Words of class names and path segments.
_STRONG_WORDS = (
    "tags?|tagged|taglist|taglinks?|tagbox|tagcloud|(?:post|entry|article|news|blog|meta|hash)tags?"
    "|keywords?|schlagw[oe]+rte?r?|stichw[oe]+rte?r?|mots?[-_]?cles?|etiquettes?|etiquetas?"
    "|etichett[ae]|etichet[ae]|etiket(?:ler|ter|t)?|palabras?[-_]?claves?|palavras?[-_]?chaves?"
    "|trefwoord(?:en)?|stitky|stitek|tag[iy]|tagg(?:ar|er)?|cimkek?|oznak[ae]|avainsana|metk[ai]"
)
_WEAK_WORDS = (
    "topics?|subjects?|labels|terms|them(?:a|en)|temas?|temat[ay]?|sujets?|argoment[io]|assuntos?"
    "|onderwerp(?:en)?|topik|chips"
)

_LABEL = re.compile(
    rf"(?:.*[|·•–—] )?\W*(?:({_STRONG_LABELS})|{_WEAK_LABELS})(?:\(s\))?(?: \(\d+\))?\W*"
)
_WORD = re.compile(rf"(?<![a-z])(?:({_STRONG_WORDS})|{_WEAK_WORDS})(?![a-z])")
_OTHER_USE = re.compile(
    r"(?:price|sale|version|git|release|html|xml|sgml|hljs|token|cm|ad|live|no|has|with)[-_ ]tags?"
    r"|tag[-_]?(?:line|manager|name|input)|terms[-_](?:of|and|cond)|.*\b(?:hentry|type-post)\b.*"
)
_ADDRESS = re.compile(
    rf"(?:^|[/?&;:])(?:\w+[-_])?(?:({_STRONG_WORDS}|label)|{_WEAK_WORDS})(?:_?id|\[\]|%5b%5d)?"
    r"(?:[/=:]|\.\w+\?)[^/&#?]"
)
_CATEGORY = re.compile(r"(?:^|[/?&])(?:[ck]ategor\w+|cat|rubri\w+|author|autor)[/=]")
_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")


def may_show_tags(html: str) -> bool:
    """Tell in one quick pass whether the source holds any sign at all."""
    return _any_sign().search(html.encode(errors="replace")) is not None


@lru_cache(maxsize=8192)
def label_sign(text: str) -> int:
    """Weigh a text as the heading of a list of tags."""
    return _weight(_LABEL.fullmatch(squeeze(text).lower().replace("\u0307", "")))


@lru_cache(maxsize=8192)
def name_sign(name: str) -> int:
    """Weigh a class name or an id."""
    words = _OTHER_USE.sub("", name_words(name))
    return max(map(_weight, _WORD.finditer(words)), default=NONE)


def address_sign(href: str) -> int:
    """Weigh a link as the address of one tag's page."""
    if not _any_word().search(href.encode(errors="replace")):
        return NONE
    return max(map(_weight, _ADDRESS.finditer(href.lower())), default=NONE)


def is_category(href: str) -> bool:
    """Tell whether a link leads to a section of the site or to an author."""
    return _CATEGORY.search(href.lower()) is not None


def name_words(name: str) -> str:
    """Return a class name in lower case, with ``postTags`` as ``post-tags``."""
    return _HUMP.sub("-", name).lower()


def _weight(found: re.Match[str] | None) -> int:
    return NONE if found is None else STRONG if found[1] else WEAK


@cache
def _any_word() -> Any:
    return re2.compile(f"(?i){_STRONG_WORDS}|{_WEAK_WORDS}|label".encode())


@cache
def _any_sign() -> Any:
    # RE2 runs all the words as one automaton, several times as fast as a walk over the tree.
    words = f"{_STRONG_WORDS}|{_WEAK_WORDS}|label"
    labels = f"{_STRONG_LABELS}|{_WEAK_LABELS}"
    labels = re.sub(r"\[.*?\]|([à-ž ])", lambda c: f"(?:{c[0]}|&#?\\w+;|\\s+)", labels)
    attribute = r"\s(?:class|id|rel|href|itemprop|aria-label|data-[a-z-]+)\s*=\s*[\"']?[^\"'<>]*"
    gap = r"(?:[^\w<>]|&#?\w+;)*"
    return re2.compile(
        rf"{attribute}(?:(?i:[^a-z<>](?:{words}))|(?i:[\"'=](?:{words}))|Tag|Keyword|Topic)"
        rf"|(?i:(?:=[\"']?(?:{words})[^a-z])|[>|·•–—]{gap}(?:{labels})(?:\(\w+\))?{gap}[<:：(])".encode()
    )
