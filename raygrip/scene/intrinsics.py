"""What a pinhole camera's calibration says."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from raygrip._base import checks

from .texture import MAX_SIDE


class Pinhole(NamedTuple):
    """In pixels, from the middle of the top left one, as OpenCV and ROS have it."""

    fx: float
    fy: float
    cx: float
    cy: float


def as_pinhole(intrinsics: ArrayLike) -> Pinhole:
    wanted = "Intrinsics are a 3x3 camera matrix, or (fx, fy, cx, cy) in pixels"
    try:
        values = np.array(intrinsics, np.float64)
    except (TypeError, ValueError):
        raise TypeError(f"{wanted}, not {intrinsics!r:.80}.") from None
    if values.shape in ((3, 3), (9,)):
        matrix = values.reshape(3, 3)
        if not np.allclose(matrix.flat[[1, 3, 6, 7, 8]], (0, 0, 0, 0, 1), atol=1e-6):
            raise ValueError(
                f"A camera matrix is [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], not {matrix.tolist()}. "
                "Transpose it, or pass (fx, fy, cx, cy)."
            )
        values = matrix.flat[[0, 4, 2, 5]]
    if values.shape != (4,):
        raise ValueError(f"{wanted}, not an array of the shape {values.shape}.")
    fx, fy, cx, cy = values.tolist()
    return Pinhole(
        checks.positive(fx, "fx"), checks.positive(fy, "fy"), checks.number(cx, "cx"), checks.number(cy, "cy")
    )


def as_resolution(resolution: Sequence[int]) -> tuple[int, int]:
    if np.shape(resolution) != (2,):
        raise TypeError(f"A camera's resolution is (width, height), not {resolution!r:.80}.")
    width, height = (checks.count(side, "A side of a camera's resolution", 1) for side in resolution)
    checks.number(max(width, height), "A side of a camera's resolution", 1, MAX_SIDE)
    return width, height
