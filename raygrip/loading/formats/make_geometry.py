"""Makes geometry from what files hold, and chooses what they leave open."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from raygrip.scene import Lines, Mesh, PointCloud, arrays
from raygrip.scene.arrays import Bytes
from raygrip.scene.columns import Floats

from ..model_file import AGAIN

Array = NDArray[Any]

SIZE_PER_SPACING = 1.25
"""Enough for the points of a scan to read as a surface."""
LARGEST_POINT = 0.02
LINE_WIDTH = 0.003
"""Both as shares of the longest side, since a file's unit is unknown."""


def mesh(
    vertices: Array, faces: Array, normals: Array | None, colors: Array | None, uvs: Array | None
) -> Mesh:
    """A mesh, despite the zero or undefined normals and uvs that exporters leave."""
    if uvs is not None:
        uvs = np.where(np.isfinite(uvs), uvs, 0)
    return Mesh(vertices, faces, None if normals is None else _mended(normals, vertices, faces), colors, uvs)


def cloud(points: Array, colors: Array | None) -> PointCloud:
    """A cloud whose points are as large as their spacing suggests."""
    from .spacing import spacing

    made = PointCloud(points, colors)
    if longest := _longest_side(made.bounds):
        made.update(size=min(SIZE_PER_SPACING * spacing(made.points), LARGEST_POINT * longest))
    return made


def lines(points: Array, segments: Array, colors: Array | None) -> Lines:
    """Lines of a width that suits their extent."""
    made = Lines(points, segments, colors)
    if longest := _longest_side(made.bounds):
        made.update(width=LINE_WIDTH * longest)
    return made


def color_bytes(values: Array, full: float | None = None) -> Bytes:
    """Rows of RGB or RGBA as bytes. Without the `full` value, it is 1, 255 or 65535: the least that fits."""
    if values.dtype == np.uint8:
        return values
    values = np.nan_to_num(values.astype(np.float32), posinf=0)
    if full is None:
        peak = values.max(initial=0)
        full = 1 if peak < 2 else 255 if peak < 256 else 65535
    return np.asarray(np.rint(np.clip(values * (255 / full), 0, 255)), np.uint8)


def check_indices(indices: Array, count: int, what: str = "vertices", base: int = 0) -> None:
    """Refuse indices of what the file does not have. `base` is the number it gives to the first."""
    if indices.dtype.kind == "f" and not (np.isfinite(indices) & (indices == np.floor(indices))).all():
        raise ValueError(f"It is damaged: an index of its {what} is not a whole number. {AGAIN}")
    if indices.size and not 0 <= indices.min() <= indices.max() < count:
        wrong = int(indices.min() if indices.min() < 0 else indices.max()) + base
        raise ValueError(f"It is damaged or truncated: it uses number {wrong} of its {count} {what}. {AGAIN}")


def distinct(keys: Array) -> tuple[Array, Array]:
    """The different keys in order, and which of them each one is. `np.unique` would hold the GIL for that."""
    ordered = np.sort(keys)
    used = ordered[np.concatenate([[True], ordered[1:] != ordered[:-1]])]
    return used, np.searchsorted(used, keys)


def _longest_side(bounds: Floats) -> float:
    return float((bounds[1] - bounds[0]).max())


def _mended(normals: Array, vertices: Array, faces: Array) -> Floats | None:
    """Unit normals. One without a direction takes that of a triangle at its vertex."""
    result = np.array(normals, np.float64)
    lost = ~(arrays.is_finite(result) & (_lengths(result) > 0))
    if lost.all():
        return None
    if lost.any():
        touching = faces[lost[faces].any(axis=1)]
        a, b, c = vertices[touching.T]
        spare = np.zeros_like(result)
        spare[touching] = np.cross(b - a, c - a)[:, None]
        spare[_lengths(spare) == 0] = (0, 1, 0)
        result[lost] = spare[lost]
    result /= _lengths(result)[:, None]
    return result


def _lengths(vectors: Floats) -> Floats:
    x, y, z = vectors.T
    return np.asarray(np.sqrt(x * x + y * y + z * z))
