"""The headset as a device, which outlives its sessions and its runtime."""

from __future__ import annotations

import contextlib
import logging
import math
import sys
import time
from collections.abc import Iterator
from concurrent.futures import Future

from raygrip.feel import Feel
from raygrip.frozen import altered

from ..device import Context, Device, NoHeadsetError, Paint
from ..gl.keys import WindowKeys
from ..gl.offscreen import open_offscreen
from ..input import Input, Side
from ..options import HeadsetOptions
from .api import CallError, Result
from .connection import EXIT_SECONDS, IDLE_SLEEP, Connection
from .instance import EGL, Instance, NoRuntimeError, UnpluggedError
from .mirror import Mirror
from .quiet import quiet_stderr
from .reader import Edges, Sample
from .session import Blend, State
from .watchdog import Watchdog, bound_exit
from .worker import Worker, ends

RETRY_SECONDS = 1.0
UNWORN_SECONDS = 5.0
REPEAT_SECONDS = 30.0
_QUIET_SECONDS = 0.2
_MOST_LOSS_SECONDS = 30.0

_SESSION_LOSSES = (Result.ERROR_SESSION_LOST, Result.ERROR_SESSION_NOT_RUNNING)
_RUNTIME_LOSSES = (Result.ERROR_INSTANCE_LOST, Result.ERROR_RUNTIME_FAILURE)

_log = logging.getLogger("raygrip")


class Headset(Device):
    """With `draws` false it only tracks."""

    def __init__(self, title: str, options: HeadsetOptions, *, draws: bool = True) -> None:
        self._title, self._options, self.draws = title, options, draws
        self._instance: Instance | None = None
        self.connection: Connection | None = None
        self._mirror: Mirror | None = None
        self._offscreen: Context | None = None
        self._search: Future[Instance] | None = None
        self._edges = Edges()
        self._said: dict[str, float] = {}
        self._retry_at = self._sample_at = 0.0
        self._present = self._expecting_focus = True
        self._first_poll: float | None = None
        self._time_ns = 0
        self._hung = False
        self._watchdog, self._worker = Watchdog(), Worker("headset")
        try:
            self._open()
        except BaseException:
            self.close()
            raise
        self._opened = time.perf_counter_ns()

    def poll(self, feel: Feel) -> Input:
        if not self.draws:
            self._keep_rate()
        if self._mirror and self._mirror.handle_events():
            self.finished = True
        sample = self._sample()
        self._time_ns = max(self._time_ns, sample.host_time_ns - self._opened)
        left, right = self._edges.hands(sample, feel)
        given = altered(
            sample.input,
            time_ns=self._time_ns,
            host_time_ns=self._opened + self._time_ns,
            left=left,
            right=right,
            typed=self.keys.take() if self.keys else (),
        )
        self._notice_unworn(given)
        return given

    def draw(self, paint: Paint) -> None:
        if self.connection:
            with self._surviving_loss():
                self.connection.draw(paint)

    def vibrate(self, side: Side, amplitude: float, seconds: float) -> None:
        if self.connection:
            with self._surviving_loss():
                self.connection.vibrate(side, amplitude, seconds)

    def close(self) -> None:
        with contextlib.ExitStack() as last:
            for close in (self._watchdog.close, self._worker.close, self._close_contexts):
                last.callback(close)
            last.enter_context(self._watchdog.closing())
            last.callback(self._close_instance)
            last.callback(self._close_session)
            if self.connection:
                self.connection.wind_down()

    def _context(self) -> Context:
        if self._mirror is None and self._offscreen is None:
            self._offscreen = open_offscreen()
        context = self._offscreen or (self._mirror and self._mirror.context)
        assert context
        return context

    def _open(self) -> None:
        deadline = time.monotonic() + self._options.timeout
        while True:
            try:
                with quiet_stderr():
                    instance = self._find()  # before the window, so that none flashes up in vain
                self._connect(instance)
                return
            except UnpluggedError as why:
                if time.monotonic() >= deadline:
                    raise
                self._say(f"waiting for a headset (Ctrl-C ends the wait). {why}", math.inf)
                time.sleep(min(RETRY_SECONDS, max(0.0, deadline - time.monotonic())))
            except CallError as error:
                runtime = self._instance.runtime if self._instance else "the runtime"
                raise NoHeadsetError(f"{error} Restart {runtime}.") from None

    def _find(self) -> Instance:
        if self._instance is None:
            self._instance = Instance(self._title, draws=self.draws, eye_gaze=self._options.eye_gaze)
        self._instance.find_headset()
        return self._instance

    def _connect(self, instance: Instance) -> None:
        if self._mirror is None and not instance.headless:
            visible = self.draws and self._options.mirror
            self._mirror = Mirror(self._title, visible=visible, takes_egl=EGL in instance.extensions)
            self.keys = WindowKeys(self._mirror.window) if self._mirror.window else None
        self.connection = Connection(instance, self._worker, self._mirror, self._options, self.draws)
        if self.draws and self._options.passthrough and self.connection.session.blend_mode == Blend.OPAQUE:
            self._say(f"{instance.runtime} offers no passthrough by blend mode, so the sky stays.", math.inf)

    def _sample(self) -> Sample:
        with self._surviving_loss():
            if self.connection is None:
                self._reconnect()
            if connection := self.connection:
                sample = connection.poll()
                self.finished |= connection.session.state == State.EXITING
                self._present = connection.session.present
                if sample is not None:
                    return sample
                if connection.stalled:
                    self._say("the OpenXR runtime does not answer. The app goes on without input.")
        if self.draws:
            time.sleep(IDLE_SLEEP)
        connected = self.connection is not None and not self.connection.stalled
        return Sample(Input(present=self._present, connected=connected), {}, time.perf_counter_ns())

    def _keep_rate(self) -> None:
        """Frames keep to a grid, so that the rate is exact. Those that were missed are not made up for."""
        period, now = 1 / self._options.tracking_hz, time.perf_counter()
        self._sample_at += period
        if self._sample_at < now - period:
            self._sample_at = now
        time.sleep(max(0.0, self._sample_at - now))

    def _notice_unworn(self, given: Input) -> None:
        if self._first_poll is None:
            self._first_poll = given.time
        if self._expecting_focus and (given.focused or given.time > self._first_poll + UNWORN_SECONDS):
            self._expecting_focus = False
            if given.connected and not given.focused:
                self._say("the headset sends no input yet. It probably needs to be worn.")

    def _say(self, message: str, repeat_after: float = REPEAT_SECONDS) -> None:
        """A message comes again only after its cause has been gone for a while."""
        last, self._said[message] = self._said.get(message), time.monotonic()
        if last is None or self._said[message] - last > repeat_after:
            _log.warning("raygrip: %s", message)

    @contextlib.contextmanager
    def _surviving_loss(self) -> Iterator[None]:
        outer = sys.exception()
        try:
            yield
        except CallError as error:
            # Ending a frame after Ctrl-C or the app's own exception may fail too, and must not hide that.
            first = error.__context__
            while isinstance(first, CallError):
                first = first.__context__
            if first is not None and first is not outer:
                raise first from first.__cause__
            if error.code not in (*_SESSION_LOSSES, *_RUNTIME_LOSSES):
                raise
            self._say("the headset was lost. The app goes on, and reconnects when it is back.")
            pause = RETRY_SECONDS
            if (connection := self.connection) and connection.session.loss_time:
                gone_ns = connection.clock.to_host(connection.session.loss_time) - time.perf_counter_ns()
                pause = max(pause, min(gone_ns / 1e9, _MOST_LOSS_SECONDS))
            with self._watchdog.closing(), quiet_stderr():
                self._close_session()
                if error.code in _RUNTIME_LOSSES:
                    self._close_instance()
            self._retry_at = time.monotonic() + pause
            if self._hung:
                raise NoHeadsetError("The OpenXR runtime hangs. Restart it, and then this app.") from None

    def _reconnect(self) -> None:
        """A runtime may take many seconds to start, and the scene must not stand still for that."""
        if self._search is None:
            if time.monotonic() < self._retry_at:
                return
            with quiet_stderr():
                self._search = Future()
                self._worker.submit(self._find, self._search)
                ends(self._search, _QUIET_SECONDS)
        if not self._search.done():
            return
        search, self._search = self._search, None
        try:
            self._connect(search.result())
        except (NoRuntimeError, UnpluggedError):
            pass
        except CallError:  # as from one that is still starting
            self._close_instance()
        self._retry_at = time.monotonic() + RETRY_SECONDS

    def _close_session(self) -> None:
        connection, self.connection = self.connection, None
        if connection and connection.settles():
            connection.close()
        elif connection:
            self._abandon()

    def _close_instance(self) -> None:
        if not self._hung and not ends(self._search, EXIT_SECONDS):
            self._abandon()
        instance, self._instance = self._instance, None
        if instance and not self._hung:
            closing: Future[None] = Future()
            self._worker.submit(instance.close, closing)  # SteamVR has hung here
            if not ends(closing, EXIT_SECONDS):
                self._abandon()

    def _abandon(self) -> None:
        self._hung = True
        self._say("the OpenXR runtime hangs, and is left as it is. Restart it.")
        bound_exit()

    def _close_contexts(self) -> None:
        """Last, and not at all under a session that may be alive: that crashes."""
        if self._mirror:
            (self._mirror.hide if self._hung else self._mirror.context.close)()
        if self._offscreen:
            self._offscreen.close()
