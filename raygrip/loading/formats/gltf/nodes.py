"""The hierarchy of a glTF scene."""

from __future__ import annotations

import numpy as np

from raygrip.scene import Material, Quat, Transform
from raygrip.scene.columns import Floats
from raygrip.scene.geometry import Geometry

from ...model_file import AGAIN, ModelFile, check_limits
from ...model_node import ModelNode
from . import primitives
from .document import Document, Json
from .materials import GltfMaterials

COMPRESSIONS = {
    "KHR_draco_mesh_compression": "Draco",
    "EXT_meshopt_compression": "meshopt",
    "KHR_meshopt_compression": "meshopt",
}
UNDERSTOOD = (
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "EXT_texture_webp",
    "KHR_texture_basisu",
    "KHR_lights_punctual",
)
SHEAR_TOLERANCE = 1e-5
"""Above the error of matrices that were written as 32-bit floats."""


def read(source: ModelFile) -> list[ModelNode]:
    """The nodes of the default scene, each with its primitives as its first children."""
    try:
        document = Document(source)
        _check_features(document)
        roots, users = _hierarchy(document)
        _add_meshes(document, users)
    except (KeyError, IndexError, TypeError, AttributeError, RecursionError) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise ValueError(f"It is not valid glTF: {cause}. {AGAIN}") from error
    return roots


def _check_features(document: Document) -> None:
    json = document.json
    parts = [primitive for mesh in json.get("meshes", ()) for primitive in mesh["primitives"]]
    required = list(json.get("extensionsRequired", ()))
    for part in parts:  # some exporters use Draco without a fallback, and do not say that it is required
        if "KHR_draco_mesh_compression" in part.get("extensions", ()) and "bufferView" not in document.item(
            "accessors", part["attributes"]["POSITION"]
        ):
            required.append("KHR_draco_mesh_compression")
    for name in required:
        if name in COMPRESSIONS:
            raise ValueError(
                f"It is compressed with {COMPRESSIONS[name]}, which is not supported. Export it uncompressed."
            )
        if name not in UNDERSTOOD and not name.startswith("KHR_materials_"):
            raise ValueError(f"It needs the extension {name}, which is not supported. Export it without.")
    features = {
        "skins": json.get("skins"),
        "animations": json.get("animations"),
        "morph targets": any("targets" in part for part in parts),
        "GPU instances": "EXT_mesh_gpu_instancing" in json.get("extensionsUsed", ()),
    }
    if ignored := [name for name, present in features.items() if present]:
        document.source.warn(f"Its {' and '.join(ignored)} are ignored.")


def _scene(document: Document) -> list[int]:
    json = document.json
    if json.get("scenes"):
        return list(document.item("scenes", json.get("scene", 0)).get("nodes", ()))
    if "nodes" not in json:
        json["nodes"] = [{"mesh": index} for index in range(len(json.get("meshes", ())))]
    children = {child for node in json["nodes"] for child in node.get("children", ())}
    return [index for index in range(len(json["nodes"])) if index not in children]


def _hierarchy(document: Document) -> tuple[list[ModelNode], dict[int, list[ModelNode]]]:
    """The top nodes, and for each mesh the nodes that show it."""
    top, seen = ModelNode(), set()
    users: dict[int, list[ModelNode]] = {}
    pending = [(index, top) for index in reversed(_scene(document))]
    while pending:
        index, parent = pending.pop()
        given = document.item("nodes", index)
        if index in seen:
            raise ValueError(f"It is damaged: node {index} has two parents, or is its own ancestor. {AGAIN}")
        seen.add(index)
        name = given.get("name") or (
            document.item("meshes", given["mesh"]).get("name") if "mesh" in given else None
        )
        for transform in _transforms(given):
            node, name = ModelNode(str(name) if name else None, transform=transform), None
            parent.children.append(node)
            parent = node
        if "mesh" in given:
            users.setdefault(given["mesh"], []).append(parent)
        pending += [(child, parent) for child in reversed(given.get("children", ()))]
    return top.children, users


def _add_meshes(document: Document, users: dict[int, list[ModelNode]]) -> None:
    parts = [(mesh, part) for mesh in users for part in document.item("meshes", mesh)["primitives"]]
    counts = [primitives.count(document, part) for _, part in parts]
    triangles, points = sum(count[0] for count in counts), sum(count[1] for count in counts)
    check_limits(triangles=triangles, points=points)
    materials, done = GltfMaterials(document), 0
    made: dict[int, list[tuple[Geometry, Material]]] = {mesh: [] for mesh in users}
    for (mesh, part), count in zip(parts, counts, strict=True):
        if any(count):
            made[mesh].append(
                primitives.read_primitive(document, part, materials.surface(part.get("material")))
            )
            done += sum(count)
            document.source.report(done / (triangles + points))
    for mesh, nodes in users.items():
        for node in nodes:
            node.children[:0] = [
                ModelNode(geometry=geometry, material=material) for geometry, material in made[mesh]
            ]


def _transforms(node: Json) -> list[Transform]:
    """One transform; or for a sheared matrix, which no `Transform` can hold, one inside another."""
    if "matrix" not in node:
        parts = node.get("translation", (0, 0, 0)), node.get("rotation", (0, 0, 0, 1)), node.get("scale", 1)
        return [Transform(*parts)]
    matrix = np.array(node["matrix"], float).reshape(4, 4).T
    linear, position = matrix[:3, :3], matrix[:3, 3]
    scale = np.linalg.norm(linear, axis=0)
    if scale.all():
        axes = linear / scale
        if abs(axes.T @ axes - np.eye(3)).max() < SHEAR_TOLERANCE:
            if np.linalg.det(axes) < 0:
                scale[axes.diagonal().argmin()] *= -1
            return [Transform(position, _rotation(linear / scale), scale)]
    outer, scale, inner = np.linalg.svd(linear)
    for axes in (outer.T, inner):
        if np.linalg.det(axes) < 0:
            axes[2], scale[2] = -axes[2], -scale[2]
    return [Transform(position, _rotation(outer), scale), Transform(rotation=_rotation(inner))]


def _rotation(axes: Floats) -> Quat:
    return Quat.looking(-axes[:, 2], axes[:, 1])
