"""Lets one thread at a time run an app."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from raygrip.ecs import WorldError

CLOSE_SECONDS = 5.0
"""How long one thread waits for another over a close."""
NEXT_STEP_SECONDS = 0.25
"""A thread that stepped the app this recently is expected to do so again."""


class TakenError(WorldError):
    def __init__(self) -> None:
        super().__init__(
            "Another thread is running the app. From this one, write app.call_soon(function, *arguments)."
        )


class Turn:
    """A thread has it while it works on the app, and keeps a claim to it for a whole loop over frames."""

    def __init__(self) -> None:
        self.depth = 0
        """How often the thread that works has taken it."""
        self._lock = threading.RLock()
        self._loops: list[threading.Thread] = []
        self._last, self._ended = threading.current_thread(), 0.0

    def take(self, *, patient: bool = False, despite_loops: bool = False) -> None:
        if self._loops and not despite_loops and self._loops_elsewhere():
            raise TakenError
        if not self._lock.acquire(timeout=CLOSE_SECONDS if patient else 0):
            raise TakenError
        self.depth += 1

    def give_back(self) -> None:
        self.depth -= 1
        self._last, self._ended = threading.current_thread(), time.monotonic()
        self._lock.release()

    @contextmanager
    def looping(self) -> Iterator[None]:
        this = threading.current_thread()  # another thread may end a generator
        if self._loops_elsewhere():
            raise TakenError
        self._loops.append(this)
        try:
            yield
        finally:
            self._loops.remove(this)

    def wait_for_runner(self, until: Callable[[], bool]) -> None:
        """Give another thread that runs the app the time to do what was asked of it."""
        deadline = time.monotonic() + CLOSE_SECONDS
        while not until() and self._runs_elsewhere() and time.monotonic() < deadline:
            time.sleep(0.005)

    def _runs_elsewhere(self) -> bool:
        if not self._lock.acquire(blocking=False):
            return True
        within, recent = self.depth > 0, time.monotonic() < self._ended + NEXT_STEP_SECONDS
        self._lock.release()
        return not within and (self._loops_elsewhere() or (recent and _is_other(self._last)))

    def _loops_elsewhere(self) -> bool:
        return any(map(_is_other, self._loops.copy()))


def _is_other(thread: threading.Thread) -> bool:
    return thread is not threading.current_thread() and thread.is_alive()
