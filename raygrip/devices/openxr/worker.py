"""Runs the calls that may block, so that the app's thread can stop waiting for them."""

from __future__ import annotations

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")


class Worker:
    """One daemon thread. Python would wait at exit for an executor's, however long the runtime hangs."""

    def __init__(self, name: str) -> None:
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = queue.SimpleQueue()
        threading.Thread(target=self._work, name=f"raygrip {name}", daemon=True).start()

    def submit(self, function: Callable[[], T], job: Future[T]) -> None:
        """The caller keeps the future first, so that Ctrl-C cannot lose track of a running job."""
        self._jobs.put((function, job))

    def close(self) -> None:
        self._jobs.put(None)

    def _work(self) -> None:
        while item := self._jobs.get():
            function, job = item
            try:
                job.set_result(function())
            except BaseException as error:
                job.set_exception(error)


def ends(job: Future[Any] | None, seconds: float) -> bool:
    """Whether the job is over within that time."""
    if job is None:
        return True
    try:
        job.exception(max(seconds, 0))  # which waits, at a fraction of the cost of `futures.wait`
    except TimeoutError:
        return False
    return True
