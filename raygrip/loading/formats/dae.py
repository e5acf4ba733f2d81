"""COLLADA files, by pycollada."""

from __future__ import annotations

from typing import Any
from xml.etree.ElementTree import ElementTree

import collada
import numpy as np
from collada.common import DaeError

from raygrip.scene import Quat
from raygrip.scene.geometry import Geometry

from ..model_file import AGAIN, ModelFile, check_limits
from ..model_node import Z_UP, ModelNode, moved
from . import make_geometry
from .dae_materials import Effects
from .extras import refusals
from .make_geometry import Array
from .placing import check_copies, placed
from .polygons import triangulate
from .xml_text import read_xml

UPRIGHT = {"Z_UP": Z_UP, "X_UP": Quat.from_euler(roll_deg=90)}


def read(source: ModelFile) -> list[ModelNode]:
    """The scene's nodes, in metres."""
    document = _document(source)
    scene = document.scene or next(iter(document.scenes), None)
    faults = [str(error) for error in document.errors if not error.msg.startswith(("Light", "Camera"))]
    builder = DaeScene(source)
    try:
        nodes = [node for item in (scene.nodes if scene else ()) for node in builder.nodes(item)]
    except RecursionError:
        raise ValueError("Its nodes lie too deep within each other. Export it flattened.") from None
    if faults and not nodes:
        raise ValueError(f"It is damaged ({faults[0]:.200}). {AGAIN}")
    if faults:
        source.warn(f"What could not be read is left out ({faults[0]:.200}).")
    if document.xmlnode.find(".//channel") is not None:
        source.warn("Its animations are left out. To keep them, export it as glTF.")
    source._upright = UPRIGHT.get(document.assetInfo.upaxis)
    unit = 1.0 if document.assetInfo.unitmeter is None else document.assetInfo.unitmeter
    said = document.xmlnode.find("asset/unit[@meter]")
    if not 0 < unit < np.inf or (said is not None and document.assetInfo.unitmeter is None):
        raise ValueError(f"Its unit is {said.get('meter')!r} metres. Write a length, with a decimal point.")
    return check_copies([moved(node, scale=unit) for node in nodes])


def _document(source: ModelFile) -> Any:
    """The steps of pycollada's constructor, which would hold the GIL through all the XML, and has no limits.

    Those for lights, cameras and animations are skipped, lest a fault in them refuse the file.
    """
    if (root := read_xml(source)).tag != "COLLADA":
        raise ValueError(f"It is not COLLADA: its first element is <{root.tag}>.")
    document = collada.Collada(ignore=[DaeError])
    document.xmlnode, document.tag = ElementTree(root), str

    def load(*steps: str) -> None:
        for step in steps:
            source.report(0.4)
            run = getattr(document, f"_load{step}")
            with refusals(), np.errstate(all="ignore"):
                run()

    load("AssetInfo", "Images", "Effects", "Materials", "Geometry", "Controllers")
    for bindings in root.findall(
        ".//bind_material/technique_common"
    ):  # or a bad one would take its shape along
        bindings[:] = [each for each in bindings if each.get("target", "")[1:] in document.materials]
    load("Nodes", "Scenes", "DefaultScene")
    return document


class DaeScene:
    """Makes each node and each geometry once, however often it is used."""

    def __init__(self, source: ModelFile) -> None:
        self._source, self._materials = source, Effects(source)
        self._nodes: dict[int, list[ModelNode]] = {}
        self._geometries: dict[tuple[int, int], Geometry] = {}

    def nodes(self, item: Any) -> list[ModelNode]:
        """What an item of the scene draws. Nodes that hold only cameras and lights are left out."""
        if isinstance(item, collada.scene.NodeNode):
            return self.nodes(item.node)
        if isinstance(item, collada.scene.GeometryNode):
            return self._parts(item.geometry, item.materials)
        if isinstance(item, collada.scene.ControllerNode):
            self._source.warn("Its skins and morphs are shown as stored. To move them, export it as glTF.")
            if isinstance(skin := item.controller, collada.controller.Skin):
                return [placed(None, self._parts(skin.geometry, item.materials), skin.bind_shape_matrix)]
            return self._parts(item.controller.source_geometry, item.materials)
        if not isinstance(item, collada.scene.Node):
            return []
        if id(item) not in self._nodes:
            self._source.report(0.6)
            children = [node for child in item.children for node in self.nodes(child)]
            self._nodes[id(item)] = [placed(item.name, children, item.matrix)] if children else []
        return self._nodes[id(item)]

    def _parts(self, geometry: Any, bindings: list[Any]) -> list[ModelNode]:
        bound = {binding.symbol: binding for binding in bindings}
        parts = []
        for primitive in filter(lambda primitive: len(primitive.index), geometry.primitives):
            material, uv_set = self._materials.of(bound.get(primitive.material), primitive)
            if (key := (id(primitive), uv_set)) not in self._geometries:
                self._geometries[key] = _geometry(primitive, uv_set)
            parts.append(ModelNode(geometry=self._geometries[key], material=material))
        return parts


def _geometry(primitive: Any, uv_set: int) -> Geometry:
    corners = primitive.index.reshape(-1, primitive.nindices).astype(np.int64)
    sizes = np.asarray(getattr(primitive, "vcounts", np.full(len(corners) // 3, 3)), np.int64)
    is_lines = isinstance(primitive, collada.lineset.LineSet)
    declared = primitive.xmlnode.get("count", "")
    is_short = declared.isdecimal() and (len(corners) // 2 if is_lines else len(sizes)) < int(declared)
    if is_short or not (is_lines or (sizes.sum() == len(corners) and sizes.min() >= 0)):
        raise ValueError(
            f"A mesh does not have the {declared} faces that it declares. It is damaged, or its polygons "
            "have holes. Export it again, as triangles."
        )
    check_limits(triangles=len(corners) - 2 * len(sizes))
    kept, vertex = _distinct(corners)

    def rows(semantic: str, widths: tuple[int, ...], which: int = 0) -> Array | None:
        if len(inputs := primitive.sources.get(semantic, ())) <= which:
            return None
        offset, *_, table = inputs[which]
        if offset < 0 or table.data.dtype.kind != "f" or table.data.shape[1] not in widths:
            raise ValueError(f"It is damaged: its {semantic} {table.id!r} is not of numbers. {AGAIN}")
        make_geometry.check_indices(corners[kept, offset], len(table.data), f"rows of {table.id}")
        return np.asarray(table.data[corners[kept, offset]], np.float64)

    points, colors = rows("VERTEX", (3,)), rows("COLOR", (3, 4))
    assert points is not None
    colors = None if colors is None else make_geometry.color_bytes(colors[:, :3], 1)
    if is_lines:
        return make_geometry.lines(points, vertex.reshape(-1, 2), colors)
    if (uvs := rows("TEXCOORD", (2,), uv_set)) is not None:
        uvs = uvs * (1, -1) + (0, 1)
    faces = vertex[triangulate(points, vertex, sizes)]
    return make_geometry.mesh(points, faces, rows("NORMAL", (3,)), colors, uvs)


def _distinct(corners: Array) -> tuple[Array, Array]:
    """The places of the different rows, and which of those each row is."""
    keys = np.zeros(len(corners), np.int64)
    for column in corners.T:
        used, keys = make_geometry.distinct(keys << 32 | column & 0xFFFFFFFF)
    kept = np.empty(len(used), np.int64)
    kept[keys] = np.arange(len(keys))
    return kept, keys
