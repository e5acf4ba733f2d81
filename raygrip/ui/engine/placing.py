"""The kernels that find the panels near a probe, and turn things to the head."""

import math

import numpy as np
from numpy.typing import NDArray

from raygrip._base.jit import kernel
from raygrip.scene.columns import Floats, Rows

from .panel_table import BOTTOM, DEPTH, HEIGHT, LEFT, ON_TOP, PIXEL_SIZE, RIGHT, TOP, WIDTH

Flags = NDArray[np.bool_]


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
        square = nx * nx + ny * ny + nz * nz
        first, last = 0.0, length
        for axis in range(3):  # g, over `square`, takes an offset from the centre to pixels along it
            if axis == 0:
                gx, gy, gz = by * nz - bz * ny, bz * nx - bx * nz, bx * ny - by * nx
                middle, low, high = sizes[slot, WIDTH] / 2, sizes[slot, LEFT], sizes[slot, RIGHT]
            elif axis == 1:
                gx, gy, gz = ny * az - nz * ay, nz * ax - nx * az, nx * ay - ny * ax
                middle, low, high = sizes[slot, HEIGHT] / 2, sizes[slot, TOP], sizes[slot, BOTTOM]
            else:
                scale = math.sqrt(square / (ax * ax + ay * ay + az * az))
                gx, gy, gz = nx * scale, ny * scale, nz * scale
                middle, low, high = 0.0, -sizes[slot, DEPTH], sizes[slot, DEPTH]
            margin = 1 + radius * math.sqrt(gx * gx + gy * gy + gz * gz) / square  # a pixel, for rounding
            start = middle + (gx * px + gy * py + gz * pz) / square
            slowness = square / (gx * dx + gy * dy + gz * dz)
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
