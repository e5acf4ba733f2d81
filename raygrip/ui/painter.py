"""Collects what a widget draws, as quads that the renderer takes in order."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from raygrip.scene import ColorLike
from raygrip.scene.color import as_color, linear

from .geometry import Rect
from .text.atlas import shared_atlas
from .text.font import Font, Run
from .theme import Theme

Quads = NDArray[np.float32]
"""Rows of: rectangle, linear colour, border colour or atlas texels, then radius, border, blur and kind."""

_BOX, _GLYPH = 0, 1


class Painter:
    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        self._rows: list[tuple[float, ...]] = []

    def box(
        self,
        rect: Rect,
        color: ColorLike,
        *,
        radius: float = 0.0,
        border: float = 0.0,
        border_color: ColorLike = "transparent",
        blur: float = 0.0,
    ) -> None:
        fill, edge = as_color(color), as_color(border_color)
        if rect.width and rect.height and (fill.alpha or (border and edge.alpha)):
            radius = min(radius, rect.width / 2, rect.height / 2)
            self._rows.append((*rect, *linear(fill), *linear(edge), radius, border, blur, _BOX))

    def text(self, font: Font, run: Run, x: float, middle: float, size: float, color: ColorLike) -> None:
        """One line that starts at `x`, centred on the height `middle`."""
        atlas, ink, baseline = shared_atlas(), linear(as_color(color)), middle + font.middle * size
        for number, along, above in run.glyphs:
            if glyph := atlas.glyph(font, number):
                left, top, width, height = glyph.box
                rect = x + (along + left) * size, baseline + (top - above) * size, width * size, height * size
                self._rows.append((*rect, *ink, *glyph.texels, 0, 0, 0, _GLYPH))

    def quads(self) -> Quads:
        return np.array(self._rows, np.float32).reshape(-1, 16)
