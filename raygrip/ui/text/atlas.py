"""One texture's worth of glyphs, as distance fields that stay sharp at any size."""

from __future__ import annotations

import functools
import string
import threading
from typing import NamedTuple

import numpy as np

from .face import Face
from .font import inter

SIZE = 4096
TEXELS_PER_EM = 48
SPREAD = 6
OVERSAMPLING = 5
LARGEST_GLYPH = 12.0  # ems


class Glyph(NamedTuple):
    box: tuple[float, float, float, float]
    """Left, top, width and height in ems from the pen, y down."""
    texels: tuple[int, int, int, int]
    """The same in the atlas."""


class Unavailable(Exception):
    """The glyph does not fit."""


class Atlas:
    """Glyphs are packed on shelves, about 4,000 of them. `clear` starts a new `generation`."""

    def __init__(self) -> None:
        self.pixels = np.zeros((SIZE, SIZE), np.uint8)
        self.generation = 0
        self._lock = threading.Lock()  # apps on different threads share it
        self.clear()
        for shaper in inter()._weights.values():  # so that ordinary text never costs a frame
            for character in string.ascii_letters + string.digits + string.punctuation:
                self.glyph(shaper.face, shaper.face.glyph_of(character))

    @property
    def mark(self) -> tuple[int, int, int]:
        """Where the next glyph goes. Rows above an earlier mark of the same generation are unchanged."""
        return self.generation, self._y, self._x

    @property
    def used_rows(self) -> int:
        return self._y + self._shelf_height

    def glyph(self, face: Face, number: int) -> Glyph | None:
        """`None` for a blank one."""
        key, glyphs = (face, number), self._glyphs
        if key in glyphs:
            return glyphs[key]
        with self._lock:
            if key not in self._glyphs:
                if self.full or face.extent(number) > LARGEST_GLYPH:
                    raise Unavailable
                self._glyphs[key] = self._draw(face, number)
            return self._glyphs[key]

    def clear(self) -> None:
        with self._lock:
            self._glyphs: dict[tuple[Face, int], Glyph | None] = {}
            self._x = self._y = self._shelf_height = 0
            self.full = False
            self.generation += 1

    def _draw(self, face: Face, number: int) -> Glyph | None:
        from .distance import distance_field

        fine = TEXELS_PER_EM * OVERSAMPLING
        picture = face.coverage(number, fine)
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
        if self._y + height > len(self.pixels):
            self.full = True
            raise Unavailable
        place = self._x, self._y
        self._x += width
        self._shelf_height = max(self._shelf_height, height)
        return place


@functools.cache
def shared_atlas() -> Atlas:
    return Atlas()
