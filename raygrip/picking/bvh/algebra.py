"""Vectors as tuples, for kernels."""

import math
from typing import TypeAlias

from raygrip._base.jit import helper
from raygrip.scene.columns import Floats

from . import layout as at

V: TypeAlias = tuple[float, float, float]

MISS = math.inf


@helper
def add(a: V, b: V, times: float) -> V:
    return a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times


@helper
def sub(a: V, b: V) -> V:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@helper
def scaled(a: V, factor: float) -> V:
    return a[0] * factor, a[1] * factor, a[2] * factor


@helper
def dot(a: V, b: V) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@helper
def cross(a: V, b: V) -> V:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@helper
def norm(a: V) -> float:
    return math.sqrt(dot(a, a))


@helper
def square_to(direction: V) -> V:
    """A unit vector at right angles to a unit vector, or to none."""
    x, y, _ = direction
    flat = math.hypot(x, y)
    return (-y / flat, x / flat, 0.0) if flat > 1e-100 else (1.0, 0.0, 0.0)


@helper
def three(table: Floats, row: int, start: int) -> V:
    return table[row, start], table[row, start + 1], table[row, start + 2]


@helper
def store(queue: Floats, place: int, entry: V) -> None:
    queue[place, 0], queue[place, 1], queue[place, 2] = entry


@helper
def column(m: Floats, j: int) -> V:
    return m[0, j], m[1, j], m[2, j]


@helper
def turn(m: Floats, a: V) -> V:
    return dot(three(m, 0, 0), a), dot(three(m, 1, 0), a), dot(three(m, 2, 0), a)


@helper
def turn_transposed(m: Floats, a: V) -> V:
    return dot(column(m, 0), a), dot(column(m, 1), a), dot(column(m, 2), a)


@helper
def move(m: Floats, a: V) -> V:
    return add(turn(m, a), column(m, 3), 1.0)


@helper
def into(frame: Floats, point: V) -> V:
    """A world point in an instance's space. Subtracting first keeps it exact far from the origin."""
    return turn(frame[at.INVERSE], sub(point, column(frame[at.FORWARD], 3)))
