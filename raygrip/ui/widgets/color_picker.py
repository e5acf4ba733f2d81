"""A choice of any colour."""

from __future__ import annotations

import colorsys
import functools
from collections.abc import Callable
from typing import ClassVar, Unpack, cast

import numpy as np

from raygrip.ecs import Entity
from raygrip.picking import Cancel, Drag, Draggable, PointerEvent, Press, Release
from raygrip.scene import Color, ColorLike, Texture
from raygrip.xr import Keystroke

from ..geometry import Rect
from ..painter import Painter
from ..style import StyleOptions
from .control import Live, ValueControl

BAR, GAP, KNOB, SWATCH = 30.0, 14.0, 26.0, 54.0
_STEPS = np.linspace(0, 1, 48)


class ColorPicker(ValueControl[Color]):
    """A control for choosing a `Color` by hue, saturation and brightness. The alpha is left unchanged.

    The arrow keys change saturation and brightness, or the hue with Shift. A cancelled drag restores the
    previous colour.
    """

    defaults: ClassVar[StyleOptions] = {"min_width": 180}

    def __init__(
        self,
        value: Live[ColorLike] = "white",
        *,
        on_change: Callable[[Color], object] | None = None,
        on_commit: Callable[[Color, Color], object] | None = None,
        disabled: Live[bool] = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self.__hsv = 0.0, 0.0, 1.0
        self.__square, self.__square_hue = Texture(_square_of(0.0)), 0.0
        self.__held: tuple[Entity, bool, Color] | None = (
            None  # the pointer, whether on the bar, and the old value
        )
        super().__init__(
            value=cast("Live[Color]", value),
            on_change=on_change,
            on_commit=on_commit,
            disabled=disabled,
            name=name,
            **style,
        )
        self.attach(Draggable(immediate=True))

    def content_size(self) -> tuple[float, float]:
        return 280, 200

    def accessible_text(self) -> str:
        return "#" + "".join(f"{round(255 * part):02x}" for part in super().value[:3])

    def coerce_to_value(self, value: ColorLike) -> Color:
        return Color.of(value)

    def adapt_to_value(self) -> None:
        """A grey has no hue and black no saturation, so those stay where the user left them."""
        hue, saturation, brightness = colorsys.rgb_to_hsv(*super().value[:3])
        if not np.allclose(colorsys.hsv_to_rgb(*self.__hsv), super().value[:3], atol=1e-9):
            self.__hsv = (
                hue if saturation else self.__hsv[0],
                saturation if brightness else self.__hsv[1],
                brightness,
            )
        self.repaint()

    def handle(self, event: PointerEvent) -> None:
        (square, bar, _), (x, y) = _parts_of(super().content_box()), self.point_of(event)
        on_bar = y > bar.y - GAP / 2
        if isinstance(event, Press) and self.__held is None and not (on_bar and x > bar.x + bar.width + GAP):
            self.__held = event.pointer, on_bar, super().value
        if self.__held is None or event.pointer is not self.__held[0]:
            return
        (_, on_bar, before), (hue, saturation, brightness) = self.__held, self.__hsv
        if isinstance(event, Press | Drag) and on_bar:
            self.__choose((x - bar.x) / bar.width, saturation, brightness)
        elif isinstance(event, Press | Drag):
            self.__choose(hue, (x - square.x) / square.width, 1 - (y - square.y) / square.height)
        elif isinstance(event, Release | Cancel):
            self.__held = None
            (super().commit_value if isinstance(event, Release) else super().change_value)(before)

    def handle_key(self, stroke: Keystroke) -> None:
        across, up = (
            (stroke.key == more) - (stroke.key == less) for more, less in (("right", "left"), ("up", "down"))
        )
        if across or up:
            steps, before = (across / 36, 0, 0) if stroke.shift else (0, across / 20, up / 20), super().value
            self.__choose(*(part + step for part, step in zip(self.__hsv, steps, strict=True)))
            super().commit_value(before)

    def paint(self, painter: Painter) -> None:
        (square, bar, swatch), (hue, saturation, brightness) = _parts_of(painter.content), self.__hsv
        if hue != self.__square_hue:
            self.__square_hue = hue
            self.__square.update(_square_of(hue))
        opacity, shown = 0.4 if self.disabled else 1.0, super().fade_if_disabled(super().value.with_alpha(1))
        painter.image(square, self.__square, radius=12, opacity=opacity)
        painter.image(bar.inset(6, 0, 6, 0), _hues(), radius=BAR, opacity=opacity)
        painter.box(swatch, shown, radius=9, border=1.5, border_color=painter.theme.outline)
        for x, y, color in (
            (square.x + square.width * saturation, square.y + square.height * (1 - brightness), shown),
            (
                bar.x + bar.width * hue,
                bar.center[1],
                super().fade_if_disabled(colorsys.hsv_to_rgb(hue, 1, 1)),
            ),
        ):
            knob = Rect(x - KNOB / 2, y - KNOB / 2, KNOB, KNOB)
            painter.box(knob, (0, 0, 0, 0.6), radius=KNOB, blur=3)
            painter.box(knob, color, radius=KNOB, border=3.5, border_color=super().fade_if_disabled("white"))

    def __choose(self, *hsv: float) -> None:
        hue, saturation, brightness = (max(0.0, min(part, 1.0)) for part in hsv)
        self.__hsv = hue, saturation, brightness
        self.repaint()
        super().change_value(Color.of((*colorsys.hsv_to_rgb(*self.__hsv), super().value.alpha)))


def _parts_of(content: Rect) -> tuple[Rect, Rect, Rect]:
    """The square, the bar, and the sample of the colour."""
    x, y, width, height = content
    top = y + max(height - BAR, GAP + 1)
    bar = Rect(x, top, max(1.0, width - SWATCH - 1.5 * GAP), BAR)
    return Rect(x, y, max(1.0, width), top - GAP - y), bar, Rect(x + width - SWATCH, top, SWATCH, BAR)


def _square_of(hue: float) -> np.ndarray:
    tints = 1 + _STEPS[:, None] * (np.array(colorsys.hsv_to_rgb(hue, 1, 1)) - 1)
    return np.asarray(255 * _STEPS[::-1, None, None] * tints + 0.5, np.uint8)


@functools.cache
def _hues() -> Texture:
    return Texture(np.array([[colorsys.hsv_to_rgb(hue, 1, 255) for hue in np.linspace(0, 1, 97)]], np.uint8))
