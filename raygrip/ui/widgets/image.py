"""Pictures on panels."""

from __future__ import annotations

from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from raygrip.scene.texture import ImageLike, Texture, as_texture

from ..engine.node import node_of
from ..geometry import Rect
from ..painter import Painter
from ..style import StyleOptions
from ..widget import Widget


class Image(Widget):
    """A picture from a file, an array or a `Texture`, scaled to fit without distortion.

    ```python
    view = ui.Image(np.zeros((120, 160, 3), np.uint8), width=320)
    view.update(np.full((120, 160, 3), 255, np.uint8))
    ```

    To update the picture from another thread, pass a `Texture` and call that texture's `update`.
    """

    def __init__(
        self, image: ImageLike | Texture, *, name: str | None = None, **style: Unpack[StyleOptions]
    ) -> None:
        self.__texture = as_texture(image)
        self.__size = self.__texture.size
        super().__init__(name=name, **style)

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """The picture as a read-only RGBA array."""
        return self.__texture.pixels

    def update(self, image: ImageLike | Texture) -> None:
        """Replace the picture. The panel is laid out again only if the size differs."""
        node_of(self).check_thread()
        self.__texture = as_texture(image)
        self.repaint()
        self.tick(0)

    def tick(self, seconds: float) -> None:
        if (size := self.__texture.size) != self.__size:
            self.__size = size
            self.relayout()

    def paint(self, painter: Painter) -> None:
        room, (width, height) = painter.content, self.__size
        scale = min(room.width / width, room.height / height)
        x, y = room.center
        fitted = Rect(x - width * scale / 2, y - height * scale / 2, width * scale, height * scale)
        painter.image(fitted, self.__texture, radius=max(0.0, self.style.border_radius - room.x))

    def min_content_width(self) -> float:
        return 0.0

    def max_content_width(self) -> float:
        (width, height), insets = self.__size, node_of(self).insets()
        if isinstance(self.style.height, float):
            return max(0.0, self.style.height - insets.top - insets.bottom) * width / height
        return width

    def content_height_for(self, width: float) -> float:
        return width * self.__size[1] / self.__size[0]
