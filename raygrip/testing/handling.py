"""The Driver's actions that move things."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from numbers import Real

from raygrip._base import checks
from raygrip.ecs import Entity
from raygrip.interaction import Access, Grabbable, Held, Joystick
from raygrip.interaction.grab import grabbable_of
from raygrip.interaction.handles import Handle, has_reached, limits_of, move_as
from raygrip.interaction.hold import Grip
from raygrip.interaction.joystick import stroke_to
from raygrip.interaction.pointing.gaze import is_on_something
from raygrip.interaction.pointing.hand_gestures import PUSH_GAIN, shoulder_of
from raygrip.picking import Hit
from raygrip.scene import GlobalTransform, Quat, QuatLike, Transform, Vec3, VecLike
from raygrip.scene.space import heading_deg, space_of
from raygrip.scene.transform import frame_above
from raygrip.scene.vectors import as_quat
from raygrip.ui import ValueControl
from raygrip.ui.engine.node import WidgetNode
from raygrip.xr import Side
from raygrip.xr.input import SIDES

from .aiming import line_of_sight
from .naming import describe
from .pointing import SETTLE_SECONDS, Pointing
from .targets import DriverError, Target, aim_points, center_of

BARE_CORRECTION = 0.7
"""The share of what is left to go that a bare hand tries to make up in a frame."""


class Handling(Pointing):
    __slots__ = ()

    def drag(
        self,
        target: Target | VecLike,
        to: Target | VecLike | float,
        side: Side = "right",
        *,
        seconds: float = 0.4,
        nth: int | None = None,
        timeout: float = 0.0,
    ) -> None:
        """Press a target or a world point, sweep the ray to another one, come to rest, and release.

        For a `Slider`, `Slide`, `Hinge` or `Dial`, `to` may also be the value to bring it to.
        """
        if not isinstance(target, Target):
            if isinstance(to, Real | float):
                raise TypeError(f"A drag from a point goes to a target or a point, not to the value {to}.")
            self._sweep(self._hand(side), self._aim_at_point(target, side), self._point_of(to), seconds)
            return
        where = self._keep(to)
        entity, hand = self._ready(target, side, nth=nth, timeout=timeout), self._hand(side)
        handle = next((part for part in entity.components if isinstance(part, Handle)), None)
        if handle and isinstance(to, Real | float):
            self._work(entity, handle, float(to), side, seconds)
            return
        end = self._to_tracking(self._end_of_drag(entity, where()))
        self._sweep(hand, self._aim_at(entity, side)(), self._to_world(end), seconds)

    def gaze(
        self,
        target: Target,
        to: Target | VecLike | float | None = None,
        side: Side = "right",
        *,
        nth: int | None = None,
        timeout: float = 0.0,
    ) -> None:
        """Look at the target, and pinch or pull the trigger. With `to`, turn the head to there in between.

        It needs `Access.gaze`, and a hand that points at nothing.
        """
        where = None if to is None else self._keep(to)
        entity, hand = self._ready(target, side, nth=nth, timeout=timeout), self._hand(side)
        if not self.app.world.resource(Access).gaze:
            raise DriverError("The gaze is no pointer. Set app.world.resource(Access).gaze = True.")
        start = self._to_tracking(line_of_sight(self.app, entity, [self.head.position])[1].point)
        end = start if where is None else self._to_tracking(self._end_of_drag(entity, where()))
        self.head.point_at(self._to_world(start))
        self.step(2)
        if is_on_something(self._pointer(side)):
            raise DriverError(f"The {side} hand points at something itself, and would press that. Lower it.")
        self._sweep(hand, self._to_world(start), self._to_world(end), 0 if to is None else 0.4, self.head)

    def show_palm(self, side: Side = "left") -> None:
        """Raise a hand before the chest, with its palm to the face, as for an `OnPalm` menu."""
        hand, outwards = self._hand(side), 1 if side == "right" else -1
        heading = Quat.from_euler(yaw_deg=heading_deg(self.head.rotation))
        hand.position = self.head.position + heading * (0.08 * outwards, -0.3, -0.35)
        facing = Quat.looking(hand.position - self.head.position)
        palm_down = Quat() if hand.bare else Quat.from_euler(roll_deg=90 * outwards)
        hand.rotation = facing * Quat.from_euler(roll_deg=180) * Quat.from_euler(pitch_deg=-90) * palm_down
        self.step()

    def tilt(
        self,
        target: Target,
        to: tuple[float, float],
        side: Side = "right",
        *,
        seconds: float = 0.3,
        nth: int | None = None,
        timeout: float = 0.0,
    ) -> None:
        """Grab a `Joystick` and tilt it to (x, y). The hand holds it there until `drop`."""
        entity, hand, pointer = (
            self._find(target, nth, timeout),
            self._hand(side),
            self._pointer(side),
        )
        if Joystick not in entity:
            raise DriverError(f"{describe(entity)} has no Joystick. Other handles are moved by drag().")
        if not (Held in entity and entity[Held].pointer is pointer):
            self._take_by_its_end(self._ready(entity, side), side)
        value, above, frames = Joystick(value=to).value, frame_above(entity), self._frames_in(seconds)
        grip = pointer[Grip]
        for left in range(frames, 0, -1):
            if grip.hold.ended:
                raise DriverError(f"The hand lost {describe(entity)} on the way.")
            held = grip.frame_in(entity.parent)[0]
            ends = held, held + stroke_to(entity[Joystick], grip, held, value)
            start, end = (self._to_tracking(above.to_world(point) if above else point) for point in ends)
            hand.position += (end - start) / left
            self.step()
        if math.dist(entity[Joystick].value, value) > 0.02:
            raise DriverError(f"{describe(entity)} stopped at {entity[Joystick].value}.")

    def grab(
        self, target: Target, side: Side = "right", *, nth: int | None = None, timeout: float = 0.0
    ) -> None:
        """Point at the target and squeeze. The hand holds it until `drop`."""
        entity = self._ready(target, side, nth=nth, timeout=timeout)
        self._aim_at(entity, side)
        self.wait(SETTLE_SECONDS)  # or the ray's last approach would turn what it takes
        self._squeeze(entity, side)

    def carry(
        self,
        to: Target | VecLike,
        side: Side = "right",
        *,
        rotation: QuatLike | None = None,
        seconds: float = 0.5,
    ) -> None:
        """Move the hand so that the middle of what it holds comes to a target or a world point.

        With `rotation`, the hand first turns the thing to that rotation in the world. A thing that is hinged
        or blocked may stop short. The action fails if the hand loses hold of it.
        """
        hand, to_local = self._hand(side), self.app.origin.entity[GlobalTransform].to_local
        held, goal, frames = self._held_by(side), to_local(self._point_of(to)), self._frames_in(seconds)
        name = describe(held)
        self._check_fit(side, free=False)
        if rotation is not None:
            frame_turn, wanted = self._tracking().turn, as_quat(rotation, "rotation")
            hand.rotation = (
                frame_turn.inverse() * wanted * space_of(held).turn.inverse() * frame_turn * hand.rotation
            )
            self.wait(SETTLE_SECONDS)

        def step() -> None:
            self.step()
            if not (held.alive and Held in held and self._pointer(side) in held[Held].pointers):
                raise DriverError(f"The {side} hand lost hold of {name} on the way.")

        start, by_ray = to_local(center_of(held)), hand.bare and not self._pointer(side)[Grip].near
        for frame in range(1, frames * (3 if by_ray else 1) + 1):
            if by_ray:  # its ray swings about the shoulder and its reach pushes, so it corrects by eye
                way = start.lerp(goal, min(1, frame / frames)) - to_local(center_of(held))
                hand.position += self._bare_stride(side, way) * BARE_CORRECTION
            else:
                hand.position += (goal - start) / frames
            step()
        self.wait(SETTLE_SECONDS)  # so that a drop is no throw

    def drop(self, side: Side = "right") -> None:
        """Let go of what the hand holds."""
        self._held_by(side)
        hand = self._hand(side)
        for hand.squeeze in (0.0, 1.0, 0.0) if self.app.world.resource(Access).grab_toggles else (0.0,):
            self.step()

    def stretch(
        self,
        target: Target,
        factor: float = 1.0,
        *,
        yaw_deg: float = 0.0,
        seconds: float = 0.5,
        nth: int | None = None,
        timeout: float = 0.0,
    ) -> None:
        """Scale the target by `factor` and turn it left by `yaw_deg` with both hands, and let go."""
        factor, yaw_deg = checks.positive(factor, "factor"), checks.number(yaw_deg, "yaw_deg")
        entity, _ = (self._ready(target, side, nth=nth, timeout=timeout) for side in SIDES)
        frames = self._frames_in(seconds)
        for side, outwards in zip(SIDES, (-1, 1), strict=True):
            across = self._tracking().direction(self.head.rotation * (-outwards, 0, 0))
            points = sorted(aim_points(entity), key=across.dot)
            # At the thing, so that it makes no difference whether the hands count or the ends of their rays.
            _, hit = line_of_sight(self.app, entity, [self.head.position], points)
            self._hand(side).position = self._beside(hit)
            self._squeeze(entity, side)
        if len(self._held_by("right")[Held].pointers) < 2:
            self.drop()
            self.left.squeeze = 0
            raise DriverError(
                f"{describe(entity)} takes one hand at a time. Give it Grabbable(two_handed=True)."
            )
        grabbable = self._held_by("right").get(Grabbable)
        if factor != 1 and not (grabbable and grabbable.scale_limits):
            for side in SIDES:
                self.drop(side)
            raise DriverError(f"{describe(entity)} cannot be resized. Give its Grabbable scale_limits.")
        middle = self.left.position.lerp(self.right.position, 0.5)
        starts = [(hand, hand.position - middle, hand.rotation) for hand in (self.left, self.right)]
        for number in range(1, frames + 1):
            turn = Quat.from_euler(yaw_deg=yaw_deg * number / frames)
            for hand, offset, rotation in starts:
                hand.position = middle + turn * offset * factor ** (number / frames)
                hand.rotation = turn * rotation
            self.step()
        self.wait(SETTLE_SECONDS)
        for side in SIDES:
            self.drop(side)

    def _work(self, entity: Entity, handle: Handle, value: float, side: Side, seconds: float) -> None:
        """Take a handle from close by, and move the hand as if it were fixed to it."""
        checks.number(value, f"The value for {describe(entity)}", *limits_of(handle))
        hand, frames = self._hand(side), self._frames_in(seconds)
        tracking, rest = self.app.origin.entity[GlobalTransform], (hand.position, hand.rotation)
        self._take_by_its_end(entity, side)
        held, pose = self._pointer(side)[Grip].frame()[0], entity[Transform].copy()
        above, turn = frame_above(entity), (self._tracking().inverse() @ space_of(entity.parent)).turn
        arm = pose.rotation.inverse() * ((above.to_local(held) if above else held) - pose.position)
        wrist = (turn * pose.rotation).inverse() * hand.rotation
        reach = hand.rotation.inverse() * (tracking.to_local(held) - hand.position)
        stride = (value - handle.value) / frames
        for _ in range(frames):
            move_as(handle, pose, stride)
            point = pose.position + pose.rotation * arm
            place = tracking.to_local(above.to_world(point) if above else point)
            hand.rotation = turn * pose.rotation * wrist
            hand.position = place - hand.rotation * reach
            self.step()
        self.wait(SETTLE_SECONDS)
        self.drop(side)
        hand.position, hand.rotation = rest
        self.step()
        if not has_reached(handle, value):
            raise DriverError(f"{describe(entity)} stopped at {handle.value:g}. It may need both hands.")

    def _bare_stride(self, side: Side, way: Vec3) -> Vec3:
        """What a bare hand must move by, to move what is on its ray by this much."""
        pointer = self._pointer(side)
        ray, distance = pointer[Transform], pointer[Grip].distance / self.app.origin.size
        along = ray.rotation.forward * way.dot(ray.rotation.forward)
        arm = ray.position.distance(shoulder_of(side, self.head.position, ray.position))
        return along / (1 + PUSH_GAIN * distance) + (way - along) * (arm / (arm + distance))

    def _take_by_its_end(self, entity: Entity, side: Side) -> None:
        """Far from its origin, as a hinge cannot be turned by its axle."""
        points = sorted(aim_points(entity), key=entity[GlobalTransform].position.distance, reverse=True)
        self._hand(side).position = self._beside(
            line_of_sight(self.app, entity, [self.head.position], points)[1]
        )
        self._squeeze(entity, side)

    def _keep(self, to: Target | VecLike | float) -> Callable[[], Target | VecLike | float]:
        """A world point is taken as it is now, and goes along with the vehicle that the user rides in."""
        vehicle = frame_above(self.app.origin.entity)
        if vehicle is None or isinstance(to, Target | Real | float):
            return lambda: to
        return partial(vehicle.to_world, vehicle.to_local(self._point_of(to)))

    def _end_of_drag(self, entity: Entity, to: Target | VecLike | float) -> Vec3:
        return _point_for_value(entity, float(to)) if isinstance(to, Real | float) else self._point_of(to)

    def _beside(self, hit: Hit) -> Vec3:
        return self._to_tracking(hit.point + hit.normal * (0.01 * self.app.origin.size))

    def _squeeze(self, entity: Entity, side: Side) -> None:
        if not any(grabbable_of(part) for part in (entity, *entity.descendants())):
            raise DriverError(f"{describe(entity)} cannot be grabbed. Give it, or an ancestor, Grabbable().")
        self.step()
        self._hand(side).squeeze = 1
        self.step()
        held = self._held_by(side)
        if held not in entity.lineage() and entity not in held.lineage():
            raise DriverError(f"The {side} hand took {describe(held)} instead of {describe(entity)}.")

    def _held_by(self, side: Side) -> Entity:
        self._hand(side)
        for entity, held in self.app.world.query(Entity, Held):
            if self._pointer(side) in held.pointers:
                return entity
        raise DriverError(f"The {side} hand holds nothing.")


def _point_for_value(entity: Entity, value: float) -> Vec3:
    node = entity.get(WidgetNode)
    control = node.widget if node else None
    pixels = type(control).point_for_value(control, value) if isinstance(control, ValueControl) else None
    if node is None or pixels is None:
        raise TypeError(
            f"{describe(entity)} is no Slider or handle, so `to` must be a target or a point, not {value:g}."
        )
    shape, rect = node.mounted().shape(), node.scrolled_rect()
    return shape.to_world(rect.x + pixels[0], rect.y + pixels[1]) if shape else center_of(entity)
