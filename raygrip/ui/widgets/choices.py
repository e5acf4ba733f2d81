"""The base of the widgets that choose one of several options, and the plainest of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, ClassVar, Unpack

from raygrip._base import checks
from raygrip.picking import Click, PointerEvent
from raygrip.xr import Keystroke

from ..engine.mounting import adopt, detach
from ..engine.node import node_of
from ..geometry import Rect
from ..painter import Painter
from ..style import StyleOptions
from .buttons import MARK, mark_beside, paint_mark
from .containers import Captioned, caption_of, captioning
from .control import Control, Live, ValueControl, arrow_step
from .label import Label, check_text


class Option(Captioned, Control):
    chosen = False
    focusable = False

    def __init__(self, text: str, pick: Callable[[str], object]) -> None:
        self._pick = pick
        super().__init__(captioning(self, Label(text)))

    def handle(self, event: PointerEvent) -> None:
        if isinstance(event, Click):
            self._pick(self.text)


def mark_chosen(options: Iterable[Option], value: str | None) -> None:
    for option in options:
        if option.chosen != (option.text == value):
            option.chosen = not option.chosen
            option.repaint()
            caption_of(option).repaint()


class Chooser(ValueControl[Any]):
    """Its value is one of its options, which are strings: the first, unless another is given.

    An `optional` one has the value `None` until the user has chosen.

    `adapt_to_value` is also called when it has new options.
    """

    def __init__(
        self,
        options: Iterable[str],
        value: Live[str | None] = None,
        *,
        optional: bool = False,
        on_change: Callable[[str], object] | None = None,
        on_commit: Callable[[Any, str], object] | None = None,
        disabled: Live[bool] = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self.__options = self.__checked_options(options)
        self.__optional = bool(optional)
        start = self.__options[0] if value is None and not optional else value
        super().__init__(
            value=start,
            on_change=on_change,
            on_commit=on_commit,
            disabled=disabled,
            name=name,
            **style,
        )

    @property
    def options(self) -> tuple[str, ...]:
        """The strings to choose from.

        If new options lack the current value, the value becomes the first option, or `None` if the control is
        optional. No callback is called.
        """
        return self.__options

    @options.setter
    def options(self, options: Iterable[str]) -> None:
        before, self.__options = self.__options, self.__checked_options(options)
        if super().value is not None and super().value not in self.__options:
            self.value = None if self.__optional else self.__options[0]
        elif self.__options != before:
            type(self).adapt_to_value(self)

    @property
    def optional(self) -> bool:
        """Whether the value may be `None`, which means that nothing is chosen yet."""
        return self.__optional

    def handle_key(self, stroke: Keystroke) -> bool | None:
        if step := arrow_step(self, stroke):
            before = min(0, -step) if super().value is None else self.__options.index(super().value)
            place = (before + step) % len(self.__options)
            super().change_value(self.__options[place], commit=True)
        return None

    def coerce_to_value(self, value: str | None) -> str | None:
        if value is None and self.__optional:
            return None
        checks.one_of(value, self.__options, f"A {type(self).__name__}'s value")
        return value

    def __checked_options(self, options: Iterable[str]) -> tuple[str, ...]:
        if isinstance(options, str):
            raise TypeError(f"The options of a {type(self).__name__} are a list of strings, not one string.")
        checked = tuple(map(check_text, options))
        if not checked or len(set(checked)) < len(checked):
            raise ValueError(f"A {type(self).__name__} needs one or more different options, not {checked}.")
        return checked


class _Radio(Option):
    defaults: ClassVar[StyleOptions] = {"padding": (7, 0, 7, MARK + 14), "justify_content": "center"}

    def paint(self, painter: Painter) -> None:
        paint_radio(self, painter, mark_beside(painter))


def paint_radio(option: Option, painter: Painter, mark: Rect) -> None:
    paint_mark(option, painter, mark, option.chosen, radius=MARK)
    if option.chosen:
        painter.box(
            mark.inset(10, 10, 10, 10), option.fade_if_disabled(painter.theme.accent_text), radius=MARK
        )


class RadioGroup(Chooser):
    """A column of radio buttons for choosing one of several strings.

    The initial value is the first option, or `None` with `optional=True`. For a row, pass
    `flex_direction="row"`.
    """

    gives_feedback = False
    defaults: ClassVar[StyleOptions] = {"gap": 2}

    def adapt_to_value(self) -> None:
        radios = [child for child in self.children if isinstance(child, _Radio)]
        if tuple(radio.text for radio in radios) != super().options:
            for radio in radios:
                detach(node_of(radio))
            pick = partial(super().change_value, commit=True)
            radios = [_Radio(option, pick) for option in super().options]
            if self.style.flex_direction.startswith("row") and self.style.gap == RadioGroup.defaults["gap"]:
                self.restyle(gap=28)  # or each text would be nearer to the next mark than to its own
            adopt(node_of(self), radios)
        mark_chosen(radios, super().value)
