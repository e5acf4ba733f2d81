"""Geometry in the form that the graphics card takes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from raygrip.scene import Lines
from raygrip.scene.arrays import is_finite
from raygrip.scene.columns import Floats, Rows
from raygrip.scene.geometry import Form, Geometry, form_of
from raygrip.scene.lines import segments_of

Singles = NDArray[np.float32]

NOWHERE = 3e38
"""Stands for a point that is not finite, as drivers may optimise a test for NaN away."""


class Packed(NamedTuple):
    positions: Singles
    normals: Singles | None = None
    uvs: Singles | None = None
    indices: Rows | None = None


def anchor_of(form: Form) -> Floats:
    """What its vertices are measured from. Single precision would turn map coordinates into stairs."""
    low, high = form.bounds
    centre = (low + high) / 2
    return np.asarray(centre if np.abs(centre).max() > 16 * (high - low).max() else np.zeros(3))


def pack(geometry: Geometry, form: Form) -> Packed:
    """What was prepared for this form of the geometry, or else the same made now."""
    packed: Packed | None = form.prepared.pop(pack, None)
    if packed is not None:
        return packed
    vertices, anchor = form.vertices, anchor_of(form)
    with np.errstate(over="ignore"):
        positions = (vertices - anchor if anchor.any() else vertices).astype(np.float32)
        if form.faces is not None:
            return Packed(positions, _singles(form.normals), _singles(form.uvs), form.faces)
    if not np.isfinite(positions).all():
        positions[~is_finite(vertices)] = NOWHERE
    return Packed(positions, indices=segments_of(form) if isinstance(geometry, Lines) else None)


def prepare(geometry: Geometry) -> None:
    """Pack it ahead, on any thread. If it is reshaped meanwhile, that is thrown away with its form."""
    form = form_of(geometry)
    form.prepared[pack] = pack(geometry, form)


def _singles(values: Floats | None) -> Singles | None:
    return None if values is None else values.astype(np.float32)
