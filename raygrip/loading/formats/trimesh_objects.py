"""The meshes, clouds and scenes of trimesh, which is never imported here."""

from __future__ import annotations

from typing import Any

import numpy as np

from raygrip.scene import Material, Texture

from ..model_node import PLAIN, ModelNode
from . import make_geometry
from .placing import placed


def read(item: Any) -> list[ModelNode]:
    """A scene gives its graph. Anything else is one part."""
    if not hasattr(item, "graph"):
        return _parts(item)
    parts = {name: _parts(geometry) for name, geometry in item.geometry.items()}
    below = item.graph.transforms.children

    def nodes(frame: Any) -> list[ModelNode]:
        made = []
        for child in below.get(frame, ()):
            matrix, geometry = item.graph.get(child, frame)
            made.append(placed(str(child), [*parts.get(geometry, ()), *nodes(child)], matrix))
        return made

    return nodes(item.graph.base_frame)


def _parts(item: Any) -> list[ModelNode]:
    if not hasattr(item, "vertices"):
        raise TypeError(
            f"Of trimesh, a Trimesh, a PointCloud or a Scene can be loaded, but no {type(item).__name__}."
        )
    if not len(points := np.asarray(item.vertices)):
        return []
    if hasattr(item, "entities"):  # a path
        return _curves([curve for entity in item.entities if len(curve := entity.discrete(points))])
    if not hasattr(item, "faces"):
        colors = item.colors if np.shape(item.colors)[:1] == (len(points),) else None
        return [ModelNode(geometry=make_geometry.cloud(points, colors))]
    faces, visual = np.asarray(item.faces), item.visual
    # Reading the normals would make some up, and round off every edge.
    normals = item.vertex_normals if "vertex_normals" in item._cache else None
    colors, uvs, material = None, None, PLAIN
    if visual.kind == "vertex":
        colors = visual.vertex_colors
    elif visual.kind == "face":
        points, normals = points[faces.ravel()], None if normals is None else normals[faces.ravel()]
        faces, colors = np.arange(faces.size).reshape(-1, 3), visual.face_colors.repeat(3, axis=0)
    elif visual.kind == "texture":
        uvs = None if visual.uv is None else visual.uv * (1, -1) + (0, 1)
        material = _material(visual.material, has_uvs=uvs is not None)
    return [ModelNode(geometry=make_geometry.mesh(points, faces, normals, colors, uvs), material=material)]


def _curves(curves: list[make_geometry.Array]) -> list[ModelNode]:
    if not curves:
        return []
    points = np.pad(np.concatenate(curves), ((0, 0), (0, 3 - curves[0].shape[1])))
    starts = np.delete(np.arange(len(points)), np.cumsum([len(curve) for curve in curves]) - 1)
    return [ModelNode(geometry=make_geometry.lines(points, np.column_stack([starts, starts + 1]), None))]


def _material(given: Any, *, has_uvs: bool) -> Material:
    if hasattr(given, "baseColorFactor"):  # of glTF, and so linear
        image, linear = given.baseColorTexture, given.baseColorFactor
        color = np.ones(4) if linear is None else (linear / 255) ** (1 / 2.2, 1 / 2.2, 1 / 2.2, 1)
    else:
        image = getattr(given, "image", None)
        color = np.ones(4) if image is not None and has_uvs else given.main_color / 255
    texture = Texture(image, repeat=True) if image and has_uvs else None
    return PLAIN.replace(color=color, texture=texture)
