"""All that dies with a session, and the order in which it is made, run and destroyed."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING

from ..device import Paint, View
from ..input import Side
from ..options import HeadsetOptions
from .actions import Actions
from .api import CallError
from .clock import Clock
from .instance import Instance
from .mirror import Mirror
from .reader import Reader, Sample
from .session import Session, State
from .worker import Worker, ends

if TYPE_CHECKING:
    from .stereo import Stereo

IDLE_SLEEP = 0.01
STALL_SECONDS = 1.0
EXIT_SECONDS = 2.0


class Connection:
    """Calls that may touch the OpenGL context are made on the app's thread, and the rest by a worker.

    The app's thread waits for the worker, but not for ever. It makes no call while the worker is busy.
    """

    def __init__(
        self, instance: Instance, worker: Worker, mirror: Mirror | None, options: HeadsetOptions, draws: bool
    ) -> None:
        self._worker, self._mirror = worker, mirror
        self._fetching: Future[Sample | None] | None = None
        self._pacing: Future[None] | None = None
        self._pacer: Worker | None = None
        self.stereo: Stereo | None = None
        self.stalled = False
        with contextlib.ExitStack() as opened:
            binding = None
            if mirror and not instance.headless:
                from . import graphics

                instance.api.rebind = mirror.rebind
                mirror.rebind()
                graphics.check_version(instance)
                binding = graphics.current_binding(instance)
            self.session = Session(instance, binding, options.passthrough)
            opened.callback(self.session.close)
            self.clock = Clock(instance)
            self.actions = Actions(instance, self.session)
            opened.callback(self.actions.close)
            self._reader = Reader(instance, self.session, self.actions)
            if draws:
                from . import stereo

                self.stereo = stereo.Stereo(instance, self.session, options.render_scale)
                opened.callback(self.stereo.close)
            elif not instance.headless:
                # Empty frames are awaited apart, so that the display does not set the rate of tracking.
                self._pacer = Worker("frames")
                opened.callback(self._pacer.close)
            self.close = opened.pop_all().close

    def poll(self) -> Sample | None:
        """The next input, or `None` if the session is not running or the runtime does not answer."""
        if self._fetching is None:
            self._advance()
            self._start(self._fetch)
        return self._collect(IDLE_SLEEP if self.stalled else STALL_SECONDS)

    def draw(self, paint: Paint) -> None:
        session, mirror = self.session, self._mirror
        if self.stereo is None or mirror is None or self._fetching is not None:
            return

        def paint_and_mirror(views: list[View]) -> None:
            paint(views)
            mirror.copy(views[0])

        layer = None
        try:
            session.begin_frame()
            if session.should_render:
                layer = self.stereo.draw(paint_and_mirror)
        finally:
            session.end_frame(layer)
        mirror.show()

    def vibrate(self, side: Side, amplitude: float, seconds: float) -> None:
        if self._fetching is None and self.session.running:  # the runtime drops those that lack focus
            self.actions.vibrate(side, amplitude, seconds)

    def wind_down(self) -> None:
        """Ask to exit, and give the runtime the frames that it wants until it agrees or time is up."""
        session, asked, deadline = self.session, False, time.monotonic() + EXIT_SECONDS
        if self._fetching is None:
            self._start(self._drain)  # so that a runtime that hangs does so in the worker
        with contextlib.suppress(CallError):
            while True:
                self._collect(deadline - time.monotonic())
                if self._fetching is not None:
                    return
                self._advance()
                if session.state == State.EXITING or not (session.running or asked):
                    return
                if time.monotonic() > deadline:
                    return
                if not asked:
                    asked = True
                    session.request_exit()
                elif not (session.running and self.stereo):
                    time.sleep(IDLE_SLEEP)
                self._start(self._fetch)

    def settles(self) -> bool:
        """Whether the calls that are under way end soon. Nothing may be destroyed under them."""
        return ends(self._fetching, STALL_SECONDS) and ends(self._pacing, STALL_SECONDS)

    def _start(self, function: Callable[[], Sample | None]) -> None:
        self._fetching = Future()
        self._worker.submit(function, self._fetching)

    def _collect(self, seconds: float) -> Sample | None:
        job = self._fetching
        self.stalled = not ends(job, seconds)
        if job is None or self.stalled:
            return None
        self._fetching = None
        return job.result()

    def _advance(self) -> None:
        """The work of the app's thread between two fetches."""
        session = self.session
        if not ends(self._pacing, STALL_SECONDS if session.transition_due else 0):
            return
        if self._pacing is not None:
            paced, self._pacing = self._pacing, None
            paced.result()
        session.end_frame()  # an empty one, or one that an exception left open
        session.transition()
        if self._pacer and session.running:
            self._pacing = Future()
            self._pacer.submit(self._wait_frame, self._pacing)

    def _drain(self) -> None:
        self.session.handle_events()

    def _wait_frame(self) -> None:
        self.session.wait_frame()
        self.clock.note_frame(self.session.display_time, self.session.display_period)

    def _fetch(self) -> Sample | None:
        session = self.session
        if not session.handle_events():
            return None
        if self.stereo:
            self._wait_frame()
        when = session.display_time if self.stereo else self.clock.now()
        if when <= 0:  # which no call would accept
            return None
        session.sample_at(when)
        return self._reader.read(self.clock.to_host(when))
