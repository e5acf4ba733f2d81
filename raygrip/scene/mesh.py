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
    """A component that draws triangles. Any number of entities can share one mesh.

    - `vertices` is an (n, 3) array of positions.
    - `faces` is an (m, 3) array of vertex indices, in counter-clockwise order as seen from the front.
    - `normals` is an (n, 3) array. Without it, each triangle is shaded flat.
    - `colors` is one colour, or an RGB or RGBA row for each vertex, as floats from 0 to 1 or as uint8. It
      multiplies the colour of the material.
    - `uvs` is an (n, 2) array of texture coordinates, where (0, 0) is the top left of the texture.
    - `second_uvs` is a second set of texture coordinates, which a `UvTransform` can select.

    The arrays are copied, and are read-only afterwards. Call `update` to change them.

    ```python
    triangle = rg.Mesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)], faces=[(0, 1, 2)])
    app.spawn(triangle, rg.Material("teal"), rg.Transform((0, 1, -2)))
    ```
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
        self.update(vertices, faces, normals, colors, uvs)
        if second_uvs is not None:  # apart, as a subclass's `update` need not take them
            self.update(second_uvs=second_uvs)

    @classmethod
    def box(cls, size: VecLike | float = 1.0, *, radius: float = 0.0) -> Self:
        """Create a box. `size` is one edge length or three, and `radius` rounds the edges."""
        edges = [checks.positive(edge, "A box's size") for edge in as_size(size, "A box's size")]
        return cls._of(shapes.box(edges, checks.number(radius, "A box's radius", 0, min(edges) / 2)))

    @classmethod
    def sphere(cls, radius: float = 0.5, *, subdivisions: int = 3) -> Self:
        """Create a sphere of `20 * 4**subdivisions` triangles."""
        levels = checks.number(checks.count(subdivisions, "subdivisions"), "subdivisions", 0, 9)
        return cls._of(shapes.sphere(checks.positive(radius, "A sphere's radius"), int(levels)))

    @classmethod
    def cylinder(cls, radius: float = 0.5, height: float = 1.0, *, segments: int = 48) -> Self:
        """Create a closed cylinder along the Y axis."""
        size = checks.positive(radius, "A cylinder's radius"), checks.positive(height, "A cylinder's height")
        return cls._of(shapes.cylinder(*size, checks.count(segments, "segments", 3)))

    @classmethod
    def torus(cls, radius: float = 0.5, tube_radius: float = 0.1, *, segments: int = 48) -> Self:
        """Create a ring around the Y axis."""
        size = checks.positive(radius, "A torus's radius"), checks.positive(tube_radius, "tube_radius")
        return cls._of(shapes.torus(*size, checks.count(segments, "segments", 6)))

    @classmethod
    def plane(cls, width: float = 1.0, height: float | None = None, *, facing: VecLike = (0, 0, 1)) -> Self:
        """Create a rectangle, or a square if no `height` is given.

        By default it faces +Z, like a panel. Pass `facing=(0, 1, 0)` for a floor.
        """
        across = checks.positive(width, "A plane's width")
        down = across if height is None else checks.positive(height, "A plane's height")
        direction = as_direction(facing, "facing")
        turn = Quat.looking(-direction, (0, 1, 0) if abs(direction.y) < 0.999 else (0, 0, -direction.y))
        return cls._of(shapes.plane(turn * (across, 0, 0), turn * (0, -down, 0)))

    @classmethod
    def axes(cls, length: float = 0.1) -> Self:
        """Create three arrows that show the axes: red for X, green for Y and blue for Z."""
        return cls(*shapes.axes(checks.positive(length, "The length of axes")))

    @classmethod
    def _of(cls, shape: shapes.Shape) -> Self:
        return cls(shape.vertices, shape.faces, shape.normals, uvs=shape.uvs)

    @property
    def vertices(self) -> Floats:
        """The (n, 3) vertices in the entity's space. An animated mesh gives its current pose."""
        return form_of(self).vertices

    @property
    def faces(self) -> Rows:
        """The (m, 3) vertex indices of the triangles."""
        faces = self._now.form.faces
        return _NO_FACES if faces is None else faces

    @property
    def normals(self) -> Floats | None:
        """The (n, 3) vertex normals, or `None`."""
        return form_of(self).normals

    @property
    def uvs(self) -> Floats | None:
        """The (n, 2) texture coordinates, or `None`.

        Without them, a texture is mapped by longitude and latitude around the mesh's origin.
        """
        return self._now.form.uvs

    @property
    def second_uvs(self) -> Floats | None:
        """The second set of (n, 2) texture coordinates, or `None`, in which case `uvs` is used."""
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
        """Change the mesh for every entity that shares it. Any thread may call this.

        Arrays that you leave out are kept, with two exceptions. New vertices discard the old normals, and a
        different number of vertices also discards the old texture coordinates and colours, unless one colour
        was given for all. New vertices detach a loaded mesh from its skin and morph targets. An invalid array
        raises an error and changes nothing.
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
