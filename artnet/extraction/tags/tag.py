"""A tag, as a page gives it."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from artnet.text import squeeze

LONGEST = 100

_MACHINE = re.compile(r'([A-Za-z]\w*):([A-Za-z]\w*)=(?:"(.+)"|(.+))')
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\ufeff\ue000-\uf8ff]")
_PUNCTUATION = " ,;|/·•،、，"
# A mark between digits (1.5) or at an end (.NET, A-) carries meaning; one between words does not.
_JOINTS = re.compile(
    r"(?<=[^\W\d_])[\s_.'’‐-―-]+(?=\w)|(?<=\d)[\s_.'’‐-―-]+(?=[^\W\d])| (?=&)|(?<=&) "
)


class MachineTag(NamedTuple):
    """The three parts of ``geo:lat=50.08``."""

    namespace: str
    predicate: str
    value: str


@dataclass(frozen=True, slots=True)
class Tag:
    """A label that a page attaches to its main item."""

    label: str
    origin: str = ""
    """What showed it to be one: rel, label, class, url, meta, embedded or rule."""
    count: int | None = None
    """How many people gave it, where the site says."""

    @property
    def machine(self) -> MachineTag | None:
        """The parts of a machine tag, or None for an ordinary one."""
        found = _MACHINE.fullmatch(self.label)
        return found and MachineTag(found[1].lower(), found[2].lower(), found[3] or found[4])


def clean_tags(labels: Iterable[str | Tag], stop_tags: Iterable[str] = ()) -> list[Tag]:
    """Trim each label, and drop the empty, the overlong, the stopped and the repeated."""
    stopped = {spelling_key(clean_label(label)) for label in stop_tags}
    tags: dict[str, Tag] = {}
    for given in labels:
        tag = given if isinstance(given, Tag) else Tag(given)
        label = clean_label(tag.label)
        key = spelling_key(label)
        if label and len(label) <= LONGEST and key not in stopped:
            first = tags.setdefault(key, Tag(label, tag.origin, tag.count))
            if (tag.count or 0) > (first.count or 0):
                tags[key] = replace(first, count=tag.count)
    return list(tags.values())


def clean_label(text: str) -> str:
    """Return a label without a hash sign, list punctuation or characters that cannot be seen."""
    label = squeeze(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)))
    label = label.rstrip(_PUNCTUATION).lstrip(f"{_PUNCTUATION}#＃")
    return (
        label
        if any(unicodedata.category(c)[0] in "LN" or (c > "☀" and c != "\ufffd") for c in label)
        else ""
    )


def spelling_key(label: str) -> str:
    """Return what ``sci-fi``, ``scifi`` and ``Sci Fi`` share, and ``C``, ``C++``, ``C#`` do not."""
    key = unicodedata.normalize("NFKC", label).casefold()
    return key if key.isalnum() or _MACHINE.fullmatch(key) else _JOINTS.sub("", key)
