"""The kernels that find the panels in view, and put them in order."""

import math

from raygrip._base.jit import helper, kernel, wide
from raygrip.scene.columns import Floats, Rows

from . import blend_order as blend
from .packing import Singles
from .panel_curves import (
    ACROSS,
    COLUMNS,
    COPLANAR,
    CORNER,
    CURVE,
    DOWN,
    HIGH,
    LOW,
    NORMAL,
    OUT,
    OUTLINE,
    height_over,
    outline_curve,
    sample,
)
from .quad_kernels import BACKING, CLEAR, COUNT, ROUNDED, START, Flags

LEFT, TOP, RIGHT, BOTTOM, DEPTH, WIDTH, HEIGHT, PIXEL_SIZE, ON_TOP, RADIUS, SERIAL = range(11)
"""As in `PanelTable.sizes`. The cache of kernels would not notice a change in another folder."""
SOFT_EDGE = 0.004
"""The share of a view by which a panel's soft edge may reach beyond its outline."""


@kernel(
    "i8(i4[::1], f8[:, ::1], f8[:, ::1], f8[:, :, ::1], b1[::1], f8[:, :, ::1],"
    " f8[:, :, ::1], f8[:, :, ::1], i4[::1])"
)
def find_seen(
    rows: Rows,
    sizes: Floats,
    reaches: Floats,
    matrices: Floats,
    visible: Flags,
    sides: Floats,
    planes: Floats,
    windows: Floats,
    seen: Rows,
) -> int:
    """Write the panels' planes and the part of each view that they cover. List those that any view sees.

    A window is its distances from the view's four sides, as shares, which are below 0 beyond them.
    """
    count = 0
    for slot in range(len(rows)):
        row = rows[slot]
        if row < 0 or not visible[row]:
            continue
        area = front = 0.0
        for i in range(3):
            j, k = (i + 1) % 3, (i + 2) % 3
            normal = matrices[row, j, 0] * matrices[row, k, 1] - matrices[row, k, 0] * matrices[row, j, 1]
            area, front = area + normal * normal, front + normal * matrices[row, i, 2]
            planes[slot, NORMAL, i] = normal
        radius = sizes[slot, RADIUS]
        if not 1e-60 < area < 1e60 or (radius and not abs(front) > 1e-45):
            continue
        planes[slot, CURVE, 0], planes[slot, CURVE, 1] = radius, sizes[slot, WIDTH] / 2
        for i in range(2):
            planes[slot, LOW, i] = min(reaches[slot, i], sizes[slot, i])
            planes[slot, HIGH, i] = max(reaches[slot, 2 + i], sizes[slot, 2 + i])
        for i in range(3):
            across = matrices[row, i, 0] * sizes[slot, PIXEL_SIZE]
            down = -matrices[row, i, 1] * sizes[slot, PIXEL_SIZE]
            corner = (
                matrices[row, i, 3] - across * (sizes[slot, WIDTH] / 2) - down * (sizes[slot, HEIGHT] / 2)
            )
            planes[slot, CORNER, i], planes[slot, ACROSS, i], planes[slot, DOWN, i] = corner, across, down
            planes[slot, NORMAL, i] /= -math.sqrt(area) if front < 0 else math.sqrt(area)
            planes[slot, OUT, i] = matrices[row, i, 2] * sizes[slot, PIXEL_SIZE]
            for c in range(4):
                x, y = planes[slot, LOW + (c >> 1), 0], planes[slot, LOW + (c & 1), 1]
                planes[slot, OUTLINE + c, i] = corner + across * x + down * y
        if radius:
            outline_curve(planes, slot)
        shows = False
        for view in range(len(sides)):
            inside = True
            for side in range(4):
                least, reached = math.inf, False
                for c in range(OUTLINE, OUTLINE + (8 if radius else 4)):
                    own, opposite = sides[view, side, 3], sides[view, side ^ 1, 3]
                    for i in range(3):
                        own += sides[view, side, i] * planes[slot, c, i]
                        opposite += sides[view, side ^ 1, i] * planes[slot, c, i]
                    reached |= own > -SOFT_EDGE * abs(own + opposite)
                    share = own / (own + opposite) if own + opposite > 0 else -math.inf
                    least = share if share < least else least
                windows[slot, view, side] = least - SOFT_EDGE / 2
                inside &= reached
            if not inside:  # so it overlaps nothing there
                for side in range(4):
                    windows[slot, view, side] = math.inf
            shows |= inside
        if shows:
            seen[count] = slot
            count += 1
    return count


@helper
def _sides_taken(planes: Floats, slot: int, other: int, sides: Floats) -> tuple[bool, bool]:
    """Whether a panel reaches beyond another's surface, and before it, as the first view sees them."""
    beyond = before = False
    if planes[slot, CURVE, 0] or planes[other, CURVE, 0]:
        for number in range(2 * COLUMNS):
            height = height_over(planes, other, sample(planes, slot, number), sides)
            beyond, before = beyond or height <= -COPLANAR, before or height >= COPLANAR
        return beyond, before
    eye = 0.0
    for i in range(3):
        eye += (sides[0, 4, i] - planes[other, CORNER, i]) * planes[other, NORMAL, i]
    for c in range(OUTLINE, OUTLINE + 4):
        height = 0.0
        for i in range(3):
            height += (planes[slot, c, i] - planes[other, CORNER, i]) * planes[other, NORMAL, i]
        height = height if eye >= 0 else -height
        beyond, before = beyond or height <= -COPLANAR, before or height >= COPLANAR
    return beyond, before


@kernel(
    "i8(i4[::1], f8[:, ::1], i4[:, ::1], f8[:, :, ::1], f8[:, :, ::1], f8[:, :, ::1], i4[::1], i4[:, ::1])",
    allocates=False,
    later=True,
)
def relate(
    slots: Rows,
    sizes: Floats,
    spans: Rows,
    planes: Floats,
    windows: Floats,
    sides: Floats,
    heads: Rows,
    links: Rows,
) -> int:
    """Chain to each panel those of its kind that overlap it in a view, and return the number of links.

    The slots come by their lower edges, so each is tried only against those that start below its top.
    Nothing is written beyond `links`, so if the number is greater, call again with more. A link is the next
    one, the other panel, whether that goes first, and whether they cut each other.
    """
    count = 0
    for slot in slots:
        heads[slot] = -1
    for first in range(len(slots)):
        a, top = slots[first], -math.inf
        for view in range(len(sides)):
            top = top if top > 1 - windows[a, view, 3] else 1 - windows[a, view, 3]
        for second in range(first + 1, len(slots)):
            b, above, overlap = slots[second], True, False
            for view in range(len(sides)):
                above &= windows[b, view, 2] >= top
                overlap |= (
                    windows[a, view, 0] + windows[b, view, 1] < 1
                    and windows[a, view, 1] + windows[b, view, 0] < 1
                    and windows[a, view, 2] + windows[b, view, 3] < 1
                    and windows[a, view, 3] + windows[b, view, 2] < 1
                )
            if above:
                break
            if not overlap or sizes[a, ON_TOP] != sizes[b, ON_TOP] or spans[a, CLEAR] != spans[b, CLEAR]:
                continue
            a_beyond, a_before = _sides_taken(planes, a, b, sides)
            b_beyond, b_before = _sides_taken(planes, b, a, sides)
            a_first, b_first = not (a_before and b_beyond), not (b_before and a_beyond)
            cut = not (a_first or b_first)
            in_one_plane = not (a_beyond or a_before) or not (b_beyond or b_before)
            if in_one_plane or (cut and spans[a, CLEAR]):  # depth settles it for opaque ones that cut
                a_first, b_first = sizes[a, SERIAL] < sizes[b, SERIAL], sizes[b, SERIAL] < sizes[a, SERIAL]
            elif a_first and b_first:  # each is behind the other, so they never overlap
                continue
            if count + 2 <= len(links):
                links[count, 0], links[count, 1], links[count, 2] = heads[a], b, b_first
                links[count + 1, 0], links[count + 1, 1], links[count + 1, 2] = heads[b], a, a_first
                links[count, 3] = links[count + 1, 3] = cut
                heads[a], heads[b] = count, count + 1
            count += 2
    return count


@kernel("void(i4[::1], i4[::1], i4[:, ::1], i4[:, ::1], i4[::1], b1[::1])", later=True)
def put_in_order(slots: Rows, heads: Rows, links: Rows, work: Rows, order: Rows, splits: Flags) -> None:
    """List the slots as they are given, but each after those that must go first, unless they form a ring.

    `splits` marks the places where the depth of the panels so far must be drawn before going on.
    """
    rank, next_link, caller = 0, 1, 2  # the columns of `work`
    for slot in slots:
        work[slot, rank], work[slot, next_link] = -2, heads[slot]  # -2 is waiting, and -1 is begun
    done = split = 0
    for slot in slots:
        if work[slot, rank] != -2:
            continue
        work[slot, rank], work[slot, caller] = -1, -1
        while slot >= 0:
            link = work[slot, next_link]
            if link >= 0:
                work[slot, next_link], other = links[link, 0], links[link, 1]
                if links[link, 2] and work[other, rank] == -2:
                    work[other, rank], work[other, caller], slot = -1, slot, other
                continue
            splits[done], link = False, heads[slot]
            while link >= 0:
                if work[links[link, 1], rank] >= split and (links[link, 3] or not links[link, 2]):
                    splits[done], split = True, done
                link = links[link, 0]
            order[done], work[slot, rank] = slot, done
            done, slot = done + 1, work[slot, caller]


@kernel(f"UniTuple(i8, 4)(i4[::1], f8[:, ::1], i4[:, ::1], {'f8[:, :, ::1], ' * 3}f8[:, ::1])")
def weigh(
    slots: Rows, sizes: Floats, spans: Rows, planes: Floats, windows: Floats, sides: Floats, keys: Floats
) -> tuple[int, int, int, int]:
    """Write two rows of keys: a panel's kind plus a fraction for its plane's nearness, and its lower edge.

    Returns where each kind ends in the order of the first.
    """
    first = second = third = 0
    for place in range(len(slots)):
        slot, height, edge = slots[place], 0.0, math.inf
        for i in range(3):
            height += (sides[0, 4, i] - planes[slot, CORNER, i]) * planes[slot, NORMAL, i]
        for view in range(len(sides)):
            edge = edge if edge < windows[slot, view, 2] else windows[slot, view, 2]
        nearness = 1 / (2 + abs(height)) if abs(height) >= 0 else 0  # or it is not a number
        kind = 2 * sizes[slot, ON_TOP] + spans[slot, CLEAR]
        keys[0, place], keys[1, place] = kind + nearness, edge
        first, second, third = first + (kind < 1), second + (kind < 2), third + (kind < 3)
    return first, second, third, len(slots)


@kernel(
    "b1(i4[::1], f8[:, ::1], i4[:, ::1], i4[::1], f8[:, ::1], f8[:, :, ::1], i4[::1], f8[:, :, ::1],"
    " f8[:, ::1], i4[::1], f8[:, :, ::1], f8[:, :, ::1], f8[:, :, ::1], i4[::1], i4[:, ::1])",
    allocates=False,
    later=True,
)
def fit_between(
    rows: Rows,
    things: Floats,
    work: Rows,
    large: Rows,
    spheres: Floats,
    matrices: Floats,
    slots: Rows,
    bounds: Floats,
    roundness: Floats,
    order: Rows,
    planes: Floats,
    windows: Floats,
    sides: Floats,
    gaps: Rows,
    room: Rows,
) -> bool:
    """Put the rows from far to near, and give each a gap: after the panels it covers, before the others.

    For each gap, `room` gets the first and last gap that its rows may move to without passing a panel that
    they overlap. Returns whether some roundness is `WANTED`. `things` has further rows, for a panel and for
    each view.
    """
    count, eyes_apart, wanted = len(rows), 0.0, False
    window = things[count + 1 :]
    for i in range(3):
        eyes_apart += abs(sides[len(sides) - 1, 4, i] - sides[0, 4, i])
    for thing in range(count):
        row = work[thing, blend.ROW] = rows[thing]
        blend.outline(things, thing, matrices[row], bounds[slots[row]])
        things[thing, blend.RADIUS] = spheres[row, 3]
        for i in range(3):
            things[thing, blend.CENTRE + i] = spheres[row, i] - sides[0, 4, i]
        for i in range(4):
            things[thing, blend.ROUNDNESS + i] = roundness[slots[row], i]
    blend.far_first(things, large, eyes_apart, work)
    for gap in range(len(room)):
        room[gap, 0], room[gap, 1] = 0, len(order)
    for number in range(count):
        thing = wide(work[number, blend.RANKED])
        row = rows[number] = work[thing, blend.ROW]
        if not len(order):
            continue
        radius = spheres[row, 3]
        for view in range(len(sides)):
            for side in range(4):
                own, opposite = sides[view, side, 3] - radius, sides[view, side ^ 1, 3] + radius
                for i in range(3):
                    own += sides[view, side, i] * spheres[row, i]
                    opposite += sides[view, side ^ 1, i] * spheres[row, i]
                window[view, side] = own / (own + opposite) - SOFT_EDGE if own > 0 < opposite else -math.inf
                if own < -2 * radius:  # it is out of this view
                    window[view, side] = math.inf
        first, last = wide(0), len(order)
        for place in range(len(order)):
            slot, height, eye, overlap = order[place], 0.0, 0.0, False
            for i in range(3):
                height += (spheres[row, i] - planes[slot, CORNER, i]) * planes[slot, NORMAL, i]
                eye += (sides[0, 4, i] - planes[slot, CORNER, i]) * planes[slot, NORMAL, i]
            if planes[slot, CURVE, 0]:
                centre = spheres[row, 0], spheres[row, 1], spheres[row, 2]
                height, eye = height_over(planes, slot, centre, sides), 1.0
            for view in range(len(sides)):
                inside = True
                for side in range(4):
                    inside &= window[view, side] + windows[slot, view, side ^ 1] < 1
                overlap |= inside
            if not overlap:
                continue
            behind = height * eye < 0
            if abs(height) < radius and not planes[slot, CURVE, 0]:  # its centre may mislead
                blend.outline_panel(things, count, planes, wide(slot), sides)
                behind = not blend.is_behind(things, count, thing, eyes_apart) and (
                    behind or blend.is_behind(things, thing, count, eyes_apart)
                )
            if behind:
                last = place
                break
            first = place + 1
        gap = (
            first
            if first == last
            else min(last, blend.gap_after_others(things, thing, first, large, eyes_apart, work))
        )
        gaps[number] = work[thing, blend.GAP] = gap
        room[gap, 0] = room[gap, 0] if room[gap, 0] > first else first
        room[gap, 1] = room[gap, 1] if room[gap, 1] < last else last
    for thing in range(count):
        if things[thing, blend.ROUNDNESS] == blend.WANTED:
            roundness[slots[work[thing, blend.ROW]], 0], wanted = blend.WANTED, True
    return wanted


@kernel("void(i4[::1], i4[:, ::1], f8[:, :, ::1], f4[:, :, ::1], i4[::1])")
def tabulate(order: Rows, spans: Rows, planes: Floats, table: Singles, firsts: Rows) -> None:
    """Write the table that panel.vert reads, and the number of each panel's first quad among all drawn."""
    first = 0
    for place in range(len(order)):
        slot = order[place]
        for point in range(4):
            source = OUT if point == NORMAL and planes[slot, CURVE, 0] else point
            for i in range(3):
                table[place, point, i] = planes[slot, source, i]
        table[place, 0, 3], table[place, 1, 3] = first, spans[slot, START]
        table[place, 2, 3] = spans[slot, BACKING]
        table[place, 3, 3] = spans[slot, START] + spans[slot, COUNT] if spans[slot, ROUNDED] else 0
        firsts[place] = first
        first += spans[slot, COUNT]
    firsts[len(order)] = first
