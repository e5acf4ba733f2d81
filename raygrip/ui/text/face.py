"""One font file's shapes, through HarfBuzz. Lengths here are in ems."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray


class Face:
    """Of a collection, it is the first."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise FileNotFoundError(f"There is no font file {path.resolve()}.")
        face = hb.Face(hb.Blob.from_file_path(str(path)))
        if not face.glyph_count:
            raise ValueError(f"{path} is not a font that can be read. Use a .ttf, .otf or .ttc file.")
        self._font = hb.Font(face)
        self.units: int = face.upem
        """How many of the font's own make an em."""
        extents = self._font.get_font_extents("ltr")
        self.middle: float = (extents.ascender + extents.descender) / 2 / self.units
        """How far above the baseline the middle of a line is."""

    def glyph_of(self, character: str) -> int:
        """0 if it has none."""
        return int(self._font.get_nominal_glyph(ord(character)) or 0)

    def shape(self, text: str, start: float) -> tuple[list[tuple[Face, int, float, float]], float]:
        """Each glyph with its place, y up, and where the pen ends."""
        buffer = hb.Buffer()
        buffer.add_codepoints([ord(character) for character in text])
        buffer.guess_segment_properties()
        hb.shape(self._font, buffer)
        glyphs, pen, units = [], 0, self.units
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            glyphs.append(
                (self, info.codepoint, start + (pen + place.x_offset) / units, place.y_offset / units)
            )
            pen += place.x_advance
        return glyphs, start + pen / units

    def extent(self, glyph: int) -> float:
        """The longer side of the glyph's box."""
        box = self._font.get_glyph_extents(glyph)
        return float(max(abs(box.width), abs(box.height)) / self.units) if box else 0.0

    def coverage(self, glyph: int, pixels_per_em: int) -> tuple[NDArray[np.uint8], int, int] | None:
        """The glyph's picture, bottom row first, with its left and bottom edge. `None` if it is blank."""
        raster = hb.RasterDraw()
        scale = pixels_per_em / self.units
        raster.transform = (scale, 0, 0, scale, 0, 0)
        raster.draw_glyph(self._font, glyph)
        image = raster.render()
        if image is None or not (box := image.extents).width or not box.height:
            return None
        rows = np.frombuffer(image.buffer, np.uint8).reshape(box.height, box.stride)
        return rows[:, : box.width], box.x_origin, box.y_origin
