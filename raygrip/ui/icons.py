"""Icons as glyphs: an SVG's shape goes into the atlas of text, and so is as sharp and takes any colour."""

from __future__ import annotations

import functools
import io
import os
import zipfile
from importlib import resources
from pathlib import Path

import numpy as np
import resvg_py
from numpy.typing import NDArray
from PIL.PngImagePlugin import PngImageFile

from raygrip._base import checks

LARGEST_FILE = 1 << 20
_LUCIDE = zipfile.ZipFile(io.BytesIO(resources.files("lucide").joinpath("lucide.zip").read_bytes()))


class IconShape:
    """It stands in for a font's face that has one glyph, which is an em wide or high."""

    def __init__(self, svg: str) -> None:
        self._svg = svg

    def extent(self, glyph: int) -> float:
        return 1.0

    def coverage(self, glyph: int, pixels_per_em: int) -> tuple[NDArray[np.uint8], int, int] | None:
        png = resvg_py.svg_to_bytes(
            self._svg, width=pixels_per_em, height=pixels_per_em, skip_system_fonts=True, dpi=96
        )
        picture = PngImageFile(io.BytesIO(png))  # `Image.open` would import other formats, in a frame
        alpha = np.asarray(picture.getchannel("A"))[::-1]
        return alpha, (pixels_per_em - alpha.shape[1]) // 2, (pixels_per_em - alpha.shape[0]) // 2


def shape_of(icon: str | os.PathLike[str], user: str) -> IconShape:
    if not isinstance(icon, str | os.PathLike):
        raise TypeError(f"{user}'s icon is a name such as 'save', or the path of an SVG file, not {icon!r}.")
    if isinstance(icon, str) and not Path(icon).suffix:
        if (
            f"{(name := icon.strip().lower().replace('_', '-').replace(' ', '-'))}.svg"
            not in _LUCIDE.NameToInfo
        ):
            names = [member.removesuffix(".svg") for member in _LUCIDE.namelist()]
            raise ValueError(
                f"{user} has the icon {icon!r}, which is not known.{checks.suggestion(name, names)} "
                "The names are Lucide's, at lucide.dev/icons. For your own, give an SVG file's path."
            )
        return _named(name)
    path = Path(icon).expanduser()
    if not path.is_file():
        raise FileNotFoundError(
            f"{user}'s icon, {path.absolute()}, does not exist. Give an SVG file, or a name such as 'save'."
        )
    if path.stat().st_size > LARGEST_FILE:
        raise ValueError(f"{user}'s icon, {path}, is larger than 1 MB. Show such a picture with ui.Image.")
    try:
        return _read(path.absolute(), path.stat().st_mtime_ns)
    except ValueError as error:
        raise ValueError(
            f"{user}'s icon, {path}, cannot be drawn: {error}. Save it as plain SVG, with text as outlines."
        ) from None


@functools.cache
def _named(name: str) -> IconShape:
    return IconShape(_LUCIDE.read(f"{name}.svg").decode())


@functools.lru_cache(256)
def _read(path: Path, changed_ns: int) -> IconShape:
    shape = IconShape(path.read_text(encoding="utf-8-sig"))
    if (picture := shape.coverage(0, 32)) is None or not picture[0].any():
        raise ValueError("it is blank")
    return shape
