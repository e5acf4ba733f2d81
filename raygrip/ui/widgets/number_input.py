"""A field for a number."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import Unpack

from raygrip._base import checks
from raygrip.picking import Click, PointerEvent
from raygrip.scene import ColorLike
from raygrip.xr import Keystroke

from ..style import StyleOptions
from ..theme import Theme
from .buttons import Button
from .containers import Row
from .control import Live, ValueControl
from .text_input import TextInput

WRONG = "#e5533d"
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class NumberInput(ValueControl[float | None]):
    """A field for a number, which the user types, or steps with two buttons or the up and down keys.

    ```python
    speed = ui.NumberInput(0.25, min=0, max=1, step=0.05, on_change=print)
    ```

    Typed text is applied on Enter or when the focus leaves, and is clamped to `min` and `max`. A decimal
    comma is accepted. Invalid text turns the border red and is discarded. A value of `None` leaves the field
    empty.
    """

    focusable = False
    gives_feedback = False

    def __init__(
        self,
        value: Live[float | None] = None,
        *,
        min: float | None = None,
        max: float | None = None,
        step: float | None = None,
        whole: bool = False,
        on_change: Callable[[float], object] | None = None,
        on_commit: Callable[[float | None, float], object] | None = None,
        disabled: Live[bool] = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        low = self.__low = -math.inf if min is None else checks.number(min, "A NumberInput's min")
        high = self.__high = math.inf if max is None else checks.number(max, "A NumberInput's max")
        if low >= high:
            raise ValueError(f"A NumberInput's min must be below its max, but they are {low:g} and {high:g}.")
        usual = 1.0 if whole or math.isinf(high - low) else 10.0 ** math.floor(math.log10((high - low) / 10))
        self.__step, self.__whole = (
            usual if step is None else checks.positive(step, "A NumberInput's step"),
            bool(whole),
        )
        self.__field = _NumberField(self.__enter, self.__step_by)
        less, more = (
            _Stepper(
                "",
                partial(self.__step_by, way),
                icon=icon,
                padding=(0, 12),
                disabled=partial(self.__is_at, limit),
            )
            for way, icon, limit in ((-1, "minus", low), (1, "plus", high))
        )
        super().__init__(
            Row(less, self.__field, more, gap=6, align_items="stretch"),
            value=value,
            on_change=on_change,  # type: ignore[arg-type]  # a user never makes it None
            on_commit=on_commit,  # type: ignore[arg-type]
            disabled=disabled,
            name=name,
            **style,
        )

    @property
    def min(self) -> float | None:
        """The lower limit, or `None`."""
        return self.__low if math.isfinite(self.__low) else None

    @property
    def max(self) -> float | None:
        """The upper limit, or `None`."""
        return self.__high if math.isfinite(self.__high) else None

    @property
    def step(self) -> float:
        """The amount that a button or an arrow key adds or subtracts."""
        return self.__step

    @property
    def whole(self) -> bool:
        """Whether values are rounded to `int`."""
        return self.__whole

    def focus(self) -> None:
        self.__field.focus()

    def coerce_to_value(self, value: float | None) -> float | None:
        if value is None:
            return None
        number = checks.number(value, "A NumberInput's value", self.__low, self.__high)
        return round(number) if self.__whole else number

    def value_for_data(self, data: float | None) -> float | None:
        return None if data is None or data != data else max(self.__low, min(data, self.__high))

    def adapt_to_value(self) -> None:
        value = super().value
        self.__field.value = "" if value is None else str(value) if self.__whole else f"{value:.12g}"

    def __enter(self, text: str) -> None:
        if (number := read_number(text)) is not None:
            self.__choose(number)
        NumberInput.adapt_to_value(self)

    def __step_by(self, way: int) -> None:
        start = read_number(self.__field.value)
        self.__choose(0 if start is None else float(Decimal(repr(start)) + way * Decimal(repr(self.__step))))

    def __choose(self, number: float) -> None:
        low, high = self.__low, self.__high
        if self.__whole:
            number, low, high = round(number), math.ceil(max(low, -1e300)), math.floor(min(high, 1e300))
        super().change_value(max(low, min(number, high)), commit=True)

    def __is_at(self, limit: float) -> bool:
        return super().value == limit


class _Stepper(Button):
    focusable = False


class _NumberField(TextInput):
    """It is selected whole as it gets the focus, so that typing replaces it."""

    def __init__(self, enter: Callable[[str], None], step_by: Callable[[int], None]) -> None:
        super().__init__(keyboard="number", on_commit=lambda _, text: enter(text), width=130, flex_grow=1)
        self.restyle(direction="ltr")  # or a minus sign would follow its number
        self._step_by, self._fresh = step_by, False

    def handle(self, event: PointerEvent) -> None:
        super().handle(event)
        if isinstance(event, Click) and self._fresh:
            self.selection, self._fresh = (0, len(self.value)), False

    def handle_key(self, stroke: Keystroke) -> None:
        self._fresh = False
        if stroke.key in ("up", "down"):
            self._step_by(1 if stroke.key == "up" else -1)
        else:
            super().handle_key(stroke)

    def handle_focus_change(self, focused: bool) -> None:
        super().handle_focus_change(focused)
        self._fresh = focused
        if focused:
            self.selection = 0, len(self.value)

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        fill, outline = super().box_colors_for(theme)
        begun = self.value.strip(" +-\u2212.,") and not self.value.lower().endswith(("e", "e-"))
        return fill, WRONG if begun and read_number(self.value) is None else outline


def read_number(text: str) -> float | None:
    """`None` for what is none, and for "1,000", which is 1 in some countries and a thousand in others."""
    text = "".join(text.split()).replace("\u2212", "-").replace("\u066b", ".")
    try:
        number = math.nan if _AMBIGUOUS.fullmatch(text) or "_" in text else float(text.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
