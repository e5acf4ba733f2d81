"""What is being held, and by which pointers."""

from __future__ import annotations

import math
from typing import Protocol

from raygrip.ecs import Entity
from raygrip.picking import Hit, Pointer, Ray
from raygrip.scene import GlobalTransform, Quat, Vec3
from raygrip.scene.space import space_of
from raygrip.scene.transform import frame_above
from raygrip.scene.user_space import UserSpace
from raygrip.xr import Pose
from raygrip.xr.foothold import Foothold

NEAREST_PULL = 0.15
"""A thing held by ray cannot be pulled closer than this."""


class Motion(Protocol):
    """How a held thing follows its grips."""

    @property
    def takes_two(self) -> bool:
        """Whether a second hand joins the first. Otherwise it takes over."""

    def regrip(self, grips: list[Grip]) -> None:
        """Start afresh from where everything is now, as a grip came or went."""

    def follow(self, grips: list[Grip]) -> None: ...

    def finish(self, pointer: Entity, cancelled: bool) -> None: ...

    def velocities(self) -> tuple[Vec3, Vec3]: ...


class Hold:
    """One thing, from its `Grab` to its `Drop`."""

    def __init__(self, entity: Entity, motion: Motion) -> None:
        self.entity = entity
        self.motion = motion
        self.grips: list[Grip] = []
        self.ended = False

    def includes(self, entity: Entity) -> bool:
        return self.entity in entity.lineage()

    def ray_origin(self) -> Vec3 | None:
        """Where the ray starts, if the thing hangs on one ray alone."""
        grip = self.grips[0]
        if len(self.grips) > 1 or grip.near or grip.in_palm or not grip.is_on:
            return None
        probe = grip.pointer[Pointer].probe
        return probe.origin if isinstance(probe, Ray) else None


class Grip:
    """The component of a pointer that holds something."""

    def __init__(self, pointer: Entity, hold: Hold, hit: Hit) -> None:
        self.pointer = pointer
        self.hold = hold
        self.part = hit.entity
        self.near = not isinstance(pointer[Pointer].probe, Ray)
        self._user = pointer.world.resource(UserSpace)
        self._reach = 0.0 if self.near else hit.distance / self.unit
        self.steady = True
        """Whether this frame's movement is the hand's own, and so can count towards a throw."""
        self.jumped = False
        """Tracking space was recentred in this frame."""
        self.alone = False
        """Whether no second hand can come."""
        self.palm: Pose | None = None
        """In tracking space, with -Z where the hand points, if the pointer is a hand."""
        self.in_palm = False
        self.by_arm = False
        """Whether it is pushed by reaching out, as a bare hand's is, which a throw does too."""
        self._foothold: Foothold | None = None
        self.pushed = self.grown = 0.0  # since the motion last took them

    @property
    def unit(self) -> float:
        """How much of the world a metre is for the pointer."""
        return self._user.size if self._user.carries(self.pointer) else 1.0

    def unit_in(self, space: Entity | None) -> float:
        """The same in the units of an entity's children."""
        return self.unit / abs(space_of(space).size)

    @property
    def distance(self) -> float:
        """From the pointer to the point that is held."""
        return self._reach * self.unit

    @property
    def is_on(self) -> bool:
        return self.part.alive and is_on(self.pointer)

    def frame(self) -> tuple[Vec3, Quat]:
        """The point that is held, and the pointer's rotation. One that has no Transform gives no roll."""
        if frame := self.pointer.get(GlobalTransform):
            position, rotation = frame.position, frame.rotation
        else:
            probe = self.pointer[Pointer].probe
            assert probe is not None
            position = probe.at(0)
            rotation = Quat.looking(probe.direction) if isinstance(probe, Ray) else Quat()
        return position + rotation.forward * self.distance, rotation

    def frame_in(self, space: Entity | None) -> tuple[Vec3, Quat]:
        """The same in an entity's space, which stays behind as the user travels. That travel is left out."""
        point, rotation = self.frame()
        self._foothold = self._foothold or Foothold(self.pointer, space)
        if correction := self._foothold.correction():
            point, rotation = correction.to_world(point), correction.rotation(rotation)
        if space is not None and (frame := space.get(GlobalTransform) or frame_above(space)):
            return frame.to_local(point), space_of(space).inverse().rotation(rotation)
        return point, rotation

    def slide_along_ray(self) -> None:
        """Move the held point to e ** pushed times its distance."""
        amount, self.pushed = self.pushed, 0.0
        probe = self.pointer[Pointer].probe
        if amount and isinstance(probe, Ray) and not self.in_palm:
            wanted = max(self._reach, 0.01) * math.exp(max(-5.0, min(5.0, amount)))
            self._reach = max(min(wanted, probe.length / self.unit * 0.95), min(self._reach, NEAREST_PULL))
            self.steady &= self.by_arm


def is_on(pointer: Entity) -> bool:
    return Pointer in pointer and pointer[Pointer].probe is not None
