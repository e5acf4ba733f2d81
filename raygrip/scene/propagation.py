"""The kernels that turn local transforms, and vertices, into world ones."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from raygrip._base.jit import helper, kernel

from .columns import READ_ONLY_FLOATS, Floats, Rows
from .table import FIRST_CHILD, FLIPS, HIDDEN, MIRRORS, NEXT, PARENT, UNFLIP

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
def _product(first: Four, second: Four) -> Four:
    (a, b, c, d), (x, y, z, w) = first, second
    return (
        d * x + a * w + b * z - c * y,
        d * y - a * z + b * w + c * x,
        d * z + a * y - b * x + c * w,
        d * w - a * x - b * y - c * z,
    )


@helper
def _four(row: Floats) -> Four:
    return row[0], row[1], row[2], row[3]


@helper
def _store(row: Floats, values: Four) -> None:
    row[0], row[1], row[2], row[3] = values


@helper
def _matrix(own: Floats) -> tuple[Four, Four, Four]:
    """The rows of the 3x4 matrix for a position, rotation and scale."""
    x, y, z, w, sx, sy, sz = own[3], own[4], own[5], own[6], own[7], own[8], own[9]
    return (
        (sx * (1 - 2 * (y * y + z * z)), sy * 2 * (x * y - z * w), sz * 2 * (x * z + y * w), own[0]),
        (sx * 2 * (x * y + z * w), sy * (1 - 2 * (x * x + z * z)), sz * 2 * (y * z - x * w), own[1]),
        (sx * 2 * (x * z - y * w), sy * 2 * (y * z + x * w), sz * (1 - 2 * (x * x + y * y)), own[2]),
    )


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


@kernel(f"void({READ_ONLY_FLOATS}, i4[::1], i8, f8[:, ::1])", later=True)
def scatter(values: Floats, rows: Rows, first_column: int, table: Floats) -> None:
    """Write three or four columns of the table's rows, which numpy does several times slower."""
    for place in range(len(rows)):
        source, target = values[place if len(values) > 1 else 0], table[rows[place], first_column:]
        target[0], target[1], target[2] = source[0], source[1], source[2]
        if values.shape[1] == 4:
            target[3] = source[3]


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
    for place in range(len(dirty)):
        row = dirty[place]
        if not marks[row]:
            marks[row], dirty[distinct] = True, row
            distinct += 1
    count = 0
    for place in range(distinct):
        root = dirty[place]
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
            parent, own, matrix = links[row, PARENT], local[row], matrices[row]
            (top, middle, bottom), turn = _matrix(own), (own[3], own[4], own[5], own[6])
            flips = (own[7] < 0) + 2 * (own[8] < 0) + 4 * (own[9] < 0)
            if parent >= 0:
                top, middle, bottom = (
                    _through(_four(matrices[parent, 0]), top, middle, bottom),
                    _through(_four(matrices[parent, 1]), top, middle, bottom),
                    _through(_four(matrices[parent, 2]), top, middle, bottom),
                )
                flipped = links[parent, FLIPS]
                if flipped:
                    turn = _product(UNFLIP[flipped], turn)
                    if MIRRORS[flipped]:  # its own X is then the axis that points the other way
                        turn, flips = _product(turn, (-1.0, 0.0, 0.0, 0.0)), flips ^ 1
                turn = _product(_four(rotations[parent]), turn)
            links[row, FLIPS] = flips
            _store(matrix[0], top)
            _store(matrix[1], middle)
            _store(matrix[2], bottom)
            _store(rotations[row], turn)
            visible[row] = not links[row, HIDDEN] and (parent < 0 or visible[parent])
            child = links[row, FIRST_CHILD]
            while child >= 0:
                updated[count] = child
                count += 1
                child = links[child, NEXT]
    for place in range(distinct):
        marks[dirty[place]] = False
    return count


@kernel(f"void({READ_ONLY_FLOATS}, f8[:, ::1], f8[:, ::1])", later=True)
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
