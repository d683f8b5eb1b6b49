"""XML, with its case, namespaces and CDATA intact. Nothing that it names is fetched."""

import re
from collections.abc import Container
from html.entities import html5

from lxml import etree

from artnet.drops import Drop
from artnet.errors import RefusedError

_DECLARATION = re.compile(r"\s*(?:<\?xml[^>]*>)?")
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_AMPERSAND = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)(\w+;)?", re.S
)
_ROOT = re.compile(r"<([\w:.-]+)")


class XmlElement(etree.ElementBase):
    """An element of an XML document, which rules read otherwise than one of HTML."""


_CLASSES = etree.ElementDefaultClassLookup(XmlElement)


def read_xml(text: str, nesting: int, drops: list[Drop]) -> XmlElement:
    """Return the root element. Raise RefusedError for XML that is cut off or past mending."""
    text = _DECLARATION.sub("", text, count=1)
    try:
        root = _parse(text)
    except (etree.XMLSyntaxError, UnicodeEncodeError):
        # Feeds are often written by templates, with bare ampersands and HTML's entities.
        root = _mended(_AMPERSAND.sub(_escaped, _ILLEGAL.sub("", text)), drops)
    if root.xpath(f"boolean({'/*' * (min(nesting, 2047) + 1)})"):
        raise RefusedError("nested too deeply", f"over {nesting:,} elements")
    return root


def xml_text(element: XmlElement, without: Container[object] = ()) -> str:
    """Return an element's text. Children with no text between them get a line each."""
    pieces: list[str] = []
    pending: list[XmlElement | str] = [element]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            pieces.append(node)
            continue
        pieces.append(node.text or "")
        is_mixed = (node.text or "").strip() or any((child.tail or "").strip() for child in node)
        for child in reversed(node):
            pending.append((child.tail or "") if is_mixed else "\n")
            if isinstance(child, XmlElement) and child not in without:
                pending.append(child)
    return "".join(pieces)


def xml_attribute(element: XmlElement, name: str) -> str:
    """Return an attribute by its name in lower case, which may have a prefix as ``xml:lang``."""
    prefix, _, local = name.rpartition(":")
    fitting = [
        (key.startswith("{") != bool(prefix), key.rpartition("}")[2] != local, value)
        for key, value in element.items()
        if key.rpartition("}")[2].lower() in (local, name)
    ]
    return min(fitting)[2] if fitting else ""


def _parse(text: str, *, recover: bool = False) -> XmlElement:
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",
        no_network=True,
        load_dtd=False,
        huge_tree=True,
        collect_ids=False,
        remove_comments=True,
        remove_pis=True,
        recover=recover,
    )
    parser.set_element_class_lookup(_CLASSES)
    root = etree.fromstring(text.encode(), parser)
    if not isinstance(root, XmlElement):
        raise RefusedError("broken XML", "it has no element")
    return root


def _mended(text: str, drops: list[Drop]) -> XmlElement:
    try:
        return _parse(text)
    except etree.XMLSyntaxError as error:
        cause, name = error.msg, _ROOT.search(text)
    # Reading half a document would withdraw the records of the other half.
    if name is None or f"</{name[1]}" not in text[-1000:]:
        raise RefusedError("broken XML", cause)
    drops.append(Drop("mended XML", cause))
    try:
        return _parse(text, recover=True)
    except etree.XMLSyntaxError:
        raise RefusedError("broken XML", cause) from None


def _escaped(found: re.Match[str]) -> str:
    if not found[0].startswith("&"):
        return found[0]
    if letters := html5.get(found[1] or ""):
        return "".join(f"&#{ord(letter)};" for letter in letters)
    return f"&amp;{found[1] or ''}"
