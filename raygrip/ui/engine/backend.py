"""The picking backend for panels."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from raygrip.ecs import World
from raygrip.picking import Hit, Intangible, Probe, Ray, Sphere, Tip
from raygrip.scene import Vec3

from ..widget import Widget
from .panel_state import PanelState
from .shape import Plane

# The distance and the point at which a probe meets a plane, and whether from the front.
_Crossing = tuple[float, Vec3, bool]


class _Meeting(NamedTuple):
    distance: float
    point: Vec3
    normal: Vec3
    widgets: list[Widget]


class PanelBackend:
    """Panels by true distance, and on each the widgets under the point, from the top of its stack down.

    From behind, a panel is blank and only its own entity is hit.
    """

    probes = (Ray, Tip, Sphere)

    def __init__(self, world: World, on_top: bool) -> None:
        self.order = int(on_top)
        self._on_top = on_top
        self._surfaces = world.query(PanelState)

    def cast(self, probe: Probe) -> Iterable[Hit]:
        meetings = []
        for surface in self._surfaces:
            if surface.on_top is self._on_top and (plane := surface.plane()):
                meeting = _meet(probe, plane, surface)
                if meeting and Intangible not in surface.entity:
                    meetings.append(meeting)
        return self._hits(meetings) if meetings else ()

    def _hits(self, meetings: list[_Meeting]) -> Iterator[Hit]:
        if len(meetings) > 1:
            meetings.reverse()  # of panels in one plane, the later is drawn over the earlier
            meetings.sort(key=lambda meeting: round(meeting.distance, 10))  # or rounding would decide
        for distance, point, normal, widgets in meetings:
            for widget in widgets:
                yield Hit(widget.entity, distance, point, normal)


def _meet(probe: Probe, plane: Plane, surface: PanelState) -> _Meeting | None:
    if isinstance(probe, Ray):
        found = _meet_ray(probe, plane)
    elif isinstance(probe, Tip):
        found = _meet_tip(probe, plane)
    else:
        found = _meet_sphere(probe, plane, surface.root)
    if found is None:
        return None
    distance, point, in_front = found
    widgets = surface.widgets_at(*plane.to_pixels(point))
    if not in_front:
        widgets = [widget for widget in widgets if widget is surface.root]
    return (
        _Meeting(distance, point, plane.normal if in_front else -plane.normal, widgets) if widgets else None
    )


def _meet_ray(ray: Ray, plane: Plane) -> _Crossing | None:
    (x, y, z), (dx, dy, dz), (nx, ny, nz) = ray.origin, ray.direction, plane.normal
    closing = -(dx * nx + dy * ny + dz * nz)
    if not closing or not 0 <= (distance := plane.height_of(ray.origin) / closing) <= ray.length:
        return None
    return distance, Vec3(x + dx * distance, y + dy * distance, z + dz * distance), closing > 0


def _meet_tip(tip: Tip, plane: Plane) -> _Crossing | None:
    start, end = plane.height_of(tip.start), plane.height_of(tip.end)
    if start < 0 or min(start, end) > tip.radius:
        return None
    fraction = (start - tip.radius) / (start - end) if start > tip.radius else 0.0
    centre = tip.start.lerp(tip.end, fraction)
    return tip.reach * fraction, centre - plane.normal * plane.height_of(centre), True


def _meet_sphere(sphere: Sphere, plane: Plane, panel: Widget) -> _Crossing | None:
    height = plane.height_of(sphere.center)
    if abs(height) > sphere.radius + 1e-9:
        return None
    within = panel._rect.inset(*[1e-6] * 4)  # so that rounding cannot put the point outside
    point = plane.to_world(*within.nearest(*plane.to_pixels(sphere.center), panel._style.border_radius))
    distance = point.distance(sphere.center)
    return (distance, point, height >= 0) if distance <= sphere.radius else None
