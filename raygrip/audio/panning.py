"""How loud a place is in each ear."""

import math

import numpy as np
from numpy.typing import NDArray

from raygrip.scene import Vec3

from .mixer import SILENCE, Gains

FULL_VOLUME_DISTANCE = 1.0
HEAD_RADIUS = 0.1
"""Inside it a sound moves to the middle, where it would otherwise flip from ear to ear."""
WIDTH = 0.8
"""Below 1 the far ear still hears a little, as real ones do."""


def gains_at(source: Vec3, to_ears: NDArray[np.float64]) -> Gains:
    """Left and right: of equal power in all directions, and falling in proportion to distance."""
    with np.errstate(all="ignore"):
        offset = Vec3(*(to_ears[:3] @ (*source, 1)).tolist())
    distance = offset.length
    if not math.isfinite(distance):
        return SILENCE
    angle = (1 + WIDTH * offset.x / max(distance, HEAD_RADIUS)) * math.pi / 4
    loudness = FULL_VOLUME_DISTANCE / max(distance, FULL_VOLUME_DISTANCE)
    return loudness * math.cos(angle), loudness * math.sin(angle)
