"""Fonts, and the shaping of one line. Lengths here are in ems."""

from __future__ import annotations

import functools
import itertools
import unicodedata
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from . import fallback
from .face import Face


class Run(NamedTuple):
    """One shaped line: each glyph's face, number and place, y up. Number 0 is a missing glyph."""

    glyphs: tuple[tuple[Face, int, float, float], ...]
    width: float
    text: str


class Font:
    """A typeface from a .ttf, .otf or .ttc file. Without a `bold` file, bold is made by thickening.

    Characters that it lacks come from Inter, then from the system's fonts, or else show as a box.
    """

    def __init__(self, path: str | PathLike[str], *, bold: str | PathLike[str] | None = None) -> None:
        regular = Face(Path(path))
        self._weights = {
            "normal": Shaper(regular, bold=False, made_bold=False),
            "bold": Shaper(Face(Path(bold)) if bold else regular, bold=True, made_bold=not bold),
        }


class Shaper:
    """One weight of a font."""

    def __init__(self, face: Face, bold: bool, made_bold: bool) -> None:
        self.face = face
        self._bold, self._made_bold = bold, made_bold
        self._ascii = frozenset(filter(face.glyph_of, map(chr, range(32, 127))))
        self.shape = functools.lru_cache(maxsize=4096)(self._shape)

    def thickens(self, face: Face) -> bool:
        """Whether glyphs of that face have to be made bold."""
        return self._made_bold if face is self.face else self._bold and face is not self._inter()

    def _inter(self) -> Face:
        return inter()._weights["bold" if self._bold else "normal"].face

    def _shape(self, text: str) -> Run:
        if text and self._ascii.issuperset(text):  # it needs no other face
            shaped, width = self.face.shape(text, 0.0)
            return Run(tuple(shaped), width, text)
        faces: list[Face] = []
        for character in text:
            faces.append(self._face_for(character, faces[-1] if faces else self.face))
        glyphs, pen, start = [], 0.0, 0
        for face, same in itertools.groupby(faces):
            end = start + len(list(same))
            shaped, pen = face.shape(text[start:end], pen)
            glyphs += shaped
            start = end
        return Run(tuple(glyphs), pen, text)

    def _face_for(self, character: str, previous: Face) -> Face:
        # Marks, joiners and spaces stay with what they follow, which keeps words and direction whole.
        if not character.isascii() or character == " ":
            category = unicodedata.category(character)
            if (
                category == "Cf"
                or (category[0] in "MZ" and previous.glyph_of(character))
                or _is_selector(character)
            ):
                return previous
        for face in (self.face, self._inter()):
            if face.glyph_of(character):
                return face
        return fallback.face_with(character) or self._inter()


def _is_selector(character: str) -> bool:
    return "\ufe00" <= character <= "\ufe0f"


@functools.cache
def inter() -> Font:
    folder = Path(__file__).parent / "fonts"
    return Font(folder / "Inter-Regular.otf", bold=folder / "Inter-SemiBold.otf")
