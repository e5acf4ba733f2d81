"""Pages, of which one is shown."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import ClassVar, Unpack

from raygrip.scene import ColorLike

from ..style import StyleOptions
from ..theme import Theme
from ..widget import Widget
from .choices import Chooser, Option
from .containers import Column, Container
from .label import check_text


class Tab(Column):
    """One page of `Tabs`."""

    defaults: ClassVar[StyleOptions] = {"gap": 16, "flex_grow": 1}

    def __init__(
        self, title: str, *children: Widget, name: str | None = None, **style: Unpack[StyleOptions]
    ) -> None:
        self._title = check_text(title)
        super().__init__(*children, name=name, **style)


class _TabButton(Option):
    defaults: ClassVar[StyleOptions] = {
        "padding": (8, 18),
        "border_radius": 11,
        "flex_grow": 1,
        "text_align": "center",
        "font_weight": "bold",
    }

    def _colors(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return self.tint(theme.control if self.chosen else theme.field), "transparent"

    def _ink(self, theme: Theme) -> ColorLike | None:
        return theme.text if self.chosen else theme.muted_text


class _TabBar(Container):
    defaults: ClassVar[StyleOptions] = {"flex_direction": "row", "padding": 5, "gap": 4, "border_radius": 16}

    def _colors(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return theme.field, "transparent"


class Tabs(Chooser):
    """A bar of titles over the one `Tab` whose title is its value."""

    _gives_feedback = False
    defaults: ClassVar[StyleOptions] = {"gap": 18}

    def __init__(
        self,
        *tabs: Tab,
        value: str | None = None,
        on_change: Callable[[str], object] | None = None,
        on_commit: Callable[[str, str], object] | None = None,
        disabled: bool = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        for tab in tabs:
            if not isinstance(tab, Tab):
                raise TypeError(f"The children of Tabs are pages, not {tab!r}. Write ui.Tab(title, ...).")
        self._tabs = tabs
        titles = [tab._title for tab in tabs]
        super().__init__(
            titles, value, on_change=on_change, on_commit=on_commit, disabled=disabled, name=name, **style
        )

    def _checked_options(self, options: Iterable[str]) -> tuple[str, ...]:
        if hasattr(self, "_options"):
            raise AttributeError("The options of Tabs are the titles of its pages. Make new Tabs for others.")
        return super()._checked_options(options)

    def _build(self) -> list[Widget]:
        self._items = [_TabButton(self, title) for title in self._options]
        return [_TabBar(*self._items), *self._tabs]

    def _show_value(self) -> None:
        super()._show_value()
        for tab in self._tabs:
            tab.restyle(display="flex" if tab._title == self._value else "none")
