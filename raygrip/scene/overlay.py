"""The layer that is drawn last."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Overlay:
    """Marks an intangible mesh that is drawn with the panels that are on top, lest they hide it."""
