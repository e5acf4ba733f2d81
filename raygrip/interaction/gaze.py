"""Reads the head as a pointer that acts on what it rests on."""

from __future__ import annotations

from raygrip.ecs import Entity
from raygrip.feel import Feel
from raygrip.picking import HoverMap
from raygrip.picking.components import is_disabled
from raygrip.scene import Vec3
from raygrip.xr import Pose

from .grab import Grabbable
from .hold import Grip
from .reach import answers_select
from .readings import Reading, edges
from .teleport import Teleportable

RESTING_DEG = 2.0


class Gaze:
    """A rest clicks or grabs, once. What it holds is let go at the next rest."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.progress = 0.0
        """How much of the dwell has passed, from 0 to 1."""
        self._target: Entity | None = None
        self._direction = Vec3(0, 0, -1)
        self._rested = 0.0
        self._spent = self._selecting = self._grabbing = False

    def read(self, pointer: Entity, head: Pose, seconds: float, feel: Feel) -> Reading:
        grip, selecting, grabbing = pointer.get(Grip), self._selecting, self._grabbing
        target = grip.hold.entity if grip else _target_of(pointer)
        moved = head.rotation.forward.angle_deg(self._direction) > RESTING_DEG
        if moved or target is not self._target:
            self._spent &= target is self._target and not grip
            self._target, self._direction, self._rested = target, head.rotation.forward, 0.0
        self._selecting, self._grabbing = False, grip is not None
        self.progress = 0.0
        if target is not None and not self._spent:
            self._rested += seconds
            if self._rested < feel.dwell:
                self.progress = self._rested / feel.dwell
            else:
                self._spent = True
                self._grabbing = not grip and not answers_select(target) and Grabbable in target
                self._selecting = not (grip or self._grabbing)
        return Reading(
            head, select=edges(selecting, self._selecting), squeeze=edges(grabbing, self._grabbing)
        )


def _target_of(pointer: Entity) -> Entity | None:
    for hovered in pointer.world.resource(HoverMap).get(pointer, ()):
        if hovered.alive and not is_disabled(hovered):
            for entity in hovered.lineage():
                # Not any floor, or the user could never look down.
                spot = Teleportable in entity and entity[Teleportable].snap
                if spot or Grabbable in entity or answers_select(entity):
                    return entity
    return None
