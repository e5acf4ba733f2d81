"""The search of an instance that planes cut. The face that a cut gives a solid is hit too."""

from raygrip._base.jit import helper, wide
from raygrip.scene.columns import Floats, Rows

from . import layout as at
from .algebra import MISS, V, add, cross, dot, norm, scaled, sub, three, turn
from .cutting import foot_on, height, is_kept, kept_span
from .records import Record, floats_at, rows_at
from .searching import corners, search_mesh

NEARER_WALL = 1e-7
"""Of two cut faces in one place, that with the nearer wall behind it is drawn, and so must be hit first."""


@helper
def _look_in(
    record: Record, frame: Floats, planes: Floats, start: V, way: V, stack: Rows
) -> tuple[float, int, bool]:
    """The first triangle along a ray, its distance, and whether that is its back."""
    two_sided = len(stack) > 0  # for a literal, numba would compile the search once more
    distance, face = search_mesh(
        record, two_sided, frame, start, way, MISS, 0.0, wide(at.RAY), stack, planes, wide(0)
    )
    if face < 0:
        return distance, face, False
    a, b, c = corners(floats_at(record[at.VERTICES], 3), rows_at(record[at.FACES], 3), face)
    return distance, face, dot(cross(sub(b, a), sub(c, a)), turn(frame[at.INVERSE], way)) > 0


@helper
def search_cut_mesh(
    record: Record,
    two_sided: bool,
    frame: Floats,
    origin: V,
    direction: V,
    length: float,
    radius: float,
    mode: int,
    stack: Rows,
    planes: Floats,
    cuts: int,
) -> tuple[float, int]:
    """As `search_mesh`. For a cut face, the item is `FIRST_CAP` less the number of its plane."""
    if mode == at.RAY:
        begin, end, entrance = kept_span(planes, cuts, origin, direction, MISS)
        if begin > min(end, length):
            return MISS, wide(-1)
        start = add(origin, direction, begin)
        if entrance >= 0 and not two_sided:
            distance, face, inside = _look_in(record, frame, planes, start, direction, stack)
            if inside and begin + distance <= end:
                return begin + NEARER_WALL * distance, at.FIRST_CAP - entrance
            return (begin + distance, face) if begin + distance <= min(end, length) else (MISS, wide(-1))
        distance, face = search_mesh(
            record, two_sided, frame, start, direction, min(end, length) - begin, radius, mode, stack,
            planes, wide(0),
        )  # fmt: skip
        return begin + distance, face

    best, found = search_mesh(
        record, two_sided, frame, origin, direction, length, radius, mode, stack, planes, cuts
    )
    plane = wide(0)
    while cuts >> plane and not two_sided:
        normal, over = three(planes, plane, 0), height(planes, plane, origin)
        if cuts >> plane & 1 and dot(normal, normal) > 0:
            if mode == at.SPHERE:
                foot = foot_on(planes, cuts, plane, origin)
                distance = norm(sub(foot, origin))
            else:
                distance = (over - radius) / -dot(normal, direction) if over > radius else 0.0
                foot = foot_on(planes, wide(0), plane, add(origin, direction, distance))
                distance = distance if over >= 0 else MISS
            if 0 <= distance <= length and distance < best and is_kept(planes, cuts, foot):
                _, _, inside = _look_in(record, frame, planes, foot, scaled(normal, -1.0), stack)
                if inside:
                    best, found = distance, at.FIRST_CAP - plane
        plane += 1
    return best, found


@helper
def cap_contact(planes: Floats, cuts: int, item: int, centre: V) -> tuple[V, V]:
    return foot_on(planes, cuts, at.FIRST_CAP - item, centre), three(planes, at.FIRST_CAP - item, 0)
