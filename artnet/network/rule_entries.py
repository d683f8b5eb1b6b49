"""Reading the rules and fields of a network file."""

import re
from functools import partial

import lxml.html
from cssselect import SelectorError
from lxml import etree

from artnet.network import scalars
from artnet.network.document import Entry, MistakeError, Section
from artnet.network.rules import (
    NO_LANGUAGE,
    VALUE_TYPES,
    Bookmarks,
    Field,
    Rule,
    compile_css,
    compile_xpath,
)
from artnet.rdf.vocabulary import RDF

_ATTRIBUTE = re.compile(r"(?:data-|aria-|item(?:prop|scope|type)$)|[\w-]+[~|^$*]?=")
_DAY = r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])"
# A constant is written one way, whatever the language of the site.
_CONSTANTS = {
    "integer": (r"-?\d+", "12"),
    "decimal": (r"-?\d+(\.\d+)?", "1.5"),
    "boolean": ("|".join(scalars.FLAGS), "true"),
    "year": (r"\d{4}", "1941"),
    "date": (_DAY, "1941-03-12"),
    "datetime": (_DAY + r"T\d\d:\d\d(:\d\d)?(Z|[+-]\d\d:\d\d)?", "1941-03-12T08:30:00Z"),
    "duration": (r"P(?=.)(\d+[YMWD])*(T(\d+[HMS])+)?", "PT2H22M"),
}
_GROUPS = {"all": (), "then": ("css", "xpath")}
_TEXT_KEYS = ("attr", "without", "split", "regex", "rewrite", "value", "language")
_STRING = re.compile("'[^']*'|\"[^\"]*\"")
_CALL = re.compile(r"(?<![\w.:-])([A-Za-z][\w.-]*(?::[\w-]+)?)\s*\(|\$([\w-]+)")
_NOT_FUNCTIONS = {"and", "or", "div", "mod", "text", "node", "comment", "processing-instruction"}


def read_field(entry: Entry) -> Field:
    """Read a predicate and its rules."""
    try:
        predicate = scalars.key_term(entry)
    except MistakeError:
        read_rules(entry)  # Their mistakes are wanted too.
        raise
    return Field(
        entry.key, predicate, read_rules(entry, "link" if predicate == RDF.type else "text")
    )


def read_rules(entry: Entry, value_type: str = "text") -> tuple[Rule, ...]:
    """Read one rule or a list. ``value_type`` serves for those that have no ``as``."""
    if entry.node.value == []:
        raise MistakeError(f"'{entry.key}' has no rule. Give it one, such as {{css: h1}}.")
    return entry.each(partial(_rule, value_type=value_type))


def read_links(entry: Entry) -> tuple[Rule, ...]:
    """Read rules that find addresses."""
    return read_rules(entry, "link")


def read_bookmarks(entry: Entry) -> Bookmarks:
    """Read where a page lists links with their tags."""
    keys = entry.section("bookmarks")
    return Bookmarks(
        keys.one("each", read_rules, ()),
        keys.one("link", read_links, ()),
        keys.one("tags", read_rules, ()),
    )


def _rule(entry: Entry, value_type: str) -> Rule:
    if entry.is_text:
        return Rule(css=_css(entry), value_type=value_type)
    known = len(entry.document.mistakes)
    keys = entry.section("rule")
    value_type = keys.one("as", partial(scalars.choice, valid=VALUE_TYPES), value_type)
    regex = keys.one("regex", scalars.regex, None)
    rule = Rule(
        css=keys.one("css", _css, None),
        xpath=keys.one("xpath", _xpath, None),
        attr=keys.one("attr", lambda name: name.text().removeprefix("@").lower(), None),
        without=keys.one("without", _css, None),
        split=keys.some("split", lambda separator: separator.text().replace(r"\n", "\n")),
        regex=regex.pattern if regex else None,
        rewrite=keys.one("rewrite", partial(scalars.template, pattern=regex), None)
        if regex
        else None,
        value=keys.one("value", partial(_constant, value_type=value_type), None),
        first=keys.one("first", scalars.flag, False),
        value_type=value_type,
        language=keys.one("language", _language, None),
        required=keys.one("required", scalars.flag, False),
        named=keys.one("named", scalars.flag, False),
        types=keys.some("type", scalars.term),
        fields=keys.named("fields", read_field),
        all=keys.one("all", partial(read_rules, value_type=value_type), ()),
        then=keys.one("then", partial(read_rules, value_type=value_type), ()),
    )
    if len(entry.document.mistakes) == known:
        _check_together(entry, keys, rule)
    return rule


def _check_together(entry: Entry, keys: Section, rule: Rule) -> None:
    """Complain of keys that contradict one another or would have no effect."""
    link = rule.value_type == "link"
    if "css" in keys and "xpath" in keys:
        keys["xpath"].complain("a rule has 'css' or 'xpath'. To try both, list two rules.")
    if group := next((key for key in _GROUPS if key in keys), None):
        for key in keys.keys() - {group, "required", "as", *_GROUPS[group]}:
            keys[key].complain(
                f"'{key}' has no effect beside '{group}'. Put it in the rules there."
            )
        return
    if not keys.keys() & {"css", "xpath", "attr", "regex", "value", "fields"}:
        entry.complain("the rule finds nothing. Give it 'css', 'xpath', 'regex' or 'value'.")
    if "rewrite" in keys and "regex" not in keys:
        keys["rewrite"].complain("'rewrite' needs a 'regex', whose groups it puts together.")
    if rule.named and rule.value_type not in ("text", "link"):
        keys["named"].complain(
            f"a name is text, so 'named' cannot go with 'as: {rule.value_type}'."
        )
    if rule.types and not (link or rule.named or "fields" in keys):
        keys["type"].complain(
            "'type' is the class of a link's target or a nested node. Add 'as: link', 'named' "
            "or 'fields'; a value's datatype is given by 'as'."
        )
    if "fields" in keys and not link:
        for key in keys.keys() & {*_TEXT_KEYS, "as", "named"}:
            keys[key].complain(f"'{key}' has no effect on a nested node. Put it in a field's rule.")


def _language(entry: Entry) -> str:
    return NO_LANGUAGE if entry.text().lower() == NO_LANGUAGE else scalars.language(entry)


def _constant(entry: Entry, value_type: str) -> str:
    text = entry.text()
    if value_type == "link":
        if text.startswith(("/", "mailto:", "tel:")):
            return text
        return str(scalars.term(entry))
    if value_type in _CONSTANTS and not re.fullmatch(_CONSTANTS[value_type][0], text, re.I):
        raise MistakeError(
            f"'{text}' is no constant {value_type}. Write it like {_CONSTANTS[value_type][1]}."
        )
    return text


def _css(entry: Entry) -> str:
    query = entry.code().strip()
    if entry.is_bracketed and _ATTRIBUTE.match(query):
        raise MistakeError(f"YAML reads [{query}] as a list. Put single quotes around it.")
    try:
        compile_css(query)(lxml.html.Element("html"))
    except (SelectorError, etree.XPathError, ValueError) as error:
        advice = " XPath goes under 'xpath'." if query.startswith(("/", "./", "(")) else ""
        raise MistakeError(f"'{query}' is not a CSS selector: {error}.{advice}") from None
    return query


def _xpath(entry: Entry) -> str:
    query = entry.code().strip()
    if re.search("[‘’“”„]", _STRING.sub("", query)):
        raise MistakeError(f"{query} has typographic quotes. Use plain ones.")
    # libxml2 looks up a function or a variable only when some page makes it evaluate one.
    for function, variable in _CALL.findall(_STRING.sub("''", query.replace("::", ":: "))):
        if variable and variable != "url":
            raise MistakeError(f"XPath has no variable '${variable}' here. Did you mean '$url'?")
        if function and function not in _NOT_FUNCTIONS and not _is_function(function):
            raise MistakeError(
                f"XPath 1.0 has no function '{function}'. For patterns, use re:test(., 'regex')."
            )
    try:
        compile_xpath(query)(lxml.html.Element("html"), url="")
    except (etree.XPathError, ValueError, TypeError, re.error) as error:
        advice = " CSS goes under 'css'." if re.match(r"[.#][A-Za-z]", query) else ""
        raise MistakeError(f"'{query}' is not XPath: {error}.{advice}") from None
    return query


def _is_function(name: str) -> bool:
    try:
        compile_xpath(f"{name}()")(lxml.html.Element("html"))
    except (etree.XPathError, TypeError, ValueError) as error:
        return not re.search("Unregistered|Undefined|not found", str(error))
    return True
