"""Finds all the points of a cloud in a region, as a brush does."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from raygrip.ecs import Entity, WorldError
from raygrip.scene import GlobalTransform, PointCloud, VecLike
from raygrip.scene.geometry import form_of, geometry_of

from .probes import Sphere
from .shapes import ShapeBackend


def points_within(entity: Entity, center: VecLike, radius: float) -> NDArray[np.int64]:
    """Return the indices, in ascending order, of the entity's points inside a sphere in world space.

    For a mesh or lines, the vertices are tested. Descendants are not searched. The entity may be hidden or
    `Intangible`.
    """
    from .bvh import fitting

    if not isinstance(entity, Entity):
        raise TypeError(f"points_within takes the entity that has the points, not {entity!r}.")
    sphere = Sphere(center, radius)
    if (geometry := geometry_of(entity)) is None:
        if not entity.alive:
            raise WorldError(f"{entity} is not alive, so it has no points.")
        raise ValueError(
            f"{entity} has no PointCloud, Mesh or Lines. For a model's root, pass one of its descendants."
        )
    matrix = entity[GlobalTransform].matrix[:3]
    matrix[:, 3] -= sphere.center
    shapes = entity.world.get_resource(ShapeBackend) if isinstance(geometry, PointCloud) else None
    if shapes is not None and (found := shapes.gather(entity, matrix, sphere.radius)) is not None:
        return np.sort(found)
    vertices = form_of(geometry).vertices
    found = np.empty(len(vertices), np.int64)
    return found[: fitting.scan(vertices, matrix, sphere.radius, found)].copy()
