"""Geometry in the form that the graphics card takes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from raygrip.scene import Lines, Mesh
from raygrip.scene.arrays import is_finite
from raygrip.scene.columns import Floats, Rows
from raygrip.scene.geometry import Geometry

Singles = NDArray[np.float32]

NOWHERE = 3e38
"""Stands for a point that is not finite, as drivers may optimise a test for NaN away."""


class Packed(NamedTuple):
    positions: Singles
    normals: Singles | None = None
    uvs: Singles | None = None
    indices: Rows | None = None


def anchor_of(geometry: Geometry) -> Floats:
    """What its vertices are measured from. Single precision would turn map coordinates into stairs."""
    low, high = geometry.bounds
    centre = (low + high) / 2
    return np.asarray(centre if np.abs(centre).max() > 16 * (high - low).max() else np.zeros(3))


def pack(geometry: Geometry) -> Packed:
    vertices, anchor = geometry._vertices, anchor_of(geometry)
    with np.errstate(over="ignore"):
        positions = (vertices - anchor if anchor.any() else vertices).astype(np.float32)
        if isinstance(geometry, Mesh):
            return Packed(positions, _singles(geometry.normals), _singles(geometry.uvs), geometry.faces)
    if not np.isfinite(positions).all():
        positions[~is_finite(vertices)] = NOWHERE
    return Packed(positions, indices=geometry.segments if isinstance(geometry, Lines) else None)


def prepare(geometry: Geometry) -> None:
    """Pack it ahead, on any thread."""
    geometry._prepare(pack)


def _singles(values: Floats | None) -> Singles | None:
    return None if values is None else values.astype(np.float32)
