"""The picking backend for panels."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from raygrip.ecs import Entity, World
from raygrip.picking import Hit, Intangible, Probe, Ray, Sphere, Tip
from raygrip.scene import Vec3

from .plane import Plane
from .surface import Surface
from .widget import Widget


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
        self._surfaces = world.query(Entity, Surface)

    def cast(self, probe: Probe) -> Iterable[Hit]:
        meetings = []
        for entity, surface in self._surfaces:
            mine = surface.on_top == self._on_top and Intangible not in entity
            if mine and (plane := surface.plane()) and (meeting := _meet(probe, plane, surface)):
                distance, point, in_front = meeting
                widgets = surface.widgets_at(*plane.to_pixels(point))
                if not in_front:
                    widgets = [widget for widget in widgets if widget is surface.root]
                if widgets:
                    meetings.append(
                        _Meeting(distance, point, plane.normal if in_front else -plane.normal, widgets)
                    )
        return self._hits(meetings) if meetings else ()

    def _hits(self, meetings: list[_Meeting]) -> Iterator[Hit]:
        meetings.reverse()  # of panels in one plane, the later is drawn over the earlier
        meetings.sort(
            key=lambda meeting: round(meeting.distance, 10)
        )  # or rounding would decide between them
        for distance, point, normal, widgets in meetings:
            for widget in widgets:
                yield Hit(widget.entity, distance, point, normal)


def _meet(probe: Probe, plane: Plane, surface: Surface) -> tuple[float, Vec3, bool] | None:
    """The distance and the point at which the probe meets the plane, and whether from the front."""
    if isinstance(probe, Ray):
        height, closing = plane.height_of(probe.origin), -probe.direction.dot(plane.normal)
        if not closing or not 0 <= (distance := height / closing) <= probe.length:
            return None
        return distance, probe.at(distance), closing > 0
    if isinstance(probe, Tip):
        start, end = plane.height_of(probe.start), plane.height_of(probe.end)
        if start < 0 or min(start, end) > probe.radius:
            return None
        fraction = (start - probe.radius) / (start - end) if start > probe.radius else 0.0
        centre = probe.start.lerp(probe.end, fraction)
        return probe.reach * fraction, centre - plane.normal * plane.height_of(centre), True
    within = surface.root._rect.inset(*[1e-6] * 4)  # so that rounding cannot put the point outside
    point = plane.to_world(*within.nearest(*plane.to_pixels(probe.center), surface.root._style.border_radius))
    distance = point.distance(probe.center)
    return (distance, point, plane.height_of(probe.center) >= 0) if distance <= probe.radius else None
