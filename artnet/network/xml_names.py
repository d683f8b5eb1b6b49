"""XPath for XML documents, in which a name matches as the document spells it.

In plain XPath ``title`` misses an Atom feed's titles, which are in its default namespace, and
``dc:creator`` needs a declaration. People write both, having read them in the document.
"""

import re
from collections.abc import Iterator, Mapping

_NAME = r"[^\W\d][\w.\-\u00b7]*"
_TOKEN = re.compile(
    rf"""'[^']*'|"[^"]*"|\${_NAME}|[\d.]+|::|(?P<name>{_NAME}(?::(?:{_NAME}|\*))?)|\S"""
)
_BEFORE_OPERAND = frozenset(("", "::", "!", *"@([,/|+-=<>"))
_CALL_OR_AXIS = re.compile(r"\s*(?:\(|::)")


def prefixes_in(xpath: str) -> set[str]:
    """Return the prefixes of the element and attribute names in an expression."""
    return {name[0].partition(":")[0] for name in _name_tests(xpath) if ":" in name[0]}


def by_spelling(xpath: str, declared: Mapping[str, str]) -> str:
    """Rewrite each name to match its spelling. One with a ``declared`` prefix also matches its
    namespace, whichever prefix the document gives that.
    """
    pieces, end = [], 0
    for name in _name_tests(xpath):
        prefix, colon, local = name[0].partition(":")
        test = f"starts-with(name(), '{prefix}:')" if local == "*" else f"name() = '{name[0]}'"
        if colon and prefix in declared:
            same = "" if local == "*" else f"local-name() = '{local}' and "
            test += f' or ({same}namespace-uri() = "{declared[prefix]}")'
        pieces += [xpath[end : name.start()], f"*[{test}]"]
        end = name.end()
    return "".join(pieces) + xpath[end:]


def _name_tests(xpath: str) -> Iterator[re.Match[str]]:
    """Yield the names that are no operator, function or axis (XPath 1.0, section 3.7)."""
    operand_next = True
    for token in _TOKEN.finditer(xpath):
        if token["name"] or token[0] == "*":
            if operand_next and token["name"] and not _CALL_OR_AXIS.match(xpath, token.end()):
                yield token
            operand_next = not operand_next
        else:
            operand_next = token[0] in _BEFORE_OPERAND
