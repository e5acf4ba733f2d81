"""Work that runs on another thread, and ends on the main loop."""

from __future__ import annotations

import logging
import math
import threading
import time
import weakref
from collections.abc import Callable, Generator
from concurrent.futures import CancelledError
from typing import Any, Generic, TypeAlias, TypeVar

from raygrip.ecs import Close, First, World, group
from raygrip.ecs.life import Closed, Draw
from raygrip.ecs.ownership import ownership_of
from raygrip.ecs.timing import DRAWING

T = TypeVar("T")

Report: TypeAlias = Callable[[float], None]
"""Takes the progress so far, and raises if the job is cancelled."""
Ending: TypeAlias = Generator[Callable[[], bool] | None, None, T]
"""What is left for the main loop, which may go on to the next frame at each `yield`.

If it yields a test, it rests while that holds, unless somebody needs its result at once.
"""

SECONDS_PER_FRAME = 0.002
RIGHT_OF_WAY = 0.008
"""Work pauses for a frame, but only until that has run for so long. Taking turns slows both severalfold."""
THREADS = 2
"""More would only take the GIL from frames."""

_log = logging.getLogger("raygrip")


class Job(Generic[T]):
    """A task that runs in the background, as returned by `app.load_async` and `app.prepare`.

    Check `done` and then call `result()`, or `await` the job. Closing the app cancels the job, and so does
    cancelling the script or task that awaits it. If the job fails and nothing has asked for its result one
    frame later, the error is logged.

    ```python
    job = app.prepare(rg.PointCloud(np.random.default_rng(0).random((1000, 3))))
    app.spawn(job.result())
    ```
    """

    def __init__(self, jobs: Jobs, title: str) -> None:
        self._jobs, self._title = jobs, title
        self._progress = 0.0
        self._worked, self._ended = threading.Event(), threading.Event()
        self._ending: Ending[T] | None = None
        self._rests: Callable[[], bool] | None = None
        self._value: T
        self._error: Exception | None = None
        self._cancelled = self._advancing = False
        self._complaint: weakref.finalize[..., Job[T]] | None = None

    @property
    def progress(self) -> float:
        """The progress from 0 to 1. It never decreases, and is 1 once the job has succeeded."""
        return self._progress

    @property
    def done(self) -> bool:
        """Whether the job has succeeded, failed or been cancelled."""
        return self._ended.is_set()

    def result(self) -> T:
        """Return the job's result, or raise its error. This blocks until the job is done."""
        if not self.done and self._jobs.on_loop():
            if self._advancing:
                raise RuntimeError(f"{self._title} is still spawning. Ask for its result in a later frame.")
            _wait(self._worked)
            self._advance(math.inf)
        _wait(self._ended)
        if self._complaint is not None:
            self._complaint.detach()
        if self._cancelled:
            raise CancelledError(f"{self._title} was cancelled.")
        if self._error is not None:
            raise self._error
        return self._value

    def cancel(self) -> None:
        """Cancel the job, unless it is done. Nothing is spawned, and `result()` raises `CancelledError`."""
        if not self.done:
            self._cancelled = True
            self._ended.set()
            if self._jobs.on_loop():
                self._advance(math.inf)

    def __await__(self) -> Generator[None, None, T]:
        import asyncio

        try:
            while not self.done:
                yield
                if self._jobs.on_loop():  # under asyncio there may be no frames to end it
                    self._advance(time.perf_counter())
        except asyncio.CancelledError:
            self.cancel()
            raise
        try:
            return self.result()
        except CancelledError as error:  # which scripts and asyncio would take for a failure
            raise asyncio.CancelledError(*error.args) from None

    def __repr__(self) -> str:
        ended = "cancelled" if self._cancelled else "failed" if self._error else "done"
        return f"<Job: {self._title}, {ended if self.done else format(self._progress, '.0%')}>"

    def _report(self, progress: float) -> None:
        self._jobs.give_way()
        if self._cancelled:
            raise CancelledError
        self._progress = max(self._progress, min(progress, 0.99))

    def _work(self, work: Callable[[Report], Ending[T]]) -> None:
        try:
            with self._jobs.turns:
                self._report(0)
                self._ending = work(self._report)
        except Exception as error:
            self._fail(error)
        finally:
            self._worked.set()

    def _advance(self, deadline: float) -> None:
        """Go on with the main loop's part, by one step at least unless it rests."""
        if self._ending is None or self._advancing:
            return
        self._advancing = True
        try:
            while not self._cancelled:
                if self._rests is not None and deadline < math.inf and self._rests():
                    return
                self._rests = next(self._ending)
                if time.perf_counter() >= deadline:
                    return
            self._ending.close()
        except StopIteration as stop:
            self._value, self._progress = stop.value, 1.0
            self._ended.set()
        except Exception as error:
            self._fail(error)
        finally:
            self._advancing = False
        self._ending = None

    def _fail(self, error: Exception) -> None:
        if not self._cancelled:
            self._error = error
            # A finalizer, so that it is logged at exit if no frame comes to do so.
            self._complaint = weakref.finalize(self, _log.error, "raygrip: %s failed: %s", self._title, error)
            self._ended.set()


def _wait(event: threading.Event) -> None:
    while not event.wait(0.1):  # on Windows, a wait without a timeout ignores Ctrl+C
        pass


class Jobs:
    """The jobs of a world, which end at the start of its frames."""

    def __init__(self, world: World) -> None:
        self.turns = threading.Semaphore(THREADS)
        self._running: list[Job[Any]] = []
        self._failed: list[weakref.finalize[..., Any]] = []
        self._loop_thread = threading.get_ident()
        self._ownership = ownership_of(world)
        self._frame_over, self._frame_began = threading.Event(), -math.inf
        world.add_systems(First, self._end_jobs)
        world.add_systems(Draw, group(self._end_frame).after(DRAWING))
        for label in (Close, Closed):
            world.add_systems(label, self._cancel_all)

    def on_loop(self) -> bool:
        """Whether this is the thread that runs frames, or while the app is closed, the last that did."""
        return threading.get_ident() == (self._ownership.thread or self._loop_thread)

    def start(self, title: str, work: Callable[[Report], Ending[T]]) -> Job[T]:
        """Call `work` on another thread, and then run what it returns on the main loop."""
        job = Job[T](self, title)
        self._running.append(job)
        threading.Thread(target=job._work, args=(work,), name=f"raygrip: {title}", daemon=True).start()
        return job

    def give_way(self) -> None:
        """On a job's thread, wait for the frame that is running."""
        if (left := self._frame_began + RIGHT_OF_WAY - time.perf_counter()) > 0:
            self._frame_over.wait(left)

    def finish(self) -> None:
        """Wait for them all, so that what happens in which frame does not depend on the machine."""
        if not self.on_loop():
            return
        for job in list(self._running):
            _wait(job._worked)
            job._advance(math.inf)

    def _cancel_all(self) -> None:
        for job in list(self._running):
            job.cancel()

    def _end_frame(self) -> None:
        if self._running:
            self._frame_over.set()

    def _end_jobs(self, world: World) -> None:
        self._loop_thread = threading.get_ident()
        while self._failed:
            self._failed.pop(0)()
        if not self._running:
            return
        self._frame_over.clear()
        self._frame_began = time.perf_counter()
        deadline = self._frame_began + SECONDS_PER_FRAME
        for job in list(self._running):
            worked = job._worked.is_set()
            job._advance(deadline)
            if worked and job.done:
                self._running.remove(job)
                if job._complaint is not None:
                    self._failed.append(job._complaint)
            if time.perf_counter() >= deadline:
                break
