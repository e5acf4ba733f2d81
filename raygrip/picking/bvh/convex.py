"""Exact tests against one triangle or one collider."""

import math

from raygrip._base.jit import helper
from raygrip.scene.columns import Floats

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
    sub,
    turn,
    turn_transposed,
)
from .cutting import is_kept, kept_span, nearest_on_cut


@helper
def ray_triangle(a: V, b: V, c: V, origin: V, direction: V, z: int) -> float:
    """The watertight test of Woop, Benthin and Wald: neighbours compute their shared edge alike."""
    x, y = (z + 1) % 3, (z + 2) % 3
    sx, sy = direction[x] / direction[z], direction[y] / direction[z]
    a, b, c = sub(a, origin), sub(b, origin), sub(c, origin)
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
    edge = sub(b, a)
    along = dot(sub(point, a), edge) / dot(edge, edge)
    return add(a, edge, min(along, 1.0)) if along > 0 else a


@helper
def weights(a: V, b: V, c: V, point: V) -> V:
    """The barycentric coordinates of the point's projection."""
    normal = cross(sub(b, a), sub(c, a))
    area = dot(normal, normal)
    u = dot(cross(sub(c, b), sub(point, b)), normal) / area
    v = dot(cross(sub(a, c), sub(point, c)), normal) / area
    return u, v, 1 - u - v


@helper
def nearest_on_triangle(a: V, b: V, c: V, point: V) -> V:
    u, v, w = weights(a, b, c, point)
    if u >= 0 and v >= 0 and w >= 0:
        return add(add(a, sub(b, a), v), sub(c, a), w)
    nearest = _nearest_on_edge(a, b, point)
    for other in (_nearest_on_edge(b, c, point), _nearest_on_edge(c, a, point)):
        if norm(sub(other, point)) < norm(sub(nearest, point)):
            nearest = other
    return nearest


@helper
def _nearest_on_box(m: Floats, local: V, point: V) -> V:
    """Clamping would do, but for shear. So search the sides that face the point, as two triangles each."""
    nearest = column(m, 3)
    for axis in range(3):
        if abs(local[axis]) > 1:
            middle = add(column(m, 3), column(m, axis), math.copysign(1.0, local[axis]))
            u, v = column(m, (axis + 1) % 3), column(m, (axis + 2) % 3)
            a, b = add(middle, add(u, v, 1.0), 1.0), add(middle, add(u, v, 1.0), -1.0)
            for side in (1.0, -1.0):
                other = nearest_on_triangle(a, b, add(middle, sub(u, v), side), point)
                if norm(sub(other, point)) < norm(sub(nearest, point)):
                    nearest = other
    return nearest


@helper
def _nearest_on_collider(shape: int, frame: Floats, point: V) -> V:
    """The nearest point of a solid unit sphere or box under any matrix."""
    m = frame[at.FORWARD]
    local = into(frame, point)
    if (norm(local) if shape == at.UNIT_SPHERE else max(abs(local[0]), abs(local[1]), abs(local[2]))) <= 1:
        return point
    if shape == at.UNIT_BOX:
        return _nearest_on_box(m, local, point)
    x, y, z = column(m, 0), column(m, 1), column(m, 2)
    offset = sub(point, column(m, 3))
    # Bisect for the Lagrange multiplier k at which (M'M + k I) local = M' offset gives a unit vector.
    target = turn_transposed(m, offset)
    low, high = 0.0, norm(target)
    for _ in range(60):
        k = (low + high) / 2
        p = add(turn_transposed(m, x), (1.0, 0.0, 0.0), k)
        q = add(turn_transposed(m, y), (0.0, 1.0, 0.0), k)
        r = add(turn_transposed(m, z), (0.0, 0.0, 1.0), k)
        solved = dot(cross(q, r), target), dot(cross(r, p), target), dot(cross(p, q), target)
        local = scaled(solved, 1 / dot(p, cross(q, r)))
        low, high = (k, high) if norm(local) > 1 else (low, k)
    return move(m, local)


@helper
def nearest_kept(a: V, b: V, c: V, point: V, planes: Floats | None, cuts: int) -> V:
    """The nearest point of what the planes leave of a triangle. It is infinitely far if that is nothing."""
    nearest = nearest_on_triangle(a, b, c, point)
    if planes is not None and not is_kept(planes, cuts, nearest):
        return nearest_on_cut(planes, cuts, a, b, c, point)
    return nearest


@helper
def approach(
    shape: int,
    frame: Floats,
    a: V,
    b: V,
    c: V,
    origin: V,
    direction: V,
    radius: float,
    planes: Floats | None,
    cuts: int,
) -> float:
    """How far a sphere travels until it touches a collider, or the triangle abc.

    The distance to a convex shape is convex along a line, so Newton's method never overshoots.
    """
    travelled = 0.0
    for _ in range(48):
        centre = add(origin, direction, travelled)
        nearest = (
            nearest_kept(a, b, c, centre, planes, cuts)
            if shape >= 0
            else _nearest_on_collider(shape, frame, centre)
        )
        towards = sub(nearest, centre)
        distance = norm(towards)
        if distance <= radius * (1 + 1e-9):
            return travelled
        closing = dot(towards, direction) / distance
        if not closing > 1e-9:
            break
        travelled += (distance - radius) / closing
    return MISS


@helper
def meet_collider(
    shape: int,
    two_sided: bool,
    frame: Floats,
    origin: V,
    direction: V,
    radius: float,
    mode: int,
    planes: Floats | None,
    cuts: int,
) -> float:
    """A ray that starts inside sees only backfaces, as in a mesh. A sphere or tip inside touches."""
    if mode == at.SPHERE:
        nearest = _nearest_on_collider(shape, frame, origin)
        if planes is not None and not is_kept(planes, cuts, nearest):
            return MISS
        return norm(sub(nearest, origin))
    if mode == at.SWEEP:
        distance = approach(shape, frame, origin, origin, origin, origin, direction, radius, planes, cuts)
        if planes is not None and cuts:
            nearest = _nearest_on_collider(shape, frame, add(origin, direction, distance))
            return distance if is_kept(planes, cuts, nearest) else MISS
        return distance
    start, step = into(frame, origin), turn(frame[at.INVERSE], direction)
    if shape == at.UNIT_SPHERE:
        middle = -dot(start, step) / dot(step, step)
        closest = add(start, step, middle)
        spare = 1 - dot(closest, closest)
        if not spare >= 0:
            return MISS
        half = math.sqrt(spare / dot(step, step))
        near, far = middle - half, middle + half
    else:
        near, far = -MISS, MISS
        for axis in range(3):
            if step[axis] != 0:
                a, b = (-1 - start[axis]) / step[axis], (1 - start[axis]) / step[axis]
                near, far = max(near, min(a, b)), min(far, max(a, b))
            elif abs(start[axis]) > 1:
                return MISS
    end = MISS
    if planes is not None:
        begin, end, entrance = kept_span(planes, cuts, origin, direction, MISS)
        near = max(near, begin) if entrance >= 0 else near
    if two_sided and near < 0 <= far <= end:
        return far
    return near if 0 <= near <= min(far, end) else MISS


@helper
def collider_contact(shape: int, frame: Floats, origin: V, centre: V, mode: int) -> tuple[V, V]:
    point = centre if mode == at.RAY else _nearest_on_collider(shape, frame, centre)
    x, y, z = into(frame, point)
    if shape == at.UNIT_BOX:
        most = max(abs(x), abs(y), abs(z))
        x, y, z = (x, 0.0, 0.0) if abs(x) == most else (0.0, y, 0.0) if abs(y) == most else (0.0, 0.0, z)
    normal = turn_transposed(frame[at.INVERSE], (x, y, z))
    from_inside = mode == at.RAY and dot(normal, sub(origin, point)) < 0
    return point, scaled(normal, -1.0) if from_inside else normal
