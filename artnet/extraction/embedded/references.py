"""Reference lists in the common styles: APA, ACM, IEEE, Chicago, Vancouver and Springer's."""

import re
from collections.abc import Iterator, Sequence

from artnet.extraction.embedded.works import YEAR, Work, find_doi
from artnet.text import squeeze

HEADING = re.compile(
    r"(?:[\dIVX]+\.?\s*)?(?:references?(?: and notes| cited| list)?|bibliography|works cited"
    r"|literature(?: cited)?|literatur(?:a|verzeichnis)?|références|referencias|bibliogra\w+):?",
    re.IGNORECASE,
)
MOST_REFERENCES = 2000
_LONGEST = 1500
_LABEL = re.compile(r"\[[^\]]{1,16}\]\s*|\(?\d{1,4}[.)]\s+|[\^↑]\s*")
_NUMBERED = re.compile(r"\[?(\d{1,4})[\].)]\s*\D")
_KEYED = re.compile(r"\[[^\]]{1,16}\]\s")
_AUTHOR_FIRST = re.compile(r"(?:[a-z]{2,3} ){0,2}[^\W\da-z][\w'’.-]*(?:,| [^\W\da-z]| and )")
_AFTER_LIST = re.compile(
    r"(?:[A-Z]\.? )?(?:Appendi(?:x|ces)|APPENDI(?:X|CES)|Index$|Supplementary)"
)
_INITIALS = re.compile(r"(?:[^\W\da-z]\.?[ -]?){1,3}")
_BETWEEN_NAMES = re.compile(r"\s*(?:[,;]\s*(?:and |& )?| and | & )\s*")
_OTHERS = re.compile(r",?\s*(?:\bet\.? al\b\.?|\(eds?\.?\)|\beditors?\b|\band others\b)", re.I)
_TITLE = r"(?P<title>.+?(?:[?!]|(?<! vs)(?<!\b[A-Z])(?=\.)|$))(?:\.?\s|\.?$)"
_PARTICLES = {"al", "bin", "da", "de", "del", "della", "den", "der", "di", "dos", "du", "el", "la"}
_PARTICLES |= {"le", "ten", "ter", "van", "von", "y", "zu"}
_YEAR = rf"(?P<year>{YEAR})[a-z]?"
_INITIALS_FIRST = r"(?:[A-Z]\.[ -]?)++[^\d.,]+?"
_STYLES = [
    re.compile(style)
    for style in (
        # A. Lee and B. Wu, "Title," Venue, 2001.
        rf'(?P<authors>[^“”"]*?)[\s,.(]*(?:{_YEAR}[).,:\s]*)?[“”"](?P<title>[^“”"]{{8,}})[“”"]',
        # Lee, A., & Wu, B. (2001). Title. Venue.
        rf"(?P<authors>[^\d:]+?)[\s,]*\({_YEAR}[^)]*\)[.,:]?\s+{_TITLE}",
        # Ann Lee and Bo Wu. 2001. Title. Venue.
        rf"(?P<authors>(?:(?!\w{{3}}\. \w{{3}})[^\d:])+?)[.,]? {_YEAR}[.:]\s+{_TITLE}",
        # Lee, A., Wu, B.: Title. Venue (2001)
        rf"(?P<authors>[^\d:]+?\b(?:[A-Z]|al)\."
        rf"|(?:[^\d:,;.]+, [^\d:,;]+; )*[^\d:,;.]+, [^\d:,;.]+):\s+{_TITLE}",
        # Lee A, Wu B. Title. Venue. 2001;3:1-9.
        r"(?P<authors>(?:[^\d.,]+ [A-Z]{1,3}, )*(?:[^\d.,]+ [A-Z]{1,3}|et al))\. (?=\S+ )"
        rf"(?![A-Z]\.|\S+, |\S+ and [A-Z]\w*\.? [A-Z]|\S+\. ){_TITLE}",
        # Lee, A. & Wu, B. Title. Venue 3, 1-9 (2001).
        r"(?P<authors>(?:[^\d.,]+, (?:[A-Z]\.[ -]?)++(?:[,;]|and|&) )*"
        rf"[^\d.,]+, (?:[A-Z]\.[ -]?)+(?:et al\.)?) {_TITLE}",
        # Ann Lee and Bo Wu. Title. Venue, 2001.
        rf"(?P<authors>[^\d]+?[^\W\d]{{2}})\.\s+{_TITLE}",
        # A. Lee and B. Wu, Title, Venue 3 (2001).
        rf"(?P<authors>(?:{_INITIALS_FIRST}(?:,? and |, ))*{_INITIALS_FIRST}), "
        r"(?P<title>[^,.]+ [^,.]+)",
    )
]


def split_references(lines: Sequence[str]) -> Iterator[str]:
    """Yield the entries of a list that a page's layout has broken into lines."""
    lines = [line for line in map(squeeze, lines) if line and not line.isdigit()]
    is_numbered = bool(lines and _NUMBERED.match(lines[0]))
    is_keyed = bool(lines and _KEYED.match(lines[0]))
    entry, count = "", 0
    for line in lines:
        if _AFTER_LIST.match(line):
            break
        if is_numbered:
            number = _NUMBERED.match(line)
            starts = number is not None and (not count or 0 < int(number[1]) - count < 3)
            count = int(number[1]) if number and starts else count
        elif is_keyed:
            starts = bool(_KEYED.match(line))
        else:
            is_whole = re.search(rf"{YEAR}.*(?:\.|\d|/\S+)$", entry[-_LONGEST:])
            is_named = re.match(r"[^:]*?(?:, [A-Z]|[A-Z]\.| and )", line)
            starts = bool(is_whole and is_named and _AUTHOR_FIRST.match(line))
        if starts and entry:
            yield entry
        entry = line if starts or not entry else joined(entry, line)
    if entry:
        yield entry


def joined(text: str, line: str) -> str:
    """Return a text with its next line, mending a word or an address that was cut in two."""
    last = text[-200:].rpartition(" ")[2]
    if re.search(r"(?:https?:|\b10\.\d{4,9}/).*(?<=[/_-])$|\b10\.$", last):
        return text + line
    if re.search(r"[a-z]-$", last):
        return (text[:-1] if line[:1].islower() else text) + line
    return f"{text} {line}"


def parse_reference(text: str) -> Work:
    """Return what can be told from a reference. Its text is kept whatever its style."""
    text = squeeze(text)[:_LONGEST]
    if label := _LABEL.match(text):
        text = text[label.end() :]
    bare = re.sub(r"https?://\S+|\b10\.\d{4,9}/\S+|(?i:accessed|retrieved).*", "", text)
    title, year = "", None
    authors: tuple[str, ...] = ()
    for style in _STYLES:
        if (found := style.match(bare[:600])) and (authors := split_names(found["authors"])):
            title = re.sub(rf",? \(?{YEAR}\)?$", "", found["title"].strip(" ,."))
            year = found.groupdict().get("year")
            bare = bare[found.start("title") + len(title) :]
            break
    years = re.findall(rf"\(({YEAR})[a-z]?[,)]", bare) or re.findall(YEAR, bare) or [""]
    return Work(title, authors, year or years[-1], find_doi(text), citation=text)


def split_names(text: str) -> tuple[str, ...]:
    """Return the names in a list of authors, given names first; none if it is no such list."""
    if ";" in text and all(part.count(",") == 1 for part in text.split(";")):
        text = "; ".join(map(natural_order, text.split(";")))
    names: list[str] = []
    for part in filter(None, _BETWEEN_NAMES.split(_OTHERS.sub("", text).strip(" ,;:"))):
        last = names[-1].split() if names else []
        is_surname = len([word for word in last if not word.islower()]) == 1
        if last and (_INITIALS.fullmatch(part) or (is_surname and len(names) == 1)):
            names[-1] = f"{part} {names[-1]}"
        elif part.rstrip(".") not in ("Jr", "Sr"):
            names.append(part)
    return tuple(names) if all(map(_is_name, names)) else ()


def natural_order(name: str) -> str:
    """Return ``Dong, Hai`` as ``Hai Dong``."""
    family, comma, given = name.partition(",")
    return squeeze(f"{given} {family}") if comma and "," not in given else squeeze(name)


def _is_name(name: str) -> bool:
    words = name.split()
    lower = [word for word in words if word.islower()]
    return len(lower) < len(words) <= 6 and name[0].isalpha() and _PARTICLES.issuperset(lower)
