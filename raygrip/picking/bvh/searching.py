"""The search of one mesh or point cloud, through its own tree."""

import math

from raygrip._base.jit import helper, wide
from raygrip.scene.columns import Floats, Rows

from . import layout as at
from .algebra import (
    MISS,
    V,
    add,
    column,
    cross,
    dot,
    into,
    move,
    norm,
    scaled,
    square_to,
    sub,
    three,
    turn,
    turn_transposed,
)
from .boxes import NO_PAD, depth_of_box, descend, enter_box
from .convex import approach, nearest_kept, ray_triangle, weights
from .cutting import is_kept
from .records import Record, floats_at, rows_at

ROUNDING = 1 + 1e-8  # widens a search, so that the shape of a tree never decides between equal hits


@helper
def corners(values: Floats, faces: Rows, face: int) -> tuple[V, V, V]:
    a, b, c = wide(faces[face, 0]), wide(faces[face, 1]), wide(faces[face, 2])
    return three(values, a, 0), three(values, b, 0), three(values, c, 0)


@helper
def _stretch(inverse: Floats) -> V:
    """How far a ball of one metre reaches along each of an instance's axes, in its units."""
    return norm(three(inverse, 0, 0)), norm(three(inverse, 1, 0)), norm(three(inverse, 2, 0))


@helper
def _is_apart(a: V, b: V, c: V, start: V, end: V, pad: V) -> bool:
    """Whether the box around a triangle misses the padded one around a segment."""
    for axis in range(3):
        low, high = min(start[axis], end[axis]) - pad[axis], max(start[axis], end[axis]) + pad[axis]
        if min(a[axis], b[axis], c[axis]) > high or max(a[axis], b[axis], c[axis]) < low:
            return True
    return False


@helper
def search_mesh(
    record: Record,
    two_sided: bool,
    frame: Floats,
    origin: V,
    direction: V,
    length: float,
    radius: float,
    mode: int,
    stack: Rows,
    planes: Floats | None,
    cuts: int,
) -> tuple[float, int]:
    """The nearest triangle of one instance, and its distance.

    Rays are tested in the mesh's space, unnormalised, so distances stay those of the world.
    Spheres would be distorted there, so their triangles are brought into the world. Only they heed `cuts`.
    """
    boxes, links, order = (
        floats_at(record[at.BOXES], 6),
        rows_at(record[at.LINKS], 2),
        rows_at(record[at.ORDER], 1),
    )
    vertices, faces = floats_at(record[at.VERTICES], 3), rows_at(record[at.FACES], 3)
    forward, inverse = frame[at.FORWARD], frame[at.INVERSE]
    start, step, stretch = into(frame, origin), turn(inverse, direction), _stretch(inverse)
    reciprocal = 1 / step[0], 1 / step[1], 1 / step[2]
    z = 0 if abs(step[0]) > max(abs(step[1]), abs(step[2])) else 1 if abs(step[1]) > abs(step[2]) else 2
    best, found = length, -1
    stack[0], height = 0, min(record[at.NODES], 1)
    while height:
        height -= 1
        first, count = wide(links[stack[height], at.FIRST]), links[stack[height], at.COUNT]
        pad = scaled(stretch, (best if mode == at.SPHERE else radius) * ROUNDING)
        while count == 0 and mode == at.RAY:  # as `descend`, but the nearer child skips the stack
            left = enter_box(boxes, first, start, reciprocal, NO_PAD, best * ROUNDING)
            right = enter_box(boxes, first + 1, start, reciprocal, NO_PAD, best * ROUNDING)
            if min(left, right) == MISS:
                break
            swap = wide(right < left)
            stack[height] = first + 1 - swap
            height += wide(max(left, right) < MISS)
            first, count = wide(links[first + swap, at.FIRST]), links[first + swap, at.COUNT]
        if count == 0 and mode != at.RAY:
            height = descend(boxes, first, start, reciprocal, pad, best * ROUNDING, stack, height)
        record[at.PATIENCE] -= count
        for place in range(first, first + count):
            face = wide(order[place, 0])
            a, b, c = corners(vertices, faces, face)
            if mode != at.RAY and _is_apart(a, b, c, start, add(start, step, best), pad):
                continue
            front = cross(sub(b, a), sub(c, a))
            distance = MISS
            if mode == at.RAY:
                facing = dot(front, step)
                if facing < 0 or (two_sided and facing > 0):
                    distance = ray_triangle(a, b, c, start, step, z)
            elif dot(front, front) > 0 and (mode == at.SPHERE or two_sided or dot(front, sub(start, a)) >= 0):
                a, b, c = move(forward, a), move(forward, b), move(forward, c)
                if mode == at.SPHERE:
                    distance = norm(sub(nearest_kept(a, b, c, origin, planes, cuts), origin))
                else:
                    distance = approach(wide(0), frame, a, b, c, origin, direction, radius, planes, cuts)
            if distance < best or (distance == best < MISS and not 0 <= found < face):
                best, found = distance, face
    return (best if found >= 0 else MISS), found


@helper
def mesh_contact(
    record: Record,
    face: int,
    frame: Floats,
    origin: V,
    centre: V,
    mode: int,
    planes: Floats | None,
    cuts: int,
) -> tuple[V, V]:
    forward, faces = frame[at.FORWARD], rows_at(record[at.FACES], 3)
    a, b, c = corners(floats_at(record[at.VERTICES], 3), faces, face)
    point = centre
    if mode != at.RAY:
        point = nearest_kept(move(forward, a), move(forward, b), move(forward, c), centre, planes, cuts)
    front = cross(sub(b, a), sub(c, a))
    normal = front
    if record[at.NORMALS]:
        u, v, w = weights(a, b, c, into(frame, point))
        p, q, r = corners(floats_at(record[at.NORMALS], 3), faces, face)
        blend = add(add(scaled(p, u), q, v), r, w)
        if norm(blend) > 1e-6 * max(norm(p), norm(q), norm(r)):
            normal = blend
    if dot(front, sub(into(frame, origin), a)) < 0:
        normal = scaled(normal, -1.0)
    return point, turn_transposed(frame[at.INVERSE], normal)


@helper
def search_cloud(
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
    planes: Floats | None,
    cuts: int,
) -> tuple[float, int]:
    """The first point of one instance that the probe touches, and its distance. Points are world balls.

    A ray that touches none takes the one that it misses by the least slope, up to `spread`.
    """
    boxes, links, order = (
        floats_at(record[at.BOXES], 6),
        rows_at(record[at.LINKS], 2),
        rows_at(record[at.ORDER], 1),
    )
    points, forward, inverse = floats_at(record[at.VERTICES], 3), frame[at.FORWARD], frame[at.INVERSE]
    x, y, z = column(forward, 0), column(forward, 1), column(forward, 2)
    shift, ahead = sub(column(forward, 3), origin), turn_transposed(forward, direction)
    start, step, stretch = into(frame, origin), turn(inverse, direction), _stretch(inverse)
    reciprocal = 1 / step[0], 1 / step[1], 1 / step[2]
    side = square_to(direction)
    touch, across, sideways = ball + radius, turn_transposed(forward, side), dot(shift, side)
    best, found, passing, passed = length, -1, MISS, -1
    stack[0], height = 0, min(record[at.NODES], 1)
    while height:
        height -= 1
        node = wide(stack[height])
        first, count = wide(links[node, at.FIRST]), links[node, at.COUNT]
        reach = (ball + best if mode == at.SPHERE else touch) * ROUNDING
        if spread:
            reach += spread * depth_of_box(boxes, node, start, ahead) * ROUNDING
        if count == 0:
            pad = scaled(stretch, reach)
            height = descend(boxes, first, start, reciprocal, pad, best * ROUNDING, stack, height)
        record[at.PATIENCE] -= count
        for place in range(first, first + count):
            point = wide(order[place, 0])
            local = three(points, point, 0)
            if abs(dot(local, across) + sideways) > reach:  # a quick way out for nearly all
                continue
            offset = add(add(add(shift, x, local[0]), y, local[1]), z, local[2])
            along = dot(offset, direction)
            aside = add(offset, direction, -along)
            squared = dot(aside, aside)
            if not squared <= (touch + spread * along) ** 2 < MISS:  # nor if the point is not finite
                continue
            if planes is not None and not is_kept(planes, cuts, add(origin, offset, 1.0)):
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
def cloud_contact(
    record: Record, point: int, ball: float, frame: Floats, direction: V, centre: V, mode: int
) -> tuple[V, V]:
    middle = move(frame[at.FORWARD], three(floats_at(record[at.VERTICES], 3), point, 0))
    outwards = sub(centre, middle)
    gap = norm(outwards)
    if mode == at.RAY:
        return centre, outwards if gap <= ball * ROUNDING else scaled(direction, -1.0)
    return (add(middle, outwards, ball / gap) if gap > ball else centre), outwards
