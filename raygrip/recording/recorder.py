"""Records an app's input, with the user's own markers and values."""

from __future__ import annotations

import atexit
import logging
import numbers
import threading
import time
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self

from numpy.typing import ArrayLike, NDArray

from raygrip.ecs import First, Time, World
from raygrip.scene import GlobalTransform
from raygrip.xr import Input, Origin

from . import format
from .channels import Channels
from .encoder import CameraEncoder
from .values import Loggable, as_image, as_value
from .writer import Writer

_LEEWAY_NS = 60 * 10**9
"""How far a given time may lie outside the app's life. Beyond that, it is from another clock."""

_log = logging.getLogger("raygrip")


class Recorder:
    """A recording in progress, as `App.record` returns it.

    It ends when you call `stop`, when its `with` block ends, or when the app closes.
    """

    def __init__(self, recorders: Recorders, path: Path, overwrite: bool, title: str) -> None:
        self.path = path
        self._recorders = recorders
        self._writer = Writer(path, overwrite, title)
        self._frames = 0
        self._forms: dict[str, str] = {}
        self._names: dict[str, tuple[str, ...]] = {}
        self._origin: dict[str, Any] = {}
        self._encoders: dict[str, CameraEncoder] = {}
        self._dropped: dict[str, int] = {}
        self._cameras = threading.Lock()
        atexit.register(self.stop)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def error(self) -> Exception | None:
        """The error that ended the recording, such as a full disk, or `None`. It is only logged."""
        return self._writer.error

    @property
    def dropped(self) -> dict[str, int]:
        """For each camera, how many images were dropped because they arrived too fast to be written."""
        return dict(self._dropped)

    def stop(self) -> None:
        """Write the remaining data and close the file. Calling this again does nothing."""
        if self in self._recorders.active:
            self._recorders.active = [other for other in self._recorders.active if other is not self]
            atexit.unregister(self.stop)
            with self._cameras:
                encoders = list(self._encoders.values())
            for encoder in encoders:
                encoder.close()
            self._writer.close()

    def _stamp(self, time_ns: int) -> dict[str, Any]:
        return {"time_ns": time_ns, "frame": self._frames - 1}

    def _put(self, topic: str, time_ns: int, fields: dict[str, Any], data: bytes | None = None) -> None:
        self._writer.put(topic, time_ns, {**self._stamp(time_ns), **fields}, data)

    def _keep_form(self, name: str, form: str, names: tuple[str, ...] | None = None) -> None:
        if (before := self._forms.setdefault(name, form)) != form:
            raise ValueError(f"{name!r} was {before}, and is now {form}. Use another name.")
        if names and (known := self._names.setdefault(name, names)) != names:
            raise ValueError(f"{name!r} had the names {known}, and now has {names}. Use another name.")

    def _put_image(self, name: str, time_ns: int, image: NDArray[Any], lossless: bool) -> None:
        with self._cameras:
            if self.error or self not in self._recorders.active:  # another thread may have just stopped it
                return
            if name not in self._encoders:
                self._encoders[name] = CameraEncoder(self._writer, format.IMAGE_TOPIC + name, image.nbytes)
                self._dropped[name] = 0
            if self._encoders[name].offer(self._stamp(time_ns), image, lossless):
                return
            self._dropped[name] = count = self._dropped[name] + 1
        self._put(format.DROP_TOPIC, time_ns, {"name": name})
        if count == 1:
            _log.warning(
                "raygrip: images of %r come faster than they can be written, so some are left out. "
                "Log fewer or smaller ones. The recorder's `dropped` counts them.",
                name,
            )


class Recorders:
    """The resource with every recording in progress. Markers and values go to all, from any thread."""

    def __init__(self, world: World) -> None:
        self.active: list[Recorder] = []
        self.replayed: Path | None = None
        """The file that the app's input comes from, or is about to."""
        self._world = world
        self._frame = 0
        self._made_ns = time.perf_counter_ns()

    def start(self, path: str | PathLike[str], overwrite: bool, title: str) -> Recorder:
        target = Path(path)
        if any(other.path.resolve() == target.resolve() for other in self.active):
            raise FileExistsError(f"{target} is being recorded to. Stop that recording first.")
        if target.resolve() == self.replayed:
            raise FileExistsError(f"{target} is being replayed. Record to another file.")
        self.active = [*self.active, Recorder(self, target, overwrite, title)]
        if self._record_input not in self._world.schedule(First):
            self._world.add_systems(First, self._record_input)
        return self.active[-1]

    def stop(self) -> None:
        for recorder in self.active:
            recorder.stop()

    def mark(self, text: str) -> None:
        if not isinstance(text, str):
            raise TypeError(f"A marker is a string, not {text!r}. For numbers, use log(name, value).")
        for recorder in self.active:
            recorder._put(format.MARKER_TOPIC, self._world.resource(Input).time_ns, {"text": text})

    def log(
        self,
        name: str,
        value: Loggable,
        names: Sequence[str] | None,
        host_ns: int | None,
        frame_id: str | None,
    ) -> None:
        format.check_name(name, "A value's")
        form, fields, data = as_value(name, value, names, frame_id)
        time_ns, active = self._time_of(host_ns), self.active
        for recorder in active:
            recorder._keep_form(name, form, fields.get("names"))
        for recorder in active:
            recorder._put((format.ARRAY_TOPIC if data else format.LOG_TOPIC) + name, time_ns, fields, data)

    def log_image(self, name: str, image: ArrayLike, host_ns: int | None, lossless: bool) -> None:
        format.check_name(name, "A camera's")
        array = as_image(name, image)
        time_ns, active = self._time_of(host_ns), self.active
        form = f"a {'lossless ' * lossless}{array.dtype.name} image of shape {array.shape}"
        for recorder in active:
            recorder._keep_form(name, form)
        for recorder in active:
            recorder._put_image(name, time_ns, array, lossless)

    def _time_of(self, host_ns: int | None) -> int:
        """A time of the host's clock on that of `Input`. Without one, the frame's."""
        given = self._world.resource(Input)
        if host_ns is None:
            return given.time_ns
        if not isinstance(host_ns, numbers.Integral):
            raise TypeError(f"time_ns is a whole number from time.perf_counter_ns(), not {host_ns!r}.")
        host_ns, now = int(host_ns), time.perf_counter_ns()
        frame_ns = given.host_time_ns or now
        if self.replayed and abs(host_ns - now) < abs(host_ns - frame_ns):  # its frames have an old clock
            frame_ns = now
        earliest, latest = min(self._made_ns, frame_ns - given.time_ns), max(now, frame_ns)
        if not earliest - _LEEWAY_NS <= host_ns <= latest + _LEEWAY_NS:
            raise ValueError(
                f"time_ns is {host_ns}, and time.perf_counter_ns() is {now}. Give a time on that clock. "
                "To keep the time of another clock, log it as a value."
            )
        return given.time_ns + host_ns - frame_ns

    def _record_input(self, world: World) -> None:
        given, frame = world.resource(Input), world.resource(Time).frame
        if frame == self._frame:  # an app that closes runs this once more, and so will its replay
            return
        self._frame, channels = frame, world.resource(Channels)
        if not self.active:
            return
        place = world.resource(Origin).entity[GlobalTransform]
        origin = {"position": place.position, "rotation": place.rotation, "scale": place.scale}
        for recorder in self.active:
            if origin != recorder._origin:  # before its frame, so that one pass can put the two together
                recorder._origin = origin
                recorder._put(format.ORIGIN_TOPIC, given.time_ns, {**origin, "frame": recorder._frames})
            recorder._writer.put(format.INPUT_TOPIC, given.time_ns, given)
            recorder._frames += 1
            for name, plain in channels._traffic:
                topic = format.CHANNEL_TOPIC + name
                recorder._writer.schemas[topic] = channels._channels[name]._codec.schema
                recorder._put(topic, given.time_ns, {"value": plain})
