"""Calls that other threads ask the main loop to make."""

from __future__ import annotations

import inspect
import logging
import threading
from collections import deque
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError, Future
from typing import Any, TypeVar

from raygrip.ecs import WorldError

from .scheduler import Scripts

T = TypeVar("T")

_log = logging.getLogger("raygrip")


class Call(Future[T]):
    """A future that neither hides an error that nobody asks for, nor lets the main loop wait for itself."""

    def __init__(self, scripts: Scripts) -> None:
        super().__init__()
        self._scripts = scripts
        self._unseen: Exception | None = None

    def __del__(self) -> None:
        if self._unseen is not None:
            _log.error("raygrip: a function given to call_soon failed.", exc_info=self._unseen)

    def result(self, timeout: float | None = None) -> T:
        self.exception(timeout)
        return super().result()

    def exception(self, timeout: float | None = None) -> BaseException | None:
        if not self.done() and self._scripts.thread == threading.get_ident():
            raise WorldError("The thread that runs the app cannot wait for call_soon. Make the call itself.")
        error = super().exception(timeout)
        self._unseen = None
        return error

    def _fail(self, error: BaseException) -> None:
        """What is no `Exception`, such as Ctrl-C, ends the app, which for the caller is a cancellation."""
        self._unseen = error if isinstance(error, Exception) else None
        self.set_exception(self._unseen or CancelledError())


class Calls:
    """A resource. Only `add` is for other threads."""

    def __init__(self, scripts: Scripts) -> None:
        self._scripts = scripts
        self._waiting: deque[tuple[Call[Any], Callable[..., object], tuple[object, ...]]] = deque()
        self._unbegun: dict[Call[Any], Coroutine[Any, Any, object]] = {}
        self._lock = threading.Lock()
        self._closed = False

    def add(self, function: Callable[..., object], arguments: tuple[object, ...]) -> Future[Any]:
        if not callable(function):
            raise TypeError(f"call_soon needs a function, not {function!r}. Pass it without calling it.")
        call: Call[Any] = Call(self._scripts)
        with self._lock:
            if not self._closed:
                self._waiting.append((call, function, arguments))
                return call
        _cancel(call)
        return call

    def run(self) -> None:
        """Only those that wait already, so that a busy thread cannot keep a frame from ending."""
        for _ in range(len(self._waiting)):
            self._make(*self._waiting.popleft())

    def open(self) -> None:
        self._closed = False

    def close(self) -> None:
        with self._lock:
            self._closed = True
        while self._waiting:
            _cancel(self._waiting.popleft()[0])
        while self._unbegun:  # their scripts were cancelled before they could say so
            call, work = self._unbegun.popitem()
            work.close()
            call.set_exception(CancelledError())

    def _make(self, call: Call[Any], function: Callable[..., object], arguments: tuple[object, ...]) -> None:
        if not call.set_running_or_notify_cancel():
            return
        try:
            result = self._scripts.slow_calls.call("function", function, *arguments)
        except BaseException as error:
            call._fail(error)
            if not isinstance(error, Exception):
                raise
        else:
            if inspect.iscoroutine(result):
                self._unbegun[call] = result
                self._scripts.start(self._see_through(call))
            else:
                call.set_result(result)

    async def _see_through(self, call: Call[Any]) -> None:
        try:
            call.set_result(await self._unbegun.pop(call))
        except BaseException as error:
            call._fail(error)
            if not isinstance(error, Exception):
                raise


def _cancel(call: Call[Any]) -> None:
    call.cancel()
    call.set_running_or_notify_cancel()  # without which `concurrent.futures.wait` would not wake
