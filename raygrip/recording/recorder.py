"""Records an app's input, with the user's own markers and values."""

from __future__ import annotations

import atexit
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from raygrip.ecs import First, Time, World
from raygrip.xr import Input

from . import format
from .channels import Channels
from .writer import Writer

_DTYPES = {"b": "bool", "i": "int", "u": "int", "f": "float", "U": "str"}


class Recorder:
    """A recording in progress, from `app.record(path)`. It runs until `stop`, or until the app closes."""

    def __init__(self, recorders: Recorders, path: Path, overwrite: bool, title: str) -> None:
        self.path = path
        self._recorders = recorders
        self._writer = Writer(path, overwrite, title)
        self._frames = 0
        self._shapes: dict[str, tuple[bool, tuple[int, ...]]] = {}
        atexit.register(self.stop)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def error(self) -> Exception | None:
        """Why it could not go on, such as a full disk. That is logged too, and raises nothing."""
        return self._writer.error

    def stop(self) -> None:
        """Write what is left and close the file. Doing so twice is harmless."""
        if self in self._recorders.active:
            self._recorders.active = [other for other in self._recorders.active if other is not self]
            atexit.unregister(self.stop)
            self._writer.close()

    def _put(self, topic: str, time_ns: int, fields: dict[str, Any]) -> None:
        self._writer.put(topic, time_ns, {"time_ns": time_ns, "frame": self._frames - 1, **fields})


class Recorders:
    """The resource with every recording in progress. Markers and values go to all, from any thread."""

    def __init__(self, world: World) -> None:
        self.active: list[Recorder] = []
        self.replayed: Path | None = None
        """The file that the app's input comes from, or is about to."""
        self._world = world
        self._frame = 0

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

    def log(self, name: str, value: ArrayLike | str) -> None:
        format.check_name(name, "A value's")
        array = _as_array(name, value)
        form = array.dtype.kind == "U", array.shape
        for recorder in self.active:
            if (before := recorder._shapes.setdefault(name, form)) != form:
                raise ValueError(
                    f"{name!r} was {_describe(*before)}, and is now {_describe(*form)}. Use another name."
                )
        for recorder in self.active:
            fields = {"dtype": _DTYPES[array.dtype.kind], "value": array.tolist()}
            recorder._put(format.LOG_TOPIC + name, self._world.resource(Input).time_ns, fields)

    def _record_input(self, world: World) -> None:
        given, frame = world.resource(Input), world.resource(Time).frame
        if frame == self._frame:  # an app that closes runs this once more, and so will its replay
            return
        self._frame, channels = frame, world.resource(Channels)
        for recorder in self.active:
            recorder._writer.put(format.INPUT_TOPIC, given.time_ns, given)
            recorder._frames += 1
            for name, plain in channels._traffic:
                topic = format.CHANNEL_TOPIC + name
                recorder._writer.schemas[topic] = channels._channels[name]._codec.schema
                recorder._put(topic, given.time_ns, {"value": plain})


def _as_array(name: str, value: ArrayLike | str) -> Any:
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.asarray(None)
    if array.dtype.kind not in _DTYPES or (array.dtype.kind == "U" and array.ndim):
        raise TypeError(
            f"{name!r} must be a number, an array of numbers or a string, not {value!r}. Log parts by name."
        )
    return array.astype(float) if array.dtype == np.longdouble else array  # which JSON cannot take


def _describe(is_text: bool, shape: tuple[int, ...]) -> str:
    return "text" if is_text else f"an array of shape {shape}" if shape else "a number"
