"""Single values of a network file: flags, quantities, terms, addresses, regular expressions."""

import re
from collections.abc import Collection, Mapping

from artnet.errors import RefusedError, nearest
from artnet.network.document import Entry, MistakeError
from artnet.network.regexes import Regex
from artnet.rdf.ntriples import encode, language_tag
from artnet.rdf.terms import Iri
from artnet.rdf.vocabulary import expand
from artnet.web.decoding import codec_for
from artnet.web.urls import normalise

FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SECONDS = {
    name: seconds
    for names, seconds in (
        ("ms", 0.001),
        ("s sec second seconds", 1),
        ("min minute minutes", 60),
        ("h hour hours", 3600),
        ("d day days", 86_400),
        ("w week weeks", 604_800),
        ("y year years", 31_536_000),
    )
    for name in names.split()
}
_BYTES = {"b": 1} | {
    f"{letter}{suffix}": 1024**power
    for power, letter in enumerate("kmg", 1)
    for suffix in ("b", "ib")
}
_QUANTITY = re.compile(r"\+?(\d[\d_]{0,20}(?:\.\d*)?|\.\d+)\s*([a-z]*)", re.IGNORECASE | re.ASCII)
_NOT_IN_TERM = re.compile(r'[\s<>"{}|\\^`,]')


def flag(entry: Entry) -> bool:
    """Read true or false."""
    if (text := entry.text()).lower() not in FLAGS:
        raise MistakeError(f"'{entry.key}' is true or false, not '{text}'.")
    return FLAGS[text.lower()]


def is_flag(entry: Entry) -> bool:
    """Return whether a key that takes a flag or something else was given the flag."""
    return entry.is_text and entry.text().lower() in FLAGS


def choice(entry: Entry, valid: Collection[str]) -> str:
    """Read one of a few words."""
    if (text := entry.item()).lower() not in valid:
        raise MistakeError(f"'{entry.key}' cannot be '{text}'. {nearest(text.lower(), valid)}")
    return text.lower()


def seconds(entry: Entry) -> float:
    """Read a length of time, in seconds unless it has a unit."""
    return _quantity(entry, _SECONDS, "a time such as 500ms, 1.5s, 3min, 12h or 30d")


def size(entry: Entry) -> int:
    """Read a size, in bytes unless it has a unit."""
    return round(_quantity(entry, _BYTES, "a size such as 500KB or 32MB"))


def count(entry: Entry) -> int:
    """Read a whole number above zero."""
    number = _quantity(entry, {}, "a whole number")
    if number < 1 or not number.is_integer():
        raise MistakeError(f"'{entry.key}' is a whole number from 1 up, not '{entry.text()}'.")
    return int(number)


def weight(entry: Entry) -> float:
    """Read a number above zero."""
    if not (number := _quantity(entry, {}, "a number")):
        raise MistakeError("'weight' must be above 0. To fetch none of a kind, remove the kind.")
    return number


def share(entry: Entry) -> float:
    """Read a share, written as 0.9 or as 90%."""
    text = entry.text().strip()
    found = re.fullmatch(r"(\d+\.?\d*|\.\d+)\s*(%?)", text, re.ASCII)
    if not found or (number := float(found[1]) / (100 if found[2] else 1)) > 1:
        raise MistakeError(f"'{entry.key}' is a share such as 0.9 or 90%, not '{text}'.")
    return number


def _quantity(entry: Entry, units: Mapping[str, float], wanted: str) -> float:
    text = entry.text().strip()
    if re.match(r"\d+,\d", text):
        raise MistakeError(
            f"'{entry.key}: {text}' has a comma. Write decimals with a point, "
            "and thousands with no separator."
        )
    found = _QUANTITY.fullmatch(text)
    if not found or (found[2] and found[2].lower() not in units):
        raise MistakeError(f"'{entry.key}' takes {wanted}, not '{text}'.")
    return float(found[1].replace("_", "")) * units.get(found[2].lower(), 1)


def language(entry: Entry) -> str:
    """Read a language tag."""
    tag = language_tag(text := entry.text())
    if tag is None or len(tag.partition("-")[0]) > 3:
        raise MistakeError(f"'{text}' is not a language tag. Write one such as en, cs or pt-BR.")
    if tag in (meant := {"cz": "cs", "dk": "da", "gr": "el", "jp": "ja", "cn": "zh", "ua": "uk"}):
        raise MistakeError(f"'{text}' is a country, not a language. Did you mean '{meant[tag]}'?")
    return tag


def charset(entry: Entry) -> str:
    """Read the name of an encoding."""
    if codec_for(text := entry.text()) is None:
        known = [f"windows-{n}" for n in range(1250, 1259)] + [
            f"iso-8859-{n}" for n in range(1, 11)
        ]
        known += ["utf-8", "shift_jis", "euc-jp", "euc-kr", "gbk", "big5", "koi8-r"]
        raise MistakeError(f"'{text}' is not a charset. {nearest(text.lower(), known)}")
    return text.lower()


def term(entry: Entry) -> Iri:
    """Read a prefixed name or a full IRI."""
    return _expanded(entry.text(), entry)


def key_term(entry: Entry) -> Iri:
    """Read the term that is an entry's key."""
    return _expanded(entry.key, entry)


def _expanded(name: str, entry: Entry) -> Iri:
    prefixes = entry.document.prefixes
    prefix, colon, _ = name.partition(":")
    if (iri := expand(name, prefixes)) is None:
        if not colon:
            raise MistakeError(f"'{name}' has no prefix. Write a term such as 'schema:{name}'.")
        raise MistakeError(
            f"the prefix '{prefix}' is not declared under 'prefixes'. {nearest(prefix, prefixes)}"
        )
    if odd := _NOT_IN_TERM.search(iri):
        raise MistakeError(
            f"'{name}' is not one term, as it holds {odd[0]!r}. Write several as [a, b]."
        )
    try:
        encode(iri)
    except RefusedError:
        raise MistakeError(f"'{name}' is not an absolute IRI.") from None
    entry.document.terms.setdefault(iri, f"{entry.document.name}:{entry.line}")
    return iri


def address(entry: Entry, base: str | None = None, ignored: tuple[str, ...] = ()) -> str:
    """Read an http or https URL, and normalise it."""
    try:
        return normalise(text := entry.item(), base, ignored)
    except RefusedError as error:
        advice = f" Did you mean 'https://{text}'?" if "://" not in text and not base else ""
        raise MistakeError(f"'{text}' cannot be fetched: {error.reason}.{advice}") from None


def regex(entry: Entry) -> Regex:
    """Read a regular expression."""
    text = entry.code()
    if "\b" in text:
        raise MistakeError(r"in double quotes, \b is a backspace. Use single quotes.")
    try:
        return Regex(text)
    except re.error as error:
        raise MistakeError(f"'{text}' is not a regular expression: {error}.") from None


def template(entry: Entry, pattern: Regex) -> str:
    """Read what a regular expression's match is rewritten to."""
    text = entry.text()
    if re.search(r"\$\d|[\x01-\x08]", text):
        raise MistakeError(r"'rewrite' names a group as \1, in single quotes.")
    try:
        pattern.sub(text, "")
    except (re.error, IndexError) as error:
        raise MistakeError(f"'{text}' does not fit '{pattern.pattern}': {error}.") from None
    return text
