"""The points, lines and triangles of glTF meshes."""

from __future__ import annotations

import numpy as np

from raygrip.scene import Material
from raygrip.scene.geometry import Geometry
from raygrip.scene.material import without_maps

from ...model_file import AGAIN
from .. import make_geometry
from ..make_geometry import Array
from .document import Document, Json
from .materials import GltfMaterial, to_srgb

POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN = range(7)


def count(document: Document, primitive: Json) -> tuple[int, int]:
    """How many triangles or lines, and how many points it declares."""
    if "POSITION" not in primitive["attributes"]:
        return 0, 0
    vertices = document.item("accessors", primitive["attributes"]["POSITION"])["count"]
    corners = (
        document.item("accessors", primitive["indices"])["count"] if "indices" in primitive else vertices
    )
    mode = primitive.get("mode", TRIANGLES)
    if mode == POINTS:
        return 0, corners
    shared = {LINE_STRIP: 1, TRIANGLE_STRIP: 2, TRIANGLE_FAN: 2}.get(mode, 0)
    return max(corners // {LINES: 2, TRIANGLES: 3}.get(mode, 1) - shared, 0), 0


def read_primitive(document: Document, primitive: Json, surface: GltfMaterial) -> tuple[Geometry, Material]:
    """A primitive that has something to draw."""
    attributes, mode = primitive["attributes"], primitive.get("mode", TRIANGLES)
    points, normals, colors, uvs, second_uvs = (
        document.array(attributes["POSITION"]),
        *(
            document.array(attributes[name]) if name in attributes else None
            for name in ("NORMAL", "COLOR_0", f"TEXCOORD_{surface.uv_set}", "TEXCOORD_1")
        ),
    )
    if any(part is not None and len(part) != len(points) for part in (normals, colors, uvs, second_uvs)):
        raise ValueError(f"It is damaged: the attributes of a mesh differ in length. {AGAIN}")
    if colors is not None:
        colors = make_geometry.color_bytes(to_srgb(colors[:, :3] if surface.opaque else colors), 1)
    indices = document.array(primitive["indices"])[:, 0] if "indices" in primitive else np.arange(len(points))
    make_geometry.check_indices(indices, len(points))
    bare = without_maps(surface.material)
    if mode == POINTS:
        return make_geometry.cloud(points[indices], None if colors is None else colors[indices]), bare
    rows = _rows(indices, mode)
    if 2 * rows.size < len(points):  # primitives may each use a little of one large array
        used, renumbered = np.unique(rows.ravel(), return_inverse=True)
        points, rows = points[used], renumbered.reshape(rows.shape)
        normals, colors, uvs, second_uvs = (
            None if part is None else part[used] for part in (normals, colors, uvs, second_uvs)
        )
    if mode < TRIANGLES:
        return make_geometry.lines(points, rows, colors), bare
    if uvs is not None and surface.uv_matrix is not None:
        uvs = uvs @ surface.uv_matrix[:, :2].T + surface.uv_matrix[:, 2]
    mesh = make_geometry.mesh(points, rows, normals, colors, uvs)
    if second_uvs is not None:
        mesh.update(second_uvs=np.where(np.isfinite(second_uvs), second_uvs, 0))
    return mesh, bare if uvs is None else surface.material


def _rows(indices: Array, mode: int) -> Array:
    """Separate segments or triangles."""
    if mode in (LINES, TRIANGLES):
        width = 2 if mode == LINES else 3
        return indices[: len(indices) // width * width].reshape(-1, width)
    if mode == LINE_LOOP:
        return np.column_stack([indices, np.roll(indices, -1)])
    if mode == LINE_STRIP:
        return np.column_stack([indices[:-1], indices[1:]])
    if mode not in (TRIANGLE_STRIP, TRIANGLE_FAN):
        raise ValueError(f"It is damaged: a mesh has the unknown mode {mode}. {AGAIN}")
    rows = np.column_stack([indices[:-2], indices[1:-1], indices[2:]])
    if mode == TRIANGLE_FAN:
        rows[:, 0] = indices[0]
    else:
        rows[1::2] = rows[1::2][:, [0, 2, 1]]  # every other one faces the other way
    return rows
