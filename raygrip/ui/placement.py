"""Components that keep a panel, or any other entity, where the user can see it."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

from raygrip._base import checks
from raygrip.ecs import Component, Entity, Time, World
from raygrip.ecs.mistakes import explain
from raygrip.picking import Pressed
from raygrip.scene import GlobalTransform, Quat, Transform, Vec3
from raygrip.scene.space import Space, heading_deg, space_of
from raygrip.scene.user_space import UserSpace
from raygrip.xr import Origin, Side
from raygrip.xr.following import Tether
from raygrip.xr.input import SIDES

CATCH_UP = 0.25
"""The time constant with which a follower glides to its place."""


@dataclass(frozen=True)
class FaceUser(Component):
    """A component that turns an entity's +Z axis towards the user's head.

    With `upright=True`, the entity only rotates about the user's vertical axis.
    """

    upright: bool = True
    requires = (Transform,)


@dataclass
class FollowHead(Component):
    """A component that keeps an entity `distance` metres in front of the user.

    The entity stays still until the user turns more than `slack_deg` away or walks off, and then glides after
    them. It does not glide while it is pressed. `height` is in metres above the eyes. When the user is
    teleported, carried or scaled, the entity goes with them.
    """

    distance: float = 1.2
    height: float = field(default=-0.1, kw_only=True)
    slack_deg: float = field(default=25.0, kw_only=True)
    requires = (Transform,)

    def __post_init__(self) -> None:
        checks.positive(self.distance, "distance")
        checks.number(self.height, "height")
        checks.number(self.slack_deg, "slack_deg", 0, 180)
        self._gliding = self._started = self._in_use = False

    def for_entity(self, entity: Entity) -> FollowHead:
        return replace(self) if self._in_use else self

    def on_insert(self, entity: Entity) -> None:
        self._in_use = True

    def _follow(self, entity: Entity, space: Space, head: Vec3, heading: Vec3, seconds: float) -> None:
        """The head and the heading are in tracking space, which `space` takes to the world."""
        if _Fitted in entity and (tether := entity.get(Tether)):
            tether.pull(entity)
        else:
            _fit_to_user(entity, space)
            entity.insert(Tether(entity, lambda: FollowHead in entity))
        entity[_Fitted].size = space.size / space_of(entity.parent).size
        wanted = heading * self.distance + (0, self.height, 0)
        current = space.to_local(entity[GlobalTransform].position) - head
        level = current * (1, 0, 1)
        strayed = (
            abs(level.length - self.distance) > 0.3 * self.distance or abs(current.y - self.height) > 0.25
        )
        self._gliding |= strayed or heading.angle_deg(level) > self.slack_deg
        if not self._started or not level.length:
            offset = wanted
        elif self._gliding and Pressed not in entity:
            # Around the user, not through them.
            share = 1 - math.exp(-seconds / CATCH_UP)
            turn = (heading.azimuth_deg - level.azimuth_deg + 180) % 360 - 180
            reach = level.length + (self.distance - level.length) * share
            offset = Vec3.from_angles(azimuth_deg=level.azimuth_deg + turn * share) * reach
            offset += (0, current.y + (self.height - current.y) * share, 0)
        else:
            return
        self._started, self._gliding = True, offset.distance(wanted) > 0.01
        entity[Transform].set_world_pose(space.to_world(head + offset), space.rotation(Quat.looking(offset)))


@dataclass
class _Fitted:
    """It stays on a former follower, which is to look as large as before when it follows again."""

    size: float = 1.0
    """The user's, in the parent's units, when the entity last followed them."""


def _fit_to_user(entity: Entity, space: Space) -> None:
    if fitted := entity.get(_Fitted):
        growth = space.size / space_of(entity.parent).size / fitted.size
        entity[Transform].scale *= (growth, abs(growth), abs(growth))
    else:
        entity.insert(_Fitted())
        growth = abs(space.size) / entity.world.resource(UserSpace).unit_at(entity)
        entity[Transform].scale *= (
            -growth if space.size < 0 < space_of(entity.parent).size else growth,
            growth,
            growth,
        )


@dataclass(frozen=True)
class OnWrist(Component):
    """A component that attaches an entity to the "left" or "right" wrist.

    The entity becomes a child of the hand, and is hidden while the hand is not tracked.
    """

    side: Side = "left"
    requires = (Transform,)

    def __post_init__(self) -> None:
        checks.one_of(self.side, SIDES, "side")

    def on_insert(self, entity: Entity) -> None:
        # The grip pose leans back by about 60 degrees from where the hand points.
        level, transform = Quat.from_euler(pitch_deg=-60), entity[Transform]
        transform.position = level * (0, 0.11, 0.05)
        transform.rotation = level * Quat.from_euler(pitch_deg=-40)
        entity.parent = entity.world.resource(Origin).hand(self.side)


def follow_head(world: World) -> None:
    if len(followers := world.query(Entity, FollowHead, Transform)):
        head, seconds = world.resource(Origin).head[Transform], world.resource(Time).real_delta
        heading, space = (
            Quat.from_euler(yaw_deg=heading_deg(head.rotation)).forward,
            world.resource(UserSpace).tracking(),
        )
        for entity, follower, _ in followers:
            follower._follow(entity, space, head.position, heading, seconds)


explain(FaceUser, FollowHead, exact=True)
