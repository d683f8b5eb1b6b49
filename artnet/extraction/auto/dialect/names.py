"""People's names in a byline or a credit: where one ends, and what is no part of it."""

import re

from artnet.extraction.auto.wording import words

_BY = (
    r"(?:(?:written|posted|published|created|reported|edited|submitted|recipe|words|text|story"
    r"|article|geschrieben|verfasst|veröffentlicht|erstellt|gepostet|(?:ein )?(?:artikel|beitrag"
    r"|interview|kommentar|gastbeitrag)|écrit|publié|rédigé|escrito|publicado|scritto|geschreven"
    r"|skrevet|skriven) )?"
)
_LABEL = (
    r"(?:author|autor(?:in|en|a|e|ka)?|autor/?[*:]?in(?:nen)?|auteure?|texte?|tekst|teksti|texto"
    r"|verfasser(?:in)?|interview|redakteur(?:in)?|автор|napsala?)(?:\(s\)|s)?"
)
BYLINE = re.compile(
    rf"\b(?:{_BY}(?:by|vo[nm]|par|por|di|door|av|af|przez)\b:?|{_LABEL} ?:)\s*", re.IGNORECASE
)
_LEAD = re.compile(
    rf"\W*(?:{_BY}(?:by\b:?|(?:von|par|por|door|przez)\b(?::|(?= \S+ \S)))|{_LABEL} ?:)\s*",
    re.IGNORECASE,
)
_BETWEEN = re.compile(
    r"\s*(?:[,;/|•·]\s*(?:and |und |& )?| (?:and|und|et|y|e|en|och|og|a|i|&|with|mit) )\s*"
)
_SUFFIX = re.compile(
    r"(?:[JS]r|I{2,3}|IV|Inc|Ltd|LLC)\.?|(?:M\.?D|Ph\.? ?D|R\.?D\.?N?|M\.?[SA]c?|R\.?N)\.?"
)
_ROLE = re.compile(
    r"\b(?:staff|writer|editor|reporter|correspondent|contributor|columnist|photographer|senior"
    r"|journalist(?:in)?|\w*redakteur(?:in)?|\w*korrespondent(?:in)?|director|manager|founder|ceo"
    r"|professor|analyst|producer|redactora?|journaliste)\b",
    re.IGNORECASE,
)
_BODY = re.compile(
    r"\b(?:news|press|presse|team|staff|\w*redaktion|rédaction|redacción|redazione|redakce|editors"
    r"|editorial|agency|agencia|magazine?|media|gmbh|inc|ltd|llc|kitchen|universit\w+|institute?"
    r"|times|post|online|group|department|ministry|association|company|society|foundation)\b",
    re.IGNORECASE,
)
_PARTICLES = frozenset(
    [
        "al",
        "bin",
        "da",
        "das",
        "de",
        "del",
        "della",
        "den",
        "der",
        "di",
        "do",
        "dos",
        "du",
        "el",
        "la",
        "le",
        "ten",
        "ter",
        "van",
        "vom",
        "von",
        "y",
        "zu",
        "zur",
    ]
)
_NAME_WORD = re.compile(r"(?:[dl]['’]|al-|el-)?[^\W\d_][^\W\d_]*(?:[-'’.]{1,2}[^\W\d_]+)*\.?")


def split_names(text: str) -> list[str]:
    """Return each name in a credit such as ``By Ann Lee and Bo Wu, Staff Writers``."""
    if lead := _LEAD.match(text):
        text = text[lead.end() :]
    text = re.sub(r"^\S+@\S+ \((.+)\)$", r"\1", text)
    text = re.sub(r"(?<=\w) +\(?@\w+\)?$", "", text).strip(" ,;|-–—:")
    parts: list[str] = []
    for part in filter(None, _BETWEEN.split(text)):
        if parts and _SUFFIX.fullmatch(part):
            parts[-1] += f", {part}"
        elif not (parts and _ROLE.search(part)):
            parts.append(part)
    # "Lee, Ann" is one person, and "Ann and Bo Lee" or "Black & White" cannot be cut safely.
    people = [part for part in parts if is_personal_name(part.partition(",")[0])]
    if (
        people
        and people[0] == parts[0]
        and (len(people) == len(parts) or re.search("[,;|/]", text))
    ):
        return people
    return parts if ";" in text and "," not in text else [text] if text else []


def is_personal_name(text: str) -> bool:
    """Return whether a text has the form of a given name and a family name."""
    parts = text.split()
    capitals = [part for part in parts if part not in _PARTICLES]
    if not 2 <= len(capitals) <= 4 or len(text) > 50 or is_organization(text) or _ROLE.search(text):
        return False
    return all(_NAME_WORD.fullmatch(part) and not part.islower() for part in capitals)


def is_organization(text: str) -> bool:
    """Return whether a name has a word that marks a firm, a paper or a team."""
    return bool(_BODY.search(text))


def leading_names(text: str) -> str:
    """Return the start of a text as far as it consists of names, as in ``Ann Lee on 3 May``."""
    kept: list[str] = []
    for word in text.split()[:24]:
        bare = word.rstrip(",;")
        is_joiner = bare in _PARTICLES or bare in ("and", "und", "et", "e", "&", "en", "och", "og")
        if not is_joiner and (bare.islower() or not _NAME_WORD.fullmatch(bare)):
            break
        if bare.lower() in _AFTER_NAME:
            break
        kept.append(word)
    while kept and (kept[-1].islower() or not words(kept[-1])):
        kept.pop()
    return " ".join(kept).rstrip(",;")


_AFTER_NAME = frozenset(
    [
        "on",
        "am",
        "at",
        "in",
        "for",
        "published",
        "updated",
        "posted",
        "veröffentlicht",
        "aktualisiert",
        "foto",
        "fotos",
        "photo",
        "stand",
        "erstellt",
        "symbolbild",
        "bild",
        "last",
        "share",
        "follow",
        "comments",
        "kommentare",
        "datum",
        "date",
        "january",
        "february",
        "september",
        "october",
        "november",
        "december",
        "jan.",
        "feb.",
        "sept.",
        "oct.",
        "nov.",
        "dec.",
        "monday",
        "tuesday",
        "wednesday",
        "thursday",
        "friday",
        "saturday",
        "sunday",
        "montag",
        "dienstag",
        "mittwoch",
        "donnerstag",
        "freitag",
        "samstag",
        "sonntag",
    ]
)
