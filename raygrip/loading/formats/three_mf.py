"""The 3MF files of 3D printing, by lib3mf."""

from __future__ import annotations

import ctypes
import re
import zipfile
from typing import IO, Any

import numpy as np

from raygrip._base.extras import require
from raygrip.scene import Mesh
from raygrip.scene.arrays import Bytes

from ..model_file import AGAIN, ModelFile, check_limits
from ..model_node import PLAIN, Z_UP, ModelNode, moved
from . import make_geometry
from .extras import refusals
from .make_geometry import Array
from .placing import check_copies, check_parts, placed

METRES = (1e-6, 1e-3, 1e-2, 0.0254, 0.3048, 1.0)
"""For each of lib3mf's units."""
MAX_UNPACKED = 2_000_000_000
MAX_RATIO = 100
"""Models shrink by about ten times. Beyond `SMALL` bytes, one that shrank by more is a zip bomb."""
SMALL = 20_000_000

_USES = re.compile(
    rb"<(?:\w+:)?(?:(object)\s(?:[^<>]*?\s)?|component\s[^<>]*?object)id\s*=\s*[\"']\s*\+?0*(\d+)"
)


def read(source: ModelFile) -> list[ModelNode]:
    """A node for each item to be built, in metres."""
    (lib3mf,) = require("A 3MF file", "3mf", "lib3mf", "lib3mf")
    _check_archive(source)
    wrapper = lib3mf.get_wrapper()
    try:
        model = wrapper.CreateModel()
        model.QueryReader("3mf").ReadFromFile(str(source.path))
        builder, items, nodes = BuildObjects(source, lib3mf, wrapper, model), model.GetBuildItems(), []
        while items.MoveNext():
            item = items.GetCurrent()
            nodes.append(builder.node(item.GetObjectResource(), item.GetObjectTransform()))
        unit = METRES[model.GetUnit()]
    except (lib3mf.ELib3MFException, RecursionError) as error:
        raise ValueError(f"It is damaged ({error}). {AGAIN}") from None
    source._upright = Z_UP
    return check_copies([moved(node, scale=unit) for node in nodes])


def _check_archive(source: ModelFile) -> None:
    """Unpack it once without keeping anything, as lib3mf would keep whatever came."""
    with refusals():
        archive = zipfile.ZipFile(source.path)
    with archive:
        total = sum(entry.file_size for entry in archive.infolist())
        if total > (limit := min(MAX_UNPACKED, max(SMALL, MAX_RATIO * source.size))):
            raise ValueError(f"It unpacks to {total:,} bytes, and the limit for its size is {limit:,}.")
        for entry in archive.infolist():
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError(f"It is packed in a way that 3MF does not allow. {AGAIN}")
            entry.file_size += 1  # so that one which is longer than it says fails its checksum
            with refusals(), archive.open(entry) as file:
                parts = _most_parts(source, file)
            check_parts(parts)


def _most_parts(source: ModelFile, file: IO[bytes]) -> int:
    """Of any one object. lib3mf would visit each, however often a few lines have doubled them."""
    parts: dict[bytes, int] = {}
    current, rest = b"", b""
    while piece := file.read(1 << 16):
        source.report(0.1)
        text = rest + piece
        whole = max(text.rfind(b"<"), len(text) - 4096)
        for is_object, number in _USES.findall(text, 0, whole):
            current = number if is_object else current
            parts[current] = 1 if is_object else min(parts.get(current, 1) + parts.get(number, 1), 1 << 40)
        rest = text[whole:]
    return max(parts.values(), default=0)


class BuildObjects:
    """Makes each object once, however often it is used."""

    def __init__(self, source: ModelFile, lib3mf: Any, wrapper: Any, model: Any) -> None:
        self._source, self._lib3mf, self._wrapper, self._model = source, lib3mf, wrapper, model
        self._parts: dict[int, list[ModelNode]] = {}

    def node(self, item: Any, transform: Any) -> ModelNode:
        """An object, at one of its places."""
        self._source.report(0.6)
        if (key := item.GetUniqueResourceID()) not in self._parts:
            if item.IsComponentsObject():
                whole = self._model.GetComponentsObjectByID(key)
                parts = map(whole.GetComponent, range(whole.GetComponentCount()))
                self._parts[key] = [
                    self.node(part.GetObjectResource(), part.GetTransform()) for part in parts
                ]
            else:
                self._parts[key] = self._mesh(self._model.GetMeshObjectByID(key))
        return placed(item.GetName() or None, self._parts[key], np.array(transform.Fields).T)

    def _mesh(self, mesh: Any) -> list[ModelNode]:
        check_limits(triangles=(count := mesh.GetTriangleCount()))
        if mesh.BeamLattice().GetBeamCount():
            self._source.warn("Its lattices of beams are left out.")
        if not count:
            return []
        points = self._rows(mesh, "vertices", self._lib3mf.Position, mesh.GetVertexCount()).view(np.float32)
        faces = self._rows(mesh, "triangleindices", self._lib3mf.Triangle, count)
        make_geometry.check_indices(faces, len(points))
        properties = self._rows(mesh, "alltriangleproperties", self._lib3mf.TriangleProperties, count)
        group, index, has_own = mesh.GetObjectLevelProperty()
        if has_own:
            properties[properties[:, 0] == 0] = group, index, index, index
        colors = self._colors(properties)
        if (colors == colors[0]).all():
            return [ModelNode(geometry=Mesh(points, faces), material=PLAIN.replace(color=colors[0] / 255))]
        corners = np.arange(faces.size).reshape(-1, 3)
        return [ModelNode(geometry=Mesh(points[faces.ravel()], corners, colors=colors))]

    def _rows(self, mesh: Any, what: str, row: Any, count: int) -> Array:
        """The C function fills an array. Its binding would make an object of each row, under the GIL."""
        rows = np.zeros((count, ctypes.sizeof(row) // 4), np.uint32)
        fill = getattr(self._wrapper.lib, f"lib3mf_meshobject_get{what}")
        status = fill(mesh._handle, count, ctypes.c_uint64(), rows.ctypes.data_as(ctypes.POINTER(row)))
        self._wrapper.checkError(mesh, status)
        return rows

    def _colors(self, properties: Array) -> Bytes:
        """For each corner. A row of `properties` has a group, and an entry of that for each corner."""
        keys = properties[:, :1].astype(np.int64) << 32 | properties[:, 1:]
        used, which = make_geometry.distinct(keys.ravel())
        return np.array([self._color(*divmod(key, 1 << 32)) for key in used.tolist()], np.uint8)[which]

    def _color(self, group: int, entry: int) -> tuple[int, int, int, int]:
        kinds = self._lib3mf.PropertyType
        kind = self._model.GetPropertyTypeByID(group) if group else kinds.NoPropertyType
        if kind == kinds.Colors:
            color = self._model.GetColorGroupByID(group).GetColor(entry)
        elif kind == kinds.BaseMaterial:
            color = self._model.GetBaseMaterialGroupByID(group).GetDisplayColor(entry)
        else:
            if group:
                self._source.warn("Its textures and mixed materials are left out, so they are white.")
            return 255, 255, 255, 255
        return color.Red, color.Green, color.Blue, color.Alpha or 255  # some exporters leave it at 0
