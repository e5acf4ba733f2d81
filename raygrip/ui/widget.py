"""The base of all widgets: a styled box in a panel's tree, and an entity once the panel is spawned."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Sequence
from threading import get_ident
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias, TypeVar, Unpack, cast

from raygrip._base.checks import positive
from raygrip.ecs import Component, Entity, WorldError
from raygrip.ecs.component import by_type
from raygrip.ecs.entity import check_name
from raygrip.scene import ColorLike

from .attributes import (
    built_in_setters,
    check_assignment,
    check_keywords,
    is_built_in,
    setter_of,
    yield_names_to,
)
from .engine.content_text import ContentText
from .engine.drawing import lettering_of
from .engine.mounting import adopt, detach
from .engine.node import NodeOnFirstUse, WidgetNode
from .engine.sources import follow, unfollow
from .geometry import Rect
from .painter import Painter
from .style import Style, StyleOptions, TextDirection, check_not_metres, look_alike, new_style
from .text.span import Span, as_spans
from .text.text_layout import TextLayout
from .theme import Theme

if TYPE_CHECKING:
    from .widgets.panel import Panel

T = TypeVar("T")
Live: TypeAlias = T | Callable[[], T]
"""A value, or a function or binding that returns the current value."""

_TEXT_HOOKS = (
    *("paint", "box_colors_for", "repaint"),
    *("min_content_width", "max_content_width", "content_height_for", "relayout"),
)
"""Unless a class overrides one of these, the engine need call none of them for a new text."""


class Widget(Component):
    """The base class of everything on a panel: a rectangle with a style and child widgets.

    To draw your own widget, subclass it and override `paint`. Subclass `Control` if it also needs input.

    ```python
    class Lamp(ui.Widget):
        def paint(self, painter: ui.Painter) -> None:
            painter.box(painter.rect, "green", radius=20)

    app.spawn(ui.Panel(Lamp(width=40, height=40)))
    ```
    """

    defaults: ClassVar[StyleOptions] = {}
    """The default style keywords of this class."""
    _raygrip_setters: ClassVar[frozenset[str]] = frozenset()
    _raygrip_follows_text: ClassVar[bool] = True
    _raygrip_chooses_ink: ClassVar[bool] = False
    """Whether a new text may change its colour, as it never does that of a built-in widget."""
    _raygrip_node = NodeOnFirstUse()

    def __init__(self, *children: Widget, name: str | None = None, **style: Unpack[StyleOptions]) -> None:
        check_name(name)
        node = self._raygrip_node
        try:
            node.name, node.style = name, _checked(node, new_style({**self.defaults, **style}))
        except TypeError:
            check_keywords(type(self), style)
            raise
        node.initialised, node.ticks = True, type(self).tick is not Widget.tick
        if children:
            adopt(node, children)

    def __init_subclass__(cls, **arguments: Any) -> None:
        super().__init_subclass__(**arguments)
        yield_names_to(cls)
        cls._raygrip_setters = built_in_setters(cls)
        cls._raygrip_follows_text = all(getattr(cls, name) is getattr(Widget, name) for name in _TEXT_HOOKS)
        cls._raygrip_chooses_ink = not is_built_in(cls.text_color_for)

    def __repr__(self) -> str:
        name = self._raygrip_node.name
        return f"<{type(self).__name__}{f' {name!r}' if name else ''}>"

    if not TYPE_CHECKING:  # which would let type checkers pass any name

        def __setattr__(self, name, value):
            if name[0] != "_" and (name in type(self)._raygrip_setters or check_assignment(type(self), name)):
                panel = self._raygrip_node.panel
                if panel is not None and panel.ownership.thread != get_ident():  # saves calls in every frame
                    panel.ownership.check_thread()
            object.__setattr__(self, name, value)

    @property
    def entity(self) -> Entity:
        """The widget's entity, which exists once the panel is spawned. Despawning it removes the widget."""
        if (entity := self._raygrip_node.entity) is None:
            raise WorldError(f"{self} has no entity yet. It gets one when its panel is spawned.")
        return entity

    @property
    def name(self) -> str | None:
        """The name by which `find` and the Driver look the widget up. Its entity has the same name."""
        node = self._raygrip_node
        return node.entity.name if node.entity and node.entity.alive else node.name

    @name.setter
    def name(self, name: str | None) -> None:
        check_name(name)
        node = self._raygrip_node
        if node.entity and node.entity.alive:
            node.entity.name = name
        node.name = name

    @property
    def parent(self) -> Widget | None:
        """The widget that contains this one, or `None`."""
        parent = self._raygrip_node.parent
        parent = parent and next((above for above in parent.lineage() if above.holder is parent), parent)
        return parent.widget if parent else None

    @property
    def panel(self) -> Panel | None:
        """The panel that contains the widget, or `None`. A panel returns itself."""
        root = self._raygrip_node.lineage()[-1]
        return None if root.pixel_size is None else cast("Panel", root.widget)

    @property
    def children(self) -> tuple[Widget, ...]:
        """The direct child widgets, in order."""
        node = self._raygrip_node
        return tuple([child.widget for child in (node.holder or node).children])

    @property
    def style(self) -> Style:
        """The widget's style, which is read-only. Change it with `restyle`."""
        return self._raygrip_node.style

    @property
    def direction(self) -> TextDirection:
        """The text direction, "ltr" or "rtl". With "rtl", `paint` should mirror its drawing."""
        return self._raygrip_node.direction()

    @property
    def rect(self) -> Rect:
        """The widget's rectangle, in pixels from the top left corner of its panel."""
        node = self._raygrip_node
        node.mounted().lay_out()
        return node.scrolled_rect()

    def content_box(self) -> Rect:
        """Return the area inside the padding and border, in pixels from the widget's top left corner."""
        return Rect(0, 0, *self.rect[2:]).inset(*self._raygrip_node.insets())

    def restyle(self, **style: Unpack[StyleOptions]) -> None:
        """Change the given style keywords, and keep the others."""
        node = self._raygrip_node
        node.check_thread()
        if (changed := _checked(node, node.style._changed(style))) != node.style:
            before, node.style = node.style, changed
            if style.keys() == {"opacity"}:
                node.fade()
            elif look_alike(before, changed):
                node.restack()
            else:
                node.reset()

    def reconfigure(self, **options: Any) -> None:
        """Set options, such as `name` or a slider's `max`, in the order given.

        On a built-in widget you can assign them instead. In your own subclass you need this method, because
        an assignment there creates an ordinary attribute.
        """
        self._raygrip_node.check_thread()
        for setter, value in [(setter_of(type(self), name), value) for name, value in options.items()]:
            setter(self, value)

    def attach(self, *components: object) -> Self:
        """Add components to the widget's entity, now or when it is spawned, and return the widget."""
        node = self._raygrip_node
        if node.entity is None:
            node.components |= by_type(components)
        else:
            node.entity.insert(*components)
        return self

    def follow_data(self, option: str, source: Live[T], take: Callable[[T], object]) -> None:
        """Make an option of your own widget accept either a value or a function.

        A plain `source` is passed to `take` once. A function is called now and in each frame in which the
        widget is visible, and its result is passed to `take`. Its errors are ignored until the widget is
        visible. Another call with the same `option` name replaces the source.
        """
        if callable(source):
            follow(self._raygrip_node, option, source, take)
            with contextlib.suppress(Exception):
                take(source())
        else:
            unfollow(self._raygrip_node, option)
            take(source)

    def lay_out_text(
        self, text: str | Sequence[str | Span], width: float = math.inf, *, size: float | None = None
    ) -> TextLayout:
        """Wrap and align text in `width` pixels, using the widget's style. The panel must be spawned."""
        spans = text if isinstance(text, str) else as_spans(text)
        lettering = lettering_of(self._raygrip_node)
        if size is not None:
            lettering = lettering._replace(size=positive(size, "size"))
        return TextLayout(lettering, spans, width)

    def show_text(self, text: Live[str]) -> None:
        """Display a text as the widget's content, as a `Label` does.

        This is the fastest way to show text that changes in every frame. A function is called in each frame
        in which the widget is visible, until you set another text.
        """
        if type(text) is str and not self._raygrip_node.sources:
            self.__take_text(text)
        elif isinstance(text, str) or callable(text):
            self.__take_text(Widget.accessible_text(self))  # in case a function has nothing to give yet
            Widget.follow_data(self, "text", text, self.__take_text)
        else:
            raise TypeError(f"Text must be a string, not {text!r}. Write str(value), or an f-string.")

    def __take_text(self, text: object) -> None:
        node = self._raygrip_node
        if not isinstance(text, str):  # an enum's member is kept, as callbacks hand it back
            text = "" if text is None else str(text)
        if (content := node.content) is None:
            node.content = ContentText(node, text)
            if node.initialised:
                self.relayout()
        elif text != content.text:
            content.text, content.shaped_as = text, None
            if node.panel is not None and type(self)._raygrip_follows_text:
                if not (changed := node.panel.texts.changed):
                    node.panel.texts.expect_changes()
                changed[content] = None
            else:
                self.relayout()

    def repaint(self) -> None:
        """Request a new call of `paint` before the next frame is drawn."""
        self._raygrip_node.repaint()

    def relayout(self) -> None:
        """Request a new layout and a repaint. Call this when the size of the content changes."""
        self.repaint()
        self._raygrip_node.remeasure()

    def paint(self, painter: Painter) -> None:
        """Override this to draw above the background and below the children.

        The drawing is cached until you call `repaint`.
        """
        if content := self._raygrip_node.content:
            x, y, width, _ = painter.content
            painter.text_layout(TextLayout(lettering_of(content.node), content.text, width), x, y)

    def tick(self, seconds: float) -> None:
        """Override this to run code in each frame while visible. `seconds` is the frame's real duration."""

    def content_size(self) -> tuple[float, float]:
        """Override this to give a childless widget a preferred width and height, without padding."""
        return 0.0, 0.0

    def min_content_width(self) -> float:
        """Return the narrowest width of the content. The default comes from the text or `content_size`."""
        content = self._raygrip_node.content
        return content.width(narrowest=True) if content else self.content_size()[0]

    def max_content_width(self) -> float:
        """Return the preferred width of the content. The default comes from the text or `content_size`."""
        content = self._raygrip_node.content
        return content.width(narrowest=False) if content else self.content_size()[0]

    def content_height_for(self, width: float) -> float:
        """Return the content's height at a width. The default comes from the text or `content_size`."""
        content = self._raygrip_node.content
        return content.height(width) if content else self.content_size()[1]

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        """Return the background colour and the border colour. Override this to use theme colours."""
        style = self._raygrip_node.style
        return style.background or "transparent", style.border_color or theme.outline

    def text_color_for(self, theme: Theme) -> ColorLike | None:
        """Return the text colour for the widget and its descendants, or `None` to inherit it."""
        return self._raygrip_node.style.color

    def accessible_text(self) -> str:
        """Return the text by which the Driver lists and finds the widget in tests."""
        content = self._raygrip_node.content
        return content.text if content else ""

    def for_entity(self, entity: Entity) -> Self:
        if self._raygrip_node.entity is not entity:
            raise TypeError(
                f"{self} cannot be spawned by itself. Put it in a panel: spawn(ui.Panel(widget))."
            )
        return self

    def on_add(self, entity: Entity) -> None:
        if (node := self._raygrip_node).tree is not None:
            node.restack()  # a layout that ran while the spawn was queued could not place the entity

    def on_remove(self, entity: Entity) -> None:
        detach(self._raygrip_node)


def _checked(node: WidgetNode, style: Style) -> Style:
    if node.pixel_size is not None:
        check_not_metres(style, node.pixel_size)
    return style
