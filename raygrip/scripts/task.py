"""One script's coroutine, which frames move on instead of an event loop."""

from __future__ import annotations

import asyncio
import contextvars
from collections.abc import Awaitable, Coroutine
from typing import Any, Generic, TypeVar

from raygrip.ecs.errors import blame

from .clock import Deadline

T = TypeVar("T", covariant=True)


class Task(Generic[T]):
    """It has the methods of an `asyncio.Task` that `asyncio.timeout` and `TaskGroup` call on theirs."""

    def __init__(self, work: Awaitable[T], context: contextvars.Context, deadline: Deadline) -> None:
        self._coroutine: Coroutine[Any, Any, T] = work if isinstance(work, Coroutine) else _awaiting(work)
        self._name = str(getattr(work, "__qualname__", work)).rpartition("<locals>.")[2]
        self._context, self._deadline = context, deadline
        self._blocker: asyncio.Future[Any] | None = None
        self._joiners: list[asyncio.Future[None]] = []
        self._value: T
        self._error: BaseException | None = None
        self._cancels = 0
        self._started = self._done = self._must_cancel = self._timed_out = False

    def get_name(self) -> str:
        return self._name

    def get_loop(self) -> asyncio.AbstractEventLoop:
        return asyncio.get_running_loop()

    def done(self) -> bool:
        return self._done

    def cancel(self, msg: object = None, *, at_once: bool = False) -> bool:
        """It first lets an asyncio task that it awaits end, unless it is cancelled `at_once`."""
        if self._done:
            return False
        self._cancels += 1
        if self._blocker is None or not self._blocker.cancel() or at_once:
            self._must_cancel, self._blocker = True, None
        return True

    def cancelling(self) -> int:
        return self._cancels

    def uncancel(self) -> int:
        self._cancels = max(0, self._cancels - 1)
        return self._cancels

    def result(self) -> T:
        if not self._done:
            raise RuntimeError(f"The script {self._name} still runs. Await it, or check .done first.")
        if self._error is not None:
            raise self._error
        return self._value

    async def join(self) -> T:
        if asyncio.current_task() is self:  # type: ignore[comparison-overlap]
            raise RuntimeError(f"The script {self._name} awaits itself, and so would never end.")
        if not self._done:
            self._joiners.append(joiner := asyncio.get_running_loop().create_future())
            try:
                await joiner
            except asyncio.CancelledError:
                self.cancel()
                raise
        return self.result()

    def is_due(self, new_frame: bool) -> bool:
        """Whether to move it on. One that yielded nothing is due once in each frame."""
        if self._done:
            return False
        if self._blocker is not None:
            return self._blocker.done()
        return new_frame or self._must_cancel or not self._started

    def enforce_deadline(self) -> None:
        if not self._timed_out and self._deadline.passed():
            self._timed_out = self.cancel()

    def advance(self) -> None:
        """Run to the next wait. An error that nobody waits for is raised."""
        self._started, self._blocker = True, None
        thrown: BaseException | None = asyncio.CancelledError() if self._must_cancel else None
        self._must_cancel = False
        try:
            yielded = self._resume(thrown)
            while yielded is not None and not asyncio.isfuture(yielded):
                yielded = self._resume(
                    TypeError(f"A script can await raygrip and asyncio, but not what yields {yielded!r}.")
                )
        except StopIteration as stop:
            self._value = stop.value
            self._finish(None)
        except asyncio.CancelledError as error:
            self._finish(self._deadline.error(f"the end of {self._name}") if self._timed_out else error)
        except BaseException as error:
            self._finish(error)
        else:
            if yielded is not None:
                yielded._asyncio_future_blocking = False  # the receipt that asyncio asks of a task
                self._blocker = yielded
                self._must_cancel = self._must_cancel and not yielded.cancel()

    def abandon(self) -> None:
        """End one that goes on waiting however often it is cancelled."""
        self._finish(
            RuntimeError(f"The script {self._name} ignores being cancelled. Let CancelledError out of it.")
        )

    def _resume(self, thrown: BaseException | None) -> Any:
        if thrown is None:
            return self._context.run(self._coroutine.send, None)
        return self._context.run(self._coroutine.throw, thrown)

    def _finish(self, error: BaseException | None) -> None:
        self._done, self._error = True, error
        joiners = [joiner for joiner in self._joiners if not joiner.done()]
        for joiner in joiners:
            joiner.set_result(None)
        if error is None or isinstance(error, asyncio.CancelledError):
            return
        if not joiners or not isinstance(error, Exception):
            blame(error, f"the script {self._name}")
            raise error


async def _awaiting(work: Awaitable[T]) -> T:
    return await work
