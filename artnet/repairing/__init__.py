"""Mending a network file after a redesign, from the values that the store remembers."""

from artnet.repairing.networks import repair
from artnet.repairing.outcomes import FieldRepair, Outcome, Repair

__all__ = ["FieldRepair", "Outcome", "Repair", "repair"]
