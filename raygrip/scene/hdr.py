"""Pictures of linear light: Radiance and OpenEXR files."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from raygrip._base.extras import missing

Light = NDArray[np.float32]

MAX_PIXELS = 8192 * 4096

_RADIANCE, _EXR = b"#?", b"v/"
_LONGEST_HEADER = 1 << 16
_SIZE = re.compile(rb"\n\r?\n([-+])Y +(\d{1,9}) +([-+])X +(\d{1,9})\r?\n")
_SCALES = np.concatenate([[0], np.ldexp(1.0, np.arange(1, 256) - 136)]).astype(np.float32)


def read_hdr(file: BinaryIO, what: str) -> Light | None:
    """Linear RGB with the top row first, or None if the file is in neither format."""
    start = file.read(2)
    file.seek(0)
    try:
        return _read_radiance(file) if start == _RADIANCE else _read_exr(file) if start == _EXR else None
    except ValueError as error:
        raise ValueError(f"{what} cannot be read. {error}") from None


def check_pixels(width: int, height: int) -> None:
    if not 0 < width * height <= MAX_PIXELS:
        raise ValueError(
            f"It is {width} x {height}, and an HDR picture is 8192 x 4096 at most. Scale it down."
        )


def _damaged(detail: object) -> ValueError:
    return ValueError(f"It is truncated or damaged: {detail}. Copy or export it again.")


def _read_radiance(file: BinaryIO) -> Light:
    header = file.read(_LONGEST_HEADER)
    if not (size := _SIZE.search(header)):
        raise _damaged('its header does not end in a size such as "-Y 512 +X 1024"')
    if b"FORMAT=32-bit_rle_xyze" in header[: size.start()]:
        raise ValueError("Its colours are XYZ. Export it as RGB.")
    height, width = int(size[2]), int(size[4])
    check_pixels(width, height)
    if height > width:  # which bounds the rows, each of which takes its time
        raise ValueError(f"It is {width} x {height}, but a 360° picture is twice as wide as high.")
    file.seek(size.end())
    data = file.read(height * (4 + 8 * width))  # the most that it can need
    if len(data) < height * (width // 16):  # the least, in runs of 127
        raise _damaged(f"{len(data):,} bytes cannot hold {width} x {height} pixels")
    light, at = np.empty((height, width, 3), np.float32), 0
    for row in light:
        planes, at = _read_row(data, at, width)
        row[:] = (planes[:3] * _SCALES[planes[3]]).T
    return light[:: -1 if size[1] == b"+" else 1, :: -1 if size[3] == b"-" else 1]


def _read_row(data: bytes, at: int, width: int) -> tuple[NDArray[np.uint8], int]:
    """Its red, green, blue and exponents, and where the next begins. They are in runs, or else by pixel."""
    length = 4 * width
    if not (8 <= width < 1 << 15 and data[at : at + 2] == b"\2\2" and data[at + 2 : at + 3] < b"\x80"):
        if at + length > len(data):
            raise _damaged("it ends too soon")
        return np.frombuffer(data, np.uint8, length, at).reshape(width, 4).T, at + length
    if int.from_bytes(data[at + 2 : at + 4]) != width:
        raise _damaged("a row is not as wide as the picture")
    row, at, end = bytearray(), at + 4, len(data)
    while len(row) < length and at < end and (count := data[at]):
        if count > 128:
            row += data[at + 1 : at + 2] * (count - 128)
            at += 2
        else:
            row += data[at + 1 : at + 1 + count]
            at += 1 + count
    if len(row) != length or at > end:
        raise _damaged("a row's runs do not add up to its width")
    return np.frombuffer(row, np.uint8).reshape(4, width), at


def _read_exr(file: BinaryIO) -> Light:
    try:
        import OpenEXR
    except ImportError as error:
        raise ValueError(missing("EXR", "exr", "OpenEXR", error)) from None
    with _blaming_the_file():
        parts = OpenEXR.File(file, header_only=True).parts
        (left, top), (right, bottom) = (corner.tolist() for corner in parts[0].header["dataWindow"])
        names = {channel.name for channel in parts[0].header["channels"]}
    check_pixels(right - left + 1, bottom - top + 1)
    if len(parts) > 1 or names - {"A"} not in ({"R", "G", "B"}, {"Y"}):
        raise ValueError("It has other layers than RGB and alpha, or grey. Export it with only those.")
    file.seek(0)
    with _blaming_the_file():
        channels = OpenEXR.File(file, separate_channels=True).channels()
        planes = [channels[name if name in names else "Y"].pixels for name in "RGB"]
        return np.dstack(planes).astype(np.float32, copy=False)


@contextlib.contextmanager
def _blaming_the_file() -> Iterator[None]:
    try:
        yield
    except (RuntimeError, ValueError, LookupError) as error:
        raise _damaged(str(error).rstrip(".")) from None
