"""The templates, in which whatever is put stays text."""

import shlex
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from artnet.text import printable, without_passwords


def address(path: str, /, **parameters: object) -> str:
    """Return one of the explorer's own addresses."""
    given = {name: value for name, value in parameters.items() if value not in (None, "", [], [""])}
    return f"{path}?{urlencode(given, doseq=True, safe=':/', errors='replace')}" if given else path


def is_web(iri: str) -> bool:
    """Whether an IRI may become a link."""
    return iri.startswith(("http://", "https://"))


def _final(value: object) -> object:
    # Escaping leaves in the characters that turn text around, and those that UTF-8 cannot carry.
    return printable(value) if isinstance(value, str) and not hasattr(value, "__html__") else value


_TEMPLATES = Environment(
    loader=PackageLoader("artnet.explorer"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_final,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals["address"] = address
_TEMPLATES.tests["web"] = is_web
_TEMPLATES.filters |= {
    "shell": shlex.quote,
    "number": "{:,}".format,
    "without_passwords": without_passwords,
}


def render(template: str, /, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)
