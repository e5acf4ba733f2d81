"""Finds the files that a model names, though it was saved on another machine."""

from __future__ import annotations

import contextlib
import locale
import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

USUAL_FOLDERS = (
    *("textures", "texture", "tex", "images", "maps", "materials", "meshes"),
    *("../textures", "../materials/textures", "../meshes"),
)
KEPT_FOLDERS = 4
"""How many of the last folders of a foreign path may have been copied along with the model."""

_ADDRESS = re.compile(r"(?:(file):|([a-z][a-z\d+.-]+)://)?(.*)", re.IGNORECASE | re.DOTALL)
_ESCAPED_BYTE = re.compile(rb"\\x([89a-f][0-9a-f])")


def find(reference: str, folder: Path) -> Path | None:
    """The local file that a path or an address means, seen from `folder`."""
    for spelling in dict.fromkeys(_spellings(reference)):
        for start, parts in _places(spelling.strip().strip('"').replace("\\", "/"), folder):
            with contextlib.suppress(OSError, ValueError):  # a closed folder, or a name that cannot be
                if found := _follow(start, parts):
                    return found
    return None


def _spellings(reference: str) -> Iterator[str]:
    for text in (reference, re.split(r"\s#", reference)[0]):
        yield text
        yield unquote(text)
        # Bytes that were not UTF-8 mean what they mean in this computer's own file names.
        raw = _ESCAPED_BYTE.sub(lambda byte: bytes.fromhex(byte[1].decode()), text.encode(errors="replace"))
        yield raw.decode(locale.getencoding(), "surrogateescape")


def _places(reference: str, folder: Path) -> Iterator[tuple[Path, list[str]]]:
    """Folders to start in and the names to follow from there, the likeliest first."""
    address = _ADDRESS.fullmatch(reference)
    assert address
    scheme, path = (address[1] or address[2] or "").lower(), address[3]
    if scheme == "file":
        path = re.sub(r"^//(localhost)?(?=/|\.|\w:)", "", path)
        path = re.sub(r"^/(?=\w:)", "", path)
    parts = [part for part in path.split("/") if part]
    if scheme in ("package", "model"):  # of ROS and Gazebo
        above = [folder, *Path(os.path.normpath(folder)).parents]
        yield from ((start, parts) for start in [*above, *_package_folders()])
        yield from ((start, parts[1:]) for start in above)  # a download is often renamed
    elif scheme not in ("", "file"):
        return
    elif not path.startswith("//"):  # which Windows would look up on the network
        whole = folder / path
        yield Path(whole.anchor), list(whole.parts[bool(whole.anchor) :])
    for kept in range(min(KEPT_FOLDERS + 1, len(parts)), 0, -1):
        yield folder, parts[-kept:]
    for usual in USUAL_FOLDERS:
        yield folder, [*usual.split("/"), *parts[-1:]]


def _package_folders() -> Iterator[Path]:
    for variable, below in (("ROS_PACKAGE_PATH", ""), ("AMENT_PREFIX_PATH", "share")):
        yield from (Path(entry, below) for entry in os.environ.get(variable, "").split(os.pathsep) if entry)


def _follow(found: Path, parts: list[str]) -> Path | None:
    """Follow a path as Windows and macOS do, whatever the case and the spelling of accents."""
    for part in parts:
        if (found / part).exists():
            found /= part
        elif alike := [name for name in os.listdir(found) if _folded(name) == _folded(part)]:  # noqa: PTH208
            found /= min(alike)
        else:
            return None
    return found if found.is_file() else None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
