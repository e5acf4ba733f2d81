"""Lets one thread at a time run an app."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable

from raygrip.ecs import WorldError


class TakenError(WorldError):
    """Another thread is running the app."""


def is_alive(thread: int | None) -> bool:
    return any(other.ident == thread for other in threading.enumerate())


class Turn:
    """A thread may take it again while it has it. One that has ended has it no more."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders: list[threading.Thread] = []

    @property
    def is_elsewhere(self) -> bool:
        this = threading.current_thread()
        return any(holder is not this and holder.is_alive() for holder in self._holders.copy())

    def take(self) -> threading.Thread:
        """Returns what `give_back` needs, as a loop over frames may be ended by another thread."""
        this = threading.current_thread()
        with self._lock:
            if self._holders and self._holders[-1] is not this and self.is_elsewhere:
                raise TakenError(
                    "Another thread is running the app. "
                    "From this one, write app.call_soon(function, *arguments)."
                )
            self._holders.append(this)
        return this

    def give_back(self, holder: threading.Thread) -> None:
        self._holders.remove(holder)

    def wait(self, seconds: float, unless: Callable[[], bool]) -> None:
        """For the other thread's turn to end, but no longer than this."""
        deadline = time.monotonic() + seconds
        while self.is_elsewhere and not unless() and time.monotonic() < deadline:
            time.sleep(0.005)
