"""Draco and meshopt, through the libraries of the extras with those names."""

from __future__ import annotations

import numpy as np

from raygrip._base.extras import require
from raygrip.scene.arrays import Bytes

from ..extras import refusals
from ..make_geometry import Array


def unpack_draco(data: Bytes) -> tuple[dict[int, Array], Array | None]:
    """A primitive's attributes by their ids, and its triangles' indices."""
    (draco,) = require("Draco compression", "draco", "DracoPy>=2.2", "DracoPy")
    with refusals():
        decoded = draco.decode(data.tobytes())
        attributes = {each["unique_id"]: np.asarray(each["data"]) for each in decoded.attributes}
        return attributes, np.ravel(decoded.faces) if isinstance(decoded, draco.DracoMesh) else None


def unpack_meshopt(data: Bytes, count: int, stride: int, mode: str, decoding: str) -> Bytes:
    """The bytes of a buffer view."""
    (meshopt,) = require("Meshopt compression", "meshopt", "meshopt>=0.1", "meshopt")
    with refusals():
        rows = meshopt.decode_gltf_buffer(data.tobytes(), count, stride, mode, decoding)
        return np.ascontiguousarray(rows).reshape(-1).view(np.uint8)
