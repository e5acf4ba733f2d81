"""An animation's keys, in the arrays that the kernel samples."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .columns import Floats
from .transform import Transform, is_identity

TARGET, COLUMN, WIDTH, METHOD, KEYS, TIMES, VALUES = range(7)
"""The columns of a clip's tracks. The last two are where those begin in its keys."""
POSITION, ROTATION, SCALE, WEIGHTS = 0, 3, 7, -1
"""What a track sets: a part of a row of the transform table, by its first column, or morph weights."""
STEP, LINEAR, CUBIC = range(3)


class Track(NamedTuple):
    """`target` is the number of an entity, or for `WEIGHTS` that of the model's first weight to set.

    `values` is (keys, 1, width), or with a tangent before and after each value, (keys, 3, width).
    """

    target: int
    column: int
    method: int
    times: Floats
    values: Floats


class Clip:
    def __init__(self, name: str, tracks: Sequence[Track]) -> None:
        self.name = name
        self.duration = max([0.0, *(float(track.times[-1]) for track in tracks)])
        parts = [np.empty(0), *(part.ravel() for track in tracks for part in (track.times, track.values))]
        self.keys: Floats = np.concatenate(parts)
        self.tracks = np.empty((len(tracks), 7), np.int64)
        self.tracks[:, TIMES:] = np.cumsum([len(part) for part in parts[:-1]]).reshape(-1, 2)
        for row, (target, column, method, times, values) in zip(self.tracks, tracks, strict=True):
            row[:TIMES] = target, column, values.shape[2], method, len(times)

    def under(self, above: Transform, targets: Sequence[int]) -> Clip:
        """With those entities moved as if their parent had this transform, whose scale is uniform."""
        chosen = np.isin(self.tracks[:, TARGET], targets) & (self.tracks[:, COLUMN] != WEIGHTS)
        if is_identity(above) or not chosen.any():
            return self
        made, (x, y, z, w), size = copy.copy(self), above.rotation, above.scale.x
        made.keys = self.keys.copy()
        maps = {
            POSITION: size * np.array([above.rotation * axis for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))]),
            ROTATION: np.array([(w, z, -y, -x), (-z, w, x, -y), (y, -x, w, -z), (x, y, z, w)]),
            SCALE: size * np.eye(3),
        }
        for _, column, width, method, count, _, start in self.tracks[chosen].tolist():
            each = 3 if method == CUBIC else 1
            values = made.keys[start : start + count * each * width].reshape(count, each, width)
            values[:] = values @ maps[column]
            if column == POSITION:
                values[:, each // 2] += above.position
        return made
