"""The Driver's device: a script with faults on demand, after a recording if there is one."""

from __future__ import annotations

import contextlib
import math
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np

from raygrip._base import supervision
from raygrip.app.warmup import warm_up
from raygrip.audio import Audio, Playback
from raygrip.audio.outlet import PlayLog
from raygrip.devices.display import DESKTOP_SIZE, EYES, Display, Fov, Paint, View, frames_missed
from raygrip.devices.gl.current import Context, kept_context
from raygrip.devices.scripted import ScriptedDevice
from raygrip.ecs import World
from raygrip.feel import Feel
from raygrip.recording.tape import Tape
from raygrip.render.plugin import Rendering
from raygrip.render.stats import DrawStats
from raygrip.scene import Quat, Transform, Vec3
from raygrip.scene.space import WORLD, Space
from raygrip.xr import ButtonTracker, Hand, Input, Mouse, Origin, Output, Pose
from raygrip.xr.window import pixel_deg

if TYPE_CHECKING:
    from raygrip.devices.gl.target import Target

    from .monitor import Monitor
    from .traces.journal import Journal

TREMOR_HZ = 6.0, 12.0
_WAVES = 8

DrawingLevel: TypeAlias = Literal["none", "lists", "opengl"]
EYE_OFFSETS, EYE_FOV = (-0.032, 0.032), Fov(-1.2, 1.2, 1.2, -1.2)
EYE_SIZE = 256, 256  # small, as nobody looks at the pictures


class Tremor:
    """Waves of random pitch and phase, about two axes of each hand, which add up to `rms_deg` on each."""

    def __init__(self, rms_deg: float, seed: int) -> None:
        random = np.random.default_rng(seed)
        self._speeds = random.uniform(*TREMOR_HZ, (2, 2, _WAVES)) * math.tau
        self._phases = random.uniform(0, math.tau, (2, 2, _WAVES))
        self._amplitude = rms_deg * math.sqrt(2 / _WAVES)

    def at(self, seconds: float) -> list[list[float]]:
        """Each hand's yaw and pitch in degrees."""
        angles: list[list[float]] = (
            self._amplitude * np.sin(self._speeds * seconds + self._phases).sum(axis=2)
        ).tolist()
        return angles


class DriverDevice(ScriptedDevice):
    def __init__(self, rate_hz: float, tape: Tape | None, drawing: DrawingLevel) -> None:
        super().__init__(rate_hz)
        self.drawing, self.replaying = drawing, tape is not None
        self.sounds: list[Playback] = []
        self._planned = DrawStats()
        self._opened = contextlib.ExitStack()
        self._targets: list[Target] = []
        self.tape = tape
        self.journal: Journal | None = None
        self.monitor: Monitor | None = None
        self.real_time = False
        self.tremor: Tremor | None = None
        self.dip_deg = 0.0
        self.delay_ns = 0
        """How far the clock is ahead of the count of frames."""
        self.cursor: Vec3 | None = None
        """The way from the head to the mirror's mouse, once that was used."""
        self.clicked: str | None = None
        self.wheel = 0.0, 0.0
        self._mouse_buttons = {"left": ButtonTracker(), "right": ButtonTracker()}
        self.on_stage, self._tells_offset = False, True
        self._offset: Space | None = None
        self._delayed_ns = 0

    @property
    def draw_stats(self) -> DrawStats:
        return self._world.resource(Rendering).stats if self.drawing == "opengl" else self._planned

    def open(self, world: World) -> None:
        self._world, audio = world, world.resource(Audio)
        with contextlib.ExitStack() as undo:
            if self.drawing != "none":
                warm_up(world, undo)
            if self.drawing == "opengl":
                from raygrip.devices.gl.offscreen import open_offscreen

                with kept_context():
                    context = undo.enter_context(contextlib.closing(open_offscreen()))
                world.insert_resource(Display(partial(self._show, context), context))
            elif self.drawing == "none" and supervision.current and supervision.current.headed:
                from .monitor import Monitor

                self.monitor = Monitor(supervision.current.test, self._seen_from, self.rate_hz)
                undo.callback(self.monitor.close)
                world.insert_resource(Display(self.monitor.show, self.monitor.window))
            self._opened = undo.pop_all()
        if self.tape is not None:
            self.tape.play_in(world)
        self.sounds += audio.playing
        world.insert_resource(PlayLog(self.sounds))
        self._opened.callback(world.remove_resource, PlayLog)

    def poll(self, feel: Feel) -> Input:
        given = self._next_input(feel)
        if self.journal:
            self.journal.memo.note(self._world, given)
        return given

    def _next_input(self, feel: Feel) -> Input:
        given = super().poll(feel)
        if self.tape is not None and self.replaying:
            recorded = self.tape.take(self.real_time)
            self.replaying = not self.tape.ended
            self.delay_ns = self._delayed_ns = recorded.time_ns - given.time_ns
            if self.tape.ended and recorded.head.valid:
                self.head.position, self.head.rotation = recorded.head.position, recorded.head.rotation
            return recorded
        if self.delay_ns or self._offset:
            missed = frames_missed(self.delay_ns - self._delayed_ns + 1e9 / self.rate_hz, self.rate_hz)
            time_ns = given.time_ns + self.delay_ns
            given = replace(given, time_ns=time_ns, missed_frames=missed)
            if self._offset:
                offset = Pose(self._offset.position, self._offset.turn, True, True)
                given = replace(
                    given, recentered=True, recenter_offset=offset if self._tells_offset else Pose()
                )
            self._offset, self._delayed_ns = None, self.delay_ns
        if self.cursor:
            given = replace(given, mouse=self._read_mouse(self.cursor, given.head, feel))
        if self.tremor or self.dip_deg:
            left, right = self.tremor.at(given.time) if self.tremor else [[0.0, 0.0]] * 2
            given = replace(
                given, left=self._shaken(given.left, *left), right=self._shaken(given.right, *right)
            )
        return given

    def send(self, output: Output) -> None:
        super().send(output)
        if self.drawing == "lists":
            from raygrip.render.plan.draw_lists import Planner

            views = [View(eye, EYE_FOV, EYE_SIZE, 0, 0) for eye in self._eyes()]
            self._planned = DrawStats(len(Planner.of(self._world).plan(views).seen_rows))

    def close(self) -> None:
        if self.journal:
            self.journal.is_open = False
        self._opened.close()

    def recenter(self, tells_offset: bool = True) -> None:
        """Move tracking space under the head, facing where that does. Nobody moves, but every pose jumps."""
        if self.on_stage:
            return
        self._tells_offset = tells_offset
        turn = Quat.from_euler(yaw_deg=self.head.rotation.forward.azimuth_deg)
        floor = self.head.position * Vec3(1, 0, 1)
        for body in (self.head, *self.hands.values(), *self.trackers.values()):
            body.position, body.rotation = turn * (body.position - floor), turn * body.rotation
        self._offset = (self._offset or WORLD) @ Space(floor, turn.inverse())

    def _read_mouse(self, cursor: Vec3, head: Pose, feel: Feel) -> Mouse:
        eye = head if head.valid else self._world.resource(Origin).head[Transform]
        aim = Pose(eye.position, eye.rotation * Quat.looking(cursor), True, True)
        left, right = (
            each.update(float(name == self.clicked), feel) for name, each in self._mouse_buttons.items()
        )
        wheel, self.wheel = self.wheel, (0.0, 0.0)
        return Mouse(aim, left, right, wheel, pixel_deg(DESKTOP_SIZE), desktop_only=True)

    def _seen_from(self) -> Pose:
        head = self._world.resource(Origin).head[Transform]
        return Pose(head.position, head.rotation, True)

    def _eyes(self) -> list[Pose]:
        head = self.head
        return [Pose(head.position + head.rotation * (x, 0, 0), head.rotation, True) for x in EYE_OFFSETS]

    def _show(self, context: Context, paint: Paint) -> None:
        with kept_context():
            context.make_current()
            from raygrip.devices.gl.target import Target

            self._targets = self._targets or [Target(EYE_SIZE) for _ in EYE_OFFSETS]
            paint(
                [
                    target.view(eye, EYE_FOV, viewers)
                    for target, eye, viewers in zip(self._targets, self._eyes(), EYES, strict=True)
                ]
            )

    def _shaken(self, hand: Hand, yaw_deg: float, pitch_deg: float) -> Hand:
        if not hand.aim.valid:
            return hand
        own = Quat.from_euler(yaw_deg=yaw_deg, pitch_deg=pitch_deg - self.dip_deg * hand.trigger.value)
        turn = hand.aim.rotation * own * hand.aim.rotation.inverse()
        aim, grip = (replace(pose, rotation=turn * pose.rotation) for pose in (hand.aim, hand.grip))
        return replace(hand, aim=aim, grip=grip)
