"""The collector and the thread settings, which all open apps share with their program."""

from __future__ import annotations

import contextlib
import gc
import math
import sys
import threading
import weakref
from collections.abc import Iterator

from raygrip.ecs import World

SWITCH_INTERVAL = 0.0002
"""With Python's 5 ms, one busy thread would cost a frame that long at each call that frees the GIL."""
_FROZEN_BY_PYTHON = 2000
"""Python 3.12 freezes a few hundred objects of its own. A program's `gc.freeze()` takes in far more."""
MOST_UNFROZEN = 8000
"""A full collection of so many objects takes about a millisecond."""


class Interpreter:
    """What the program has set itself is left as it is."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._open = self._frozen = self._blocks = 0
        self._interval = 0.0
        self._closed: weakref.WeakSet[World] = weakref.WeakSet()
        self._owes_collection = False

    @contextlib.contextmanager
    def tuned(self, world: World) -> Iterator[None]:
        with self._lock:
            if not self._open:
                self._interval = sys.getswitchinterval()
                _set_interval(min(self._interval, SWITCH_INTERVAL))
            self._open += 1
            self._closed.discard(world)
            self._freeze()
        try:
            yield
        finally:
            with self._lock:
                self._open -= 1
                self._closed.add(world)
                self._thaw()
                if not self._open and math.isclose(sys.getswitchinterval(), SWITCH_INTERVAL, abs_tol=2e-6):
                    _set_interval(self._interval)

    def write_off_closed(self) -> None:
        """The next app collects once, and then freezes even if a closed one is still referred to."""
        with self._lock:
            self._owes_collection |= bool(self._closed)
            self._closed.clear()

    def tend(self) -> None:
        """Call it between frames. It freezes what a growing scene has added, a little at a time."""
        if not (self._frozen and gc.get_count()[2] and gc.isenabled()):
            return
        with self._lock:
            gc.collect()
            if not self._frozen or (unfrozen := len(gc.get_objects())) <= MOST_UNFROZEN:
                return
            if sys.getallocatedblocks() < 2 * self._blocks:
                gc.freeze()
                self._frozen += unfrozen
            else:  # frozen cycles are never freed, so one long pause must come each time memory has doubled
                self._freeze(thorough=True)

    def _freeze(self, *, thorough: bool = False) -> None:
        """A full collection then skips the scene as it was built."""
        self._thaw()
        thorough, self._owes_collection = thorough or self._owes_collection, False
        gc.collect(2 if thorough or self._closed else 1)  # a full one would slow every first start
        # What is frozen is never freed, and a closed app that is still referred to will soon be garbage.
        if not self._closed and gc.get_freeze_count() < _FROZEN_BY_PYTHON:
            gc.freeze()
            self._frozen, self._blocks = gc.get_freeze_count(), sys.getallocatedblocks()

    def _thaw(self) -> None:
        if self._frozen and gc.get_freeze_count() <= self._frozen:  # or the program has frozen more
            gc.unfreeze()
        self._frozen = 0


def _set_interval(seconds: float) -> None:
    sys.setswitchinterval(seconds + 1e-7)  # Python rounds it down to a microsecond


interpreter = Interpreter()
