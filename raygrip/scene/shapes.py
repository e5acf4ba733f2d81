"""The geometry of the built-in shapes, as vertices, faces and normals."""

import functools
import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arrays import frozen
from .columns import Floats, Rows

AXIS_COLORS = (0.92, 0.25, 0.25), (0.35, 0.78, 0.3), (0.25, 0.48, 0.98)


class Shape(NamedTuple):
    vertices: Floats
    faces: Rows
    normals: Floats
    uvs: Floats | None = None


def _grid_faces(rows: int, columns: int) -> Rows:
    """Two triangles for each cell of a grid of vertices, facing along (down the rows) x (along a row)."""
    corner = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    return np.array(corner + np.array([0, columns, columns + 1, 0, columns + 1, 1]), np.int32).reshape(-1, 3)


def _with_area(vertices: Floats, faces: Rows) -> Rows:
    a, b, c = vertices[faces].transpose(1, 0, 2)
    return faces[np.cross(b - a, c - a).any(axis=1)]


def box(size: ArrayLike, radius: float) -> Shape:
    corners, faces, normals, sides = _box_pattern(bool(radius))
    inner = np.asarray(size) / 2 - radius
    vertices = corners * inner + normals * radius
    uvs = ((vertices / size).reshape(6, -1, 3) @ sides).reshape(-1, 2) + 0.5
    return Shape(
        vertices, faces if inner.min() > 1e-9 * radius else _with_area(vertices, faces), normals, uvs
    )


@functools.cache
def _box_pattern(rounded: bool) -> tuple[Floats, Rows, Floats, Floats]:
    """Each side is a grid whose outer rings bend half way round the rounded edges.

    Returns the corner that each vertex is by, the faces, the normals, and the axes of each side's uvs.
    """
    bend = np.tan(np.linspace(0, np.pi / 4, 4)) if rounded else np.zeros(1)
    bend[-1] = rounded  # exactly, so that neighbouring sides share their vertices
    lean = np.concatenate([-bend[::-1], bend])
    half = np.repeat([-1.0, 1.0], len(bend))
    grid = _grid_faces(len(lean), len(lean))
    corners, faces, normals, sides = [], [], [], []
    for number, (axis, sign) in enumerate(itertools.product(range(3), (1, -1))):
        u, v = ((axis + 1) % 3, (axis + 2) % 3)[::sign]
        normal = np.full((len(lean), len(lean), 3), float(sign))
        corner = normal.copy()
        normal[..., u], normal[..., v] = lean[:, None], lean
        corner[..., u], corner[..., v] = half[:, None], half
        normal /= np.sqrt(np.sort(normal**2, axis=-1).sum(axis=-1, keepdims=True))
        corners.append(corner.reshape(-1, 3))
        normals.append(normal.reshape(-1, 3))
        down = np.array((0, 0, sign) if axis == 1 else (0, -1, 0))  # upright, seen from outside
        sides.append(np.column_stack([np.cross(np.eye(3)[axis] * sign, down), down]))
        faces.append(grid + number * len(lean) ** 2)
    return (
        np.concatenate(corners),
        frozen(np.concatenate(faces)),
        frozen(np.concatenate(normals)),
        np.array(sides),
    )


def sphere(radius: float, subdivisions: int) -> Shape:
    points, faces = (_small_sphere if subdivisions <= 5 else _unit_sphere)(subdivisions)
    return Shape(points * radius, faces, points)


def _unit_sphere(subdivisions: int) -> tuple[Floats, Rows]:
    """An icosahedron whose triangles are split in four, again and again."""
    golden = (1 + 5**0.5) / 2
    corners = [np.roll((0, a, b * golden), turn) for a in (1, -1) for b in (1, -1) for turn in range(3)]
    points = np.array(corners, float)
    near = np.linalg.norm(points[:, None] - points, axis=2) < 2.1
    faces = np.array([t for t in itertools.combinations(range(12), 3) if near[np.ix_(t, t)].all()])
    inward = np.linalg.det(points[faces]) < 0
    faces[inward] = faces[inward, ::-1]
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    for _ in range(subdivisions):
        sides = np.sort(faces[:, [[0, 1], [1, 2], [2, 0]]], axis=2).reshape(-1, 2)
        edges, which = np.unique(sides, axis=0, return_inverse=True)
        six = np.hstack([faces, which.reshape(-1, 3) + len(points)])
        faces = six[:, [[0, 3, 5], [1, 4, 3], [2, 5, 4], [3, 4, 5]]].reshape(-1, 3)
        middles = points[edges].sum(axis=1)
        points = np.vstack([points, middles / np.linalg.norm(middles, axis=1, keepdims=True)])
    return frozen(points), frozen(faces.astype(np.int32))


_small_sphere = functools.cache(_unit_sphere)


def lathe(profile: ArrayLike, segments: int) -> tuple[Floats, Rows, Floats]:
    """Turn (radius, y) points, listed from the top down, about Y. Give a point twice for a sharp edge."""
    points = np.asarray(profile, float)
    steps = np.diff(points, axis=0)
    steps /= np.maximum(np.linalg.norm(steps, axis=1, keepdims=True), 1e-300)
    along = np.pad(steps, ((1, 0), (0, 0))) + np.pad(steps, ((0, 1), (0, 0)))
    outward = along[:, ::-1] * (-1, 1) / np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1e-300)
    angles = np.arange(segments + 1) % segments * (2 * np.pi / segments)

    def turn(flat: Floats) -> Floats:
        radius, y = flat[:, :1], flat[:, 1:]
        parts = np.broadcast_arrays(radius * np.sin(angles), y, radius * np.cos(angles))
        return np.stack(parts, axis=-1).reshape(-1, 3)

    vertices = turn(points)
    return vertices, _with_area(vertices, _grid_faces(len(points), segments + 1)), turn(outward)


def cylinder(radius: float, height: float, segments: int) -> Shape:
    top, bottom = (radius, height / 2), (radius, -height / 2)
    turned = lathe([(0, height / 2), top, top, bottom, bottom, (0, -height / 2)], segments)
    return Shape(*turned, _wrapped_uvs([0, 0, 0, 1, 1, 1], segments))


def torus(radius: float, tube_radius: float, segments: int) -> Shape:
    angles = np.arange(-1, segments // 2 + 2) % (segments // 2) * (2 * np.pi / (segments // 2))
    ring = np.column_stack([radius + tube_radius * np.sin(angles), tube_radius * np.cos(angles)])
    # One point too many at each end gives the seam its true normals.
    vertices, _, normals = lathe(ring, segments)
    kept = slice(segments + 1, -segments - 1)
    uvs = _wrapped_uvs(np.linspace(0, 1, len(ring) - 2), segments)
    return Shape(vertices[kept], _grid_faces(len(ring) - 2, segments + 1), normals[kept], uvs)


def _wrapped_uvs(heights: ArrayLike, segments: int) -> Floats:
    return np.stack(np.meshgrid(np.linspace(0, 1, segments + 1), np.asarray(heights)), axis=-1).reshape(-1, 2)


def plane(across: ArrayLike, down: ArrayLike) -> Shape:
    uvs = np.array([(0.0, 0), (1, 0), (0, 1), (1, 1)])
    sides = np.array([across, down])
    return Shape(
        (uvs - 0.5) @ sides,
        _grid_faces(2, 2),
        np.tile(np.cross(sides[1], sides[0]) / np.linalg.norm(sides, axis=1).prod(), (4, 1)),
        uvs,
    )


def axes(length: float) -> tuple[Floats, Rows, Floats, Floats]:
    """With a colour for each vertex."""
    rim, neck, foot = (0.075, 0.78), (0.025, 0.78), (0.025, 0)
    vertices, faces, normals = lathe(
        np.array([(0, 1), rim, rim, neck, neck, foot, foot, (0, 0)]) * length, 20
    )
    turns = (-1, 0, 1)  # of the coordinates, which takes Y to X, Y and Z
    return (
        np.vstack([np.roll(vertices, turn, axis=1) for turn in turns]),
        np.vstack([faces + axis * len(vertices) for axis in range(3)]),
        np.vstack([np.roll(normals, turn, axis=1) for turn in turns]),
        np.repeat(AXIS_COLORS, len(vertices), axis=0),
    )
