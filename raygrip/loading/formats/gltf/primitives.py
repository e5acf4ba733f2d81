"""The points, lines and triangles of glTF meshes."""

from __future__ import annotations

import numpy as np

from raygrip.scene import Material
from raygrip.scene.geometry import Geometry
from raygrip.scene.material import without_maps

from .. import make_geometry
from ..make_geometry import Array
from .compression import unpack_draco
from .document import DRACO, VERTEX_BYTES, Document, Json, damaged, extension
from .materials import GltfMaterial, to_srgb

POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN = range(7)


class Primitive:
    """A primitive's geometry and material, and the means to read more about the geometry's vertices."""

    geometry: Geometry
    material: Material

    def __init__(self, document: Document, json: Json) -> None:
        self.json, self._document = json, document
        self.used: Array | None = None
        """The file's rows that became the geometry's vertices, unless all did."""
        self._decoded: dict[str, Array] = {}
        self._indices: Array | None = None
        position, packed = json["attributes"]["POSITION"], extension(json, DRACO)
        self._length = document.count(position)
        if packed and "bufferView" not in document.item("accessors", position):
            by_id, self._indices = unpack_draco(document.view(packed["bufferView"]))
            self._decoded = {name: by_id[number] for name, number in packed["attributes"].items()}
            declared, self._length = self._length, len(self._decoded["POSITION"])
            document.spend(VERTEX_BYTES * max(self._length - declared, 0))  # the limits have not seen these

    def indices(self) -> Array:
        indices = self._indices
        if indices is None and "indices" in self.json:
            indices = self._document.array(self.json["indices"])[:, 0]
        return np.arange(self._length) if indices is None else indices

    def attribute(self, name: str, *widths: int) -> Array:
        rows = self._document.array(self.json["attributes"][name], self._decoded.get(name))
        if rows.ndim != 2 or rows.shape[1] not in widths:
            raise damaged(f"the {name} of a mesh does not have {widths[0]} numbers for each vertex")
        return self.of_vertices(rows)

    def optional(self, name: str, *widths: int) -> Array | None:
        return self.attribute(name, *widths) if name in self.json["attributes"] else None

    def of_vertices(self, rows: Array) -> Array:
        if len(rows) != self._length:
            raise damaged("the attributes of a mesh differ in length")
        return rows if self.used is None else rows[self.used]


def count(document: Document, primitive: Json) -> tuple[int, int]:
    """How many triangles or lines, and how many points it declares."""
    if "POSITION" not in primitive["attributes"]:
        return 0, 0
    corners = document.count(primitive.get("indices", primitive["attributes"]["POSITION"]))
    mode = primitive.get("mode", TRIANGLES)
    if mode not in range(7):
        raise damaged(f"a mesh has the unknown mode {mode!r:.40}")
    if mode == POINTS:
        return 0, corners
    shared = {LINE_STRIP: 1, TRIANGLE_STRIP: 2, TRIANGLE_FAN: 2}.get(mode, 0)
    return max(corners // {LINES: 2, TRIANGLES: 3}.get(mode, 1) - shared, 0), 0


def read_primitive(document: Document, json: Json, surface: GltfMaterial) -> Primitive:
    """A primitive that has something to draw."""
    made, mode = Primitive(document, json), json.get("mode", TRIANGLES)
    available = len(made.attribute("POSITION", 3))
    rows = made.indices()
    if rows.dtype.kind == "f":
        raise damaged("the indices of a mesh are not whole numbers")
    make_geometry.check_indices(rows, available)
    if mode == POINTS:
        made.used = rows
    elif 2 * (rows := _rows(rows, TRIANGLES if made._indices is not None else mode)).size < available:
        made.used, renumbered = np.unique(rows.ravel(), return_inverse=True)  # as many may share one array
        rows = renumbered.reshape(rows.shape)
    points, colors = made.attribute("POSITION", 3), made.optional("COLOR_0", 3, 4)
    if colors is not None:
        colors = make_geometry.color_bytes(to_srgb(colors[:, :3] if surface.opaque else colors), 1)
    made.material = without_maps(surface.material)
    if mode == POINTS:
        made.geometry = make_geometry.cloud(points, colors)
    elif mode < TRIANGLES:
        made.geometry = make_geometry.lines(points, rows, colors)
    else:
        if (uvs := made.optional(f"TEXCOORD_{surface.uv_set}", 2)) is not None:
            made.material = surface.material
            if surface.uv_matrix is not None:
                uvs = uvs @ surface.uv_matrix[:, :2].T + surface.uv_matrix[:, 2]
        made.geometry = mesh = make_geometry.mesh(points, rows, made.optional("NORMAL", 3), colors, uvs)
        if (second_uvs := made.optional("TEXCOORD_1", 2)) is not None:
            mesh.update(second_uvs=np.where(np.isfinite(second_uvs), second_uvs, 0))
    return made


def _rows(indices: Array, mode: int) -> Array:
    """Separate segments or triangles."""
    if mode in (LINES, TRIANGLES):
        width = 2 if mode == LINES else 3
        return indices[: len(indices) // width * width].reshape(-1, width)
    if mode == LINE_LOOP:
        return np.column_stack([indices, np.roll(indices, -1)])
    if mode == LINE_STRIP:
        return np.column_stack([indices[:-1], indices[1:]])
    rows = np.column_stack([indices[:-2], indices[1:-1], indices[2:]])
    if mode == TRIANGLE_FAN:
        rows[:, 0] = indices[0]
    else:
        rows[1::2] = rows[1::2][:, [0, 2, 1]]  # every other one faces the other way
    return rows
