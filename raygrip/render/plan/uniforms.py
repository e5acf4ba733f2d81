"""Values that shaders read, as every painter gives them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from raygrip.ecs import Entity
from raygrip.scene import DepthCloud, Environment, Material
from raygrip.scene.color import as_color, linear
from raygrip.scene.depth_cloud import DepthShot, pinhole_of
from raygrip.scene.panorama import Panorama

from .camera import Cameras
from .packing import Singles


def surroundings(environment: Environment, sun: Cameras | None) -> Singles:
    """The last eight rows of `Frame` in common.glsl."""
    rows = np.empty((8, 4), np.float32)
    rows[:4] = (sun.projections[0] @ sun.views[0]).T if sun else 0
    rows[4] = *environment.sun, sun is not None
    rows[5:] = _colors(environment)
    return rows


def _colors(environment: Environment) -> Sequence[Sequence[float]]:
    """The `sky`, `horizon` and `ground` of common.glsl, or what fragment.glsl has in their place."""
    if isinstance(image := environment.image, Panorama):
        settings = environment.brightness, environment.yaw_deg / 360 % 1, image.sky.itemsize == 1, 0
        return (*(image.sun_color * environment.brightness), 0), settings, (0, 0, 0, 0)
    floor = *linear(as_color(environment.floor))[:3], environment.grid
    return linear(as_color(environment.sky)), linear(as_color(environment.horizon)), floor


def cloud_vectors(entity: Entity, cloud: DepthCloud) -> dict[str, Sequence[float]]:
    """Of depth.vert."""
    tint = linear(material.color) if (material := entity.get(Material)) else (1, 1, 1, 1)
    return {"lens": pinhole_of(cloud), "tint": tint}


def shot_switches(shot: DepthShot) -> dict[str, bool]:
    """Of depth.vert."""
    return {"in_millimetres": shot.depth.itemsize == 2, "colored": shot.colors is not None}
