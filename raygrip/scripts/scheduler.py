"""Gives scripts their turn in each frame. asyncio is slow to import, so it waits for the first script."""

from __future__ import annotations

import contextvars
import inspect
import threading
import types
from collections.abc import Awaitable, Generator
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeVar

from raygrip.ecs import World, WorldError
from raygrip.ecs.errors import name_of, raise_first, run_all
from raygrip.ecs.ownership import ownership_of
from raygrip.ecs.timing import slow_calls_of

from .clock import Deadline, checked_timeout
from .script import Script

if TYPE_CHECKING:
    import asyncio

    from .loops import Loops
    from .task import Task

T = TypeVar("T")

PASSES = 16
"""How often in one frame scripts can wake each other, so that two of them cannot hold it up for ever."""

script_world: contextvars.ContextVar[World | None] = contextvars.ContextVar("script_world", default=None)


class Scripts:
    """The resource that holds the running scripts, in the order in which they were started."""

    def __init__(self, world: World) -> None:
        self.slow_calls = slow_calls_of(world)
        self._world = world
        self._tasks: list[Task[Any]] = []
        self._loops: Loops | None = None
        self._sleepers: list[asyncio.Future[None]] = []  # asyncio tasks that wait for the next frame
        self._active = self._in_script = False
        self._closings = 0

    @property
    def thread(self) -> int | None:
        """The one that runs the frames, while the app is open."""
        return ownership_of(self._world).thread

    def start(self, work: Awaitable[T], timeout: float | None = None) -> Script[T]:
        from .loops import Loops
        from .task import Task

        if not inspect.isawaitable(work):
            cure = f"Call it: start({name_of(work)}())." if callable(work) else "Write it with async def."
            raise TypeError(f"A script is something to await, not {work!r}. {cure}")
        self.check_thread()
        context = contextvars.copy_context()
        context.run(script_world.set, self._world)
        task = Task(work, context, Deadline(self._world, checked_timeout(timeout)))
        self._loops, self._active = self._loops or Loops(), True
        self._tasks.append(task)
        return Script(task)

    def start_if_awaitable(self, result: object) -> None:
        """For what a callback or an observer returns, which nobody else could await."""
        if inspect.isawaitable(result) and not isinstance(result, Script):
            self.start(result)

    def check_thread(self) -> None:
        if self.thread not in (None, threading.get_ident()):
            raise WorldError("Scripts and waits belong to the thread that runs the app. Use app.call_soon().")

    @types.coroutine
    def next_frame(self) -> Generator[Any, None, None]:
        """Wait in a script or in an asyncio task. Closing the app cancels the wait."""
        self.check_thread()
        if self._in_script:
            yield
            return
        import asyncio

        closings, sleeper = self._closings, asyncio.get_running_loop().create_future()
        self._sleepers.append(sleeper)
        yield from sleeper
        if closings != self._closings:
            raise asyncio.CancelledError("The app was closed.")

    def run(self) -> None:
        """Let each go on to its next wait, then raise what any has raised."""
        if self._sleepers:
            self._wake_sleepers()
        if (loops := self._loops) is None or not self._active:
            return
        loops.turn()
        errors: list[BaseException] = []
        for count in range(PASSES):
            moved = self._move_on(loops, count == 0, errors)
            if count == 0:  # afterwards, so that what comes in the last frame is in time
                for task in self._tasks:
                    task.enforce_deadline()
            elif not moved:
                break
        self._tasks = [task for task in self._tasks if not task.done()]
        self._active = bool(self._tasks) or loops.busy
        raise_first(errors)

    def close(self) -> None:
        """Cancel every script and wait, and let them clean up. No frames follow, so nor can they wait."""
        self._closings += 1
        self._wake_sleepers()
        errors: list[BaseException] = []
        if (loops := self._loops) is None:
            return
        for _ in range(PASSES):
            if not any([task.cancel(at_once=True) for task in self._tasks]):  # noqa: C419
                break
            loops.turn()
            self._move_on(loops, False, errors)
        left, self._tasks = [task for task in self._tasks if not task.done()], []
        run_all([partial(raise_first, errors), *(task.abandon for task in left), loops.close])

    def _move_on(self, loops: Loops, new_frame: bool, errors: list[BaseException]) -> bool:
        due = [task for task in self._tasks if task.is_due(new_frame)]
        self._in_script = True
        try:
            for task in due:
                start = perf_counter()
                try:
                    loops.advance(task)
                except Exception as error:
                    errors.append(error)
                self.slow_calls.note("script", task.get_name(), start)
        finally:
            self._in_script = False
        return bool(due)

    def _wake_sleepers(self) -> None:
        sleepers, self._sleepers = self._sleepers, []
        for sleeper in sleepers:
            if not sleeper.done():
                sleeper.set_result(None)
