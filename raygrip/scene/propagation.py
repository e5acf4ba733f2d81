"""The kernels that turn local transforms, and vertices, into world ones."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from raygrip.jit import helper, kernel

from .columns import READ_ONLY_FLOATS, Floats, Rows
from .table import FIRST_CHILD, HIDDEN, NEXT, PARENT

Four: TypeAlias = tuple[float, float, float, float]


@helper
def _through(above: Four, top: Four, middle: Four, bottom: Four) -> Four:
    """A row of a parent's 3x4 matrix, times the three rows of its child's."""
    a, b, c, shift = above
    return (
        a * top[0] + b * middle[0] + c * bottom[0],
        a * top[1] + b * middle[1] + c * bottom[1],
        a * top[2] + b * middle[2] + c * bottom[2],
        a * top[3] + b * middle[3] + c * bottom[3] + shift,
    )


@helper
def _place(row: int, parent: int, local: Floats, matrices: Floats, rotations: Floats) -> None:
    own, matrix, turn = local[row], matrices[row], rotations[row]
    x, y, z, w, sx, sy, sz = own[3], own[4], own[5], own[6], own[7], own[8], own[9]
    top = sx * (1 - 2 * (y * y + z * z)), sy * 2 * (x * y - z * w), sz * 2 * (x * z + y * w), own[0]
    middle = sx * 2 * (x * y + z * w), sy * (1 - 2 * (x * x + z * z)), sz * 2 * (y * z - x * w), own[1]
    bottom = sx * 2 * (x * z - y * w), sy * 2 * (y * z + x * w), sz * (1 - 2 * (x * x + y * y)), own[2]
    if parent < 0:
        for j in range(4):
            matrix[0, j], matrix[1, j], matrix[2, j] = top[j], middle[j], bottom[j]
        turn[0], turn[1], turn[2], turn[3] = x, y, z, w
        return
    above, before = matrices[parent], rotations[parent]
    for i in range(3):
        matrix[i, 0], matrix[i, 1], matrix[i, 2], matrix[i, 3] = _through(
            (above[i, 0], above[i, 1], above[i, 2], above[i, 3]), top, middle, bottom
        )
    a, b, c, d = before[0], before[1], before[2], before[3]
    turn[0] = d * x + a * w + b * z - c * y
    turn[1] = d * y - a * z + b * w + c * x
    turn[2] = d * z + a * y - b * x + c * w
    turn[3] = d * w - a * x - b * y - c * z


@kernel("i8(i4[::1])")
def drop_repeats(rows: Rows) -> int:
    """Move the distinct rows to the front, and return how many there are."""
    highest = 0
    for row in rows:
        highest = max(highest, row)
    seen, count = np.zeros(highest + 1, np.bool_), 0
    for row in rows:
        if not seen[row]:
            seen[row], rows[count] = True, row
            count += 1
    return count


@kernel(f"void({READ_ONLY_FLOATS}, i4[::1], i8, f8[:, ::1])")
def scatter(values: Floats, rows: Rows, first_column: int, table: Floats) -> None:
    """`table[rows, first_column:...] = values`, which numpy does ten times slower."""
    for place in range(len(rows)):
        source = place if len(values) > 1 else 0
        for column in range(values.shape[1]):
            table[rows[place], first_column + column] = values[source, column]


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
