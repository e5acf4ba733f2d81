"""Steering something by a hand's motion, as in teleoperation."""

from __future__ import annotations

import copy
import logging
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from raygrip._base import checks
from raygrip.ecs import Component, Entity, Running, World
from raygrip.ecs.mistakes import explain
from raygrip.picking import PointerButton
from raygrip.picking.components import is_disabled
from raygrip.scene import GlobalTransform, Quat, Transform, Vec3, VecLike
from raygrip.scene.transform import frame_above
from raygrip.scene.user_space import UserSpace
from raygrip.scene.vectors import as_quat, as_vec3
from raygrip.xr import ButtonState, Haptics, Input, Pose, Side
from raygrip.xr.input import BUTTONS, SIDES

from .clutch_command import LONGEST_FRAME, ClutchCommand, ClutchReleased, Reason
from .clutch_limits import (
    BareTrigger,
    Governor,
    GripperCatch,
    HandSample,
    OptionalLimit,
    as_answer,
    as_bounds,
)
from .pointing.hand_pointer import HandPointer

Button = Literal["trigger", "squeeze", "primary", "secondary", "menu", "stick_click", "trackpad_click"]

MAX_JUMP, MAX_JUMP_DEG = 0.15, 45.0
BUZZ = 0.9, 0.2
"""Amplitude and seconds, well beyond those of any other feedback."""

_SHARED = {"trigger": PointerButton.SELECT, "squeeze": PointerButton.SQUEEZE}
_log = logging.getLogger("raygrip")


@dataclass
class _Engagement:
    hand: HandSample
    catch: GripperCatch
    governor: Governor = field(default_factory=Governor)
    finger: BareTrigger = field(default_factory=BareTrigger)


class Clutch(Component):
    """A component for teleoperation: while a button is held, the entity copies the motion of that hand.

    ```python
    clutch = rg.Clutch("right", max_speed=0.5, bounds=((-0.4, 0, -0.6), (0.4, 0.5, 0)))
    app.spawn(clutch, rg.Mesh.axes())
    if (command := clutch.command).live:  # in any thread
        print(command.position, command.rotation, command.gripper)
    ```

    The motion is relative, so the entity starts from wherever it is. `button` is "squeeze", "trigger",
    "primary", "secondary", "menu", "stick_click" or "trackpad_click". Every argument except `side` and
    `button` is also an attribute that you can set at any time.

    The clutch releases by itself if tracking or focus is lost, a pose jumps, a frame stalls or the clutch is
    disabled. It then vibrates the controller, triggers `ClutchReleased` and waits for a new press. It is not
    a safety system.
    """

    requires = (Transform,)

    max_speed = OptionalLimit()
    """How far the entity may move per second in its parent's space, or `None` for no limit."""
    max_turn_deg = OptionalLimit()
    """The entity's top turning speed in degrees per second, or `None`."""
    max_jump = OptionalLimit(MAX_JUMP)
    """The clutch releases if, in one frame, the hand moves this many metres more than its speed predicts."""
    max_jump_deg = OptionalLimit(MAX_JUMP_DEG)
    """The same limit for the hand's rotation, in degrees. `None` turns either check off."""

    # Defaults of the class, which a clutch from an older pickle falls back on.
    _bounds: tuple[Vec3, Vec3] | None = None
    _enabled: bool | Callable[[], object] = True
    _start_from: Callable[[], Sequence[Any] | None] | None = None
    _engagement: _Engagement | None = None
    _forced: Reason | None = None
    _command = ClutchCommand()
    _gripper = 0.0

    def __init__(
        self,
        side: Side = "right",
        *,
        button: Button = "squeeze",
        scale: float = 1.0,
        turn_scale: float = 1.0,
        max_speed: float | None = None,
        max_turn_deg: float | None = None,
        bounds: Sequence[VecLike] | None = None,
        max_jump: float | None = MAX_JUMP,
        max_jump_deg: float | None = MAX_JUMP_DEG,
        enabled: bool | Callable[[], object] = True,
        start_from: Callable[[], Sequence[Any] | None] | None = None,
    ) -> None:
        checks.one_of(side, SIDES, "side")
        checks.one_of(button, BUTTONS, "button")
        self._side, self._button = side, button
        self.scale, self.turn_scale = scale, turn_scale
        self.max_speed, self.max_turn_deg, self.bounds = max_speed, max_turn_deg, bounds
        self.max_jump, self.max_jump_deg = max_jump, max_jump_deg
        self.enabled, self.start_from = enabled, start_from
        self._entity: Entity | None = None

    @property
    def scale(self) -> float:
        """How many metres the entity moves in the world for each metre that the hand moves."""
        return self._scale

    @scale.setter
    def scale(self, scale: float) -> None:
        self._scale = checks.number(scale, "A clutch's scale", low=0)

    @property
    def turn_scale(self) -> float:
        """The factor on the hand's rotation. With 0, the entity does not turn."""
        return self._turn_scale

    @turn_scale.setter
    def turn_scale(self, scale: float) -> None:
        self._turn_scale = checks.number(scale, "A clutch's turn_scale", low=0)

    @property
    def bounds(self) -> tuple[Vec3, Vec3] | None:
        """The minimum and maximum corners of the workspace in the parent's space, or `None`."""
        return self._bounds

    @bounds.setter
    def bounds(self, bounds: Sequence[VecLike] | None) -> None:
        self._bounds = None if bounds is None else as_bounds(bounds)

    @property
    def enabled(self) -> bool:
        """Whether the clutch may engage. Assign a bool, or a function that returns one."""
        return as_answer(self._enabled() if callable(self._enabled) else self._enabled)

    @enabled.setter
    def enabled(self, enabled: bool | Callable[[], object]) -> None:
        if callable(enabled):
            checks.takes(enabled, "A clutch's enabled")
        self._enabled = enabled if callable(enabled) else as_answer(enabled)
        if self._enabled is False:  # now, as the next frame may be late, or find it enabled again
            self._let_go("disabled")

    @property
    def start_from(self) -> Callable[[], Sequence[Any] | None] | None:
        """A function that returns the robot's current pose. The entity is moved there at each press.

        The function returns (position, rotation) in the parent's space, or (position, rotation, gripper). If
        it returns `None`, the clutch does not engage.
        """
        return self._start_from

    @start_from.setter
    def start_from(self, function: Callable[[], Sequence[Any] | None] | None) -> None:
        if function is not None:
            checks.takes(function, "A clutch's start_from")
        self._start_from = function

    @property
    def engaged(self) -> bool:
        """Whether the entity is following the hand."""
        return self._engagement is not None

    @property
    def command(self) -> ClutchCommand:
        """The newest goal, which any thread may read. Read it once for each step of a control loop."""
        command = self._command
        # Checked here, as a release in another thread may cross a frame's new command.
        return replace(command, engaged=False) if command.engaged and not self.engaged else command

    def release(self) -> None:
        """Release the clutch until the button is pressed again. Any thread may call this."""
        self._let_go("program")

    def for_entity(self, entity: Entity) -> Clutch:
        if self._entity in (None, entity):
            return self
        twin = copy.copy(self)
        twin.on_discard(entity)
        return twin

    def on_insert(self, entity: Entity) -> None:
        self._entity = entity
        self._publish(entity)

    def on_discard(self, entity: Entity) -> None:
        self._entity = None
        self._let_go(None)
        self._forced = None

    def _let_go(self, reason: Reason | None) -> None:
        if self.engaged:
            self._engagement, self._forced = None, reason
            if self._entity is not None:
                self._entity.mark_changed(Clutch)

    def _publish(self, entity: Entity) -> None:
        place, running = entity[Transform], entity.world.get_resource(Running)
        now, replayed = time.perf_counter_ns(), running is not None and running.replaying
        self._command = ClutchCommand(
            place.position, place.rotation, self._gripper, now, self.engaged, replayed
        )

    def _state(self, given: Input, source: HandPointer, button: Button) -> ButtonState:
        if source.kind == "bare" and button in _SHARED:
            return source.reading.select if button == "trigger" else source.reading.squeeze
        state: ButtonState = getattr(given.hand(self._side), button)
        return state

    def _update(self, entity: Entity, given: Input, source: HandPointer) -> None:
        button = self._state(given, source, self._button)
        other: Button = "squeeze" if self._button == "trigger" else "trigger"
        pull = self._state(given, source, other).value
        now, engagement = HandSample(source.reading.grip, given.time, source.kind), self._engagement
        if now.kind == "bare" and self._button == "squeeze":  # the thumb of a fist would pass for a pinch
            pull = engagement.finger.pull(source.reading.select.held, now.time) if engagement else 0.0
        if engagement is None:
            pressed = button.pressed and not (self._button in _SHARED and source.uses(_SHARED[self._button]))
            if pressed and not self._fault(entity, given, now) and self._start(entity[Transform]):
                self._engagement = _Engagement(now, GripperCatch(pull))
                entity.mark_changed(Clutch)
        elif fault := self._fault(entity, given, now):
            self._let_go(fault)
        elif now.kind != engagement.hand.kind or button.cancelled:
            self._let_go("tracking")
        elif not button.held:
            self._let_go(None)
        elif now.time - engagement.hand.time > LONGEST_FRAME or self._has_lapsed(entity.world):
            self._let_go("stall")
        elif (moved := now.after(engagement.hand, self.max_jump, self.max_jump_deg)) is None:
            self._let_go("jump")
        else:
            self._follow(entity, engagement, moved)
            if not source.uses(_SHARED[other]):
                self._gripper = engagement.catch.follow(self._gripper, pull)

    def _fault(self, entity: Entity, given: Input, now: HandSample) -> Reason | None:
        own = given.hand(self._side).grip
        if not given.present:
            return "presence"
        if not given.focused:
            return "focus"
        if given.recentered:
            return "recenter"
        if not now.pose.valid or (own.valid and not own.tracked):
            return "tracking"
        return "disabled" if is_disabled(entity) or not self.enabled else None

    def _has_lapsed(self, world: World) -> bool:
        """A stall after the input was read shows in no frame time yet, but the robot has stopped for it."""
        if time.perf_counter_ns() - self._command.time_ns < LONGEST_FRAME * 1e9:
            return False
        return world.get_resource(Running) == Running(live=True, replaying=False)

    def _start(self, place: Transform) -> bool:
        if self._start_from is None:
            return True
        if (start := self._start_from()) is None:
            return False
        if not isinstance(start, Sequence) or len(start) not in (2, 3):
            raise TypeError(
                "A clutch's start_from must return (position, rotation), (position, rotation, gripper) "
                f"or None, not {start!r}."
            )
        pose = as_vec3(start[0], "start_from's position"), as_quat(start[1], "start_from's rotation")
        if len(start) == 3:
            self._gripper = checks.number(start[2], "start_from's gripper", 0, 1)
        place.position, place.rotation = pose
        return True

    def _follow(self, entity: Entity, engagement: _Engagement, now: HandSample) -> None:
        place, before, engagement.hand = entity[Transform], engagement.hand, now
        governor, last, seconds = engagement.governor, self._command, now.time - before.time
        governor.yield_to_others(place, last)
        self._move(entity, before.pose, now.pose)
        speed, turn = self.max_speed, self.max_turn_deg
        # From the last command, so that the limits also hold when something else has moved the entity.
        governor.limit_step(place, last.position, speed and speed * seconds, self._bounds)
        governor.limit_turn(place, last.rotation, turn and turn * seconds)

    def _move(self, entity: Entity, before: Pose, now: Pose) -> None:
        """By the step in tracking space, so that moving the user never moves the entity."""
        step, turn = now.position - before.position, now.rotation * before.rotation.inverse()
        user, place = entity.world.resource(UserSpace), entity[GlobalTransform]
        space, rotation = user.tracking(), place.rotation
        step = space.direction(step) * (self.scale * user.unit_at(entity))
        if above := frame_above(entity):  # as a difference, since a flattened parent gives no point back
            step = above.to_local(place.position + step) - above.to_local(place.position)
        if self.turn_scale and (axis := turn.to_rotation_vector()).length > 1e-12:
            rotation = (
                Quat.from_axis_angle(space.turn * axis, math.degrees(axis.length) * self.turn_scale)
                * rotation
            )
        own = entity[Transform]
        position = own.position + step
        own.set_world_pose(place.position, rotation)
        own.position = position


class Clutches:
    """Moves what has a clutch. A hand that steers has no ray, so that it presses nothing by accident."""

    def __init__(self, world: World, sources: dict[Side, HandPointer]) -> None:
        self._rows, self._sources = world.query(Entity, Clutch, Transform), sources
        self._explained = False

    def update(self, world: World) -> None:
        steering, given = set(), world.resource(Input)
        # A list, as the program's functions and observers may add and remove clutches.
        for entity, clutch, _ in list(self._rows) if len(self._rows) else ():
            if clutch._entity is not entity:
                continue
            source = self._sources[clutch._side]
            try:
                clutch._update(entity, given, source)
            except BaseException:
                clutch.release()
                raise
            if clutch._entity is entity:  # the program's functions may have removed it
                clutch._publish(entity)
            if (
                not (given.present or self._explained)
                and clutch._state(given, source, clutch._button).pressed
            ):
                self._explained = True
                _log.warning(
                    "raygrip: a Clutch does not engage while the headset is not worn. "
                    "To steer with it on a desk or around the neck, cover its proximity sensor."
                )
            if reason := clutch._forced:
                clutch._forced = None
                world.resource(Haptics).vibrate(clutch._side, *BUZZ)
                world.trigger(ClutchReleased(reason), entity)
            if clutch.engaged:
                steering.add(clutch._side)
        for side, source in self._sources.items():
            source.steering = side in steering


explain(Clutch, exact=True)
