"""The loop between a world and a device. It knows no plugin, only the schedules that they fill."""

from __future__ import annotations

import atexit
import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from os import PathLike
from typing import TypeAlias

from raygrip._base import interrupts
from raygrip._base.frozen import altered
from raygrip.ecs import Close, First, Open, PreUpdate, Running, Stage, World, WorldError, group
from raygrip.ecs.life import Closed, Draw
from raygrip.ecs.ownership import ownership_of
from raygrip.ecs.timing import OUTSIDE, slow_calls_of
from raygrip.feel import Feel
from raygrip.scripts import notebook
from raygrip.xr import Device, DeviceError, HeadsetOptions, Input
from raygrip.xr.buttons import StickEdges, let_go
from raygrip.xr.checking import checked_poll
from raygrip.xr.device import take_output
from raygrip.xr.roster import Roster

from .interpreter import interpreter
from .threads import Claim, TakenError, Turn
from .warmup import warm_up

Replayed: TypeAlias = str | PathLike[str] | None
Chooser: TypeAlias = Callable[[Replayed, Callable[[], None]], Device]
"""It is given a function to call before it opens a live device."""

FIRST_DELTA_NS = 11_111_111


class Loop:
    """The resource that opens, runs and closes an app. `close_app` is the app's own, or its subclass's."""

    def __init__(self, world: World, choose: Chooser, close_app: Callable[[], None]) -> None:
        self.device: Device | None = None
        self.frames = 0
        self.options = HeadsetOptions()
        """The app's own. Its names of trackers are in every `Input`, whatever the device."""
        self.quitting = False
        self.failed = False
        """Whether an exception is what closes it."""
        self.background = notebook.Background(close_app)
        self._world, self._choose, self._close_app = world, choose, close_app
        self._ownership, self._slow = ownership_of(world), slow_calls_of(world)
        self._opened = contextlib.ExitStack()
        self._turn = Turn()
        self._stick_edges = StickEdges()
        self._closing = self._closed = False
        self._left_at = 0.0
        world.add_systems(Close, group(self._cancel_input).in_set(Stage.INPUT))

    def step(self) -> Input:
        with self.working():
            given = self._update(None)
            if not self._closing:
                self._draw()
        return given

    def run(self, replay: Replayed) -> Iterator[Input]:
        """Yields in the middle of each frame, before that is drawn."""
        if replay is not None and self.device is not None:
            raise DeviceError("The app is running already, and cannot begin a replay. Close it first.")
        with self._turn.claiming() as claim:
            self.quitting = False
            while not self.quitting:
                with self.working(claim):
                    given = self._update(replay)
                yield given
                if self.device is not None:
                    with self.working(claim):
                        self._slow.note_stage(OUTSIDE, self._left_at)
                        self._draw()

    def check_free(self) -> None:
        """Raise if another thread is running it."""
        self._turn.take()
        self._turn.give_back()

    def close(self) -> None:
        self.quitting = self._closing = True
        self.background.stop()
        self._turn.wait_for_runner(until=lambda: self.device is None)
        # A loop closes as it goes on. At exit it never will, so the main thread must do that for it.
        if threading.current_thread() is threading.main_thread() or not self._turn.is_claimed_elsewhere:
            with contextlib.suppress(TakenError), self.working(patient=False):
                pass

    @contextlib.contextmanager
    def working(self, claim: Claim | None = None, *, patient: bool = True) -> Iterator[None]:
        """Keeps other threads out. The end of the outermost is where a close or Ctrl-C takes effect."""
        turn = self._turn
        turn.take(claim, patient=patient and self._closing)
        outermost = turn.depth == 1
        try:
            yield
        finally:
            try:
                if outermost and self._closing:
                    self._shut()
            finally:
                turn.give_back()
                if outermost:
                    self._left_at = time.perf_counter()
                    interrupts.deliver()

    def open(self, device: Device | None = None, replay: Replayed = None) -> Device:
        """Open this device or the app's own, unless one is open. Call it while `working`."""
        if self.device is not None:
            return self.device
        self._closed = self.failed = False
        with contextlib.ExitStack() as undo:
            if device is None:
                device = self._choose(replay, lambda: self._warm_up(undo))
            undo.callback(self._world.run_schedule, Closed)
            device.open(self._world)
            self._opened = undo.pop_all()
        self.device, self.frames, self._stick_edges = device, 0, StickEdges()
        self._poll, self._roster = checked_poll(device), Roster(self.options.trackers or ())
        self._ownership.thread = threading.get_ident()
        atexit.register(self._close_app)  # a runtime must not be unloaded under a live session
        self._world.insert_resource(Running(device.live, device.replaying))
        try:
            self._world.run_schedule(Open)
        except BaseException:
            self._closing = self.failed = True  # or what the earlier systems opened would stay so
            raise
        return device

    def _warm_up(self, undo: contextlib.ExitStack) -> None:
        notebook.close_earlier(self._close_app)
        warm_up(self._world, undo)

    def _shut(self) -> None:
        with contextlib.ExitStack() as last_first:
            last_first.callback(setattr, self, "_closing", False)
            if self.device is None:
                last_first.callback(self._world.run_schedule, Closed)
            else:
                self._ownership.thread = threading.get_ident()
                last_first.callback(interrupts.release, self)
                last_first.callback(self._forget_device)
                last_first.push(self._opened)
                last_first.callback(self.device.close)
                last_first.callback(self._world.remove_resource, Running)
            if not self._closed:
                self._closed = True
                self._world.run_schedule(Close)

    def _forget_device(self) -> None:
        self.device = self._ownership.thread = None
        del self._poll
        atexit.unregister(self._close_app)

    def _cancel_input(self, world: World) -> None:
        """End presses and grabs as a loss of focus would, without another `Update`."""
        if self.device is not None and self.frames:
            world.insert_resource(let_go(world.resource(Input)))
            try:
                for label in (First, PreUpdate):
                    world.run_schedule(label)
            finally:
                take_output(world)

    def _update(self, replay: Replayed) -> Input:
        if self._turn.depth > 1:
            raise WorldError("A frame cannot begin inside a frame. Step from outside systems and callbacks.")
        device, world = self.open(replay=replay), self._world
        self._ownership.thread = threading.get_ident()  # another may have opened it, as for a screenshot
        self._slow.note_stage(OUTSIDE, self._left_at)
        interrupts.guard(self)
        feel = world.resource(Feel)
        given = self._stick_edges.add_to(self._roster.add_to(self._poll(feel)), feel)
        if not given.host_time_ns:  # only a headset knows better than now
            given = altered(given, host_time_ns=time.perf_counter_ns())
        delta_ns = given.time_ns - world.resource(Input).time_ns if self.frames else FIRST_DELTA_NS
        world.insert_resource(given)
        self.frames += 1
        self.quitting |= device.finished
        world.step(delta_ns / 1e9)
        return given

    def _draw(self) -> None:
        if self.device is not None:
            self.device.send(take_output(self._world))
            self._world.run_schedule(Draw)
            interpreter.tend()
