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
# Languages that share characters draw them differently. Noto Sans CJK has the forms of them all.
_TRADITIONAL = ("notosanscjktc", "notosanscjkhk", "notosanstc", "notosanscjk-", "msjh", "pingfang")
_BY_LANGUAGE = {
    "ja": ("notosanscjkjp", "notosansjp", "notosanscjk-", "yugoth", "meiryo", "ヒラ", "ipa", "takao"),
    "ko": ("notosanscjkkr", "notosanskr", "notosanscjk-", "malgun", "applesdgothic", "nanumgothic"),
    "zh": ("notosanscjksc", "notosanssc", "notosanscjk-", "msyh", "pingfang", "hiragino sans gb", "wqy"),
    **dict.fromkeys(("zh-hant", "zh-tw", "zh-hk", "zh-mo"), _TRADITIONAL),
    "fa": ("vazir",),
    "ur": ("notonastaliq", "urdtype"),
}
_MONOSPACED = ("dejavusansmono.", "notosansmono", "liberationmono-regular", "consola.", "menlo.", "cour.")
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
def face_with(character: str, lang: str | None = None) -> Face | None:
    tags = (lang or "").lower().split("-")
    for path in _ranked(_BY_LANGUAGE.get("-".join(tags[:2])) or _BY_LANGUAGE.get(tags[0], ())):
        face = _open(path)
        # Colour emoji fonts have glyphs without outlines, which a distance field cannot show.
        if face and (glyph := face.glyph_of(character)) and (character.isspace() or face.coverage(glyph, 8)):
            return face
    return None


def monospace_file() -> Path | None:
    named = (path for start in _MONOSPACED for path in _ranked(()) if path.name.lower().startswith(start))
    return next(filter(_open, named), None)


@functools.cache
def _ranked(first: tuple[str, ...]) -> list[Path]:
    def rank(path: Path) -> tuple[bool, int, str]:
        name, starts = path.name.lower(), first + _PREFERRED
        liking = next((index for index, start in enumerate(starts) if name.startswith(start)), len(starts))
        return bool(_STYLED.search(name)), liking, name

    return sorted(_files(), key=rank)


@functools.cache
def _files() -> list[Path]:
    paths = (
        Path(root, name) for folder in font_folders() for root, _, names in os.walk(folder) for name in names
    )
    return [path for path in paths if path.suffix.lower() in (".ttf", ".otf", ".ttc")]


@functools.cache
def _open(path: Path) -> Face | None:
    try:
        return Face(path)
    except Exception:  # one damaged file of the system's must not cost the user their text
        return None
