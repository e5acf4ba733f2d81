"""The kernels that turn local transforms, and vertices, into world ones."""

import numpy as np
from numpy.typing import NDArray

from raygrip.jit import helper, kernel

from .columns import READ_ONLY_FLOATS, Floats, Rows
from .table import FIRST_CHILD, HIDDEN, NEXT, PARENT


@helper
def _place(row: int, parent: int, local: Floats, matrices: Floats, rotations: Floats) -> None:
    px, py, pz = local[row, 0], local[row, 1], local[row, 2]
    x, y, z, w = local[row, 3], local[row, 4], local[row, 5], local[row, 6]
    sx, sy, sz = local[row, 7], local[row, 8], local[row, 9]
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
                above = matrices[parent, i, 0], matrices[parent, i, 1], matrices[parent, i, 2]
                turned = above[0] * column[0] + above[1] * column[1] + above[2] * column[2]
                matrices[row, i, j] = turned + matrices[parent, i, 3] if j == 3 else turned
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
    """Recompute the subtrees of the dirty rows, list their rows in `updated`, and return how many.

    `dirty` may repeat rows, and is overwritten.
    """
    distinct = 0
    for row in dirty:
        if not marks[row]:
            marks[row], dirty[distinct] = True, row
            distinct += 1
    dirty = dirty[:distinct]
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


@kernel(f"void({READ_ONLY_FLOATS}, f8[:, ::1], f8[:, ::1])")
def enclose(points: Floats, matrix: Floats, box: Floats) -> None:
    """Widen the box to hold the finite points, as the 3x4 matrix places them."""
    for point in range(len(points)):
        x, y, z = points[point, 0], points[point, 1], points[point, 2]
        if np.isfinite(x) and np.isfinite(y) and np.isfinite(z):
            for axis in range(3):
                place = matrix[axis, 0] * x + matrix[axis, 1] * y + matrix[axis, 2] * z + matrix[axis, 3]
                if place < box[0, axis]:
                    box[0, axis] = place
                if place > box[1, axis]:
                    box[1, axis] = place
