"""The loop between a world and a device. It knows no plugin, only the schedules that they fill."""

from __future__ import annotations

import atexit
import contextlib
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from os import PathLike
from typing import TYPE_CHECKING, Self, TypeAlias

from raygrip._base import interrupts
from raygrip._base.frozen import altered
from raygrip.ecs import Close, First, Open, PreUpdate, Running, Stage, World, WorldError, group
from raygrip.ecs.life import Closed, Draw
from raygrip.ecs.ownership import ownership_of
from raygrip.feel import Feel
from raygrip.scripts import notebook
from raygrip.xr import Device, DeviceError, Input
from raygrip.xr.buttons import StickEdges, let_go
from raygrip.xr.device import check_device, poll_checked, take_output

from .turns import TakenError, Turn
from .warmup import warm_up

if TYPE_CHECKING:
    from . import Frame

Replayed: TypeAlias = "str | PathLike[str] | None"

FIRST_DELTA_NS = 11_111_111


class Loop(ABC):
    """The part of `App` that opens, runs and closes it."""

    def __init__(self) -> None:
        self.world = World()
        self.world.add_systems(Close, group(self._cancel_input).in_set(Stage.INPUT))
        self._ownership = ownership_of(self.world)
        self._device: Device | None = None
        self._opened = contextlib.ExitStack()
        self._background = notebook.Background(self.close)
        self._turn = Turn()
        self._stick_edges = StickEdges()
        self._frames = 0
        self._quitting = self._closing = self._closed = False

    @property
    def device(self) -> Device | None:
        """The device that is open, or `None` while the app is closed."""
        return self._device

    def open(self, device: Device | None = None) -> None:
        """Open the app without running a frame. With a device, that is used for this run in place of its own.

        It is seldom needed, as the first frame opens the app too.
        """
        if device is not None:
            check_device(device)
            if self._device is not None:
                raise DeviceError("The app is running already, and cannot change its device. Close it first.")
        with self._working():
            self._open(device)

    def run(self, *, replay: str | PathLike[str] | None = None) -> None:
        """Run until the app quits, its window is closed or the recording ends, then close it.

        In Jupyter or at IPython's prompt it returns at once, and the app runs on between cells.
        """
        if (loop := notebook.idle_loop()) is not None:
            notebook.close_earlier(self.close)
            self._background.start(loop, self.frames(replay=replay))
            return
        with self._running_to_the_end():
            for _ in self.frames(replay=replay):
                pass

    async def run_async(self, *, replay: str | PathLike[str] | None = None) -> None:
        """Run to the end like `run`, with a turn for other asyncio tasks in each frame."""
        import asyncio

        notebook.close_earlier(self.close)
        self._background.stop()
        with self._running_to_the_end():
            for _ in self.frames(replay=replay):
                await asyncio.sleep(0)

    def frames(self, *, replay: str | PathLike[str] | None = None) -> Iterator[Frame]:
        """Run as a loop of your own. What its body changes is drawn in the same frame.

        With `replay` the input is a recording's: in a window at its own pace, or headless without waiting.
        """
        if replay is not None and self._device is not None:
            raise DeviceError("The app is running already, and cannot begin a replay. Close it first.")
        with self._turn.looping():
            self._quitting = False
            while not self._quitting:
                with self._working():
                    frame = self._update(replay)
                yield frame
                if self._device is not None:
                    with self._working():
                        self._draw()

    def step(self) -> Frame:
        """Run one frame."""
        with self._working():
            frame = self._update(None)
            if not self._closing:
                self._draw()
        return frame

    def quit(self) -> None:
        """End `run` or `frames` after this frame."""
        self._quitting = True

    def close(self) -> None:
        """Run the systems of `Close`, and let go of the device. The scene stays, and can run again.

        During a frame, the app closes as that ends. If another thread runs it, this waits for that thread.
        """
        self._quitting = self._closing = True
        self._background.stop()
        self._turn.wait_for_runner(until=lambda: self._device is None)
        # At exit, the main thread must close what a daemon thread has left in the middle of its loop.
        on_main = threading.current_thread() is threading.main_thread()
        with contextlib.suppress(TakenError), self._working(patient=False, despite_loops=on_main):
            pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def _choose_device(self, replay: Replayed, undo: contextlib.ExitStack) -> Device: ...

    @abstractmethod
    def _frame(self, given: Input, index: int) -> Frame: ...

    @contextlib.contextmanager
    def _running_to_the_end(self) -> Iterator[None]:
        with self._turn.looping():
            self._turn.take()  # so that a thread which is refused does not close the app
            self._turn.give_back()
            with self:
                yield

    @contextlib.contextmanager
    def _working(self, *, patient: bool = True, despite_loops: bool = False) -> Iterator[None]:
        """Keeps other threads out. The end of the outermost is where a close or Ctrl-C takes effect."""
        turn = self._turn
        turn.take(patient=patient and self._closing, despite_loops=despite_loops)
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
                    interrupts.deliver()

    def _open(self, device: Device | None = None, replay: Replayed = None) -> Device:
        if self._device is not None:
            return self._device
        self._closed = False
        with contextlib.ExitStack() as undo:
            if device is None:
                device = self._choose_device(replay, undo)
            elif device.live:
                self._warm_up(undo)
            undo.callback(self.world.run_schedule, Closed)
            device.open(self.world)
            self._opened = undo.pop_all()
        self._device, self._frames, self._stick_edges = device, 0, StickEdges()
        self._ownership.thread = threading.get_ident()
        atexit.register(self.close)  # a runtime must not be unloaded under a live session
        self.world.insert_resource(Running(device.live, device.replaying))
        try:
            self.world.run_schedule(Open)
        except BaseException:
            self._closing = True  # or what the earlier systems opened would stay so
            raise
        return device

    def _warm_up(self, undo: contextlib.ExitStack) -> None:
        notebook.close_earlier(self.close)
        warm_up(self.world, undo)

    def _shut(self) -> None:
        with contextlib.ExitStack() as last_first:
            last_first.callback(setattr, self, "_closing", False)
            if self._device is None:
                last_first.callback(self.world.run_schedule, Closed)
            else:
                self._ownership.thread = threading.get_ident()
                last_first.callback(interrupts.release, self)
                last_first.callback(self._forget_device)
                last_first.push(self._opened)
                last_first.callback(self._device.close)
                last_first.callback(self.world.remove_resource, Running)
            if not self._closed:
                self._closed = True
                self.world.run_schedule(Close)

    def _forget_device(self) -> None:
        self._device = self._ownership.thread = None
        atexit.unregister(self.close)

    def _cancel_input(self, world: World) -> None:
        """End presses and grabs as a loss of focus would, without another `Update`."""
        if self._device is not None and self._frames:
            world.insert_resource(let_go(world.resource(Input)))
            try:
                for label in (First, PreUpdate):
                    world.run_schedule(label)
            finally:
                take_output(world)

    def _update(self, replay: Replayed) -> Frame:
        if self._turn.depth > 1:
            raise WorldError("A frame cannot begin inside a frame. Step from outside systems and callbacks.")
        device, world = self._open(replay=replay), self.world
        self._ownership.thread = threading.get_ident()  # another may have opened it, as for a screenshot
        interrupts.guard(self)
        feel = world.resource(Feel)
        given = self._stick_edges.add_to(poll_checked(device, feel), feel)
        if not given.host_time_ns:  # only a headset knows better than now
            given = altered(given, host_time_ns=time.perf_counter_ns())
        delta_ns = given.time_ns - world.resource(Input).time_ns if self._frames else FIRST_DELTA_NS
        if delta_ns < 0:
            raise DeviceError(f"The time_ns of {type(device).__name__} went back. Use a monotonic clock.")
        world.insert_resource(given)
        self._frames += 1
        self._quitting |= device.finished
        world.step(delta_ns / 1e9)
        return self._frame(given, self._frames - 1)

    def _draw(self) -> None:
        if self._device is not None:
            self._device.send(take_output(self.world))
            self.world.run_schedule(Draw)
