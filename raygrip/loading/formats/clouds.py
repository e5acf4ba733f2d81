"""Makes a cloud from named columns, whichever format they came in."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from raygrip.scene import arrays
from raygrip.scene.arrays import Bytes

from ..intensity import Intensity
from ..model_node import ModelNode
from . import make_geometry
from .make_geometry import Array

CHANNELS = (("red", "green", "blue"), ("r", "g", "b"), ("rf", "gf", "bf"))
PACKED = ("rgb", "rgba")
INTENSITIES = ("intensity", "scalar_intensity", "reflectance", "reflectivity", "i")
NAMES = frozenset(("x", "y", "z", *PACKED, *INTENSITIES, *(name for names in CHANNELS for name in names)))
"""Of all the columns that are used."""


def from_columns(columns: Mapping[str, Array]) -> ModelNode:
    """The cloud at x, y and z, in the colours that the other columns give."""
    return node(np.column_stack([columns[axis] for axis in "xyz"]), colors_in(columns), columns)


def node(points: Array, colors: Bytes | None, columns: Mapping[str, Array]) -> ModelNode:
    """A cloud with its intensity, which also colours it if nothing else does."""
    # Formats with fixed columns fill those that were not measured with zeros.
    measured = [columns[name] for name in INTENSITIES if name in columns and columns[name].any()]
    intensities = [Intensity(arrays.frozen(np.array(values))) for values in measured[:1]]
    if intensities and (colors is None or not colors.any()):
        colors = intensities[0].colors
    return ModelNode(geometry=make_geometry.cloud(points, colors), components=intensities)


def colors_in(columns: Mapping[str, Array]) -> Bytes | None:
    """From three columns, or from one that holds 0xRRGGBB as PCL packs it, even in the bits of a float."""
    for names in CHANNELS:
        if all(name in columns for name in names):
            return make_geometry.color_bytes(np.column_stack([columns[name] for name in names]))
    for name in PACKED:
        if name in columns:
            values = columns[name]
            with np.errstate(all="ignore"):
                is_float = values.dtype.kind == "f"
                packed = values.astype("<f4") if is_float else values.astype("<u4")
            return packed.view(np.uint8).reshape(-1, 4)[:, 2::-1]  # the fourth byte is often left at 0
    return None
