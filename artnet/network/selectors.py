"""Checking the CSS, XPath and JMESPath in a network file before any page is fetched."""

import re

import jmespath
import lxml.html
from cssselect import SelectorError
from jmespath.exceptions import JMESPathError
from jmespath.functions import Functions
from lxml import etree

from artnet.errors import nearest
from artnet.network.document import Entry, MistakeError
from artnet.network.rules import (
    Rule,
    compile_xpath,
)

_ATTRIBUTE = re.compile(r"(?:data-|aria-|item(?:prop|scope|type)$)|[\w-]+[~|^$*]?=")
_JSON_FUNCTIONS = Functions.FUNCTION_TABLE.keys()
_STRING = re.compile("'[^']*'|\"[^\"]*\"")
_CALL = re.compile(r"(?<![\w.:-])([A-Za-z][\w.-]*(?::[\w-]+)?)\s*\(|\$([\w-]+)")
_NOT_FUNCTIONS = {"and", "or", "div", "mod", "text", "node", "comment", "processing-instruction"}


def read_css(entry: Entry) -> str:
    """Read a CSS selector."""
    query = entry.code().strip()
    if entry.is_bracketed and _ATTRIBUTE.match(query):
        raise MistakeError(f"YAML reads [{query}] as a list. Put single quotes around it.")
    try:
        _try(Rule(css=query))
    except (SelectorError, etree.XPathError, ValueError) as error:
        advice = " XPath goes under 'xpath'." if query.startswith(("/", "./", "(")) else ""
        raise MistakeError(f"'{query}' is not a CSS selector: {error}.{advice}") from None
    return query


def read_xpath(entry: Entry) -> str:
    """Read an XPath expression."""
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
        _try(Rule(xpath=query))
    except (etree.XPathError, ValueError, TypeError, re.error) as error:
        advice = " CSS goes under 'css'." if re.match(r"[.#][A-Za-z]", query) else ""
        raise MistakeError(f"'{query}' is not XPath: {error}.{advice}") from None
    return query


def _try(rule: Rule) -> None:
    """Run a selector once, which raises what compiling it alone does not."""
    if rule.selector is not None:
        rule.selector(lxml.html.Element("html"), url="")


def _is_function(name: str) -> bool:
    try:
        compile_xpath(f"{name}()")(lxml.html.Element("html"))
    except (etree.XPathError, TypeError, ValueError) as error:
        return not re.search("Unregistered|Undefined|not found", str(error))
    return True


def read_jmespath(entry: Entry) -> str:
    """Read a JMESPath expression."""
    query = entry.code().strip()
    try:
        pending = [jmespath.compile(query).parsed]
    except (JMESPathError, RecursionError) as error:
        if query.startswith("$"):
            advice = "Leave out JSONPath's '$.'."
        else:
            advice = (
                """Put a name with spaces, signs or accents in double quotes: '"Unit price"'."""
            )
        cause = str(error).partition("\n")[0].removesuffix(":").removesuffix(", for expression")
        raise MistakeError(f"'{query}' is not JMESPath: {cause}. {advice}") from None
    while pending:  # The library looks a function up only when it is called.
        node = pending.pop()
        pending += (child for child in node["children"] if isinstance(child, dict))
        if node["type"] == "function_expression" and node["value"] not in _JSON_FUNCTIONS:
            advice = nearest(node["value"], _JSON_FUNCTIONS)
            raise MistakeError(f"JMESPath has no function '{node['value']}'. {advice}")
    return query
