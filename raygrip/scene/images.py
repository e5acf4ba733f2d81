"""The pixels of image files, Pillow's images and arrays."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from raygrip._base.extras import missing

if TYPE_CHECKING:
    from PIL.Image import Image

ImageLike: TypeAlias = str | PathLike[str] | bytes | BinaryIO | ArrayLike

MAX_SIDE = 16_384

_KTX2 = b"\xabKT"
_MOST_PIXELS_IN_A_BYTE = 8 * 1032
"""Of a PNG with one bit for each, which deflate shrinks as far as it can. JPEG holds far fewer."""


class UnreadableImage(ValueError):
    """A file that is no picture, or a damaged one."""


class _TooLarge(ValueError):
    """A picture over the limit, which is refused even where a damaged one is only left out."""


def file_of(image: ImageLike) -> tuple[BinaryIO, str] | None:
    """If it is a file: one of our own that can seek, and what to call it."""
    if isinstance(image, str | PathLike):
        if not (path := Path(image).expanduser()).is_file():
            raise FileNotFoundError(f"There is no image file {path.resolve()}.")
        return path.open("rb"), str(path)
    if isinstance(image, bytes | bytearray):
        return io.BytesIO(image), "The file"
    if isinstance(image, io.TextIOBase):
        raise TypeError('An image file must be opened with "rb", not as text.')
    if hasattr(image, "read"):
        return io.BytesIO(image.read()), str(getattr(image, "name", "The file"))
    return None


def read_values(image: ImageLike) -> NDArray[Any]:
    """Numbers of any type, as (height, width, channels)."""
    if isinstance(image, np.ndarray):
        array = np.asarray(image)
    elif file := file_of(image):
        array = decode_image(*file, upright=True)
    elif (pillow := sys.modules.get("PIL.Image")) and isinstance(image, pillow.Image):
        array = _values_of(image)
    else:
        array = np.asarray(image)
    if array.ndim == 0:  # such as the None of a camera that had no frame
        raise TypeError(f"An image must be a file's path or an array, not {type(image).__name__}.")
    if array.dtype.kind not in "fbiu":
        raise TypeError(f"An image must be a file's path or an array of numbers, not of {array.dtype}.")
    if array.ndim == 2:
        array = array[..., None]
    if array.ndim != 3 or array.shape[2] not in (1, 3, 4) or not array.size:
        cure = " Move the channels last." if array.ndim == 3 and len(array) in (1, 3, 4) else ""
        raise ValueError(
            f"An image's shape must be (height, width), with 3 or 4 channels or none, "
            f"not {array.shape}.{cure}"
        )
    _check_size(array.shape[1], array.shape[0], "The image")
    return array


def to_pixels(array: NDArray[Any], value_range: tuple[float, float] | None = None) -> NDArray[np.uint8]:
    """Read-only RGBA. An alpha keeps the range of its type."""
    pixels = np.full((*array.shape[:2], 4), 255, np.uint8)
    values = _to_bytes(array) if value_range is None else _stretched(array[..., :3], *value_range)
    if values.shape[2] == 4:
        pixels[:] = values
    else:
        for channel in range(3):  # several times faster than all three at once
            pixels[..., channel] = values[..., channel % values.shape[2]]
        if array.shape[2] == 4:
            pixels[..., 3] = _to_bytes(array[..., 3])
    pixels.flags.writeable = False
    return pixels


def doubt_about(array: NDArray[Any]) -> str | None:
    """What to tell of an image that the range of its type leaves nearly black, or mostly clips."""
    sixteen = array.dtype.kind == "u" and array.itemsize == 2
    if not (sixteen or array.dtype.kind == "f"):
        return None
    step = 1 + max(array.shape) // 256  # a sample will do, as a feed is asked at every update
    sample = array[::step, ::step, :3]
    if not len(sample := sample[np.isfinite(sample)]):
        return None
    if not (0 < sample.max() < 1 << 14 if sixteen else sample.max() > 1.5 or sample.min() < -0.5):
        return None
    values = array[..., :3][np.isfinite(array[..., :3])]
    low, high = values.min(), values.max()
    if sixteen and high >= 1 << 14:
        return None
    return (
        f"An image of {array.dtype.name} shows 0 as black and {65535 if sixteen else 1} as white, "
        f"but this one is from {low:g} to {high:g}. "
        f"{_give_range(low, high)}"
    )


def _give_range(low: float, high: float) -> str:
    if f"{low:g}" == f"{high:g}":  # an even picture, whose own range would be refused
        low, high = min(low, 0), max(high, 0)
    return f"Give its range, as in Texture(image, value_range=({low:g}, {high:g}))."


def _check_size(width: int, height: int, what: str) -> None:
    if max(width, height) > MAX_SIDE:
        raise _TooLarge(f"{what} is {width} x {height}, and a side can be {MAX_SIDE} at most. Scale it down.")


def _stretched(array: NDArray[Any], black: float, white: float) -> NDArray[Any]:
    with np.errstate(over="ignore"):
        shares = (array.astype(np.result_type(array, np.float32)) - black) / (white - black)
    return np.asarray(np.rint(np.fmin(np.fmax(shares, 0), 1) * 255))  # which makes a NaN black


def _to_bytes(array: NDArray[Any]) -> NDArray[Any]:
    kind = array.dtype.kind
    if kind in "fb":
        return np.rint(np.clip(np.nan_to_num(array.astype(np.float32)), 0, 1) * 255)
    if kind == "u" and array.itemsize == 2:
        return np.asarray(array >> 8)
    if array.dtype != np.uint8 and ((low := array.min()) < 0 or array.max() > 255):
        raise ValueError(
            f"An image of {array.dtype} must be from 0 to 255, but it is from {low} to {array.max()}. "
            f"{_give_range(low, array.max())}"
        )
    return array


def decode_image(source: Path | BinaryIO, what: str, *, upright: bool = False) -> NDArray[Any]:
    """The values in an image file, which is closed. `upright` turns a photograph as its camera was held."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        with source.open("rb") if isinstance(source, Path) else source as file:
            start = file.read(3)
            file.seek(0)
            if start == _KTX2:
                return _transcode(file.read(), what)
            with _open(file, start, what) as image:
                if upright:
                    ImageOps.exif_transpose(image, in_place=True)
                return _values_of(image)
    except (_TooLarge, UnreadableImage):
        raise
    except (OSError, RuntimeError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise _unreadable(
            what, "its format is unknown" if isinstance(error, UnidentifiedImageError) else error
        ) from None


def _unreadable(what: str, cause: object) -> UnreadableImage:
    return UnreadableImage(f"{what} cannot be read as an image ({cause}). Save it again as PNG or JPEG.")


def _values_of(image: Image) -> NDArray[Any]:
    if image.mode.startswith("I"):  # 16 or 32 bits of grey, which convert() would clip
        values = np.asarray(image)
        return values.astype(
            np.uint16 if values.min(initial=0) >= 0 and values.max(initial=0) < 1 << 16 else np.float64
        )
    if image.mode == "F":
        return np.asarray(image)
    return np.asarray((image.convert("LA") if image.mode == "La" else image).convert("RGBA"))


def _open(file: BinaryIO, start: bytes, what: str) -> Image:
    """PNG and JPEG go straight to their readers, as `Image.open` has a limit on pixels that is below ours."""
    from PIL import Image, JpegImagePlugin, PngImagePlugin

    readers: dict[bytes, Callable[[BinaryIO], Image.Image]] = {
        b"\x89PN": PngImagePlugin.PngImageFile,
        b"\xff\xd8\xff": JpegImagePlugin.JpegImageFile,
    }
    reader = readers.get(start)
    length = file.seek(0, io.SEEK_END)
    file.seek(0)
    image = (reader or Image.open)(file)
    _check_size(*image.size, what)
    if reader and image.width * image.height > _MOST_PIXELS_IN_A_BYTE * length:
        raise ValueError(f"{length:,} bytes are too few for its {image.width} x {image.height} pixels")
    if reader and image.mode in ("RGB", "RGBA"):
        # Memory to decode into. Pillow would clear its own under the GIL: 80 ms for a side of 4096.
        image.im = Image.fromarray(np.zeros(image.size[::-1], np.uint8)).convert(image.mode).im
    return image


def _transcode(data: bytes, what: str) -> NDArray[Any]:
    """The largest level of a KTX2 file with Basis Universal inside."""
    try:
        import opengl_basisu
    except ImportError as error:
        raise UnreadableImage(missing(f"{what} is KTX2 and", "ktx2", "opengl-basisu", error)) from None
    try:
        texture = opengl_basisu.open(data)
        _check_size(texture.width, texture.height, what)
        return texture.transcode("rgba8").data
    except opengl_basisu.BasisuError as error:
        raise _unreadable(what, error) from None
