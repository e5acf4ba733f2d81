"""Pictures, from files and arrays."""

from __future__ import annotations

import logging
import weakref
from functools import cached_property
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
    """An image for a `Material` or a `ui.Image`. Any thread may update it.

    `image` is an image file (a path, an open file or bytes), a Pillow image, or an array. An array is grey,
    RGB or RGBA, has its top row first, and is copied. Its values can be uint8, uint16, booleans, or floats
    from 0 to 1. For any other range, pass the values of black and white as `value_range`, such as `(0, 4095)`
    for a 12-bit camera. Values outside the range are clipped.

    ```python
    texture = rg.Texture(np.zeros((480, 640, 3), np.uint8))
    app.spawn(rg.Mesh.plane(0.64, 0.48), rg.Material(texture=texture, unlit=True))
    texture.update(np.ones((480, 640)))
    ```
    """

    __slots__ = (
        "__weakref__",
        "_content",
        "_mipmaps",
        "_repeat",
        "_smooth",
        "_value_range",
        "_warned_of_range",
    )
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
        self._take_options(repeat, smooth, mipmaps, value_range)
        self.update(image)

    def __init_subclass__(cls, **arguments: Any) -> None:
        """A subclass may have attributes with the names of the options, which were free at first."""
        super().__init_subclass__(**arguments)
        for name in ("repeat", "smooth", "mipmaps"):
            if cls.__dictoffset__ and getattr(cls, name) is (option := vars(Texture)[name]):
                setattr(cls, name, assignable := cached_property(option.fget))
                assignable.__set_name__(cls, name)

    def update(self, image: ImageLike) -> None:
        """Replace the image with one of any size. This does not block, and each frame draws the latest."""
        show(self, self._content_from(image))

    def _take_options(
        self,
        repeat: Repeat | tuple[Repeat, Repeat],
        smooth: bool,
        mipmaps: bool,
        value_range: tuple[float, float] | None,
    ) -> None:
        self._repeat, self._smooth, self._mipmaps = _checked_repeat(repeat), bool(smooth), bool(mipmaps)
        self._value_range, self._warned_of_range = (
            None if value_range is None else _checked_range(value_range),
            False,
        )

    def _content_from(self, image: ImageLike) -> Content:
        values = read_values(image)
        if self._value_range is None and not self._warned_of_range and (doubt := doubt_about(values)):
            self._warned_of_range = True
            _log.warning("raygrip: %s", doubt)
        pixels = to_pixels(values, self._value_range)
        return Content(pixels, bool(pixels[..., 3].min() < 255))

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """The image, as a read-only (height, width, 4) array of sRGBA bytes."""
        return self._content.pixels

    @property
    def repeat(self) -> Repeat | tuple[Repeat, Repeat]:
        """What is shown at texture coordinates outside 0 to 1.

        `False` extends the edge, `True` tiles the image, and "mirror" tiles it with every second tile
        flipped. A pair gives separate horizontal and vertical settings.
        """
        return self._repeat

    @property
    def smooth(self) -> bool:
        """Whether pixels are interpolated. If not, they are shown as squares."""
        return self._smooth

    @property
    def mipmaps(self) -> bool:
        """Whether pixels are averaged at a distance. If not, the image stays sharp but shimmers."""
        return self._mipmaps

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of the image, in pixels."""
        height, width, _ = self.pixels.shape
        return width, height

    def __repr__(self) -> str:
        return "<Texture of {} x {}>".format(*self.size)

    def __setstate__(self, state: tuple[dict[str, Any] | None, dict[str, Any]]) -> None:
        self._mipmaps, self._value_range, self._warned_of_range = (
            True,
            None,
            False,
        )  # which the first release did not store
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
