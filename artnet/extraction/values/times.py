"""Times of day and their zones, as each language writes them."""

import re
from datetime import time
from functools import lru_cache

from artnet.errors import RefusedError
from artnet.extraction.values.dates import first_date
from artnet.extraction.values.languages import locale_of, plain

_TIME = re.compile(
    r"(?<![\d:])(?P<clock>(?P<hour>\d\d?)"
    r"(?:(?:[:h時时시]| h) ?(?P<minute>\d\d)"
    r"(?:[:分분] ?(?P<second>\d\d)(?P<fraction>[.,]\d+)?)?"
    r"|(?= ?[ap]\.? ?m\b| uhr\b|h\b)))"
    r"(?: ?(?P<half>[ap])(?:\.? ?m\b\.?|(?<=\d[ap])\b))?(?: uhr\b|h\b)?"
    r" ?\(?(?P<zone>z\b|utc|gmt|[a-z]{3,4}\b)?"
    r" ?(?:(?P<sign>[-+])(?P<hours>\d\d?)(?P<colon>:?)(?P<minutes>\d\d)?)?"
)
_COMPACT_TIME = re.compile(r"^t(\d\d)(\d\d)(\d\d)")
_DOTTED_TIME = re.compile(r"(?:(?<= \d)|(?<= \d\d)|(?<=\d\.\d\d))\.(?=\d\d(?!\d))")
_UNTIL_AFTERNOON = re.compile(r" ?(?:[-–—]|to) ?\d\d?(?::\d\d)? ?p\.? ?m\b")
# Only the abbreviations that have one meaning: CST, IST and BST each have several.
_ZONES = {
    "z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "mez": 1, "mesz": 2, "eet": 2, "eest": 3,
    "msk": 3, "jst": 9, "kst": 9, "est": -5, "edt": -4, "mdt": -6, "pst": -8, "pdt": -7,
}  # fmt: skip
_HALVES = {"am": "a", "pm": "p", "afternoon": "p", "evening": "p"}
_EVERYWHERE = {"上午": "a", "午前": "a", "오전": "a", "下午": "p", "午後": "p", "오후": "p"}


def read_datetime(text: str, language: str | None) -> str:
    """Return a date with its time of day, and with its zone if the text gives one."""
    day, written = first_date(text, language)
    words = written.string
    after = _COMPACT_TIME.sub(r"t\1:\2:\3", words[written.end() :])
    found = _TIME.search(_DOTTED_TIME.sub(":", f"{after} | {words[: written.start()]}"))
    if found is None:
        raise RefusedError("no time of day", text)
    hour = int(found["hour"])
    if hour <= 12 and (half := found["half"] or _named_half(found, language)):
        hour = hour % 12 + (12 if half == "p" else 0)
    elif hour < 12 and _UNTIL_AFTERNOON.match(found.string, found.end("clock")):
        raise RefusedError("ambiguous time", text)
    try:
        clock = time(hour, int(found["minute"] or 0), int(found["second"] or 0))
    except ValueError:
        raise RefusedError("no time of day", text) from None
    fraction = (found["fraction"] or "").replace(",", ".").rstrip("0").removesuffix(".")
    return f"{day.isoformat()}T{clock.isoformat()}{fraction}{_zone(found)}"


def _named_half(found: re.Match[str], language: str | None) -> str | None:
    """Return ``a`` or ``p`` if the words on either side of a time name a half of the day."""
    before, after = found.string[: found.start()], found.string[found.end("clock") :]
    for name, half in _half_names(language).items():
        start = "" if name > "\u2e80" else r"(?<!\w)"  # Chinese and Japanese have no spaces.
        spelt = re.escape(name)
        if re.search(rf"{start}{spelt}\.? ?$", before) or re.match(rf" ?{spelt}(?!\w)", after):
            return half
    return None


@lru_cache(maxsize=64)
def _half_names(language: str | None) -> dict[str, str]:
    names = dict(_EVERYWHERE)
    if locale := locale_of(language):
        for width in ("abbreviated", "wide"):
            for period, name in locale.day_periods["format"][width].items():
                if half := _HALVES.get(period.rstrip("12")):
                    names[plain(name).rstrip(".")] = half
    names.pop("am", None)  # Before a time it is German for "on the".
    return names


def _zone(found: re.Match[str]) -> str:
    minutes = int(found["hours"] or 0) * 60 + int(found["minutes"] or 0)
    # After a time with no seconds, "-11:30" is the end of a range, and "-1130" is not.
    is_offset = (
        found["sign"] == "+"
        or found["second"]
        or found["zone"]
        or found.string[0] == "t"
        or (found["minutes"] and not found["colon"])
    )
    if found["sign"] and is_offset and minutes <= 14 * 60:
        minutes *= -1 if found["sign"] == "-" else 1
    elif found["zone"] in _ZONES:
        minutes = _ZONES[found["zone"]] * 60
    else:
        return ""
    hours, rest = divmod(abs(minutes), 60)
    return f"{'-' if minutes < 0 else '+'}{hours:02}:{rest:02}" if minutes else "Z"
