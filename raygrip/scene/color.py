"""Colours: sRGB from users, linear for lighting and blending."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from raygrip._base.checks import suggestion

ColorLike: TypeAlias = str | Iterable[float]
"""A colour: a CSS name, "#rrggbb", "#rrggbbaa", or three or four sRGB numbers from 0 to 1."""


class Color(NamedTuple):
    """An sRGB colour with an opacity. Each of the four values is from 0 to 1."""

    red: float
    green: float
    blue: float
    alpha: float = 1.0

    @staticmethod
    def of(value: ColorLike) -> Color:
        """Create a colour from a CSS name, "#rrggbb", "#rrggbbaa", or three or four numbers."""
        return as_color(value)

    def with_alpha(self, alpha: float) -> Color:
        """Return the same colour with another opacity."""
        return as_color((*self[:3], alpha))

    def lerp(self, other: ColorLike, fraction: float) -> Color:
        """Interpolate linearly in sRGB. A `fraction` of 0 gives this colour, and 1 gives `other`."""
        return Color(*(a + (b - a) * fraction for a, b in zip(self, as_color(other), strict=True)))


def as_color(value: Any, what: str = "color") -> Color:
    if isinstance(value, str):
        return _parse(value, what)
    try:
        red, green, blue, alpha = color = Color(*map(float, value))
    except (TypeError, ValueError):
        raise TypeError(
            f"{what} must be a name, '#rrggbb', or three or four numbers, not {value!r}."
        ) from None
    if not (0 <= red <= 1 and 0 <= green <= 1 and 0 <= blue <= 1 and 0 <= alpha <= 1):
        raise ValueError(f"{what} takes numbers from 0 to 1, not {value!r}. Divide bytes by 255.")
    return color


@functools.lru_cache(maxsize=512)
def _parse(text: str, what: str) -> Color:
    from PIL import ImageColor

    if text == "transparent":
        return Color(0, 0, 0, 0)
    try:
        return Color(*(min(part / 255, 1) for part in ImageColor.getrgb(text)))
    except ValueError:
        hint = suggestion(text.lower(), ImageColor.colormap) or " Use a CSS name or '#rrggbb'."
        raise ValueError(f"{what} {text!r} is not a colour.{hint}") from None


def to_linear(colors: ArrayLike) -> NDArray[np.float32]:
    """RGBA rows with the sRGB curve taken off the colour."""
    result = np.array(colors, np.float32)
    rgb = result[..., :3]
    rgb[:] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return result


@functools.lru_cache(maxsize=4096)
def linear(color: Color) -> tuple[float, ...]:
    """As `to_linear`, for one."""
    red, green, blue, alpha = color
    return _decoded(red), _decoded(green), _decoded(blue), alpha


def _decoded(part: float) -> float:
    return part / 12.92 if part <= 0.04045 else float(((part + 0.055) / 1.055) ** 2.4)
