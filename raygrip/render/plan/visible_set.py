"""The instances that some cameras see, kept from frame to frame."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from raygrip.scene.columns import NO_ROWS, Floats, Rows, grown

from .camera import Cameras
from .culling import gather, has_left, mark
from .drawables import Changes, Drawables
from .sort_keys import OVERLAY, TRANSLUCENT

Runs: TypeAlias = NDArray[np.int64]
"""For each run of instances that share a key: that key, where the run begins in some list, and its length."""

NO_RUNS: Runs = np.empty((0, 3), np.int64)

_KINDS = np.array([OVERLAY, TRANSLUCENT, TRANSLUCENT | OVERLAY])


class VisibleSet:
    """It takes in a little more than is seen, so that it holds until a camera has moved by that slack."""

    def __init__(
        self, drawables: Drawables, needed: int = 0, slack: float = 0, slack_angle: float = 0
    ) -> None:
        self.rows: Rows = NO_ROWS
        self.runs = NO_RUNS
        self.solid = NO_RUNS, NO_RUNS
        """The runs that are not translucent: those in the scene, and those on top."""
        self.translucent = NO_ROWS, NO_ROWS
        self._drawables, self._needed = drawables, needed
        self._slack, self._slack_angle = slack, slack_angle
        self._views: Floats = np.empty((0, 5, 4))
        self._inside = np.empty(0, np.bool_)

    def update(self, cameras: Cameras, changes: Changes) -> bool:
        """Returns whether `rows` and `runs` are new. It must be told of every change."""
        drawables, rows = self._drawables, changes.rows
        self._inside = grown(self._inside, len(drawables.keys))
        if has_left(cameras.sides, self._views, self._slack, self._slack_angle):
            self._views, rows = cameras.sides, drawables.order
        news = mark(rows, drawables.spheres, self._views, self._slack, self._slack_angle, self._inside)
        if not (news or changes.order):
            return False
        self.rows, self.runs = rows, runs = self.runs_of(drawables.order)
        on_top, translucent, both = runs[:, 0].searchsorted(_KINDS).tolist()
        start, middle = (runs[run, 1] if run < len(runs) else len(rows) for run in (translucent, both))
        self.solid = runs[:on_top], runs[on_top:translucent]
        self.translucent = rows[start:middle], rows[middle:]
        return True

    def runs_of(self, rows: Rows) -> tuple[Rows, Runs]:
        """Those of the rows that are seen, in the same order, and their runs."""
        chosen, runs = np.empty_like(rows), np.empty((len(rows), 3), np.int64)
        count, length = gather(rows, self._inside, self._drawables.keys, self._needed, chosen, runs)
        return chosen[:count], runs[:length]
