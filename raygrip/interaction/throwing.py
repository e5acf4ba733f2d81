"""The velocity with which a thing leaves the hand."""

from __future__ import annotations

from collections import deque
from itertools import pairwise

import numpy as np

from raygrip.ecs import Entity, Time
from raygrip.feel import Feel
from raygrip.scene import GlobalTransform, Quat, Vec3
from raygrip.scene.geometry import geometry_of
from raygrip.scene.space import space_of
from raygrip.xr import Origin

SUDDEN_GROWTH = 0.02
"""A greater change of the user's size in a frame is a jump, which moves the centre of what they hold."""


class Trail:
    """Where a thing's centre has lately been. It is in tracking space, so moving the user adds nothing."""

    def __init__(self, entity: Entity) -> None:
        self._entity = entity
        self._center = _local_center_of(entity)
        self._origin = entity.world.resource(Origin).entity
        self._samples: deque[tuple[float, Vec3, Quat]] = deque()
        self._size = space_of(self._origin).size

    def clear(self) -> None:
        self._samples.clear()

    def note(self) -> None:
        world, samples = self._entity.world, self._samples
        frame, origin = self._entity[GlobalTransform], self._origin[GlobalTransform]
        now = world.resource(Time).real_elapsed
        space = space_of(self._origin)
        if abs(space.size / self._size - 1) > SUDDEN_GROWTH:
            samples.clear()
        self._size = space.size
        if samples and samples[-1][0] == now:
            samples.pop()
        center = origin.to_local(frame.to_world(self._center))
        samples.append((now, center, space.turn.inverse() * frame.rotation))
        while len(samples) > 2 and now - samples[1][0] >= world.resource(Feel).throw_window:
            samples.popleft()

    def velocities(self) -> tuple[Vec3, Vec3]:
        if len(self._samples) < 2:
            return Vec3(), Vec3()
        (start, was_at, _), (second, next_at, _), (end, is_at, _) = (self._samples[i] for i in (0, 1, -1))
        # The window starts between two frames, or its length would depend on the frame rate.
        window = self._entity.world.resource(Feel).throw_window
        share = max(0.0, (end - window - start) / (second - start)) if len(self._samples) > 2 else 0.0
        seconds = end - start - share * (second - start)
        # Frame by frame, as a fast spin may be more than half a turn in all.
        turns = [sample[2] for sample in self._samples]
        steps = [(b * a.inverse()).to_rotation_vector() for a, b in pairwise(turns)]
        turned = sum(steps[1:], steps[0] * (1 - share))
        origin = self._origin[GlobalTransform]
        moved = origin.to_world(is_at) - origin.to_world(was_at.lerp(next_at, share))
        return moved / seconds, space_of(self._origin).turn * turned / seconds


def _local_center_of(entity: Entity) -> Vec3:
    """The middle of its geometry and its parts', in its own space. A model's origin can be far from that."""
    boxes = [
        (part[GlobalTransform].matrix[:3], geometry.bounds)
        for part in (entity, *entity.descendants())
        if (geometry := geometry_of(part)) and GlobalTransform in part
    ]
    if not boxes:
        return Vec3()
    matrices, bounds = (np.array(column) for column in zip(*boxes, strict=True))
    ends = matrices[:, None, :, :3] * bounds[:, :, None, :]  # what each end of each axis adds
    low, high = (matrices[:, :, 3] + side.sum(axis=2) for side in (ends.min(axis=1), ends.max(axis=1)))
    return entity[GlobalTransform].to_local(Vec3(*(low.min(axis=0) + high.max(axis=0)) / 2))
