"""A menu of actions for any entity or widget, which opens where that is pointed at."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import ClassVar

from raygrip.ecs import Entity
from raygrip.ecs.mistakes import explain
from raygrip.picking import Hit, Pickable
from raygrip.picking.claims import ConfinesDrags
from raygrip.picking.components import is_disabled
from raygrip.scene import ColorLike, Quat, Transform, Vec3
from raygrip.scene.user_space import UserSpace
from raygrip.scene.visible_to import is_desktop_only
from raygrip.xr import Origin
from raygrip.xr.following import put_by_user

from .desktop import keep_in_window
from .engine.node import WidgetNode, language_at
from .painter import Painter
from .style import StyleOptions
from .theme import Theme
from .widgets.menu import Actions, Items, MenuOpener, actions_of, check_items
from .widgets.panel import Panel
from .widgets.selecting import SelectableRow

NEAREST, SMALLEST = 0.3, 0.5
"""It looks as a panel does at 1.2 m, but stays so far from the eyes, and large enough to poke."""
TURNED_AWAY_DEG = 45.0


@dataclass(frozen=True)
class ContextMenu:
    """A component that gives an entity a pop-up menu. `items` has the same form as for `Menu`.

    ```python
    cube = app.spawn(rg.Mesh.box(0.2))
    cube.insert(ui.ContextMenu({"Remove": cube.despawn}))
    ```

    A long press, a squeeze that grabs nothing, a right click or a resting gaze opens the menu, on the entity
    or any descendant. Add it to a widget with `attach`. On a `Table` or a `Tree`, opening the menu first
    selects the row.
    """

    items: Items

    def __post_init__(self) -> None:
        check_items(self.items, "a ContextMenu")


class _Spot(MenuOpener):
    """Marks the place that the menu is about. Pointers pass through it."""

    defaults: ClassVar[StyleOptions] = {"width": 26, "height": 26}

    def paint(self, painter: Painter) -> None:
        theme = painter.theme
        painter.box(
            painter.rect.inset(5, 5, 5, 5), theme.accent, radius=9, border=2, border_color=theme.accent_text
        )


class ContextPanel(Panel):
    defaults: ClassVar[StyleOptions] = {}

    def __init__(self, owner: Entity, towards: Vec3) -> None:
        """`towards` is the way to it from the head, in tracking space."""
        self._owner, self._spot = owner, _Spot().attach(Pickable(blocks=False, hoverable=False))
        super().__init__(self._spot, on_top=True, name="context menu")
        self._towards, self._least_deg = towards, math.inf

    @property
    def owner(self) -> Entity:
        return self._owner

    def open(self, actions: Actions) -> None:
        MenuOpener._open(self._spot, actions)

    def tick(self, seconds: float) -> None:
        """To turn away closes it too, as the gaze cannot press on nothing."""
        aside = self.entity.world.resource(Origin).head[Transform].rotation.forward.angle_deg(self._towards)
        self._least_deg = min(self._least_deg, aside)
        in_view = aside < self._least_deg + TURNED_AWAY_DEG or is_desktop_only(self.entity)
        stays = MenuOpener._is_open(self._spot) and in_view
        if not (stays and _offers_menu(self.owner)):
            self._spot.release_focus()
            self.entity.despawn()

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return "transparent", "transparent"


def menu_owner_of(entity: Entity) -> Entity | None:
    """The nearest with a `ContextMenu`. An open popup has none, whatever it hangs from."""
    for above in entity.lineage():
        if ContextMenu in above or ConfinesDrags in above:
            return above if _offers_menu(above) else None
    return None


def _offers_menu(owner: Entity) -> bool:
    node = owner.get(WidgetNode)
    shows = owner.visible and (node is None or (node.panel is not None and node in node.panel.shown))
    return shows and ContextMenu in owner and not is_disabled(owner)


def open_context_menu(owner: Entity, hit: Hit) -> None:
    world, node = owner.world, hit.entity.get(WidgetNode)
    user, head = world.resource(UserSpace), world.resource(Origin).head[Transform].position
    back = user.recentred @ user.at_picking.inverse()
    towards, share = back.to_world(hit.point) - head, 0.97
    if node and node.panel and node.panel.on_top and towards.length:
        # It shares that panel's layer, so it comes nearer until it is clear of that.
        slant = min(75.0, (-towards).angle_deg(back.direction(hit.normal)))
        share /= 1 + 0.5 * math.tan(math.radians(slant))
    for above in node.lineage() if node else ():
        if isinstance(above.widget, SelectableRow):
            above.widget.select()
    if (
        _offers_menu(owner)
        and towards.length
        and (actions := actions_of(owner[ContextMenu].items, "a ContextMenu"))
    ):
        distance, panel = max(NEAREST, towards.length * share), ContextPanel(owner, towards)
        panel.restyle(**language_at(hit.entity))
        entity = world.spawn(panel, Pickable(blocks=False, hoverable=False))
        place = head + towards.normalized() * distance
        put_by_user(entity, place, Quat.looking(towards), max(SMALLEST, distance / 1.2))
        if is_desktop_only(owner):
            keep_in_window(entity)
        panel.open(actions)


explain(ContextMenu, exact=True)
