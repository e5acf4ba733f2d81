"""The kernel that turns a glyph's picture into a signed distance field."""

import math

import numpy as np
from numpy.typing import NDArray

from raygrip._base.jit import helper, kernel

Image = NDArray[np.uint8]


@helper
def _stamp(nearest: NDArray[np.float64], x: float, y: float, spread: int) -> None:
    """Let the texels around a point of the outline know of it."""
    for row in range(max(0, int(y) - spread), min(nearest.shape[0], int(y) + spread + 2)):
        for column in range(max(0, int(x) - spread), min(nearest.shape[1], int(x) + spread + 2)):
            nearest[row, column] = min(nearest[row, column], (column - x) ** 2 + (row - y) ** 2)


@kernel("void(u1[:, ::1], i8, i8, u1[:, ::1])")
def distance_field(coverage: Image, oversampling: int, spread: int, field: Image) -> None:
    """The picture is an odd number of times finer. In `field`, 0 and 255 are `spread` texels out and in."""
    nearest = np.full(field.shape, float(spread * spread))
    middle = oversampling // 2
    for row in range(coverage.shape[0] - 1):
        for column in range(coverage.shape[1] - 1):
            here = coverage[row, column] - 127.5
            for down in range(2):
                beside = coverage[row + down, column + 1 - down] - 127.5
                if here * beside < 0:
                    crossing = here / (here - beside)
                    x, y = column + crossing * (1 - down) - middle, row + crossing * down - middle
                    _stamp(nearest, x / oversampling, y / oversampling, spread)
    for row in range(field.shape[0]):
        for column in range(field.shape[1]):
            inside = coverage[row * oversampling + middle, column * oversampling + middle] > 127
            distance = math.sqrt(nearest[row, column]) / spread
            field[row, column] = round(127.5 + 127.5 * (distance if inside else -distance))
