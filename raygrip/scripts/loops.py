"""The asyncio loop that scripts see: the caller's if one is running, or else one that each frame turns."""

from __future__ import annotations

import asyncio
import contextlib
import weakref
from collections.abc import Iterator
from typing import Any

from .task import Task

ROUNDS = 4
"""A result takes a round to pass each task and `gather` on its way to the script that awaits it."""


class Loops:
    def __init__(self) -> None:
        self._own: asyncio.AbstractEventLoop | None = None

    @property
    def busy(self) -> bool:
        """Whether tasks that scripts made need frames to turn their loop."""
        return self._own is not None and bool(asyncio.all_tasks(self._own))

    def turn(self) -> None:
        """Run what is ready on the loop of our own, without waiting for anything."""
        if (loop := self._own) is not None:
            with _outer_loop_aside():
                for _ in range(ROUNDS if self.busy else 1):
                    loop.call_soon(loop.stop)
                    loop.run_forever()

    def advance(self, task: Task[Any]) -> None:
        """Move a script on as the current task of a running loop, which asyncio's functions ask for."""
        current: Any = task
        with _outer_loop_aside() as outer:
            loop = outer or self._own_loop()
            asyncio._set_running_loop(loop)
            asyncio._enter_task(loop, current)
            try:
                task.advance()
            finally:
                asyncio._leave_task(loop, current)

    def close(self) -> None:
        if (loop := self._own) is not None:
            for task in asyncio.all_tasks(loop):
                task.cancel()
            self.turn()
            self._own = None
            loop.close()

    def _own_loop(self) -> asyncio.AbstractEventLoop:
        if self._own is None:
            self._own = asyncio.new_event_loop()
            weakref.finalize(self, self._own.close).atexit = False  # at exit the app closes it, in order
        return self._own


@contextlib.contextmanager
def _outer_loop_aside() -> Iterator[asyncio.AbstractEventLoop | None]:
    """Frames may run inside a task, and asyncio allows one loop and one task at a time.

    The underscored functions are those that it exports for other implementations of loops and tasks.
    """
    loop: asyncio.AbstractEventLoop | None = asyncio._get_running_loop()
    task = None if loop is None else asyncio.current_task(loop)
    if loop is not None and task is not None:
        asyncio._leave_task(loop, task)
    asyncio._set_running_loop(None)
    try:
        yield loop
    finally:
        asyncio._set_running_loop(loop)
        if loop is not None and task is not None:
            asyncio._enter_task(loop, task)
