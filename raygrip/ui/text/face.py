"""One font file's shapes, through HarfBuzz. Lengths here are in ems."""

from __future__ import annotations

import copy
import functools
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray

SLANT = 0.18
_CONTEXT = 5  # characters, which is all that HarfBuzz looks at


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
        self.upright = self
        self._slant = 0.0

    @functools.cached_property
    def slanted(self) -> Face:
        """It stands in for an italic."""
        face = copy.copy(self)
        face._slant = SLANT
        return face

    def glyph_of(self, character: str) -> int:
        """0 if it has none."""
        return int(self._font.get_nominal_glyph(ord(character)) or 0)

    def shape(
        self, text: str, start: float, lang: str | None = None
    ) -> tuple[list[tuple[Face, int, float, float]], float]:
        """Each glyph of a Latin text with its place, y up, and where the pen ends."""
        buffer = hb.Buffer()
        buffer.add_str(str.__str__(text))  # HarfBuzz takes no subclass, such as an enum or numpy's
        if lang:
            buffer.language = lang
        buffer.guess_segment_properties()
        hb.shape(self._font, buffer)
        glyphs, pen, units = [], 0, self.units
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            glyphs.append(
                (self, info.codepoint, start + (pen + place.x_offset) / units, place.y_offset / units)
            )
            pen += place.x_advance
        return glyphs, start + pen / units

    def trace(
        self, text: str, start: int, end: int, x: float, rtl: bool, lang: str | None
    ) -> Iterator[tuple[tuple[Face, int, float, float], tuple[int, float, float]]]:
        """Each glyph of part of a text from the left, with its first character and the pen around it.

        HarfBuzz sees what is around the part too, so that Arabic joins across a change of style.
        """
        buffer, first = hb.Buffer(), max(0, start - _CONTEXT)
        buffer.add_codepoints(list(map(ord, text[first : end + _CONTEXT])), start - first, end - start)
        buffer.direction = "rtl" if rtl else "ltr"
        if lang:
            buffer.language = lang
        buffer.guess_segment_properties()
        hb.shape(self._font, buffer)
        pen, units = 0, self.units
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            glyph = self, info.codepoint, x + (pen + place.x_offset) / units, place.y_offset / units
            yield glyph, (first + info.cluster, x + pen / units, x + (pen + place.x_advance) / units)
            pen += place.x_advance

    def extent(self, glyph: int) -> float:
        """The longer side of the glyph's box."""
        box = self._font.get_glyph_extents(glyph)
        return float(max(abs(box.width), abs(box.height)) / self.units) if box else 0.0

    def coverage(self, glyph: int, pixels_per_em: int) -> tuple[NDArray[np.uint8], int, int] | None:
        """The glyph's picture, bottom row first, with its left and bottom edge. `None` if it is blank."""
        raster = hb.RasterDraw()
        scale = pixels_per_em / self.units
        raster.transform = (scale, 0, scale * self._slant, scale, 0, 0)
        raster.draw_glyph(self._font, glyph)
        image = raster.render()
        if image is None or not (box := image.extents).width or not box.height:
            return None
        rows = np.frombuffer(image.buffer, np.uint8).reshape(box.height, box.stride)
        return rows[:, : box.width], box.x_origin, box.y_origin


@functools.lru_cache(maxsize=8192)
def script_of(character: str) -> str | None:
    """`None` for one that all share. Greek and Cyrillic count as Latin, as they are shaped alike."""
    buffer = hb.Buffer()
    buffer.add_codepoints([ord(character)])
    buffer.guess_segment_properties()
    script: str | None = buffer.script
    return "Latn" if script in ("Grek", "Cyrl") else script
