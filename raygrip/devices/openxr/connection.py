"""All that dies with a session, and the order in which it is made, run and destroyed."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING

from raygrip._base.frozen import altered
from raygrip.xr.input import Side
from raygrip.xr.options import HeadsetOptions

from ..display import Paint, View
from .actions import Actions
from .api import CallError, Result
from .clock import Clock
from .display_rate import DisplayRate
from .failures import Extra, Say
from .instance import Instance
from .mirror import Mirror
from .reader import Reader, Sample
from .session import Session, State
from .stillness import Stillness
from .worker import Worker, ends

if TYPE_CHECKING:
    from .stereo import Stereo

IDLE_SLEEP = 0.01
STALL_SECONDS = 1.0
EXIT_SECONDS = 2.0
HEADLESS_PAUSE = 0.005
"""Between a headless session's frames, for which Monado does not wait."""
_LAYER_REFUSALS = (
    Result.ERROR_LAYER_INVALID,
    Result.ERROR_LAYER_LIMIT_EXCEEDED,
    Result.ERROR_POSE_INVALID,
    Result.ERROR_SWAPCHAIN_RECT_INVALID,
    Result.ERROR_VALIDATION_FAILURE,
)


class Connection:
    """Calls that may touch the OpenGL context are made on the app's thread, and the rest by a worker.

    The app's thread waits for the worker, but not for ever. It makes no call while the worker is busy.
    """

    def __init__(
        self,
        instance: Instance,
        worker: Worker,
        mirror: Mirror | None,
        options: HeadsetOptions,
        draws: bool,
        say: Say,
    ) -> None:
        self._worker, self._mirror, self._say = worker, mirror, say
        self.opened = time.monotonic()
        self._fetching: Future[Sample | None] | None = None
        self._pacing: Future[None] | None = None
        self._pacer: Worker | None = None
        self.stereo: Stereo | None = None
        self.stalled = False
        self._haptics = Extra("vibration", say)
        self._headless_frames = Extra("notice of recentring", say) if instance.headless else None
        self._stillness = Stillness(instance.headset)
        with contextlib.ExitStack() as opened:
            binding = None
            if mirror and not instance.headless:
                from . import graphics

                instance.api.rebind = mirror.context.make_current
                mirror.context.make_current()
                graphics.check_version(instance)
                binding = graphics.current_binding(instance)
            self.session = Session(instance, binding, options)
            opened.callback(self.session.close)
            self.clock = Clock(instance)
            self.actions = Actions(instance, self.session)
            opened.callback(self.actions.close)
            self._reader = Reader(instance, self.session, self.actions, self.clock, options, say)
            self.display = DisplayRate(instance, self.session, options.display_hz, say)
            if draws:
                from . import stereo

                self.stereo = stereo.Stereo(instance, self.session, options)
                opened.callback(self.stereo.close)
            else:
                # Empty frames are awaited apart, so that the display does not set the rate of tracking.
                # Even a headless session needs them: Virtual Desktop looks for a recentre only there.
                self._pacer = Worker("frames")
                opened.callback(self._pacer.close)
            self.close = opened.pop_all().close

    @property
    def worked(self) -> bool:
        """Whether it has shown a picture, or if it only tracks, given a sample."""
        return bool(self.display.shown if self.stereo else self.session.samples > 1)

    def poll(self) -> Sample | None:
        """The next input, or `None` if the session is not running or the runtime does not answer."""
        if self._fetching is None:
            self._advance()
            self._start(self._fetch)
        return self._collect(IDLE_SLEEP if self.stalled else STALL_SECONDS)

    def draw(self, paint: Paint) -> None:
        stereo, mirror = self.stereo, self._mirror
        if stereo is None or mirror is None or self._fetching is not None:
            return
        try:
            shown = self._submit(stereo, mirror, paint)
        except CallError as error:
            if stereo.layers.taken and error.code in _LAYER_REFUSALS:
                stereo.layers.give_up(str(error))
                stereo.layers.taken.clear()
                return
            # A runtime that has taken no picture yet may object to nothing but its depth.
            lost = error.code in (Result.ERROR_SESSION_LOST, Result.ERROR_INSTANCE_LOST)
            if lost or error.__context__ or self.display.shown or not stereo.depth_format:
                raise
            stereo.drop_depth(str(error))
            return
        if shown:
            self.display.note_shown()
            if stereo.depth_refusal:
                self._say(f"the app goes on without submitting depth. {stereo.depth_refusal}")
            if stereo.layers.refusal:
                self._say(f"panels with layer=True are drawn as usual from now on. {stereo.layers.refusal}")
        mirror.show()

    def vibrate(self, side: Side, amplitude: float, seconds: float) -> None:
        if self._fetching is None and self.session.running:  # the runtime drops those that lack focus
            self._haptics.call(self.actions.vibrate, side, amplitude, seconds)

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

    def _submit(self, stereo: Stereo, mirror: Mirror, paint: Paint) -> bool:
        """Returns whether the runtime took a picture."""
        from ..gl.target import take_errors

        def paint_and_mirror(views: list[View]) -> None:
            own = mirror.own_view(drawn=due)
            try:
                paint([*views, own] if own else views)
            finally:
                errors = take_errors()  # Virtual Desktop would fail its next call for one
            if errors:
                self._say(
                    f"drawing on {mirror.card} gave the OpenGL error {errors[0]:#06x}. Update its driver."
                )
            if due:
                mirror.copy(own or stereo.layers.whole or views[0])

        session, layers, due = self.session, [], mirror.is_due
        try:
            session.begin_frame()
            if session.should_render:
                layers = stereo.draw(paint_and_mirror, watched=due and not mirror.has_own_view)
        finally:
            shown = session.end_frame(layers)
        return shown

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
            self._pacer.submit(self._pace, self._pacing)

    def _drain(self) -> None:
        self.session.handle_events()

    def _wait_frame(self) -> None:
        self.session.wait_frame()
        self.clock.note_frame(self.session.display_time, self.session.display_period)

    def _pace(self) -> None:
        if self._headless_frames is None:
            self._wait_frame()
        else:
            self._headless_frames.call(self._run_empty_frame)
            time.sleep(HEADLESS_PAUSE)

    def _run_empty_frame(self) -> None:
        self.session.wait_frame()
        self.session.end_frame()

    def _fetch(self) -> Sample | None:
        session, display = self.session, self.display
        if not session.handle_events():
            display.note_pause()
            return None
        if self.stereo:
            self._wait_frame()
            session.handle_events()  # what happened during the wait belongs to this frame
        display.follow_rate()
        if self.stereo:
            display.note_wait()
        sample = self._read()
        if sample and session.recentres():  # some of the poses may have jumped already
            sample = self._read(again=True)
        if sample is None:
            return None
        sample = self._stillness.without_frozen(sample)
        given = altered(
            sample.input,
            display_hz=display.rate_hz,
            missed_frames=display.missed,
            displayed=bool(self.stereo and session.should_render),
        )
        return Sample(given, sample.values, sample.host_time_ns)

    def _read(self, again: bool = False) -> Sample | None:
        when = self.session.display_time if self.stereo else self.clock.now()
        if when <= 0:  # which no call would accept
            return None
        self.session.sample_at(when, again=again)
        return self._reader.read()
