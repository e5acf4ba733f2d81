"""Notes what takes long, so that a late frame can be explained after it has happened."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from .world import World

SLOW_SECONDS = 0.002
OUTSIDE, DRAWING = "outside", "draw"
"""The stages of a frame that are no schedules: the program's own loop, and painting."""

TimeListener: TypeAlias = Callable[[Callable[..., Any] | str, float, float], object]


class SlowCall(NamedTuple):
    kind: str
    """A word such as "system" or "callback", or the name of a stage."""
    what: Callable[..., Any] | str | None
    """None for a stage."""
    seconds: float


class SlowCalls(deque[SlowCall]):
    """The latest, in the order in which they ended, so a stage follows the calls that were made in it."""

    def __init__(self, maxlen: int) -> None:
        super().__init__(maxlen=maxlen)
        self.listeners: list[TimeListener] = []
        self.threshold = SLOW_SECONDS
        """A system that takes no longer need not call `note`."""

    @contextmanager
    def telling(self, listener: TimeListener) -> Iterator[None]:
        self.listeners.append(listener)
        self.threshold = -1.0
        try:
            yield
        finally:
            self.listeners.remove(listener)
            self.threshold = -1.0 if self.listeners else SLOW_SECONDS

    def note(self, kind: str, what: Callable[..., Any] | str, start: float) -> None:
        if (seconds := perf_counter() - start) > SLOW_SECONDS:
            self.append(SlowCall(kind, what, seconds))
        for listener in self.listeners:
            listener(what, start, seconds)

    def note_stage(self, stage: str, start: float) -> None:
        if (seconds := perf_counter() - start) > SLOW_SECONDS:
            self.append(SlowCall(stage, None, seconds))
        if self.listeners and stage in (OUTSIDE, DRAWING):
            for listener in self.listeners:
                listener(stage, start, seconds)

    def call(self, kind: str, function: Callable[..., object], *arguments: object) -> object:
        start = perf_counter()
        result = function(*arguments)
        self.note(kind, function, start)
        return result

    def call_quietly(self, kind: str, function: Callable[..., object], *arguments: object) -> object:
        """For the many small calls that a frame makes to widgets, of which listeners need not hear."""
        start = perf_counter()
        result = function(*arguments)
        if (seconds := perf_counter() - start) > SLOW_SECONDS:
            self.append(SlowCall(kind, function, seconds))
        return result


def slow_calls_of(world: World) -> SlowCalls:
    return world._slow_calls
