"""Widgets that choose one of several options."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import ClassVar, Unpack

from raygrip import checks
from raygrip.picking import Click, PointerEvent
from raygrip.scene import ColorLike
from raygrip.xr import Keystroke

from ..focus import Focus
from ..painter import Painter
from ..style import StyleOptions
from ..theme import Theme
from ..widget import Widget
from .buttons import MARK, paint_mark
from .containers import Column, Container
from .control import Control, ValueControl, activates, arrow_step
from .label import Captioned, Label, check_text
from .scrolling import ScrollView

POPUP_LAYER = 1_000_000
POPUP_HEIGHT = 340.0


class _Option(Captioned, Control):
    focusable = False

    def __init__(self, owner: _Chooser, text: str) -> None:
        self._owner, self._label = owner, Label(text)
        super().__init__(self._label)

    @property
    def chosen(self) -> bool:
        return self._owner._value == self.text

    def handle(self, event: PointerEvent) -> None:
        if isinstance(event, Click):
            self._owner._pick(self.text)


class _Chooser(ValueControl[str]):
    """Its value is one of its options, which are strings: the first, unless another is given."""

    def __init__(
        self,
        options: Iterable[str],
        value: str | None = None,
        *,
        on_change: Callable[[str], object] | None = None,
        on_commit: Callable[[str, str], object] | None = None,
        disabled: bool = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self._options = self._checked_options(options)
        self._items: list[_Option] = []
        start = self._options[0] if value is None else value
        super().__init__(
            *self._build(),
            value=start,
            on_change=on_change,
            on_commit=on_commit,
            disabled=disabled,
            name=name,
            style=style,
        )

    @property
    def options(self) -> tuple[str, ...]:
        """Setting them keeps the value if it is among them, and else takes the first. It calls nothing."""
        return self._options

    @options.setter
    def options(self, options: Iterable[str]) -> None:
        before, self._options = self._options, self._checked_options(options)
        if self._value not in self._options:
            self._value = self._options[0]
        if self._options != before:
            self._show_options()
            self._show_value()

    def handle_key(self, stroke: Keystroke) -> bool | None:
        if step := arrow_step(stroke):
            self._choose(self._options[(self._options.index(self._value) + step) % len(self._options)])
        return None

    def _build(self) -> list[Widget]:
        raise NotImplementedError

    def _show_options(self) -> None:
        for item in self._items:
            item._detach()
        self._adopt(self._build())

    def _checked_options(self, options: Iterable[str]) -> tuple[str, ...]:
        if isinstance(options, str):
            raise TypeError(f"The options of a {type(self).__name__} are a list of strings, not one string.")
        checked = tuple(map(check_text, options))
        if not checked or len(set(checked)) < len(checked):
            raise ValueError(f"A {type(self).__name__} needs one or more different options, not {checked}.")
        return checked

    def _pick(self, option: str) -> None:
        self._choose(option)

    def _checked(self, value: str) -> str:
        checks.one_of(value, self._options, f"A {type(self).__name__}'s value")
        return value

    def _show_value(self) -> None:
        for item in self._items:
            item.repaint()
            item._label.repaint()


class _Radio(_Option):
    defaults: ClassVar[StyleOptions] = {"padding": (7, 0, 7, MARK + 14), "justify_content": "center"}

    def paint(self, painter: Painter) -> None:
        mark = paint_mark(self, painter, self.chosen, radius=MARK)
        if self.chosen:
            painter.box(mark.inset(10, 10, 10, 10), self._dimmed(painter.theme.accent_text), radius=MARK)


class RadioGroup(_Chooser):
    """Every option with a round mark, in a column unless its style says otherwise."""

    _ticks_on_hover = False
    defaults: ClassVar[StyleOptions] = {"gap": 2}

    def _build(self) -> list[Widget]:
        self._items = [_Radio(self, option) for option in self._options]
        return [*self._items]


class _MenuItem(_Option):
    defaults: ClassVar[StyleOptions] = {"padding": (9, 14), "border_radius": 9}

    def _colors(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return self.tint(theme.accent if self.chosen else theme.control), "transparent"

    def _ink(self, theme: Theme) -> ColorLike | None:
        return theme.accent_text if self.chosen else None


class _Menu(ScrollView):
    def _paint_whole(self, painter: Painter) -> None:
        painter.box(painter.rect.moved(0, 6), (0, 0, 0, 0.6), radius=self._style.border_radius, blur=14)
        super()._paint_whole(painter)

    def _colors(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return theme.control, theme.outline


class Dropdown(_Chooser):
    """Shows its value, and when it is clicked, a menu of the options over everything else on the panel."""

    defaults: ClassVar[StyleOptions] = {
        "padding": (12, 52, 12, 20),
        "border_radius": 14,
        "min_width": 200,
        "text_overflow": "ellipsis",
    }

    @property
    def is_open(self) -> bool:
        """Whether its menu is shown."""
        return self._menu is not None

    def handle(self, event: PointerEvent) -> None:
        if isinstance(event, Click):
            # Losing the focus is what closes the menu, and the other hand may have taken it since the press.
            if not self.focused:
                Focus.of(self.entity).move_to(self)
            self._set_open(self.focused and not self.is_open)

    def handle_key(self, stroke: Keystroke) -> bool | None:
        if activates(stroke) or (stroke.key == "escape" and self.is_open):
            self._set_open(not self.is_open)
            return True
        return super().handle_key(stroke)

    def paint(self, painter: Painter) -> None:
        x, y = painter.rect.width - 28, painter.rect.center[1]
        tip = -4 if self.is_open else 4
        painter.line(
            [(x - 8, y - tip), (x, y + tip), (x + 8, y - tip)], self._dimmed(painter.theme.muted_text)
        )

    def _build(self) -> list[Widget]:
        self._label = Label()
        self._menu: _Menu | None = None
        return [self._label]

    def _set_open(self, wanted: bool) -> None:
        if self._menu is not None and not wanted:
            menu, self._menu, self._items = self._menu, None, []
            menu._detach()
        elif self._menu is None and wanted:
            self._items = [_MenuItem(self, option) for option in self._options]
            self._menu = _Menu(
                *self._items,
                position="absolute",
                top="100%",
                left=0,
                min_width="100%",
                max_height=POPUP_HEIGHT,
                margin=(6, 0, 0),
                padding=6,
                gap=2,
                border_radius=14,
                border_width=1.5,
                global_z_index=POPUP_LAYER,
                escape_clip=True,
            )
            self._adopt([self._menu])
            self._menu.scroll_to(self._items[self._options.index(self._value)])
        self.repaint()

    def _pick(self, option: str) -> None:
        self._set_open(False)
        self._choose(option)

    def _show_value(self) -> None:
        self._label.text = self._value
        super()._show_value()

    def _show_options(self) -> None:
        self._set_open(False)

    def _blurred(self) -> None:
        self._set_open(False)

    def _colors(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return self.tint(self._style.background or theme.control), self._style.border_color or theme.outline


class Tab(Column):
    """One page of `Tabs`."""

    defaults: ClassVar[StyleOptions] = {"gap": 16, "flex_grow": 1}

    def __init__(
        self, title: str, *children: Widget, name: str | None = None, **style: Unpack[StyleOptions]
    ) -> None:
        self._title = check_text(title)
        super().__init__(*children, name=name, **style)


class _TabButton(_Option):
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


class Tabs(_Chooser):
    """A bar of titles over the one `Tab` whose title is its value."""

    _ticks_on_hover = False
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
