"""A camera's picture, fixed to the head."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from raygrip.ecs import Component, Entity
from raygrip.ecs.mistakes import explain
from raygrip.picking import Intangible
from raygrip.scene import Material, Mesh, Texture, Transform, VisibleTo
from raygrip.scene.intrinsics import Pinhole, as_pinhole, as_resolution
from raygrip.xr import Origin

DISTANCE = 500.0
"""So far that each eye sees it in the same direction to 0.004 degrees, and all else is drawn before it."""


class CameraFeed(Component):
    """A component that shows a camera's image in front of the user's eyes.

    Each pixel appears in the direction from which the camera saw it. The entity stands for the camera, and
    looks along its -Z axis. If it has no parent, it becomes a child of the user's head.

    `intrinsics` is the 3x3 camera matrix or (fx, fy, cx, cy). `resolution` is the (width, height) at which
    the camera was calibrated, and defaults to the texture's current size. With a `StereoTexture`,
    `right_intrinsics` gives the right camera its own calibration.

    ```python
    texture = rg.Texture(np.zeros((480, 640, 3), np.uint8))
    app.spawn(rg.CameraFeed(texture, (525, 525, 319.5, 239.5)))
    ```
    """

    requires = (Transform,)

    def __init__(
        self,
        texture: Texture,
        intrinsics: ArrayLike,
        resolution: Sequence[int] | None = None,
        *,
        right_intrinsics: ArrayLike | None = None,
    ) -> None:
        if not isinstance(texture, Texture):
            raise TypeError(
                f"A CameraFeed shows a Texture or a StereoTexture, not {type(texture).__name__}. "
                "Make one, and call its update() with each picture."
            )
        size = texture.size if resolution is None else as_resolution(resolution)
        self._material = Material(texture=texture, unlit=True)
        self._screens: list[tuple[object, ...]] = [(_screen(as_pinhole(intrinsics), *size),)]
        if right_intrinsics is not None:
            right = _screen(as_pinhole(right_intrinsics), *size), VisibleTo("right")
            self._screens = [(*self._screens[0], VisibleTo("left", "desktop")), right]
        self._children: dict[Entity, list[Entity]] = {}

    def on_insert(self, entity: Entity) -> None:
        if entity.parent is None:
            entity.parent = entity.world.resource(Origin).head
        self._children[entity] = [
            entity.world.spawn(screen, self._material, Intangible(), parent=entity)
            for screen in self._screens
        ]

    def on_discard(self, entity: Entity) -> None:
        for child in self._children.pop(entity):
            child.despawn()


def _screen(pinhole: Pinhole, width: int, height: int) -> Mesh:
    uvs = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])
    tangents = (uvs * (width, height) - 0.5 - pinhole[2:]) / (pinhole.fx, -pinhole.fy)
    return Mesh(np.column_stack([tangents, [-1] * 4]) * DISTANCE, [(0, 1, 2), (0, 2, 3)], uvs=uvs)


explain(CameraFeed, exact=True)
