"""Fonts."""

from __future__ import annotations

import functools
from os import PathLike
from pathlib import Path

from . import fallback
from .face import Face
from .shaping import Shaper

_FOLDER = Path(__file__).parent / "fonts"
_INTER = _FOLDER / "Inter-Regular.otf", _FOLDER / "Inter-SemiBold.otf"


class Font:
    """A font loaded from a .ttf, .otf or .ttc file. Without a `bold` file, bold letters are thickened.

    Missing characters are taken from Inter and then from the system's fonts, or else drawn as a box.
    """

    def __init__(self, path: str | PathLike[str], *, bold: str | PathLike[str] | None = None) -> None:
        regular = Face(Path(path))
        self._faces = regular, Face(Path(bold)) if bold else regular
        self._shapers: dict[tuple[object, ...], Shaper] = {}

    @property
    def _weights(self) -> dict[str, Shaper]:
        return {"normal": self._shaper(False), "bold": self._shaper(True)}

    def _shaper(
        self, bold: bool, lang: str | None = None, direction: str | None = None, italic: bool = False
    ) -> Shaper:
        if (key := (bold, lang, direction, italic)) not in self._shapers:
            face, spare = self._faces[bold], inter()._faces[bold]
            made_bold = bold and face is self._faces[0]
            shaper = Shaper(
                face, spare, bold=bold, made_bold=made_bold, italic=italic, lang=lang, direction=direction
            )
            self._shapers.setdefault(key, shaper)
        return self._shapers[key]


@functools.cache
def inter() -> Font:
    return Font(_INTER[0], bold=_INTER[1])


@functools.cache
def monospace() -> Font:
    """The system's, or else Inter."""
    return Font(path) if (path := fallback.monospace_file()) else inter()
