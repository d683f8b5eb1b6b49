"""Patterns for a site's addresses, generalised from a few of them."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from artnet.errors import RefusedError
from artnet.extraction.learning.cuts import escaped
from artnet.web.documents import Document
from artnet.web.documents.links import addresses as addresses_in
from artnet.web.page import Page
from artnet.web.urls import normalise, split_origin

_EXTENSION = re.compile(r"\.(html?|php|aspx?|jsp|cgi|cfm|shtml)$")
_PAGE_NUMBER = r"(/p|[/_-](page|strana|seite|pagina)[/_-]?|[/_-])\d+(\.\w+)?/?"
_PLAIN_WORD = re.compile(r"[A-Za-z_-]*")


def entity_patterns(urls: Iterable[str], listed: Collection[str] = ()) -> list[str]:
    """Return a pattern for each shape of address among those of one kind of entity.

    ``listed`` are the addresses that a listing of such entities links to.
    """
    addresses = sorted({split_origin(url)[1] for url in urls}, key=lambda a: (outline(a), a))
    groups = [list(group) for _, group in groupby(addresses, outline)]
    return [_narrowed(_generalised(group), group, listed) for group in groups]


def _narrowed(pattern: str, addresses: Sequence[str], listed: Collection[str]) -> str:
    """Keep a word such as the "sql-" of /sql-select.html, where it is what marks the kind."""
    starts = {re.sub(r"(?<=/)([A-Za-z]+[-_])[^/]+/?$", r"\1", address) for address in addresses}
    word = starts.pop().rpartition("/")[2]
    head, free, tail = pattern.rpartition("/[^/?]+")
    if starts or not free or not re.fullmatch(r"(?!(the|an?)[-_])[a-z]+[-_]", word, re.IGNORECASE):
        return pattern
    narrow = f"{head}/{word}{free[1:]}{tail}"
    if alike := [address for address in listed if re.fullmatch(pattern, address)]:
        shared = sum(bool(re.fullmatch(narrow, address)) for address in alike)
        return narrow if shared > max(len(alike) / 2, 2) else pattern
    return narrow if len(addresses) > 1 and not head else pattern


def outline(address: str) -> tuple[int, tuple[str, ...]]:
    """Return what addresses share if one pattern can cover them: their depth and parameters."""
    segments, parameters = _parts(address)
    return len(segments), tuple(parameters)


def source_patterns(listing: Page, entities: Sequence[str]) -> list[str]:
    """Return patterns for a listing and for the further pages that it links to."""
    address = split_origin(normalise(listing.url))[1]
    path, _, query = address.partition("?")
    whole = re.sub(r"\.\w+$|/$", "", path)
    first = re.sub(r"[/_-]((page|p|strana)[/_-]?\d+|1)$", "", whole)
    stem = f"({re.escape(whole)}|{re.escape(first)})"
    pages = [address]
    # An API's further pages are left to `next`, as its `prev` and `last` would only repeat them.
    for other, is_next in (
        {} if isinstance(listing, Document) else linked_addresses(listing)
    ).items():
        other_path, _, other_query = other.partition("?")
        added = set(other_query.split("&")) - set(query.split("&")) - {""}
        numbered = other_path == path and re.fullmatch(r"[^=&]+=\d+", "&".join(added))
        deeper = other_query == query and re.fullmatch(stem + _PAGE_NUMBER, other_path)
        # In a manual, rel="next" leads from a listing to its first entity.
        numbered_next = is_next and re.match(rf"{stem}[/?._].*\d", other)
        if (numbered or deeper or numbered_next) and not matches(entities, other):
            pages.append(other)
    patterns = list(dict.fromkeys(_paged(page, address) for page in pages))
    if len(patterns) == 2 and patterns[1].startswith(patterns[0]) and address != "/":
        return [f"{patterns[0]}({patterns[1].removeprefix(patterns[0])})?"]
    return patterns


def linked_addresses(page: Page) -> dict[str, bool]:
    """Return the paths on its own host that a page links to, and whether as the next page."""
    origin = split_origin(normalise(page.url))[0]
    found: dict[str, bool] = {}
    if isinstance(page, Document):
        urls = (split_origin(url) for url in addresses_in(page) if url.startswith(origin))
        return {address: False for host, address in urls if host == origin}
    for link in page.tree.xpath("//a[@href] | //link[@href][@rel='next']"):
        try:
            host, address = split_origin(normalise(link.get("href"), page.base_url))
        except RefusedError:
            continue
        if host == origin:
            is_next = "next" in f"{link.get('rel', '')} {link.get('class', '')}".split()
            found[address] = found.get(address, False) or is_next
    return found


def matches(patterns: Iterable[str], address: str) -> bool:
    return any(re.fullmatch(pattern, address) for pattern in patterns)


def _paged(page: str, listing: str) -> str:
    """Return a pattern in which a page's number is free, but not the listing's own numbers."""
    pieces = re.split(r"(?<=[/?&])", page)
    kept = {piece.rstrip("/?&") for piece in re.split(r"(?<=[/?&])", listing)}
    paging = re.compile(r"(page|p|strana|start|offset)=")
    return "".join(
        escaped(piece)
        if piece.rstrip("/?&") in kept and not paging.match(piece)
        else re.sub(r"\d+", lambda _: r"\d+", escaped(piece))
        for piece in pieces
    )


def _parts(address: str) -> tuple[list[str], dict[str, str]]:
    path, _, query = address.partition("?")
    pairs = [pair.partition("=") for pair in query.split("&") if pair]
    # A bare query, as in title.cgi?123, is a value with no name.
    parameters = {
        (name + sign) if sign else "": value if sign else name for name, sign, value in pairs
    }
    return path.rstrip("/").split("/")[1:], parameters


def _generalised(addresses: Sequence[str]) -> str:
    parts = [_parts(address) for address in addresses]
    segments = list(zip(*(segments for segments, _ in parts), strict=True))
    parameters = {name: [values[name] for _, values in parts] for name in parts[0][1]}
    columns = [*segments, *parameters.values()]
    free = [len(set(column)) > 1 or _is_identifier(column[0]) for column in columns]
    if len(addresses) == 1 and columns:
        # One address does not show what varies: its number, or else its end, or a title there.
        last = _EXTENSION.sub("", columns[-1][0])
        free[-1] = free[-1] or not any(free) or bool(re.search("[-_]", last))
    pieces = [
        _any(column, "/?" if number < len(segments) else "&") if loose else escaped(column[0])
        for number, (column, loose) in enumerate(zip(columns, free, strict=True))
    ]
    path = "".join(f"/{piece}" for piece in pieces[: len(segments)])
    slashes = {address.partition("?")[0].endswith("/") for address in addresses}
    path += "/?" if True in slashes and path else "" if path else "/"
    values = zip(parameters, pieces[len(segments) :], strict=True)
    query = "&".join(escaped(name) + value for name, value in values)
    return rf"{path}\?{query}" if query else path


def _is_identifier(text: str) -> bool:
    return not _PLAIN_WORD.fullmatch(_EXTENSION.sub("", text)) and bool(re.search(r"\d|%", text))


def _any(texts: Sequence[str], ends: str) -> str:
    """Return a pattern for one segment or parameter, as narrow as the examples safely allow."""
    endings = {found[0] if (found := _EXTENSION.search(text)) else "" for text in texts}
    ending = endings.pop() if len(endings) == 1 else ""
    stems = [text.removesuffix(ending) for text in texts]
    coded = [re.fullmatch(r"([A-Za-z]{0,8}[-_]?)\d+", stem) for stem in stems]
    prefixes = {found[1] if found else None for found in coded}
    prefix = prefixes.pop() if len(prefixes) == 1 else None
    # "Apollo_13" on its own is a title, and no code.
    if prefix is not None and (len(set(stems)) > 1 or len(prefix) < 3):
        return rf"{prefix}\d+{escaped(ending)}"
    if len(set(stems)) > 1 and all(re.match(r"\d+[-_]", stem) for stem in stems):
        return rf"\d+[^{ends}]*{escaped(ending)}"
    return f"[^{ends}]+{escaped(ending)}"
