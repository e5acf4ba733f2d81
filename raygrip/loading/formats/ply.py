"""PLY files: meshes, lines and point clouds."""

from __future__ import annotations

import numpy as np

from raygrip.scene import Material, Texture
from raygrip.scene.arrays import Bytes

from ..model_file import AGAIN, ModelFile, check_limits
from ..model_node import PLAIN, ModelNode
from . import clouds, make_geometry
from .make_geometry import Array
from .ply_elements import Element, PlyFile

COLORS = ("red green blue", "diffuse_red diffuse_green diffuse_blue", "r g b")
SPLAT_COLORS = "f_dc_0 f_dc_1 f_dc_2"
FIRST_HARMONIC = 0.28209479
SPLATS = PLAIN.replace(alpha_cutoff=0.1)
"""Faint splats are a haze, which as solid points would hide the rest."""


def read(source: ModelFile) -> list[ModelNode]:
    """A mesh if there are faces, lines if there are edges, and with neither a cloud."""
    file = PlyFile(source)
    vertex, face, edge, strips = (
        file.elements.get(name, Element(0)) for name in ("vertex", "face", "edge", "tristrips")
    )
    check_limits(triangles=face.count, points=0 if face.count else vertex.count)
    if strips.count:
        raise ValueError("Its triangle strips are not supported. Export it with faces.")
    if "packed_position" in vertex.properties:
        raise ValueError(
            "Its Gaussian splats are compressed, which is not supported. Export a plain PLY file."
        )
    file.read_values()
    source.report(0.6)
    if not vertex.count:
        return []
    points = vertex.columns("x y z")
    if points is None:
        raise ValueError(f"Its vertices need x, y and z, but have {', '.join(vertex.properties)}. {AGAIN}")
    colors = _colors(vertex)
    parts = [_surface(source, file, points, colors)] if face.count else []
    if edge.count and (pairs := edge.columns("vertex1 vertex2")) is not None:
        make_geometry.check_indices(pairs, len(points))
        if (own := _colors(edge)) is None:
            parts.append(ModelNode(geometry=make_geometry.lines(points, pairs, colors)))
        else:
            ends = np.arange(pairs.size).reshape(-1, 2)
            parts.append(
                ModelNode(
                    geometry=make_geometry.lines(points[pairs.astype(int).flat], ends, own[ends.flat[:] // 2])
                )
            )
    if parts:
        return parts
    cloud = clouds.node(points, colors, vertex.values)
    if vertex.first_of(f"{SPLAT_COLORS} opacity"):
        cloud.material = SPLATS
    return [cloud]


def _surface(source: ModelFile, file: PlyFile, points: Array, colors: Bytes | None) -> ModelNode:
    from .polygons import triangulate

    vertex, face = file.elements["vertex"], file.elements["face"]
    name = "".join(face.first_of("vertex_indices", "vertex_index"))
    if name not in face.lengths:
        raise ValueError(f"Its faces have no list of vertex_indices. {AGAIN}")
    make_geometry.check_indices(face.values[name], len(points))
    corners, sizes = face.values[name].astype(np.int64), face.lengths[name]
    triangles = triangulate(points, corners, sizes)
    normals, uvs = vertex.columns("nx ny nz"), vertex.columns("s t", "u v", "texture_u texture_v")
    face_colors = _colors(face) if colors is None else None
    has_corner_uvs = np.array_equal(face.lengths.get("texcoord", ()), 2 * sizes)
    if face_colors is None and not has_corner_uvs:
        triangles = corners[triangles]
    else:  # faces disagree about the vertices that they share, so each gets its own
        points = points[corners]
        normals, colors, uvs = (None if part is None else part[corners] for part in (normals, colors, uvs))
        if face_colors is not None:
            colors = np.repeat(face_colors, sizes, axis=0)
        if has_corner_uvs:
            uvs = face.values["texcoord"].reshape(-1, 2)
    material = PLAIN
    if uvs is not None:
        uvs, material = uvs * (1, -1) + (0, 1), _material(source, file.textures)
    if material.texture is not None:
        colors = None  # they are a coarse copy of the texture, which they would darken
    return ModelNode(geometry=make_geometry.mesh(points, triangles, normals, colors, uvs), material=material)


def _material(source: ModelFile, textures: list[str]) -> Material:
    if len(textures) > 1:
        source.warn("Several textures in a PLY file are not supported, so its surface is plain. Use OBJ.")
    elif textures and (image := source.image(textures[0])) is not None:
        return PLAIN.replace(texture=Texture(image, repeat=True))
    return PLAIN


def _colors(element: Element) -> Bytes | None:
    if not (names := element.first_of(*COLORS)):
        if (harmonics := element.columns(SPLAT_COLORS)) is None:
            return _packed(element)
        shares = 0.5 + FIRST_HARMONIC * harmonics
        if "opacity" in element.values:  # which is stored as a logit
            shares = np.column_stack([shares, 0.5 + 0.5 * np.tanh(element.values["opacity"] / 2)])
        return make_geometry.color_bytes(shares, 1)
    colors = _channels(element, names)
    if "alpha" in element.values and element.values["alpha"].any():  # some scanners write zeros
        return np.column_stack([colors, _channels(element, ["alpha"])])
    return colors


def _packed(element: Element) -> Bytes | None:
    for name in element.first_of(*clouds.PACKED):
        with np.errstate(all="ignore"):  # text gives doubles, whatever was declared
            values, kind = element.values[name], element.properties[name].type
            return clouds.colors_in({name: values if kind[0] == "f" else values.astype(np.int64)})
    return None


def _channels(element: Element, names: list[str]) -> Bytes:
    full = 255 if element.properties[names[0]].type == "u1" else None
    return make_geometry.color_bytes(np.column_stack([element.values[name] for name in names]), full)
