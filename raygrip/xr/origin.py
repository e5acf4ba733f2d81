"""The user's place in the scene, and the systems by which it follows the input."""

from __future__ import annotations

from dataclasses import dataclass

from raygrip._base import checks
from raygrip.ecs import Entity, First, Hidden, Stage, World, group
from raygrip.ecs.life import Closed
from raygrip.scene import GlobalTransform, Quat, Transform, Vec3
from raygrip.scene.transform import is_identity

from .device import EYE_HEIGHT
from .events import changes
from .haptics import Haptics
from .input import SIDES, Input, Pose, Side
from .keyboard import Keyboard, share_clipboard


@dataclass(frozen=True)
class Origin:
    """The resource with the entities that stand for the user. Make things their children to attach them.

    Move `entity` to move the user: `Input` is relative to it, and so does not change.
    """

    entity: Entity
    head: Entity
    left: Entity
    """At the hand's grip pose, and hidden while that is not valid."""
    right: Entity

    def hand(self, side: Side) -> Entity:
        """`left` or `right`, by name."""
        if side not in SIDES:
            checks.one_of(side, SIDES, "side")
        return self.left if side == "left" else self.right

    def to_world(self, pose: Pose) -> tuple[Vec3, Quat]:
        """A pose of `Input` as a position and rotation in world space."""
        if self._is_home():
            return pose.position, pose.rotation
        frame = self.entity[GlobalTransform]
        return frame.to_world(pose.position), frame.rotation * pose.rotation

    def _is_home(self) -> bool:
        """Whether tracking space is the world's, as in most apps. Asking brings nothing up to date."""
        return self.entity.parent is None and is_identity(self.entity[Transform])


class XrPlugin:
    """`Input`, `Origin`, `Haptics` and `Keyboard`. Every `App` has it."""

    def build(self, world: World) -> None:
        root = world.spawn(Transform(), name="origin")
        head = world.spawn(Transform((0, EYE_HEIGHT, 0)), name="head", parent=root)
        left, right = (world.spawn(Transform(), name=f"{side} hand", parent=root) for side in SIDES)
        left.visible = right.visible = False
        for resource in (Origin(root, head, left, right), Input(), Haptics(), Keyboard()):
            world.insert_resource(resource)
        world.add_systems(First, group(follow_input, Announcer().announce).in_set(Stage.INPUT))
        world.add_systems(Closed, forget_window)


class Announcer:
    def __init__(self) -> None:
        self._last = Input()

    def announce(self, world: World) -> None:
        before, self._last = self._last, world.resource(Input)
        if before is not self._last:
            for event in changes(before, self._last):
                world.trigger(event)


def forget_window(world: World) -> None:
    share_clipboard(world, None)


def follow_input(world: World) -> None:
    given, origin = world.resource(Input), world.resource(Origin)
    _follow(origin.head, given.head)
    for side in SIDES:
        entity, grip = origin.hand(side), given.hand(side).grip
        _follow(entity, grip)
        if (Hidden in entity) == grip.valid:
            entity.visible = grip.valid


def _follow(entity: Entity, pose: Pose) -> None:
    transform = entity[Transform]
    if pose.valid and (transform.position != pose.position or transform.rotation != pose.rotation):
        transform.position, transform.rotation = pose.position, pose.rotation
