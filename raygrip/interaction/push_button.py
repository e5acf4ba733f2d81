"""Meshes that a tip can press, and buttons that travel."""

from __future__ import annotations

from dataclasses import dataclass

from raygrip._base import checks
from raygrip.ecs import Component, Entity, Time, World
from raygrip.ecs.mistakes import explain
from raygrip.picking import Compound, Hovered, Pressed
from raygrip.picking.components import is_disabled
from raygrip.scene import Transform, Vec3, VecLike
from raygrip.scene.transform import frame_above
from raygrip.scene.user_space import UserSpace
from raygrip.scene.vectors import as_direction

SPRING_TIME = 0.06
"""How long a button takes for its whole travel, where no finger is on it."""


@dataclass(frozen=True, slots=True)
class Pokeable(Component):
    """A component that lets a fingertip or controller tip press the entity's meshes.

    Panels do not need it.
    """

    requires = (Transform,)


class PushButton(Component):
    """A component for a physical button, which sinks by up to `travel` metres along the local `direction`.

    It receives `Press` and `Click` events from rays and from pokes. A poke presses it only from the front.

    ```python
    bell = app.spawn(rg.Mesh.box((0.06, 0.06, 0.02)), rg.PushButton(0.01))
    bell.observe(lambda on: print("ring"), rg.Click)
    ```
    """

    requires = (Transform, Pokeable, Compound)

    def __init__(self, travel: float = 0.01, *, direction: VecLike = (0, 0, -1)) -> None:
        self.travel = checks.positive(travel, "A push button's travel")
        self.direction = as_direction(direction, "A push button's direction")
        self._sunk = 0.0
        self._shifted = 0.0  # the same in the parent's units, so that it comes back whatever that does
        self._touched: float | None = None

    @property
    def depth(self) -> float:
        """How far the button is pushed in, in metres."""
        return self._sunk

    def for_entity(self, entity: Entity) -> PushButton:
        return PushButton(self.travel, direction=self.direction)

    def on_discard(self, entity: Entity) -> None:
        if Transform in entity:
            self._sink_to(entity, 0.0)

    def _touch(self, depth: float) -> None:
        self._touched = max(self._touched or 0.0, min(depth, self.travel))

    def _move(self, entity: Entity, seconds: float) -> None:
        touched, self._touched = self._touched, None
        if touched is not None and Hovered in entity and not is_disabled(entity):
            self._sink_to(entity, touched)
        elif self._sunk or Pressed in entity:
            step = self.travel * seconds / SPRING_TIME
            down = Pressed in entity and entity[Pressed].selecting
            self._sink_to(entity, max(0.0, min(self.travel, self._sunk + (step if down else -step))))

    def _sink_to(self, entity: Entity, depth: float) -> None:
        if depth != self._sunk:
            transform, unit = (
                entity[Transform],
                self._inwards(entity).length / entity.world.resource(UserSpace).unit_at(entity),
            )
            shifted = depth / unit if unit > 1e-9 else 0.0
            transform.position += transform.rotation * self.direction * (shifted - self._shifted)
            self._sunk, self._shifted = depth, shifted
            entity.mark_changed(PushButton)

    def _inwards(self, entity: Entity) -> Vec3:
        """One of the parent's units along `direction`, in world space."""
        step, frame = entity[Transform].rotation * self.direction, frame_above(entity)
        return frame.to_world(step) - frame.position if frame else step


def move_push_buttons(world: World) -> None:
    seconds = world.resource(Time).real_delta
    for entity, button, _ in world.query(Entity, PushButton, Transform):
        button._move(entity, seconds)


explain(Pokeable, PushButton, exact=True)
