"""Widgets' callbacks: checked when the widget is made, and if they are async, run across frames."""

from __future__ import annotations

import asyncio
import inspect
import weakref
from collections.abc import Awaitable, Callable
from typing import TypeVar

from raygrip.checks import takes
from raygrip.ecs import World
from raygrip.ecs.errors import run_all

F = TypeVar("F", bound=Callable[..., object])


def checked(callback: F | None, name: str, *arguments: str) -> F | None:
    if callback is not None:
        takes(callback, name, *arguments)
    return callback


def call(world: World, callback: Callable[..., object] | None, *arguments: object) -> None:
    if callback is not None and inspect.isawaitable(result := callback(*arguments)):
        world.resource(Tasks).start(result)


class Tasks:
    """A resource. They run on the caller's asyncio loop, or else on one that each frame turns."""

    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._tasks: list[asyncio.Future[object]] = []

    def start(self, work: Awaitable[object]) -> None:
        self._tasks.append(asyncio.ensure_future(work, loop=_running_loop() or self._own_loop()))

    def turn(self) -> None:
        """Let each go on to its next wait, and raise what any has raised."""
        if not self._tasks:
            return
        if self._loop is not None and _running_loop() is None:
            self._loop.call_soon(self._loop.stop)
            self._loop.run_forever()
        done = [task for task in self._tasks if task.done()]
        self._tasks = [task for task in self._tasks if task not in done]
        run_all(task.result for task in done if not task.cancelled())

    def _own_loop(self) -> asyncio.AbstractEventLoop:
        if self._loop is None:
            self._loop = asyncio.new_event_loop()
            weakref.finalize(self, _close, self._loop)
        return self._loop


def _close(loop: asyncio.AbstractEventLoop) -> None:
    """Cancel what still waits, or asyncio complains of each when the program ends."""
    if _running_loop() is None:
        for task in asyncio.all_tasks(loop):
            task.cancel()
        loop.call_soon(loop.stop)
        loop.run_forever()
    loop.close()


def _running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


def turn_tasks(world: World) -> None:
    world.resource(Tasks).turn()
