"""The base of all widgets: a styled node in a panel's tree, and an entity once the panel is spawned."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self, Unpack

from raygrip.ecs import Component, Entity, WorldError
from raygrip.ecs.component import by_type
from raygrip.ecs.entity import check_name
from raygrip.picking.components import is_disabled
from raygrip.scene import ColorLike

from .engine.mounting import mount
from .geometry import Rect
from .mistakes import check_assignment, child_cure
from .painter import Drawing, Lettering, Painter
from .style import Edges, Style, StyleOptions
from .text.font import inter
from .theme import Theme

if TYPE_CHECKING:
    from .engine.panel_state import PanelState


class Widget(Component):
    """Subclass it, or `Control`, and override `paint`, `content_size` or `tick` for a widget of your own.

    Its entity holds the widget itself as a component, and despawning that takes it off the panel.
    """

    defaults: ClassVar[StyleOptions] = {}
    """The style that this kind of widget starts from."""
    _surface: PanelState | None = None  # here, as a subclass may set a property before it calls __init__

    def __init__(self, *children: Widget, name: str | None = None, **style: Unpack[StyleOptions]) -> None:
        check_name(name)
        self._name = name
        self._style = self._checked_style(Style()._changed({**self.defaults, **style}))
        self._parent: Widget | None = None
        self._children: list[Widget] = []
        self._entity: Entity | None = None
        self._components: dict[type, object] = {}  # for its entity, until there is one
        self._rect = Rect()
        self._measures: dict[object, Any] = {}  # what layout has worked out, until something changes
        self._placed = False
        self._scroll = 0.0, 0.0  # how far its children are shifted left and up
        self._drawing: tuple[Rect, Drawing] | None = None
        self._kept_lettering: Lettering | None = None
        self._adopt(children)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}{f' {self._name!r}' if getattr(self, '_name', None) else ''}>"

    if not TYPE_CHECKING:  # which would let type checkers pass any name

        def __setattr__(self, name, value):
            if name[0] != "_":
                check_assignment(self, name)
            object.__setattr__(self, name, value)

    @property
    def entity(self) -> Entity:
        """Its entity, which it has once its panel is spawned."""
        if self._entity is None:
            raise WorldError(f"{self} has no entity yet. It gets one when its panel is spawned.")
        return self._entity

    @property
    def children(self) -> tuple[Widget, ...]:
        """The widgets directly in it."""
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
        self._check_thread()
        changed = self._checked_style(self._style._changed(style))
        if changed != self._style:
            self._style = changed
            self._forget_layout()
            self._restack()

    def attach(self, *components: object) -> Self:
        """Give its entity these components, now or once it has one. Returns the widget."""
        if self._entity is None:
            self._components |= by_type(components)
        else:
            self._entity.insert(*components)
        return self

    def paint(self, painter: Painter) -> None:
        """Draw what goes over its background and under its children. The result is kept until `repaint`."""

    def content_size(self) -> tuple[float, float]:
        """The width and height that it would like inside its padding, if it has no children."""
        return 0.0, 0.0

    def tick(self, seconds: float) -> None:
        """Called in each frame in which its entity is visible, with the real time that has passed."""

    def repaint(self) -> None:
        """Have `paint` called again before the next picture."""
        self._drawing = None
        if self._surface is not None:
            self._surface.repaint(self)

    def relayout(self) -> None:
        """Say that its `content_size` has changed."""
        self.repaint()
        self._measures["outdated"] = True
        self._reposition()

    def _check_thread(self) -> None:
        if self._surface is not None:
            self._surface.entity.world.check_thread()

    def _checked_style(self, style: Style) -> Style:
        return style

    def _content_width(self, narrowest: bool) -> float:
        """What it needs across: at its narrowest, or with room to spare."""
        return self.content_size()[0]

    def _content_height(self, width: float) -> float:
        return self.content_size()[1]

    def _insets(self) -> Edges:
        padding, border = self._style.padding, self._style.border_width
        return Edges(*[side + border for side in padding]) if border else padding

    def _shown_text(self) -> str:
        """What a user would call it by."""
        return ""

    def _draw(self, theme: Theme) -> Drawing:
        own = Rect(0, 0, self._rect.width, self._rect.height)
        if self._drawing is None or self._drawing[0] != own:
            painter = Painter(theme, own, own.inset(*self._insets()), self._lettering())
            self._paint_whole(painter)
            self._drawing = own, painter._finish()
        return self._drawing[1]

    def _paint_whole(self, painter: Painter) -> None:
        style, (fill, outline) = self._style, self._colors(painter.theme)
        if style.border_width or fill != "transparent":
            painter.box(
                painter.rect,
                fill,
                radius=style.border_radius,
                border=style.border_width,
                border_color=outline,
            )
        self.paint(painter)

    def _colors(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        """Of its background and border."""
        return self._style.background or "transparent", self._style.border_color or theme.outline

    def _ink(self, theme: Theme) -> ColorLike | None:
        """The colour of text in it and below it, if it has a say."""
        return self._style.color

    def _plain_lettering(self) -> Lettering:
        """Its text style in the theme's colour, which is all that measuring needs."""
        if self._kept_lettering is None:
            theme, inherited = self._mounted().theme, self._inherited
            font = inherited("font") or theme.font or inter()
            self._kept_lettering = Lettering(
                font._weights[inherited("font_weight") or "normal"],
                inherited("font_size") or theme.font_size,
                theme.text,
                inherited("text_align") or "left",
                inherited("text_overflow") == "ellipsis",
            )
        return self._kept_lettering

    def _lettering(self) -> Lettering:
        theme, plain = self._mounted().theme, self._plain_lettering()
        if is_disabled(self.entity):
            return plain._replace(color=theme.faded(theme.muted_text, 0.25))
        for widget in self._lineage():
            if (ink := widget._ink(theme)) is not None:
                return plain._replace(color=ink)
        return plain

    def _inherited(self, keyword: str) -> Any:
        return next((v for w in self._lineage() if (v := getattr(w._style, keyword)) is not None), None)

    def _mounted(self) -> PanelState:
        if self._surface is None:
            raise WorldError(f"{self} is not on a panel that is spawned.")
        return self._surface

    def _lineage(self) -> list[Widget]:
        """Itself, then its parent, and so on up to the panel."""
        widgets: list[Widget] = [self]
        while (parent := widgets[-1]._parent) is not None:
            widgets += [parent]
        return widgets

    def _subtree(self) -> list[Widget]:
        """Itself and all below it, each parent before its children."""
        widgets = [self]
        for widget in widgets:
            widgets += widget._children
        return widgets

    def _reposition(self) -> None:
        for widget in self._lineage():
            widget._placed = False
        if self._surface is not None:
            self._surface.request_layout()

    def _forget_layout(self) -> None:
        """For a change that may be inherited."""
        for widget in self._subtree():
            widget._measures.clear()
            widget._placed, widget._drawing, widget._kept_lettering = False, None, None

    def _restack(self) -> None:
        """For a change of its style or its children."""
        self._drawing = None
        for widget in self._lineage():
            widget._measures.clear()
        self._reposition()
        if self._surface is not None:
            self._surface.restack()

    def _adopt(self, children: Sequence[Widget], index: int | None = None) -> None:
        self._check_children(children)
        if self._surface is not None:
            self.entity.world._structure.check_unlocked()
        place = len(self._children) if index is None else index
        self._children[place:place] = children
        for child in children:
            child._parent = self
        self._restack()
        if self._surface is not None:
            mount(self, children)

    def _check_children(self, children: Sequence[Widget]) -> None:
        seen = set(self._lineage())
        for child in children:
            if not isinstance(child, Widget):
                cure = child_cure(child)
                raise TypeError(f"The children of a {type(self).__name__} are widgets, not {child!r}. {cure}")
            if not hasattr(child, "_style"):
                raise TypeError(f"{type(child).__name__}.__init__ must call super().__init__().")
            child._check_adoptable(in_use=child in seen)
            seen.add(child)

    def _check_adoptable(self, in_use: bool) -> None:
        if in_use or self._parent or self._entity:
            raise ValueError(f"{self} is in use already, and a widget is mounted once. Make a new one.")

    def _has_tick(self) -> bool:
        return type(self).tick is not Widget.tick

    def _detach(self) -> None:
        """Leave the tree, and if it was spawned, the world."""
        self._check_thread()
        if (parent := self._parent) is not None:
            parent._children.remove(self)
            parent._restack()
        self._parent = None
        if self._surface is not None:
            for widget in self._subtree():
                widget._surface = None
        if self._entity is not None:
            self._entity.despawn()

    def for_entity(self, entity: Entity) -> Self:
        if self._entity is not entity:
            raise TypeError(
                f"{self} cannot be spawned by itself. Put it in a panel: spawn(ui.Panel(widget))."
            )
        return self

    def on_add(self, entity: Entity) -> None:
        self._reposition()  # a layout that ran while the spawn was queued could not place the entity
        if self._surface is not None:
            self._surface.reshow()

    def on_remove(self, entity: Entity) -> None:
        self._detach()
