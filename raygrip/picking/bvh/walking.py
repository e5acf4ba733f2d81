"""The kernel that walks both levels front to back, and the exact tests at its leaves.

A priority queue holds tree nodes, instances and confirmed hits by distance. A hit that comes out of
it is nearer than anything still in it, so the walk can stop there and be resumed later.
"""

import math
from typing import TypeAlias

import numpy as np
from numba import carray
from numpy.typing import NDArray

from raygrip.jit import helper, kernel, wide
from raygrip.scene.columns import Floats, Rows

from . import layout as at
from .addresses import ANY_LENGTH, pointer

Record: TypeAlias = NDArray[np.int64]
V: TypeAlias = tuple[float, float, float]

NODE, INSTANCE, HIT = 0, 1 << 32, 2 << 32  # added to a number, they make a queue entry's code
MISS = math.inf
NO_PAD = (0.0, 0.0, 0.0)
ROUNDING = 1 + 1e-8  # widens a search, so that the shape of a tree never decides between equal hits


@helper
def _add(a: V, b: V, times: float) -> V:
    return a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times


@helper
def _sub(a: V, b: V) -> V:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@helper
def _times(a: V, factor: float) -> V:
    return a[0] * factor, a[1] * factor, a[2] * factor


@helper
def _dot(a: V, b: V) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@helper
def _cross(a: V, b: V) -> V:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@helper
def _norm(a: V) -> float:
    return math.sqrt(_dot(a, a))


@helper
def _square_to(direction: V) -> V:
    """A unit vector at right angles to a unit vector, or to none."""
    x, y, _ = direction
    flat = math.hypot(x, y)
    return (-y / flat, x / flat, 0.0) if flat > 1e-100 else (1.0, 0.0, 0.0)


@helper
def _three(table: Floats, row: int, start: int) -> V:
    return table[row, start], table[row, start + 1], table[row, start + 2]


@helper
def _column(m: Floats, j: int) -> V:
    return m[0, j], m[1, j], m[2, j]


@helper
def _turn(m: Floats, a: V) -> V:
    return _dot(_three(m, 0, 0), a), _dot(_three(m, 1, 0), a), _dot(_three(m, 2, 0), a)


@helper
def _turn_transposed(m: Floats, a: V) -> V:
    return _dot(_column(m, 0), a), _dot(_column(m, 1), a), _dot(_column(m, 2), a)


@helper
def _move(m: Floats, a: V) -> V:
    return _add(_turn(m, a), _column(m, 3), 1.0)


@helper
def _into(frame: Floats, point: V) -> V:
    """A world point in an instance's space. Subtracting first keeps it exact far from the origin."""
    return _turn(frame[at.INVERSE], _sub(point, _column(frame[at.FORWARD], 3)))


@helper
def _clip(near: float, far: float, low: float, high: float, inverse: float) -> tuple[float, float]:
    """The part of a ray between two planes. The comparisons ignore the NaN of a ray that lies in one."""
    a, b = (high if inverse < 0 else low) * inverse, (low if inverse < 0 else high) * inverse
    return a if a > near else near, b if b < far else far


@helper
def _enter_box(boxes: Floats, row: int, origin: V, inverse: V, pad: V, limit: float) -> float:
    """Where a ray enters a padded box."""
    box = boxes[row]
    near, far = _clip(0.0, limit, box[0] - pad[0] - origin[0], box[3] + pad[0] - origin[0], inverse[0])
    near, far = _clip(near, far, box[1] - pad[1] - origin[1], box[4] + pad[1] - origin[1], inverse[1])
    near, far = _clip(near, far, box[2] - pad[2] - origin[2], box[5] + pad[2] - origin[2], inverse[2])
    return near * (1 - 1e-15) if near <= far * (1 + 1e-15) else MISS


@helper
def _box_distance(boxes: Floats, row: int, point: V) -> float:
    box, (x, y, z) = boxes[row], point
    return _norm(
        (max(box[0] - x, x - box[3], 0.0), max(box[1] - y, y - box[4], 0.0), max(box[2] - z, z - box[5], 0.0))
    )


@helper
def _depth_of_box(boxes: Floats, row: int, origin: V, direction: V) -> float:
    """How far ahead its furthest corner is."""
    box, (x, y, z) = boxes[row], direction
    corner = box[3 if x > 0 else 0], box[4 if y > 0 else 1], box[5 if z > 0 else 2]
    depth = _dot(_sub(corner, origin), direction)
    return depth if depth > 0 else 0.0


@helper
def _floats(address: int, width: int) -> Floats:
    return carray(pointer(address), (ANY_LENGTH, width), np.float64)  # type: ignore[no-any-return]


@helper
def _rows(address: int, width: int) -> Rows:
    return carray(pointer(address), (ANY_LENGTH, width), np.int32)  # type: ignore[no-any-return]


@helper
def _record_at(address: int) -> Record:
    return carray(pointer(address), ANY_LENGTH, np.int64)  # type: ignore[no-any-return]


@helper
def _record(scene: Record, slot: int) -> Record:
    return _record_at(scene[at.RECORDS] + slot * at.RECORD_SIZE * 8)


@helper
def _frame(scene: Record) -> Floats:
    return carray(pointer(scene[at.FRAME]), (2, 3, 4), np.float64)  # type: ignore[no-any-return]


@helper
def _load_frame(scene: Record, row: int) -> bool:
    """Work out an instance's two matrices, as few of those that move are ever tested. False on overflow."""
    matrix, size = _floats(scene[at.MATRICES], 12)[row], (1.0, 1.0, 1.0)
    if _rows(scene[at.SHAPES], 2)[row, at.SHAPE] < 0:
        size = _three(_floats(scene[at.HALF_SIZES], 3), row, 0)
    forward, inverse = _frame(scene)[at.FORWARD], _frame(scene)[at.INVERSE]
    for i in range(3):
        forward[i, 0], forward[i, 1] = matrix[4 * i] * size[0], matrix[4 * i + 1] * size[1]
        forward[i, 2], forward[i, 3] = matrix[4 * i + 2] * size[2], matrix[4 * i + 3]
    x, y, z = _column(forward, 0), _column(forward, 1), _column(forward, 2)
    scale = 1 / _dot(x, _cross(y, z))
    a, b, c = _times(_cross(y, z), scale), _times(_cross(z, x), scale), _times(_cross(x, y), scale)
    _store(inverse, 0, a)
    _store(inverse, 1, b)
    _store(inverse, 2, c)
    return math.isfinite(_dot(_add(_add(a, b, 1.0), c, 1.0), _column(forward, 3)))


@helper
def _corners(values: Floats, faces: Rows, face: int) -> tuple[V, V, V]:
    a, b, c = wide(faces[face, 0]), wide(faces[face, 1]), wide(faces[face, 2])
    return _three(values, a, 0), _three(values, b, 0), _three(values, c, 0)


@helper
def _ray_triangle(a: V, b: V, c: V, origin: V, direction: V, z: int) -> float:
    """The watertight test of Woop, Benthin and Wald: neighbours compute their shared edge alike."""
    x, y = (z + 1) % 3, (z + 2) % 3
    sx, sy = direction[x] / direction[z], direction[y] / direction[z]
    a, b, c = _sub(a, origin), _sub(b, origin), _sub(c, origin)
    ax, ay = a[x] - sx * a[z], a[y] - sy * a[z]
    bx, by = b[x] - sx * b[z], b[y] - sy * b[z]
    cx, cy = c[x] - sx * c[z], c[y] - sy * c[z]
    u, v, w = cx * by - cy * bx, ax * cy - ay * cx, bx * ay - by * ax
    if min(u, v, w) < 0 < max(u, v, w):
        return MISS
    distance = (u * a[z] + v * b[z] + w * c[z]) / ((u + v + w) * direction[z])
    return distance if distance >= 0 else MISS


@helper
def _nearest_on_edge(a: V, b: V, point: V) -> V:
    edge = _sub(b, a)
    along = _dot(_sub(point, a), edge) / _dot(edge, edge)
    return _add(a, edge, min(along, 1.0)) if along > 0 else a


@helper
def _weights(a: V, b: V, c: V, point: V) -> V:
    """The barycentric coordinates of the point's projection."""
    normal = _cross(_sub(b, a), _sub(c, a))
    area = _dot(normal, normal)
    u = _dot(_cross(_sub(c, b), _sub(point, b)), normal) / area
    v = _dot(_cross(_sub(a, c), _sub(point, c)), normal) / area
    return u, v, 1 - u - v


@helper
def _nearest_on_triangle(a: V, b: V, c: V, point: V) -> V:
    u, v, w = _weights(a, b, c, point)
    if u >= 0 and v >= 0 and w >= 0:
        return _add(_add(a, _sub(b, a), v), _sub(c, a), w)
    nearest = _nearest_on_edge(a, b, point)
    for other in (_nearest_on_edge(b, c, point), _nearest_on_edge(c, a, point)):
        if _norm(_sub(other, point)) < _norm(_sub(nearest, point)):
            nearest = other
    return nearest


@helper
def _nearest_on_box(m: Floats, local: V, point: V) -> V:
    """Clamping would do, but for shear. So search the sides that face the point, as two triangles each."""
    nearest = _column(m, 3)
    for axis in range(3):
        if abs(local[axis]) > 1:
            middle = _add(_column(m, 3), _column(m, axis), math.copysign(1.0, local[axis]))
            u, v = _column(m, (axis + 1) % 3), _column(m, (axis + 2) % 3)
            a, b = _add(middle, _add(u, v, 1.0), 1.0), _add(middle, _add(u, v, 1.0), -1.0)
            for side in (1.0, -1.0):
                other = _nearest_on_triangle(a, b, _add(middle, _sub(u, v), side), point)
                if _norm(_sub(other, point)) < _norm(_sub(nearest, point)):
                    nearest = other
    return nearest


@helper
def _nearest_on_collider(shape: int, frame: Floats, point: V) -> V:
    """The nearest point of a solid unit sphere or box under any matrix."""
    m = frame[at.FORWARD]
    local = _into(frame, point)
    if (_norm(local) if shape == at.UNIT_SPHERE else max(abs(local[0]), abs(local[1]), abs(local[2]))) <= 1:
        return point
    if shape == at.UNIT_BOX:
        return _nearest_on_box(m, local, point)
    x, y, z = _column(m, 0), _column(m, 1), _column(m, 2)
    offset = _sub(point, _column(m, 3))
    # Bisect for the Lagrange multiplier k at which (M'M + k I) local = M' offset gives a unit vector.
    target = _turn_transposed(m, offset)
    low, high = 0.0, _norm(target)
    for _ in range(60):
        k = (low + high) / 2
        p = _add(_turn_transposed(m, x), (1.0, 0.0, 0.0), k)
        q = _add(_turn_transposed(m, y), (0.0, 1.0, 0.0), k)
        r = _add(_turn_transposed(m, z), (0.0, 0.0, 1.0), k)
        solved = _dot(_cross(q, r), target), _dot(_cross(r, p), target), _dot(_cross(p, q), target)
        local = _times(solved, 1 / _dot(p, _cross(q, r)))
        low, high = (k, high) if _norm(local) > 1 else (low, k)
    return _move(m, local)


@helper
def _approach(shape: int, frame: Floats, a: V, b: V, c: V, origin: V, direction: V, radius: float) -> float:
    """How far a sphere travels until it touches a collider, or the triangle abc.

    The distance to a convex shape is convex along a line, so Newton's method never overshoots.
    """
    travelled = 0.0
    for _ in range(48):
        centre = _add(origin, direction, travelled)
        nearest = (
            _nearest_on_triangle(a, b, c, centre)
            if shape >= 0
            else _nearest_on_collider(shape, frame, centre)
        )
        towards = _sub(nearest, centre)
        distance = _norm(towards)
        if distance <= radius * (1 + 1e-9):
            return travelled
        closing = _dot(towards, direction) / distance
        if not closing > 1e-9:
            break
        travelled += (distance - radius) / closing
    return MISS


@helper
def _test_collider(
    shape: int, two_sided: bool, frame: Floats, origin: V, direction: V, radius: float, mode: int
) -> float:
    """A ray that starts inside sees only backfaces, as in a mesh. A sphere or tip inside touches."""
    if mode == at.SPHERE:
        return _norm(_sub(_nearest_on_collider(shape, frame, origin), origin))
    if mode == at.SWEEP:
        return _approach(shape, frame, origin, origin, origin, origin, direction, radius)
    start, step = _into(frame, origin), _turn(frame[at.INVERSE], direction)
    if shape == at.UNIT_SPHERE:
        middle = -_dot(start, step) / _dot(step, step)
        closest = _add(start, step, middle)
        spare = 1 - _dot(closest, closest)
        if not spare >= 0:
            return MISS
        half = math.sqrt(spare / _dot(step, step))
        near, far = middle - half, middle + half
    else:
        near, far = -MISS, MISS
        for axis in range(3):
            if step[axis] != 0:
                a, b = (-1 - start[axis]) / step[axis], (1 - start[axis]) / step[axis]
                near, far = max(near, min(a, b)), min(far, max(a, b))
            elif abs(start[axis]) > 1:
                return MISS
    if two_sided and near < 0 <= far:
        return far
    return near if 0 <= near <= far else MISS


@helper
def _stretch(inverse: Floats) -> V:
    """How far a ball of one metre reaches along each of an instance's axes, in its units."""
    return _norm(_three(inverse, 0, 0)), _norm(_three(inverse, 1, 0)), _norm(_three(inverse, 2, 0))


@helper
def _descend(
    boxes: Floats, first: int, start: V, reciprocal: V, pad: V, limit: float, stack: Rows, height: int
) -> int:
    """Stack the children that the probe reaches, the nearer on top. Returns the new height."""
    left = _enter_box(boxes, first, start, reciprocal, pad, limit)
    right = _enter_box(boxes, first + 1, start, reciprocal, pad, limit)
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


@helper
def _is_apart(a: V, b: V, c: V, start: V, end: V, pad: V) -> bool:
    """Whether the box around a triangle misses the padded one around a segment."""
    for axis in range(3):
        low, high = min(start[axis], end[axis]) - pad[axis], max(start[axis], end[axis]) + pad[axis]
        if min(a[axis], b[axis], c[axis]) > high or max(a[axis], b[axis], c[axis]) < low:
            return True
    return False


@helper
def _test_mesh(
    record: Record,
    two_sided: bool,
    frame: Floats,
    origin: V,
    direction: V,
    length: float,
    radius: float,
    mode: int,
    stack: Rows,
) -> tuple[float, int]:
    """The nearest triangle of one instance, and its distance.

    Rays are tested in the mesh's space, unnormalised, so distances stay those of the world.
    Spheres would be distorted there, so their triangles are brought into the world.
    """
    boxes, links, order = _floats(record[at.BOXES], 6), _rows(record[at.LINKS], 2), _rows(record[at.ORDER], 1)
    vertices, faces = _floats(record[at.VERTICES], 3), _rows(record[at.FACES], 3)
    forward, inverse = frame[at.FORWARD], frame[at.INVERSE]
    start, step, stretch = _into(frame, origin), _turn(inverse, direction), _stretch(inverse)
    reciprocal = 1 / step[0], 1 / step[1], 1 / step[2]
    z = 0 if abs(step[0]) > max(abs(step[1]), abs(step[2])) else 1 if abs(step[1]) > abs(step[2]) else 2
    best, found = length, -1
    stack[0], height = 0, min(record[at.NODES], 1)
    while height:
        height -= 1
        first, count = wide(links[stack[height], at.FIRST]), links[stack[height], at.COUNT]
        pad = _times(stretch, (best if mode == at.SPHERE else radius) * ROUNDING)
        while count == 0 and mode == at.RAY:  # as `_descend`, but the nearer child skips the stack
            left = _enter_box(boxes, first, start, reciprocal, NO_PAD, best * ROUNDING)
            right = _enter_box(boxes, first + 1, start, reciprocal, NO_PAD, best * ROUNDING)
            if min(left, right) == MISS:
                break
            swap = wide(right < left)
            stack[height] = first + 1 - swap
            height += wide(max(left, right) < MISS)
            first, count = wide(links[first + swap, at.FIRST]), links[first + swap, at.COUNT]
        if count == 0 and mode != at.RAY:
            height = _descend(boxes, first, start, reciprocal, pad, best * ROUNDING, stack, height)
        record[at.PATIENCE] -= count
        for place in range(first, first + count):
            face = wide(order[place, 0])
            a, b, c = _corners(vertices, faces, face)
            if mode != at.RAY and _is_apart(a, b, c, start, _add(start, step, best), pad):
                continue
            front = _cross(_sub(b, a), _sub(c, a))
            distance = MISS
            if mode == at.RAY:
                facing = _dot(front, step)
                if facing < 0 or (two_sided and facing > 0):
                    distance = _ray_triangle(a, b, c, start, step, z)
            elif _dot(front, front) > 0 and (
                mode == at.SPHERE or two_sided or _dot(front, _sub(start, a)) >= 0
            ):
                a, b, c = _move(forward, a), _move(forward, b), _move(forward, c)
                if mode == at.SPHERE:
                    distance = _norm(_sub(_nearest_on_triangle(a, b, c, origin), origin))
                else:
                    distance = _approach(wide(0), frame, a, b, c, origin, direction, radius)
            if distance < best or (distance == best < MISS and not 0 <= found < face):
                best, found = distance, face
    return (best if found >= 0 else MISS), found


@helper
def _test_cloud(
    record: Record,
    ball: float,
    frame: Floats,
    origin: V,
    direction: V,
    length: float,
    radius: float,
    mode: int,
    spread: float,
    stack: Rows,
) -> tuple[float, int]:
    """The first point of one instance that the probe touches, and its distance. Points are world balls.

    A ray that touches none takes the one that it misses by the least slope, up to `spread`.
    """
    boxes, links, order = _floats(record[at.BOXES], 6), _rows(record[at.LINKS], 2), _rows(record[at.ORDER], 1)
    points, forward, inverse = _floats(record[at.VERTICES], 3), frame[at.FORWARD], frame[at.INVERSE]
    x, y, z = _column(forward, 0), _column(forward, 1), _column(forward, 2)
    shift, ahead = _sub(_column(forward, 3), origin), _turn_transposed(forward, direction)
    start, step, stretch = _into(frame, origin), _turn(inverse, direction), _stretch(inverse)
    reciprocal = 1 / step[0], 1 / step[1], 1 / step[2]
    side = _square_to(direction)
    touch, across, sideways = ball + radius, _turn_transposed(forward, side), _dot(shift, side)
    best, found, passing, passed = length, -1, MISS, -1
    stack[0], height = 0, min(record[at.NODES], 1)
    while height:
        height -= 1
        node = wide(stack[height])
        first, count = wide(links[node, at.FIRST]), links[node, at.COUNT]
        reach = (ball + best if mode == at.SPHERE else touch) * ROUNDING
        if spread:
            reach += spread * _depth_of_box(boxes, node, start, ahead) * ROUNDING
        if count == 0:
            pad = _times(stretch, reach)
            height = _descend(boxes, first, start, reciprocal, pad, best * ROUNDING, stack, height)
        record[at.PATIENCE] -= count
        for place in range(first, first + count):
            point = wide(order[place, 0])
            local = _three(points, point, 0)
            if abs(_dot(local, across) + sideways) > reach:  # a quick way out for nearly all
                continue
            offset = _add(_add(_add(shift, x, local[0]), y, local[1]), z, local[2])
            along = _dot(offset, direction)
            aside = _add(offset, direction, -along)
            squared = _dot(aside, aside)
            if not squared <= (touch + spread * along) ** 2 < MISS:  # nor if the point is not finite
                continue
            if mode == at.SPHERE:
                distance = max(math.sqrt(squared) - ball, 0.0)
            elif squared <= touch * touch:
                half = math.sqrt(touch * touch - squared)
                distance = 0.0 if mode == at.SWEEP and abs(along) <= half else along - half
            else:
                slope = min((math.sqrt(squared) - ball) / along, spread)
                if 0 < along <= length and (slope < spread or not 0 <= passed < point):
                    spread, passing, passed = slope, along, point
                continue
            if 0 <= distance < best or (distance == best and not 0 <= found < point):
                best, found, spread = distance, point, 0.0
    return (best, found) if found >= 0 else (passing, passed)


@helper
def _cloud_contact(
    record: Record, point: int, ball: float, frame: Floats, direction: V, centre: V, mode: int
) -> tuple[V, V]:
    middle = _move(frame[at.FORWARD], _three(_floats(record[at.VERTICES], 3), point, 0))
    outwards = _sub(centre, middle)
    gap = _norm(outwards)
    if mode == at.RAY:
        return centre, outwards if gap <= ball * ROUNDING else _times(direction, -1.0)
    return (_add(middle, outwards, ball / gap) if gap > ball else centre), outwards


@helper
def _collider_contact(shape: int, frame: Floats, origin: V, centre: V, mode: int) -> tuple[V, V]:
    point = centre if mode == at.RAY else _nearest_on_collider(shape, frame, centre)
    x, y, z = _into(frame, point)
    if shape == at.UNIT_BOX:
        most = max(abs(x), abs(y), abs(z))
        x, y, z = (x, 0.0, 0.0) if abs(x) == most else (0.0, y, 0.0) if abs(y) == most else (0.0, 0.0, z)
    normal = _turn_transposed(frame[at.INVERSE], (x, y, z))
    from_inside = mode == at.RAY and _dot(normal, _sub(origin, point)) < 0
    return point, _times(normal, -1.0) if from_inside else normal


@helper
def _mesh_contact(record: Record, face: int, frame: Floats, origin: V, centre: V, mode: int) -> tuple[V, V]:
    forward, faces = frame[at.FORWARD], _rows(record[at.FACES], 3)
    a, b, c = _corners(_floats(record[at.VERTICES], 3), faces, face)
    point = centre
    if mode != at.RAY:
        point = _nearest_on_triangle(_move(forward, a), _move(forward, b), _move(forward, c), centre)
    front = _cross(_sub(b, a), _sub(c, a))
    normal = front
    if record[at.NORMALS]:
        u, v, w = _weights(a, b, c, _into(frame, point))
        p, q, r = _corners(_floats(record[at.NORMALS], 3), faces, face)
        blend = _add(_add(_times(p, u), q, v), r, w)
        if _norm(blend) > 1e-6 * max(_norm(p), _norm(q), _norm(r)):
            normal = blend
    if _dot(front, _sub(_into(frame, origin), a)) < 0:
        normal = _times(normal, -1.0)
    return point, _turn_transposed(frame[at.INVERSE], normal)


@helper
def _sooner(a: V, b: V) -> bool:
    """Ties go by code, so that the order of hits does not depend on the shape of the tree."""
    return a[0] < b[0] or (a[0] == b[0] and a[1] < b[1])


@helper
def _store(queue: Floats, place: int, entry: V) -> None:
    queue[place, 0], queue[place, 1], queue[place, 2] = entry


@helper
def _push(queue: Floats, size: int, distance: float, code: int, item: int, length: float) -> int:
    if not (distance <= length and distance < MISS):
        return size
    entry, place = (distance, float(code), float(item)), size
    while place and _sooner(entry, _three(queue, (place - 1) >> 1, 0)):
        _store(queue, place, _three(queue, (place - 1) >> 1, 0))
        place = (place - 1) >> 1
    _store(queue, place, entry)
    return size + 1


@helper
def _pop(queue: Floats, size: int) -> int:
    last = size - 1
    entry, place = _three(queue, last, 0), wide(0)
    while 2 * place + 1 < last:
        child = 2 * place + 1
        if child + 1 < last and _sooner(_three(queue, child + 1, 0), _three(queue, child, 0)):
            child += 1
        if not _sooner(_three(queue, child, 0), entry):
            break
        _store(queue, place, _three(queue, child, 0))
        place = child
    _store(queue, place, entry)
    return last


@helper
def _reach_box(
    boxes: Floats, row: int, origin: V, direction: V, reciprocal: V, radius: float, spread: float, mode: int
) -> float:
    if mode == at.SPHERE:
        return _box_distance(boxes, row, origin)
    pad = spread * _depth_of_box(boxes, row, origin, direction) if spread else radius
    return _enter_box(boxes, row, origin, reciprocal, (pad, pad, pad), MISS)


@helper
def _contact(
    scene: Record, row: int, item: int, origin: V, direction: V, distance: float, mode: int
) -> tuple[V, V]:
    """The point and the unit normal of a hit."""
    _load_frame(scene, row)
    shape, frame = wide(_rows(scene[at.SHAPES], 2)[row, at.SHAPE]), _frame(scene)
    centre = _add(origin, direction, distance)
    if shape < 0:
        point, normal = _collider_contact(shape, frame, origin, centre, mode)
    elif _record(scene, shape)[at.FACES]:
        point, normal = _mesh_contact(_record(scene, shape), item, frame, origin, centre, mode)
    else:
        ball = _floats(scene[at.BALLS], 1)[row, 0]
        point, normal = _cloud_contact(_record(scene, shape), item, ball, frame, direction, centre, mode)
    return point, _times(normal, 1 / _norm(normal)) if 0 < _norm(normal) < MISS else (0.0, 1.0, 0.0)


@kernel(
    "Tuple((i8, i8, i8, i8, f8, UniTuple(f8, 3), UniTuple(f8, 3)))"
    "(f8[:, ::1], i8, f8, i8, f8, i8, f8, f8, f8, f8, f8, f8, f8, f8)"
)
def next_hit(
    entries: Floats,
    size: int,
    limit: float,
    address: int,
    spread: float,
    mode: int,
    x: float,
    y: float,
    z: float,
    dx: float,
    dy: float,
    dz: float,
    length: float,
    radius: float,
) -> tuple[int, int, int, int, float, V, V]:
    """Walk on to the next hit within `limit`, with a queue of `size` entries, in the scene at `address`.

    `spread` is the slope by which a ray may miss a cloud's point. Returns the queue's new size, how many
    instances were tested, and the hit's row, item, distance, point and normal. With `NEEDS_TREE` for the
    row, the item is the slot. Numbers and addresses cross from Python several times faster than arrays,
    and arrays that are made from addresses cost no reference counting.
    """
    scene, queue = _record_at(address), _floats(entries.ctypes.data, 3)
    top_boxes, top_links = _floats(scene[at.TOP_BOXES], 6), _rows(scene[at.TOP_LINKS], 2)
    shapes, stack = _rows(scene[at.SHAPES], 2), carray(pointer(scene[at.STACK]), at.MAX_DEPTH + 2, np.int32)
    origin, direction = (x, y, z), (dx, dy, dz)
    reciprocal = np.divide(1.0, dx), np.divide(1.0, dy), np.divide(1.0, dz)  # infinite with the JIT off too
    spread = spread if mode == at.RAY else 0.0
    tests, nothing = 0, wide(-1)
    if size == at.NOT_STARTED:
        if len(entries) < scene[at.LOOSE_COUNT] + 2:
            return size, tests, at.QUEUE_FULL, nothing, MISS, origin, origin
        size += 1
        for node in range(min(1, scene[at.TOP_NODES])):
            reach = _reach_box(top_boxes, node, origin, direction, reciprocal, radius, spread, mode)
            size = _push(queue, size, reach, NODE + node, nothing, length)
        for place in range(scene[at.LOOSE_COUNT]):
            row, boxes = wide(_rows(scene[at.LOOSE], 1)[place, 0]), _floats(scene[at.WORLD_BOXES], 6)
            reach = _reach_box(boxes, row, origin, direction, reciprocal, radius, spread, mode)
            size = _push(queue, size, reach, INSTANCE + row, nothing, length)

    while size and queue[0, 0] <= limit:
        if size + 2 >= len(entries):
            return size, tests, at.QUEUE_FULL, nothing, MISS, origin, origin
        entry, code, item = queue[0, 0], int(queue[0, 1]), int(queue[0, 2])
        size = _pop(queue, size)
        row = code % INSTANCE
        if code >= HIT:
            point, normal = _contact(scene, row, item, origin, direction, entry, mode)
            return size, tests, row, item, entry, point, normal
        if code < INSTANCE and top_links[row, at.COUNT] == 0:
            # Going on down the nearer side spares the queue most nodes, and opens no leaf early.
            while entry < MISS and top_links[row, at.COUNT] == 0 and size + 2 < len(entries):
                first = wide(top_links[row, at.FIRST])
                if mode == at.RAY and not spread:  # the usual case, which is small enough to be inlined
                    left = _enter_box(top_boxes, first, origin, reciprocal, NO_PAD, MISS)
                    right = _enter_box(top_boxes, first + 1, origin, reciprocal, NO_PAD, MISS)
                else:
                    left = _reach_box(top_boxes, first, origin, direction, reciprocal, radius, spread, mode)
                    right = _reach_box(
                        top_boxes, first + 1, origin, direction, reciprocal, radius, spread, mode
                    )
                swap = wide(right < left)
                row, entry = first + swap, min(left, right)
                if max(left, right) < MISS:
                    size = _push(queue, size, max(left, right), NODE + first + 1 - swap, nothing, length)
                if entry > min(limit, length):
                    break
            if top_links[row, at.COUNT] == 0 or not entry < min(limit, length, queue[0, 0] if size else MISS):
                size = _push(queue, size, entry, NODE + row, nothing, length)
                continue
            code = NODE + row
        if code < INSTANCE:
            row = wide(top_links[row, at.FIRST])
        if not _load_frame(scene, row):
            continue
        shape, two_sided, frame = wide(shapes[row, at.SHAPE]), shapes[row, at.TWO_SIDED] != 0, _frame(scene)
        if shape < 0:
            distance = _test_collider(shape, two_sided, frame, origin, direction, radius, mode)
        else:
            record = _record(scene, shape)
            if not record[at.READY] or record[at.PATIENCE] <= 0:
                size = _push(queue, size, entry, code, nothing, length)
                return size, tests, at.NEEDS_TREE, shape, MISS, origin, origin
            if record[at.FACES]:
                distance, item = _test_mesh(
                    record, two_sided, frame, origin, direction, length, radius, mode, stack
                )
            else:
                ball = _floats(scene[at.BALLS], 1)[row, 0]
                distance, item = _test_cloud(
                    record, ball, frame, origin, direction, length, radius, mode, spread, stack
                )
        tests += 1
        if distance < entry:  # only by rounding, but hits would then come out of order
            distance = entry
        size = _push(queue, size, distance, HIT + row, item, length)
    return size, tests, at.NO_HIT, nothing, MISS, origin, origin
