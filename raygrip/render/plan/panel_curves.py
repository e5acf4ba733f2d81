"""What the panels' kernels know of where a panel lies, and what they do for one that is curved."""

import math

from raygrip._base.jit import helper
from raygrip.scene.columns import Floats

CORNER, ACROSS, DOWN, NORMAL, OUT, CURVE, LOW, HIGH, OUTLINE = range(9)
"""The points of a plane, which touches a curved panel at its middle.

`CURVE` holds the radius in pixels, or 0, and the middle's x. `LOW` and `HIGH` hold the least and most x and y
of all that is drawn. The outline is four corners around that, or for a curve the eight of a box. Only a curve
has `OUT`, which is a pixel towards its axis.
"""
POINTS = OUTLINE + 8
COLUMNS = 9
"""A curve is compared with other panels at so many places along its top, and along its bottom."""
COPLANAR = 1e-6


@helper
def outline_curve(planes: Floats, slot: int) -> None:
    """Keep what is drawn within one turn, and write the box around it."""
    radius, middle = planes[slot, CURVE, 0], planes[slot, CURVE, 1]
    first = min(0.0, max(-math.pi, (planes[slot, LOW, 0] - middle) / radius))
    last = max(0.0, min(math.pi, (planes[slot, HIGH, 0] - middle) / radius))
    planes[slot, LOW, 0], planes[slot, HIGH, 0] = middle + first * radius, middle + last * radius
    for c in range(8):
        x = middle + radius * math.sin(min(last, math.pi / 2) if c & 2 else max(first, -math.pi / 2))
        y, z = planes[slot, LOW + (c & 1), 1], radius * (1 - math.cos(max(-first, last))) * (c >> 2)
        for i in range(3):
            planes[slot, OUTLINE + c, i] = _at(planes, slot, x, y, z, i)


@helper
def sample(planes: Floats, slot: int, number: int) -> tuple[float, float, float]:
    """One of twice `COLUMNS` points on the edge of what a panel draws."""
    radius, middle, low = planes[slot, CURVE, 0], planes[slot, CURVE, 1], planes[slot, LOW, 0]
    x = low + (planes[slot, HIGH, 0] - low) * (number >> 1) / (COLUMNS - 1)
    y, z = planes[slot, LOW + (number & 1), 1], 0.0
    if radius:
        angle = (x - middle) / radius
        x, z = middle + radius * math.sin(angle), radius * (1 - math.cos(angle))
    return _at(planes, slot, x, y, z, 0), _at(planes, slot, x, y, z, 1), _at(planes, slot, x, y, z, 2)


@helper
def height_over(planes: Floats, slot: int, point: tuple[float, float, float], sides: Floats) -> float:
    """About how far a point is from a panel, towards the first view's side of it.

    A curve stands for the plane that touches it nearest to the point.
    """
    radius, middle = planes[slot, CURVE, 0], planes[slot, CURVE, 1]
    height = eye = 0.0
    if not radius:
        for i in range(3):
            height += (point[i] - planes[slot, CORNER, i]) * planes[slot, NORMAL, i]
            eye += (sides[0, 4, i] - planes[slot, CORNER, i]) * planes[slot, NORMAL, i]
        return height if eye >= 0 else -height
    x, z, pixel = _from_axis(planes, slot, point)
    if abs(math.sqrt(x * x + z * z) - radius) * pixel < COPLANAR:
        return 0.0
    eye_x, eye_z, _ = _from_axis(planes, slot, (sides[0, 4, 0], sides[0, 4, 1], sides[0, 4, 2]))
    along = min(
        planes[slot, HIGH, 0] - middle, max(planes[slot, LOW, 0] - middle, math.atan2(x, -z) * radius)
    )
    sine, cosine = math.sin(along / radius), math.cos(along / radius)
    height, eye = radius - x * sine + z * cosine, radius - eye_x * sine + eye_z * cosine
    return float(height * pixel if eye >= 0 else -height * pixel)


@helper
def _from_axis(planes: Floats, slot: int, point: tuple[float, float, float]) -> tuple[float, float, float]:
    """A point's pixels across and out from a curve's axis, and the length of a pixel."""
    x = z = volume = square = 0.0
    for i in range(3):
        j, k, offset = (i + 1) % 3, (i + 2) % 3, point[i] - planes[slot, CORNER, i]
        a_j, a_k, d_j, d_k = (
            planes[slot, ACROSS, j],
            planes[slot, ACROSS, k],
            planes[slot, DOWN, j],
            planes[slot, DOWN, k],
        )
        x += offset * (d_j * planes[slot, OUT, k] - d_k * planes[slot, OUT, j])
        z += offset * (a_j * d_k - a_k * d_j)
        volume += planes[slot, OUT, i] * (a_j * d_k - a_k * d_j)
        square += planes[slot, OUT, i] * planes[slot, OUT, i]
    return x / volume - planes[slot, CURVE, 1], z / volume - planes[slot, CURVE, 0], math.sqrt(square)


@helper
def _at(planes: Floats, slot: int, x: float, y: float, z: float, i: int) -> float:
    flat = planes[slot, CORNER, i] + planes[slot, ACROSS, i] * x + planes[slot, DOWN, i] * y
    return float(flat + planes[slot, OUT, i] * z if z else flat)
