"""A device whose input is a recording's."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from raygrip.ecs import World
from raygrip.feel import Feel
from raygrip.recording.tape import Tape
from raygrip.xr import Device, Input, Pose

from .display import Display, Paint, View
from .simulator.hints import Hints

LONGEST_BLANK_NS = 100_000_000
"""A replay that is behind still draws this often."""


class Replay(Device):
    """Plays a recording back, and shows it on a second device, from where the recorded head was.

    It keeps the recording's pace if that device is live, and otherwise runs as fast as it can.
    """

    replaying = True

    def __init__(self, tape: Tape, monitor: Device) -> None:
        self.live = monitor.live
        self._tape, self._monitor = tape, monitor
        self._latest = Input()
        self._head: Pose | None = None
        self._drawn_ns = -LONGEST_BLANK_NS

    def open(self, world: World) -> None:
        self._monitor.open(world)
        self._tape.play_in(world)
        if display := world.get_resource(Display):
            world.insert_resource(replace(display, show=partial(self._show, display.show)))
        if hints := world.get_resource(Hints):
            hints.steerable = False

    def poll(self, feel: Feel) -> Input:
        self._monitor.poll(feel)  # which keeps its window alive
        self._latest = Input(self._latest.time_ns) if self._tape.ended else self._tape.take(self.live)
        self._head = self._latest.head if self._latest.head.valid else self._head
        self.finished = self._tape.ended or self._monitor.finished
        return self._latest

    def close(self) -> None:
        self._monitor.close()

    def _show(self, show: Callable[[Paint], None], paint: Paint) -> None:
        def paint_from_head(views: Sequence[View]) -> None:
            paint([replace(view, pose=self._head or view.pose) for view in views])

        # A monitor is mostly slower than the headset was, so waiting for it each frame would be slow motion.
        if not self._tape.overdue or time.perf_counter_ns() - self._drawn_ns >= LONGEST_BLANK_NS:
            show(paint_from_head)
            self._drawn_ns = time.perf_counter_ns()
