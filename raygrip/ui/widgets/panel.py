"""Panels, and the bar that moves them."""

from __future__ import annotations

from typing import ClassVar, Self, Unpack, cast

from raygrip._base.checks import positive
from raygrip.ecs import Entity
from raygrip.picking import Cancel, Drag, Draggable, DragStart, PointerEvent, Press, Release
from raygrip.scene import ColorLike, GlobalTransform, Quat, Transform, Vec3
from raygrip.scene.color import as_color
from raygrip.scene.space import WORLD
from raygrip.scene.user_space import UserSpace
from raygrip.xr import Origin
from raygrip.xr.following import Tether

from ..engine.mounting import components_of, mount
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
from .label import Label
from .rehearsal import forget_rehearsal, rehearse_soon


class Panel(Container):
    """The root of some widgets, and the component that puts them in the world.

    It is centred on its Transform and faces +Z. `pixel_size` is in metres. A panel that is `on_top`
    is drawn over everything else, and picked before it.
    """

    requires = (Transform,)
    defaults: ClassVar[StyleOptions] = {"padding": 28, "gap": 16, "border_radius": 24, "border_width": 1.5}

    def __init__(
        self,
        *children: Widget,
        pixel_size: float = 0.001,
        on_top: bool = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        node_of(self).pixel_size, self.__on_top = positive(pixel_size, "pixel_size"), bool(on_top)
        super().__init__(*children, name=name, **style)

    @property
    def pixel_size(self) -> float:
        """The side of one of its pixels, in metres. To resize a spawned panel, scale its Transform."""
        return cast(float, node_of(self).pixel_size)

    @property
    def on_top(self) -> bool:
        """Whether it is drawn over everything else, and picked before it."""
        return self.__on_top

    @on_top.setter
    def on_top(self, on_top: bool) -> None:
        self.__on_top = bool(on_top)
        if (state := node_of(self).panel) is not None:
            state.on_top = self.__on_top

    def stack(self) -> list[Entity]:
        """The entities in the order of drawing, from the panel's own. Picking takes them in reverse."""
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


class TitleBar(Captioned, Control):
    """A heading by which its panel is dragged around the user. Its children go after the text."""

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
                    Rect(x - 2.5, painter.rect.center[1] + y - 2.5, 5, 5),
                    self.tint(painter.theme.muted_text),
                    radius=3,
                )

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        fill = self.tint(theme.panel) if self.hovered or self.pressed else "transparent"
        return self.style.background or fill, self.style.border_color or theme.outline
