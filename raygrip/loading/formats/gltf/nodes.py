"""The hierarchy of a glTF scene."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from raygrip.ecs import Hidden

from ...model_file import AGAIN, ModelFile, check_limits
from ...model_node import ModelNode
from . import primitives
from .document import Document, damaged, extension
from .features import LIGHTS, VISIBILITY, check_extensions, warn_of_omissions
from .materials import GltfMaterials
from .placing import instances_of, transforms_of
from .rig import GltfRig


@np.errstate(invalid="ignore", over="ignore")  # the numbers that cause those are refused or mended
def read(source: ModelFile) -> list[ModelNode]:
    """The nodes of the default scene, each with its primitives as its first children."""
    try:
        document = Document(source)
        check_extensions(document)
        rig = GltfRig(document)
        _add_meshes(document, rig, _hierarchy(document, rig))
        nodes = rig.complete()
        warn_of_omissions(document)
    except (KeyError, IndexError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise ValueError(f"It is not valid glTF: {cause}. {AGAIN}") from error
    return nodes


def _scene(document: Document) -> list[int]:
    json = document.json
    if json.get("scenes"):
        return list(document.item("scenes", json.get("scene", 0)).get("nodes", ()))
    if "nodes" not in json:
        json["nodes"] = [{"mesh": index} for index in range(len(json.get("meshes", ())))]
    children = {child for node in json["nodes"] for child in node.get("children", ())}
    return [index for index in range(len(json["nodes"])) if index not in children]


def _hierarchy(document: Document, rig: GltfRig) -> dict[int, list[int]]:
    """Give the rig its nodes. Returns for each mesh the nodes that show it."""
    users: dict[int, list[int]] = {}
    pending = [(index, rig.top) for index in reversed(_scene(document))]
    while pending:
        index, parent = pending.pop()
        given = document.item("nodes", index)
        if index in rig.nodes:
            raise damaged(f"node {index} has two parents, or is its own ancestor")
        mesh = document.item("meshes", given["mesh"]) if "mesh" in given else {}
        name = given.get("name") or mesh.get("name")
        made: list[ModelNode] = []
        for transform in transforms_of(given, document.title("nodes", index)):
            made.append(ModelNode(str(name) if name and not made else None, transform=transform))
            parent.children.append(made[-1])
            parent = made[-1]
        rig.nodes[index] = made
        if extension(given, VISIBILITY).get("visible") is False:
            made[0].components = [Hidden()]
        if "camera" in given:
            document.leave_out("its cameras")
        if extension(given, LIGHTS):
            document.leave_out("its lights")
        if "mesh" in given:
            users.setdefault(given["mesh"], []).append(index)
        pending += [(child, parent) for child in reversed(given.get("children", ()))]
    return users


def _add_meshes(document: Document, rig: GltfRig, users: dict[int, list[int]]) -> None:
    parts = [(mesh, part) for mesh in users for part in document.item("meshes", mesh)["primitives"]]
    counts = [primitives.count(document, part) for _, part in parts]
    triangles, points = sum(count[0] for count in counts), sum(count[1] for count in counts)
    check_limits(triangles=triangles, points=points)
    materials, done = GltfMaterials(document), 0
    made: dict[int, list[primitives.Primitive]] = {mesh: [] for mesh in users}
    for (mesh, part), count in zip(parts, counts, strict=True):
        if any(count):
            material = part.get("material")
            surface = materials.surface(None if material is None else document.index("materials", material))
            made[mesh].append(primitives.read_primitive(document, part, surface))
            done += sum(count)
            document.source.report(done / (triangles + points))
    for mesh, indices in users.items():
        for index in indices:
            title, shown = document.title("nodes", index), rig.parts_of(index, made[mesh])
            places = instances_of(document, document.item("nodes", index), title, len(shown))
            if places is not None:
                shown = [replace(node, transform=place) for place in places for node in shown]
            rig.nodes[index][-1].children[:0] = shown
