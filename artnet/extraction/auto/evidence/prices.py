"""The price at which a page offers its main item, among all the amounts that it shows."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from artnet.errors import RefusedError
from artnet.extraction.auto.evidence import hints as h
from artnet.extraction.auto.evidence.layout import Box, Layout, Line
from artnet.extraction.values import read_money
from artnet.extraction.values.money import Money

_SIGNS = r"[$€£¥￥₹₽₺₪₩₴₫฿₱₦]|[A-Z]{1,2} ?\$"
_WORDS = (
    r"EUR|USD|GBP|CHF|CZK|PLN|SEK|NOK|DKK|HUF|RON|BGN|RUB|UAH|TRY|CAD|AUD|NZD|INR|JPY|CNY"
    r"|BRL|MXN|ZAR|AED|SAR|PKR|Kč|zł|[Kk]r\.?|Ft|[Ll]ei|TL|Rs\.?|Rp\.?|RM|Fr\.|kn"
    r"|лв\.?|руб\.?|грн\.?|р\.|[Ee]uros?"
)
_UNIT = rf"(?:{_SIGNS}|(?<![^\W\d])(?:{_WORDS})(?![^\W\d]))"
_AMOUNT = r"\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d\d?)?(?!\d)|\d+(?:[.,]\d+)*"
_MONEY = re.compile(
    rf"{_UNIT} ?(?:{_AMOUNT})"
    rf"|(?:{_AMOUNT})(?:[.,][-–])?(?! {_UNIT}\d) ?(?:{_UNIT}|[円元원])|\d+,[-–]"
)
_BARE = re.compile(rf"\D{{0,20}}?({_AMOUNT})\D{{0,12}}")
_NOT_THE_PRICE = re.compile(
    r"\b(?:was|rrp|msrp|uvp|list|retail|regular|original|save|savings?|off|shipping|delivery"
    r"|postage|over|orders?|statt|sparen?|versand\w*|livraison|économi\w+|au lieu|envío|antes"
    r"|ahorr\w+|spedizione|month\w*|mo|monat\w*|mois|credit|coupon|voucher|doprava"
    r"|ušetříte|dostawa)\b|每期|分期|原價|原价|定價|送料|배송비|정가",
    re.IGNORECASE,
)
_DIGIT = re.compile(r"\d")
_CENTS = re.compile(r"\s*\d\d\s*(?:\D{1,3})?$")


class Price(NamedTuple):
    """An amount of money on the page."""

    amount: str
    currency: str | None
    line: Line
    zone: int
    is_doubtful: bool
    """It is struck out, or the words beside it make it a former price, a saving or a fee."""

    def score(self, top: int) -> float:
        """Return how likely this is the price of the item whose title is on line ``top``."""
        gap = self.line.index - top
        return (
            2.0 * bool(self.zone & h.PRICE)
            + bool(self.currency)
            + (self.line.size < 30)
            - 3.5 * self.is_doubtful
            - 2.5 * (self.line.linked > 0.5)
            - float(1 - 0.15 * gap if gap < 0 else 0.4 * gap**0.5)
        )


def prices_in(layout: Layout, lines: list[Line], language: str | None) -> Iterator[Price]:
    """Yield the amounts with a currency, and the bare numbers in elements named as prices."""
    for line in lines:
        if line.size > 150 or not _DIGIT.search(line.text):
            continue
        if not (line.zone & h.PRICE or _MONEY.search(line.text)):
            continue
        text, owners = _spelt(layout, line)
        spans = [each.span() for each in _MONEY.finditer(text)]
        if not spans and (bare := _BARE.fullmatch(text)) and "%" not in text:
            spans = [bare.span(1)] if line.zone & h.PRICE else []
        previous = 0
        for start, end in spans:
            before = text[max(previous, start - 30) : start]
            after = text[end : end + 12] if len(spans) == 1 else ""
            owner = next(owners[i] for i in range(start, end) if text[i].isdigit())
            is_doubtful = _is_former(owner) or bool(_NOT_THE_PRICE.search(f"{before} {after}"))
            previous = end
            if (money := _money(text[start:end], language)) and float(money.amount) > 0:
                yield Price(*money, line, owner.zone, is_doubtful)


def _money(text: str, language: str | None) -> Money | None:
    # Beside a currency, three digits after a mark are thousands in any language.
    plain = re.sub(r"(?<=\d)[.,](?=\d{3}(?!\d))", "", text) if _MONEY.match(text) else text
    try:
        return read_money(text if re.search(r"(?<![\d.,])0[.,]", text) else plain, language)
    except RefusedError:
        return None


def _is_former(box: Box) -> bool:
    near = islice(box.ancestors(), 3)
    return any(
        each.hints & h.FORMER or "line-through" in each.element.get("style", "")
        for each in near
        if each.last - each.first < 3
    )


def _spelt(layout: Layout, line: Line) -> tuple[str, list[Box]]:
    """Return a line with a point before raised cents, and the element of each character."""
    text = ""
    owners: list[Box] = []
    for index in range(line.start, line.end):
        piece, owner = re.sub(r"\s+", " ", layout.pieces[index]), layout.owners[index]
        if text.endswith(" ") or not text:
            piece = piece.lstrip()
        if re.search(r"(?<![.,\d])\d+(?:[.,]\d{3})* ?$", text) and _CENTS.match(piece):
            text = text.rstrip()
            del owners[len(text) :]
            piece = ("," if re.search(r"\.\d{3}$", text) else ".") + piece.lstrip()
        elif text[-1:].isdigit() and piece[:1].isdigit():
            piece = f" | {piece}"
        text += piece
        owners += [owner] * len(piece)
    return text.rstrip(), owners
