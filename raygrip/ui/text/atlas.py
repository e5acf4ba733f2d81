"""One texture's worth of glyphs, as distance fields that stay sharp at any size."""

from __future__ import annotations

import contextlib
import functools
import math
import threading
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .face import Face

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


class Postponed(Exception):
    """The frame has drawn its ration of glyphs, so this one has to wait."""


class _Ration(threading.local):
    left = math.inf
    """How many more glyphs this thread may draw. It is below 0 once one has had to wait."""
    lifted = False


ration = _Ration()


@contextlib.contextmanager
def complete_text() -> Iterator[None]:
    """Inside the block, a frame draws every glyph that it shows, however long that takes."""
    outer, ration.lifted = ration.lifted, True
    try:
        yield
    finally:
        ration.lifted = outer


class Atlas:
    """Glyphs are packed on shelves, about 4,000 of them. `clear` starts a new `generation`."""

    def __init__(self) -> None:
        self.pixels = np.zeros((SIZE, SIZE), np.uint8)
        self.generation = 0
        self._lock = threading.Lock()  # apps on different threads share it
        self.clear()

    @property
    def mark(self) -> tuple[int, int, int]:
        """Where the next glyph goes. Rows above an earlier mark of the same generation are unchanged."""
        return self.generation, self._y, self._x

    @property
    def used_rows(self) -> int:
        return self._y + self._shelf_height

    def has(self, face: Face, number: int) -> bool:
        return (face, number) in self._glyphs

    def glyph(self, face: Face, number: int) -> Glyph | None:
        """`None` for a blank one."""
        key, glyphs = (face, number), self._glyphs
        if key in glyphs:
            return glyphs[key]
        with self._lock:
            if key not in self._glyphs:
                if self.full or face.extent(number) > LARGEST_GLYPH:
                    raise Unavailable
                ration.left -= 1
                if ration.left < 0 and not ration.lifted:
                    raise Postponed
                self._glyphs[key] = self._draw(face, number)
            return self._glyphs[key]

    def paste(self, pixels: NDArray[np.uint8], glyphs: Mapping[tuple[Face, int], Glyph | None]) -> None:
        """Take in the top rows of another atlas and their glyphs, if they fit."""
        with self._lock:
            if (top := self.used_rows) + len(pixels) <= len(self.pixels):
                self.pixels[top : top + len(pixels)] = pixels
                self._x, self._y, self._shelf_height = 0, top + len(pixels), 0
                for key, glyph in glyphs.items():
                    x, y, width, height = glyph.texels if glyph else (0, 0, 0, 0)
                    self._glyphs.setdefault(key, glyph and Glyph(glyph.box, (x, top + y, width, height)))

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
