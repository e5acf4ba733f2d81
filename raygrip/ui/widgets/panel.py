"""Panels, and the bar that moves them."""

from __future__ import annotations

import math
from typing import ClassVar, Self, Unpack, cast

from raygrip._base.checks import number, positive
from raygrip.ecs import Entity
from raygrip.picking import Cancel, Drag, Draggable, DragStart, PointerEvent, Press, Release
from raygrip.scene import ColorLike, GlobalTransform, Quat, Transform, Vec3
from raygrip.scene.color import as_color
from raygrip.scene.space import WORLD
from raygrip.scene.user_space import UserSpace
from raygrip.xr import Origin
from raygrip.xr.following import Tether

from ..engine.mounting import adopt, components_of, detach, mount
from ..engine.node import WidgetNode, node_of
from ..engine.panel_state import PanelState
from ..engine.sources import note_sources
from ..geometry import Rect
from ..painter import Painter
from ..style import StyleOptions
from ..theme import Theme
from ..widget import Widget
from .containers import Captioned, Container, captioning
from .control import Control, Live
from .grips import PanelGrip, all_grips
from .label import Label
from .rehearsal import forget_rehearsal, rehearse_soon

FLATTEST = 50_000
"""A radius of this many pixels is no curve to speak of, and was surely not meant in metres."""


class Panel(Container):
    """A surface in the scene that holds widgets. Spawn it as a component of an entity.

    ```python
    panel = ui.Panel(ui.Label("Arm"), ui.Button("Home", on_click=print), width=400)
    app.spawn(panel, rg.Transform((0, 1.5, -1.2)))
    ```

    The panel is centred on its Transform and faces +Z. Its lengths are in pixels, each `pixel_size` metres
    wide.
    """

    requires = (Transform,)
    __curve_radius: float | None = None
    defaults: ClassVar[StyleOptions] = {"padding": 28, "gap": 16, "border_radius": 24, "border_width": 1.5}

    def __init__(
        self,
        *children: Widget,
        pixel_size: float = 0.001,
        on_top: bool = False,
        curve_radius: float | None = None,
        resizable: bool = False,
        layer: bool = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        node_of(self).pixel_size, self.__on_top = positive(pixel_size, "pixel_size"), bool(on_top)
        self.__grips: list[PanelGrip] = []
        self.__layer = bool(layer)
        super().__init__(*children, name=name, **style)
        self.__curve_radius = _checked_curve(node_of(self), curve_radius, {})
        self.__give_grips(resizable)

    @property
    def pixel_size(self) -> float:
        """The width of one pixel in metres. To enlarge a spawned panel, scale its Transform."""
        return cast(float, node_of(self).pixel_size)

    @property
    def on_top(self) -> bool:
        """Whether the panel is drawn over meshes and ordinary panels, and is picked before them."""
        return self.__on_top

    @on_top.setter
    def on_top(self, on_top: bool) -> None:
        self.__on_top = bool(on_top)
        if (state := node_of(self).panel) is not None:
            state.on_top = self.__on_top

    @property
    def curve_radius(self) -> float | None:
        """The radius in metres at which the panel curves around the user, or `None` if it is flat."""
        return self.__curve_radius

    @curve_radius.setter
    def curve_radius(self, curve_radius: float | None) -> None:
        self.__curve_radius = _checked_curve(node_of(self), curve_radius, {})
        if (state := node_of(self).panel) is not None:
            state.bend(self.__curve_radius)

    @property
    def resizable(self) -> bool:
        """Whether the panel has grips at its edges, which the user drags to set `width` and `height`."""
        return bool(self.__grips)

    @resizable.setter
    def resizable(self, resizable: bool) -> None:
        self.__give_grips(resizable)

    @property
    def layer(self) -> bool:
        """Whether the panel is sent to the headset as a composition layer, which makes text sharper."""
        return self.__layer

    @layer.setter
    def layer(self, layer: bool) -> None:
        self.__layer = bool(layer)
        if (state := node_of(self).panel) is not None:
            state.set_layer(self.__layer)

    @property
    def children(self) -> tuple[Widget, ...]:
        """The direct child widgets, in order, without the resize grips."""
        return tuple([child for child in super().children if not isinstance(child, PanelGrip)])

    def add(self, *children: Widget, index: int | None = None) -> None:
        if self.__grips:  # which stay last, so that they shift no index
            index = len(self.children[:index])
        super().add(*children, index=index)

    def restyle(self, **style: Unpack[StyleOptions]) -> None:
        if "width" in style or "min_width" in style:
            _checked_curve(node_of(self), self.__curve_radius, style)
        super().restyle(**style)

    def __give_grips(self, wanted: bool) -> None:
        if wanted and not self.__grips:
            self.__grips = all_grips()
            adopt(node_of(self), self.__grips)
        while self.__grips and not wanted:
            detach(node_of(self.__grips.pop()))

    def stack(self) -> list[Entity]:
        """Return the entities in drawing order, starting with the panel. Picking uses the reverse order."""
        return [node.widget.entity for node in node_of(self).mounted().stack]

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        fill = self.style.background or as_color(theme.panel)
        return fill, self.style.border_color or as_color(theme.outline).with_alpha(fill.alpha)

    def for_entity(self, entity: Entity) -> Self:
        if node_of(self).entity is not None:
            raise ValueError(f"{self} was spawned already, and a panel is mounted once. Make a new one.")
        if WidgetNode in entity:
            raise ValueError(f"{entity} is a widget already. Spawn the panel as an entity of its own.")
        return self

    def on_add(self, entity: Entity) -> None:
        node = node_of(self)
        node.entity, node.panel = (
            entity,
            PanelState(node, entity, cast(float, node.pixel_size), self.__on_top),
        )
        node.panel.bend(self.__curve_radius)
        node.panel.set_layer(self.__layer)
        entity.insert(node.panel, *components_of(node).values())
        if node.name is not None and entity.name is None:
            entity.name = node.name
        mount(node, tuple(node.children))
        if node.sources:
            note_sources(node)
        node.restack()
        rehearse_soon(node)

    def on_remove(self, entity: Entity) -> None:
        node = node_of(self)
        forget_rehearsal(node)
        entity.remove(PanelState, *components_of(node))
        for below in node.subtree():
            below.panel = None
        for child in node.children:
            child.widget.entity.despawn()


def _checked_curve(node: WidgetNode, curve_radius: float | None, changes: StyleOptions) -> float | None:
    """For the panel as it is with these changes of style."""
    if curve_radius is None:
        return None
    radius, pixel_size = number(curve_radius, "A panel's curve_radius"), cast(float, node.pixel_size)
    if radius <= 0:
        raise ValueError(f"A panel's curve_radius must be above 0, not {radius:g}. A flat one has None.")
    if radius >= FLATTEST * pixel_size:
        raise ValueError(
            f"A panel's curve_radius is in metres, and at {radius:g} m it would look flat. For {radius:g} "
            f"pixels, write curve_radius={radius * pixel_size:g}. A flat one has None."
        )
    style = node.style._changed(changes)
    laid_out = node.widget.rect.width if node.panel and not changes else 0.0
    width = max(width for width in (laid_out, style.width, style.min_width) if isinstance(width, float))
    if (least := width * pixel_size / math.tau) > radius * (1 + 1e-9):
        raise ValueError(
            f"A panel that is {width:g} pixels wide would overlap itself with curve_radius={radius:g}. "
            f"Make it narrower, or the radius at least {math.ceil(least * 1000) / 1000:g} m."
        )
    return radius


class TitleBar(Captioned, Control):
    """A heading that the user drags to move its panel. Child widgets are placed after the text."""

    focusable = False
    defaults: ClassVar[StyleOptions] = {
        "flex_direction": "row",
        "align_items": "center",
        "gap": 12,
        "padding": (6, 6, 6, 44),
        "margin": (-12, -12, -4),
        "border_radius": 14,
    }

    def __init__(
        self,
        text: Live[str],
        *children: Widget,
        disabled: Live[bool] = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        label = Label(text, flex_grow=1, font_size=30, font_weight="bold", text_overflow="ellipsis")
        backing = Widget(position="absolute", left=0, top=0, right=0, bottom=0)
        super().__init__(backing, captioning(self, label), *children, disabled=disabled, name=name, **style)
        # Not the bar itself: a button in it would then be dragged by the least tremor, and never click.
        for part in self.children:
            if not isinstance(part, Control | Container):
                part.attach(Draggable(immediate=True))
        self.__grip: tuple[Press, Vec3, Quat] | None = None  # with the panel's pose in the user's space
        self.__start = Vec3()

    def handle(self, event: PointerEvent) -> None:
        panel = node_of(self).mounted().entity
        user = panel.world.resource(UserSpace)
        space = user.now() if user.carries(event.pointer) else WORLD
        # A child that went while it was pressed gets no release.
        if isinstance(event, Press) and (self.__grip is None or not self.__grip[0].entity.alive):
            frame, back = panel[GlobalTransform], space.inverse()
            self.__grip = event, back.to_world(frame.position), back.rotation(frame.rotation)
            if user.carries(event.pointer) and Tether not in panel:
                panel.insert(
                    Tether(panel, lasts=lambda: self.__grip is not None and self.__grip[0].entity.alive)
                )
        elif self.__grip is None or event.pointer is not self.__grip[0].pointer:
            return
        elif isinstance(event, Release | Cancel):
            self.__grip = None
        elif isinstance(event, DragStart):
            self.__start = space.to_local(event.point - event.offset)
        elif isinstance(event, Drag):
            _, position, rotation = self.__grip
            head = panel.world.resource(Origin).head[GlobalTransform].position
            head, start, end = space.to_local(head), self.__start, space.to_local(event.point)
            turn = Quat.from_euler(yaw_deg=(start - head).azimuth_deg - (end - head).azimuth_deg)
            place = space.to_world(end + turn * (position - start))
            panel[Transform].set_world_pose(place, space.rotation(turn * rotation))

    def paint(self, painter: Painter) -> None:
        for x in (16, 26):
            for y in (-10, 0, 10):
                painter.box(
                    painter.mirrored(Rect(x - 2.5, painter.rect.center[1] + y - 2.5, 5, 5)),
                    self.tint(painter.theme.muted_text),
                    radius=3,
                )

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        fill = self.tint(theme.panel) if self.hovered or self.pressed else "transparent"
        return self.style.background or fill, self.style.border_color or theme.outline
