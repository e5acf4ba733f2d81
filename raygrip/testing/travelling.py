"""The Driver's actions that move the user."""

from __future__ import annotations

from raygrip.ecs import Entity
from raygrip.interaction import Access, Locomotion, Teleportable
from raygrip.interaction.teleport import landing_of, throw_arc
from raygrip.scene import GlobalTransform, Quat, Vec3, VecLike
from raygrip.ui import Widget

from .handling import Handling
from .targets import DriverError, Target, describe

LANDING_ERROR = 0.05
STEP_HEIGHT = 0.3
"""A landing that is further above or below the point asked for is on another floor."""


class Travelling(Handling):
    __slots__ = ()

    def teleport(self, to: Target | VecLike) -> None:
        """Aim the main hand's arc at a place on a `Teleportable` surface, let the stick go, and arrive."""
        world, feel, goal = self.app.world, self.app.feel, self._point_of(to)
        if not ((locomotion := world.get_resource(Locomotion)) and locomotion.teleport):
            raise DriverError("The app has no teleporting. Add it with app.world.add_plugin(Locomotion()).")
        side = world.resource(Access).main_hand
        hand, frame = self._hand(side), self.app.origin.entity[GlobalTransform]
        self._check_fit(side, free=False)
        if hand.bare:
            raise DriverError("A bare hand has no stick. It teleports by a pinch on the floor: use click().")
        target = self.find(to) if isinstance(to, str | Entity | Widget) else None
        hand.rotation = frame.rotation.inverse() * self._arc_to(frame.to_world(hand.position), goal, target)
        for hand.stick in ((0, 0), (0, 1), (0, 1), (0, 0)):
            self.step()
        self.wait(2 * feel.teleport_fade + 0.05)
        miss = _level_distance(self.app.origin.head[GlobalTransform].position, goal)
        if miss > 2 * LANDING_ERROR:
            raise DriverError(
                f"The user is still {miss:.2f} m from {goal}. The stick was in use for something else."
            )

    def _arc_to(self, start: Vec3, goal: Vec3, target: Entity | None) -> Quat:
        """The lowest aim whose arc lands on the goal, in world space."""
        world, yaw_deg, wanted = self.app.world, -(goal - start).azimuth_deg, _level_distance(start, goal)
        low, high = -90.0, 45.0
        for _ in range(16):
            pitch_deg = (low + high) / 2
            rotation = Quat.from_euler(yaw_deg=yaw_deg, pitch_deg=pitch_deg)
            path, hit = throw_arc(world, start, rotation.forward)
            end = hit.point if hit else path[-1]
            low, high = (pitch_deg, high) if _level_distance(start, end) < wanted else (low, pitch_deg)
        landing = landing_of(hit) if hit else None
        if hit and landing is not None and _level_distance(landing, goal) <= LANDING_ERROR:
            # An entity's middle is not at its floor's height, and one that is no floor only marks a place.
            if target is None:
                arrives = abs(landing.y - goal.y) <= STEP_HEIGHT
            else:
                arrives = Teleportable not in target or target in hit.entity.lineage()
            if arrives:
                return rotation
            raise DriverError(
                f"{goal} cannot be reached: the arc lands on {describe(hit.entity)} instead, at {landing}."
            )
        if hit and landing is None:
            raise DriverError(
                f"{goal} cannot be reached: the arc hits {describe(hit.entity)}, which is no place to stand."
            )
        raise DriverError(
            f"{goal} is out of reach, or has no Teleportable surface. The nearest arc ends at {end}."
        )


def _level_distance(a: Vec3, b: Vec3) -> float:
    return ((a - b) * (1, 0, 1)).length
