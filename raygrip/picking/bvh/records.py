"""The scene's arrays, as kernels reach them from its record of addresses."""

import math
from typing import TypeAlias

import numpy as np
from numba import carray
from numpy.typing import NDArray

from raygrip._base.jit import helper
from raygrip.scene.columns import Floats, Rows

from . import layout as at
from .addresses import ANY_LENGTH, pointer
from .algebra import (
    add,
    column,
    cross,
    dot,
    scaled,
    store,
    three,
)

Record: TypeAlias = NDArray[np.int64]


@helper
def floats_at(address: int, width: int) -> Floats:
    return carray(pointer(address), (ANY_LENGTH, width), np.float64)  # type: ignore[no-any-return]


@helper
def rows_at(address: int, width: int) -> Rows:
    return carray(pointer(address), (ANY_LENGTH, width), np.int32)  # type: ignore[no-any-return]


@helper
def record_at(address: int) -> Record:
    return carray(pointer(address), ANY_LENGTH, np.int64)  # type: ignore[no-any-return]


@helper
def record_of(scene: Record, slot: int) -> Record:
    return record_at(scene[at.RECORDS] + slot * at.RECORD_SIZE * 8)


@helper
def frame_of(scene: Record) -> Floats:
    return carray(pointer(scene[at.FRAME]), (2, 3, 4), np.float64)  # type: ignore[no-any-return]


@helper
def limits_of(scene: Record, row: int) -> int:
    return int(record_at(scene[at.LIMITS])[row])


@helper
def load_frame(scene: Record, row: int) -> bool:
    """Work out an instance's two matrices, as few of those that move are ever tested. False on overflow."""
    matrix, size = floats_at(scene[at.MATRICES], 12)[row], (1.0, 1.0, 1.0)
    if rows_at(scene[at.SHAPES], 2)[row, at.SHAPE] < 0:
        size = three(floats_at(scene[at.HALF_SIZES], 3), row, 0)
    forward, inverse = frame_of(scene)[at.FORWARD], frame_of(scene)[at.INVERSE]
    for i in range(3):
        forward[i, 0], forward[i, 1] = matrix[4 * i] * size[0], matrix[4 * i + 1] * size[1]
        forward[i, 2], forward[i, 3] = matrix[4 * i + 2] * size[2], matrix[4 * i + 3]
    x, y, z = column(forward, 0), column(forward, 1), column(forward, 2)
    scale = 1 / dot(x, cross(y, z))
    a, b, c = scaled(cross(y, z), scale), scaled(cross(z, x), scale), scaled(cross(x, y), scale)
    store(inverse, 0, a)
    store(inverse, 1, b)
    store(inverse, 2, c)
    return math.isfinite(dot(add(add(a, b, 1.0), c, 1.0), column(forward, 3)))
