"""The order of translucent things, for a kernel: of two that a plane parts, the one beyond it goes first.

A thing's outline is its box, less what lies outside a ball and three cylinders that are stretched with it.
Their radii are its `roundness`: 0 while that is unknown, and `WANTED` once it would have helped.
"""

import math

from raygrip._base.jit import helper, wide
from raygrip.scene.columns import Floats, Rows

from .panel_curves import NORMAL, OUTLINE

WANTED = -1.0
HALVES, NORMALS, CENTRE, ROUNDNESS, RADIUS = 0, 9, 18, 21, 25
"""Where a row of `things` has its three half edges, the unit normals of its sides, and the rest."""
RANKED, TRIED, CALLER, IS_LARGE, GAP, ROW = range(6)
"""The columns of `work`."""
TOUCH = 1e-6
"""By this share of their size, outlines may overlap and still count as apart."""


@helper
def _dot(things: Floats, thing: int, column: int, x: float, y: float, z: float) -> float:
    return float(things[thing, column] * x + things[thing, column + 1] * y + things[thing, column + 2] * z)


@helper
def _reach(things: Floats, thing: int, x: float, y: float, z: float) -> float:
    """How far its outline goes from its centre in a direction."""
    a, b, c = (
        abs(_dot(things, thing, wide(HALVES), x, y, z)),
        abs(_dot(things, thing, HALVES + 3, x, y, z)),
        abs(_dot(things, thing, HALVES + 6, x, y, z)),
    )
    if things[thing, ROUNDNESS] <= 0:
        return a + b + c
    return float(
        min(
            a + b + c,
            things[thing, ROUNDNESS] * math.sqrt(a * a + b * b + c * c),
            things[thing, ROUNDNESS + 1] * math.sqrt(b * b + c * c) + a,
            things[thing, ROUNDNESS + 2] * math.sqrt(a * a + c * c) + b,
            things[thing, ROUNDNESS + 3] * math.sqrt(a * a + b * b) + c,
        )
    )


@helper
def _holds(things: Floats, outer: int, inner: int) -> bool:
    """Whether one's box is around the other, or with an `inner` of -1, around the eye."""
    for side in range(NORMALS, NORMALS + 9, 3):
        x, y, z = things[outer, side], things[outer, side + 1], things[outer, side + 2]
        offset, reach = _dot(things, outer, wide(CENTRE), x, y, z), 0.0
        if inner >= 0:
            offset, reach = (
                offset - _dot(things, inner, wide(CENTRE), x, y, z),
                _reach(things, inner, x, y, z),
            )
        if abs(offset) + reach > _reach(things, outer, x, y, z) + TOUCH * things[outer, RADIUS]:
            return False
    return True


@helper
def is_behind(things: Floats, a: int, b: int, eyes_apart: float) -> bool:
    """Whether `a` must be drawn before `b`. Centres are measured from the eye."""
    ax, ay, az = things[a, CENTRE], things[a, CENTRE + 1], things[a, CENTRE + 2]
    bx, by, bz = things[b, CENTRE], things[b, CENTRE + 1], things[b, CENTRE + 2]
    ra, rb = things[a, RADIUS], things[b, RADIUS]
    a2, b2 = ax * ax + ay * ay + az * az, bx * bx + by * by + bz * bz
    wide_a, wide_b = ra + eyes_apart, rb + eyes_apart
    cone_a, cone_b, lean = a2 - wide_a * wide_a, b2 - wide_b * wide_b, ax * bx + ay * by + az * bz
    if cone_a > 0 and cone_b > 0 and lean + wide_a * wide_b < math.sqrt(cone_a * cone_b):
        return False  # no line of sight meets both
    dx, dy, dz = bx - ax, by - ay, bz - az
    apart = math.sqrt(dx * dx + dy * dy + dz * dz)
    if apart >= ra + rb:
        return bool(a2 - ra * ra > b2 - rb * rb)
    parted = False
    for axis in range(13):  # the sides of each, the line between the centres, and that square to each side
        x, y, z = dx, dy, dz
        if axis != 6:
            owner, side = (a if axis % 7 < 3 else b), NORMALS + 3 * (axis % 7 % 3)
            x, y, z = things[owner, side], things[owner, side + 1], things[owner, side + 2]
        if axis > 6:
            along = dx * x + dy * y + dz * z
            x, y, z = dx - along * x, dy - along * y, dz - along * z
        if dx * x + dy * y + dz * z < 0:
            x, y, z = -x, -y, -z
        end = ax * x + ay * y + az * z + _reach(things, a, x, y, z)
        start = bx * x + by * y + bz * z - _reach(things, b, x, y, z)
        gap, slack = dx * x + dy * y + dz * z, TOUCH * (ra + rb) * math.sqrt(x * x + y * y + z * z)
        if gap > slack and start - end > -slack:
            if start > 0:
                return False  # the eye is not on the side of `b`
            parted = True
        if parted and axis >= 5:
            break
    if parted:
        return True
    for thing in (a, b):
        things[thing, ROUNDNESS] = things[thing, ROUNDNESS] or WANTED
    outer, inner = (a, b) if ra > rb else (b, a)
    return bool(ra != rb and _holds(things, outer, inner) and _holds(things, outer, wide(-1)) == (outer == a))


@helper
def outline(things: Floats, thing: int, axes: Floats, box: Floats) -> None:
    """Give it the edges and sides of a box, from the lowest corner to the highest, along these columns."""
    for j in range(3):
        u, v, size = (j + 1) % 3, (j + 2) % 3, 0.0
        for i in range(3):
            p, q = (i + 1) % 3, (i + 2) % 3
            normal = axes[p, u] * axes[q, v] - axes[q, u] * axes[p, v]
            things[thing, HALVES + 3 * j + i] = axes[i, j] * (box[1, j] - box[0, j]) / 2
            things[thing, NORMALS + 3 * j + i], size = normal, size + normal * normal
        for i in range(3):
            things[thing, NORMALS + 3 * j + i] /= math.sqrt(size) or 1.0


@helper
def outline_panel(things: Floats, thing: int, planes: Floats, slot: int, sides: Floats) -> None:
    radius = things[thing, ROUNDNESS] = 0.0
    for i in range(3):
        corner = planes[slot, OUTLINE, i]
        down, across = (
            (planes[slot, OUTLINE + 1, i] - corner) / 2,
            (planes[slot, OUTLINE + 2, i] - corner) / 2,
        )
        things[thing, HALVES + i], things[thing, HALVES + 3 + i] = across, down
        things[thing, HALVES + 6 + i] = 0
        things[thing, CENTRE + i] = corner + across + down - sides[0, 4, i]
        for side in range(NORMALS, NORMALS + 9, 3):
            things[thing, side + i] = planes[slot, NORMAL, i]
        radius += (abs(across) + abs(down)) ** 2
    things[thing, RADIUS] = math.sqrt(radius)


@helper
def far_first(things: Floats, large: Rows, eyes_apart: float, work: Rows) -> None:
    """Write a `RANKED` column that is as near to their own order as it can be.

    Pairs count only if `large` lists one of the two.
    """
    count, done = len(work), 0
    for thing in range(count):
        work[thing, TRIED], work[thing, IS_LARGE], work[thing, GAP] = -1, False, 0
    for thing in large:
        work[thing, IS_LARGE] = True
    for first in range(count):
        if work[first, TRIED] >= 0:
            continue
        thing, work[first, TRIED], work[first, CALLER] = first, 0, -1
        while thing >= 0:
            place = wide(work[thing, TRIED])
            if place == (count if work[thing, IS_LARGE] else len(large)):
                work[done, RANKED], done, thing = thing, done + 1, wide(work[thing, CALLER])
                continue
            other, work[thing, TRIED] = (place if work[thing, IS_LARGE] else wide(large[place])), place + 1
            if work[other, TRIED] < 0 and is_behind(things, other, thing, eyes_apart):
                work[other, TRIED], work[other, CALLER], thing = 0, thing, other


@helper
def gap_after_others(things: Floats, thing: int, gap: int, large: Rows, eyes_apart: float, work: Rows) -> int:
    """The first gap between panels, from this one on, that is not before that of a thing behind it."""
    for place in range(len(work) if work[thing, IS_LARGE] else len(large)):
        other = place if work[thing, IS_LARGE] else wide(large[place])
        if work[other, GAP] > gap and is_behind(things, other, thing, eyes_apart):
            gap = wide(work[other, GAP])
    return gap
