"""The base of all widgets: a styled node in a panel's tree, and an entity once the panel is spawned."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self, Unpack

from raygrip.ecs import Component, Entity, WorldError
from raygrip.ecs.entity import check_name
from raygrip.scene import Transform

from .geometry import Rect
from .style import Edges, Style, StyleOptions

if TYPE_CHECKING:
    from .painter import Painter, Quads
    from .surface import Surface


@dataclass(frozen=True, slots=True)
class Node:
    """The component by which the entity of any kind of widget leads to it."""

    widget: Widget


class Widget(Component):
    """Its entity holds the widget itself as a component, and despawning that takes it off the panel."""

    _defaults: ClassVar[StyleOptions] = {}

    def __init__(self, *children: Widget, name: str | None = None, **style: Unpack[StyleOptions]) -> None:
        check_name(name)
        self._name = name
        self._style = Style().changed({**self._defaults, **style})
        self._parent: Widget | None = None
        self._children: list[Widget] = []
        self._entity: Entity | None = None
        self._surface: Surface | None = None
        self._rect = Rect()
        self._measures: dict[object, Any] = {}  # what layout has worked out, until something changes
        self._placed = False
        self._quads: Quads | None = None
        self._adopt(children)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}{f' {self._name!r}' if self._name else ''}>"

    @property
    def entity(self) -> Entity:
        if self._entity is None:
            raise WorldError(f"{self} has no entity yet. It gets one when its panel is spawned.")
        return self._entity

    @property
    def children(self) -> tuple[Widget, ...]:
        return tuple(self._children)

    @property
    def style(self) -> Style:
        """Its style, to read. `restyle` changes it."""
        return self._style

    @property
    def rect(self) -> Rect:
        """Where it is now, in pixels from its panel's top left corner."""
        self._mounted().lay_out()
        return self._rect

    def restyle(self, **style: Unpack[StyleOptions]) -> None:
        """Change some style keywords, and keep the rest."""
        changed = self._style.changed(style)
        if changed != self._style:
            self._style = changed
            self._invalidate_all()
            self._invalidate()

    def _mounted(self) -> Surface:
        if self._surface is None:
            raise WorldError(f"{self} is not on a panel that is spawned.")
        return self._surface

    def _content_width(self, narrowest: bool) -> float:
        """What a widget without children needs across: at its narrowest, or with room to spare."""
        return 0.0

    def _content_height(self, width: float) -> float:
        return 0.0

    def _paint(self, painter: Painter) -> None:
        style = self._style
        painter.box(
            self._rect,
            style.background or "transparent",
            radius=style.border_radius,
            border=style.border_width,
            border_color=style.border_color or painter.theme.outline,
        )

    def _insets(self) -> Edges:
        return Edges(*(side + self._style.border_width for side in self._style.padding))

    def _inherited(self, keyword: str) -> Any:
        return next((v for w in self._lineage() if (v := getattr(w._style, keyword)) is not None), None)

    def _lineage(self) -> Iterator[Widget]:
        widget: Widget | None = self
        while widget is not None:
            yield widget
            widget = widget._parent

    def _subtree(self) -> list[Widget]:
        """Itself and all below it, each parent before its children."""
        widgets = [self]
        for widget in widgets:
            widgets += widget._children
        return widgets

    def _repaint(self) -> None:
        self._quads = None
        if self._surface is not None:
            self._surface.picture = None

    def _invalidate(self) -> None:
        """Its size may have changed, and so may those of its ancestors."""
        self._repaint()
        for widget in self._lineage():
            widget._measures.clear()
            widget._placed = False
        if self._surface is not None:
            self._surface.request_layout()

    def _invalidate_all(self) -> None:
        for widget in self._subtree():
            widget._measures.clear()
            widget._placed, widget._quads = False, None

    def _adopt(self, children: tuple[Widget, ...]) -> None:
        for index, child in enumerate(children):
            if not isinstance(child, Widget):
                cure = f"Write ui.Label({child!r})." if isinstance(child, str) else "Unpack a list with *."
                raise TypeError(f"The children of a {type(self).__name__} are widgets, not {child!r}. {cure}")
            child._check_adoptable(self, twice=child in children[:index])
        for child in children:
            child._parent = self
            self._children.append(child)
            if self._surface is not None:
                child._mount(self._surface)
        self._invalidate()

    def _check_adoptable(self, parent: Widget, twice: bool) -> None:
        if twice or self._parent or self._entity or self in parent._lineage():
            raise ValueError(f"{self} is in use already, and a widget is mounted once. Make a new one.")

    def _mount(self, surface: Surface) -> None:
        for widget in self._subtree():
            assert widget._parent is not None
            parent = widget._parent.entity
            widget._surface = surface
            widget._entity = parent.world.spawn(
                widget, Node(widget), Transform(), name=widget._name, parent=parent
            )

    def for_entity(self, entity: Entity) -> Self:
        if self._surface is None or self._entity not in (None, entity):
            raise TypeError(
                f"{self} cannot be spawned by itself. Put it in a panel: spawn(ui.Panel(widget))."
            )
        return self

    def on_add(self, entity: Entity) -> None:
        self._invalidate()  # a layout that ran while the spawn was queued could not place the entity

    def on_remove(self, entity: Entity) -> None:
        if self._parent is not None:
            self._parent._children.remove(self)
            self._parent._invalidate()
        self._parent = self._surface = None
        entity.despawn()
