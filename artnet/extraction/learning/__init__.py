"""Rules for a network file, learnt from a few pages and the values wanted from them."""

from artnet.extraction.learning.listings.template import RecordTemplate, learn_records
from artnet.extraction.learning.template import Template, learn

__all__ = ["RecordTemplate", "Template", "learn", "learn_records"]
