"""The triangles of MuJoCo's shapes.

A surface is an array of (triangles, 3 corners, 11 numbers): a position, a normal, the direction in which a
cube texture is looked up, and the uv of a 2D texture before it is repeated.
"""

from __future__ import annotations

from typing import Any, TypeAlias

import mujoco
import numpy as np
from numpy.typing import ArrayLike, NDArray

from raygrip import Mesh

Floats: TypeAlias = NDArray[np.floating[Any]]

POSITION, NORMAL, DIRECTION, UV = slice(0, 3), slice(3, 6), slice(6, 9), slice(9, 11)
Geom = mujoco.mjtGeom
ENDLESS = 200.0
"""Metres from the middle to the edge of a plane that has no size."""
SEGMENTS, RINGS = 32, 8
"""Around a round shape, and from its equator to a pole."""
CREASE = 0.8
"""MuJoCo shades a corner flat where the cosine between its normal and its triangle's is less."""


def half_sizes(kind: int, size: Floats) -> Floats:
    """Along X, Y and Z. A capsule's leave out its caps."""
    if kind == Geom.mjGEOM_SPHERE:
        return size[[0, 0, 0]]
    return size[[0, 0, 1]] if kind in (Geom.mjGEOM_CAPSULE, Geom.mjGEOM_CYLINDER) else size


def primitive(kind: int, half: Floats) -> Floats:
    if kind == Geom.mjGEOM_PLANE:
        x, y = np.meshgrid(*([-each, each] for each in np.where(half > 0, half, ENDLESS)[:2]))
        surface = _flat(_cells(np.dstack([x, y, 0 * x])))
        surface[..., UV] = surface[..., UV] / np.where(half > 0, half, 1)[:2] + 0.5 * (half[:2] > 0)
        return surface
    unit = _box() if kind == Geom.mjGEOM_BOX else _round(kind)
    if kind == Geom.mjGEOM_CAPSULE:
        shift = np.sign(unit[..., 2]) * half[2]
        unit[..., POSITION] = unit[..., NORMAL] * half[0]
        unit[..., 2] += shift
    else:
        unit[..., POSITION] *= half
        unit[..., NORMAL] = _normalized(unit[..., NORMAL] * np.roll(half, 1) * np.roll(half, 2))
    return unit


def height_field(model: mujoco.MjModel, index: int) -> Floats:
    rows, columns = model.hfield_nrow[index], model.hfield_ncol[index]
    across, along, height, base = model.hfield_size[index]
    heights = model.hfield_data[model.hfield_adr[index] :][: rows * columns].reshape(rows, columns)
    x, y = np.meshgrid(np.linspace(-across, across, columns), np.linspace(-along, along, rows))
    top = np.dstack([x, y, heights * height])
    rim = np.vstack([top[0], top[1:, -1], top[-1, -2::-1], top[-2::-1, 0]])
    foot = rim * (1, 1, 0) - (0, 0, base)
    skirt = np.stack([np.broadcast_to((0, 0, -base), foot.shape), foot, rim])
    return _flat(np.vstack([_cells(top), _with_area(_cells(skirt))]))


def mesh(model: mujoco.MjModel, index: int) -> Floats:
    faces = slice(model.mesh_faceadr[index], model.mesh_faceadr[index] + model.mesh_facenum[index])
    surface = _flat(model.mesh_vert[model.mesh_vertadr[index] + model.mesh_face[faces]])
    normals = model.mesh_normal[model.mesh_normaladr[index] + model.mesh_facenormal[faces]]
    if (first_uv := model.mesh_texcoordadr[index]) >= 0:
        surface[..., NORMAL] = normals
        surface[..., UV] = model.mesh_texcoord[first_uv + model.mesh_facetexcoord[faces]]
    else:
        smooth = (normals * surface[..., NORMAL]).sum(axis=-1) >= CREASE
        surface[smooth, NORMAL] = normals[smooth]
    return surface


def to_mesh(surface: Floats, uvs: Floats | None) -> Mesh:
    """Corners that are alike become one vertex."""
    parts = [surface[..., : NORMAL.stop], *([] if uvs is None else [uvs])]
    corners = np.concatenate(parts, axis=-1, dtype=np.float32).reshape(3 * len(surface), -1)
    _, firsts, faces = np.unique(np.ascontiguousarray(corners).view(f"V{corners[0].nbytes}"), True, True)
    kept = corners[firsts]
    own_uvs = None if uvs is None else kept[:, NORMAL.stop :]
    return Mesh(kept[:, POSITION], faces.reshape(-1, 3), kept[:, NORMAL], uvs=own_uvs)


def _box() -> Floats:
    box = Mesh.box(2)
    surface = _flat(box.vertices[box.faces])
    surface[..., UV] = surface[..., POSITION][surface[..., NORMAL] == 0].reshape(-1, 3, 2) * (0.5, -0.5) + 0.5
    return surface


def _round(kind: int) -> Floats:
    tube = _lathe([1, 1], [-1, 1], [1, 1], [0, 0], [1, 0])
    if kind == Geom.mjGEOM_CYLINDER:
        lids = np.vstack(
            [_lathe(out, [z, z], [0, 0], [z, z], [0, 0]) for out, z in (([0, 1], -1), ([1, 0], 1))]
        )
        lids[..., UV] = lids[..., :2] / 2 + 0.5
        return np.vstack([tube, lids])
    share = np.linspace(0, 1, RINGS + 1)
    up = np.sin(share * np.pi / 2)
    out, down = up[::-1], -up[::-1]
    if kind == Geom.mjGEOM_CAPSULE:
        return np.vstack(
            [_lathe(up, down - 1, up, down, 1 - share), tube, _lathe(out, up + 1, out, up, 1 - share)]
        )
    return np.vstack([_lathe(up, down, up, down, 1 - share / 2), _lathe(out, up, out, up, (1 - share) / 2)])


def _lathe(*profile: ArrayLike) -> Floats:
    """From the bottom up: the radii, the heights, the same two of the normals, and the uvs' v."""
    rows, turns = np.column_stack(profile)[:, None], np.linspace(0, 1, SEGMENTS + 1)
    angles, ones = turns % 1 * 2 * np.pi, np.ones_like(turns)
    grid = rows[..., [0, 0, 1, 2, 2, 3, 0, 0, 1, 4, 4]] * np.column_stack(
        [np.cos(angles), np.sin(angles), ones] * 3 + [ones] * 2
    )
    grid[..., UV.start] = turns
    return _with_area(_cells(grid))


def _cells(grid: Floats) -> Floats:
    """Two triangles for each, which face up if the columns run along X and the rows along Y."""
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, grid.shape[-1])


def _flat(triangles: Floats) -> Floats:
    """Its uvs are projected along Z, and are 0 at the middle."""
    normals = _normalized(_areas(triangles))[:, None].repeat(3, axis=1)
    return np.concatenate([triangles, normals, triangles, triangles[..., :2] * (0.5, -0.5)], axis=-1)


def _with_area(triangles: Floats) -> Floats:
    return triangles[np.flatnonzero(_areas(triangles).any(axis=-1))]


def _areas(triangles: Floats) -> Floats:
    a, b, c = triangles[..., POSITION].swapaxes(0, 1)
    return np.cross(b - a, c - a)


def _normalized(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-30))
