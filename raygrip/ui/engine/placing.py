"""The kernels that find the panels near a probe or above a change, and turn things to the head."""

import math

import numpy as np
from numpy.typing import NDArray

from raygrip._base.jit import helper, kernel
from raygrip.scene.columns import Floats, Rows
from raygrip.scene.table import FLIPS, PARENT

from .panel_table import BOTTOM, DEPTH, HEIGHT, LEFT, ON_TOP, PIXEL_SIZE, RADIUS, RIGHT, TOP, WIDTH

Flags = NDArray[np.bool_]
Four = tuple[float, float, float, float]

FACING = math.radians(1e-3)
"""What is this near to facing the head is left alone."""


@kernel(f"i8(i4[::1], f8[:, ::1], f8[:, :, ::1], b1[::1], {'f8, ' * 8}b1, i4[::1])")
def find_near(
    rows: Rows,
    sizes: Floats,
    matrices: Floats,
    visible: Flags,
    x: float,
    y: float,
    z: float,
    dx: float,
    dy: float,
    dz: float,
    length: float,
    radius: float,
    on_top: bool,
    found: Rows,
) -> int:
    """List the slots whose boxes a sphere may touch as it goes `length` steps, and return how many."""
    count = 0
    for slot in range(len(rows)):
        row = rows[slot]
        if row < 0 or not visible[row] or (sizes[slot, ON_TOP] > 0) != on_top:
            continue
        pixel = sizes[slot, PIXEL_SIZE]
        ax, ay, az = matrices[row, 0, 0] * pixel, matrices[row, 1, 0] * pixel, matrices[row, 2, 0] * pixel
        bx, by, bz = -matrices[row, 0, 1] * pixel, -matrices[row, 1, 1] * pixel, -matrices[row, 2, 1] * pixel
        px, py, pz = x - matrices[row, 0, 3], y - matrices[row, 1, 3], z - matrices[row, 2, 3]
        nx, ny, nz = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
        scale = math.sqrt((ax * ax + ay * ay + az * az) / (nx * nx + ny * ny + nz * nz))
        cx, cy, cz = nx * scale, ny * scale, nz * scale
        if sizes[slot, RADIUS]:  # a flat one has no use for its Z, which may be scaled to nothing
            cx, cy, cz = matrices[row, 0, 2] * pixel, matrices[row, 1, 2] * pixel, matrices[row, 2, 2] * pixel
        volume = nx * cx + ny * cy + nz * cz
        first, last = 0.0, length
        for axis in range(3):  # g, over `volume`, takes an offset from the centre to pixels along it
            if axis == 0:
                gx, gy, gz = by * cz - bz * cy, bz * cx - bx * cz, bx * cy - by * cx
                middle, low, high = sizes[slot, WIDTH] / 2, sizes[slot, LEFT], sizes[slot, RIGHT]
            elif axis == 1:
                gx, gy, gz = cy * az - cz * ay, cz * ax - cx * az, cx * ay - cy * ax
                middle, low, high = sizes[slot, HEIGHT] / 2, sizes[slot, TOP], sizes[slot, BOTTOM]
            else:
                gx, gy, gz = nx, ny, nz
                middle, low, high = 0.0, -sizes[slot, DEPTH], sizes[slot, DEPTH]
            margin = 1 + radius * math.sqrt(gx * gx + gy * gy + gz * gz) / abs(volume)  # 1 is for rounding
            start = middle + (gx * px + gy * py + gz * pz) / volume
            slowness = volume / (gx * dx + gy * dy + gz * dz)
            enters, leaves = (low - margin - start) * slowness, (high + margin - start) * slowness
            if enters > leaves:
                enters, leaves = leaves, enters
            if enters > first:
                first = enters
            if leaves < last:
                last = leaves
            if first > last or first == math.inf:
                break
        else:
            found[count] = slot
            count += 1
    return count


@kernel("i8(i4[::1], i4[::1], i4[:, ::1], i4[::1], i4[::1])")
def find_above(written: Rows, rows: Rows, links: Rows, slots: Rows, found: Rows) -> int:
    """List the slots of the nearest panels above the written rows, each once, and return how many.

    `slots` has a 0 for each transform, and is left so.
    """
    for slot in range(len(rows)):
        if rows[slot] >= 0:
            slots[rows[slot]] = slot + 1
    count = 0
    for row in written:
        row = links[row, PARENT]
        while row >= 0 and slots[row] == 0:
            row = links[row, PARENT]
        if row >= 0 and slots[row] > 0:
            found[count], slots[row] = slots[row] - 1, -1
            count += 1
    for row in rows:
        if row >= 0:
            slots[row] = 0
    return count


@helper
def _product(first: Four, second: Four) -> Four:
    (a, b, c, d), (x, y, z, w) = first, second
    return (
        d * x + a * w + b * z - c * y,
        d * y - a * z + b * w + c * x,
        d * z + a * y - b * x + c * w,
        d * w - a * x - b * y - c * z,
    )


@kernel(
    f"i8(i4[::1], b1[::1], i4[:, ::1], f8[:, :, ::1], {'f8[:, ::1], ' * 2}{'f8, ' * 7}i4[::1], f8[:, ::1])",
    later=True,
)
def face(
    rows: Rows,
    upright: Flags,
    links: Rows,
    matrices: Floats,
    rotations: Floats,
    unflip: Floats,
    head_x: float,
    head_y: float,
    head_z: float,
    ux: float,
    uy: float,
    uz: float,
    uw: float,
    turned: Rows,
    turns: Floats,
) -> int:
    """List the rows whose +Z is not towards the head, with the local rotations that mend that. Count them.

    `u` is the rotation of the user's space, in which they stand upright. `unflip` is `UNFLIP` and `MIRRORS`.
    """
    count, user, back = 0, (ux, uy, uz, uw), (-ux, -uy, -uz, uw)
    for place in range(len(rows)):
        row = rows[place]
        way = head_x - matrices[row, 0, 3], head_y - matrices[row, 1, 3], head_z - matrices[row, 2, 3], 0.0
        bx, by, bz, _ = _product(_product(back, way), user)
        by = 0.0 if upright[place] else by
        if not 1e-6 < math.sqrt(bx * bx + by * by + bz * bz) < math.inf:
            continue
        level = math.sqrt(bx * bx + bz * bz)
        yaw = math.atan2(bx, bz) if level > 1e-9 * abs(by) else math.atan2(0.0, -by)
        sy, cy, pitch = math.sin(yaw / 2), math.cos(yaw / 2), -math.atan2(by, level)
        sp, cp = math.sin(pitch / 2), math.cos(pitch / 2)
        turn, now = _product(user, (cy * sp, sy * cp, -sy * sp, cy * cp)), rotations[row]
        x, y, z, _ = _product((-now[0], -now[1], -now[2], now[3]), turn)
        if 4 * (x * x + y * y + z * z) <= FACING * FACING:
            continue
        parent = links[row, PARENT]
        if parent >= 0:  # undo what `propagate` will do
            above, flip = rotations[parent], unflip[links[parent, FLIPS]]
            turn = _product((-above[0], -above[1], -above[2], above[3]), turn)
            turn = _product((-flip[0], -flip[1], -flip[2], flip[3]), turn)
            turn = _product(turn, (flip[4], 0.0, 0.0, 1 - flip[4]))
        turns[count, 0], turns[count, 1], turns[count, 2], turns[count, 3] = turn
        turned[count] = row
        count += 1
    return count
