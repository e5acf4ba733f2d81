"""Where a probe meets the boxes of a tree."""

from raygrip._base.jit import helper
from raygrip.scene.columns import Floats, Rows

from . import layout as at
from .algebra import MISS, V, dot, norm, sub

NO_PAD = (0.0, 0.0, 0.0)


@helper
def _clip(near: float, far: float, low: float, high: float, inverse: float) -> tuple[float, float]:
    """The part of a ray between two planes. The comparisons ignore the NaN of a ray that lies in one."""
    a, b = (high if inverse < 0 else low) * inverse, (low if inverse < 0 else high) * inverse
    return a if a > near else near, b if b < far else far


@helper
def enter_box(boxes: Floats, row: int, origin: V, inverse: V, pad: V, limit: float) -> float:
    """Where a ray enters a padded box."""
    box = boxes[row]
    near, far = _clip(0.0, limit, box[0] - pad[0] - origin[0], box[3] + pad[0] - origin[0], inverse[0])
    near, far = _clip(near, far, box[1] - pad[1] - origin[1], box[4] + pad[1] - origin[1], inverse[1])
    near, far = _clip(near, far, box[2] - pad[2] - origin[2], box[5] + pad[2] - origin[2], inverse[2])
    return near * (1 - 1e-15) if near <= far * (1 + 1e-15) else MISS


@helper
def _box_distance(boxes: Floats, row: int, point: V) -> float:
    box, (x, y, z) = boxes[row], point
    return norm(
        (max(box[0] - x, x - box[3], 0.0), max(box[1] - y, y - box[4], 0.0), max(box[2] - z, z - box[5], 0.0))
    )


@helper
def depth_of_box(boxes: Floats, row: int, origin: V, direction: V) -> float:
    """How far ahead its furthest corner is."""
    box, (x, y, z) = boxes[row], direction
    corner = box[3 if x > 0 else 0], box[4 if y > 0 else 1], box[5 if z > 0 else 2]
    depth = dot(sub(corner, origin), direction)
    return depth if depth > 0 else 0.0


@helper
def reach_box(
    boxes: Floats, row: int, origin: V, direction: V, reciprocal: V, radius: float, spread: float, mode: int
) -> float:
    if mode == at.SPHERE:
        return _box_distance(boxes, row, origin)
    pad = spread * depth_of_box(boxes, row, origin, direction) if spread else radius
    return enter_box(boxes, row, origin, reciprocal, (pad, pad, pad), MISS)


@helper
def descend(
    boxes: Floats, first: int, start: V, reciprocal: V, pad: V, limit: float, stack: Rows, height: int
) -> int:
    """Stack the children that the probe reaches, the nearer on top. Returns the new height."""
    left = enter_box(boxes, first, start, reciprocal, pad, limit)
    right = enter_box(boxes, first + 1, start, reciprocal, pad, limit)
    swap = right < left
    if left == right < MISS:
        swap = _box_distance(boxes, first + 1, start) < _box_distance(boxes, first, start)
    if max(left, right) < MISS:
        stack[height] = first if swap else first + 1
        height += 1
    if min(left, right) < MISS:
        stack[height] = first + 1 if swap else first
        height += 1
    return height
