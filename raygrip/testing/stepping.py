"""The part of the Driver that runs the app: time, what can be seen of it, and faults."""

from __future__ import annotations

import math
from collections.abc import Callable
from os import PathLike
from typing import Self, get_args

from raygrip._base import checks, supervision
from raygrip.app import App
from raygrip.app.loop import Loop
from raygrip.audio import Playback
from raygrip.devices.scripted import ScriptedBody
from raygrip.ecs import Entity
from raygrip.ecs.errors import describe
from raygrip.loading import Loader
from raygrip.recording.tape import Tape
from raygrip.render.stats import DrawStats
from raygrip.scene import GlobalTransform, Vec3
from raygrip.scene.space import Space
from raygrip.scene.user_space import UserSpace
from raygrip.xr import Pulse, Side
from raygrip.xr.input import SIDES
from raygrip.xr.options import check_tracker_name

from . import targets
from .body import VirtualHand, VirtualHead
from .device import DrawingLevel, DriverDevice, Tremor
from .naming import texts_of
from .targets import DriverError
from .traces.journal import Journal


class Stepping:
    __slots__ = ("_device", "_loop", "_scopes", "app", "head", "left", "right")

    def __init__(
        self,
        app: App,
        *,
        rate_hz: float = 90.0,
        replay: str | PathLike[str] | None = None,
        drawing: DrawingLevel = "none",
    ) -> None:
        if not isinstance(app, App):
            raise TypeError(f"A Driver needs an App, not {app!r}. Call the function that builds it.")
        checks.one_of(drawing, get_args(DrawingLevel), "drawing")
        self.app = app
        self._scopes: targets.Path = ()
        self._loop = app.world.resource(Loop)
        tape = None if replay is None else Tape(replay)
        self._device = DriverDevice(checks.number(rate_hz, "rate_hz", 4, 10_000), tape, drawing)
        self._device.on_stage = self._loop.options.space == "stage"
        if self._loop.device is not None:
            raise DriverError("The app is running already. Close it first, or build another.")
        if supervision.current:
            self._device.journal = Journal(app, supervision.current.traced)
        with self._loop.working():
            self._loop.open(self._device)
        self.head = VirtualHead(self._device.head, app.origin)
        self.left = VirtualHand(self._device.hands["left"], app.origin)
        self.right = VirtualHand(self._device.hands["right"], app.origin)
        try:
            self.step()
        except BaseException as error:
            self.__exit__(type(error))
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._scopes:  # the block of a `within` ends, and the test goes on
            return
        if exception and exception[0] and self._device.journal:
            self._device.journal.before_closing(exception[0])
        self.close()

    def close(self) -> None:
        """Close the app."""
        if self._loop.device is self._device:
            if self._device.journal:
                self._device.journal.before_closing()
            self.app.close()

    @property
    def pulses(self) -> list[Pulse]:
        """Every haptic pulse that was sent so far. The list may be cleared."""
        return self._device.pulses

    @property
    def sounds(self) -> list[Playback]:
        """Every sound that was played so far. The list may be cleared."""
        return self._device.sounds

    @property
    def draw_stats(self) -> DrawStats:
        """What the last frame drew. It needs `drawing="opengl"`, or "lists" for `instances` alone."""
        if self._device.drawing == "none":
            raise DriverError('This Driver draws nothing. Make it with drawing="opengl".')
        return self._device.draw_stats

    def texts(self) -> list[str]:
        """Return the texts on all panels, except those that are hidden or scrolled out of view."""
        return [
            text for node in targets.shown_nodes(self.app.world, self._scope()) for text in texts_of(node)
        ]

    def step(self, frames: int = 1) -> None:
        """Run this many frames."""
        for _ in range(checks.count(frames, "frames")):
            self._check_open()
            self.app.world.resource(Loader).jobs.finish()
            self.app.step()

    def wait(self, seconds: float) -> None:
        """Run frames until at least this many seconds have passed on the app's clock."""
        end = self.app.input.time + checks.number(seconds, "seconds", low=0) - 1e-8
        while self.app.input.time < end:
            self.step()

    def wait_until(self, condition: Callable[[], object] | str, *, timeout: float = 10.0) -> None:
        """Run frames until a function returns true or a text is shown. `timeout` is on the app's clock."""
        if not isinstance(condition, str):
            checks.takes(condition, "What is waited for")
        end = self.app.input.time + checks.number(timeout, "timeout", low=0) - 1e-8
        while not (condition in self._texts_so_far() if isinstance(condition, str) else condition()):
            if self.app.input.time >= end:
                what = repr(condition) if isinstance(condition, str) else describe(condition)
                raise DriverError(f"After {timeout:g} s, {what} has not come. What is shown: {self.texts()}.")
            self.step()

    @property
    def replaying(self) -> bool:
        """Whether the frames still come from the recording. After it, the virtual hands take over."""
        return self._device.replaying

    def play(self, *, real_time: bool = False) -> None:
        """Run to the end of the recording: as fast as possible, or at the pace at which it was made."""
        if self._device.tape is None:
            raise DriverError("There is no recording to play. Start with Driver(app, replay=path).")
        self._device.real_time = real_time
        while self.replaying:
            self.step()

    @property
    def focused(self) -> bool:
        """Whether the app has the input focus. Set this to false to simulate the runtime's own menu."""
        return self._device.focused

    @focused.setter
    def focused(self, focused: bool) -> None:
        self._device.focused = bool(focused)

    @property
    def present(self) -> bool:
        """Whether the headset is worn. When it comes off, many runtimes also take the focus away."""
        return self._device.present

    @present.setter
    def present(self, present: bool) -> None:
        self._device.present = bool(present)

    def tremble(self, rms_deg: float = 0.1, *, seed: int = 0) -> None:
        """Make both controllers shake from now on, at 6 to 12 Hz and by this much in yaw and in pitch."""
        size = checks.number(rms_deg, "rms_deg", 0, 45)
        self._device.tremor = Tremor(size, seed) if size else None

    def dip(self, angle_deg: float = 1.5) -> None:
        """Make a controller tip down as its trigger is pulled. A pull and a release then take 0.1 s each."""
        self._device.dip_deg = checks.number(angle_deg, "angle_deg", -45, 45)

    def tracker(self, name: str) -> VirtualHead:
        """Return a tracker, which is moved like the head. The first call connects it, at (0, 1, 0)."""
        check_tracker_name(name)
        self._check_live()
        return VirtualHead(
            self._device.trackers.setdefault(name, ScriptedBody(Vec3(0, 1, 0))), self.app.origin
        )

    def recenter(self, *, offset_known: bool = True) -> None:
        """Recentre as the runtime's menu does: tracking space moves under the head, and every pose jumps.

        Nothing moves in an app with `HeadsetOptions(space="stage")`.
        """
        self._check_live()
        self._device.recenter(bool(offset_known))
        self.step()

    def stall(self, seconds: float) -> None:
        """Run one frame that is this much longer than the others."""
        self._check_live()
        self._device.delay_ns += round(checks.number(seconds, "seconds", low=0) * 1e9)
        self.step()

    def _scope(self) -> Entity | None:
        return targets.scope_of(self.app.world, self._scopes)

    def _texts_so_far(self) -> list[str]:
        try:
            return self.texts()
        except DriverError:  # what they are to be within has yet to come
            return []

    def _tracking(self) -> Space:
        return self.app.world.resource(UserSpace).tracking()

    def _to_tracking(self, point: Vec3) -> Vec3:
        """What an action keeps over several frames is in tracking space, as the user may be riding."""
        return self.app.origin.entity[GlobalTransform].to_local(point)

    def _to_world(self, place: Vec3) -> Vec3:
        return self.app.origin.entity[GlobalTransform].to_world(place)

    def _frames_in(self, seconds: float) -> int:
        return max(1, math.ceil(checks.number(seconds, "seconds", low=0) * self._device.rate_hz - 1e-6))

    def _check_open(self) -> None:
        if self._loop.device is not self._device:
            raise DriverError("The app was closed. Make a new Driver to run it again.")

    def _check_live(self) -> None:
        if self.replaying:
            raise DriverError("The input still comes from the recording. Call play() first.")

    def _hand(self, side: Side) -> VirtualHand:
        checks.one_of(side, SIDES, "side")
        self._check_live()
        return self.left if side == "left" else self.right
