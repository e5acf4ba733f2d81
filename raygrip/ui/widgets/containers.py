"""Widgets that hold others."""

from __future__ import annotations

from typing import ClassVar

from raygrip.scene import ColorLike

from ..style import StyleOptions
from ..theme import Theme
from ..widget import Widget


class Container(Widget):
    """Its children can be changed at any time. One that was on a spawned panel cannot be used again."""

    @property
    def _holder(self) -> Widget:
        """The widget whose children they really are."""
        return self

    @property
    def children(self) -> tuple[Widget, ...]:
        """Its widgets, in order."""
        return tuple(self._holder._children)

    def add(self, *children: Widget, index: int | None = None) -> None:
        """Add children at the end, or before the one at `index`."""
        self._holder._adopt(children, index)

    def remove(self, *children: Widget) -> None:
        """Take these children off the panel, and despawn them."""
        for child in children:
            self._index_of(child)
        for child in children:
            child._detach()

    def replace(self, old: Widget, new: Widget) -> None:
        """Put a new widget in the place of a child, which is despawned."""
        self.add(new, index=self._index_of(old))
        old._detach()

    def clear(self) -> None:
        """Remove and despawn all its children."""
        self.remove(*self.children)

    def _index_of(self, child: Widget) -> int:
        if child not in self._holder._children:
            raise ValueError(f"{child!r} is not a child of {self}.")
        return self._holder._children.index(child)


class Box(Container):
    """A plain rectangle, with its children in a column unless its style says otherwise."""


class Column(Container):
    """Children from top to bottom, with a gap between them."""

    defaults: ClassVar[StyleOptions] = {"gap": 12}


class Row(Container):
    """Children from left to right, with a gap between them, centred in height."""

    defaults: ClassVar[StyleOptions] = {"flex_direction": "row", "gap": 12, "align_items": "center"}


class Divider(Widget):
    """A thin line across a column, or down a row."""

    defaults: ClassVar[StyleOptions] = {"min_width": 1.5, "min_height": 1.5, "align_self": "stretch"}

    def _colors(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return self._style.background or theme.outline, "transparent"
