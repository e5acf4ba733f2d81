"""Pictures on panels."""

from __future__ import annotations

from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from raygrip.scene.texture import ImageLike, Texture, as_texture

from ..geometry import Rect
from ..painter import Painter
from ..style import StyleOptions
from ..widget import Widget


class Image(Widget):
    """A file, an array as for a `Texture`, or a `Texture`, which any thread may then update.

    It keeps its proportions in the room it gets.
    """

    def __init__(
        self, image: ImageLike | Texture, *, name: str | None = None, **style: Unpack[StyleOptions]
    ) -> None:
        self._texture = as_texture(image)
        self._size = self._texture.size
        super().__init__(name=name, **style)

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """RGBA, read-only."""
        return self._texture.pixels

    def update(self, image: ImageLike | Texture) -> None:
        """Show another picture. One of the same size needs no new layout."""
        self._check_thread()
        self._texture = as_texture(image)
        self.repaint()
        self.tick(0)

    def tick(self, seconds: float) -> None:
        if (size := self._texture.size) != self._size:
            self._size = size
            self.relayout()

    def paint(self, painter: Painter) -> None:
        room, (width, height) = painter.content, self._size
        scale = min(room.width / width, room.height / height)
        x, y = room.center
        fitted = Rect(x - width * scale / 2, y - height * scale / 2, width * scale, height * scale)
        painter.image(fitted, self._texture, radius=max(0.0, self._style.border_radius - room.x))

    def _content_width(self, narrowest: bool) -> float:
        (width, height), insets = self._size, self._insets()
        if narrowest:
            return 0.0
        if isinstance(self._style.height, float):
            return max(0.0, self._style.height - insets.top - insets.bottom) * width / height
        return width

    def _content_height(self, width: float) -> float:
        return width * self._size[1] / self._size[0]
