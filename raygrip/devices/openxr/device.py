"""The headset as a device, which outlives its sessions and its runtime."""

from __future__ import annotations

import contextlib
import functools
import logging
import math
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future

from raygrip._base import interrupts
from raygrip._base.frozen import altered
from raygrip.ecs import World
from raygrip.feel import Feel
from raygrip.xr.device import Device, NoHeadsetError, Output
from raygrip.xr.input import Input
from raygrip.xr.keyboard import share_clipboard
from raygrip.xr.options import HeadsetOptions

from ..display import Display, Paint, View
from ..gl.cards import sharing_advice
from ..gl.current import kept_context
from ..gl.keys import WindowKeys
from .api import CallError, Result
from .connection import EXIT_SECONDS, IDLE_SLEEP, Connection
from .failures import BRIEF_SECONDS, Losses
from .instance import EGL, Instance, NoRuntimeError, UnpluggedError
from .mirror import Mirror
from .quiet import quiet_stderr
from .reader import ButtonEdges, Sample
from .session import Blend, Space, State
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

    reusable = True

    def __init__(self, title: str, options: HeadsetOptions, *, draws: bool = True) -> None:
        self._title, self._options, self.draws = title, options, draws
        self._instance: Instance | None = None
        self.connection: Connection | None = None
        self._mirror: Mirror | None = None
        self._keys: WindowKeys | None = None
        self._search: Future[Instance] | None = None
        self._edges = ButtonEdges()
        self._losses = Losses()
        self.last_error: CallError | None = None
        self.said: dict[str, float] = {}
        """Each message to the user, and when its cause was last seen."""
        self._retry_at = self._sample_at = 0.0
        self._present = self._expecting_focus = True
        self._first_poll: float | None = None
        self._time_ns = 0
        self._hung = False
        self._watchdog, self._worker = Watchdog(), Worker("headset")
        try:
            with kept_context():
                self._wait_and_connect()
        except BaseException:
            self.close()
            raise
        self._opened = time.perf_counter_ns()

    @property
    def card(self) -> str:
        """The graphics card of the context that is lent to the runtime, if there is one."""
        return self._mirror.card if self._mirror else ""

    def open(self, world: World) -> None:
        world.insert_resource(Display(self.draw, self._mirror.context if self._mirror else None))
        share_clipboard(world, self._keys)
        if self._mirror:
            self._mirror.world = world

    def poll(self, feel: Feel) -> Input:
        skipped = 0 if self.draws else self._keep_rate()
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
            mouse=self._mirror.read_mouse(sample.input.head, feel) if self._mirror else sample.input.mouse,
            typed=self._keys.take() if self._keys else (),
            missed_frames=sample.input.missed_frames + skipped,
        )
        self._notice_unworn(given)
        return given

    def draw(self, paint: Paint) -> None:
        painted = False

        def paint_eyes(views: Sequence[View]) -> None:
            nonlocal painted
            painted = True
            paint(views)

        if self.connection:
            with self._surviving_loss():
                self.connection.draw(paint_eyes)
        if self._mirror and not painted:
            with kept_context():
                self._mirror.draw_alone(paint)

    def send(self, output: Output) -> None:
        if self.connection and output.pulses:
            with self._surviving_loss():
                for pulse in output.pulses:
                    self.connection.vibrate(pulse.side, pulse.amplitude, pulse.seconds)

    def close(self) -> None:
        with kept_context(), contextlib.ExitStack() as last:
            for close in (self._watchdog.close, self._worker.close, self._close_context):
                last.callback(close)
            last.enter_context(self._watchdog.closing())
            last.callback(self._close_instance)
            self._end_session()

    def _wait_and_connect(self) -> None:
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
                raise self._with_cure(error) from None

    def _find(self) -> Instance:
        if self._instance is None:
            self._instance = Instance(self._title, self._options, draws=self.draws)
        self._instance.find_headset()
        return self._instance

    def _connect(self, instance: Instance) -> None:
        if self._mirror is None and not instance.headless:
            visible = self.draws and self._options.mirror
            self._mirror = Mirror(self._title, visible=visible, takes_egl=EGL in instance.extensions)
            if window := self._mirror.window:
                self._keys, window.before_loss = WindowKeys(window), self._end_session
        say = functools.partial(self._say, repeat_after=math.inf)
        self.connection = Connection(instance, self._worker, self._mirror, self._options, self.draws, say)
        if self.draws and self._options.passthrough and self.connection.session.blend_mode == Blend.OPAQUE:
            say(f"{instance.runtime} offers no passthrough by blend mode, so the sky stays.")
        if self._options.space == "stage" and self.connection.session.space_type != Space.STAGE:
            say(f"{instance.runtime} offers no stage, so recentring will move the scene. Set up its room.")
        if self._options.eye_gaze and not instance.tracks_eyes:
            say(f"{instance.runtime} offers no eye gaze for this headset, so Input.gaze stays invalid.")

    def _with_cure(self, error: CallError, *, lasting: bool = False) -> NoHeadsetError:
        runtime = self._instance.runtime if self._instance else "the runtime"
        cause = f"{str(error).removesuffix('.')}, again and again." if lasting else str(error)
        if error.of_graphics and self.card:
            return NoHeadsetError(f"{cause} {sharing_advice(self.card)}")
        return NoHeadsetError(f"{cause} Restart {runtime}, and update it if that does not help.")

    def _sample(self) -> Sample:
        with self._surviving_loss():
            if self.connection is None:
                self._reconnect()
            if connection := self.connection:
                sample = connection.poll()
                self.finished |= connection.session.state == State.EXITING
                self._present = connection.session.present
                if sample is not None:
                    if not sample.input.connected:
                        self._say("the headset's input has frozen, and counts as lost. Check its connection.")
                    return sample
                if connection.stalled:
                    self._say("the OpenXR runtime does not answer. The app goes on without input.")
        if self.draws:
            time.sleep(IDLE_SLEEP)
        connected = self.connection is not None and not self.connection.stalled
        return Sample(
            Input(present=self._present, connected=connected, displayed=False), {}, time.perf_counter_ns()
        )

    def _keep_rate(self) -> int:
        """Frames keep to a grid, so that the rate is exact. Returns how many were missed, and left out."""
        period, now = 1 / self._options.tracking_hz, time.perf_counter()
        due = self._sample_at + period if self._sample_at else now
        missed = max(0, int((now - due) / period))
        self._sample_at = now if missed else due
        time.sleep(max(0.0, self._sample_at - now))
        return missed

    def _notice_unworn(self, given: Input) -> None:
        if self._first_poll is None:
            self._first_poll = given.time
        if self._expecting_focus and (given.focused or given.time > self._first_poll + UNWORN_SECONDS):
            self._expecting_focus = False
            if given.connected and not given.focused:
                self._say("the headset sends no input yet. It probably needs to be worn.")

    def _say(self, message: str, repeat_after: float = REPEAT_SECONDS) -> None:
        """A message comes again only after its cause has been gone for a while."""
        last, self.said[message] = self.said.get(message), time.monotonic()
        if last is None or self.said[message] - last > repeat_after:
            _log.warning("raygrip: %s", message)

    @contextlib.contextmanager
    def _surviving_loss(self) -> Iterator[None]:
        outer = sys.exception()
        with kept_context():
            try:
                yield
            except CallError as error:
                # Ending a frame after Ctrl-C or the app's own exception may fail too, and must not hide that.
                first = error.__context__
                while isinstance(first, CallError):
                    first = first.__context__
                if first is not None and first is not outer:
                    raise first from first.__cause__
                interrupts.deliver()  # the signal itself breaks off Monado's calls
                if error.code not in (*_SESSION_LOSSES, *_RUNTIME_LOSSES):
                    raise self._with_cure(error) from None
                self._lose(error)

    def _lose(self, error: CallError) -> None:
        pause, lasting, self.last_error = RETRY_SECONDS, False, error
        if connection := self.connection:
            if connection.session.loss_time:
                gone_ns = connection.clock.to_host(connection.session.loss_time) - time.perf_counter_ns()
                pause = max(pause, min(gone_ns / 1e9, _MOST_LOSS_SECONDS))
            seconds = time.monotonic() - connection.opened
            tried = connection.display.was_due or seconds < BRIEF_SECONDS
            lasting = self._losses.lasts(seconds=seconds, worked=connection.worked, tried=tried)
        if not lasting:
            self._say(f"the headset was lost. {error} The app goes on, and reconnects when it is back.")
        failure = self._with_cure(error, lasting=True)
        with self._watchdog.closing(), quiet_stderr():
            self._close_session()
            if error.code in _RUNTIME_LOSSES:
                self._close_instance()
        self._retry_at = time.monotonic() + pause
        if self._hung:
            raise NoHeadsetError("The OpenXR runtime hangs. Restart it, and then this app.") from None
        if lasting:
            raise failure from None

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
        except CallError as error:  # as from one that is still starting
            failure = self._with_cure(error, lasting=True)
            self._close_instance()
            if search.exception() is None and self._losses.lasts(seconds=0):
                raise failure from None
        finally:
            self._retry_at = time.monotonic() + RETRY_SECONDS

    def _end_session(self) -> None:
        with kept_context():
            try:
                if self.connection:
                    self.connection.wind_down()
            finally:
                self._close_session()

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

    def _close_context(self) -> None:
        """Last, and not at all under a session that may be alive: that crashes."""
        if self._mirror:
            (self._mirror.hide if self._hung else self._mirror.context.close)()
