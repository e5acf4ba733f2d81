"""Kernels that build trees over boxes and keep them fitted."""

import math

import numpy as np
from numpy.typing import NDArray

from raygrip._base.jit import helper, kernel, wide
from raygrip.scene.columns import Floats, Rows

from .algebra import V, cross, dot
from .layout import COUNT, FIRST, MAX_DEPTH, NO_SHAPE, SHAPE, UNIT_SPHERE

SLACK = 0.04
"""The room on each side of a moving instance's box, as a share of the sum of its three edges."""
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


@kernel("i8(f8[:, ::1], i8, i4[::1], f8[:, ::1], i4[:, ::1])", nogil=True, later=True)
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


@helper
def _span(axis: V, origin: float, middle: V, half: V, radius: float, ball: float) -> tuple[float, float]:
    """The extent of a box along one axis of the world, but no further from its middle than `radius`."""
    x, y, z = axis
    centre = origin + x * middle[0] + y * middle[1] + z * middle[2]
    reach = abs(x) * half[0] + abs(y) * half[1] + abs(z) * half[2]
    reach = (radius if radius < reach else reach) + ball
    reach += 1e-12 * (reach + abs(centre) + abs(origin))  # so that rounding never trims the mesh
    return centre - reach, centre + reach


@kernel(
    "i8(i4[::1], f8[:, :, ::1], b1[::1], i4[:, ::1], f8[:, ::1],"
    " f8[:, :, ::1], f8[::1], f8[::1], f8[:, ::1], f8[::1], i4[::1])"
)
def place_instances(
    rows: Rows,
    matrices: Floats,
    visible: NDArray[np.bool_],
    shapes: Rows,
    half_sizes: Floats,
    bounds: Floats,
    outer_radii: Floats,
    point_radii: Floats,
    boxes: Floats,
    balls: Floats,
    reboxed: Rows,
) -> int:
    """Work out the rows' world boxes and points' radii. What cannot be hit gets an empty box.

    A box that moves is given slack, and kept while it fits. Those that change are listed in `reboxed`,
    and their number is returned.
    """
    count = 0
    for place in range(len(rows)):
        row = wide(rows[place])
        if shapes[row, SHAPE] == NO_SHAPE and boxes[row, 0] > boxes[row, 3]:  # as every widget has
            continue
        shape, m, box = shapes[row, SHAPE], matrices[row], boxes[row]
        a, b, c = (m[0, 0], m[0, 1], m[0, 2]), (m[1, 0], m[1, 1], m[1, 2]), (m[2, 0], m[2, 1], m[2, 2])
        middle, radius, ball = (0.0, 0.0, 0.0), np.inf, 0.0
        if shape >= 0:
            low, high, radius = bounds[shape, 0], bounds[shape, 1], outer_radii[shape]
            middle = (low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (low[2] + high[2]) / 2
            half = (high[0] - low[0]) / 2, (high[1] - low[1]) / 2, (high[2] - low[2]) / 2
            if point_radii[shape]:
                for j in range(3):
                    ball = max(ball, point_radii[shape] * np.sqrt(m[0, j] ** 2 + m[1, j] ** 2 + m[2, j] ** 2))
                balls[row] = ball
        else:
            half = half_sizes[row, 0], half_sizes[row, 1], half_sizes[row, 2]
            radius = half[0] if shape == UNIT_SPHERE else radius
        radius *= math.sqrt(max(dot(a, a), dot(b, b), dot(c, c)))
        x0, x1 = _span(a, m[0, 3], middle, half, radius, ball)
        y0, y1 = _span(b, m[1, 3], middle, half, radius, ball)
        z0, z1 = _span(c, m[2, 3], middle, half, radius, ball)
        size = (x1 - x0) + (y1 - y0) + (z1 - z0)
        before = (box[3] - box[0]) + (box[4] - box[1]) + (box[5] - box[2])
        outside = max(box[0] - x0, box[1] - y0, box[2] - z0, x1 - box[3], y1 - box[4], z1 - box[5])
        present = shape != NO_SHAPE and visible[row] and size < np.inf
        if present and outside <= 0 and before <= size * (1 + 9 * SLACK):
            continue
        slack = size * SLACK if 0 < outside < size * SLACK else 0.0  # none for what is new, shrinks or jumps
        if not present or dot(a, cross(b, c)) == 0:
            if box[0] > box[3]:
                continue
            x0, y0, z0, x1, y1, z1, slack = np.inf, np.inf, np.inf, -np.inf, -np.inf, -np.inf, 0.0
        box[0], box[1], box[2] = x0 - slack, y0 - slack, z0 - slack
        box[3], box[4], box[5] = x1 + slack, y1 + slack, z1 + slack
        reboxed[count] = row
        count += 1
    return count


@kernel("Tuple((f8, i8))(i4[::1], f8[:, ::1], i4[::1], f8[:, ::1], i4[:, ::1], i4[::1])")
def refit(
    rows: Rows, items: Floats, leaves: Rows, boxes: Floats, links: Rows, parents: Rows
) -> tuple[float, int]:
    """Fit a tree of one-item leaves to the items of these rows, going up only as far as boxes change.

    Returns how much its area grew, and how many of the rows have no leaf.
    """
    growth, strays = 0.0, 0
    for row in rows:
        leaf = leaves[row]
        if leaf < 0:
            strays += 1
            continue
        for part in range(6):
            boxes[leaf, part] = items[row, part]
        node = wide(parents[leaf])
        while node >= 0:
            box, left, right = boxes[node], boxes[links[node, FIRST]], boxes[links[node, FIRST] + 1]
            before, changed = _area(boxes, node), False
            for axis in range(3):
                low, high = min(left[axis], right[axis]), max(left[axis + 3], right[axis + 3])
                changed |= (low != box[axis]) | (high != box[axis + 3])
                box[axis], box[axis + 3] = low, high
            growth += _area(boxes, node) - before
            node = wide(parents[node]) if changed else -1
    return growth, strays
