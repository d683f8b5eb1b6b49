"""What a field is taken to mean before the data has shown how far it can be trusted.

A field is a path of property names without their namespaces, such as ``offers/price``.
"""

import re
from enum import Enum, auto
from functools import lru_cache

NAME = "name"
RECORD = "*"
"""The field that holds the words of all the others."""


class Role(Enum):
    """Fields of one role start from the same weights."""

    NAME = auto()
    IDENTIFIER = auto()
    """Names one thing wherever it is met."""
    CONTACT = auto()
    """Is rarely shared, but changes, or has several right values."""
    POSITION = auto()
    """Tells the members of a series apart."""
    BIRTH = auto()
    DATE = auto()
    COORDINATE = auto()
    CATEGORY = auto()
    """Has few values, so that agreement says little."""
    PROSE = auto()
    REFERENCE = auto()
    """An address or a site's own number: agreement says much, and disagreement nothing."""
    LOCAL = auto()
    """Belongs to one site or one moment, and says little either way."""
    OTHER = auto()


_ROLES = {
    Role.REFERENCE: r"url|homepage|sameas|sku|offers/sku|identifier|productid",
    Role.LOCAL: r"(.*/)?(url|image|logo|thumbnail.*|identifier|sameas|datemodified"
    r"|mainentityofpage|availability|pricevaliduntil|relevance)"
    r"|(aggregaterating|review|comment|interactionstatistic|image|offers/seller)(/.*)?",
    Role.IDENTIFIER: r"gtin\d*|isbn\d*|doi|mpn|isrccode|iswccode|leicode|vatid|taxid|duns|orcid",
    Role.CONTACT: r"(.*/)?(telephone|phone|faxnumber|email|mbox|streetaddress)",
    Role.POSITION: r"(.*/)?((episode|season|issue|volume|track|clip)number|bookedition|version)",
    Role.BIRTH: r"birthdate|deathdate|birthday",
    Role.DATE: r".*(date[^/]*|year|issued|created)",
    Role.COORDINATE: r"(.*/)?(latitude|longitude|lat|long)",
    Role.CATEGORY: r"(.*/)?(genre|category|keywords|subject|inlanguage|language|.*country.*"
    r"|nationality|gender|jobtitle|hasoccupation|.*currency|pricerange|servescuisine|brand"
    r"|manufacturer|publisher|recordlabel|bookformat|contentrating|itemcondition|color|unit.*"
    r"|addressregion|addresslocality|industry|honorific.*)",
    Role.PROSE: r"(.*/)?(description|abstract|articlebody|text|comment)",
}


@lru_cache(maxsize=4096)
def role_of(field: str) -> Role:
    if field == NAME:
        return Role.NAME
    found = (role for role, names in _ROLES.items() if re.fullmatch(names, field, re.IGNORECASE))
    return next(found, Role.OTHER)
