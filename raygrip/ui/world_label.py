"""Text that stands in the scene."""

from __future__ import annotations

import warnings
from typing import ClassVar, Unpack

from raygrip._base.checks import positive
from raygrip.ecs import Entity
from raygrip.picking import Intangible

from .placement import FaceUser
from .style import StyleOptions
from .widget import Live
from .widgets.containers import Captioned, captioning
from .widgets.label import Label
from .widgets.panel import Panel

FONT_PIXELS = 32
LARGEST_LIKELY = 5.0
"""A size above this was probably meant in pixels or points."""


class WorldLabel(Captioned, Panel):
    """A text that floats in the scene without needing a panel. Pointers pass through it.

    ```python
    app.spawn(ui.WorldLabel("Gripper", size=0.04), rg.Transform((0, 1.5, -1)))
    ```

    `size` is the font size in metres. The label turns towards the head unless `face_user` is false.
    """

    defaults: ClassVar[StyleOptions] = {
        "padding": (4, 14),
        "border_radius": 14,
        "font_size": FONT_PIXELS,
        "text_align": "center",
    }

    def __init__(
        self,
        text: Live[str] = "",
        size: float = 0.03,
        *,
        face_user: bool = True,
        on_top: bool = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        label, self.__face_user = captioning(self, Label(text)), bool(face_user)
        pixel_size = positive(size, "A label's size") / FONT_PIXELS
        if size > LARGEST_LIKELY:
            warnings.warn(
                f"A WorldLabel's size is in metres, so its letters will be {size:g} m high. "
                f"For {size:g} mm, write {size / 1000:g}.",
                stacklevel=2,
            )
        super().__init__(label, pixel_size=pixel_size, on_top=on_top, name=name, **style)

    @property
    def size(self) -> float:
        """The font size in metres."""
        return super().pixel_size * FONT_PIXELS

    @property
    def face_user(self) -> bool:
        """Whether the label was created to turn towards the head."""
        return self.__face_user

    def on_add(self, entity: Entity) -> None:
        super().on_add(entity)
        entity.insert(Intangible(), [FaceUser(upright=False)] if self.__face_user else [], overwrite=False)
