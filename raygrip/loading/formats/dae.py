"""COLLADA files, by pycollada."""

from __future__ import annotations

import contextlib
from typing import Any
from xml.etree.ElementTree import Element, ElementTree

import collada
import numpy as np
from collada.common import DaeError

from raygrip.scene import Quat, Vec3
from raygrip.scene.geometry import Geometry

from ..model_file import AGAIN, ModelFile, check_limits
from ..model_node import Z_UP, ModelNode, moved, rotation_matrix
from . import make_geometry
from .dae_materials import Effects
from .dae_repairs import repair
from .extras import refusals
from .make_geometry import Array
from .placing import check_copies, placed
from .polygons import triangulate
from .xml_text import read_xml

UPRIGHT = {"Z_UP": Z_UP, "X_UP": Quat.from_euler(roll_deg=90)}
TRANSFORMS = {"matrix": 16, "translate": 3, "rotate": 4, "scale": 3, "lookat": 9}
"""How many numbers each has."""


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
    unit = _unit(document.xmlnode.find("asset/unit"))
    return check_copies([moved(node, scale=unit) for node in nodes])


def _unit(element: Element | None) -> float:
    said = "1" if element is None else element.get("meter", "1")
    with contextlib.suppress(ValueError):
        if 0 < (metres := float(said.replace(",", "."))) < np.inf:
            return metres
    raise ValueError(f"Its unit is {said!r:.60} metres. Write a length, such as 0.001.")


def _document(source: ModelFile) -> Any:
    """The steps of pycollada's constructor, which would hold the GIL through all the XML, and has no limits.

    Those for lights, cameras and animations are skipped, lest a fault in them refuse the file.
    """
    if (root := read_xml(source)).tag != "COLLADA":
        raise ValueError(f"It is not COLLADA: its first element is <{root.tag}>.")
    repair(source, root)
    document = collada.Collada(ignore=[DaeError])
    document.xmlnode, document.tag = ElementTree(root), str

    def load(*steps: str) -> None:
        for step in steps:
            source.report(0.4)
            run = getattr(document, f"_load{step}")
            with refusals(), np.errstate(all="ignore"):
                run()

    load("AssetInfo", "Images", "Effects", "Materials", "Geometry", "Controllers")
    # A binding to a material that could not be read would take its shape along.
    for bindings in root.findall(".//bind_material/technique_common"):
        bindings[:] = [each for each in bindings if each.get("target", "")[1:] in document.materials]
    load("Nodes", "Scenes", "DefaultScene")
    return document


class DaeScene:
    """Makes each node and each geometry once, however often it is used."""

    def __init__(self, source: ModelFile) -> None:
        self._source, self._materials = source, Effects(source)
        self._nodes: dict[int, list[ModelNode]] = {}
        self._geometries: dict[tuple[int, int], Geometry] = {}
        self._positions: dict[int, Array] = {}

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
            self._nodes[id(item)] = [placed(item.name, children, _matrix(item))] if children else []
        return self._nodes[id(item)]

    def _parts(self, geometry: Any, bindings: list[Any]) -> list[ModelNode]:
        bound = {binding.symbol: binding for binding in bindings}
        parts = []
        for primitive in filter(lambda primitive: len(primitive.index), geometry.primitives):
            material, uv_set = self._materials.of(bound.get(primitive.material), primitive)
            if (key := (id(primitive), uv_set)) not in self._geometries:
                self._geometries[key] = _geometry(primitive, uv_set, self._positions)
            parts.append(ModelNode(geometry=self._geometries[key], material=material))
        return parts


@np.errstate(all="ignore")  # what is not finite is refused afterwards
def _matrix(node: Any) -> Array:
    """pycollada's has 32 bits, and is wrong for <lookat> and for an axis that is not of unit length."""
    whole = np.eye(4)
    for element in filter(lambda element: element.tag in TRANSFORMS, node.xmlnode):
        try:
            values = np.array((element.text or "").split(), np.float64).reshape(TRANSFORMS[element.tag])
            whole = whole @ _step(element.tag, values)
        except ValueError:
            raise ValueError(
                f"It is damaged: the <{element.tag}> of {node.name or 'a part'} is "
                f"{element.text or ''!r:.80}. {AGAIN}"
            ) from None
    return whole


def _step(kind: str, values: Array) -> Array:
    step, first = np.eye(4), Vec3(*values[:3])
    if kind == "matrix":
        return values.reshape(4, 4)
    if kind == "scale":
        step[:3, :3] *= first
    if kind == "rotate" and first.length:
        step[:3, :3] = rotation_matrix(Quat.from_axis_angle(first, values[3]))
    if kind == "lookat":
        step[:3, :3] = rotation_matrix(Quat.looking(values[3:6] - values[:3], values[6:]))
    if kind in ("translate", "lookat"):
        step[:3, 3] = first
    return step


def _geometry(primitive: Any, uv_set: int, positions: dict[int, Array]) -> Geometry:
    """`positions` keeps the tables of those, which are read again as pycollada's have only 32 bits."""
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
        if semantic == "VERTEX" and id(table) not in positions:
            positions[id(table)] = np.fromstring(table.xmlnode.findtext("float_array"), sep=" ").reshape(
                -1, 3
            )
        return np.asarray(positions.get(id(table), table.data)[corners[kept, offset]], np.float64)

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
