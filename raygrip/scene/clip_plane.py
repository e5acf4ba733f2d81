"""Planes that cut a model open."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from typing import Self

import numpy as np

from raygrip._base import checks
from raygrip.ecs import Component, Entity, WorldError
from raygrip.ecs.mistakes import explain

from .limits import MAX_PLANES, Limits
from .material import Material
from .mesh import Mesh
from .transform import Transform

_BAR = 0.035
"""The thickness of the frame, as a share of its size."""


@dataclass(frozen=True, slots=True)
class ClipPlane(Component):
    """A component that cuts a model open, by hiding everything on the +Z side of its own entity.

    The part that is cut away is not drawn, casts no shadow and cannot be picked. Hide the plane's entity to
    turn the cut off.

    ```python
    model = app.spawn(rg.Mesh.sphere(0.2), rg.Transform((0, 1.2, -1)))
    app.spawn(rg.ClipPlane(model), rg.Transform((0, 1.2, -1)), rg.Grabbable())
    ```
    """

    target: Entity
    """The entity to cut. The meshes, lines and point clouds of its descendants are cut too."""
    _: KW_ONLY
    size: float = 0.5
    """The side length of the square frame that the user sees and grabs, or 0 for no frame."""

    requires = (Transform,)

    def __post_init__(self) -> None:
        if not isinstance(self.target, Entity):
            raise TypeError(f"A ClipPlane cuts an entity, as spawn() or load() returns, not {self.target!r}.")
        checks.number(self.size, "A ClipPlane's size", 0)

    def for_entity(self, entity: Entity) -> Self:
        if self.target.world is not entity.world:
            raise WorldError(f"A ClipPlane cannot cut {self.target}, which belongs to another world.")
        if self.target is entity:
            raise ValueError(f"{entity} cannot cut itself. Give the ClipPlane an entity of its own.")
        if len(Limits.of(entity.world).cutters.keys() - {entity}) >= MAX_PLANES:
            raise ValueError(f"A world can have {MAX_PLANES} ClipPlanes at most. Despawn one first.")
        return self

    def on_insert(self, entity: Entity) -> None:
        Limits.of(entity.world).add_plane(entity, self.target)
        if self.size:
            material = Material("#f0a030", unlit=True)
            entity.world.spawn(_frame(self.size), material, _CutFrame(), name="frame", parent=entity)

    def on_discard(self, entity: Entity) -> None:
        Limits.of(entity.world).remove_plane(entity)
        for child in entity.children:
            if _CutFrame in child:
                child.despawn()


class _CutFrame:
    """Marks the child that shows a plane."""


def _frame(size: float) -> Mesh:
    """Four bars, shaded by their colours, as a lit frame would cast its shadow on the cut."""
    bar = Mesh.box((size * (1 + _BAR), size * _BAR, size * _BAR), radius=size * _BAR / 2)
    assert bar.normals is not None
    turns = [np.linalg.matrix_power([[0, 1, 0], [-1, 0, 0], [0, 0, 1]], side) for side in range(4)]
    vertices = np.concatenate([(bar.vertices + np.array([0, size / 2, 0])) @ turn for turn in turns])
    faces = np.concatenate([bar.faces + side * len(bar.vertices) for side in range(4)])
    light = np.tile(0.65 + 0.35 * np.abs(bar.normals[:, 2:]).clip(0, 1), (4, 3))
    return Mesh(vertices, faces, colors=light)


explain(ClipPlane, exact=True)
