"""The Driver's teleport. It works in tracking space, as the user may be riding."""

from __future__ import annotations

import math
from collections.abc import Callable

from raygrip.ecs import Entity, On
from raygrip.interaction import Access, Locomotion, Teleportable, Teleported
from raygrip.interaction.pointing.hand_pointer import HandPointer
from raygrip.interaction.teleport import Verdict, judge_click, throw_arc
from raygrip.interaction.travel.rig import LEVEL, UP, Place, Rig, place_on
from raygrip.interaction.travel.surroundings import Surroundings
from raygrip.scene import Quat, Vec3, VecLike
from raygrip.xr import Side

from .handling import Handling
from .naming import describe
from .pointing import SETTLE_SECONDS
from .targets import DriverError, Target

LANDING_ERROR = 0.05
STEP_HEIGHT = 0.3
"""A landing that is further above or below the point asked for is on another floor."""

Shot = tuple[Vec3, Verdict]
"""Where an arc or a ray ends, and what comes of that."""


class Teleporting(Handling):
    __slots__ = ()

    def teleport(self, to: Target | VecLike, *, nth: int | None = None, timeout: float = 0.0) -> None:
        """Aim the main hand at a place on a `Teleportable` surface, let the stick or pinch go, and arrive."""
        self._locomotion("teleport")
        to = self._find(to, nth, timeout) if isinstance(to, Target) else to
        world, side = self.app.world, self.app.world.resource(Access).main_hand
        hand, rig, goal = self._hand(side), world.resource(Rig), self._place_of(to)
        self._check_fit(side, free=hand.bare)
        target = to if isinstance(to, Entity) else None
        misses: list[float] = []

        def note(on: On[Teleported]) -> None:
            misses.append(_level_distance(rig.to_local(on.event.position), rig.to_local(goal())))

        observer = world.observe(note)
        try:
            (self._pinch_at if hand.bare else self._throw_at)(side, goal, target)
            self.wait(2 * self.app.feel.teleport_fade + 0.05)
        finally:
            observer.remove()
        if not misses:
            control = "pinch" if hand.bare else "stick"
            raise DriverError(
                f"The user did not go to {goal()}. The {control} was in use for something else."
            )
        if misses[0] > 2 * LANDING_ERROR:
            raise DriverError(f"{goal()} passes the user too fast: they landed {misses[0]:.2f} m from it.")

    def _locomotion(self, *switches: str) -> Locomotion:
        locomotion = self.app.world.get_resource(Locomotion)
        off = ", ".join(f"{name}=True" for name in switches if not getattr(locomotion, name, False))
        if locomotion is None or off:
            raise DriverError(
                f"The app does not allow that. It needs app.world.add_plugin(Locomotion({off}))."
            )
        return locomotion

    def _place_of(self, to: Target | VecLike) -> Place:
        """A point goes along with the floor that it is on, or else with what the user rides in."""
        point, rig = self._point_of(to), self.app.world.resource(Rig)
        if isinstance(to, Entity):
            return place_on(to, point)
        local = rig.to_local(point)
        floor = Surroundings(rig).ray(local + UP * STEP_HEIGHT, local - UP * STEP_HEIGHT)
        return place_on(floor.entity if floor else rig.origin.parent, point)

    def _throw_at(self, side: Side, goal: Place, target: Entity | None) -> None:
        hand, rig = self._hand(side), self.app.world.resource(Rig)
        hand.stick, before = (0, 0), rig.to_local(goal())
        self.step()
        if Surroundings(rig).ray(rig.head, hand.position):  # a user would draw it back out of the wall
            hand.position = rig.head - UP * 0.3
        now = rig.to_local(goal())
        hand.rotation = self._arc_to(hand.position, now, target)
        # It rests for two frames, as a stick is not free until its ray has left the panel that it was on.
        for hand.stick in ((0, 0), (0, 0), (0, 1), (0, 1)):
            if now.distance(before) > 1e-6:  # it passes the user, who leads it by a frame
                hand.rotation = self._arc_to(hand.position, now * 2 - before, target)
            self.step()
            before, now = now, rig.to_local(goal())
        hand.stick = 0, 0
        self.step()

    def _arc_to(self, start: Vec3, goal: Vec3, target: Entity | None) -> Quat:
        """The lowest aim whose arc lands on the goal, or a lob for one that is above the hand."""
        rig, reach = self.app.world.resource(Rig), self.app.feel.teleport_range
        around, wanted = Surroundings(rig), _level_distance(start, goal)

        def aim(pitch_deg: float) -> Quat:
            return Quat.from_euler(yaw_deg=-(goal - start).azimuth_deg, pitch_deg=pitch_deg)

        def throw(rotation: Quat) -> Shot:
            path, verdict = throw_arc(around, start, rotation.forward)
            return path[-1], verdict

        def lob_at(point: Vec3) -> Quat:
            far, spare = _level_distance(start, point), reach * (reach - 2 * (point.y - start.y))
            return aim(math.degrees(math.atan2(reach + math.sqrt(max(0.0, spare - far * far)), far)))

        low, high = -90.0, 45.0
        for _ in range(16):
            pitch_deg = (low + high) / 2
            shot = throw(aim(pitch_deg))
            low, high = (pitch_deg, high) if _level_distance(start, shot[0]) < wanted else (low, pitch_deg)
        if not (problem := _problem(rig, "arc", shot, goal, target)):
            return aim(pitch_deg)
        if goal.y > start.y:
            lob = lob_at(_corrected(goal, lambda point: throw(lob_at(point))))
            if not _problem(rig, "arc", throw(lob), goal, target):
                return lob
        raise DriverError(problem)

    def _pinch_at(self, side: Side, goal: Place, target: Entity | None) -> None:
        hand, rig = self._hand(side), self.app.world.resource(Rig)
        frames = self._frames_in(SETTLE_SECONDS)
        for frame in range(frames + 2):
            hand.point_at(rig.to_world(self._ray_to(side, goal, target, check=frame == frames - 1)))
            hand.trigger = float(frame == frames)
            self.step()

    def _ray_to(self, side: Side, goal: Place, target: Entity | None, check: bool) -> Vec3:
        """The point to aim at. An entity's middle is not on its floor."""
        rig, start = self.app.world.resource(Rig), self._pointer(side)[HandPointer].reading.aim.position
        around, wanted = Surroundings(rig), rig.to_local(goal())

        def shoot(point: Vec3) -> Shot:
            end = start + (point - start).normalized() * self.app.feel.ray_length
            touch = around.ray(start, end, around.blocks)
            return (touch.point, judge_click(around, start, touch, bare=True)) if touch else (end, Verdict())

        point = _corrected(wanted, shoot) if target else wanted
        if check and (problem := _problem(rig, "ray", shoot(point), wanted, target)):
            raise DriverError(problem)
        return point


def _corrected(goal: Vec3, shoot: Callable[[Vec3], Shot]) -> Vec3:
    """The goal, at the height of the floor that a shot at it comes down on."""
    for _ in range(3):
        end, verdict = shoot(goal)
        goal = goal._replace(y=end.y) if verdict.entity else goal
    return goal


def _problem(rig: Rig, what: str, shot: Shot, goal: Vec3, target: Entity | None) -> str | None:
    (end, (entity, landing, refusal)), name = shot, rig.to_world(goal)
    if entity and not landing:
        return f"{name} cannot be reached: the {what} {refusal.format(describe(entity))}."
    if not (entity and landing) or _level_distance(place := rig.to_local(landing()), goal) > LANDING_ERROR:
        return (
            f"{name} is out of reach, or has no Teleportable surface. "
            f"The nearest {what} ends at {rig.to_world(end)}."
        )
    # An entity's middle is not at its floor's height, and one that is no floor only marks a place.
    if target is None:
        arrives = abs(place.y - goal.y) <= STEP_HEIGHT
    else:
        arrives = Teleportable not in target or target in entity.lineage()
    if arrives:
        return None
    return f"{name} cannot be reached: the {what} lands on {describe(entity)} instead, at {landing()}."


def _level_distance(a: Vec3, b: Vec3) -> float:
    return ((a - b) * LEVEL).length
