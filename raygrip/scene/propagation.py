"""The kernel that turns local transforms into world ones."""

import numpy as np
from numpy.typing import NDArray

from raygrip.jit import helper, kernel

from .columns import Floats, Rows
from .table import FIRST_CHILD, HIDDEN, NEXT, PARENT


@helper
def _place(row: int, parent: int, local: Floats, matrices: Floats, rotations: Floats) -> None:
    px, py, pz, x, y, z, w, sx, sy, sz = local[row]
    columns = (
        (sx * (1 - 2 * (y * y + z * z)), sx * 2 * (x * y + z * w), sx * 2 * (x * z - y * w)),
        (sy * 2 * (x * y - z * w), sy * (1 - 2 * (x * x + z * z)), sy * 2 * (y * z + x * w)),
        (sz * 2 * (x * z + y * w), sz * 2 * (y * z - x * w), sz * (1 - 2 * (x * x + y * y))),
        (px, py, pz),
    )
    for j in range(4):
        column = columns[j]
        for i in range(3):
            if parent < 0:
                matrices[row, i, j] = column[i]
            else:
                above = matrices[parent, i]
                turned = above[0] * column[0] + above[1] * column[1] + above[2] * column[2]
                matrices[row, i, j] = turned + above[3] if j == 3 else turned
    a, b, c, d = 0.0, 0.0, 0.0, 1.0
    if parent >= 0:
        a, b, c, d = rotations[parent]
    rotations[row, 0] = d * x + a * w + b * z - c * y
    rotations[row, 1] = d * y - a * z + b * w + c * x
    rotations[row, 2] = d * z + a * y - b * x + c * w
    rotations[row, 3] = d * w - a * x - b * y - c * z


@kernel("i8(i4[::1], f8[:, ::1], i4[:, ::1], b1[::1], f8[:, :, ::1], f8[:, ::1], b1[::1], i4[::1])")
def propagate(
    dirty: Rows,
    local: Floats,
    links: Rows,
    marks: NDArray[np.bool_],
    matrices: Floats,
    rotations: Floats,
    visible: NDArray[np.bool_],
    updated: Rows,
) -> int:
    """Recompute the subtrees of the dirty rows, list their rows in `updated`, and return how many."""
    for row in dirty:
        marks[row] = True
    count = 0
    for root in dirty:
        above = links[root, PARENT]
        while above >= 0 and not marks[above]:
            above = links[above, PARENT]
        if above >= 0:
            continue  # a dirty ancestor takes it along
        done = count
        updated[count] = root
        count += 1
        while done < count:
            row = updated[done]
            done += 1
            parent = links[row, PARENT]
            _place(row, parent, local, matrices, rotations)
            visible[row] = not links[row, HIDDEN] and (parent < 0 or visible[parent])
            child = links[row, FIRST_CHILD]
            while child >= 0:
                updated[count] = child
                count += 1
                child = links[child, NEXT]
    for row in dirty:
        marks[row] = False
    return count
