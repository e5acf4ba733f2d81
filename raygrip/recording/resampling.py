"""A recording's streams, each with its own rate, as rows at one rate."""

from __future__ import annotations

import copy
import math
import operator
from collections.abc import Iterator, KeysView, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from raygrip._base.checks import suggestion
from raygrip.ecs import MissingError

if TYPE_CHECKING:
    from .reader import Recording

_ROUNDING = 1e-6
"""Seconds. A sample that is due at a row's time must not miss that row by a rounding error."""
_MOST_ROWS = 10**8


class Resampled:
    """A recording's streams on one evenly spaced time grid, as `Recording.resample` returns them.

    ```py
    rows = rg.recording.Recording("episode.mcap").resample(fps=30)
    print(rows["q"].mean(axis=0))
    for row in rows[30:]:
        print(row["q"], row["wrist"].shape)
    ```

    Index it with the name of a log, a camera, a channel's field or a field of `Input`. A camera gives
    `Images`, and the others give arrays. It is also a sequence of rows, which map those names to values.

    Each row holds the latest sample at that time, without interpolation. Rows before a stream's first sample
    hold that first sample, and have a negative `age`.
    """

    def __init__(self, recording: Recording, fps: float) -> None:
        if not isinstance(fps, (int, float, np.number)) or not 0 < fps < math.inf:
            raise ValueError(f"fps must be a number above 0, not {fps!r}.")
        self._recording: Recording = recording
        self._noted: dict[str, tuple[NDArray[np.float64], Any]] = {
            **{name: (each.time, each.value) for name, each in (recording.channels | recording.logs).items()},
            **{name: (images.time, images) for name, images in recording.images.items()},
        }
        self._columns: dict[str, Any] = {}
        self._names = dict.fromkeys([*self._noted, *(recording if len(recording.time) else ())])
        span = recording.time
        if not len(span):
            span = np.concatenate([span, *(time for time, _ in self._noted.values())])
        start, steps = (span.min(), (np.ptp(span) + _ROUNDING) * fps) if len(span) else (0.0, -1)
        if steps > _MOST_ROWS:
            raise ValueError(f"{fps} fps would make {steps:,.0f} rows. Give the rate in rows a second.")
        self.fps: float = fps
        self.time: NDArray[np.float64] = start + np.arange(math.floor(steps) + 1) / fps
        """The time of each row in seconds, from the recording's first frame to its last."""

    def __len__(self) -> int:
        return len(self.time)

    def __getitem__(self, key: str | int | slice) -> Any:
        if isinstance(key, slice):
            part = copy.copy(self)
            part.time, part._columns = self.time[key], {}
            part.fps = self.fps if key.step is None else self.fps / abs(key.step)
            return part
        if not isinstance(key, str):
            if not -len(self) <= operator.index(key) < len(self):
                raise IndexError(f"There is no row {key}, as there are {len(self)}.")
            return _Row(self, key)
        if key not in self._columns:
            time, values = self._stream(key)
            self._columns[key] = values[self._latest(time)]
        return self._columns[key]

    def __iter__(self) -> Iterator[Mapping[str, Any]]:
        return (_Row(self, index) for index in range(len(self)))

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name in self._names

    def keys(self) -> KeysView[str]:
        """Return the names of all the streams."""
        return self._names.keys()

    def age(self, name: str) -> NDArray[np.float64]:
        """Return the age in seconds of this stream's sample in each row. Use it to find gaps."""
        time, _ = self._stream(name)
        age = self.time - time[self._latest(time)]
        return np.where(abs(age) <= _ROUNDING, 0.0, age)

    def __repr__(self) -> str:
        return f"<{len(self):,} rows at {self.fps} fps>"

    def _stream(self, name: str) -> tuple[NDArray[np.float64], Any]:
        if name not in self:
            hint, log = suggestion(name, self.keys()), str(name).rpartition(".")[0]
            if columns := self._recording.names.get(log):
                hint = f" rows[{log!r}] has the columns {', '.join(columns)}."
            raise MissingError(f"The recording has no stream {name!r}.{hint}")
        return self._noted.get(name) or (self._recording.time, self._recording[name])

    def _latest(self, time: NDArray[np.float64]) -> NDArray[np.intp]:
        order = np.argsort(time, kind="stable")  # samples with times of their own may come in any order
        return order[np.maximum(np.searchsorted(time[order], self.time + _ROUNDING, "right") - 1, 0)]


class _Row(Mapping[str, Any]):
    """It reads only what it is asked for, so that a list of rows holds no images."""

    def __init__(self, rows: Resampled, index: int) -> None:
        self._rows, self._index = rows, index

    def __getitem__(self, name: str) -> Any:
        return self._rows[str(name)][self._index]

    def __contains__(self, name: object) -> bool:
        return name in self._rows

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows.keys())

    def __len__(self) -> int:
        return len(self._rows.keys())

    def __repr__(self) -> str:
        return f"<Row at {self._rows.time[self._index]:.3f} s>"
