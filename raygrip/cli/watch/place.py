"""Keeps the user where they have travelled to."""

from __future__ import annotations

from typing import NamedTuple

from raygrip.ecs import World
from raygrip.scene import GlobalTransform, Quat, Transform, Vec3
from raygrip.xr import Origin


class _Stance(NamedTuple):
    position: Vec3
    rotation: Quat
    scale: Vec3

    @staticmethod
    def of(transform: Transform | GlobalTransform) -> _Stance:
        return _Stance(transform.position, transform.rotation, transform.scale)


class Place:
    """If an edit changes where the script puts the user, that is where they go."""

    def __init__(self) -> None:
        self._start: object = None
        self._reached: _Stance | None = None
        self._world: World | None = None

    def enter(self, world: World) -> None:
        """Call it before each frame. An app that comes second in one run starts where it says."""
        if world is self._world:
            return
        origin = world.resource(Origin).entity
        transform, self._world, self._parent = origin[Transform], world, origin.parent
        start = _Stance.of(transform), [above.name for above in origin.lineage()]
        if start == self._start and self._reached:
            transform.position, transform.rotation, transform.scale = self._reached
        self._start, self._reached = start, None

    def leave(self) -> None:
        """Call it once the run is over."""
        if self._world is None:
            return
        origin = self._world.resource(Origin).entity
        if origin.alive and origin.parent is self._parent:
            self._reached = _Stance.of(origin[Transform])
        elif origin.alive and self._parent is None:  # they have boarded something since
            self._reached = _Stance.of(origin[GlobalTransform])
        self._world = self._parent = None
