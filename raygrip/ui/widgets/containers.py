"""Widgets that hold others."""

from __future__ import annotations

from typing import ClassVar, Self, Unpack

from raygrip.checks import positive
from raygrip.ecs import Entity
from raygrip.scene import Transform
from raygrip.scene.color import as_color

from ..painter import Painter
from ..style import StyleOptions
from ..surface import Surface
from ..widget import Node, Widget


class Box(Widget):
    """A plain rectangle, with its children in a column unless its style says otherwise."""

    def add(self, *children: Widget) -> None:
        """Append children, also while the app runs. Despawn a child's entity to remove it."""
        self._adopt(children)


class Column(Box):
    """Children from top to bottom, with a gap between them."""

    _defaults: ClassVar[StyleOptions] = {"gap": 12}


class Row(Box):
    """Children from left to right, with a gap between them, centred in height."""

    _defaults: ClassVar[StyleOptions] = {"flex_direction": "row", "gap": 12, "align_items": "center"}


class Panel(Box):
    """The root of some widgets, and the component that puts them in the world.

    It is centred on its Transform and faces +Z. `pixel_size` is in metres. A panel that is `on_top`
    is drawn over everything else, and picked before it.
    """

    requires = (Transform,)
    _defaults: ClassVar[StyleOptions] = {"padding": 28, "gap": 16, "border_radius": 24, "border_width": 1.5}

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

    def _paint(self, painter: Painter) -> None:
        style = self._style
        color = style.background or as_color(painter.theme.panel)
        outline = style.border_color or as_color(painter.theme.outline).with_alpha(color.alpha)
        painter.box(
            self._rect, color, radius=style.border_radius, border=style.border_width, border_color=outline
        )

    def _check_adoptable(self, parent: Widget, twice: bool) -> None:
        raise TypeError("A Panel cannot be inside another widget. Use a ui.Column or ui.Box there.")

    def for_entity(self, entity: Entity) -> Self:
        if self._entity is not None:
            raise ValueError(f"{self} was spawned already, and a panel is mounted once. Make a new one.")
        if Node in entity:
            raise ValueError(f"{entity} is a widget already. Spawn the panel as an entity of its own.")
        return self

    def on_add(self, entity: Entity) -> None:
        self._entity = entity
        self._surface = Surface(self, entity, self._pixel_size, self._on_top)
        entity.insert(Node(self), self._surface)
        if self._name is not None and entity.name is None:
            entity.name = self._name
        for child in self._children:
            child._mount(self._surface)
        self._invalidate()

    def on_remove(self, entity: Entity) -> None:
        self._surface = None
        entity.remove(Node, Surface)
        for child in self._children:
            child.entity.despawn()
