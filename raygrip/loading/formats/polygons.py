"""Cuts polygons into triangles."""

from __future__ import annotations

import numpy as np

from raygrip._base.jit import helper, kernel, wide
from raygrip.scene.columns import Floats

from ..model_file import check_limits
from .number_parser import Ints


def triangulate(vertices: Floats, corners: Ints, sizes: Ints) -> Ints:
    """Rows of three places in `corners`, which holds the checked vertex indices of polygons end to end."""
    count = int(np.maximum(sizes - 2, 0).sum())
    check_limits(triangles=count)
    triangles, longest = np.empty((count, 3), np.int64), int(sizes.max(initial=0))
    flat, following = np.empty((longest, 2)), np.empty(longest, np.int64)
    vertices = np.ascontiguousarray(vertices, np.float64)
    _clip_ears(
        vertices, np.ascontiguousarray(corners), np.ascontiguousarray(sizes), flat, following, triangles
    )
    return triangles


@helper
def _flatten(vertices: Floats, corners: Ints, first: int, size: int, flat: Floats) -> None:
    """Project a polygon along the axis that shows most of it, so that it runs counter-clockwise."""
    origin = corners[first]
    best, largest = 0, 0.0
    for axis in range(3):
        u, v, area = axis, (axis + 1) % 3, 0.0
        for corner in range(first + 1, first + size - 1):
            a, b = corners[corner], corners[corner + 1]
            area += (vertices[a, u] - vertices[origin, u]) * (vertices[b, v] - vertices[origin, v])
            area -= (vertices[a, v] - vertices[origin, v]) * (vertices[b, u] - vertices[origin, u])
        if abs(area) > abs(largest):
            best, largest = axis, area
    for corner in range(size):
        flat[corner, 0] = vertices[corners[first + corner], best] * (-1 if largest < 0 else 1)
        flat[corner, 1] = vertices[corners[first + corner], (best + 1) % 3]


@helper
def _turn(flat: Floats, a: int, b: int, c: int) -> float:
    left: float = (flat[b, 0] - flat[a, 0]) * (flat[c, 1] - flat[a, 1])
    right: float = (flat[b, 1] - flat[a, 1]) * (flat[c, 0] - flat[a, 0])
    return left - right


@helper
def _is_ear(flat: Floats, following: Ints, a: int, b: int, c: int) -> bool:
    if _turn(flat, a, b, c) <= 0:
        return False
    other = following[c]
    while other != a:
        ab, bc, ca = _turn(flat, a, b, other), _turn(flat, b, c, other), _turn(flat, c, a, other)
        if ab > 0 and bc > 0 and ca >= 0:
            return False
        other = following[other]
    return True


@kernel(
    "void(float64[:, ::1], int64[::1], int64[::1], float64[:, ::1], int64[::1], int64[:, ::1])", nogil=True
)
def _clip_ears(
    vertices: Floats, corners: Ints, sizes: Ints, flat: Floats, following: Ints, triangles: Ints
) -> None:
    """A convex polygon comes out as a fan from its first corner."""
    first = count = 0
    for size in sizes:
        if size > 3:
            _flatten(vertices, corners, first, size, flat)
        for corner in range(size):
            following[corner] = (corner + 1) % size
        a, left, misses = wide(0), size, 0
        while left >= 3:
            b = following[a]
            c = following[b]
            if left == 3 or misses > left or _is_ear(flat, following, a, b, c):
                for place, corner in enumerate((a, b, c)):
                    triangles[count, place] = first + corner
                following[a] = c
                count, left = count + 1, left - 1
                if misses <= left + 1:  # or it crosses itself and has no ears, so the rest is a fan
                    misses = 0
            else:
                a, misses = b, misses + 1
        first += size
