"""From bytes to text, as the HTML and Encoding standards have it."""

import codecs
import re
from collections.abc import Iterator
from functools import lru_cache

import webencodings

_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# The web means by these names the supersets that browsers decode.
_SUPERSETS = {"gbk": "gb18030", "iso2022_jp": "iso2022_jp_ext"}
_FORCED = "!"
_FIRST_LOOK = 1024
_PRESCAN = 64 * 1024
"""Browsers look at the first bytes, but start again when they meet a later declaration."""
_CHARSET = re.compile(r"""charset\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s;"'][^\s;]*))""", re.IGNORECASE)
_ATTRIBUTE_SOURCE = (
    rb"""[\s/]*+([^\s/>][^\s/>=]*+)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|([^\s>]*+)))?+"""
)
_ATTRIBUTE = re.compile(_ATTRIBUTE_SOURCE)
_MARKUP = re.compile(
    rb"<!(?=--).*?(?:-->|\Z)|<(script|style)[\s>](?P<code>.*?)(?:</\1|\Z)"
    rb"|<(?:(?P<meta>meta)(?=[\s/])|/?[a-z][^\s>]*+)(?P<attributes>(?:%s)*+)[\s/]*+(?P<end>>?)"
    rb"|<[!/?][^>]*+" % re.sub(rb"\((?!\?)", b"(?:", _ATTRIBUTE_SOURCE),
    re.IGNORECASE | re.DOTALL,
)
_XML_DECLARATION = re.compile(rb"""\s*<\?xml[^>]{0,100}encoding\s*=\s*["']([^"']+)""")


def find_codec(body: bytes, content_type: str = "", fallback: str | None = None) -> str:
    """Return the name of the codec for a page's bytes.

    The byte order mark is believed first, then the header, the page's own declaration and
    ``fallback``. With none of them the encoding is guessed. A ``fallback`` that comes from
    :func:`forced` goes before the header.
    """
    for mark, name in _MARKS:
        if body.startswith(mark):
            return name
    if fallback and fallback.endswith(_FORCED) and (codec := codec_for(fallback[:-1])):
        return codec
    if codec := _named_in(content_type) or _declared(body) or codec_for(fallback or ""):
        return codec
    try:
        body.decode()
    except UnicodeDecodeError:
        from artnet.web.guessing import guess_codec

        return guess_codec(body)
    return "utf-8"


def forced(charset: str) -> str:
    """Return a host's ``charset`` in the form that overrules what its server and pages declare."""
    return charset + _FORCED


@lru_cache(maxsize=256)
def codec_for(label: str) -> str | None:
    """Return the Python codec for an encoding's name on the web, or None if there is none."""
    if not label.isascii() or not label.isprintable():
        label = label.strip()
        if not label.isascii() or not label.isprintable():
            return None
    encoding = webencodings.lookup(label)
    if encoding is None:
        try:  # Sites and users also write names such as "latin-2" and "utf_8".
            name = codecs.lookup(label).name if re.fullmatch(r"[\w-]+", label) else ""
        except LookupError:
            return None
        encoding = webencodings.lookup(name.replace("_", "-")) or webencodings.lookup(name)
    if encoding is None or encoding.name == "replacement":
        return None
    if encoding.name == "x-user-defined":
        return "cp1252"
    return _SUPERSETS.get(encoding.codec_info.name, encoding.codec_info.name)


@lru_cache(maxsize=256)
def _named_in(content_type: str) -> str | None:
    found = _CHARSET.search(content_type)
    return codec_for(found[1] or found[2] or (found[3] or "").rstrip(",")) if found else None


def _declared(body: bytes) -> str | None:
    if body.startswith((b"<\0", b"\0<")):
        return "utf-16-le" if body[0] else "utf-16-be"
    declared = (codec for size in (_FIRST_LOOK, _PRESCAN) for codec in _meta_codecs(body[:size]))
    codec = next(filter(None, declared), None)
    if codec is None and (found := _XML_DECLARATION.match(body)):
        codec = codec_for(found[1].decode("latin-1"))
    # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    return "utf-8" if codec and codec.startswith("utf-16") else codec


def _meta_codecs(start: bytes) -> Iterator[str | None]:
    """Yield what each ``<meta>`` declares. One that a script would write counts last."""
    last = start.lower().rfind(b"charset")
    scripts = b""
    for tag in _MARKUP.finditer(start):
        if tag.start() > last:
            break
        if tag["code"]:
            scripts += start[tag.start("code") : min(tag.end("code"), _FIRST_LOOK)]
        elif tag["meta"] and tag["end"]:
            attributes = {
                name.lower(): b"".join(value).decode("latin-1")
                for name, *value in reversed(_ATTRIBUTE.findall(tag["attributes"]))
            }
            if b"charset" in attributes:
                yield codec_for(attributes[b"charset"])
            elif attributes.get(b"http-equiv", "").lower() == "content-type":
                yield _named_in(attributes.get(b"content", "")[:200])
    if scripts:
        yield from _meta_codecs(scripts)
