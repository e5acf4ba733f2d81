"""Kernels that pass once over a geometry's triangles or points. A point cloud is given with no faces."""

import numpy as np
from numpy.typing import NDArray

from raygrip._base.jit import helper, kernel, wide
from raygrip.scene.columns import READ_ONLY_FLOATS, READ_ONLY_ROWS, Floats, Rows

from .layout import COUNT, FIRST, MAX_DEPTH

Box = tuple[float, float, float, float, float, float]

_EMPTY = (np.inf, np.inf, np.inf, -np.inf, -np.inf, -np.inf)


@helper
def _union(a: Box, b: Box) -> Box:
    return (
        min(a[0], b[0]),
        min(a[1], b[1]),
        min(a[2], b[2]),
        max(a[3], b[3]),
        max(a[4], b[4]),
        max(a[5], b[5]),
    )


@helper
def _around(vertices: Floats, vertex: int) -> Box:
    x, y, z = vertices[vertex, 0], vertices[vertex, 1], vertices[vertex, 2]
    return (x, y, z, x, y, z) if x * 0 + y * 0 + z * 0 == 0 else _EMPTY  # a quick test for finite


@helper
def _around_face(vertices: Floats, faces: Rows, face: int) -> Box:
    edge = _union(_around(vertices, faces[face, 0]), _around(vertices, faces[face, 1]))
    return _union(edge, _around(vertices, faces[face, 2]))


@helper
def _load(boxes: Floats, row: int) -> Box:
    return boxes[row, 0], boxes[row, 1], boxes[row, 2], boxes[row, 3], boxes[row, 4], boxes[row, 5]


@kernel(f"i8({READ_ONLY_FLOATS}, {READ_ONLY_ROWS}, f8[:, ::1], i4[::1])", nogil=True, later=True)
def box_items(vertices: Floats, faces: Rows, items: Floats, order: Rows) -> int:
    """List the finite items in `order`, with a box for each. Returns how many there are."""
    count = 0
    for item in range(len(order)):
        box = _around_face(vertices, faces, item) if len(faces) else _around(vertices, item)
        if box[0] <= box[3]:
            order[count] = item
            for part in range(6):
                items[count, part] = box[part]
            count += 1
    return count


@kernel("i8(i8, i8, i4[:, ::1])", later=True)
def halve(count: int, leaf_size: int, links: Rows) -> int:
    """Link a tree over one or more items in the order they have. Returns the number of nodes."""
    links[0, FIRST], links[0, COUNT] = 0, count
    node, used = 0, 1
    while node < used:
        start, size = links[node, FIRST], links[node, COUNT]
        if size > leaf_size:
            half = (size + leaf_size - 1) // leaf_size // 2 * leaf_size  # so that leaves are full
            links[used, FIRST], links[used, COUNT] = start, half
            links[used + 1, FIRST], links[used + 1, COUNT] = start + half, size - half
            links[node, FIRST], links[node, COUNT] = used, 0
            used += 2
        node += 1
    return used


@kernel(f"void({READ_ONLY_FLOATS}, {READ_ONLY_ROWS}, i4[::1], i4[:, ::1], f8[:, ::1])", later=True)
def fit(vertices: Floats, faces: Rows, order: Rows, links: Rows, boxes: Floats) -> None:
    """Work out every box of a tree from its items."""
    for node in range(len(links) - 1, -1, -1):
        first, count, box = wide(links[node, FIRST]), links[node, COUNT], _EMPTY
        if count == 0:
            box = _union(_load(boxes, first), _load(boxes, first + 1))
        elif len(faces):
            for place in range(first, first + count):
                box = _union(box, _around_face(vertices, faces, wide(order[place])))
        else:
            for place in range(first, first + count):
                box = _union(box, _around(vertices, wide(order[place])))
        for part in range(6):
            boxes[node, part] = box[part]


@helper
def _gap_squared(box: Box, matrix: Floats) -> float:
    """From the origin to the upright box around the placed one, made a little larger against rounding."""
    total = 0.0
    for i in range(3):
        middle, reach = matrix[i, 3], 0.0
        for j in range(3):
            middle += matrix[i, j] * (box[j] + box[j + 3]) / 2
            reach += abs(matrix[i, j]) * (box[j + 3] - box[j]) / 2
        total += max(abs(middle) - reach - 1e-12 * (reach + abs(middle) + abs(matrix[i, 3])), 0.0) ** 2
    return total


@helper
def _is_within(points: Floats, point: int, matrix: Floats, radius: float) -> bool:
    x, y, z = points[point, 0], points[point, 1], points[point, 2]
    total = 0.0
    for i in range(3):
        total += (matrix[i, 0] * x + matrix[i, 1] * y + matrix[i, 2] * z + matrix[i, 3]) ** 2
    return total <= radius * radius and total < np.inf


@kernel(f"i8({READ_ONLY_FLOATS}, f8[:, ::1], f8, i8[::1])", later=True)
def scan(points: Floats, matrix: Floats, radius: float, found: NDArray[np.int64]) -> int:
    """List the points that the 3x4 matrix puts within `radius` of the origin. Returns how many."""
    count = 0
    for point in range(len(points)):
        if _is_within(points, point, matrix, radius):
            found[count] = point
            count += 1
    return count


@kernel(
    f"UniTuple(i8, 2)({READ_ONLY_FLOATS}, i4[::1], i4[:, ::1], f8[:, ::1], f8[:, ::1], f8, i8[::1])",
    later=True,
)
def gather(
    points: Floats,
    order: Rows,
    links: Rows,
    boxes: Floats,
    matrix: Floats,
    radius: float,
    found: NDArray[np.int64],
) -> tuple[int, int]:
    """As `scan`, through a tree and in no order. Also returns how many points it tested in vain."""
    stack = np.zeros(MAX_DEPTH + 2, np.int32)
    count, tested, height = 0, 0, min(len(links), 1)
    while height:
        height -= 1
        node = wide(stack[height])
        box, first, size = _load(boxes, node), links[node, FIRST], links[node, COUNT]
        if box[0] > box[3] or _gap_squared(box, matrix) > radius * radius:
            continue
        if size == 0:
            stack[height], stack[height + 1] = first + 1, first
            height += 2
        tested += size
        for place in range(first, first + size):
            if _is_within(points, wide(order[place]), matrix, radius):
                found[count] = order[place]
                count += 1
    return count, tested - count
