"""Pages, of which one is shown."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import ClassVar, Unpack

from raygrip.ecs import Entity
from raygrip.scene import ColorLike

from ..engine.mounting import adopt
from ..engine.node import node_of
from ..style import StyleOptions
from ..theme import Theme
from ..widget import Live, Widget
from .choices import Chooser, Option, mark_chosen
from .containers import Column, Container
from .label import check_text
from .rehearsal import forget_rehearsal, rehearse_soon


class Tab(Column):
    """One page of `Tabs`."""

    defaults: ClassVar[StyleOptions] = {"gap": 16, "flex_grow": 1}

    def __init__(
        self, title: str, *children: Widget, name: str | None = None, **style: Unpack[StyleOptions]
    ) -> None:
        self.__title = check_text(title)
        super().__init__(*children, name=name, **style)

    @property
    def title(self) -> str:
        """The text of the page's button in the tab bar."""
        return self.__title

    def on_add(self, entity: Entity) -> None:
        super().on_add(entity)
        if node_of(self).panel is not None and self.style.display == "none":
            rehearse_soon(node_of(self))

    def on_remove(self, entity: Entity) -> None:
        forget_rehearsal(node_of(self))
        super().on_remove(entity)


class _TabButton(Option):
    defaults: ClassVar[StyleOptions] = {
        "padding": (8, 18),
        "border_radius": 11,
        "flex_grow": 1,
        "text_align": "center",
        "font_weight": "bold",
    }

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return self.tint(theme.control if self.chosen else theme.field), "transparent"

    def text_color_for(self, theme: Theme) -> ColorLike | None:
        return theme.text if self.chosen else theme.muted_text


class _TabBar(Container):
    defaults: ClassVar[StyleOptions] = {"flex_direction": "row", "padding": 5, "gap": 4, "border_radius": 16}

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return theme.field, "transparent"


class Tabs(Chooser):
    """A set of pages, of which one is visible at a time. `value` is the title of the visible page.

    ```python
    tabs = ui.Tabs(ui.Tab("Arm", ui.Slider()), ui.Tab("Gripper", ui.Toggle("Closed")))
    ```
    """

    gives_feedback = False
    defaults: ClassVar[StyleOptions] = {"gap": 18}

    def __init__(
        self,
        *tabs: Tab,
        value: Live[str | None] = None,
        on_change: Callable[[str], object] | None = None,
        on_commit: Callable[[str, str], object] | None = None,
        disabled: Live[bool] = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        for tab in tabs:
            if not isinstance(tab, Tab):
                raise TypeError(f"The children of Tabs are pages, not {tab!r}. Write ui.Tab(title, ...).")
        titles = [vars(Tab)["title"].fget(tab) for tab in tabs]  # a subclass may have a title of its own
        pick = partial(super().change_value, commit=True)
        self.__tabs, self.__buttons = tabs, [_TabButton(title, pick) for title in titles]
        super().__init__(
            titles, value, on_change=on_change, on_commit=on_commit, disabled=disabled, name=name, **style
        )
        adopt(node_of(self), [_TabBar(*self.__buttons), *tabs])

    @property
    def options(self) -> tuple[str, ...]:
        """The titles of the pages. They cannot be changed."""
        return super().options

    @options.setter
    def options(self, options: Iterable[str]) -> None:
        raise AttributeError("The options of Tabs are the titles of its pages. Make new Tabs for others.")

    def adapt_to_value(self) -> None:
        mark_chosen(self.__buttons, super().value)
        for tab, button in zip(self.__tabs, self.__buttons, strict=True):
            tab.restyle(display="flex" if button.chosen else "none")
