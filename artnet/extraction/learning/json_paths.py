"""JMESPath rules for values that are in JSON: a response, a script or an attribute."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import islice, product
from json import dumps
from typing import Any, NamedTuple

from artnet.errors import RefusedError
from artnet.extraction.contents import Data
from artnet.extraction.learning.candidates import Wanted
from artnet.extraction.learning.cuts import Cut, cuts
from artnet.extraction.learning.likeness import Likeness
from artnet.extraction.learning.paths import quoted, resembles
from artnet.extraction.learning.places import key, locate
from artnet.extraction.learning.predicates import is_name, value_type
from artnet.extraction.learning.writing import Entry, as_rules
from artnet.extraction.selecting import Context, texts
from artnet.network.rules import Rule
from artnet.web.documents import Document
from artnet.web.documents.formats import Format, format_of
from artnet.web.documents.json_text import json_in
from artnet.web.page import Page

Path = tuple[str | int, ...]
Key = Callable[[str], str]

_NUMBER = re.compile(r"-?\d{1,40}(\.\d{1,40})?")
_IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_ADDRESS = re.compile(r"(https?:/)?/\S+")
_ASSIGNED = re.compile(r"([A-Za-z_$][\w$.]{3,60})\s*=\s*(?:[\[{]|JSON\.parse)")
_LABEL_KEYS = ("name", "key", "label", "type", "@type", "__typename", "kind", "role", "job", "id")
_DEEPEST = 30
_MOST_LEAVES = 200_000
_MOST_PLACES = 12
_MOST_VARIANTS = 40


class Holder(NamedTuple):
    """A JSON value, and the keys of a rule that lead to the text which holds it."""

    entry: Entry
    value: Any


def as_document(page: Page) -> Page:
    """Return a page of JSON or CSV parsed as such, and any other page as it is."""
    if isinstance(page, Document) or not page.body:
        return page
    found = format_of(page)
    if found in (Format.JSON, Format.JSON_LINES, Format.CSV):
        with suppress(RefusedError):
            return Document(page, found)
    return page


def holders(context: Context) -> list[Holder]:
    """Return the JSON in a page or a record."""
    if isinstance(context, Document | Data):
        return [Holder({}, context.root if isinstance(context, Document) else context.value)]
    found: list[Holder] = []
    for element in context.tree.iter("*") if isinstance(context, Page) else ():
        if element.tag == "script" and element.text and (entry := _script(element)):
            found += (Holder(entry, value) for value in json_in(element.text))
        for name, text in element.items():
            if text[:2] in ('{"', "[{") and re.fullmatch(r"[a-z][a-z0-9-]*", name):
                found += (Holder({"css": f"[{name}]", "attr": name}, v) for v in json_in(text))
    return found


def leaves(value: object) -> Iterator[tuple[Path, str]]:
    """Yield the path and text of each string, number and boolean, in the document's order."""
    pending: list[tuple[Path, object]] = [((), value)]
    for _ in range(_MOST_LEAVES):
        if not pending:
            return
        path, inner = pending.pop()
        if isinstance(inner, dict | list):
            items = inner.items() if isinstance(inner, dict) else enumerate(inner)
            if len(path) < _DEEPEST:
                pending += reversed([((*path, step), item) for step, item in items])
        elif inner is not None and inner != "":
            yield path, str(inner).lower() if isinstance(inner, bool) else str(inner)


def at(value: Any, path: Path) -> Any:
    """Return what a path leads to."""
    for step in path:
        value = value[step]
    return value


def json_key(text: str) -> str:
    """Like ``key``, but a number counts by its value: JSON has 9.5 where a person types 9.50."""
    return f"#{Decimal(text).normalize():f}" if _NUMBER.fullmatch(text) else key(text)


def name_step(name: str) -> str:
    """Return the JMESPath step to a key."""
    return f".{name if _IDENTIFIER.fullmatch(name) else dumps(name, ensure_ascii=False)}"


def filter_step(name: str, text: str) -> str:
    """Return the JMESPath step to the objects of a list that have this text under a key."""
    literal = text.replace("\\", "\\\\").replace("'", "\\'")
    return f"[?{name_step(name)[1:]}=='{literal}']"


def json_entries(
    field: str,
    examples: Sequence[tuple[Context, Wanted]],
    others: Sequence[Context] = (),
    same: Key = json_key,
) -> list[Entry]:
    """Return the JSON rule that gives a field's values in all the examples, if there is one.

    ``same`` gives what a found text and a wanted one are compared by.
    """
    likeness = Likeness((v for _, values in examples for v in values), names=is_name(field))
    best: tuple[float, Entry, list[str]] | None = None
    tried = set()
    for cost, entry in sorted(_drafts(field, examples, same), key=lambda draft: draft[0]):
        if (best and cost >= best[0]) or repr(entry) in tried:
            continue
        tried.add(repr(entry))
        rules = as_rules([entry])
        found = [_texts(context, rules) for context, _ in examples]
        if not all(
            _fits(each, values, same) for each, (_, values) in zip(found, examples, strict=True)
        ):
            continue
        elsewhere = [_texts(context, rules) for context in others]
        doubts = [likeness.distance(each[0]) * 4 if each else min(cost, 2.5) for each in elsewhere]
        longer = any(
            len(each) > len(values) for each, (_, values) in zip(found, examples, strict=True)
        )
        price = cost + 2 * longer + sum(doubts) / max(len(doubts), 1)
        if best is None or price < best[0]:
            best = price, entry, [text for each in elsewhere for text in each]
    return [_typed(best[1], field, examples, best[2])] if best else []


def _drafts(
    field: str, examples: Sequence[tuple[Context, Wanted]], same: Key
) -> Iterator[tuple[float, Entry]]:
    for context, values in [example for example in examples if example[1]][:2]:
        wanted = same(values[0])
        for holder in holders(context):
            found = list(leaves(holder.value))
            places = [(path, Cut()) for path, text in found if same(text) == wanted]
            if not places and not holder.entry:  # After a selector, a regex would come first.
                within = (
                    (p, text) for p, text in found if len(text) < 300 and locate(values[0], text)
                )
                for path, text in islice(within, 3):
                    places += ((path, cut) for cut in cuts(text, values, names=is_name(field)))
            for path, cut in places[
                : _MOST_PLACES * (1 if places and places[0][1] == Cut() else 3)
            ]:
                named = next((step for step in reversed(path) if isinstance(step, str)), "")
                cost = cut.cost + 0.1 * len(path) + (not resembles(named, field))
                for price, expression in _expressions(holder.value, path, field):
                    entry = {
                        **holder.entry,
                        "json": expression,
                        "split": list(cut.split),
                        "regex": cut.regex,
                    }
                    entry = {name: value for name, value in entry.items() if value}
                    yield cost + price, entry
                    yield cost + price + 1.0, entry | {"first": True}


def _expressions(value: Any, path: Path, field: str) -> Iterator[tuple[float, str]]:
    """Yield the ways to write a path, with a list's item as any, a labelled or a counted one."""
    options: list[list[tuple[float, str]]] = []
    for depth, step in enumerate(path):
        if isinstance(step, str):
            is_id = bool(re.search(r"\d{2}|[:(/]", step))
            options.append([(2.5 * is_id, name_step(step)), *([(0.8, ".*")] if is_id else [])])
            continue
        item = at(value, path[: depth + 1])
        ways = [(0.2, "[]"), (1.2 if depth else 0.1, f"[{step}]")]
        for name in _LABEL_KEYS if isinstance(item, dict) else ():
            if isinstance(label := item.get(name), str) and (name,) != path[depth + 1 :]:
                is_label = len(label) < 40 and not re.search(r"\d", label)
                ways += [
                    (0.15 if resembles(label, field) else 0.7, filter_step(name, label))
                ] * is_label
        options.append(ways)
    for chosen in islice(product(*options), _MOST_VARIANTS):
        yield (
            sum(cost for cost, _ in chosen),
            "".join(s for _, s in chosen).removeprefix(".") or "@",
        )


def _texts(context: Context, rules: Sequence[Rule]) -> list[str]:
    try:
        return texts(context, rules)
    except RefusedError:
        return []


def _fits(found: Sequence[str], values: Wanted, same: Key) -> bool:
    """Whether the texts are the values. The first few of a long list stand for all of it."""
    ours, wanted = set(map(same, found)), set(map(same, values))
    return ours == wanted or (len(wanted) > 1 and ours > wanted)


def _typed(
    entry: Entry, field: str, examples: Sequence[tuple[Context, Wanted]], elsewhere: Sequence[str]
) -> Entry:
    found = [text for context, _ in examples for text in _texts(context, as_rules([entry]))]
    if all(map(_ADDRESS.fullmatch, found)):
        return entry | {"as": "link"}
    kind = value_type(field, found, "en", elsewhere)
    return entry if kind == "text" else entry | {"as": kind}


def _script(element: Any) -> Entry | None:
    """Return the keys of a rule that select a script."""
    if _IDENTIFIER.fullmatch(element.get("id", "").replace("-", "_")):
        return {"css": f"script#{element.get('id')}"}
    if re.fullmatch(r"[a-z/+-]*json", element.get("type", "")):
        return {"css": f'script[type="{element.get("type")}"]'}
    if assigned := _ASSIGNED.search(element.text):
        return {"xpath": f"//script[contains(., {quoted(assigned[1])})]"}
    return {"css": "script"} if len(element.text) < 2_000_000 else None
