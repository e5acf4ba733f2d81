"""Triangle meshes."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from raygrip._base import checks

from . import arrays, shapes
from .columns import Floats, Rows
from .geometry import MAX_TRIANGLES, Geometry, GeometryForm, form_of
from .vectors import Quat, VecLike, as_direction, as_size

_NO_FACES: Rows = arrays.frozen(np.empty((0, 3), np.int32))


class Mesh(Geometry):
    """Triangles, which any number of entities may share. Counter-clockwise is the front.

    `vertices` is (n, 3) and `faces` is (m, 3) indices into it. Without `normals`, each triangle is
    shaded flat. `colors` is one colour, or sRGB or sRGBA for each vertex, as floats from 0 to 1 or as
    bytes, and multiplies the material's colour. `uvs` is (n, 2) places in the material's texture, from
    (0, 0) at its top left, and `second_uvs` is another such set, for the maps that ask for it. All are
    copied, and read back as read-only arrays.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        normals: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        second_uvs: ArrayLike | None = None,
    ) -> None:
        if vertices is None or faces is None:
            raise TypeError("A Mesh needs vertices and faces. For points alone, use a PointCloud.")
        super().__init__()
        self.update(vertices, faces, normals, colors, uvs, second_uvs)

    @classmethod
    def box(cls, size: VecLike | float = 1.0, *, radius: float = 0.0) -> Self:
        """A box with one edge length or three, and edges rounded by `radius`."""
        edges = [checks.positive(edge, "A box's size") for edge in as_size(size, "A box's size")]
        return cls._of(shapes.box(edges, checks.number(radius, "A box's radius", 0, min(edges) / 2)))

    @classmethod
    def sphere(cls, radius: float = 0.5, *, subdivisions: int = 3) -> Self:
        """A sphere of 20 * 4 ** subdivisions triangles."""
        levels = checks.number(checks.count(subdivisions, "subdivisions"), "subdivisions", 0, 9)
        return cls._of(shapes.sphere(checks.positive(radius, "A sphere's radius"), int(levels)))

    @classmethod
    def cylinder(cls, radius: float = 0.5, height: float = 1.0, *, segments: int = 48) -> Self:
        """A closed cylinder along Y."""
        size = checks.positive(radius, "A cylinder's radius"), checks.positive(height, "A cylinder's height")
        return cls._of(shapes.cylinder(*size, checks.count(segments, "segments", 3)))

    @classmethod
    def torus(cls, radius: float = 0.5, tube_radius: float = 0.1, *, segments: int = 48) -> Self:
        """A ring around Y."""
        size = checks.positive(radius, "A torus's radius"), checks.positive(tube_radius, "tube_radius")
        return cls._of(shapes.torus(*size, checks.count(segments, "segments", 6)))

    @classmethod
    def plane(cls, width: float = 1.0, height: float | None = None, *, facing: VecLike = (0, 0, 1)) -> Self:
        """A rectangle, square without a `height`. It faces +Z like a panel; (0, 1, 0) makes it a floor."""
        across = checks.positive(width, "A plane's width")
        down = across if height is None else checks.positive(height, "A plane's height")
        direction = as_direction(facing, "facing")
        turn = Quat.looking(-direction, (0, 1, 0) if abs(direction.y) < 0.999 else (0, 0, -direction.y))
        return cls._of(shapes.plane(turn * (across, 0, 0), turn * (0, -down, 0)))

    @classmethod
    def axes(cls, length: float = 0.1) -> Self:
        """Three arrows from the origin: X red, Y green and Z blue."""
        return cls(*shapes.axes(checks.positive(length, "The length of axes")))

    @classmethod
    def _of(cls, shape: shapes.Shape) -> Self:
        return cls(shape.vertices, shape.faces, shape.normals, uvs=shape.uvs)

    @property
    def vertices(self) -> Floats:
        """(n, 3), in the entity's space. Those of a skinned or morphed mesh are as it is posed now."""
        return form_of(self).vertices

    @property
    def faces(self) -> Rows:
        """(m, 3) indices of vertices."""
        faces = self._now.form.faces
        return _NO_FACES if faces is None else faces

    @property
    def normals(self) -> Floats | None:
        """(n, 3), if it has any."""
        return form_of(self).normals

    @property
    def uvs(self) -> Floats | None:
        """(n, 2), if it has any. Without, a texture is wrapped around the origin like a globe's map."""
        return self._now.form.uvs

    @property
    def second_uvs(self) -> Floats | None:
        """(n, 2), if it has a second set. Without, `uvs` stands in for it."""
        return self._now.form.second_uvs

    def update(
        self,
        vertices: ArrayLike | None = None,
        faces: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        second_uvs: ArrayLike | None = None,
    ) -> None:
        """Change the mesh for every entity that has it, from any thread. A refused array changes nothing.

        What is left out stays, except that new vertices drop old normals, and a new number of
        vertices drops old colours and uvs. New vertices also free a model's mesh from its skin and morphs.
        """
        with self._writing:
            form = self._now.form
            if any(part is not None for part in (vertices, faces, normals, uvs, second_uvs)):
                form = self._reshaped(vertices, faces, normals, uvs, second_uvs)
            self._set(form, colors, "A mesh's colors")

    def _reshaped(
        self,
        vertices: ArrayLike | None,
        faces: ArrayLike | None,
        normals: ArrayLike | None,
        uvs: ArrayLike | None,
        second_uvs: ArrayLike | None,
    ) -> GeometryForm:
        old, triangles = self._now.form, self.faces
        points, new_normals = old.vertices, old.normals
        if vertices is not None:
            points, new_normals = arrays.floats(vertices, "A mesh's vertices", limit=3 * MAX_TRIANGLES), None
        count = len(points)
        resized = count != len(old.vertices)
        if faces is not None or resized:
            given = triangles if faces is None else faces
            checked = arrays.indices(given, "A mesh's faces", 3, count, limit=MAX_TRIANGLES)
            if not np.array_equal(checked, triangles):  # with the same object, its tree is only refitted
                triangles = checked
        if normals is not None:
            new_normals = arrays.one_each(
                arrays.floats(normals, "A mesh's normals"), "A mesh's normals", count
            )
        sets = {} if resized else {"uvs": old.uvs, "second_uvs": old.second_uvs}
        for name, places in (("uvs", uvs), ("second_uvs", second_uvs)):
            if places is not None:
                what = f"A mesh's {name}"
                sets[name] = arrays.one_each(arrays.floats(places, what, 2), what, count)
        skin = old.skin if vertices is None else None
        return old.changed(points, faces=triangles, normals=new_normals, skin=skin, **sets)

    def __repr__(self) -> str:
        return f"<Mesh of {len(self.faces):,} triangles>"

    def __reduce__(self) -> tuple[Any, ...]:
        form, colors, _ = self._now
        if form.skin is not None:
            form = form.skin.current(form)
        return type(self), (form.vertices, form.faces, form.normals, colors, form.uvs, form.second_uvs)
