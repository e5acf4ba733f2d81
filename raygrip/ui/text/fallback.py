"""Finds a font of the system's for a character that the chosen one lacks."""

from __future__ import annotations

import functools
import os
import re
import sys
from pathlib import Path

from .face import Face

# Plain sans-serif faces with wide coverage go first, by the start of their file names.
_PREFERRED = (
    "notosanscjk",
    "notosans",
    "segoeui",
    "msyh",
    "yugoth",
    "malgun",
    "pingfang",
    "hiragino",
    "dejavusans",
)
_STYLED = re.compile(r"bold|italic|oblique|light|thin|black|medium|mono|serif|condensed|bd\.")


def font_folders() -> list[Path]:
    home = Path(os.path.expanduser("~"))  # noqa: PTH111  (Path.home() raises where there is none)
    if sys.platform == "win32":
        return [
            Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts"),
            home / "AppData/Local/Microsoft/Windows/Fonts",
        ]
    if sys.platform == "darwin":
        return [Path("/System/Library/Fonts"), Path("/Library/Fonts"), home / "Library/Fonts"]
    return [
        Path("/usr/share/fonts"),
        Path("/usr/local/share/fonts"),
        home / ".local/share/fonts",
        home / ".fonts",
    ]


@functools.lru_cache(maxsize=8192)
def face_with(character: str) -> Face | None:
    for path in _files():
        face = _open(path)
        # Colour emoji fonts have glyphs without outlines, which a distance field cannot show.
        if face and (glyph := face.glyph_of(character)) and (character.isspace() or face.coverage(glyph, 8)):
            return face
    return None


@functools.cache
def _files() -> list[Path]:
    def rank(path: Path) -> tuple[bool, int, str]:
        name = path.name.lower()
        liking = next(
            (index for index, start in enumerate(_PREFERRED) if name.startswith(start)), len(_PREFERRED)
        )
        return bool(_STYLED.search(name)), liking, name

    paths = (
        Path(root, name) for folder in font_folders() for root, _, names in os.walk(folder) for name in names
    )
    return sorted((path for path in paths if path.suffix.lower() in (".ttf", ".otf", ".ttc")), key=rank)


@functools.cache
def _open(path: Path) -> Face | None:
    try:
        return Face(path)
    except Exception:  # one damaged file of the system's must not cost the user their text
        return None
