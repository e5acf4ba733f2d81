"""What stands between a hand's motion and a robot's: the jump guard, the limits and the gripper's catch."""

from __future__ import annotations

import inspect
import math
from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple

from raygrip._base import checks
from raygrip.scene import Quat, Transform, Vec3
from raygrip.scene.vectors import as_vec3
from raygrip.xr import Pose

from .clutch_command import ClutchCommand
from .pointing.readings import Kind

BRISK_SPEED, BRISK_TURN_DEG = 2.0, 500.0
"""A second. A hand's earlier motion excuses no more than this, or one small jump would excuse a large one."""
FASTEST_SPEED, FASTEST_TURN_DEG = 10.0, 2500.0
"""A second. No hand is faster, so what goes beyond these adds up to a jump, over however many frames."""
CATCH = 0.02
"""A trigger this near to the gripper's value has met it, as a worn one never reaches its ends."""
STRAIGHT_SECONDS = 0.3
"""An opening fist often straightens its index first, which must not open the gripper."""


class OptionalLimit:
    """An attribute that is a positive number, or None for no limit."""

    def __init__(self, default: float | None = None) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, owner: object, kind: type | None = None) -> float | None:
        return self._default if owner is None else vars(owner).get(self._name, self._default)

    def __set__(self, owner: object, value: float | None) -> None:
        vars(owner)[self._name] = (
            None if value is None else checks.positive(value, f"A clutch's {self._name}")
        )


def as_bounds(bounds: Any) -> tuple[Vec3, Vec3]:
    try:
        low, high = bounds
    except (TypeError, ValueError):
        raise TypeError(f"A clutch's bounds must be two corners (low, high), not {bounds!r}.") from None
    low, high = as_vec3(low, "The low corner of bounds"), as_vec3(high, "The high corner of bounds")
    if any(a > b for a, b in zip(low, high, strict=True)):
        raise ValueError(f"The low corner of bounds, {low}, is above the high one, {high}, on some axis.")
    return low, high


def as_answer(answer: object) -> bool:
    """It refuses what is true by mistake, as that would leave a robot enabled for ever."""
    is_pending = hasattr(answer, "is_set") or callable(answer) or inspect.isawaitable(answer)
    if is_pending or isinstance(answer, Sequence) or (isinstance(answer, Real) and math.isnan(answer)):
        raise TypeError(
            f"A clutch's enabled must be True or False, or a function that returns one, not {answer!r}. "
            "For an event, pass its is_set."
        )
    return bool(answer)


def angle_deg(turn: Quat) -> float:
    return math.degrees(turn.to_rotation_vector().length)


class HandSample(NamedTuple):
    """A steering hand in one frame, with how fast it came there."""

    pose: Pose
    time: float
    kind: Kind
    speed: float = 0.0
    turn_speed_deg: float = 0.0
    excess: float = 0.0
    """How much further it has lately gone than the fastest hand could have."""
    excess_deg: float = 0.0

    def after(
        self, last: HandSample, max_jump: float | None, max_jump_deg: float | None
    ) -> HandSample | None:
        """None if it went further than its earlier speed explains, by more than these."""
        seconds = max(self.time - last.time, 1e-9)
        step = self.pose.position.distance(last.pose.position)
        turn = angle_deg(self.pose.rotation * last.pose.rotation.inverse())
        excess = max(0.0, last.excess + step - FASTEST_SPEED * seconds)
        excess_deg = max(0.0, last.excess_deg + turn - FASTEST_TURN_DEG * seconds)
        is_steady = (  # which is false for NaN
            max(step - last.speed * seconds, excess) <= (max_jump or math.inf)
            and max(turn - last.turn_speed_deg * seconds, excess_deg) <= (max_jump_deg or math.inf)
        )
        speeds = min(step / seconds, BRISK_SPEED), min(turn / seconds, BRISK_TURN_DEG)
        return HandSample(self.pose, self.time, self.kind, *speeds, excess, excess_deg) if is_steady else None


class Governor:
    """Holds one engagement's motion back. What the speed limits withhold is made up in later frames."""

    def __init__(self) -> None:
        self._step, self._turn = Vec3(), Quat()

    def yield_to_others(self, place: Transform, last: ClutchCommand) -> None:
        """Where something else has put the entity is the new goal, and nothing is owed beyond it."""
        if place.position != last.position:
            self._step = Vec3()
        if place.rotation != last.rotation:
            self._turn = Quat()

    def limit_step(
        self, place: Transform, start: Vec3, reach: float | None, bounds: tuple[Vec3, Vec3] | None
    ) -> None:
        goal = place.position + self._step
        if bounds is not None:
            # The box is widened to hold the start, so that a goal outside it is not snapped in.
            axes = zip(goal, start, *bounds, strict=True)
            goal = Vec3(*(min(max(to, min(low, at)), max(high, at)) for to, at, low, high in axes))
        distance = goal.distance(start)
        place.position = (
            start.lerp(goal, reach / distance) if reach is not None and distance > reach else goal
        )
        self._step = goal - place.position

    def limit_turn(self, place: Transform, start: Quat, reach_deg: float | None) -> None:
        goal = place.rotation * self._turn
        angle = angle_deg(goal * start.inverse())
        if reach_deg is not None and angle > reach_deg:
            place.rotation = start.slerp(goal, reach_deg / angle)
            self._turn = place.rotation.inverse() * goal
        elif self._turn != Quat():
            place.rotation, self._turn = goal, Quat()


class BareTrigger:
    """The index finger of a fist, which is pulled once it has pointed and curled again."""

    def __init__(self) -> None:
        self._curled_at = -math.inf

    def pull(self, curled: bool, time: float) -> float:
        if curled:
            self._curled_at = time
        return float(time - self._curled_at < STRAIGHT_SECONDS)


class GripperCatch:
    """Hands the gripper to the trigger once that has met its value, so that engaging drops nothing."""

    def __init__(self, pull: float) -> None:
        self._pull, self._caught = pull, False

    def follow(self, gripper: float, pull: float) -> float:
        (low, high), self._pull = sorted((self._pull, pull)), pull
        self._caught = self._caught or low - CATCH <= gripper <= high + CATCH
        return pull if self._caught else gripper
