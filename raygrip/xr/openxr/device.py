"""The headset as a device, with a window that mirrors one eye."""

from __future__ import annotations

import contextlib
import logging
import time
from collections.abc import Iterator
from dataclasses import replace

from raygrip.feel import Feel

from ..buttons import ButtonTracker
from ..device import Context, Device, DeviceError, NoHeadsetError, Paint, View
from ..gl.window import Window
from ..input import SIDES, Hand, Input, Side
from ..keyboard import WindowKeys
from .actions import Actions
from .api import CallError, Result
from .instance import Instance
from .reader import Edges, Reader, Sample
from .session import Session, State

MIRROR_SIZE = (960, 540)
IDLE_SLEEP = 0.01
RETRY_SECONDS = 1.0
EXIT_SECONDS = 2.0
UNWORN_SECONDS = 5.0

_log = logging.getLogger("raygrip")


class _Connection:
    """All that dies with the runtime. The window and its context outlive it."""

    def __init__(self, instance: Instance, window: Window) -> None:
        from . import graphics
        from .stereo import Stereo

        self._window = window
        with contextlib.ExitStack() as opened:
            opened.callback(instance.close)
            window.make_current()
            instance.find_headset()
            graphics.check_version(instance)
            self.session = Session(instance, graphics.current_binding())
            opened.callback(self.session.close)
            self.actions = Actions(instance, self.session)
            self.reader = Reader(instance, self.session, self.actions)
            self.stereo = Stereo(instance, self.session, self.rebind)
            opened.callback(self.stereo.close)
            self.close = opened.pop_all().close

    def rebind(self) -> None:
        """Runtimes may leave another context current, and errors that PyOpenGL would blame on us."""
        from OpenGL import GL

        self._window.make_current()
        for _ in range(16):
            if GL.glGetError() == GL.GL_NO_ERROR:
                break


class Headset(Device):
    def __init__(self, title: str) -> None:
        self._title = title
        with contextlib.ExitStack() as opened:
            instance = Instance(title)  # first, so that no window flashes up where there is no headset
            try:
                self._window = Window(title, MIRROR_SIZE, vsync=False)  # the headset alone sets the pace
            except BaseException:
                instance.close()
                raise
            opened.callback(self._window.close)
            try:
                self._connection: _Connection | None = _Connection(instance, self._window)
            except CallError as error:
                raise NoHeadsetError(f"{error} Restart {instance.runtime}.") from None
            opened.pop_all()
        self.keys: WindowKeys = WindowKeys(self._window)
        self._buttons = {(side, name): ButtonTracker() for side in SIDES for name in ("trigger", "squeeze")}
        self._edges = Edges()
        self._opened = time.perf_counter_ns()
        self._time_ns = 0
        self._clock_offset: int | None = None  # from the runtime's clock to ours
        self._retry_at = 0.0
        self._expecting_focus = True
        self._first_poll: float | None = None  # long after the opening, where kernels had to compile

    def poll(self, feel: Feel) -> Input:
        self._window.glfw.poll_events()
        self.finished |= self._window.close_requested
        if self._connection is None:
            self._reconnect()
        given = None
        if connection := self._connection:
            with self._surviving_loss():
                given = self._read(connection, feel)
        if given is None:
            time.sleep(IDLE_SLEEP)
            self._time_ns = max(self._time_ns, time.perf_counter_ns() - self._opened)
            given = Input(self._time_ns, False, Input().head, *self._edges.hands(Sample(Input()), feel))
        if self._first_poll is None:
            self._first_poll = given.time
        if self._expecting_focus and (given.focused or given.time > self._first_poll + UNWORN_SECONDS):
            self._expecting_focus = False
            if not given.focused:
                _log.warning("raygrip: the headset sends no input yet. It probably needs to be worn.")
        typed = self.keys.take()
        return replace(given, typed=typed) if typed else given

    def draw(self, paint: Paint) -> None:
        connection, mirror_size = self._connection, self._window.size
        if connection is None:
            return
        from ..gl.target import copy_to_window

        def paint_and_mirror(views: list[View]) -> None:
            paint(views)
            if all(mirror_size):
                copy_to_window(views[0], mirror_size)

        with self._surviving_loss():
            layer = None
            self._window.make_current()  # the app may have used another, and runtimes work in ours
            try:
                connection.session.begin_frame()
                if connection.session.should_render:
                    layer = connection.stereo.draw(paint_and_mirror)
            finally:
                connection.session.end_frame(layer)
            connection.rebind()
            if layer is not None and all(mirror_size):
                self._window.swap()

    def vibrate(self, side: Side, amplitude: float, seconds: float) -> None:
        if self._connection is not None and self._connection.session.state == State.FOCUSED:
            with self._surviving_loss():
                self._connection.actions.vibrate(side, amplitude, seconds)

    def close(self) -> None:
        try:
            if self._connection is not None:
                with contextlib.suppress(CallError):
                    self._wind_down(self._connection.session)
        finally:
            self._disconnect()
            self._window.close()  # last, as ending glfw under a live session crashes

    def _context(self) -> Context:
        return self._window

    def _read(self, connection: _Connection, feel: Feel) -> Input | None:
        session, actions = connection.session, connection.actions
        session.end_frame()  # one that was left open, as by an exception
        session.handle_events()
        session.transition()
        self.finished |= session.state == State.EXITING
        if not session.running:
            return None
        session.wait_frame()
        if self._clock_offset is None:
            self._clock_offset = time.perf_counter_ns() - self._opened - session.display_time
        self._time_ns = max(self._time_ns, session.display_time + self._clock_offset)
        session.sample_at(session.display_time)
        sample = connection.reader.read()
        left, right = self._edges.hands(sample, feel)
        return replace(sample.input, time_ns=self._time_ns, left=left, right=right)

    @contextlib.contextmanager
    def _surviving_loss(self) -> Iterator[None]:
        try:
            yield
        except CallError as error:
            if error.code not in (Result.ERROR_SESSION_LOST, Result.ERROR_INSTANCE_LOST):
                raise
            _log.warning("raygrip: the headset was lost. The app goes on, and reconnects when it is back.")
            self._disconnect()

    def _disconnect(self) -> None:
        connection, self._connection, self._clock_offset = self._connection, None, None
        self._retry_at = time.monotonic() + RETRY_SECONDS
        if connection is not None:
            connection.close()

    def _reconnect(self) -> None:
        if time.monotonic() >= self._retry_at:
            with contextlib.suppress(DeviceError):
                self._connection = _Connection(Instance(self._title), self._window)
            self._retry_at = time.monotonic() + RETRY_SECONDS

    def _wind_down(self, session: Session) -> None:
        """Runtimes want frames until they agree to stop."""
        session.end_frame()
        if not session.running:
            return
        session.request_exit()
        deadline = time.monotonic() + EXIT_SECONDS
        while session.state != State.EXITING and time.monotonic() < deadline:
            session.handle_events()
            session.transition()
            if session.running:
                session.wait_frame()
                session.end_frame()
            else:
                time.sleep(IDLE_SLEEP)
