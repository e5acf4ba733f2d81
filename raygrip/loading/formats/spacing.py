"""How far apart the points of a cloud lie."""

from __future__ import annotations

import numpy as np

from raygrip._base.jit import kernel
from raygrip.scene import arrays
from raygrip.scene.columns import Floats

SAMPLES = 48
NEIGHBOURS = 4
"""The fourth nearest is about one spacing away, in a grid and in a random scatter alike."""


def spacing(points: Floats) -> float:
    """The typical distance between neighbours, or infinity without any. Outliers and twins do not count."""
    finite = np.flatnonzero(arrays.is_finite(points))
    if not len(finite):
        return np.inf
    samples = points[np.random.default_rng(0).choice(finite, SAMPLES)]
    nearest = np.full((SAMPLES, NEIGHBOURS), np.inf)
    _find_nearest(points, samples, nearest)
    return float(np.sqrt(np.sort(nearest[:, -1])[SAMPLES // 2]))


@kernel("void(Array(float64, 2, 'C', readonly=True), float64[:, ::1], float64[:, ::1])", nogil=True)
def _find_nearest(points: Floats, samples: Floats, nearest: Floats) -> None:
    """Keep the smallest squared distances from each sample, in order."""
    for point in range(len(points)):
        x, y, z = points[point, 0], points[point, 1], points[point, 2]
        for sample in range(SAMPLES):
            squared = (x - samples[sample, 0]) ** 2 + (y - samples[sample, 1]) ** 2
            squared += (z - samples[sample, 2]) ** 2
            if squared < nearest[sample, NEIGHBOURS - 1] and squared > 0:
                rank = NEIGHBOURS - 1
                while rank and nearest[sample, rank - 1] > squared:
                    nearest[sample, rank] = nearest[sample, rank - 1]
                    rank -= 1
                nearest[sample, rank] = squared
