"""The formats of an export, known without loading what writes them."""

from pathlib import Path

from artnet.errors import InputError, nearest

FORMATS = ("nt", "nq", "ttl", "jsonld", "csv", "xlsx", "markdown", "jsonl")
SHEETS = ("csv", "xlsx")
DOCUMENTS = ("markdown", "jsonl")
"""These have a document for each page."""


def check_options(form: str, **chosen: bool) -> None:
    """Refuse the options, given by their flags' names, that mean nothing for a format."""
    for name in (name for name, given in chosen.items() if given):
        flag = f"--{name.replace('_', '-')}"
        if form in DOCUMENTS:
            raise InputError(f"--format {form} writes what each page says. Leave out {flag}.")
        if form in SHEETS and name == "skolemise":
            raise InputError(f"A spreadsheet has nested nodes as columns. Leave out {flag}.")


def format_for(path: str | Path) -> str:
    """Return the format that a file's ending stands for. Standard output, ``-``, is N-Triples."""
    ending = ".nt" if str(path) == "-" else Path(path).suffix.lower()
    if ending == ".md":
        return "markdown"
    if ending[1:] not in FORMATS:
        endings = [f".{form}" for form in FORMATS if ending != ".json" or form != "jsonl"]
        advice = nearest(ending, endings)
        raise InputError(f"{path}: its ending names no format that ArtNet writes. {advice}")
    return ending[1:]
