"""The app: a loop, the default plugins, and short ways to the resources that those insert."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Coroutine, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from numpy.typing import ArrayLike

from raygrip._base import checks
from raygrip.audio import Audio
from raygrip.devices.display import Pixels
from raygrip.devices.modes import MODES, Mode, resolve_mode
from raygrip.devices.replay import Replay
from raygrip.ecs import Entity, Observer, Time, World
from raygrip.ecs.groups import Member
from raygrip.ecs.ownership import ownership_of
from raygrip.feel import Feel
from raygrip.interaction import Pointers
from raygrip.interaction.aligning import Aligner
from raygrip.loading import Job, Loader
from raygrip.loading.sources import ModelSource
from raygrip.picking import Hit
from raygrip.picking.raycasting import Raycaster
from raygrip.recording import Recorder
from raygrip.recording.recorder import Recorders
from raygrip.recording.tape import Tape
from raygrip.recording.values import Loggable
from raygrip.render.plugin import Rendering
from raygrip.scene import Transform, VecLike
from raygrip.scene.geometry import Geometry
from raygrip.scripts import notebook
from raygrip.scripts.app_methods import Scripting
from raygrip.ui.toasts import Toasts
from raygrip.xr import Alignment, Device, HeadsetOptions, Input, Origin, Pose, Side, Trackers
from raygrip.xr.checking import check_device

from . import launch
from .default_plugins import default_plugins
from .loop import Loop, Replayed

G = TypeVar("G", bound=Geometry)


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
    (a headset's poses and buttons, with no drawing), "web" (any headset's browser, at an address that is
    printed), or "headless" (no window, and a 90 Hz clock that does not wait). The variable `RAYGRIP_MODE`
    overrides "auto". A `device` of your own takes the place of a mode.
    """

    def __init__(
        self,
        title: str = "raygrip",
        mode: Mode = "auto",
        *,
        headset: HeadsetOptions | None = None,
        device: Device | None = None,
    ) -> None:
        if not isinstance(title, str):
            raise TypeError(f"An app's title must be a string, not {title!r}.")
        checks.one_of(mode, MODES, "mode")
        if not isinstance(headset, HeadsetOptions | None):
            raise TypeError(f"headset must be a HeadsetOptions(...), not {headset!r}.")
        if device is not None:
            check_device(device)
            if mode != "auto":
                raise ValueError(f"An app has a device or a mode, not both. Leave out mode={mode!r}.")
        self.title = title
        self.mode = mode
        self.world = World()
        self._headset, self.__device = headset or HeadsetOptions(), device
        self.__loop = self.world.insert_resource(Loop(self.world, self.__choose_device, self.close))
        for plugin in default_plugins(self.world):
            self.world.add_plugin(plugin)
        self.__loop.options = self._headset
        if names := self._headset.trackers:
            self.world.insert_resource(Input(trackers=Trackers(dict.fromkeys(names, Pose()))))
        self.__cast = self.world.resource(Raycaster).cast
        launch.prepare(self)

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
        return self.__cast(origin, direction, length)

    def load(
        self,
        path: ModelSource,
        fit: float | None = None,
        *,
        parent: Entity | None = None,
        name: str | None = None,
    ) -> Entity:
        """Spawn a model, a scan or a robot from a file, or an object of trimesh, and return its root.

        With `fit`, the model is centred on the root and scaled so that its longest side is that many metres.
        `name` is the root's. For bytes or a file object it is a file name, whose suffix gives the format.
        """
        return self.world.resource(Loader).load(path, fit, parent, name)

    def load_async(
        self,
        path: ModelSource,
        fit: float | None = None,
        *,
        parent: Entity | None = None,
        name: str | None = None,
    ) -> Job[Entity]:
        """Like `load`, in the background while frames go on. The model appears when it is ready."""
        return self.world.resource(Loader).load_async(path, fit, parent, name)

    def prepare(self, geometry: G) -> Job[G]:
        """Make a large mesh or point cloud ready in the background, so that spawning it stalls no frame."""
        return self.world.resource(Loader).prepare(geometry)

    def align(
        self,
        entity: Entity,
        points: Mapping[str, VecLike | Entity],
        *,
        move: Entity | None = None,
        file: str | PathLike[str] | None = None,
        again: bool = False,
        side: Side = "right",
        tip: VecLike | None = None,
    ) -> Coroutine[Any, Any, Alignment | None]:
        """Await or `start` this to have the user touch each point of a real thing, and put the entity there.

        A point is an entity, or a position in `entity`'s frame. The result is `None` if the user cancels.
        `move` is as in `Alignment.apply`. The result is saved in `file`, and next time is loaded from there
        unless `again` is true. `tip` is the point that touches, in the frame of that hand's grip pose.
        """
        if file is not None and self._headset.space != "stage":
            raise ValueError(
                "A saved alignment needs a tracking space that is the same in each run. "
                'Write App(headset=HeadsetOptions(space="stage")).'
            )
        return Aligner(entity, points, move, side, tip).run(file, again)

    def toast(self, text: str, seconds: float = 3.0) -> None:
        """From any thread, show a short message below the user's view for so long. It takes no input."""
        toasts = self.world.resource(Toasts)
        toasts.add(text, seconds)
        Scripting.call_soon(self, toasts.show_waiting)

    def record(self, path: str | PathLike[str], *, overwrite: bool = False) -> Recorder:
        """Write the input of every frame from the next on to an MCAP file, until it or the app is closed."""
        return self.world.resource(Recorders).start(path, overwrite, self.title)

    def mark(self, text: str) -> None:
        """Put a marker into the recordings in progress, if there are any."""
        self.world.resource(Recorders).mark(text)

    def log(
        self,
        name: str,
        value: Loggable,
        *,
        names: Sequence[str] | None = None,
        time_ns: int | None = None,
        frame_id: str | None = None,
    ) -> None:
        """Put a number, an array, a pose or a string into the recordings in progress, if there are any.

        `names` has a name for each number, such as a robot's joints. `time_ns` is when the value was
        measured, on the clock of `time.perf_counter_ns`. Without it, the value has the frame's time.
        A pose is taken to be in world space, unless `frame_id` names another, such as a robot's base.
        """
        self.world.resource(Recorders).log(name, value, names, time_ns, frame_id)

    def log_image(
        self, name: str, image: ArrayLike, *, time_ns: int | None = None, lossless: bool = False
    ) -> None:
        """Like `log`, for a camera's image: uint8 colour or grey, or uint16 depth in millimetres.

        The image is copied, and compressed on another thread. Colour becomes JPEG unless it is to be
        `lossless`. Images that come too fast are left out, and counted in the recorder's `dropped`.
        """
        self.world.resource(Recorders).log_image(name, image, time_ns, lossless)

    def run(self, *, replay: str | PathLike[str] | None = None) -> None:
        """Run until the app quits, its window is closed or the recording ends, then close it.

        In Jupyter or at IPython's prompt it returns at once, and the app runs on between cells.
        """
        if (idle := notebook.idle_loop()) is not None:
            notebook.close_earlier(self.close)
            self.__loop.background.start(idle, self.frames(replay=replay))
            return
        self.__loop.check_free()  # first, so that a thread which is refused does not close the app
        with self:
            for _ in self.frames(replay=replay):
                pass

    async def run_async(self, *, replay: str | PathLike[str] | None = None) -> None:
        """Run to the end like `run`, with a turn for other asyncio tasks in each frame."""
        import asyncio

        notebook.close_earlier(self.close)
        self.__loop.background.stop()
        self.__loop.check_free()
        with self:
            for _ in self.frames(replay=replay):
                await asyncio.sleep(0)

    def frames(self, *, replay: str | PathLike[str] | None = None) -> Iterator[Frame]:
        """Run as a loop of your own. What its body changes is drawn in the same frame.

        With `replay` the input is a recording's: in a window at its own pace, or headless without waiting.
        """
        for given in self.__loop.run(replay):
            yield self.__frame(given)

    def step(self) -> Frame:
        """Run one frame."""
        return self.__frame(self.__loop.step())

    def quit(self) -> None:
        """End `run` or `frames` after this frame."""
        self.__loop.quitting = True

    def close(self) -> None:
        """Run the systems of `Close`, and let go of the device. The scene stays, and can run again.

        During a frame, the app closes as that ends. If another thread runs it, this waits for that thread.
        """
        self.__loop.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self.__loop.failed = kind is not None and issubclass(kind, Exception)
        self.close()

    def screenshot(
        self,
        path: str | PathLike[str] | None = None,
        *,
        size: tuple[int, int] | None = None,
        eye: Literal["left", "right", "desktop"] | None = None,
    ) -> Pixels:
        """The view from the head as uint8 (height, width, 4), top row first. With a path, it is saved too.

        `size` is the width and height: the simulator's, or else 1280 by 720, unless it is given. With `eye`,
        it is what that eye sees from its own place, or what the desktop shows beside a headset.
        """
        if eye is not None:
            checks.one_of(eye, ("left", "right", "desktop"), "A screenshot's eye")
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
        ownership = ownership_of(self.world)
        if ownership.thread not in (None, *(each.ident for each in threading.enumerate())):
            ownership.thread = threading.get_ident()
        self.world.check_thread()
        with self.__loop.working():
            self.__loop.open()
            head = self.origin.head[Transform]
            pixels = self.world.resource(Rendering).capture(
                Pose(head.position, head.rotation, True), size, eye
            )
        if path is not None:
            from PIL import Image

            Image.fromarray(pixels).convert("RGB").save(path)
        return pixels

    def __choose_device(self, replay: Replayed, warm_up: Callable[[], None]) -> Device:
        override = self.world.get_resource(launch.DeviceOverride) or launch.DeviceOverride()
        own = self.__device if override.mode is None and self.mode == "auto" else None
        mode, replay = resolve_mode(override.mode or self.mode), replay or override.replay
        tape = None if replay is None else Tape(replay)
        request = launch.DeviceRequest(mode, self.title, replace(self._headset, **override.options), own)
        if request.live:
            warm_up()  # first, as a runtime expects frames from an open session
        if tape:
            monitor = replace(request, mode="simulator" if request.live else "headless", own=None)
            return Replay(tape, override.provide(monitor))
        return override.provide(request)

    def __frame(self, given: Input) -> Frame:
        resource = self.world.resource
        return Frame(given, self.__loop.frames - 1, resource(Time).delta, resource(Pointers))


def check_image_path(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff"):
        raise ValueError(f"A screenshot cannot be saved as {path.name!r}. End the name in .png or .jpg.")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"A screenshot cannot be saved in {path.parent}, as there is no such folder.")
