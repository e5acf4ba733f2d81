"""Geometry in the form that the graphics card takes."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from raygrip.scene import Lines
from raygrip.scene.arrays import is_finite
from raygrip.scene.columns import Floats
from raygrip.scene.geometry import Geometry, GeometryForm, Snapshot

Singles = NDArray[np.float32]

POSITION, NORMAL, COLOR, UV, SECOND_UV, SLOT, JOINTS, WEIGHTS, FACES = range(9)
"""The parts of a geometry. All but the last are also the locations of their attributes."""
SHAPES: dict[int, tuple[int, np.dtype[Any]]] = {
    POSITION: (3, np.dtype(np.float32)),
    NORMAL: (3, np.dtype(np.float32)),
    COLOR: (4, np.dtype(np.uint8)),
    UV: (2, np.dtype(np.float32)),
    SECOND_UV: (2, np.dtype(np.float32)),
    SLOT: (1, np.dtype(np.float32)),
    JOINTS: (4, np.dtype(np.float32)),
    WEIGHTS: (4, np.dtype(np.float32)),
    FACES: (3, np.dtype(np.int32)),
}
"""The numbers in a row of each part."""
SECOND_END = {POSITION: 1, COLOR: 3}
"""Where lines.vert has the other end of a segment."""

NOWHERE = 3e38
"""Stands for a point that is not finite, as drivers may optimise a test for NaN away."""

_ORIGIN = np.zeros(3)


def anchor_of(form: GeometryForm) -> Floats:
    """What its vertices are measured from. Single precision would turn map coordinates into stairs."""
    if form.skin is not None:
        return _ORIGIN
    x, y, z, far_x, far_y, far_z = form.bounds.ravel().tolist()
    centre = (x + far_x) / 2, (y + far_y) / 2, (z + far_z) / 2
    return np.array(centre) if max(map(abs, centre)) > 16 * max(far_x - x, far_y - y, far_z - z) else _ORIGIN


def parts_of(snapshot: Snapshot) -> int:
    """A bit for each part that its vertices have, but for those of a skin."""
    form = snapshot.form
    return (
        1 << POSITION
        | (form.normals is not None) << NORMAL
        | (snapshot.colors is not None) << COLOR
        | (form.uvs is not None) << UV
        | (form.second_uvs is not None) << SECOND_UV
    )


class Packing:
    """Converts a snapshot a stretch at a time. Lines that are no path get two vertices for each segment."""

    def __init__(self, geometry: Geometry, snapshot: Snapshot) -> None:
        self.form, self.parts, self._colors = snapshot.form, parts_of(snapshot), snapshot.colors
        self._first = 0
        if self.form.skin is not None:
            self.parts, self._first = self.parts | 1 << JOINTS | 1 << WEIGHTS, self.form.skin.first
        self._ends = None if self.form.segments is None else self.form.segments.ravel()
        self.step = 0 if not isinstance(geometry, Lines) else 1 if self._ends is None else 2
        """The vertices from one segment to the next, or 0 if it is not lines."""
        self.vertices = len(self.form.vertices if self._ends is None else self._ends)
        self.faces = 0 if self.form.faces is None else len(self.form.faces)

    @property
    def count(self) -> int:
        """What a draw counts: its segments, its points, or the corners of its triangles."""
        if self.step:
            return max(0, self.vertices - 2 + self.step) // self.step
        return self.vertices if self.form.faces is None else 3 * self.faces

    def kept_from(self, old: Packing) -> int:
        """A bit for each part that is the same in both. Colours never count, as they change in place."""
        if old.form is self.form:
            return ~(1 << COLOR)
        if self.form.faces is None:
            return 0
        lasting = [UV, SECOND_UV, SLOT, WEIGHTS, FACES, *[JOINTS] * (old._first == self._first)]
        return sum(1 << part for part in lasting if self._whole(part) is old._whole(part))

    def _whole(self, part: int) -> NDArray[Any] | None:
        form = self.form
        skin = (None, None) if form.skin is None else form.skin.influences[:2]
        parts = form.vertices, form.normals, self._colors, form.uvs, form.second_uvs, None, *skin, form.faces
        return parts[part]

    def rows(self, part: int, start: int, end: int) -> NDArray[Any]:
        """Some rows of a part that it has."""
        form = self.form
        whole = self._whole(part)
        assert whole is not None
        values = whole[start:end] if self._ends is None else whole.take(self._ends[start:end], axis=0)
        if part in (COLOR, FACES):
            return values
        if part == JOINTS:
            values = values + self._first
        if part == POSITION and (anchor := anchor_of(form)) is not _ORIGIN:
            values = values - anchor
        with np.errstate(over="ignore"):
            singles = values.astype(np.float32)
        if form.faces is None and not np.isfinite(singles).all():
            singles[~is_finite(values)] = NOWHERE
        return singles
