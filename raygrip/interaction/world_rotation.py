"""Rotations as they are seen in the world.

`GlobalTransform.rotation` leaves out negative scales, so under a mirrored parent it turns the wrong way.
"""

from __future__ import annotations

from raygrip.ecs import Entity
from raygrip.scene import GlobalTransform, Quat, Transform, Vec3

HALF_TURN_X = Quat(1, 0, 0, 0)


def frame_above(entity: Entity) -> GlobalTransform | None:
    """The space that the entity's Transform is in, unless that is the world's."""
    ancestors = entity.parent.lineage() if entity.parent else ()
    return next((ancestor[GlobalTransform] for ancestor in ancestors if GlobalTransform in ancestor), None)


def turn_above(entity: Entity) -> tuple[Quat, bool]:
    """The rotation of that space, and whether it is mirrored.

    A mirror is a half turn and a scale of -1 along every axis, and no rotation notices the latter.
    """
    turn, mirrored = Quat(), False
    for ancestor in entity.parent.lineage() if entity.parent else ():
        if transform := ancestor.get(Transform):
            flips = [size < 0 for size in transform.scale]
            odd = sum(flips) % 2 == 1
            if any(flips) and not all(flips):
                x, y, z = (float(flip == odd) for flip in flips)
                turn = Quat(x, y, z, 0) * turn
            turn, mirrored = transform.rotation * turn, mirrored != odd
    return turn, mirrored


def seen_rotation(entity: Entity) -> Quat:
    """Where the entity's Y and Z point. Under a mirror, its X is the other way."""
    turn, mirrored = turn_above(entity)
    rotation = turn * entity[Transform].rotation
    return rotation * HALF_TURN_X if mirrored else rotation


def put(entity: Entity, position: Vec3, rotation: Quat) -> None:
    """Give the entity this place in the world, and this `seen_rotation`."""
    transform, frame, (turn, mirrored) = entity[Transform], frame_above(entity), turn_above(entity)
    transform.position = frame.to_local(position) if frame else position
    transform.rotation = turn.inverse() * (rotation * HALF_TURN_X.inverse() if mirrored else rotation)
