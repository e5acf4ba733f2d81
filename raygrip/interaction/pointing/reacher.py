"""A hand's choice between what it can reach and what its ray is on."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from raygrip.ecs import Entity, World
from raygrip.feel import Feel
from raygrip.picking import HoverMap, Ray, Sphere
from raygrip.scene import Vec3
from raygrip.scene.user_space import UserSpace
from raygrip.xr import Origin, Pose

from ..grab import Grabbable
from .reach import Reach, answers_select, has_use_for, reach_of
from .readings import Reading

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

TOUCHING = 0.025
"""A hand or fingertip this near to a thing means that, wherever its ray points."""


class Reacher:
    def __init__(self, world: World) -> None:
        self.reach: Reach | None = None
        """What a squeeze would take."""
        self.near = False
        """The pointer is a reach, and no ray."""
        self.weighing = False
        """The probes that are being cast are this hand's, to choose between the two."""
        self._world, self._user = world, world.resource(UserSpace)
        self._grabbables = world.query(Grabbable)

    def choose(self, reading: Reading, feel: Feel, *, bare: bool, pulls_ray: bool) -> None:
        """`pulls_ray` says that a controller which has a ray is pulling its trigger."""
        self.reach = self._reach_from(reading.grip, feel)
        self.near = self.reach is not None and not self._weigh(
            self._aims_past, self.reach, reading, bare, pulls_ray, feel
        )

    def pinch_grabs(self, pointer: Entity, grip: Pose, feel: Feel) -> bool:
        """At a distance, what answers a click is clicked. It takes a fist to grab that."""
        if self._reach_from(grip, feel) and (self.near or self.reach is None):
            return True
        for hovered in self._world.resource(HoverMap).get(pointer, ()):
            for entity in hovered.lineage() if hovered.alive else ():
                if answers_select(entity):
                    return False
                if Grabbable in entity:
                    return True
        return False

    def _reach_from(self, grip: Pose, feel: Feel) -> Reach | None:
        if not (grip.valid and len(self._grabbables)):
            return None
        return self._weigh(reach_of, self._world, self._ball(grip.position, feel.near_grab))

    def _aims_past(self, reach: Reach, reading: Reading, bare: bool, pulls_ray: bool, feel: Feel) -> bool:
        """Whether it keeps its ray though a thing is within reach. A squeeze takes that all the same."""
        if reading.squeeze.pressed or not reading.aim.valid:
            return False
        if bare and reading.tip and reach_of(self._world, self._ball(reading.tip, TOUCHING)):
            return False
        if reach.hit.distance < TOUCHING * self._user.size and (bare or answers_select(reach.thing)):
            return False
        if pulls_ray:  # the pull may tip the ray off its target
            return True
        position, rotation = self._world.resource(Origin).to_world(reading.aim)
        return has_use_for(
            self._world, Ray(position, rotation.forward, feel.ray_length * self._user.size), reach.thing
        )

    def _weigh(self, question: Callable[[*Ts], T], *arguments: *Ts) -> T:
        self.weighing = True
        try:
            return question(*arguments)
        finally:
            self.weighing = False

    def _ball(self, center: Vec3, radius: float) -> Sphere:
        """From tracking space."""
        return Sphere(self._world.resource(Origin).to_world(Pose(center))[0], radius * self._user.size)
