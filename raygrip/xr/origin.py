"""The user's place in the scene, and the systems by which it follows the input."""

from __future__ import annotations

from dataclasses import dataclass

from raygrip._base import checks
from raygrip.ecs import BuiltIn, Entity, First, Hidden, Stage, World, group
from raygrip.ecs.life import Closed, Draw
from raygrip.scene import GlobalTransform, Quat, Transform, Vec3
from raygrip.scene.space import WORLD, Space, heading_deg
from raygrip.scene.user_space import UserSpace

from .device import EYE_HEIGHT
from .events import changes
from .following import Followers
from .haptics import Haptics
from .input import SIDES, Input, Pose, Side
from .keyboard import Keyboard, share_clipboard
from .skeleton import grip_of


@dataclass(frozen=True)
class Origin:
    """The entities that represent the user, available as `app.origin`.

    ```python
    app.spawn(rg.Mesh.sphere(0.02), parent=app.origin.right)  # follows the right hand
    app.origin.entity[rg.Transform].position = (2, 0, 0)  # moves the user
    ```

    The poses in `Input` are in tracking space, which means relative to `entity`. Moving the user through the
    scene does not change them.
    """

    entity: Entity
    """The origin of tracking space, on the floor. Move this entity to move the user."""
    head: Entity
    """The entity that follows the headset."""
    left: Entity
    """The entity that follows the left hand's grip pose. It is hidden while the hand is not tracked."""
    right: Entity
    """The same for the right hand."""

    def hand(self, side: Side) -> Entity:
        """Return the entity of the "left" or "right" hand."""
        if side not in SIDES:
            checks.one_of(side, SIDES, "side")
        return self.left if side == "left" else self.right

    def to_world(self, pose: Pose) -> tuple[Vec3, Quat]:
        """Convert a pose of `Input` to a position and rotation in world space."""
        if (space := self.entity.world.resource(UserSpace).tracking()) is WORLD:
            return pose.position, pose.rotation
        return self.entity[GlobalTransform].to_world(pose.position), space.rotation(pose.rotation)

    @property
    def size(self) -> float:
        """The length of one of the user's metres in world units. Scale `entity` to change it."""
        return self.entity.world.resource(UserSpace).size


class XrPlugin:
    """`Input`, `Origin`, `Haptics` and `Keyboard`. Every `App` has it."""

    def build(self, world: World) -> None:
        root = world.spawn(Transform(), BuiltIn(), name="origin")
        head = world.spawn(Transform((0, EYE_HEIGHT, 0)), name="head", parent=root)
        left, right = (world.spawn(Transform(), name=f"{side} hand", parent=root) for side in SIDES)
        left.visible = right.visible = False
        for resource in (Origin(root, head, left, right), UserSpace(root), Input(), Haptics(), Keyboard()):
            world.insert_resource(resource)
        followers = world.insert_resource(Followers(world))
        world.add_systems(First, group(follow_input, Announcer().announce).in_set(Stage.INPUT))
        world.add_systems(Draw, followers.settle_for_drawing)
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
    head, user = origin.head[Transform], world.resource(UserSpace)
    if given.recentered and given.head.valid:  # the head has stayed, so its jump is that of tracking space
        jump = (
            _stance(given.head.position, given.head.rotation)
            @ _stance(head.position, head.rotation).inverse()
        )
        user.recentred = jump @ user.recentred
    _follow(origin.head, given.head)
    for side in SIDES:
        entity, hand = origin.hand(side), given.hand(side)
        grip = hand.grip if hand.grip.valid or hand.joints is None else grip_of(side, hand.joints)
        _follow(entity, grip)
        if (Hidden in entity) == grip.valid:
            entity.visible = grip.valid


def _stance(position: Vec3, rotation: Quat) -> Space:
    return Space(position, Quat.from_euler(yaw_deg=heading_deg(rotation)))


def _follow(entity: Entity, pose: Pose) -> None:
    transform = entity[Transform]
    if pose.valid and (transform.position != pose.position or transform.rotation != pose.rotation):
        transform.position, transform.rotation = pose.position, pose.rotation
