"""Inter's Latin glyphs, drawn once on a machine and kept beside its compiled kernels."""

from __future__ import annotations

import contextlib
import functools
import os
import string
import struct
import zlib
from pathlib import Path

import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray

from .atlas import SIZE, Atlas, Glyph, Key, complete_text, shared_atlas
from .face import Face
from .font import inter

CHARACTERS = string.ascii_letters + string.digits + string.punctuation + " °±µ\N{MINUS SIGN}…"
_GLYPH = struct.Struct("<4d4q")


def add_latin() -> None:
    """Put them in the atlas, so that ordinary text never costs a frame."""
    atlas, (pixels, glyphs) = shared_atlas(), _latin()
    if not all(atlas.has(*key) for key in glyphs):
        atlas.paste(pixels, glyphs)


@functools.cache
def _latin() -> tuple[NDArray[np.uint8], dict[Key, Glyph | None]]:
    faces = [shaper.face for shaper in inter()._weights.values()]
    keys = [(face, number) for face in faces for number in _glyphs_of(face)]
    path, sources = _cache_file(), _digest_of_sources()
    if not (data := _read(path, sources)):
        data = _draw(keys)
        _write(path, sources, data)
    records, pixels = data[: len(keys) * _GLYPH.size], data[len(keys) * _GLYPH.size :]
    glyphs = [Glyph(row[:4], row[4:]) if any(row) else None for row in _GLYPH.iter_unpack(records)]
    return np.frombuffer(pixels, np.uint8).reshape(-1, SIZE), dict(zip(keys, glyphs, strict=True))


def _glyphs_of(face: Face) -> list[int]:
    """With the raised forms that punctuation takes beside a digit or a capital."""
    in_context, _ = face.shape("".join(f"1{sign}1 " for sign in CHARACTERS if not sign.isalnum()), 0)
    return sorted({*map(face.glyph_of, CHARACTERS), *(number for _, number, _, _ in in_context)})


def _draw(keys: list[tuple[Face, int]]) -> bytes:
    atlas = Atlas()
    with complete_text():
        glyphs = [atlas.glyph(*key) for key in keys]
    records = [_GLYPH.pack(*glyph.box, *glyph.texels) if glyph else bytes(_GLYPH.size) for glyph in glyphs]
    return b"".join(records) + atlas.pixels[: atlas.used_rows].tobytes()


def _cache_file() -> Path | None:
    from .distance import distance_field

    folder = getattr(getattr(distance_field, "stats", None), "cache_path", None)
    return Path(folder, "latin.atlas") if folder else None


def _digest_of_sources() -> int:
    """Of all that the glyphs depend on. A frozen program has no sources, and they never change."""
    here, digest = Path(__file__).parent, zlib.crc32(hb.version_string().encode())
    for path in sorted([*here.glob("*.py"), *here.glob("fonts/*.otf")]):
        digest = zlib.crc32(path.read_bytes(), digest)
    return digest


def _read(path: Path | None, sources: int) -> bytes:
    """Nothing if the file is missing, damaged or made from other sources."""
    with contextlib.suppress(OSError):
        stored = path.read_bytes() if path else b""
        if stored[:4] == zlib.crc32(data := stored[4:], sources).to_bytes(4):
            return data
    return b""


def _write(path: Path | None, sources: int, data: bytes) -> None:
    if path is not None:
        partial = path.with_suffix(f".{os.getpid()}")
        with contextlib.suppress(OSError):
            try:
                partial.write_bytes(zlib.crc32(data, sources).to_bytes(4) + data)
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
