"""Hands a recording out frame by frame, for a replay."""

from __future__ import annotations

import time
from os import PathLike

from raygrip.ecs import World
from raygrip.xr import Input

from . import format
from .channels import Channels, Traffic
from .recorder import Recorders
from .stream import Stream


class Tape:
    """A recording's inputs, read one ahead so that the last is known to be the last."""

    def __init__(self, path: str | PathLike[str]) -> None:
        stream = Stream(path)
        self._path, self._messages = stream.path.resolve(), iter(stream)
        self._next, _ = self._read_on()
        self._traffic: Traffic | None = None
        self._clock_offset_ns: int | None = None
        if self._next is None:
            raise format.RecordingError(f"{path} has no frames to replay.")

    @property
    def ended(self) -> bool:
        return self._next is None

    @property
    def overdue(self) -> bool:
        """Whether, in real time, the next one should have been taken by now."""
        if self._next is None or self._clock_offset_ns is None:
            return False
        return time.perf_counter_ns() > self._next.time_ns + self._clock_offset_ns

    def play_in(self, world: World) -> None:
        """Until the app closes, feed its channels, and keep its recorders off this file."""
        world.resource(Recorders).replayed = self._path
        world.resource(Channels)._replay(self._take_traffic)

    def take(self, real_time: bool) -> Input:
        """The next one. In real time it waits until that is due, and never skips one to catch up."""
        given = self._next
        self._next, self._traffic = self._read_on()
        assert given is not None
        if not real_time or self._clock_offset_ns is None:
            self._clock_offset_ns = time.perf_counter_ns() - given.time_ns
        else:
            time.sleep(max(0, given.time_ns + self._clock_offset_ns - time.perf_counter_ns()) / 1e9)
        return given

    def _read_on(self) -> tuple[Input | None, Traffic]:
        """The next input, and the channels' values before it, which belong to the frame that precedes it."""
        traffic: Traffic = []
        for topic, message in self._messages:
            if topic == format.INPUT_TOPIC:
                return message, traffic
            if topic.startswith(format.CHANNEL_TOPIC):
                traffic.append((topic.removeprefix(format.CHANNEL_TOPIC), message["value"]))
        return None, traffic

    def _take_traffic(self) -> Traffic | None:
        """None once the frames are no longer the recording's."""
        traffic, self._traffic = self._traffic, None
        return traffic
