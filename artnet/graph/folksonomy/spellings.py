"""Which labels are spellings of one tag."""

import re
from collections.abc import Collection
from functools import lru_cache

from artnet.extraction.tags.tag import Tag, spelling_key
from artnet.semantics.wordnet import wordnet
from artnet.text import fold

# Each looks like a plural, but as a tag is seldom the plural of anything.
_NOT_PLURALS = frozenset(
    [
        "arms",
        "blues",
        "customs",
        "data",
        "glasses",
        "goods",
        "https",
        "manners",
        "means",
        "media",
        "news",
        "pandas",
        "rails",
        "mars",
        "shorts",
        "spirits",
        "wales",
        "windows",
        "woods",
    ]
)
# Each is another word once it has an accent.
_NOT_UNACCENTED = frozenset(
    [
        "cote",
        "drucken",
        "expose",
        "jeune",
        "lame",
        "mais",
        "mate",
        "papa",
        "pate",
        "peche",
        "rada",
        "resume",
        "rose",
        "sake",
        "sale",
        "schon",
        "tache",
        "zahlen",
    ]
)
# In other scripts a marked letter is a letter of its own, as й is.
_ACCENTED_SCRIPTS = re.compile("[\x00-\u03ff\u1e00-\u1fff]+")
_LAST_WORD = re.compile(r"(.*?)(?<![a-z])([a-z]{3,})")


def family(label: str) -> str:
    """Return what all labels share that may turn out to be spellings of one tag."""
    return fold(_form(label)).removesuffix("s")


def join(labels: Collection[str]) -> dict[str, str]:
    """Return the key of the concept for each label of one family."""
    forms = {label: _form(label) for label in labels}
    accented = {form.removesuffix("s") for form in forms.values() if fold(form) != form}
    # Beside both pêche and péché, nobody can say which of them peche stands for.
    if len(accented) == 1 and _safe_without_accents(*accented):
        forms = {label: fold(form) for label, form in forms.items()}
    known = set(forms.values())
    return {
        label: form[:-1] if form[:-1] in known and _may_be_plural(label, form) else form
        for label, form in forms.items()
    }


@lru_cache(maxsize=20_000)
def _form(label: str) -> str:
    """Return a label's key, in the singular if WordNet knows its last word as a plural."""
    found = None if Tag(label).machine else _LAST_WORD.fullmatch(label.casefold())
    if found is None or found[1][-1:].isalpha() or _stands_alone(found[2]):
        return spelling_key(label)
    net = wordnet()
    singular = net.base_form(found[2])
    if found[2].endswith("ves"):
        singular = next(iter(net.base_forms(found[2])), found[2])
    elif found[2] not in net.rows:
        singular = max(net.base_forms(found[2]), key=net.frequency, default=found[2])
    return spelling_key(found[1] + singular if singular in net.base_forms(found[2]) else label)


def _stands_alone(word: str) -> bool:
    """Tell a name such as Athens or AIDS, or a subject such as physics, from a plural."""
    net = wordnet()
    senses = net.entry_senses(word, "noun")
    lemmas = (lemma for sense in senses for lemma in net.lemmas(sense))
    named = any(lemma != word and lemma.lower() == word for lemma in lemmas)
    named = named and net.frequency(word[:-1], "noun") < 5
    return named or word in _NOT_PLURALS or (bool(senses) and word.endswith("ics"))


def _may_be_plural(label: str, form: str) -> bool:
    if len(form) <= 3 or form[-1] != "s" or form[-2] in "s0123456789" or Tag(label).machine:
        return False
    net = wordnet()
    # A noun that WordNet has only with its s, as it has canvas, is no plural.
    whole = net.entry_senses(form, "noun") and not net.entry_senses(form[:-1], "noun")
    return not whole and not _stands_alone(form)


def _safe_without_accents(form: str) -> bool:
    short = len(form) <= 3
    return (
        not short and fold(form) not in _NOT_UNACCENTED and bool(_ACCENTED_SCRIPTS.fullmatch(form))
    )
