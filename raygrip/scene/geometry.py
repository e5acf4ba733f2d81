"""What meshes, lines and point clouds have in common."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from typing import Any, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from raygrip.ecs import Component, Entity
from raygrip.ecs.component import NOT_COMPONENTS

from . import arrays
from .arrays import Bytes
from .columns import Floats
from .immutable import explain_assignment
from .transform import Transform

MAX_TRIANGLES = 50_000_000
MAX_POINTS = 100_000_000

T = TypeVar("T")

KINDS: list[type[Geometry]] = []


class GeometryUser(Protocol):
    def reshaped(self, geometry: Geometry) -> None: ...

    def recolored(self, geometry: Geometry) -> None: ...


class Geometry(Component):
    """Vertices with colours, which any number of entities may share."""

    requires = (Transform,)

    def __init_subclass__(cls) -> None:
        if Geometry in cls.__bases__:
            KINDS.append(cls)

    def __init__(self) -> None:
        self._users: weakref.WeakSet[GeometryUser] = weakref.WeakSet()
        self._vertices: Floats = np.empty((0, 3))
        self._colors: Bytes | None = None
        self._translucent = False
        self._margin = 0.0
        """How far what is drawn reaches beyond the vertices."""
        self._prepared: dict[Callable[[Any], Any], Any] = {}

    @property
    def colors(self) -> Bytes | None:
        """sRGBA bytes for each vertex, read-only."""
        return None if self._colors is None else arrays.frozen(self._colors.view())

    @property
    def bounds(self) -> Floats:
        """The lowest and highest corner of the box around its vertices, as a (2, 3) array."""
        return self._bounds

    def recolor(self, indices: ArrayLike, colors: ArrayLike) -> None:
        """Give the vertices with these indices, or under this mask, one colour or one each."""
        chosen, count = np.atleast_1d(indices), len(self._vertices)
        if chosen.dtype == bool and chosen.shape == (count,):
            chosen = np.flatnonzero(chosen)
        if not chosen.size:
            return
        if chosen.ndim != 1 or chosen.dtype.kind not in "iu":
            raise TypeError(
                f"recolor takes a list of indices or a mask of {count}, "
                f"not {chosen.dtype} of the shape {chosen.shape}."
            )
        if chosen.min() < -count or chosen.max() >= count:
            raise IndexError(f"Indices are from {chosen.min()} to {chosen.max()}, but {self} has {count}.")
        values = arrays.colors(colors, "colors", len(chosen))
        if self._colors is None:
            self._colors = np.full((count, 4), 255, np.uint8)
        self._colors[chosen] = values
        self._note_translucency(self._colors if self._translucent else None, values)
        self._announce(reshaped=False)

    def for_entity(self, entity: Entity) -> Self:
        self._check_alone(entity)
        return self

    def on_add(self, entity: Entity) -> None:
        self._check_alone(entity)  # for two that came together

    def _check_alone(self, entity: Entity) -> None:
        for kind in KINDS:
            if kind in entity and not isinstance(self, kind):
                raise ValueError(
                    f"{entity} cannot have both {kind.__name__} and {type(self).__name__}. "
                    "Give one of them to a child."
                )

    def _checked_colors(self, colors: ArrayLike | None, what: str, count: int) -> Bytes | None:
        """The colours given, or else the old ones if their number still fits."""
        if colors is not None:
            return arrays.colors(colors, what, count)
        return self._colors if count == len(self._vertices) else None

    def _note_translucency(self, *candidates: Bytes | None) -> None:
        self._translucent = any(c is not None and len(c) and c[:, 3].min() < 255 for c in candidates)

    def _set(self, vertices: Floats, colors: Bytes | None) -> None:
        if vertices is not self._vertices:
            self._vertices, self._bounds = vertices, arrays.box_around(vertices)
        if colors is not self._colors:
            self._colors = colors
            self._note_translucency(colors)

    def _prepare(self, derive: Callable[[Self], object]) -> None:
        """Do slow work ahead, on any thread. If the geometry is reshaped meanwhile, it is thrown away."""
        prepared = self._prepared
        if derive not in prepared:
            prepared[derive] = derive(self)

    def _take(self, derive: Callable[[Self], T]) -> T:
        """What was prepared, or else the same made now."""
        prepared = self._prepared.pop(derive, None)
        return derive(self) if prepared is None else prepared

    def _announce(self, *, reshaped: bool) -> None:
        if reshaped:
            self._prepared = {}
        for user in list(self._users):
            user.reshaped(self) if reshaped else user.recolored(self)


explain_assignment(Geometry, "Call update({}=...).")
NOT_COMPONENTS[np.ndarray] = "Make a Transform, a PointCloud or a Mesh of it."


def geometry_of(entity: Entity) -> Geometry | None:
    """The entity's mesh, lines or point cloud."""
    for kind in KINDS:
        if (geometry := entity.get(kind)) is not None:
            return geometry
    return None
