"""Grabbables that something else moves, such as a simulation."""

from __future__ import annotations

from raygrip.ecs import Entity
from raygrip.scene import Quat, Transform, Vec3
from raygrip.scene.space import in_parent

from .carrying import Carrying
from .grab import Guided
from .handles import Guide, check_only_handle


class Pulled(Guide):
    """A component for an entity that can be grabbed, but that your own simulation moves.

    The hand does not move the entity. Read `goal` in each frame, and pull the entity towards it.

    ```python
    crate = app.spawn(rg.Mesh.box(0.2), rg.interaction.Pulled())
    if goal := crate[rg.interaction.Pulled].goal:
        print(goal.position, goal.rotation)
    ```
    """

    def __init__(self) -> None:
        self._goal: Transform | None = None
        self._entity: Entity | None = None

    @property
    def goal(self) -> Transform | None:
        """The `Transform` that the hand would give the entity, or `None` while it is not held."""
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
