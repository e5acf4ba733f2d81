"""What is done before the first frame, so that it stalls no later one."""

from __future__ import annotations

import contextlib
import gc
import math
import sys
import threading
import weakref
from collections.abc import Iterator

from raygrip._base.kernels import load_kernels
from raygrip.ecs import World
from raygrip.picking.shapes import ShapeBackend

SWITCH_INTERVAL = 0.0002
"""With Python's 5 ms, one busy thread would cost a frame that long at each call that frees the GIL."""
_FROZEN_BY_PYTHON = 2000
"""Python 3.12 freezes a few hundred objects of its own. A program's `gc.freeze()` takes in far more."""


def warm_up(world: World, undo: contextlib.ExitStack) -> None:
    load_kernels()
    from raygrip.render.plan.draw_lists import Planner
    from raygrip.ui.engine.preparations import Preparations
    from raygrip.ui.text.latin import add_latin

    world.resource(ShapeBackend).update()
    Planner.of(world).drawables.sync()
    add_latin()
    Preparations.of(world).finish()
    undo.enter_context(_interpreter.tuned(world))


class _Interpreter:
    """The settings that all open apps share. What the program has set itself is left as it is."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._open = self._frozen = 0
        self._interval = 0.0
        self._closed: weakref.WeakSet[World] = weakref.WeakSet()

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

    def _freeze(self) -> None:
        """A full collection then skips the scene as it was built."""
        self._thaw()
        gc.collect(2 if self._closed else 1)  # a full one would slow every first start
        # What is frozen is never freed, and a closed app that is still referred to will soon be garbage.
        if not self._closed and gc.get_freeze_count() < _FROZEN_BY_PYTHON:
            gc.freeze()
            self._frozen = gc.get_freeze_count()

    def _thaw(self) -> None:
        if self._frozen and gc.get_freeze_count() <= self._frozen:  # or the program has frozen more
            gc.unfreeze()
        self._frozen = 0


def _set_interval(seconds: float) -> None:
    sys.setswitchinterval(seconds + 1e-7)  # Python rounds it down to a microsecond


_interpreter = _Interpreter()
