"""The ways in which automatic reading finds a statement."""

from enum import StrEnum


class Method(StrEnum):
    """How a statement was found. The store keeps the value, so a value never changes."""

    JSON_LD = "json-ld"
    MICRODATA = "microdata"
    RDFA = "rdfa"
    OPENGRAPH = "opengraph"
    DUBLIN_CORE = "dublin-core"
    MICROFORMATS = "microformats"
    CITATIONS = "citations"
    META = "meta"
    """A ``<meta>`` element of no formal vocabulary, or the page's declared language."""
    SCRIPT = "guessed:script"
    """JSON that the page keeps for its own scripts, such as ``__NEXT_DATA__``."""
    LABEL = "guessed:label"
    """A value beside a label, as in an infobox or a "Director: ..." line."""
    LAYOUT = "guessed:layout"
    """Visible text, chosen by its place, markup and wording."""
    LISTING = "guessed:listing"
    """One of a run of like elements."""
    URL = "guessed:url"
    """A date or a product's number in the page's address."""
    SUM = "guessed:sum"
    """A recipe's total time, added up from its parts."""
