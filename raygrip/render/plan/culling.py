"""The kernels that place instances and cameras, and find what those see."""

import math

import numpy as np
from numpy.typing import NDArray

from raygrip._base.jit import helper, kernel
from raygrip.scene.columns import Floats, Rows

from .packing import Singles
from .sort_keys import (
    CASTS_SHADOW,
    LINES,
    MIRRORED,
    NOT_DRAWN,
    SLOT_SHIFT,
    STYLE_MASK,
    STYLE_SHIFT,
    TRANSLUCENT,
)

Keys = NDArray[np.int64]
Flags = NDArray[np.bool_]


@helper
def _volume(m: Floats) -> float:
    return float(
        m[0, 0] * (m[1, 1] * m[2, 2] - m[1, 2] * m[2, 1])
        - m[0, 1] * (m[1, 0] * m[2, 2] - m[1, 2] * m[2, 0])
        + m[0, 2] * (m[1, 0] * m[2, 1] - m[1, 1] * m[2, 0])
    )


@kernel(
    "UniTuple(b1, 2)(i4[::1], f8[:, :, ::1], b1[::1], i4[::1], f8[:, :, ::1], f8[:, ::1], i8[::1],"
    " f4[:, :, ::1], f8[:, ::1], i8[::1])"
)
def place(
    rows: Rows,
    matrices: Floats,
    visible: Flags,
    slots: Rows,
    bounds: Floats,
    anchors: Floats,
    traits: Keys,
    data: NDArray[np.float32],
    spheres: Floats,
    keys: Keys,
) -> tuple[bool, bool]:
    """Write the rows' matrices, spheres and keys. Returns whether a key changed, and whether a shadow did."""
    rekeyed = shadowed = False
    for row in rows:
        slot, old = slots[row], keys[row]
        shadowed |= old != NOT_DRAWN and old & CASTS_SHADOW != 0 and spheres[row, 3] >= 0
        spheres[row, 3] = -math.inf  # a hidden one keeps its key, so that showing it needs no sorting
        key = NOT_DRAWN
        if slot >= 0:
            m, reach = matrices[row], 0.0
            for i in range(3):
                centre, shift, extent = m[i, 3], m[i, 3], 0.0
                for j in range(3):
                    data[row, i, j] = m[i, j]
                    shift += m[i, j] * anchors[slot, j]
                    centre += m[i, j] * (bounds[slot, 1, j] + bounds[slot, 0, j]) / 2
                    extent += abs(m[i, j]) * (bounds[slot, 1, j] - bounds[slot, 0, j]) / 2
                data[row, i, 3], spheres[row, i] = shift, centre
                reach += extent * extent
            key = traits[row] | slot << SLOT_SHIFT | (MIRRORED if _volume(m) < 0 else 0)
            if visible[row]:
                spheres[row, 3] = math.sqrt(reach)
                shadowed |= key & CASTS_SHADOW != 0
        rekeyed |= key != old
        keys[row] = key
    return rekeyed, shadowed


@kernel(f"void(f8[:, ::1], {'f8, ' * 9}f8[:, ::1], i8, f8[:, :, ::1], f8[:, :, ::1], f4[:, :, ::1])")
def aim(
    origin: Floats,
    px: float,
    py: float,
    pz: float,
    x: float,
    y: float,
    z: float,
    w: float,
    width: float,
    height: float,
    projection: Floats,
    index: int,
    views: Floats,
    sides: Floats,
    uniforms: Singles,
) -> None:
    """Fill a row of `Cameras` from a pose in the space that `origin` takes to the world's."""
    columns = (
        (1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)),
        (2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)),
        (2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)),
        (px, py, pz),
    )
    m, view, planes, rows = np.empty((4, 4)), views[index], sides[index], uniforms[index]
    for j in range(4):
        a, b, c = columns[j]
        m[3, j] = view[3, j] = j == 3
        for i in range(3):
            m[i, j] = origin[i, 0] * a + origin[i, 1] * b + origin[i, 2] * c + origin[i, 3] * (j == 3)
    volume = _volume(m)
    for i in range(3):
        view[i, 3], u, v = 0, (i + 1) % 3, (i + 2) % 3
        for j in range(3):
            view[i, j] = (
                m[(j + 1) % 3, u] * m[(j + 2) % 3, v] - m[(j + 2) % 3, u] * m[(j + 1) % 3, v]
            ) / volume
            view[i, 3] -= view[i, j] * m[j, 3]
    for p in range(4):
        planes[4, p] = m[p, 3]
        for j in range(4):
            planes[p, j] = 0
            for k in range(4):
                planes[p, j] += (projection[3, k] + (1 - 2 * (p % 2)) * projection[p // 2, k]) * view[k, j]
        length = math.sqrt(planes[p, 0] ** 2 + planes[p, 1] ** 2 + planes[p, 2] ** 2)
        for j in range(4):
            planes[p, j] /= length
    for i in range(4):
        for j in range(4):
            clip = 0.0
            for k in range(4):
                clip += projection[i, k] * view[k, j]
            rows[j, i] = clip
        across, up = m[i, 0] / projection[0, 0], m[i, 1] / projection[1, 1]
        rows[4, i], rows[5, i], rows[6, i], rows[8, i] = across, up, 0, m[i, 3]
        rows[7, i] = across * projection[0, 2] + up * projection[1, 2] - m[i, 2]
    rows[8, 3], rows[9, 0], rows[9, 1], rows[9, 3] = 2 / projection[1, 1] / height, width, height, 0
    rows[9, 2] = math.sqrt(view[0, 0] ** 2 + view[0, 1] ** 2 + view[0, 2] ** 2)


@kernel("b1(f8[:, :, ::1], f8[:, :, ::1], f8, f8)")
def has_left(sides: Floats, kept: Floats, slack: float, slack_angle: float) -> bool:
    """Whether any camera has moved or turned by more than the slack."""
    if len(sides) != len(kept):
        return True
    for v in range(len(sides)):
        for p in range(5):
            change = 0.0
            for i in range(3):
                change += (sides[v, p, i] - kept[v, p, i]) ** 2
            if not change <= (slack if p == 4 else slack_angle) ** 2:
                return True
    return False


@kernel("b1(i4[::1], f8[:, ::1], f8[:, :, ::1], f8, f8, b1[::1])")
def mark(rows: Rows, spheres: Floats, views: Floats, slack: float, slack_angle: float, inside: Flags) -> bool:
    """Note which rows are in any of the views, each four planes and an eye. Returns whether that is news."""
    changed = False
    for row in rows:
        x, y, z, radius = spheres[row, 0], spheres[row, 1], spheres[row, 2], spheres[row, 3]
        seen = False
        for v in range(len(views)):
            dx, dy, dz = x - views[v, 4, 0], y - views[v, 4, 1], z - views[v, 4, 2]
            depth = math.inf
            for p in range(4):
                depth = min(
                    depth, views[v, p, 0] * x + views[v, p, 1] * y + views[v, p, 2] * z + views[v, p, 3]
                )
            seen |= depth + radius + slack + slack_angle * math.sqrt(dx * dx + dy * dy + dz * dz) >= 0
        changed |= seen != inside[row]
        inside[row] = seen
    return changed


@kernel("UniTuple(i8, 2)(i4[::1], b1[::1], i8[::1], i8, i4[::1], i8[:, ::1])")
def gather(rows: Rows, inside: Flags, keys: Keys, needed: int, chosen: Rows, runs: Keys) -> tuple[int, int]:
    """List the rows inside that have the needed bits, and the key, start and length of each run of them."""
    count = 0
    for row in rows:
        chosen[count] = row
        count += inside[row] & (keys[row] & needed == needed)
    run = -1
    for index in range(count):
        key = keys[chosen[index]] & ~CASTS_SHADOW
        # Lines are drawn segment by segment for all of a run, which would blend them out of order.
        alone = key & TRANSLUCENT != 0 and key >> STYLE_SHIFT & STYLE_MASK == LINES
        if run < 0 or key != runs[run, 0] or alone:
            run += 1
            runs[run, 0], runs[run, 1], runs[run, 2] = key, index, 0
        runs[run, 2] += 1
    return count, run + 1
