"""One texture's worth of glyphs, as distance fields that stay sharp at any size."""

from __future__ import annotations

import functools
import string
from typing import NamedTuple

import numpy as np

from .font import Font, inter

SIZE = 2048
TEXELS_PER_EM = 48
SPREAD = 6
OVERSAMPLING = 5


class Glyph(NamedTuple):
    box: tuple[float, float, float, float]
    """Left, top, width and height in ems from the pen, y down."""
    texels: tuple[int, int, int, int]
    """The same in the atlas."""


class Atlas:
    """Glyphs are packed on shelves. When it is full it starts again, as a new `generation`."""

    def __init__(self) -> None:
        self.pixels = np.zeros((SIZE, SIZE), np.uint8)
        self.generation = 0
        self._clear()
        for font in map(inter, ("normal", "bold")):  # so that ordinary text never costs a frame
            for character in string.ascii_letters + string.digits + string.punctuation:
                self.glyph(font, font.shape(character).glyphs[0][0])

    @property
    def mark(self) -> tuple[int, int, int]:
        """Where the next glyph goes. Rows above an earlier mark of the same generation are unchanged."""
        return self.generation, self._y, self._x

    @property
    def used_rows(self) -> int:
        return self._y + self._shelf_height

    def glyph(self, font: Font, number: int) -> Glyph | None:
        key = font, number
        if key not in self._glyphs:
            glyph = self._draw(font, number)  # which may start a new generation
            self._glyphs[key] = glyph
        return self._glyphs[key]

    def _clear(self) -> None:
        self._glyphs: dict[tuple[Font, int], Glyph | None] = {}
        self._x = self._y = self._shelf_height = 0
        self.pixels[:] = 0
        self.generation += 1

    def _draw(self, font: Font, number: int) -> Glyph | None:
        from .distance import distance_field

        fine = TEXELS_PER_EM * OVERSAMPLING
        picture = font.coverage(number, fine)
        if picture is None:
            return None
        coverage, left, bottom = picture
        margin = SPREAD * OVERSAMPLING
        height, width = (-(-side // OVERSAMPLING) + 2 * SPREAD for side in coverage.shape)
        padded = np.zeros((height * OVERSAMPLING, width * OVERSAMPLING), np.uint8)
        padded[margin : margin + coverage.shape[0], margin : margin + coverage.shape[1]] = coverage[::-1]
        field = np.empty((height, width), np.uint8)
        distance_field(padded, OVERSAMPLING, SPREAD, field)
        x, y = self._allocate(width, height)
        self.pixels[y : y + height, x : x + width] = field
        top = -(bottom + coverage.shape[0] + margin) / fine
        return Glyph(
            ((left - margin) / fine, top, width / TEXELS_PER_EM, height / TEXELS_PER_EM),
            (x, y, width, height),
        )

    def _allocate(self, width: int, height: int) -> tuple[int, int]:
        if self._x + width > SIZE:
            self._x, self._y, self._shelf_height = 0, self.used_rows, 0
        if self._y + height > SIZE:
            self._clear()
        place = self._x, self._y
        self._x += width
        self._shelf_height = max(self._shelf_height, height)
        return place


@functools.cache
def shared_atlas() -> Atlas:
    return Atlas()
