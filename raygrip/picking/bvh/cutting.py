"""What planes leave of rays, points and triangles. `cuts` has a bit for each row of `planes` that applies.

Where other modules take `planes` as an argument, it may be None. numba then drops what is under
`if planes is not None` unread, so the walk of a world without planes compiles none of this.
"""

from raygrip._base.jit import helper
from raygrip.scene.columns import Floats

from .algebra import MISS, V, add, dot, norm, sub, three

NOWHERE = (MISS, MISS, MISS)


@helper
def height(planes: Floats, plane: int, point: V) -> float:
    return float(dot(three(planes, plane, 0), point) + planes[plane, 3])


@helper
def is_kept(planes: Floats, cuts: int, point: V) -> bool:
    plane = 0
    while cuts >> plane:
        if cuts >> plane & 1 and height(planes, plane, point) > 1e-9:
            return False
        plane += 1
    return True


@helper
def foot_on(planes: Floats, cuts: int, plane: int, point: V) -> V:
    """The nearest point of a plane, slid along it to where each of the others keeps it."""
    normal = three(planes, plane, 0)
    foot, other = add(point, normal, -height(planes, plane, point)), 0
    while cuts >> other:
        way = add(three(planes, other, 0), normal, -dot(three(planes, other, 0), normal))
        if cuts >> other & 1 and height(planes, other, foot) > 0 and dot(way, way) > 1e-12:
            foot = add(foot, way, -height(planes, other, foot) / dot(way, way))
        other += 1
    return foot


@helper
def kept_span(planes: Floats, cuts: int, start: V, step: V, end: float) -> tuple[float, float, int]:
    """From and to how many steps a segment is kept, and the plane through which it comes in, or -1."""
    begin, entrance, plane = 0.0, -1, 0
    while cuts >> plane:
        if cuts >> plane & 1:
            over, rise = height(planes, plane, start), dot(three(planes, plane, 0), step)
            if rise > 0:
                end = min(end, -over / rise)
            elif over > 0 and rise == 0:
                end = -1.0
            elif over > 0 and -over / rise > begin:
                begin, entrance = -over / rise, plane
        plane += 1
    return begin, end, entrance


@helper
def nearest_on_cut(planes: Floats, cuts: int, a: V, b: V, c: V, point: V) -> V:
    """The nearest point of the edges that the planes give a triangle, or `NOWHERE`."""
    nearest, plane = NOWHERE, 0
    while cuts >> plane:
        if cuts >> plane & 1:
            start = stop = NOWHERE
            for p, q in ((a, b), (b, c), (c, a)):
                over_p, over_q = height(planes, plane, p), height(planes, plane, q)
                if (over_p > 0) != (over_q > 0):
                    start, stop = stop, add(p, sub(q, p), over_p / (over_p - over_q))
            if start[0] < MISS:
                edge = sub(stop, start)
                begin, end, _ = kept_span(planes, cuts & ~(1 << plane), start, edge, 1.0)
                along = dot(sub(point, start), edge) / max(dot(edge, edge), 1e-300)
                other = add(start, edge, min(max(along, begin), end))
                if begin <= end and norm(sub(other, point)) < norm(sub(nearest, point)):
                    nearest = other
        plane += 1
    return nearest
