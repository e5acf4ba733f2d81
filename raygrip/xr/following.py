"""Things that follow the user or one another without being their children."""

from __future__ import annotations

from collections.abc import Callable, Sized

import numpy as np

from raygrip.ecs import Entity, World
from raygrip.scene import Quat, Transform, Vec3
from raygrip.scene.space import move_to, space_of
from raygrip.scene.table import TransformTable
from raygrip.scene.transform import frame_above
from raygrip.scene.user_space import UserSpace

LONGEST_CHAIN = 32
"""Of followers that follow followers. It also ends the chase of those that follow each other."""


class Followers:
    """The resource that brings every kind of follower to its place, in whatever order they hang together."""

    def __init__(self, world: World) -> None:
        self._user, self._table = world.resource(UserSpace), TransformTable.of(world)
        self._kinds: list[tuple[Sized, Callable[[], None]]] = []
        self._settled_in = self._user.now()
        self._stillness: object = None
        self._tethers = world.query(Entity, Tether, Transform)
        self.add(self._tethers, self._pull_tethers)

    def add(self, followers: Sized, move: Callable[[], None]) -> None:
        """`move` is called while there are any. It must not write to one that is in its place."""
        self._kinds.append((followers, move))

    def settle(self) -> None:
        self._settled_in, self._stillness = self._user.now(), None
        if moves := [move for followers, move in self._kinds if len(followers)]:
            for _ in range(LONGEST_CHAIN):
                before = self._table.stillness()
                for move in moves:
                    move()
                if self._table.stillness() is before:
                    break

    def catch_up(self) -> None:
        """Settle them if the user was moved."""
        if self._user.now() != self._settled_in:
            self.settle()

    def note_end_of_frame(self) -> None:
        """What was moved since they settled, such as a ray, has no followers."""
        self._stillness = self._table.stillness()

    def settle_for_drawing(self) -> None:
        """A program's own loop runs between the frame's systems and its picture, and may move anything."""
        if self._table.stillness() is not self._stillness:
            self.settle()

    def _pull_tethers(self) -> None:
        for entity, tether, _ in self._tethers:
            tether.pull(entity)


class Tether:
    """The component of an entity that goes along with the user from now on. Others may still move it."""

    def __init__(self, entity: Entity, lasts: Callable[[], bool] = lambda: True) -> None:
        self._user, self._lasts = entity.world.resource(UserSpace), lasts
        self._note(entity)

    def pull(self, entity: Entity) -> None:
        user, above = self._user.now(), space_of(entity.parent)
        if not self._lasts():
            entity.remove(Tether)
        elif entity.parent is not self._parent:
            self._note(entity)
        elif not (above.inverse() @ user).is_near(self._above.inverse() @ self._was):
            transform, step = entity[Transform], user @ self._was.inverse()
            position = Vec3(*(self._matrix @ (*transform.position, 1))[:3].tolist())
            move_to(entity, step.to_world(position), step.rotation(self._above.rotation(transform.rotation)))
            if abs((growth := step.size * self._above.size / above.size) - 1) > 1e-12:
                transform.scale *= (growth, abs(growth), abs(growth))
            self._note(entity)

    def _note(self, entity: Entity) -> None:
        frame = frame_above(entity)
        self._parent, self._above, self._was = entity.parent, space_of(entity.parent), self._user.now()
        self._matrix = frame.matrix if frame else np.eye(4)


def put_by_user(entity: Entity, position: Vec3, rotation: Quat, scale: float) -> None:
    """Give an entity that has no parent this place in tracking space, and let it go along while it shows."""
    space = entity.world.resource(UserSpace).tracking()
    size = Vec3(space.size, abs(space.size), abs(space.size)) * scale
    entity.insert(
        Transform(space.to_world(position), space.rotation(rotation), size),
        Tether(entity, lambda: entity.visible),
    )
