"""A recording as numpy arrays."""

from __future__ import annotations

import contextlib
import json
import operator
from collections import Counter
from collections.abc import Iterator, Mapping
from os import PathLike
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from raygrip._base.checks import suggestion
from raygrip.ecs import MissingError
from raygrip.xr import Input, Keystroke, Pose

from . import format
from .codec import Codec, columns, input_codec, pose_codec
from .images import Images
from .resampling import Resampled
from .stream import Stream
from .values import POSE_NAMES

Note: TypeAlias = dict[str, Any]

_BATCH = 1024
_LARGEST_WIDENED = 2**16
_ORIGIN = {"position": 3, "rotation": 4, "scale": 3}
_DTYPES = {"bool": np.bool_, "int": np.int64, "float": np.float64, "str": np.str_}


class Series(NamedTuple):
    """Timestamped values, such as markers or a log, as three arrays of equal length."""

    time: NDArray[np.float64]
    """The time of each value, in seconds."""
    frame: NDArray[np.int64]
    """The index of the latest frame at each value, or -1 before the first frame."""
    value: NDArray[Any]


class Recording(Mapping[str, NDArray[Any]]):
    """A recorded file, as a mapping from the fields of `Input` to arrays with one row per frame.

    ```python
    with app.record("trial.mcap", overwrite=True):
        app.step()
    recording = rg.recording.Recording("trial.mcap")
    print(recording["right.grip.position"].shape)  # (frames, 3)
    ```

    Values that were `None` become NaN. Poses are relative to the origin, whose own pose is in
    "origin.position", "origin.rotation" and "origin.scale". Everything except images is loaded into memory. A
    truncated file gives the frames that it has, with a `RecordingWarning`.
    """

    def __init__(self, path: str | PathLike[str]) -> None:
        self._stream = stream = Stream(path)
        self._parts: dict[str, list[NDArray[Any]]] = {name: [] for name in _input_columns()}
        self._trackers: dict[str, None] = {}
        notes: dict[str, list[Note]] = {format.MARKER_TOPIC: []}
        batch: list[Input] = []
        typed, frames = [], 0
        self.names: dict[str, tuple[str, ...]] = {}
        """For each log that has them, the names of its numbers. A logged pose always has names."""
        for topic, message in stream:
            if topic != format.INPUT_TOPIC:
                self._note(notes, topic, message)
                continue
            batch.append(message)
            typed += [{"time_ns": message.time_ns, "frame": frames, "text": _spell(s)} for s in message.typed]
            frames += 1
            if len(batch) == _BATCH:
                self._add(batch)
        self._add(batch)
        self._add_origin(notes.get(format.ORIGIN_TOPIC, []), frames)

        self.title: str = stream.about.get("title", "")
        self.started = stream.started
        self.complete: bool = stream.complete
        """Whether the file is whole. It is false if the file was truncated, as by a crash."""
        self.time: NDArray[np.float64] = self["time_ns"] / 1e9
        """The time of each frame, in seconds."""
        self.markers: Series = _series(notes.pop(format.MARKER_TOPIC))
        """The texts that were passed to `App.mark`."""
        self.typed: Series = _series(typed)
        """The typed text. Editing keys appear in angle brackets, such as `"<enter>"`."""
        self.logs: dict[str, Series] = {
            name: _series(found) for name, found in _under(format.LOG_TOPIC, notes)
        }
        """The values that were passed to `App.log`, by name."""
        self.channels: dict[str, Series] = {
            path: series
            for name, found in _under(format.CHANNEL_TOPIC, notes)
            for path, series in _fields(name, found)
        }
        """The values of each channel. Each field of a dataclass has its own entry, such as "arm.angles"."""
        self.images: dict[str, Images] = {
            name: _images(stream, found) for name, found in _under(format.IMAGE_TOPIC, notes)
        }
        """The images that were passed to `App.log_image`, by name."""
        drops = Counter(note["name"] for note in notes.get(format.DROP_TOPIC, ()))
        self.dropped: dict[str, int] = {**dict.fromkeys(self.images, 0), **drops}
        """For each camera, how many images were dropped because they arrived too fast."""

    def __getitem__(self, field: str) -> NDArray[Any]:
        if field not in self._parts:
            hint = suggestion(field, self._parts)
            for kind in ("logs", "channels", "images"):
                if field in getattr(self, kind):
                    hint = f" Read recording.{kind}[{field!r}], or recording.resample(fps)[{field!r}]."
            raise MissingError(f"A recording has no field {field!r}.{hint}")
        return np.concatenate(self._parts[field])

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)

    def __repr__(self) -> str:
        return f"<Recording {self.title!r} of {len(self.time):,} frames>"

    def inputs(self) -> Iterator[Input]:
        """The recorded `Input` of each frame."""
        return self._stream.inputs()

    def resample(self, fps: float) -> Resampled:
        """Return the logs, images, channels and input on one time grid, with `fps` rows per second."""
        return Resampled(self, fps)

    def _note(self, notes: dict[str, list[Note]], topic: str, note: Note) -> None:
        data = note.pop("data", None)
        if topic.startswith(format.ARRAY_TOPIC):
            topic = format.LOG_TOPIC + topic.removeprefix(format.ARRAY_TOPIC)
            note["array"] = np.frombuffer(data, note["dtype"]).reshape(note["shape"])
        if names := note.pop("names", POSE_NAMES if note.get("pose") else None):
            self.names[topic.removeprefix(format.LOG_TOPIC)] = tuple(names)
        notes.setdefault(topic, []).append(note)

    def _add_origin(self, moves: list[Note], frames: int) -> None:
        """It is written only when it moves, and is NaN in files that lack it."""
        latest = np.searchsorted([move["frame"] for move in moves], np.arange(frames), "right")
        for part, size in _ORIGIN.items():
            values = np.array([[np.nan] * size, *(move[part] for move in moves)], np.float64)
            self._parts[f"origin.{part}"] = [values[latest]]

    def _add(self, batch: list[Input]) -> None:
        self._add_trackers(batch)
        for name, codec in _input_columns().items():
            self._parts[name].append(_column(list(map(operator.attrgetter(name), batch)), codec))
        batch.clear()

    def _add_trackers(self, batch: list[Input]) -> None:
        """A tracker has the columns of a pose, which is not valid in the frames that lack it."""
        earlier, absent = sum(map(len, self._parts["time_ns"])), Pose()
        self._trackers |= dict.fromkeys(name for given in batch for name in given.trackers)
        for name in self._trackers:
            poses = [given.trackers.get(name, absent) for given in batch]
            for (field,), codec in columns(pose_codec()):
                if (column := f"trackers.{name}.{field}") not in self._parts:
                    self._parts[column] = [_column([getattr(absent, field)] * earlier, codec)]
                self._parts[column].append(_column([getattr(pose, field) for pose in poses], codec))


def _input_columns() -> dict[str, Codec]:
    """A recording does not keep them, as they would stop it from being pickled for another process."""
    return {".".join(parts): codec for parts, codec in columns(input_codec())}


def _column(values: list[Any], codec: Codec) -> NDArray[Any]:
    shape = len(values), *(codec.shape or ())
    if all(value is None for value in values) and values:
        return np.broadcast_to(np.nan, shape)  # joints that are absent take no memory
    missing = np.full(shape[1:], np.nan)
    return np.array([missing if value is None else value for value in values], codec.dtype).reshape(shape)


def _spell(stroke: Keystroke) -> str:
    return (
        f"<{'control+' * stroke.control}{'shift+' * stroke.shift}{stroke.key}>{stroke.text}"
        if stroke.key
        else stroke.text
    )


def _value_of(note: Note) -> NDArray[Any]:
    if "text" in note:
        return np.array(note["text"])
    if "array" in note:
        array: NDArray[Any] = note["array"]
        wide = {"i": np.int64, "u": np.int64, "f": np.float64}.get(array.dtype.kind, array.dtype)
        widen = array.size <= _LARGEST_WIDENED and np.can_cast(array.dtype, wide)
        return array.astype(wide, copy=False) if widen else array
    try:
        return np.array(note["value"], _DTYPES[note["dtype"]])
    except OverflowError:
        return np.array(note["value"], np.uint64)


def _under(prefix: str, notes: dict[str, list[Note]]) -> Iterator[tuple[str, list[Note]]]:
    return ((topic.removeprefix(prefix), found) for topic, found in notes.items() if topic.startswith(prefix))


def _stamps(notes: list[Note]) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    time, frame = (np.array([note[key] for note in notes], np.int64) for key in ("time_ns", "frame"))
    return time / 1e9, frame


def _images(stream: Stream, notes: list[Note]) -> Images:
    places = np.array([(note["time_ns"], note["frame"], *note["place"]) for note in notes], np.int64)
    return Images(
        stream, places[np.argsort(places[:, 0], kind="stable")], notes[0]["shape"], notes[0]["dtype"]
    )


def _fields(path: str, notes: list[Note]) -> Iterator[tuple[str, Series]]:
    """A series for each field, with the messages in which that field was there and not `None`."""
    parts: dict[str, list[Note]] = {}
    leaves = []
    for note in notes:
        if isinstance(note["value"], dict):
            for key, value in note["value"].items():
                parts.setdefault(key, []).append({**note, "value": value})
        elif note["value"] is not None:
            leaves.append(note)
    if leaves:
        yield path, Series(*_stamps(leaves), _stacked([note["value"] for note in leaves]))
    for key, found in parts.items():
        yield from _fields(f"{path}.{key}", found)


def _stacked(values: list[Any]) -> NDArray[Any]:
    """Values that make no array, as their shapes or types differ, are kept as JSON."""
    with contextlib.suppress(ValueError):
        array = np.array(values)
        if array.dtype.kind == "U":  # which it also is if a number was NaN
            items = np.array(values, object)
            if all(item in format.SPELLED_OUT for item in items.flat if isinstance(item, str)):
                return items.astype(float)
            if all(isinstance(item, str) for item in items.flat):
                return array
        elif array.dtype.kind != "O":
            return array
    return np.array([json.dumps(value, ensure_ascii=False) for value in values])


def _series(notes: list[Note]) -> Series:
    values = [_value_of(note) for note in notes]
    # numpy would join these two as floats, and round them.
    mixed = {value.dtype.kind for value in values} == {"i", "u"}
    if mixed and all((value >= 0).all() for value in values):
        values = [value.astype(np.uint64) for value in values]
    return Series(*_stamps(notes), np.array(values) if notes else np.array([], np.str_))
