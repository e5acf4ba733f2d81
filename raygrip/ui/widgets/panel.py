"""Panels, and the bar that moves them."""

from __future__ import annotations

from typing import ClassVar, Self, Unpack

from raygrip._base.checks import positive
from raygrip.ecs import Entity
from raygrip.picking import Cancel, Drag, Draggable, PointerEvent, Press, Release
from raygrip.scene import ColorLike, GlobalTransform, Quat, Transform, Vec3
from raygrip.scene.color import as_color
from raygrip.xr import Origin

from ..engine.mounting import components_of, mount
from ..engine.node import WidgetNode
from ..engine.panel_state import PanelState
from ..geometry import Rect
from ..mistakes import check_not_metres
from ..painter import Painter
from ..style import Style, StyleOptions
from ..theme import Theme
from ..widget import Widget
from .containers import Container
from .control import Control
from .label import Captioned, Label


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
        self._pixel_size, self._on_top = positive(pixel_size, "pixel_size"), bool(on_top)
        super().__init__(*children, name=name, **style)

    def stack(self) -> list[Entity]:
        """The entities in the order of drawing, from the panel's own. Picking takes them in reverse."""
        return [widget.entity for widget in self._mounted().stack]

    def _colors(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        fill = self._style.background or as_color(theme.panel)
        return fill, self._style.border_color or as_color(theme.outline).with_alpha(fill.alpha)

    def _checked_style(self, style: Style) -> Style:
        check_not_metres(style, self._pixel_size)
        return style

    def _check_adoptable(self, in_use: bool) -> None:
        raise TypeError("A Panel cannot be inside another widget. Use a ui.Column or ui.Box there.")

    def for_entity(self, entity: Entity) -> Self:
        if self._entity is not None:
            raise ValueError(f"{self} was spawned already, and a panel is mounted once. Make a new one.")
        if WidgetNode in entity:
            raise ValueError(f"{entity} is a widget already. Spawn the panel as an entity of its own.")
        return self

    def on_add(self, entity: Entity) -> None:
        self._entity = entity
        self._surface = PanelState(self, entity, self._pixel_size, self._on_top)
        entity.insert(self._surface, *components_of(self).values())
        if self._name is not None and entity.name is None:
            entity.name = self._name
        mount(self, self.children)
        self._restack()

    def on_remove(self, entity: Entity) -> None:
        entity.remove(PanelState, *components_of(self))
        for widget in self._subtree():
            widget._surface = None
        for child in self._children:
            child.entity.despawn()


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
        text: str,
        *children: Widget,
        disabled: bool = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self._label = Label(text, flex_grow=1, font_size=30, font_weight="bold", text_overflow="ellipsis")
        backing = Widget(position="absolute", left=0, top=0, right=0, bottom=0)
        super().__init__(backing, self._label, *children, disabled=disabled, name=name, **style)
        # Not the bar itself: a button in it would then be dragged by the least tremor, and never click.
        for part in self._children:
            if not isinstance(part, Control | Container):
                part.attach(Draggable(immediate=True))
        self._grip: tuple[Press, Vec3, Quat] | None = None  # with the panel's pose at that press

    def handle(self, event: PointerEvent) -> None:
        panel = self._mounted().entity
        # A child that went while it was pressed gets no release.
        if isinstance(event, Press) and (self._grip is None or not self._grip[0].entity.alive):
            self._grip = event, panel[GlobalTransform].position, panel[GlobalTransform].rotation
        elif self._grip is None or event.pointer is not self._grip[0].pointer:
            return
        elif isinstance(event, Release | Cancel):
            self._grip = None
        elif isinstance(event, Drag):
            _, position, rotation = self._grip
            head = panel.world.resource(Origin).head[GlobalTransform].position
            start = event.point - event.offset
            turn = Quat.from_euler(yaw_deg=(start - head).azimuth_deg - (event.point - head).azimuth_deg)
            panel[Transform].set_world_pose(event.point + turn * (position - start), turn * rotation)

    def paint(self, painter: Painter) -> None:
        for x in (16, 26):
            for y in (-10, 0, 10):
                painter.box(
                    Rect(x - 2.5, painter.rect.center[1] + y - 2.5, 5, 5),
                    self.tint(painter.theme.muted_text),
                    radius=3,
                )

    def _colors(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        fill = self.tint(theme.panel) if self.hovered or self.pressed else "transparent"
        return self._style.background or fill, self._style.border_color or theme.outline
