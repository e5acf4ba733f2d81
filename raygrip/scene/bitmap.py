"""Pictures, from files and arrays."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

ImageLike: TypeAlias = str | PathLike[str] | ArrayLike

MAX_SIDE = 16_384


class Bitmap:
    """An immutable sRGBA picture, top row first.

    An array is grey (height, width), RGB or RGBA, and is copied. Its values are bytes, 16-bit
    unsigned integers, booleans, or floats from 0 to 1, beyond which they are clipped.
    """

    __slots__ = ("pixels",)

    def __init__(self, source: ImageLike) -> None:
        array = _read(Path(source)) if isinstance(source, str | PathLike) else np.asarray(source)
        if array.ndim == 2:
            array = array[..., None]
        if array.ndim != 3 or array.shape[2] not in (1, 3, 4) or not array.size:
            cure = " Move the channels last." if array.ndim == 3 and len(array) in (1, 3, 4) else ""
            raise ValueError(
                f"An image's shape must be (height, width), with 3 or 4 channels or none, "
                f"not {array.shape}.{cure}"
            )
        _check_size(array.shape[1], array.shape[0], "The image")
        self.pixels: NDArray[np.uint8] = np.full((*array.shape[:2], 4), 255, np.uint8)
        self.pixels[..., : max(3, array.shape[2])] = _to_bytes(array)
        self.pixels.flags.writeable = False

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self.pixels.shape[1], self.pixels.shape[0]


def _check_size(width: int, height: int, what: str) -> None:
    if max(width, height) > MAX_SIDE:
        raise ValueError(
            f"{what} is {width} x {height}, and a side can be {MAX_SIDE} at most. Scale it down."
        )


def _to_bytes(array: NDArray[Any]) -> NDArray[Any]:
    kind = array.dtype.kind
    if kind in "fb":
        return np.rint(np.clip(np.nan_to_num(array.astype(np.float32)), 0, 1) * 255)
    if kind not in "iu":
        raise TypeError(f"An image must be a file's path or an array of numbers, not of {array.dtype}.")
    if kind == "u" and array.itemsize == 2:
        return np.asarray(array >> 8)
    if array.dtype != np.uint8 and (array.min() < 0 or array.max() > 255):
        raise ValueError(
            f"An image of {array.dtype} must be from 0 to 255, but it is from {array.min()} to {array.max()}."
        )
    return array


def _read(path: Path) -> NDArray[Any]:
    from PIL import Image, ImageOps

    if not path.is_file():
        raise FileNotFoundError(f"There is no image file {path.resolve()}.")
    try:
        with Image.open(path) as opened:
            _check_size(*opened.size, str(path))
            image = ImageOps.exif_transpose(opened)
            if image.mode.startswith("I"):  # 16-bit grey, which convert() would clip
                return np.asarray(image).clip(0, 65535).astype(np.uint16)
            return np.asarray(image if image.mode == "F" else image.convert("RGBA"))
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError(
            f"{path} cannot be read as an image ({error}). Save it again as PNG or JPEG."
        ) from None
