"""A chosen plan, in the keys of a network file's rules."""

import re
from collections.abc import Sequence

from artnet.extraction.learning.candidates import CandidateRule, Search
from artnet.extraction.learning.choosing import Plan
from artnet.extraction.learning.paths import readable
from artnet.extraction.learning.predicates import is_single, names_a_thing, value_type
from artnet.extraction.learning.writing import Entry
from artnet.extraction.selecting import texts
from artnet.network.rules import Rule


def entries(plan: Plan, search: Search, kind: str | None = None) -> list[Entry]:
    """Return the rules of a plan, with the type that the user chose or that their values have."""
    if not plan:
        return []
    found = [text for candidate in plan[0] for page in candidate.texts for text in page]
    elsewhere = [text for c in plan[0] for root in search.others for text in search.run(c, root)[1]]
    guess = value_type(search.field, found, search.samples[0].page.language, elsewhere)
    rules = [[_entry(candidate, kind, guess, search) for candidate in rule] for rule in plan]
    return [members[0] if len(members) == 1 else {"all": members} for members in rules]


def with_type(entry: Entry, kind: str | None) -> Entry:
    """Return a rule with the value type that the user chose, if they chose one."""
    others = {name: value for name, value in entry.items() if name != "as"}
    return entry if kind is None else others | {"as": kind}


def _entry(candidate: CandidateRule, chosen: str | None, guess: str, search: Search) -> Entry:
    entry: Entry = {"xpath": readable(candidate.xpath)}
    if candidate.css:
        entry = {"css": _shortest(candidate.css, search)}
    alone = candidate.css is not None and max(map(len, candidate.texts)) == 1
    split: Sequence[str] = candidate.cut.split
    entry |= {
        "attr": candidate.attribute,
        "split": split[0] if len(split) == 1 else list(split),
        "regex": candidate.cut.regex,
        "first": candidate.first or (alone and is_single(search.field)),
    }
    is_address = candidate.attribute in ("href", "src") and not candidate.cut.regex
    if chosen is None:
        chosen = (
            "link" if is_address or (candidate.linked and names_a_thing(search.field)) else guess
        )
    elif chosen == "link" and not (candidate.linked or candidate.attribute):
        chosen = "text"  # The fallback for a value that is not linked.
    entry |= {"as": chosen != "text" and chosen, "named": chosen == "link" and candidate.linked}
    return {name: value for name, value in entry.items() if value}


def _shortest(css: str, search: Search) -> str:
    """Leave out the tags beside classes where they add nothing: a redesign changes those first."""
    short = re.sub(
        r'(?:^|(?<= ))[a-z][a-z0-9]*(?=\.|\[itemprop)(?=(?:[^"]*"[^"]*")*[^"]*$)', "", css
    )
    rules = [Rule(css=short)], [Rule(css=css)]
    roots = [*(sample.root for sample in search.samples), *search.others]
    return short if all(texts(r, rules[0]) == texts(r, rules[1]) for r in roots) else css
