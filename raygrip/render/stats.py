"""Counts of what drawing does."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class DrawStats:
    """Counts of what the last frame drew, summed over both eyes and the shadow pass."""

    instances: int = 0
    """The number of meshes, lines and point clouds in or near the view. Each is counted once."""
    draw_calls: int = 0
    """The number of OpenGL draw calls."""
    uploaded_bytes: int = 0
    """The number of bytes sent to the GPU. This includes 288 for each eye's camera."""


class Tally:
    draw_calls = uploaded_bytes = 0


tally = Tally()
"""It only rises. A renderer takes the difference over its frame."""
