"""The base of the widgets that choose one of several options, and the plainest of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import ClassVar, Unpack

from raygrip._base import checks
from raygrip.picking import Click, PointerEvent
from raygrip.xr import Keystroke

from ..painter import Painter
from ..style import StyleOptions
from ..widget import Widget
from .buttons import MARK, paint_mark
from .control import Control, ValueControl, arrow_step
from .label import Captioned, Label, check_text


class Option(Captioned, Control):
    focusable = False

    def __init__(self, owner: Chooser, text: str) -> None:
        self._owner, self._label = owner, Label(text)
        super().__init__(self._label)

    @property
    def chosen(self) -> bool:
        return self._owner._value == self.text

    def handle(self, event: PointerEvent) -> None:
        if isinstance(event, Click):
            self._owner._pick(self.text)


class Chooser(ValueControl[str]):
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
        self._items: list[Option] = []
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


class _Radio(Option):
    defaults: ClassVar[StyleOptions] = {"padding": (7, 0, 7, MARK + 14), "justify_content": "center"}

    def paint(self, painter: Painter) -> None:
        mark = paint_mark(self, painter, self.chosen, radius=MARK)
        if self.chosen:
            painter.box(mark.inset(10, 10, 10, 10), self._dimmed(painter.theme.accent_text), radius=MARK)


class RadioGroup(Chooser):
    """Every option with a round mark, in a column unless its style says otherwise."""

    _gives_feedback = False
    defaults: ClassVar[StyleOptions] = {"gap": 2}

    def _build(self) -> list[Widget]:
        self._items = [_Radio(self, option) for option in self._options]
        return [*self._items]
