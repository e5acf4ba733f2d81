"""Pixels on their way to a page, which other threads compress."""

from __future__ import annotations

import io
import zlib
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor, Future
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .board import CHUNK, Pieces

LARGEST = 8192
"""The most pixels on a side that a headset's browser is sure to take. Larger pictures are thinned."""
JPEG_QUALITY = 85
SMALL = 1 << 14
"""Up to so many bytes go as they are, in the frame that has them."""

SRGB = "SRGB8_ALPHA8", "RGBA", "UNSIGNED_BYTE"
LINEAR = "RGBA8", "RGBA", "UNSIGNED_BYTE"
HALVES = "RGBA16F", "RGBA", "HALF_FLOAT"
TWO_BYTES = "RG8", "RG", "UNSIGNED_BYTE"
SINGLES = "R32F", "RED", "FLOAT"


class Sheet(NamedTuple):
    """One texture, in WebGL's own words."""

    levels: Sequence[NDArray[Any]]
    format: tuple[str, str, str]
    sampling: Mapping[str, str | int]
    mipmaps: bool = False
    """Whether the page makes them."""
    lossy: bool = False


class PictureAsset:
    """Textures that take effect together, with the uniforms that say how to read them.

    It is encoded once for all streams, and only if one of them comes to send it.
    """

    def __init__(
        self, subject: object, threads: Executor, sheets: Sequence[Sheet], uniforms: Mapping[str, bool]
    ) -> None:
        self.subject, self.sheets, self.uniforms, self._threads = subject, sheets, uniforms, threads
        self._encoded: Future[tuple[bytes, list[object]]] | None = None

    def pieces(self, last: object) -> Pieces:
        if sum(level.nbytes for sheet in self.sheets for level in sheet.levels) <= SMALL:
            data, sheets = self._encode()
        else:
            self._encoded = self._encoded or self._threads.submit(self._encode)
            while not self._encoded.done():
                yield None
            data, sheets = self._encoded.result()
        for start in range(0, len(data), CHUNK):
            yield memoryview(data)[start : start + CHUNK]
        return {"kind": "picture", "sheets": sheets, "uniforms": self.uniforms}

    def _encode(self) -> tuple[bytes, list[object]]:
        parts, sheets = [], list[object]()
        for sheet in self.sheets:
            levels = []
            for whole in sheet.levels:
                step = -(-max(whole.shape[:2]) // LARGEST)
                pixels = np.ascontiguousarray(whole[::step, ::step])
                encoding, data = _encode_level(pixels, sheet.lossy)
                parts.append(data)
                levels.append((*pixels.shape[1::-1], encoding, len(data)))
            sheets.append(sheet._asdict() | {"levels": levels})
        return b"".join(parts), sheets


def _encode_level(pixels: NDArray[Any], lossy: bool) -> tuple[str, bytes]:
    if pixels.nbytes <= SMALL:
        return "raw", pixels.tobytes()
    if not lossy:
        return "deflate", zlib.compress(pixels.data, 1)
    image = Image.frombuffer("RGBX", (pixels.shape[1], pixels.shape[0]), pixels, "raw", "RGBX", 0, 1)
    image.save(file := io.BytesIO(), "JPEG", quality=JPEG_QUALITY)
    return "jpeg", file.getvalue()
