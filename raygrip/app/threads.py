"""Lets one thread at a time run an app."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from raygrip.ecs import WorldError

CLOSE_SECONDS = 5.0
"""How long one thread waits for another's frame over a close."""
QUIET_SECONDS = 0.25
"""A thread that has not worked on the app for this long no longer counts as running it."""


class TakenError(WorldError):
    def __init__(self) -> None:
        super().__init__(
            "Another thread is running the app. From this one, write app.call_soon(function, *arguments)."
        )


@dataclass(eq=False)
class Claim:
    """That of a loop over frames. It goes to whichever thread resumes the loop."""

    thread: threading.Thread | None = None


class Turn:
    """A thread has it while it works on the app."""

    def __init__(self) -> None:
        self.depth = 0
        """How often the thread that works has taken it."""
        self._lock = threading.RLock()
        self._claims: list[Claim] = []
        self._last, self._ended = threading.current_thread(), 0.0

    @property
    def is_claimed_elsewhere(self) -> bool:
        return any(_is_other(claim.thread) for claim in self._claims.copy())

    def take(self, claim: Claim | None = None, *, patient: bool = False) -> None:
        if claim is not None:
            claim.thread = threading.current_thread()
        if len(self._claims) > (claim is not None) and self.is_claimed_elsewhere:
            self._outwait_loops(claim)
        if not self._lock.acquire(timeout=CLOSE_SECONDS if patient else 0):
            raise TakenError
        self.depth += 1

    def give_back(self) -> None:
        self.depth -= 1
        self._last, self._ended = threading.current_thread(), time.monotonic()
        self._lock.release()

    @contextmanager
    def claiming(self) -> Iterator[Claim]:
        self._claims.append(claim := Claim())
        try:
            yield claim
        finally:
            self._claims.remove(claim)

    def wait_for_runner(self, until: Callable[[], bool]) -> None:
        """Give another thread that runs the app the time to do what was asked of it."""
        deadline = time.monotonic() + CLOSE_SECONDS
        while not until() and self._runs_elsewhere() and time.monotonic() < deadline:
            time.sleep(0.005)

    def _outwait_loops(self, own: Claim | None) -> None:
        """A loop that goes on keeps other threads out. One that was left in its middle does not."""
        ended = self._ended
        time.sleep(max(0.0, ended + QUIET_SECONDS - time.monotonic()))
        if self._ended != ended or self._runs_elsewhere():
            raise TakenError
        for claim in self._claims.copy():
            if claim is not own:
                claim.thread = None

    def _runs_elsewhere(self) -> bool:
        if not self._lock.acquire(blocking=False):
            return True
        within, recent = self.depth > 0, time.monotonic() < self._ended + QUIET_SECONDS
        self._lock.release()
        return recent and not within and _is_other(self._last)


def _is_other(thread: threading.Thread | None) -> bool:
    return thread is not None and thread is not threading.current_thread() and thread.is_alive()
