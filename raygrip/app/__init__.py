"""The app: a world with every area in it, and the loop between that world and a device."""

from __future__ import annotations

import atexit
import contextlib
import math
import threading
import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self, TypeVar

from numpy.typing import ArrayLike

from raygrip._base import checks, interrupts
from raygrip._base.frozen import altered
from raygrip.audio import Audio, AudioPlugin
from raygrip.devices.modes import open_device, resolve_mode
from raygrip.devices.scripted import ScriptedDevice
from raygrip.devtools.empty_view import explain_if_empty
from raygrip.devtools.overlays import FrameTimes, HelpBar
from raygrip.ecs import Close, Entity, First, Observer, Open, PreUpdate, Running, Time, World, WorldError
from raygrip.ecs.groups import Member
from raygrip.ecs.life import Closed
from raygrip.feel import Feel
from raygrip.interaction import Pointers
from raygrip.interaction.plugin import InteractionPlugin
from raygrip.loading import Job, Loader
from raygrip.loading.plugin import LoadingPlugin
from raygrip.picking import Backends, Hit, Ray
from raygrip.recording import Recorder
from raygrip.recording.recorder import Recorders
from raygrip.recording.replay import Replay, Tape
from raygrip.render.stats import DrawStats
from raygrip.scene import Environment, Transform, VecLike
from raygrip.scene.geometry import Geometry
from raygrip.scripts import notebook
from raygrip.scripts.app_methods import Scripting
from raygrip.xr import DeviceError, Haptics, HeadsetOptions, Input, Keyboard, Origin, Pose, Side
from raygrip.xr.buttons import StickEdges, let_go
from raygrip.xr.device import Device, Pixels, View

from . import launch
from .turns import TakenError, Turn, is_alive
from .warmup import warm_up

if TYPE_CHECKING:
    from raygrip.render.opengl.renderer import Renderer

G = TypeVar("G", bound=Geometry)

FIRST_DELTA_NS = 11_111_111
LOOK_AROUND_NS = 2_000_000_000
"""When the simulator checks that something is in view."""
CLOSE_SECONDS = 5.0
"""How long `close` waits for another thread that runs the app."""


@dataclass(frozen=True, slots=True)
class Frame:
    """What `App.step` and `App.frames` give for each frame."""

    input: Input
    index: int
    """From 0."""
    delta: float
    """Seconds since the last frame, as `Time.delta` has them."""
    _pointers: Pointers

    def taken(self, side: Side, button: Literal["trigger", "squeeze"]) -> bool:
        """Whether a panel or a grab is using that button, so that your own code can leave it alone."""
        return self._pointers.taken(side, button)


class App(Scripting):
    """A scene and the loop that runs it. It opens nothing until it runs, and works on the calling thread.

    `mode` is "auto" (a headset if there is one, else the simulator), "headset", "simulator", "tracking"
    (a headset's poses and buttons, with no drawing), or "headless" (no window, and a 90 Hz clock that does
    not wait). The variable `RAYGRIP_MODE` overrides "auto".
    """

    def __init__(
        self, title: str = "raygrip", mode: launch.Mode = "auto", *, headset: HeadsetOptions | None = None
    ) -> None:
        if not isinstance(title, str):
            raise TypeError(f"An app's title must be a string, not {title!r}.")
        checks.one_of(mode, launch.MODES, "mode")
        if not isinstance(headset, HeadsetOptions | None):
            raise TypeError(f"headset must be a HeadsetOptions(...), not {headset!r}.")
        self._headset = headset or HeadsetOptions()
        self.title = title
        self.mode = mode
        self.world = World()
        self.world.insert_resource(Environment())
        self.world.add_plugin(InteractionPlugin())
        self.world.add_plugin(AudioPlugin(listener=self.origin.head))
        self.world.add_plugin(LoadingPlugin())
        self._recorders = self.world.insert_resource(Recorders(self.world))
        self._help, self._frame_times = HelpBar(self.world), FrameTimes(self.world)
        self._device: Device | None = None
        self._renderer: Renderer | None = None
        self._draw_stats = DrawStats()
        self._opened = contextlib.ExitStack()
        self._background = notebook.Background(self.close)
        self._options = launch.Options()
        self._frames = 0
        self._turn = Turn()
        self._stick_edges = StickEdges()
        self._quitting = self._in_frame = self._closing = False

    @property
    def feel(self) -> Feel:
        """The settings of pointing, pressing and grabbing, which may be changed at any time."""
        return self.world.resource(Feel)

    @property
    def origin(self) -> Origin:
        """The entities that stand for the user."""
        return self.world.resource(Origin)

    @property
    def audio(self) -> Audio:
        """What plays sounds."""
        return self.world.resource(Audio)

    @property
    def input(self) -> Input:
        """That of the latest frame. Any thread may read it."""
        return self.world.resource(Input)

    def spawn(self, *components: object, name: str | None = None, parent: Entity | None = None) -> Entity:
        """See `World.spawn`."""
        return self.world.spawn(*components, name=name, parent=parent)

    def observe(
        self,
        function: Callable[..., object],
        pattern: object = None,
        *,
        entities: Iterable[Entity] | None = None,
        components: Iterable[type] = (),
        filters: Iterable[object] = (),
        run_if: Callable[..., object] | Iterable[Callable[..., object]] = (),
    ) -> Observer:
        """See `World.observe`."""
        return self.world.observe(
            function, pattern, entities=entities, components=components, filters=filters, run_if=run_if
        )

    def add_systems(self, label: Hashable, *members: Member) -> None:
        """See `World.add_systems`."""
        self.world.add_systems(label, *members)

    def raycast(self, origin: VecLike, direction: VecLike, length: float = math.inf) -> Iterator[Hit]:
        """What the ray hits, lazily and front to back, with every change made so far."""
        return self.world.resource(Backends).cast(Ray(origin, direction, length))

    def load(
        self, path: str | PathLike[str], fit: float | None = None, *, parent: Entity | None = None
    ) -> Entity:
        """Spawn a glTF, GLB, OBJ, STL or PLY file, and return its root.

        With `fit`, the model is centred on the root and scaled so that its longest side is that many metres.
        """
        return self.world.resource(Loader).load(path, fit, parent)

    def load_async(
        self, path: str | PathLike[str], fit: float | None = None, *, parent: Entity | None = None
    ) -> Job[Entity]:
        """Like `load`, in the background while frames go on. The model appears when it is ready."""
        return self.world.resource(Loader).load_async(path, fit, parent)

    def prepare(self, geometry: G) -> Job[G]:
        """Make a large mesh or point cloud ready in the background, so that spawning it stalls no frame."""
        return self.world.resource(Loader).prepare(geometry)

    def record(self, path: str | PathLike[str], *, overwrite: bool = False) -> Recorder:
        """Write the input of every frame from the next on to an MCAP file, until it or the app is closed."""
        return self._recorders.start(path, overwrite, self.title)

    def mark(self, text: str) -> None:
        """Put a marker into the recordings in progress, if there are any."""
        self._recorders.mark(text)

    def log(self, name: str, value: ArrayLike | str) -> None:
        """Put a number, an array or a string into the recordings in progress, if there are any."""
        self._recorders.log(name, value)

    def run(self, *, replay: str | PathLike[str] | None = None) -> None:
        """Run until the app quits, its window is closed or the recording ends, then close it.

        In Jupyter or at IPython's prompt it returns at once, and the app runs on between cells.
        """
        if (loop := notebook.idle_loop()) is not None:
            notebook.close_earlier(self.close)
            self._background.start(loop, self.frames(replay=replay))
            return
        with self._running(), self:  # in this order, so that a refused thread does not close the app
            for _ in self.frames(replay=replay):
                pass

    async def run_async(self, *, replay: str | PathLike[str] | None = None) -> None:
        """Run to the end like `run`, with a turn for other asyncio tasks in each frame."""
        import asyncio

        notebook.close_earlier(self.close)
        self._background.stop()
        with self._running(), self:
            for _ in self.frames(replay=replay):
                await asyncio.sleep(0)

    def frames(self, *, replay: str | PathLike[str] | None = None) -> Iterator[Frame]:
        """Run as a loop of your own. What its body changes is drawn in the same frame.

        With `replay` the input is a recording's: in a window at its own pace, or headless without waiting.
        """
        if replay is not None and self._device is not None:
            raise DeviceError("The app is running already, and cannot begin a replay. Close it first.")
        with self._running():
            if replay is not None:
                self._open(replay=replay)
            self._quitting = False
            while not self._quitting:
                with self._running():
                    frame = self._update()
                yield frame
                with self._running():
                    self._draw()

    def step(self) -> Frame:
        """Run one frame."""
        with self._running():
            frame = self._update()
            if not self._closing:
                self._draw()
        return frame

    def quit(self) -> None:
        """End `run` or `frames` after this frame."""
        self._quitting = True

    def close(self) -> None:
        """Cancel scripts and let go of the window and headset. The scene stays, and can run again.

        During a frame, the app closes as that ends. If another thread runs it, this waits for that thread.
        """
        self._quitting = self._closing = True
        self._background.stop()
        self._turn.wait(CLOSE_SECONDS, unless=lambda: self._device is None)
        with contextlib.suppress(TakenError), self._running():
            pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is not None and issubclass(kind, Exception):
            self._options.screenshot = None  # it could fail in the same way, and hide the cause
        self.close()

    def screenshot(
        self, path: str | PathLike[str] | None = None, *, size: tuple[int, int] | None = None
    ) -> Pixels:
        """The view from the head as uint8 (height, width, 4), top row first. With a path, it is saved too.

        `size` is the width and height: the simulator's, or else 1280 by 720, unless it is given.
        """
        if size is not None:
            if not isinstance(size, Sequence) or len(size) != 2:
                raise TypeError(f"A screenshot's size is (width, height), not {size!r}.")
            width, height = size
            size = (
                checks.count(width, "A screenshot's width", 1),
                checks.count(height, "A screenshot's height", 1),
            )
        if path is not None:
            check_image_path(Path(path))
        if (structure := self.world._structure).thread is not None and not is_alive(structure.thread):
            structure.thread = threading.get_ident()
        structure.check_thread()
        with self._running():
            head = self.origin.head[Transform]
            pixels = self._open().capture(self._paint, Pose(head.position, head.rotation, valid=True), size)
        if path is not None:
            from PIL import Image

            Image.fromarray(pixels).convert("RGB").save(path)
        return pixels

    @contextlib.contextmanager
    def _running(self) -> Iterator[None]:
        """Keeps other threads out. Its end, outside a frame, is where a close or Ctrl-C takes effect."""
        holder = self._turn.take()
        try:
            yield
        finally:
            try:
                if self._closing and not self._in_frame:
                    self._shut()
            finally:
                self._turn.give_back(holder)
                if not self._in_frame:
                    interrupts.deliver()

    def _open(self, device: Device | None = None, replay: str | PathLike[str] | None = None) -> Device:
        """Open the device of the mode, or take this one, unless one is open."""
        if self._device is not None:
            return self._device
        with contextlib.ExitStack() as warmed:
            silent = isinstance(device, ScriptedDevice)
            if device is None:
                options = replace(launch.options)
                mode = resolve_mode(options.mode or self.mode)
                silent, replay = mode == "headless", replay or options.replay
                tape = None if replay is None else Tape(replay)
                if tape and not silent:
                    mode = "simulator"
                if mode != "headless":
                    notebook.close_earlier(self.close)
                    warm_up(self.world, warmed)  # first, as a runtime expects frames from an open session
                device, self._options = open_device(mode, self.title, self._headset), options
                device = Replay(tape, device) if tape else device
            elif device.draws:
                warm_up(self.world, warmed)
            self._opened.push(warmed.pop_all())
        self._device, self._frames, self._stick_edges = device, 0, StickEdges()
        self.world.resource(Keyboard)._holder = device.keys
        self.world._structure.thread = threading.get_ident()
        self.world.insert_resource(Running(not silent, replay is not None))
        self.world.run_schedule(Open)
        self._recorders.replayed, launch.options.app_ran = replay, True
        self._opened.callback(interrupts.release, self)
        self._opened.callback(self._forget_device)
        self._opened.callback(device.close)
        self._opened.callback(self.audio._close)
        if silent:
            self.audio._go_without_device()
        atexit.register(self.close)  # a runtime must not be unloaded under a live session
        if (path := self._options.record) is not None:
            launch.options.record = None  # or a second run would overwrite the first
            self.record(path, overwrite=self._options.overwrite)
        return device

    def _shut(self) -> None:
        self._closing = False
        if self._device is not None:  # at exit, the main thread closes what another one ran
            self.world._structure.thread = threading.get_ident()
        with contextlib.ExitStack() as closing, self._opened:
            closing.callback(self._recorders.stop)  # last, so that it has what closing leads to
            self._opened.callback(self._cancel_scripts)
            if self._device is not None and self._frames:
                self._opened.callback(self._cancel_input)
            path, self._options.screenshot = self._options.screenshot, None
            if path is not None and self._device is not None:
                self.screenshot(path)

    def _cancel_input(self) -> None:
        """End presses and grabs as a loss of focus would, without another `Update`."""
        self.world.insert_resource(let_go(self.input))
        self._in_frame = True
        try:
            for label in (First, PreUpdate):
                self.world.run_schedule(label)
        finally:
            self._in_frame = self._closing = False
            self.world.resource(Haptics)._take()

    def _cancel_scripts(self) -> None:
        self._in_frame = True
        try:
            self.world.run_schedule(Close)
        finally:
            self._in_frame = self._closing = False
            self.world._structure.thread = None
            self.world.run_schedule(Closed)

    def _forget_device(self) -> None:
        self._device = self._renderer = self.world.resource(Keyboard)._holder = None
        self._options, self._recorders.replayed = launch.Options(), None
        self._help.show(())
        self._frame_times.show(False)
        atexit.unregister(self.close)

    def _update(self) -> Frame:
        if self._in_frame:
            raise WorldError("A frame cannot begin inside a frame. Step from outside systems and callbacks.")
        device, world = self._open(), self.world
        world._structure.thread = threading.get_ident()  # another may have opened it, as for a screenshot
        interrupts.guard(self)
        device.keys_captured = world.resource(Keyboard).wants_text
        given = self._stick_edges.add_to(device.poll(self.feel), self.feel)
        if not given.host_time_ns:  # only a headset knows better than now
            given = altered(given, host_time_ns=time.perf_counter_ns())
        delta_ns = given.time_ns - self.input.time_ns if self._frames else FIRST_DELTA_NS
        world.insert_resource(given)
        self._help.show(device.controls)
        self._frame_times.show(device.shows_frame_times)
        self._frames += 1
        self._quitting |= device.finished or self._frames == self._options.frames
        self._in_frame = True
        try:
            world.step(delta_ns / 1e9)
        finally:
            self._in_frame = False
        if device.controls and given.time_ns - delta_ns < LOOK_AROUND_NS <= given.time_ns:
            explain_if_empty(world)
        return Frame(given, self._frames - 1, world.resource(Time).delta, world.resource(Pointers))

    def _draw(self) -> None:
        if self._device is not None:
            for pulse in self.world.resource(Haptics)._take():
                self._device.vibrate(pulse.side, pulse.amplitude, pulse.seconds)
            self._device.draw(self._paint if self._device.has_opengl else self._plan)

    def _plan(self, views: Sequence[View]) -> None:
        from raygrip.render.plan.draw_lists import Planner

        self._draw_stats = DrawStats(len(Planner.of(self.world).plan(views).seen_rows))

    def _paint(self, views: Sequence[View]) -> None:
        if self._renderer is None:
            from raygrip.render.opengl.renderer import Renderer

            self._renderer = Renderer(self.world)
        was_in_frame, self._in_frame = self._in_frame, True  # a draw hook may close the app
        try:
            with self._frame_times.drawing():
                self._draw_stats = self._renderer.paint(views)
        finally:
            self._in_frame = was_in_frame


def check_image_path(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff"):
        raise ValueError(f"A screenshot cannot be saved as {path.name!r}. End the name in .png or .jpg.")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"A screenshot cannot be saved in {path.parent}, as there is no such folder.")
