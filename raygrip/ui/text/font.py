"""Fonts, through HarfBuzz. Lengths here are in ems."""

from __future__ import annotations

import functools
from importlib import resources
from typing import NamedTuple

import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray

_FILES = {"normal": "Inter-Regular.otf", "bold": "Inter-SemiBold.otf"}


class Run(NamedTuple):
    """One shaped line: each glyph's number and place along the baseline, y up."""

    glyphs: tuple[tuple[int, float, float], ...]
    width: float


class Font:
    def __init__(self, data: bytes) -> None:
        face = hb.Face(hb.Blob(data))
        self._font = hb.Font(face)
        self._units = face.upem
        extents = self._font.get_font_extents("ltr")
        self.middle: float = (extents.ascender + extents.descender) / 2 / self._units
        """How far above the baseline the middle of a line is."""
        self.shape = functools.lru_cache(maxsize=4096)(self._shape)

    def coverage(self, glyph: int, pixels_per_em: int) -> tuple[NDArray[np.uint8], int, int] | None:
        """The glyph's picture, bottom row first, with its left and bottom edge. `None` if it is blank."""
        raster = hb.RasterDraw()
        scale = pixels_per_em / self._units
        raster.transform = (scale, 0, 0, scale, 0, 0)
        raster.draw_glyph(self._font, glyph)
        image = raster.render()
        if image is None or not (box := image.extents).width or not box.height:
            return None
        rows = np.frombuffer(image.buffer, np.uint8).reshape(box.height, box.stride)
        return rows[:, : box.width], box.x_origin, box.y_origin

    def _shape(self, text: str) -> Run:
        if not text:
            return Run((), 0.0)
        buffer = hb.Buffer()
        buffer.add_codepoints([ord(character) for character in text])
        buffer.guess_segment_properties()
        hb.shape(self._font, buffer)
        glyphs, pen = [], 0
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            glyphs.append(
                (info.codepoint, (pen + place.x_offset) / self._units, place.y_offset / self._units)
            )
            pen += place.x_advance
        return Run(tuple(glyphs), pen / self._units)


@functools.cache
def inter(weight: str) -> Font:
    return Font((resources.files(__package__) / "fonts" / _FILES[weight]).read_bytes())
