"""A user's RDF file, parsed with no request to anywhere."""

import re
from pathlib import Path

import pyoxigraph
from pyoxigraph import Quad, RdfFormat

from artnet.errors import InputError
from artnet.files import read_bytes, read_text

_DECLARED = re.compile(rb"<\?xml[^>]*encoding=[\"']((?:iso|windows)[\w-]+)", re.IGNORECASE)
_SCHEMA_CONTEXT = re.compile(r'(?<="@context")(\s*:\s*\[?\s*)"https?://schema\.org/?"')


def read_rdf(path: str | Path, base: str) -> list[Quad]:
    """Read Turtle, TriG, N-Triples, N-Quads, RDF/XML or JSON-LD. The content tells which."""
    text = _text(path)
    if re.match(r"\s*<(?:[?!]|[\w:]+\s)", text):
        # The declaration may name an encoding that the text is no longer in.
        forms, text = [RdfFormat.RDF_XML], re.sub(r"\A(\s*)<\?xml[^>]*>", r"\1", text)
    elif re.match(r'\s*(?:\[\s*)?\{\s*["}]', text):
        forms = [RdfFormat.JSON_LD]
        text = _SCHEMA_CONTEXT.sub(r'\1{"@vocab": "http://schema.org/"}', text)
    else:
        forms = [RdfFormat.TRIG, RdfFormat.N_QUADS]
    errors = []
    for form in forms:
        try:
            return list(pyoxigraph.parse(text, form, base_iri=base))
        except SyntaxError as error:
            errors.append(error)
    furthest = max(errors, key=lambda error: error.lineno or 0)
    place = f"{path}:{furthest.lineno}" if furthest.lineno else path
    cause = re.sub(r"^Parser error[^:]*: ", "", furthest.msg).rstrip(".")
    if "LoadDocumentCallback" in cause:
        cause = "its @context is remote, and ArtNet fetches none"
    raise InputError(
        f"{place}: {cause}. Give Turtle, N-Triples, RDF/XML, or JSON-LD with its context inside."
    )


def _text(path: str | Path) -> str:
    data = read_bytes(path)
    if not (declared := _DECLARED.match(data)):
        return read_text(path)
    try:
        return data.decode(declared[1].decode())
    except (LookupError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: {error}. Save the file as UTF-8.") from error
