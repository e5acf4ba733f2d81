"""Grabbables that something else moves, such as a simulation."""

from __future__ import annotations

from raygrip.ecs import Entity
from raygrip.scene import Quat, Transform, Vec3
from raygrip.scene.space import in_parent

from .carrying import Carrying
from .grab import Guided
from .handles import Guide, check_only_handle


class Pulled(Guide):
    """A grabbable that the hand does not move. It only says where the hand wants it, for you to act on.

    crate = app.spawn(rg.Mesh.box(0.2), Pulled())
    if goal := crate[Pulled].goal:  # in each frame
        engine.pull_towards(goal.position, goal.rotation)
    """

    def __init__(self) -> None:
        self._goal: Transform | None = None
        self._entity: Entity | None = None

    @property
    def goal(self) -> Transform | None:
        """While it is held, the Transform that it would have if it were carried."""
        return self._goal

    def for_entity(self, entity: Entity) -> Pulled:
        check_only_handle(entity, type(self))
        return self if self._entity is None else Pulled()

    def on_insert(self, entity: Entity) -> None:
        self._entity = entity
        entity.insert(Guided(lambda: _Pulling(self, entity)))

    def on_discard(self, entity: Entity) -> None:
        entity.remove(Guided)
        self._entity = self._goal = None


class _Pulling(Carrying):
    def __init__(self, pulled: Pulled, entity: Entity) -> None:
        super().__init__(entity, takes_two=False, limits=None, grip=None)
        self._pulled, pulled._goal = pulled, entity[Transform].copy()

    def _move_to(self, position: Vec3, rotation: Quat) -> None:
        self._pulled._goal = Transform(
            *in_parent(self._entity, position, rotation), self._entity[Transform].scale
        )

    def finish(self, pointer: Entity, cancelled: bool) -> None:
        self._pulled._goal = None
