"""What a rule reads in one thing that it has selected: an element, or a JSON value."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import cast

from lxml.html import HtmlElement

from artnet.extraction.values.numbers import write_decimal
from artnet.network.rules import IDENTIFIER, Rule
from artnet.web.documents import Document
from artnet.web.documents.links import xml_link
from artnet.web.documents.xml_tree import XmlElement, xml_attribute, xml_text
from artnet.web.images import image_address
from artnet.web.visibility import visible_lines, visible_text

_VALUE_ATTRIBUTES = {"meta": "content", "img": "alt", "input": "value"}
_TYPED_ATTRIBUTES = {"time": "datetime", "data": "value", "meter": "value"}
_NUMERIC = ("integer", "decimal", "money")
_ADDRESS = re.compile(r"(?:https?:/)?/\S+")
_TIMESTAMP = re.compile(r"\d{9,}")
_THREE_PLACES = re.compile(r"-?\d+\.\d{3}")


@dataclass(frozen=True, slots=True)
class Data:
    """A JSON value that rules are run on."""

    value: object
    document: Document | None = None
    """The document, if this is all of it."""


def content(node: HtmlElement | XmlElement | Data, rule: Rule) -> str:
    """Return the text that a rule's ``split`` and ``regex`` work on."""
    if isinstance(node, Data):
        return node.document.html if node.document else _scalar_text(node.value)
    if isinstance(node, XmlElement):
        return _xml_content(node, rule)
    if rule.attr is not None:
        return node.get(rule.attr, "")
    if rule.value_type != "text" and (exact := _typed_content(node, rule)) is not None:
        return exact
    if node.tag in _VALUE_ATTRIBUTES:
        return node.get(_VALUE_ATTRIBUTES[str(node.tag)], "")
    return _shown_text(node, rule)


def source_text(node: HtmlElement | XmlElement, rule: Rule) -> str:
    """Return the text in which a rule looks for JSON, with its white space as it was written."""
    if isinstance(node, XmlElement):
        return xml_attribute(node, rule.attr) if rule.attr else xml_text(node)
    attribute = rule.attr or _VALUE_ATTRIBUTES.get(str(node.tag))
    return node.get(attribute, "") if attribute else "".join(node.itertext())


def address_of(node: object) -> str:
    """Return the address in an HTML element's ``href`` or ``src``, or in the first link in it."""
    if node is None or isinstance(node, XmlElement):
        return ""
    element = cast(HtmlElement, node)
    if address := _own_address(element):
        return address
    return next((a.get("href", "") for a in element.iter("a") if a.get("href") is not None), "")


def link_text(element: HtmlElement | XmlElement, rule: Rule) -> str:
    """Return what a link calls its target: its text, or else what stands in for its image."""
    if isinstance(element, XmlElement):
        text = " ".join(xml_text(element).split())
        return element.get("title", "") or ("" if text == xml_link(element) else text)
    images = (image.get("alt", "") for image in element.iter("img"))
    return " ".join((_shown_text(element, rule) or " ".join(images)).split())


def unambiguous(text: str) -> str:
    """Mark the point in a machine's ``1.250`` as no thousands mark, whatever the language."""
    return f"{text}0" if _THREE_PLACES.fullmatch(text) else text


def _scalar_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, int):
        return str(value).lower()
    if isinstance(value, float | Decimal) and (number := Decimal(str(value))).is_finite():
        return write_decimal(number)
    return ""


def _xml_content(element: XmlElement, rule: Rule) -> str:
    if rule.attr is not None:
        return xml_attribute(element, rule.attr)
    if _wants_address(rule):
        return xml_link(element)
    unwanted = rule.xml_unwanted(cast(HtmlElement, element)) if rule.xml_unwanted else ()
    return xml_text(element, set(unwanted))


def _wants_address(rule: Rule) -> bool:
    """A template takes an element's text, unless a regex is to cut its value from the link."""
    is_link = rule.value_type in ("link", IDENTIFIER) and rule.value is None
    return is_link and (rule.template is None or rule.regex is not None)


def _typed_content(element: HtmlElement, rule: Rule) -> str | None:
    """Return a link's address, or a typed value as an attribute gives it. None leaves the text."""
    if _wants_address(rule):
        if address := _own_address(element) if rule.regex else address_of(element):
            return address
        if rule.regex or element.tag == "meta" or rule.value_type == IDENTIFIER:
            return None
        # Words are no address, though they would resolve as one.
        return text if _ADDRESS.fullmatch(text := visible_text(element)) else ""
    if rule.regex or rule.template:
        return None
    time = next(element.iter("time"), None)
    if time is not None and visible_text(time) == visible_text(element):
        element = time
    exact: str = element.get(_TYPED_ATTRIBUTES.get(str(element.tag), "content"), "")
    # The attribute of a price leaves out its currency.
    if rule.value_type == "money" and element.tag != "meta" and visible_text(element):
        return None
    if not exact or (element.tag == "time" and _TIMESTAMP.fullmatch(exact)):
        return None
    return unambiguous(exact) if rule.value_type in ("decimal", "money") else exact


def _own_address(element: HtmlElement) -> str:
    return element.get("href") or image_address(element)


def _shown_text(element: HtmlElement, rule: Rule) -> str:
    """Return an element's text, without what the rule leaves out, with a line for each block."""
    unwanted = set(rule.unwanted(element)) if rule.unwanted else ()
    return "\n".join(visible_lines(element, unwanted, numeric=rule.value_type in _NUMERIC))
