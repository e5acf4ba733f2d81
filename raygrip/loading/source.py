"""A model file that is being read, and the files that it refers to."""

from __future__ import annotations

import io
import unicodedata
from pathlib import Path, PureWindowsPath
from typing import Any

from numpy.typing import NDArray

from raygrip.scene.geometry import MAX_POINTS, MAX_TRIANGLES
from raygrip.scene.texture import UnreadableImage, decode_image

from .job import Report

AGAIN = "Copy or export it again."


class Source:
    """What every reader is given. Readers raise `ValueError`, to which the file's name is added."""

    def __init__(self, path: Path, report: Report) -> None:
        self.path = path
        self.size = path.stat().st_size
        self.report = report
        self.warnings: dict[str, None] = {}

    def warn(self, message: str) -> None:
        """Note something to be logged once, if the file loads."""
        self.warnings[message] = None

    def find(self, reference: str, folder: Path | None = None) -> Path | None:
        """The local file that is meant, though the reference may come from another system or machine."""
        folder = folder or self.path.parent
        reference = reference.strip('"').replace("\\", "/")
        written = PureWindowsPath(reference)
        if "://" in reference:
            return None
        if not reference.startswith("//"):  # which Windows would look up on the network
            if (folder / reference).is_file():
                return folder / reference
            if not written.anchor and (found := _find_loosely(folder, written.parts)):
                return found
        return _find_loosely(folder, (written.name,))

    def image(self, name: str, content: Path | bytes | None) -> NDArray[Any] | None:
        """The values of a texture, or None with a warning if it is missing or damaged."""
        if content is None:
            self.warn(f"The texture {name!r} is not on this computer, so its surface is plain.")
            return None
        try:
            file = content if isinstance(content, Path) else io.BytesIO(content)
            return decode_image(file, f"The texture {name!r}")
        except UnreadableImage as error:
            self.warn(f"{error} Its surface is plain.")
            return None


def _find_loosely(start: Path, parts: tuple[str, ...]) -> Path | None:
    """Follow a path as Windows and macOS do, whatever the case and the spelling of accents."""
    found: Path | None = start
    for part in parts:
        if found is None or not found.is_dir():
            return None
        alike = (entry for entry in found.iterdir() if _folded(entry.name) == _folded(part))
        found = found / part if (found / part).exists() else next(alike, None)
    return found if found is not None and found.is_file() else None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def truncated(detail: str) -> ValueError:
    """The error for a file that ends too soon."""
    return ValueError(f"It is truncated: {detail}. {AGAIN}")


def check_limits(*, triangles: int = 0, points: int = 0) -> None:
    """Refuse a file that holds too much."""
    for count, limit, what in ((triangles, MAX_TRIANGLES, "triangles"), (points, MAX_POINTS, "points")):
        if count > limit:
            raise ValueError(f"It has {count:,} {what} or more, and the limit is {limit:,}. Thin them out.")
