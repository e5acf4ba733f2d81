"""Which page acts. All others watch, and their input is thrown away."""

from __future__ import annotations

import math
import time
from typing import Protocol

from .messages import PageInput
from .visitor import Visitor

IDLE_SECONDS = 2.0
"""A page that has had no focus for so long, as when its headset is put down, can be taken over from."""


class InputSink(Protocol):
    def add(self, sent: PageInput, read_at: float) -> None: ...

    def clear(self) -> None:
        """Whatever was held is cancelled, before any further input counts."""


class Seat:
    def __init__(self, sink: InputSink) -> None:
        self.holder: Visitor | None = None
        self._sink, self._active_at = sink, -math.inf

    def ask(self, visitor: Visitor, take_over: bool) -> None:
        holder, now = self.holder, time.perf_counter()
        if holder is not visitor:
            if holder and not (take_over and now - self._active_at > IDLE_SECONDS):
                visitor.tell("role", acting=False, why="busy")
                return
            if holder:
                holder.tell("role", acting=False, why="taken")
            self._sink.clear()
            self.holder, self._active_at = visitor, now
        visitor.tell("role", acting=True, why="")

    def leave(self, visitor: Visitor) -> None:
        if self.holder is visitor:
            self.holder = None
            self._sink.clear()

    def act(self, visitor: Visitor, sent: PageInput) -> None:
        now = time.perf_counter()
        if self.holder is visitor and (read_at := visitor.clock.to_host(sent.time, now)) is not None:
            self._sink.add(sent, read_at)
            if sent.focused:
                self._active_at = now
