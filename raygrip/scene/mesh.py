"""Triangle meshes."""

from __future__ import annotations

import weakref
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from raygrip import checks
from raygrip.ecs import Component

from . import shapes
from .columns import Floats, Rows
from .transform import Transform
from .vectors import VecLike, as_size


class MeshUser(Protocol):
    def mesh_changed(self, mesh: Mesh) -> None: ...


class Mesh(Component):
    """Triangles, which any number of entities may share. Counter-clockwise is the front.

    `vertices` is (n, 3) and `faces` is (m, 3) indices into it. Without `normals`, each triangle is
    shaded flat. `colors` is sRGB or sRGBA for each vertex, as floats from 0 to 1 or as bytes, and
    multiplies the material's colour. All are copied, and read back as read-only arrays.
    """

    requires = (Transform,)

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        normals: ArrayLike | None = None,
        colors: ArrayLike | None = None,
    ) -> None:
        self._users: weakref.WeakSet[MeshUser] = weakref.WeakSet()
        self._set(vertices, faces, normals, colors)

    @classmethod
    def box(cls, size: VecLike | float = 1.0, *, radius: float = 0.0) -> Self:
        """A box with one edge length or three, and edges rounded by `radius`."""
        edges = [checks.positive(edge, "A box's size") for edge in as_size(size, "A box's size")]
        return cls(*shapes.box(edges, checks.number(radius, "A box's radius", 0, min(edges) / 2)))

    @classmethod
    def sphere(cls, radius: float = 0.5, *, subdivisions: int = 3) -> Self:
        """A sphere of 20 * 4 ** subdivisions triangles."""
        levels = checks.number(checks.count(subdivisions, "subdivisions"), "subdivisions", 0, 9)
        return cls(*shapes.sphere(checks.positive(radius, "A sphere's radius"), int(levels)))

    @classmethod
    def cylinder(cls, radius: float = 0.5, height: float = 1.0, *, segments: int = 48) -> Self:
        """A closed cylinder along Y."""
        size = checks.positive(radius, "A cylinder's radius"), checks.positive(height, "A cylinder's height")
        return cls(*shapes.cylinder(*size, checks.count(segments, "segments", 3)))

    @classmethod
    def torus(cls, radius: float = 0.5, tube_radius: float = 0.1, *, segments: int = 48) -> Self:
        """A ring around Y."""
        size = checks.positive(radius, "A torus's radius"), checks.positive(tube_radius, "tube_radius")
        return cls(*shapes.torus(*size, checks.count(segments, "segments", 6)))

    @property
    def vertices(self) -> Floats:
        return self._vertices

    @property
    def faces(self) -> Rows:
        return self._faces

    @property
    def normals(self) -> Floats | None:
        return self._normals

    @property
    def colors(self) -> Floats | None:
        """sRGBA from 0 to 1."""
        return self._colors

    @property
    def bounds(self) -> Floats:
        """The lowest and highest corner of the box around its vertices, as a (2, 3) array."""
        return self._bounds

    def update(
        self,
        vertices: ArrayLike | None = None,
        faces: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        colors: ArrayLike | None = None,
    ) -> None:
        """Change the mesh for every entity that has it. Nothing changes if an array is refused.

        What is left out stays, except that new vertices drop old normals, and a new number of
        vertices drops old colours.
        """
        points = self._vertices if vertices is None else _points(vertices, "vertices")
        if normals is None and vertices is None:
            normals = self._normals
        if colors is None and len(points) == len(self._vertices):
            colors = self._colors
        self._set(points, self._faces if faces is None else faces, normals, colors)
        for user in list(self._users):
            user.mesh_changed(self)

    def __repr__(self) -> str:
        return f"<Mesh of {len(self._faces):,} triangles>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._vertices, self._faces, self._normals, self._colors)

    def _set(
        self, vertices: ArrayLike, faces: ArrayLike, normals: ArrayLike | None, colors: ArrayLike | None
    ) -> None:
        points = _points(vertices, "vertices")
        self._vertices, self._faces, self._normals, self._colors = (
            points,
            _faces(faces, len(points)),
            None if normals is None else _one_each(_points(normals, "normals"), len(points), "normals"),
            None if colors is None else _one_each(_colors(colors), len(points), "colors"),
        )
        self._translucent = self._colors is not None and bool((self._colors[:, 3] < 1).any())
        self._bounds = _frozen(
            np.array([points.min(axis=0), points.max(axis=0)] if len(points) else np.zeros((2, 3)))
        )


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array.view()  # whose flag cannot be set again, so checked indices stay checked


def _table(values: ArrayLike, what: str, widths: tuple[int, ...] = (3,)) -> NDArray[Any]:
    shape = " or ".join(f"(n, {width})" for width in widths)
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(
            f"A mesh's {what} must have the shape {shape}, but its rows differ in length."
        ) from None
    if array.size == 0:
        return np.empty((0, widths[0]), int)
    if array.dtype.kind not in "iuf":
        raise TypeError(f"A mesh's {what} must be real numbers, not {array.dtype}.")
    if array.ndim != 2 or array.shape[1] not in widths:
        raise ValueError(f"A mesh's {what} must have the shape {shape}, not {array.shape}.")
    if not np.isfinite(array).all():
        row = int(np.argmin(np.isfinite(array).all(axis=1)))
        raise ValueError(f"A mesh's {what} must be finite, but row {row} is {array[row].tolist()}.")
    return array


def _points(values: ArrayLike, what: str) -> Floats:
    return _frozen(np.array(_table(values, what), np.float64, order="C"))


def _faces(values: ArrayLike, vertex_count: int) -> Rows:
    faces = _table(values, "faces")
    wrong = (faces < 0) | (faces >= vertex_count) | (faces != faces // 1)
    if wrong.any():
        row = int(np.argmax(wrong.any(axis=1)))
        raise ValueError(
            f"Face {row} is {faces[row].tolist()}, but there are {vertex_count} vertices. "
            "Indices are whole numbers that count from 0."
        )
    return _frozen(np.array(faces, np.int32, order="C"))


def _colors(values: ArrayLike) -> Floats:
    given = _table(values, "colors", (3, 4))
    colors = np.ones((len(given), 4))
    colors[:, : given.shape[1]] = given / 255 if given.dtype == np.uint8 else given
    if ((colors < 0) | (colors > 1)).any():
        raise ValueError("A mesh's colors must be from 0 to 1, or of dtype uint8. Divide them by 255.")
    return _frozen(colors)


def _one_each(array: Floats, vertex_count: int, what: str) -> Floats:
    if len(array) != vertex_count:
        raise ValueError(
            f"A mesh needs one of its {what} for each of {vertex_count} vertices, not {len(array)}."
        )
    return array
