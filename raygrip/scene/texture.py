"""Pictures, from files and arrays."""

from __future__ import annotations

import logging
import weakref
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from raygrip._base.checks import number

from .images import MAX_SIDE as MAX_SIDE
from .images import ImageLike as ImageLike
from .images import UnreadableImage as UnreadableImage
from .images import decode_image as decode_image
from .images import doubt_about, read_values, to_pixels

Repeat: TypeAlias = bool | Literal["mirror"]

_log = logging.getLogger("raygrip")


class Texture:
    """A picture for a `Material` or a `ui.Image`, which any thread may replace.

    `image` is a file, by its path, open or as bytes; a Pillow image; or a grey (height, width), RGB or RGBA
    array with its top row first, which is copied. Its values are bytes, 16-bit unsigned integers, booleans,
    or floats from 0 to 1, beyond which they are clipped. For any others, `value_range` gives those that are
    black and white, such as `(0, 4095)` for a 12-bit camera.

    Beyond uvs of 0 to 1 it shows its edge, unless `repeat` is True or "mirror", or a pair of those for across
    and down. One that is not `smooth` shows square pixels. Without `mipmaps` it stays sharp from afar, and
    shimmers.
    """

    __slots__ = ("__weakref__", "_content", "_mipmaps", "_range", "_repeat", "_smooth", "_warned")
    _content: Content

    def __init__(
        self,
        image: ImageLike,
        *,
        repeat: Repeat | tuple[Repeat, Repeat] = False,
        smooth: bool = True,
        mipmaps: bool = True,
        value_range: tuple[float, float] | None = None,
    ) -> None:
        self._configure(repeat, smooth, mipmaps, value_range)
        self.update(image)

    def update(self, image: ImageLike) -> None:
        """Show another picture, of any size. It never waits for a frame, which draws the newest."""
        show(self, self._read(image))

    def _configure(
        self,
        repeat: Repeat | tuple[Repeat, Repeat],
        smooth: bool,
        mipmaps: bool,
        value_range: tuple[float, float] | None,
    ) -> None:
        self._repeat, self._smooth, self._mipmaps = _checked_repeat(repeat), bool(smooth), bool(mipmaps)
        self._range, self._warned = None if value_range is None else _checked_range(value_range), False

    def _read(self, image: ImageLike) -> Content:
        values = read_values(image)
        if self._range is None and not self._warned and (doubt := doubt_about(values)):
            self._warned = True
            _log.warning("raygrip: %s", doubt)
        pixels = to_pixels(values, self._range)
        return Content(pixels, bool(pixels[..., 3].min() < 255))

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """sRGBA, read-only."""
        return self._content.pixels

    @property
    def repeat(self) -> Repeat | tuple[Repeat, Repeat]:
        """Whether and how it repeats beyond uvs of 0 to 1. It is a pair only if across and down differ."""
        return self._repeat

    @property
    def smooth(self) -> bool:
        """Whether its pixels are blended, and not shown as squares."""
        return self._smooth

    @property
    def mipmaps(self) -> bool:
        """Whether its pixels are averaged where they are finer than the screen's."""
        return self._mipmaps

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        height, width, _ = self.pixels.shape
        return width, height

    def __repr__(self) -> str:
        return "<Texture of {} x {}>".format(*self.size)

    def __setstate__(self, state: tuple[dict[str, Any] | None, dict[str, Any]]) -> None:
        self._mipmaps, self._range, self._warned = True, None, False  # which the first release did not store
        for name, value in ((state[0] or {}) | state[1]).items():
            setattr(self, name, value)


def _checked_repeat(repeat: Any) -> Repeat | tuple[Repeat, Repeat]:
    pair = repeat if isinstance(repeat, tuple | list) else (repeat, repeat)
    if len(pair) != 2 or any(isinstance(each, str) and each != "mirror" for each in pair):
        raise ValueError(f'repeat is True, False, "mirror" or a pair of those, not {repeat!r}.')
    ways: list[Repeat] = ["mirror" if isinstance(each, str) else bool(each) for each in pair]
    return ways[0] if ways[0] == ways[1] else (ways[0], ways[1])


def _checked_range(given: Any) -> tuple[float, float]:
    if np.shape(given) != (2,) or given[0] == given[1]:
        raise ValueError(
            f"value_range is the values of black and of white, such as (0, 4095), not {given!r}."
        )
    return number(given[0], "value_range"), number(given[1], "value_range")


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


def show(texture: Texture, content: Content) -> None:
    texture._content = content  # one store, so no lock
    for reference in _watchers.copy():
        if (watcher := reference()) is not None:
            watcher.updated(texture)


def as_texture(source: ImageLike | Texture) -> Texture:
    return source if isinstance(source, Texture) else Texture(source)
