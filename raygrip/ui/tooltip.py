"""Hints that appear where a pointer rests."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import ClassVar

from raygrip._base.checks import number
from raygrip.ecs import BuiltIn, Entity, Time, World
from raygrip.ecs.mistakes import explain
from raygrip.picking import Hit, HoverMap, Intangible, Pressed
from raygrip.scene import ColorLike, Quat, Transform, Vec3
from raygrip.scene.user_space import UserSpace
from raygrip.scene.visible_to import is_desktop_only
from raygrip.xr import Origin
from raygrip.xr.following import put_by_user

from .desktop import keep_in_window
from .engine.node import WidgetNode, language_at
from .engine.panel_state import PanelState
from .geometry import Rect
from .style import StyleOptions
from .theme import Theme
from .widgets.label import Label, check_text
from .widgets.panel import Panel

CLEARANCE = 34.0
"""Pixels between the pointer and the tooltip above it."""


@dataclass(frozen=True)
class Tooltip:
    """A component that shows a hint when a pointer rests on an entity or one of its descendants.

    ```python
    button = ui.Button("Tare").attach(ui.Tooltip("Set the force reading to zero"))
    ```

    The hint appears after `delay` seconds, and disappears when the pointer presses or leaves.
    """

    text: str
    delay: float = field(default=0.5, kw_only=True)

    def __post_init__(self) -> None:
        check_text(self.text)
        number(self.delay, "delay", low=0)


class _Bubble(Panel):
    defaults: ClassVar[StyleOptions] = {"padding": (8, 16), "border_radius": 12, "max_width": 440}

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return theme.text, "transparent"

    def text_color_for(self, theme: Theme) -> ColorLike | None:
        return theme.panel


@dataclass
class _Visit:
    tooltip: Tooltip
    since: float
    panel: Entity | None = None


class Tooltips:
    def __init__(self) -> None:
        self._visits: dict[Entity, _Visit] = {}

    def update(self, world: World) -> None:
        if not (self._visits or len(world.query(Tooltip))):
            return
        now, resting = world.resource(Time).real_elapsed, {}
        for hover in world.resource(HoverMap).values():
            for entity, hit in hover.items():
                owner = next((ancestor for ancestor in entity.lineage() if Tooltip in ancestor), None)
                if owner is not None and owner.visible and Pressed not in owner:
                    resting[owner] = hit
        for owner, visit in list(self._visits.items()):
            if owner not in resting or owner[Tooltip] != visit.tooltip:
                del self._visits[owner]
                if visit.panel is not None:
                    visit.panel.despawn()
                if owner in resting:  # new text needs no new wait
                    self._visits[owner] = _Visit(owner[Tooltip], visit.since)
        for owner, hit in resting.items():
            visit = self._visits.setdefault(owner, _Visit(owner[Tooltip], now))
            if visit.panel is None and now - visit.since >= visit.tooltip.delay:
                user, head = world.resource(UserSpace), world.resource(Origin).head[Transform].position
                back = user.recentred @ user.at_picking.inverse()
                hit = replace(hit, point=back.to_world(hit.point), normal=back.direction(hit.normal))
                if hit.point != head:
                    panel = _Bubble(Label(visit.tooltip.text), on_top=True, **language_at(hit.entity))
                    visit.panel = world.spawn(panel, Intangible(), BuiltIn(), name="tooltip")
                    put_by_user(visit.panel, *_place_above(hit, head, panel.rect))
                    if is_desktop_only(owner):
                        keep_in_window(visit.panel)


def _place_above(hit: Hit, head: Vec3, size: Rect) -> tuple[Vec3, Quat, float]:
    """Facing the head, and always the same size to the eye. All is in tracking space."""
    rotation, scale = Quat.looking(hit.point - head), hit.point.distance(head) / 1.2
    across, up = rotation * (0.001 * scale, 0, 0), rotation * (0, 0.001 * scale, 0)
    offset, share = hit.point - head + up * (CLEARANCE + size.height / 2), 1.0
    node = hit.entity.get(WidgetNode)
    if node and node.panel and node.panel.on_top:
        # It shares that panel's layer, so it comes nearer until no corner is behind the panel.
        reach = abs(across.dot(hit.normal)) * size.width / 2 + abs(up.dot(hit.normal)) * size.height / 2
        if radius := node.panel.radius and _radius_of(node.panel):
            reach += (across.length * size.width / 2) ** 2 / (
                2 * radius
            )  # by which a curve's sides come nearer
        deepest = max(1e-9, abs(offset.dot(hit.normal)) + reach)
        share = max(0.3, 0.97 * min(1.0, abs((hit.point - head).dot(hit.normal)) / deepest))
    return head + offset * share, rotation, scale * share


def _radius_of(panel: PanelState) -> float:
    """In tracking space."""
    shape, user = panel.shape(), panel.entity.world.resource(UserSpace).tracking()
    return panel.radius * shape.across.length / abs(user.size) if shape else 0.0


explain(Tooltip, exact=True)
