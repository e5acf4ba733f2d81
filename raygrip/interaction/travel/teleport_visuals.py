"""The teleport's arc and marker, and the fade that hides the jump."""

from __future__ import annotations

import numpy as np

from raygrip.ecs import Entity, World
from raygrip.picking import Intangible
from raygrip.scene import Material, Mesh, Transform, Vec3
from raygrip.scene.material import Overlay
from raygrip.xr import Origin

from ..visuals import VisualPart, ring, tinted_lathe

RINGS, SEGMENTS = 32, 6
MARKER_RADIUS = 0.28
OPEN, _BLOCKED = Material("#4fe0c0", unlit=True), Material("#ff6b5e", unlit=True)
_AROUND = np.linspace(0, 2 * np.pi, SEGMENTS + 1)[None, :, None]


class TeleportVisuals:
    def __init__(self, world: World) -> None:
        self._world = world
        # A tube whose vertices are moved along the path. It fades in as it leaves the hand.
        self._tube = tinted_lathe([(1, -row, 1, min(0.9, row / 4)) for row in range(RINGS)], SEGMENTS)
        self._arc = VisualPart(world, self._tube, "teleport arc")
        self._marker = VisualPart(world, ring(), "teleport marker")
        self._veil: Entity | None = None

    def show_aim(self, path: list[Vec3], landing: Vec3 | None) -> None:
        """Both are in tracking space."""
        if path:
            self._bend_tube(path)
            self._arc.show(_BLOCKED if landing is None else OPEN)
        else:
            self._arc.hide()
        if landing is None:
            self._marker.hide()
        else:
            transform = self._marker.show(OPEN)[Transform]
            transform.position, transform.scale = landing + Vec3(0, 0.015, 0), MARKER_RADIUS

    def darken(self, share: float) -> None:
        if self._veil is not None and not (share and self._veil.alive):
            self._veil.despawn()
            self._veil = None
        if share:
            if self._veil is None:
                head, ball = self._world.resource(Origin).head, Mesh.sphere(0.12, subdivisions=1)
                self._veil = self._world.spawn(ball, Intangible(), Overlay(), name="fade", parent=head)
            self._veil.insert(Material((0, 0, 0, share), unlit=True, double_sided=True))

    def _bend_tube(self, path: list[Vec3]) -> None:
        given, places = np.array(path), np.linspace(0, len(path) - 1, RINGS)
        points = np.column_stack([np.interp(places, range(len(path)), axis) for axis in given.T])
        level = (path[-1] - path[0]).cross((0, 1, 0))
        side = np.array(level.normalized() if level.length > 1e-6 else (1, 0, 0))
        across = np.cross(np.gradient(points, axis=0), side)
        across /= np.linalg.norm(across, axis=1, keepdims=True) + 1e-12
        radii = 0.003 + 0.003 * np.linalg.norm(points - points[0], axis=1)  # or the far end would vanish
        offsets = side * np.sin(_AROUND) + across[:, None] * np.cos(_AROUND)
        self._tube.update((points[:, None] + offsets * radii[:, None, None]).reshape(-1, 3))
