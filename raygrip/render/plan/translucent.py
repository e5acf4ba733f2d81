"""Puts translucent meshes, lines and clouds in order, among the translucent panels."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from raygrip.scene.columns import Floats, Rows

from .blend_order import RADIUS, ROW, WANTED
from .drawables import Drawables
from .panel_kernels import fit_between

MOST_PAIRS, FEWEST_LARGE = 128 * 128, 4
"""Where there are more pairs, only the largest things are compared with all others."""
MOST_VERTICES = 4096
"""That are looked at to tell how round a thing is."""

_PLACES: Rows = np.arange(128, dtype=np.int32)


def interleave(
    drawables: Drawables, rows: Rows, order: Rows, planes: Floats, windows: Floats, sides: Floats
) -> list[tuple[int, Rows]]:
    """Groups of these rows, from far to near, each with the number of the panels in `order` to draw first.

    Groups are joined wherever that takes no mesh past a panel that it overlaps.
    """
    spheres, count = drawables.spheres, len(rows)
    if not len(order) and (count == 1 or drawables.slight.issuperset(rows.tolist())):
        return [(0, rows)]  # so that a machine's first start does not wait for the kernel
    away = spheres[rows, :3] - sides[0, 4, :3]
    by_centre = rows[(-np.add.reduce(away * away, axis=1)).argsort(kind="stable")]
    large = _PLACES[:count]
    if count > len(_PLACES):
        most = max(FEWEST_LARGE, MOST_PAIRS // count)
        large = np.sort(spheres[by_centre, 3].argpartition(-most)[-most:]).astype(np.int32)
    gaps, room = np.empty(count, np.int32), np.empty((len(order) + 1, 2), np.int32)
    things, work = np.empty((count + 1 + len(sides), RADIUS + 1)), np.empty((count, ROW + 1), np.int32)
    shapes = drawables.table.matrices, drawables.slot, drawables.slots.bounds, drawables.roundness
    while fit_between(
        rows := by_centre.copy(),
        things,
        work,
        large,
        spheres,
        *shapes,
        order,
        planes,
        windows,
        sides,
        gaps,
        room,
    ):
        for slot in np.flatnonzero(drawables.roundness[:, 0] == WANTED).tolist():
            vertices = drawables.slots.snapshots[slot].form.vertices
            drawables.roundness[slot] = _roundness(vertices, drawables.slots.bounds[slot])
    if not len(order):
        return [(0, rows)]
    rows, counts = rows[gaps.argsort(kind="stable")], np.bincount(gaps)
    (used,) = counts.nonzero()
    groups, first, last, start, end = [], 0, len(order), 0, 0
    for (low, high), count in zip(room[used].tolist(), counts[used].tolist(), strict=True):
        if low > last:
            groups.append((first, rows[start:end]))
            start, last = end, high
        first, last, end = max(first, low), min(last, high), end + count
    return [*groups, (last if last == len(order) else first, rows[start:])]


def _roundness(vertices: Floats, box: Floats) -> NDArray[np.float64]:
    """The radii of a ball and of a cylinder along each axis around them, where their box is from -1 to 1."""
    with np.errstate(all="ignore"):
        some = vertices[:: len(vertices) // MOST_VERTICES + 1]
        squares = ((2 * some - box[0] - box[1]) / (box[1] - box[0])) ** 2
    squares[~np.isfinite(squares)] = 0
    return np.asarray(np.sqrt((_ACROSS @ squares.T).max(axis=1, initial=1)))


_ACROSS = 1 - np.eye(4, 3, -1)
