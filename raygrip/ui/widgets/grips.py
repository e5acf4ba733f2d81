"""The grips around a panel that is `resizable`."""

from __future__ import annotations

import math
from itertools import product
from typing import Any

import numpy as np

from raygrip.picking import Cancel, Drag, Draggable, PointerEvent, Press, Release

from ..engine.node import WidgetNode, node_of
from ..engine.resizing import Resize
from ..painter import Painter
from .control import Control

OUTSIDE, INSIDE, CORNER = 36.0, 8.0, 64.0
"""How far a grip can be taken beyond the panel's edge and within it, and the side of one at a corner."""
GAP, BAR, THICKNESS = 12.0, 96.0, 6.0
"""Of its mark, which floats beside the panel."""


class PanelGrip(Control):
    """`sides` is -1 for the left or top, 1 for the right or bottom, and 0 for a size that it leaves alone."""

    focusable = False

    def __init__(self, sides: tuple[int, int]) -> None:
        style: dict[str, Any] = {"position": "absolute", "escape_clip": True}
        words: list[str] = []
        for side, size, edges in zip(
            sides, ("width", "height"), (("left", "right"), ("top", "bottom")), strict=True
        ):
            if side:
                words.insert(0, edges[side > 0])
                style |= {words[0]: -OUTSIDE, size: CORNER if all(sides) else OUTSIDE + INSIDE}
            else:
                style |= {edges[0]: "35%", size: "30%"}
        # Under the content, from which a grip must take no press.
        super().__init__(name=f"{' '.join(words)} grip", global_z_index=-1, **style)
        self.attach(Draggable(immediate=True))
        self.__sides = sides
        self.__resize: Resize | None = None

    def tick(self, seconds: float) -> None:
        """It keeps to its side of a right-to-left panel, in which left and right change places."""
        if across := self.__sides[0]:
            on_right = (across > 0) != (self.direction == "rtl")
            if on_right != (self.style.left is None):
                self.restyle(left=None if on_right else -OUTSIDE, right=-OUTSIDE if on_right else None)

    def handle(self, event: PointerEvent) -> None:
        panel = node_of(self).mounted()
        if isinstance(event, Press) and not any(grip.__resize for grip in grips_of(panel.root)):
            self.__resize = Resize(panel, self.__sides, event)
        elif (resize := self.__resize) is None or event.pointer is not resize.pointer:
            return
        elif isinstance(event, Drag):
            resize.follow(event)
        elif isinstance(event, Release | Cancel):
            self.__resize = None
            if isinstance(event, Cancel):
                resize.undo()

    def paint(self, painter: Painter) -> None:
        (across, down), (_, _, width, height) = self.__sides, painter.rect
        if across and down:
            radius = min(max(node_of(self).mounted().root.style.border_radius, 8.0), CORNER - OUTSIDE)
            angles = np.linspace(0, math.pi / 2, 9)
            from_corner = np.column_stack([np.cos(angles), np.sin(angles)]) * (radius + GAP) - radius
        else:
            along = np.array([-0.5, 0.5]) * min(BAR, height if across else width)
            from_corner = np.column_stack([[GAP, GAP], along] if across else [along, [GAP, GAP]])
        edge = [size / 2 + side * (size / 2 - OUTSIDE) for side, size in ((across, width), (down, height))]
        points, theme = from_corner * (across or 1, down or 1) + edge, painter.theme
        lit = self.hovered or self.pressed
        # The rim lets it show against any scene.
        painter.line(points, theme.outline, width=THICKNESS + 2 + 3 * lit)
        painter.line(points, theme.accent if lit else theme.panel, width=THICKNESS + 3 * lit)


def all_grips() -> list[PanelGrip]:
    """Those at the corners are last, and so on top."""
    return [PanelGrip(sides) for sides in sorted(product((-1, 0, 1), (-1, 0, 1)), key=all) if any(sides)]


def grips_of(panel: WidgetNode) -> list[PanelGrip]:
    return [child.widget for child in panel.children if isinstance(child.widget, PanelGrip)]
