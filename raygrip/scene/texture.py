"""Pictures, from files and arrays."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from PIL.Image import Image

ImageLike: TypeAlias = str | PathLike[str] | ArrayLike

MAX_SIDE = 16_384


class UnreadableImage(ValueError):
    """A file that is no picture, or a damaged one."""


class Texture:
    """A picture for a `Material` or a `ui.Image`, which any thread may replace.

    `image` is a file, or a grey (height, width), RGB or RGBA array with its top row first, which is copied.
    Its values are bytes, 16-bit unsigned integers, booleans, or floats from 0 to 1, beyond which they are
    clipped. It `repeat`s beyond uvs of 0 to 1 if asked to. One that is not `smooth` shows square pixels.
    """

    __slots__ = ("__weakref__", "_content", "_repeat", "_smooth")

    def __init__(self, image: ImageLike, *, repeat: bool = False, smooth: bool = True) -> None:
        self._repeat, self._smooth = bool(repeat), bool(smooth)
        self.update(image)

    def update(self, image: ImageLike) -> None:
        """Show another picture, of any size. It never waits for a frame, which draws the newest."""
        pixels = read_pixels(image)
        self._content = Content(pixels, bool(pixels[..., 3].min() < 255))  # one store, so no lock
        for reference in _watchers.copy():
            if (watcher := reference()) is not None:
                watcher.updated(self)

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """sRGBA, read-only."""
        return self._content.pixels

    @property
    def repeat(self) -> bool:
        """Whether it repeats beyond uvs of 0 to 1."""
        return self._repeat

    @property
    def smooth(self) -> bool:
        """Whether its pixels are blended, and not shown as squares."""
        return self._smooth

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        height, width, _ = self.pixels.shape
        return width, height

    def __repr__(self) -> str:
        return "<Texture of {} x {}>".format(*self.size)


class Content(NamedTuple):
    pixels: NDArray[np.uint8]
    translucent: bool


class TextureWatcher(Protocol):
    def updated(self, texture: Texture) -> None:
        """Only take note, without waiting: this is the updating thread, which may be any."""


_watchers: set[weakref.ref[TextureWatcher]] = set()  # a WeakSet cannot be read while it grows


def watch_textures(watcher: TextureWatcher) -> None:
    """Tell it of every update to any texture, for as long as it lives."""
    _watchers.add(weakref.ref(watcher, _watchers.discard))


def content_of(texture: Texture) -> Content:
    """Its picture as it is now. Each update makes a new object."""
    return texture._content


def as_texture(source: ImageLike | Texture) -> Texture:
    return source if isinstance(source, Texture) else Texture(source)


def read_pixels(image: ImageLike) -> NDArray[np.uint8]:
    array = _read(Path(image)) if isinstance(image, str | PathLike) else np.asarray(image)
    if array.ndim == 0:  # such as the None of a camera that had no frame
        raise TypeError(f"An image must be a file's path or an array, not {type(image).__name__}.")
    if array.ndim == 2:
        array = array[..., None]
    if array.ndim != 3 or array.shape[2] not in (1, 3, 4) or not array.size:
        cure = " Move the channels last." if array.ndim == 3 and len(array) in (1, 3, 4) else ""
        raise ValueError(
            f"An image's shape must be (height, width), with 3 or 4 channels or none, "
            f"not {array.shape}.{cure}"
        )
    _check_size(array.shape[1], array.shape[0], "The image")
    values, pixels = _to_bytes(array), np.full((*array.shape[:2], 4), 255, np.uint8)
    if values.shape[2] == 4:
        pixels[:] = values
    else:
        for channel in range(3):  # several times faster than all three at once
            pixels[..., channel] = values[..., channel % values.shape[2]]
    pixels.flags.writeable = False
    return pixels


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
    path = path.expanduser()
    if not path.is_file():
        raise FileNotFoundError(f"There is no image file {path.resolve()}.")
    return decode_image(path, str(path), upright=True)


def decode_image(source: Path | BinaryIO, what: str, *, upright: bool = False) -> NDArray[Any]:
    """The values in an image file. `upright` turns a photograph as its camera was held."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        with source.open("rb") if isinstance(source, Path) else source as file, _open(file, what) as image:
            if upright:
                ImageOps.exif_transpose(image, in_place=True)
            if image.mode.startswith("I"):  # 16-bit grey, which convert() would clip
                return np.asarray(image).clip(0, 65535).astype(np.uint16)
            return np.asarray(image if image.mode == "F" else image.convert("RGBA"))
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        cause = "its format is unknown" if isinstance(error, UnidentifiedImageError) else error
        raise UnreadableImage(
            f"{what} cannot be read as an image ({cause}). Save it again as PNG or JPEG."
        ) from None


def _open(file: BinaryIO, what: str) -> Image:
    """PNG and JPEG go straight to their readers, as `Image.open` has a limit on pixels that is below ours."""
    from PIL import Image, JpegImagePlugin, PngImagePlugin

    readers: dict[bytes, Callable[[BinaryIO], Image.Image]] = {
        b"\x89PN": PngImagePlugin.PngImageFile,
        b"\xff\xd8\xff": JpegImagePlugin.JpegImageFile,
    }
    reader = readers.get(file.read(3))
    file.seek(0)
    image = (reader or Image.open)(file)
    _check_size(*image.size, what)
    if reader and image.mode in ("RGB", "RGBA"):
        # Memory to decode into. Pillow would clear its own under the GIL: 80 ms for a side of 4096.
        image.im = Image.fromarray(np.zeros(image.size[::-1], np.uint8)).convert(image.mode).im
    return image
