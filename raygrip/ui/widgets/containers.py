"""Widgets that hold others."""

from __future__ import annotations

from typing import ClassVar, cast

from raygrip.scene import ColorLike

from ..engine.mounting import adopt, detach
from ..engine.node import WidgetNode, node_of
from ..style import StyleOptions
from ..theme import Theme
from ..widget import Live, Widget
from .label import Label


class Container(Widget):
    """The base class of widgets whose children can be added and removed at any time.

    A widget that is removed from a spawned panel cannot be used again.
    """

    def add(self, *children: Widget, index: int | None = None) -> None:
        """Add children at the end, or before the one at `index`."""
        adopt(self.__holder(), children, index)

    def remove(self, *children: Widget) -> None:
        """Take these children off the panel, and despawn them."""
        for child in children:
            self.__index_of(child)
        for child in children:
            detach(node_of(child))

    def replace(self, old: Widget, new: Widget) -> None:
        """Put a new widget in the place of a child, which is despawned."""
        self.add(new, index=self.__index_of(old))
        detach(node_of(old))

    def clear(self) -> None:
        """Remove and despawn all children."""
        self.remove(*self.children)

    def __holder(self) -> WidgetNode:
        node = node_of(self)
        return node.holder or node

    def __index_of(self, child: Widget) -> int:
        if not isinstance(child, Widget) or node_of(child).parent is not self.__holder():
            raise ValueError(f"{child!r} is not a child of {self}.")
        return self.__holder().children.index(node_of(child))


class Box(Container):
    """A plain rectangular container. By default its children form a column with no gap."""


class Column(Container):
    """A container that arranges its children from top to bottom, with a gap between them."""

    defaults: ClassVar[StyleOptions] = {"gap": 12}


class Row(Container):
    """A container that arranges its children from left to right, vertically centred and with a gap."""

    defaults: ClassVar[StyleOptions] = {"flex_direction": "row", "gap": 12, "align_items": "center"}


class Divider(Widget):
    """A thin separating line, which is horizontal in a column and vertical in a row."""

    defaults: ClassVar[StyleOptions] = {"min_width": 1.5, "min_height": 1.5, "align_self": "stretch"}

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return self.style.background or theme.outline, "transparent"


class Captioned(Widget):
    """A widget whose `text` is that of a label in it, which `captioning` has named."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.text!r}>"

    @property
    def text(self) -> str:
        """The displayed text. It can be set to a string, or to a function that returns the text."""
        return caption_of(self).text

    @text.setter
    def text(self, text: Live[str]) -> None:
        caption_of(self).text = text


def captioning(widget: Widget, label: Label) -> Label:
    """Let the label's text stand for the widget."""
    node_of(widget).caption = node_of(label)
    return label


def caption_of(widget: Widget) -> Label:
    if (caption := node_of(widget).caption) is None:
        raise AttributeError(f"A {type(widget).__name__} has no text before super().__init__() is called.")
    return cast(Label, caption.widget)
