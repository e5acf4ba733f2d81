"""The list that hangs from a dropdown or a menu."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import product
from typing import ClassVar, Unpack

from raygrip.picking.claims import ConfinesDrags
from raygrip.scene import ColorLike, GlobalTransform
from raygrip.xr import Origin

from ..engine.drawing import lettering_of
from ..engine.mounting import adopt, detach
from ..engine.node import node_of
from ..geometry import Rect
from ..painter import Painter
from ..style import StyleOptions
from ..theme import Theme
from ..widget import Widget
from .choices import Option, mark_chosen
from .containers import Box
from .control import Control
from .scroller import Scroller
from .scrolling import ScrollView

POPUP_LAYER = 1_000_000
POPUP_HEIGHT = 340.0
CLEARANCE = 6.0
IN_VIEW_DEG = 40.0
"""From where the head points. Every headset shows that much."""


def paint_chevron(owner: Control, painter: Painter, is_open: bool) -> None:
    x, y, tip = painter.rect.width - 28, painter.rect.center[1], -4 if is_open else 4
    color = Control.fade_if_disabled(owner, painter.theme.muted_text)
    painter.line(painter.mirrored([(x - 8, y - tip), (x, y + tip), (x + 8, y - tip)]), color)


class PopupItem(Option):
    defaults: ClassVar[StyleOptions] = {"padding": (9, 14), "border_radius": 9}

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        fill = theme.accent if self.chosen else theme.control
        return "transparent" if self.disabled else self.tint(fill), "transparent"

    def text_color_for(self, theme: Theme) -> ColorLike | None:
        return theme.accent_text if self.chosen else None


class Popup(ScrollView):
    """Over all else on its panel. No scroll or drag that starts in it reaches the views around its owner.

    If its items are all as high, only those in view exist, and two boxes stand for the rest.
    """

    defaults: ClassVar[StyleOptions] = {
        **ScrollView.defaults,
        "position": "absolute",
        "top": "100%",
        "left": 0,
        "min_width": "100%",
        "max_height": POPUP_HEIGHT,
        "margin": (CLEARANCE, 0),
        "padding": 6,
        "gap": 2,
        "border_radius": 14,
        "border_width": 1.5,
        "global_z_index": POPUP_LAYER,
        "escape_clip": True,
    }

    def __init__(
        self,
        texts: tuple[str, ...],
        make: Callable[[str], Option],
        dismiss: Callable[[], object],
        **style: Unpack[StyleOptions],
    ) -> None:
        """`dismiss` is called when its owner no longer shows, and is to close it."""
        self._texts, self._make, self._dismiss = texts, make, dismiss
        self._marked: str | None = None
        self._items: dict[int, Option] = {}
        self._above, self._below = Box(display="none"), Box(display="none")
        self._step = 0.0
        """From one item to the next, or zero if that varies."""
        super().__init__(self._above, self._below, **style)
        node_of(self).components[ConfinesDrags] = ConfinesDrags()

    def open(self, owner: Widget, marked: str | None) -> None:
        self._owner, self._marked = owner, marked
        adopt(node_of(owner), [self])
        start = 0 if marked is None else self._texts.index(marked)
        if lettering_of(node_of(self)).ellipsis and "".join(self._texts).isprintable():
            self._keep(range(start, start + 1))
            self._step = self._items[start].rect.height + self.style.gap
            self._keep(range(start, start + 1))
        else:
            self._keep(range(len(self._texts)))
        self._show(start)
        self._flip_into_view()

    def close(self) -> None:
        detach(node_of(self))

    def shows(self, texts: tuple[str, ...]) -> bool:
        return texts == self._texts

    def mark(self, text: str | None) -> None:
        if text != self._marked:
            self._marked = text
            mark_chosen(self._items.values(), text)  # type: ignore[arg-type, unused-ignore]
            if text is not None:
                self._show(self._texts.index(text))

    def tick(self, seconds: float) -> None:
        if node_of(self._owner) in node_of(self).mounted().shown:
            super().tick(seconds)
            self._fill()
        else:
            self._dismiss()

    def paint(self, painter: Painter) -> None:
        """It paints its own box, as the shadow goes under that."""
        theme, radius, border = painter.theme, self.style.border_radius, self.style.border_width
        painter.box(painter.rect.moved(0, 6), (0, 0, 0, 0.6), radius=radius, blur=14)
        painter.box(painter.rect, theme.control, radius=radius, border=border, border_color=theme.outline)
        super().paint(painter)

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return "transparent", "transparent"

    def _show(self, index: int) -> None:
        if self._step:
            Scroller._reveal(self, Rect(0, index * self._step, 0, self._step - self.style.gap))
        else:
            self.scroll_to(self._items[index])
        super().tick(0)
        self._fill()

    def _fill(self) -> None:
        if step := self._step:
            top = Scroller._window(self).y
            wanted = range(
                max(0, int(top // step)), min(len(self._texts), int((top + POPUP_HEIGHT) // step) + 1)
            )
            if self._items.keys() != set(wanted):
                self._keep(wanted)

    def _keep(self, wanted: range) -> None:
        self.remove(*(self._items.pop(index) for index in list(self._items) if index not in wanted))
        for place, index in enumerate(wanted, 1):
            if index not in self._items:
                self._items[index] = self._make(self._texts[index])
                self.add(self._items[index], index=place)
        mark_chosen(self._items.values(), self._marked)  # type: ignore[arg-type, unused-ignore]
        for box, count in ((self._above, wanted.start), (self._below, len(self._texts) - wanted.stop)):
            height = count * self._step - self.style.gap
            box.restyle(height=max(0.0, height), display="flex" if height > 0 else "none")

    def _flip_into_view(self) -> None:
        """It goes above its owner, or to its other side, if it is then in the user's view or on the panel."""
        own, owner = self.rect, self._owner.rect
        above = own._replace(y=owner.y - CLEARANCE - own.height)
        across = own._replace(x=2 * owner.center[0] - own.x - own.width)
        if self._faults(above, 1) < self._faults(own, 1):
            self.restyle(top=None, bottom="100%")
        if own.width > owner.width and self._faults(across, 0) < self._faults(own, 0):
            self.restyle(left=None, right=0)

    def _faults(self, place: Rect, axis: int) -> tuple[bool, bool]:
        """Whether it would be out of view there along an axis, and whether off the panel."""
        panel = node_of(self).mounted()
        off = place[axis] < 0 or place[axis] + place[axis + 2] > panel.root.rect[axis + 2]
        if (shape := panel.shape()) is None:
            return False, off
        head = self.entity.world.resource(Origin).head[GlobalTransform]
        corners = product((place.x, place.x + place.width), (place.y, place.y + place.height))
        seen = (head.to_local(shape.to_world(x, y)) for x, y in corners)
        return any(math.atan2(abs(at[axis]), -at.z) > math.radians(IN_VIEW_DEG) for at in seen), off
