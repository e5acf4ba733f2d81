"""Counts of what drawing does."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class DrawStats:
    """What the last frame drew, for both eyes and the sun together."""

    instances: int = 0
    """The meshes, lines and point clouds that were in view or near it, each counted once."""
    draw_calls: int = 0
    uploaded_bytes: int = 0
    """Sent to the graphics card. Each eye's camera takes 288."""


class Tally:
    draw_calls = uploaded_bytes = 0


tally = Tally()
"""It only rises. A renderer takes the difference over its frame."""
