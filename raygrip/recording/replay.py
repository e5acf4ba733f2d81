"""A device whose input is a recording's."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike

from raygrip.devices.gl.current import Context
from raygrip.feel import Feel
from raygrip.xr import Input, Pose, Side
from raygrip.xr.device import Device, Paint, Size, View

from .format import RecordingError
from .stream import Stream

LONGEST_BLANK_NS = 100_000_000
"""A replay that is behind still draws this often."""


class Tape:
    """A recording's inputs, read one ahead so that the last is known to be the last."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self._inputs = Stream(path).inputs()
        self._next = next(self._inputs, None)
        self._clock_offset_ns: int | None = None
        if self._next is None:
            raise RecordingError(f"{path} has no frames to replay.")

    @property
    def ended(self) -> bool:
        return self._next is None

    @property
    def overdue(self) -> bool:
        """Whether, in real time, the next one should have been taken by now."""
        if self._next is None or self._clock_offset_ns is None:
            return False
        return time.perf_counter_ns() > self._next.time_ns + self._clock_offset_ns

    def take(self, real_time: bool) -> Input:
        """The next one. In real time it waits until that is due, and never skips one to catch up."""
        given, self._next = self._next, next(self._inputs, None)
        assert given is not None
        if not real_time or self._clock_offset_ns is None:
            self._clock_offset_ns = time.perf_counter_ns() - given.time_ns
        else:
            time.sleep(max(0, given.time_ns + self._clock_offset_ns - time.perf_counter_ns()) / 1e9)
        return given


class Replay(Device):
    """Another device shows it, from where the recorded head was, and at its pace if there is a window."""

    def __init__(self, tape: Tape, display: Device) -> None:
        self.draws = display.draws
        self._tape, self._display = tape, display
        self._latest = Input()
        self._head: Pose | None = None
        self._drawn_ns = -LONGEST_BLANK_NS

    def poll(self, feel: Feel) -> Input:
        self._display.poll(feel)  # which keeps its window alive
        self.shows_frame_times = self._display.shows_frame_times
        self._latest = Input(self._latest.time_ns) if self._tape.ended else self._tape.take(self.draws)
        self._head = self._latest.head if self._latest.head.valid else self._head
        self.finished = self._tape.ended or self._display.finished
        return self._latest

    def draw(self, paint: Paint) -> None:
        def paint_from_head(views: Sequence[View]) -> None:
            paint([replace(view, pose=self._head or view.pose) for view in views])

        # A monitor is mostly slower than the headset was, so waiting for it each frame would be slow motion.
        if not self._tape.overdue or time.perf_counter_ns() - self._drawn_ns >= LONGEST_BLANK_NS:
            self._display.draw(paint_from_head)
            self._drawn_ns = time.perf_counter_ns()

    def vibrate(self, side: Side, amplitude: float, seconds: float) -> None:
        pass

    def close(self) -> None:
        self._display.close()

    def _context(self) -> Context:
        return self._display._context()

    def _picture_size(self) -> Size:
        return self._display._picture_size()
