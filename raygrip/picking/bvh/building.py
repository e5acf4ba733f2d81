"""Kernels that build trees over boxes and keep them fitted."""

import numpy as np
from numpy.typing import NDArray

from raygrip.jit import helper, kernel, wide
from raygrip.scene.columns import Floats, Rows

from .layout import COUNT, FIRST, FORWARD, INVERSE, MAX_DEPTH, NO_SHAPE, SHAPE

BINS = 16
SAH_DEPTH = MAX_DEPTH - 34  # below it, ranges are halved, which ends within 32 more levels


@helper
def _empty(boxes: Floats, row: int) -> None:
    for axis in range(3):
        boxes[row, axis], boxes[row, axis + 3] = np.inf, -np.inf


@helper
def _include(boxes: Floats, row: int, others: Floats, other: int) -> None:
    for axis in range(3):
        boxes[row, axis] = min(boxes[row, axis], others[other, axis])
        boxes[row, axis + 3] = max(boxes[row, axis + 3], others[other, axis + 3])


@helper
def _area(boxes: Floats, row: int) -> float:
    x, y, z = boxes[row, 3] - boxes[row, 0], boxes[row, 4] - boxes[row, 1], boxes[row, 5] - boxes[row, 2]
    return float(x * y + y * z + z * x) if x >= 0 else 0.0


@helper
def _bin(items: Floats, item: int, axis: int, low: float, scale: float) -> int:
    place = (items[item, axis] + items[item, axis + 3] - low) * scale
    return int(place) if 0 <= place < BINS else BINS - 1


@helper
def _split(
    items: Floats, order: Rows, start: int, end: int, bins: Floats, counts: Rows, costs: Floats
) -> int:
    """Partition the range where the surface area heuristic is lowest, along its longest axis."""
    axis, low, extent = 0, 0.0, 0.0
    for candidate in range(3):
        least, most = np.inf, -np.inf
        for item in range(start, end):
            centre = items[item, candidate] + items[item, candidate + 3]
            least, most = min(least, centre), max(most, centre)
        if most - least > extent:
            axis, low, extent = candidate, least, most - least
    scale = BINS / extent

    for slot in range(BINS):
        _empty(bins, slot)
        counts[slot] = 0
    for item in range(start, end):
        slot = _bin(items, item, axis, low, scale)
        _include(bins, slot, items, item)
        counts[slot] += 1

    _empty(bins, BINS)
    count = 0
    for slot in range(BINS - 1, 0, -1):
        _include(bins, BINS, bins, slot)
        count += counts[slot]
        costs[slot] = count * _area(bins, BINS)
    _empty(bins, BINS)
    count, best, best_cost = 0, 0, np.inf
    for slot in range(1, BINS):
        _include(bins, BINS, bins, slot - 1)
        count += counts[slot - 1]
        cost = count * _area(bins, BINS) + costs[slot]
        if 0 < count < end - start and cost < best_cost:
            best, best_cost = slot, cost

    middle = start
    for item in range(start, end):
        if _bin(items, item, axis, low, scale) < best:
            order[item], order[middle] = order[middle], order[item]
            for part in range(6):
                items[item, part], items[middle, part] = items[middle, part], items[item, part]
            middle += 1
    return middle


@kernel("i8(f8[:, ::1], i8, i4[::1], f8[:, ::1], i4[:, ::1])", nogil=True)
def build(items: Floats, leaf_size: int, order: Rows, boxes: Floats, links: Rows) -> int:
    """Build a tree over one or more boxes, sorting them and `order` alike. Returns the number of nodes."""
    bins, counts, costs = np.empty((BINS + 1, 6)), np.empty(BINS, np.int32), np.empty(BINS)
    depths = np.empty(len(links), np.int32)
    links[0, FIRST], links[0, COUNT], depths[0] = 0, len(items), 0
    node, used = 0, 1
    while node < used:
        start = links[node, FIRST]
        end = start + links[node, COUNT]
        _empty(boxes, node)
        if end - start <= leaf_size:
            for item in range(start, end):
                _include(boxes, node, items, item)
        else:
            middle = (
                _split(items, order, start, end, bins, counts, costs) if depths[node] < SAH_DEPTH else start
            )
            if middle == start:
                middle = (start + end) // 2
            links[used, FIRST], links[used, COUNT] = start, middle - start
            links[used + 1, FIRST], links[used + 1, COUNT] = middle, end - middle
            depths[used] = depths[used + 1] = depths[node] + 1
            links[node, FIRST], links[node, COUNT] = used, 0
            used += 2
        node += 1
    for node in range(used - 1, -1, -1):
        if links[node, COUNT] == 0:
            _include(boxes, node, boxes, links[node, FIRST])
            _include(boxes, node, boxes, links[node, FIRST] + 1)
    return used


@kernel(
    "void(i4[::1], f8[:, :, ::1], b1[::1], i4[:, ::1], f8[:, ::1],"
    " f8[:, :, ::1], f8[::1], f8[:, :, :, ::1], f8[:, ::1], f8[::1])"
)
def place_instances(
    rows: Rows,
    matrices: Floats,
    visible: NDArray[np.bool_],
    shapes: Rows,
    half_sizes: Floats,
    mesh_bounds: Floats,
    point_radii: Floats,
    frames: Floats,
    boxes: Floats,
    balls: Floats,
) -> None:
    """Work out the rows' matrices, world boxes and points' radii. What cannot be hit gets an empty box."""
    for row in rows:
        _empty(boxes, row)
        shape = shapes[row, SHAPE]
        if shape == NO_SHAPE or not visible[row]:
            continue
        m, inverse = frames[row, FORWARD], frames[row, INVERSE]
        for i in range(3):
            for j in range(4):
                m[i, j] = matrices[row, i, j] * (half_sizes[row, j] if shape < 0 and j < 3 else 1.0)
        for i in range(3):
            for j in range(3):
                a, b, c, d = (j + 1) % 3, (j + 2) % 3, (i + 1) % 3, (i + 2) % 3
                inverse[i, j] = m[a, c] * m[b, d] - m[a, d] * m[b, c]
        scale = 1 / (m[0, 0] * inverse[0, 0] + m[0, 1] * inverse[1, 0] + m[0, 2] * inverse[2, 0])
        balls[row] = 0.0
        if shape >= 0 and point_radii[shape]:
            for j in range(3):
                length = np.sqrt(m[0, j] ** 2 + m[1, j] ** 2 + m[2, j] ** 2)
                balls[row] = max(balls[row], point_radii[shape] * length)
        total = 0.0
        for i in range(3):
            inverse[i, 3] = 0.0
            centre, reach = m[i, 3], balls[row]
            for j in range(3):
                inverse[i, j] *= scale
                inverse[i, 3] -= inverse[i, j] * m[j, 3]
                low, high = (
                    (mesh_bounds[shape, 0, j], mesh_bounds[shape, 1, j]) if shape >= 0 else (-1.0, 1.0)
                )
                centre += m[i, j] * (low + high) / 2
                reach += abs(m[i, j]) * (high - low) / 2
            reach += 1e-12 * (reach + abs(centre) + abs(m[i, 3]))  # so that rounding never trims the mesh
            boxes[row, i], boxes[row, i + 3] = centre - reach, centre + reach
            total += reach + inverse[i, 0] + inverse[i, 1] + inverse[i, 2] + inverse[i, 3]
        if not np.isfinite(total):  # flattened by a scale of zero, or overflowed
            _empty(boxes, row)


@kernel("f8(i4[::1], f8[:, ::1], f8[:, ::1], i4[:, ::1], i4[::1])")
def refit(leaves: Rows, items: Floats, boxes: Floats, links: Rows, parents: Rows) -> float:
    """Fit a tree of one-item leaves to the items of these distinct leaves. Returns how much its area grew."""
    waiting = np.zeros(len(links), np.int8)  # how many of a node's children are still to be fitted
    for leaf in leaves:
        node = parents[leaf]
        while node >= 0:
            waiting[node] += 1
            node = parents[node] if waiting[node] == 1 else np.int32(-1)
    growth = 0.0
    for leaf in leaves:
        for part in range(6):
            boxes[leaf, part] = items[links[leaf, FIRST], part]
        node = parents[leaf]
        while node >= 0:
            waiting[node] -= 1
            if waiting[node]:
                break
            first = links[node, FIRST]
            growth -= _area(boxes, wide(node))
            for axis in range(3):
                boxes[node, axis] = min(boxes[first, axis], boxes[first + 1, axis])
                boxes[node, axis + 3] = max(boxes[first, axis + 3], boxes[first + 1, axis + 3])
            growth += _area(boxes, wide(node))
            node = parents[node]
    return growth
