"""The picking backend for panels."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from raygrip.ecs import World
from raygrip.picking import Hit, Intangible, Probe, Ray, Sphere, Tip
from raygrip.scene import Vec3

from .node import WidgetNode
from .panel_state import PanelState
from .panel_table import PanelTable
from .shape import PanelShape

_STILL = Vec3(0, 0, 0)


class _Meeting(NamedTuple):
    distance: float
    point: Vec3
    normal: Vec3
    nodes: list[WidgetNode]


class PanelBackend:
    """Panels by true distance, and on each the widgets under the point, from the top of its stack down.

    From behind, a panel is blank and only its own entity is hit.
    """

    probes = (Ray, Tip, Sphere)

    def __init__(self, world: World, on_top: bool) -> None:
        self.order = int(on_top)
        self._on_top = on_top
        self._panels = PanelTable.of(world)

    def cast(self, probe: Probe) -> Iterable[Hit]:
        if not self._panels.has_layer(self._on_top):
            return ()
        meetings = []
        for panel in self._panels.near(*_path_of(probe), self._on_top):
            if Intangible not in panel.entity and (shape := panel.shape()):
                if isinstance(probe, Ray):
                    meeting = _meet_ray(probe, shape, panel)
                elif isinstance(probe, Tip):
                    meeting = _meet_tip(probe, shape, panel)
                else:
                    meeting = _meet_sphere(probe, shape, panel)
                if meeting:
                    meetings.append(meeting)
        return self._hits(meetings) if meetings else ()

    def _hits(self, meetings: list[_Meeting]) -> Iterator[Hit]:
        if len(meetings) > 1:
            meetings.reverse()  # of panels in one plane, the later is drawn over the earlier
            meetings.sort(key=lambda meeting: round(meeting.distance, 10))  # or rounding would decide
        for distance, point, normal, nodes in meetings:
            for node in nodes:
                yield Hit(node.widget.entity, distance, point, normal)


def _path_of(probe: Probe) -> tuple[Vec3, Vec3, float, float]:
    """Any probe is a sphere that moves: its start, a step, the number of steps, and its radius."""
    if isinstance(probe, Ray):
        return probe.origin, probe.direction, probe.length, 0.0
    if isinstance(probe, Tip):
        return probe.start, probe.end - probe.start, 1.0, probe.radius
    return probe.center, _STILL, 0.0, probe.radius


def _meet_ray(ray: Ray, shape: PanelShape, panel: PanelState) -> _Meeting | None:
    for distance in shape.crossings(ray):
        if 0 <= distance <= ray.length:
            (x, y, z), (dx, dy, dz) = ray.origin, ray.direction
            point = Vec3(x + dx * distance, y + dy * distance, z + dz * distance)
            if nodes := panel.nodes_at(*shape.to_pixels(point)):
                normal = shape.normal_at(point)
                if meeting := _meeting(distance, point, normal, nodes, ray.direction.dot(normal) < 0):
                    return meeting
    return None


def _meet_tip(tip: Tip, shape: PanelShape, panel: PanelState) -> _Meeting | None:
    start, end = shape.height_of(tip.start), shape.height_of(tip.end)
    if start < 0 or min(start, end) > tip.radius:
        return None
    fraction = (start - tip.radius) / (start - end) if start > tip.radius else 0.0
    centre = tip.start.lerp(tip.end, fraction)
    normal = shape.normal_at(centre)
    point = centre - normal * shape.height_of(centre)
    return _meeting(tip.reach * fraction, point, normal, panel.nodes_at(*shape.to_pixels(point)), True)


def _meet_sphere(sphere: Sphere, shape: PanelShape, panel: PanelState) -> _Meeting | None:
    height = shape.height_of(sphere.center)
    if abs(height) > sphere.radius + 1e-9:
        return None
    within = panel.root.rect.inset(*[1e-6] * 4)  # so that rounding cannot put the point outside
    x, y = shape.to_pixels(sphere.center)
    hangs = not within.contains(x, y) and panel.nodes_at(x, y)  # as a menu does
    point = shape.to_world(*((x, y) if hangs else within.nearest(x, y, panel.root.style.border_radius)))
    distance = point.distance(sphere.center)
    if distance > sphere.radius:
        return None
    nodes = panel.nodes_at(*shape.to_pixels(point))
    return _meeting(distance, point, shape.normal_at(point), nodes, height >= 0)


def _meeting(
    distance: float, point: Vec3, normal: Vec3, nodes: list[WidgetNode], in_front: bool
) -> _Meeting | None:
    if not in_front:
        normal, nodes = -normal, [node for node in nodes if node.parent is None]
    return _Meeting(distance, point, normal, nodes) if nodes else None
