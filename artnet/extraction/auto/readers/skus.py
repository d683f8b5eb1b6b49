"""The code by which a shop knows a product."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from artnet.extraction.auto.context import Context
from artnet.extraction.auto.evidence import hints as h
from artnet.extraction.auto.evidence.labels import meaning_of
from artnet.extraction.auto.methods import Method
from artnet.extraction.auto.wording import key
from artnet.rdf.terms import Literal
from artnet.rdf.vocabulary import SCHEMA

_CODE = re.compile(r"[#\s]*([A-Za-z0-9](?:[\w./-]{1,38}\w))(?![\w%])")
_SCRIPT_SKU = re.compile(r"""[sS][kK][uU]["']?\s*:\s*["']?([\w./-]{3,40})["',]""")
_NUMBER = re.compile(r"(?<![^\W_])(?:[A-Z]{0,2}\d{5,}|(?=[A-Z]*\d)[A-Z\d]{8,}(?![^\W_]))|\d{6,}")
_METAS = ("product:retailer_item_id", "product:sku", "og:sku", "sku")


def read_sku(context: Context) -> None:
    """Give the product its SKU, unless each of its offers has another."""
    draft, subject = context.draft, context.subject
    offers = draft.linked(subject, SCHEMA.offers)
    of_offers = {v: m for offer in offers for v, m in draft.values(offer, SCHEMA.sku).items()}
    if not context.own(SCHEMA.sku) and len(of_offers) == 1:
        draft.put(subject, SCHEMA.sku, of_offers)
    _tidy(context)
    stated, printed = draft.text(subject, SCHEMA.sku), _labelled_sku(context)
    if stated and printed and key(printed) not in key(stated) and not _is_shown(context, stated):
        # The code that customers order by is the SKU. One that they never see is a database key.
        for value, method in draft.take(subject, SCHEMA.sku).items():
            draft.add(subject, SCHEMA.productID, value, method)
    context.fill(SCHEMA.sku, printed, Method.LABEL)
    if not context.own(SCHEMA.sku) and not of_offers:
        for text, method in _unlabelled(context):
            if code := _code(text):
                context.fill(SCHEMA.sku, code, method)
                return


def _tidy(context: Context) -> None:
    """Leave one SKU, without its label. Microdata takes in the label, and other products' SKUs."""
    for value, method in list(context.draft.take(context.subject, SCHEMA.sku).items())[:1]:
        if isinstance(value, Literal):
            label, _, code = value.text.partition(":")
            context.fill(SCHEMA.sku, code if meaning_of(label) and code else value.text, method)


def _is_shown(context: Context, sku: str) -> bool:
    code, lines = key(sku), context.layout.lines[context.top : context.top + 300]
    return " " not in sku and any(code in key(line.text) for line in lines if line.size < 80)


def _unlabelled(context: Context) -> Iterator[tuple[str, Method]]:
    """Yield texts that may be the code, the most trustworthy first."""
    layout = context.layout
    for value, method in context.own(SCHEMA.productID).items():
        if isinstance(value, Literal):
            yield re.sub(r"^\w+:", "", value.text), method
    yield layout.meta(*_METAS), Method.META
    for box in layout.hinted(h.SKU):
        if -5 < box.first - context.top < 60 and layout.length(box) < 60:
            text = box.element.get("content") or layout.text(box).rpartition(" ")[2]
            yield text.rpartition(":")[2], Method.LAYOUT
    yield context.script.text("sku", "skuid", "productcode", "articlenumber"), Method.SCRIPT
    if len(variants := set(context.script.texts("variants", inner=("sku",)))) == 1:
        yield variants.pop(), Method.SCRIPT
    scripts = [script.text or "" for script in layout.page.tree.iter("script")]
    codes = {_code(code) for text in scripts for code in _SCRIPT_SKU.findall(text)} - {""}
    if len(codes) == 1:
        yield codes.pop(), Method.SCRIPT
    # A long number in the address is the shop's key for the product if the page repeats it.
    repeats = [layout.page.title, context.script.text("id", "productid")]
    repeats += [line.text for line in layout.lines]
    repeats += [box.element.get("value", "") for box in layout.controls]
    address = urlsplit(layout.page.url)
    keys = re.findall(r"(?i)(?:^|&)(?:product|item|p|sku)?_?(?:id|no)=([^&]+)", address.query)
    for number in reversed(_NUMBER.findall(" ".join([address.path, *keys]))):
        if re.search(rf"(?<!\d){number}(?!\d)", "\n".join(repeats)):
            yield number, Method.URL


def _labelled_sku(context: Context) -> str:
    labelled = context.labelled.get("sku")
    return _code(" ".join(labelled.lines(context.layout)[:1])) if labelled else ""


def _code(text: str) -> str:
    found = _CODE.match(text)
    return found[1] if found and re.search(r"\d|^[A-Z]+[-_][A-Z]", found[1]) else ""
