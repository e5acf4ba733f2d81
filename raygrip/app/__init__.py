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
from raygrip.ecs.inner import check_thread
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
    """One frame, as `App.step` returns it and `App.frames` yields it."""

    input: Input
    """The poses and buttons of this frame."""
    index: int
    """The number of the frame, counted from 0."""
    delta: float
    """The seconds since the previous frame, the same as `Time.delta`."""
    _pointers: Pointers

    def taken(self, side: Side, button: Literal["trigger", "squeeze"]) -> bool:
        """Return whether a panel or a grab is using that button, so that your code can ignore it."""
        return self._pointers.taken(side, button)


class App(Scripting):
    """A scene, and the loop that reads input, updates the scene and draws it.

    ```py
    app = rg.App("Hello")
    app.spawn(rg.Mesh.box(0.2), rg.Transform((0, 1.5, -1)), rg.Grabbable())
    app.run()
    ```

    `mode` is "auto" (a headset if there is one, otherwise the simulator), "headset", "simulator", "tracking"
    (a headset's poses and buttons, without drawing), "web" (a headset's browser, at an address that is
    printed) or "headless" (no window, and a simulated 90 Hz clock). The environment variable `RAYGRIP_MODE`
    overrides "auto". Pass `device` instead of a mode to use an input device of your own.

    An app opens no window or headset until it runs. It runs on the thread that calls it.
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
        """The settings for pointing, pressing and grabbing. You may change them at any time."""
        return self.world.resource(Feel)

    @property
    def origin(self) -> Origin:
        """The entities that represent the user: the tracking origin, the head and the hands."""
        return self.world.resource(Origin)

    @property
    def audio(self) -> Audio:
        """The app's sound player."""
        return self.world.resource(Audio)

    @property
    def input(self) -> Input:
        """The poses and buttons of the latest frame. Any thread may read this."""
        return self.world.resource(Input)

    def spawn(self, *components: object, name: str | None = None, parent: Entity | None = None) -> Entity:
        """Create an entity with these components, and return it. See `World.spawn`."""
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
        """Call `function` whenever a matching event is triggered. See `World.observe`."""
        return self.world.observe(
            function, pattern, entities=entities, components=components, filters=filters, run_if=run_if
        )

    def add_systems(self, label: Hashable, *members: Member) -> None:
        """Add functions to a schedule, such as `Update` for every frame. See `World.add_systems`."""
        self.world.add_systems(label, *members)

    def raycast(self, origin: VecLike, direction: VecLike, length: float = math.inf) -> Iterator[Hit]:
        """Cast a ray through the scene as it is now, and yield its hits from nearest to farthest.

        `origin` and `direction` are in world space. Hits are computed as you iterate over them.
        """
        return self.__cast(origin, direction, length)

    def load(
        self,
        path: ModelSource,
        fit: float | None = None,
        *,
        parent: Entity | None = None,
        name: str | None = None,
    ) -> Entity:
        """Load a model, point cloud or robot from a file or a trimesh object, and return its root entity.

        With `fit`, the model is centred on the root and scaled so that its longest side is that many metres.
        `name` names the root. If you pass bytes or a file object, `name` must be a file name, because its
        suffix gives the format.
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
        """Load a model as `load` does, but in the background. The model appears when it is ready."""
        return self.world.resource(Loader).load_async(path, fit, parent, name)

    def prepare(self, geometry: G) -> Job[G]:
        """Preprocess a large mesh or point cloud in the background, so that spawning it delays no frame."""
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
        """Ask the user to touch points of a real object, and move `entity` to where that object is.

        Await the result, or pass it to `start`. It gives the `Alignment`, or `None` if the user cancels.

        `points` maps each point's name to an entity, or to a position in `entity`'s coordinates. `move` is
        explained in `Alignment.apply`. The result is saved in `file`, and later calls load it from there
        unless `again` is true. `side` is the hand that touches, and `tip` is the touching point in the
        coordinates of that hand's grip pose.
        """
        if file is not None and self._headset.space != "stage":
            raise ValueError(
                "A saved alignment needs a tracking space that is the same in each run. "
                'Write App(headset=HeadsetOptions(space="stage")).'
            )
        return Aligner(entity, points, move, side, tip).run(file, again)

    def toast(self, text: str, seconds: float = 3.0) -> None:
        """Show a short message low in the user's view for `seconds`. Any thread may call this."""
        toasts = self.world.resource(Toasts)
        toasts.add(text, seconds)
        Scripting.call_soon(self, toasts.show_waiting)

    def record(self, path: str | PathLike[str], *, overwrite: bool = False) -> Recorder:
        """Start recording the input to an MCAP file, from the next frame on.

        The recording ends when you stop the returned `Recorder`, or when the app closes.
        """
        return self.world.resource(Recorders).start(path, overwrite, self.title)

    def mark(self, text: str) -> None:
        """Add a text marker to every recording in progress. Without a recording, this does nothing."""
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
        """Add a number, an array, a pose or a string to every recording in progress.

        `names` labels the numbers of an array, such as a robot's joints. `time_ns` is when the value was
        measured, on the clock of `time.perf_counter_ns`, and defaults to the time of the latest frame. A pose
        is in world space unless `frame_id` names another coordinate frame, such as a robot's base.
        """
        self.world.resource(Recorders).log(name, value, names, time_ns, frame_id)

    def log_image(
        self, name: str, image: ArrayLike, *, time_ns: int | None = None, lossless: bool = False
    ) -> None:
        """Add a camera image to every recording in progress.

        The image is a uint8 array of colour or grey, or a uint16 array of depth in millimetres. It is copied,
        and then compressed on another thread. Colour is stored as JPEG, or as PNG if `lossless` is true.
        Images that arrive faster than they can be written are dropped, and counted in `Recorder.dropped`.
        """
        self.world.resource(Recorders).log_image(name, image, time_ns, lossless)

    def run(self, *, replay: str | PathLike[str] | None = None) -> None:
        """Run the app until `quit` is called or its window is closed, and then close it.

        With `replay`, the input comes from that recording, and the app ends with it. In Jupyter or at
        IPython's prompt, `run` returns after the first frame, and the app keeps running between cells.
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
        """Run the app as `run` does, and let other asyncio tasks run once in each frame."""
        import asyncio

        notebook.close_earlier(self.close)
        self.__loop.background.stop()
        self.__loop.check_free()
        with self:
            for _ in self.frames(replay=replay):
                await asyncio.sleep(0)

    def frames(self, *, replay: str | PathLike[str] | None = None) -> Iterator[Frame]:
        """Yield each frame to a loop of your own. Changes that the loop makes are drawn in the same frame.

        ```python
        for frame in app.frames():
            print(frame.input.head.position)
            if frame.index == 2:
                app.quit()
        ```

        With `replay`, the input comes from that recording: in real time in a window, and as fast as possible
        in headless mode.
        """
        for given in self.__loop.run(replay):
            yield self.__frame(given)

    def step(self) -> Frame:
        """Run one frame, and return it."""
        return self.__frame(self.__loop.step())

    def quit(self) -> None:
        """End `run` or `frames` after this frame."""
        self.__loop.quitting = True

    def close(self) -> None:
        """Cancel scripts, run the `Close` systems, and release the window or headset.

        The scene is kept, so the app can run again. If you call this during a frame, the app closes when that
        frame ends. If another thread is running the app, this waits for that thread to close it.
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
        """Render the view from the head, and return it as a uint8 RGBA array with the top row first.

        The array has the shape (height, width, 4). With `path`, the image is also saved. `size` is (width,
        height), and defaults to the size of the simulator's window, or else to 1280 by 720. `eye` selects the
        view of the "left" or "right" eye, or that of the "desktop" window beside a headset.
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
        check_thread(self.world)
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
