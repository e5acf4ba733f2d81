"""The instances that some cameras see, kept from frame to frame."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from raygrip.scene.columns import NO_ROWS, Floats, Rows, grown

from .camera import Cameras
from .culling import gather, has_left, mark
from .drawables import Changes, Drawables


class DrawBatch(NamedTuple):
    """One instanced draw, of the rows from `first` on in some list."""

    key: int
    first: int
    instances: int


class VisibleSet:
    """It takes in a little more than is seen, so that it holds until a camera has moved by that slack."""

    def __init__(
        self, drawables: Drawables, needed: int = 0, slack: float = 0, slack_angle: float = 0
    ) -> None:
        self.rows: Rows = NO_ROWS
        self.batches: list[DrawBatch] = []
        self._drawables, self._needed = drawables, needed
        self._slack, self._slack_angle = slack, slack_angle
        self._views: Floats = np.empty((0, 5, 4))
        self._inside = np.empty(0, np.bool_)
        self._runs = np.empty((0, 3), np.int64)

    def update(self, cameras: Cameras, changes: Changes) -> bool:
        """Returns whether `rows` and `batches` are new. It must be told of every change."""
        drawables, rows = self._drawables, changes.rows
        self._inside = grown(self._inside, len(drawables.keys))
        if has_left(cameras.sides, self._views, self._slack, self._slack_angle):
            self._views, rows = cameras.sides, drawables.order
        news = mark(rows, drawables.spheres, self._views, self._slack, self._slack_angle, self._inside)
        if not (news or changes.order):
            return False
        chosen, self._runs = np.empty_like(drawables.order), grown(self._runs, len(drawables.keys))
        count, runs = gather(drawables.order, self._inside, drawables.keys, self._needed, chosen, self._runs)
        self.rows, self.batches = chosen[:count], list(map(DrawBatch._make, self._runs[:runs].tolist()))
        return True
