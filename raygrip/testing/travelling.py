"""The Driver's actions that turn the user, walk them and pull the world."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager

from raygrip._base import checks
from raygrip.interaction import Access
from raygrip.interaction.hold import Grip
from raygrip.interaction.pointing.hand_pointer import HandPointer
from raygrip.interaction.travel.pinch_stick import TRAVEL
from raygrip.interaction.travel.purposes import presses_nothing
from raygrip.interaction.travel.rig import LEVEL, UP, Rig
from raygrip.interaction.travel.surroundings import Surroundings
from raygrip.picking import Pointer, PointerButton, Ray
from raygrip.scene import Quat, Transform, Vec3, VecLike
from raygrip.scene.vectors import as_vec3
from raygrip.xr import Side
from raygrip.xr.input import SIDES

from .body import VirtualHand
from .naming import describe
from .targets import DriverError, Target
from .teleporting import Teleporting

ARRIVED = 0.005
PATIENCE = 1.5
"""A walk that comes no nearer for this many seconds has failed."""
HOLDS = Vec3(0.2, -0.4, -0.3), Vec3(0.3, -0.6, -0.1), Vec3(0.45, -0.2, 0), Vec3(0.2, 0.25, -0.1)
"""Where a right hand looks for empty space, from the head."""


class Travelling(Teleporting):
    __slots__ = ()

    def turn(self, angle_deg: float) -> None:
        """Turn left by this angle, in snap turns made with the main hand's stick or pinch."""
        angle_deg, snap_deg = checks.number(angle_deg, "angle_deg"), self.app.feel.snap_turn_deg
        side = self.app.world.resource(Access).main_hand
        self._locomotion("snap_turn", *["pinch_sticks"] * self._hand(side).bare)
        turns = round(abs(angle_deg) / snap_deg) if snap_deg else 0
        if not math.isclose(turns * snap_deg, abs(angle_deg)):
            raise DriverError(f"Snap turns are of {snap_deg:g}°, so they cannot make {angle_deg:g}°.")
        transform = self.app.origin.entity[Transform]
        with self._hands_free([side]):
            middle = self._take_stick(side)
            for _ in range(turns):
                before = transform.rotation
                for x in (-math.copysign(1, angle_deg), 0):
                    self._push(side, middle, self._heading() * (x, 0, 0))
                    self.step(2)
                if transform.rotation == before:
                    raise DriverError(
                        f"The user did not turn. The {side} stick was in use for something else."
                    )

    def walk(self, to: Target | VecLike, *, nth: int | None = None, timeout: float = 0.0) -> None:
        """Walk straight to a target or a world point, by stick or pinch, until the head is above it."""
        access, feel = self.app.world.resource(Access), self.app.feel
        side = next(side for side in SIDES if (side == access.main_hand) == access.one_handed)
        if (
            self._locomotion("smooth_move", *["pinch_sticks"] * self._hand(side).bare).teleport
            and access.one_handed
        ):
            raise DriverError(
                "With Access.one_handed, the one stick walks only if Locomotion.teleport is off."
            )
        to = self._find(to, nth, timeout) if isinstance(to, Target) else to
        goal, rig = self._place_of(to), self.app.world.resource(Rig)
        braking = feel.move_speed * max(0.05, 4 / self._device.rate_hz)
        with self._hands_free([side]):
            if access.one_handed:  # whose stick turns the user if it is pushed sideways
                self.head.rotation = Quat.from_euler(yaw_deg=-(rig.to_local(goal()) - rig.head).azimuth_deg)
            middle, nearest, since = self._take_stick(side), math.inf, 0.0
            while (way := (rig.to_local(goal()) - rig.head) * LEVEL).length > ARRIVED:
                least = feel.stick_off + 0.01 if nearest == math.inf else 0.0  # to set a pinch going
                if way.length < nearest - ARRIVED / 2:
                    nearest, since = way.length, self.app.input.time
                elif self.app.input.time - since > PATIENCE:
                    raise DriverError(f"The user stopped {way.length:.2f} m from {goal()}, {_why(rig, way)}.")
                push = feel.stick_dead_zone + (1 - feel.stick_dead_zone) * way.length / max(
                    braking, way.length
                )
                self._push(side, middle, way.normalized() * max(push, least))
                self.step()
        self.wait(0.5)  # for the eyes to follow the last step

    def grab_world(
        self, move: VecLike = (0, 0, 0), *, factor: float = 1.0, yaw_deg: float = 0.0, seconds: float = 0.5
    ) -> None:
        """Squeeze empty space, move the hands, spread them by this factor, turn them to the left, and let go.

        The world goes with the hands, so the user does the opposite. `move` is in tracking space.
        """
        offset, frames = as_vec3(move, "move"), self._frames_in(seconds)
        factor, yaw_deg = checks.positive(factor, "factor"), checks.number(yaw_deg, "yaw_deg")
        access, transform = self.app.world.resource(Access), self.app.origin.entity[Transform]
        sides = [access.main_hand] if access.one_handed else list(SIDES)
        limits, hands = self._locomotion("grab_world").scale_limits, [self._hand(side) for side in sides]
        if access.one_handed and (yaw_deg or (factor != 1 and hands[0].bare)):
            raise DriverError("One hand cannot turn the world, and it resizes it only by a stick.")
        with self._hands_free(sides, PointerButton.SQUEEZE):
            size = abs(transform.scale.y) / factor
            self._squeeze_nothing(sides)
            starts = [
                (hand, self._fist_of(side), hand.rotation) for side, hand in zip(sides, hands, strict=True)
            ]
            middle = starts[0][1].lerp(starts[-1][1], 0.5)
            arms = [rotation.inverse() * (hand.position - fist) for hand, fist, rotation in starts]
            for share in (number / frames for number in range(1, frames + 1)):
                turn = Quat.from_euler(yaw_deg=yaw_deg * share)
                for (hand, fist, rotation), arm in zip(starts, arms, strict=True):
                    hand.rotation = turn * rotation
                    place = middle + offset * share + turn * (fist - middle) * factor**share
                    hand.position = place + hand.rotation * arm
                self.step()
            if access.one_handed and factor != 1:
                self._grow_by_stick(hands[0], math.log(factor))
            for squeeze in (0.0, 1.0) if access.grab_toggles else ():
                hands[0].squeeze = squeeze
                self.step()
        if not math.isclose(abs(transform.scale.y), size, rel_tol=1e-3):
            raise DriverError(
                f"The user's scale stopped at {abs(transform.scale.y):g}, not {size:g}. "
                f"Locomotion.scale_limits are {limits}, and hands can come only so near together."
            )

    @contextmanager
    def _hands_free(self, sides: list[Side], button: PointerButton = PointerButton.SELECT) -> Iterator[None]:
        """Hold them where the button would press nothing. Afterwards they, and the head, are as they were."""
        for side in sides:
            self._check_fit(side, free=True)
        hands, facing = [self._hand(side) for side in sides], self.head.rotation
        poses = [(hand, hand.position, hand.rotation) for hand in hands]
        try:
            for side in sides:
                self._find_space(side, button)
            yield
        finally:
            for hand in hands:
                hand.trigger, hand.squeeze, hand.stick = 0, 0, (0, 0)
            self.head.rotation = facing
        self.step()  # they open before they go back, or that would move the user again
        for hand, position, rotation in poses:
            hand.position, hand.rotation = position, rotation
        self.step()

    def _find_space(self, side: Side, button: PointerButton) -> None:
        hand, pointer = self._hand(side), self._pointer(side)
        for offset in HOLDS:
            reach = self._heading() * (offset * (1 if side == "right" else -1, 1, 1))
            hand.position, hand.rotation, hand.stick = self.head.position + reach, Quat.looking(reach), (0, 0)
            self.wait(0.1)
            if isinstance(pointer[Pointer].probe, Ray) and presses_nothing(pointer, button):
                return
        raise DriverError(f"The {side} hand is busy, or finds no empty space to point at.")

    def _heading(self) -> Quat:
        return Quat.from_euler(yaw_deg=self.app.world.resource(Rig).heading_deg)

    def _take_stick(self, side: Side) -> Vec3:
        """Returns where the hand is while its stick is at rest."""
        hand = self._hand(side)
        hand.trigger = float(hand.bare)
        self.step(2)
        return hand.position

    def _push(self, side: Side, middle: Vec3, way: Vec3) -> None:
        """By up to one unit, in tracking space."""
        if (hand := self._hand(side)).bare:
            hand.position = middle + way * TRAVEL
        else:
            x, _, z = (max(-1.0, min(1.0, axis)) for axis in self._heading().inverse() * way)
            hand.stick = x, -z

    def _squeeze_nothing(self, sides: list[Side]) -> None:
        for side in sides:
            self._hand(side).squeeze = 1
        self.step(2)
        for side in sides:
            if grip := self._pointer(side).get(Grip):
                raise DriverError(f"The {side} hand took {describe(grip.hold.entity)} instead of the world.")
            if self._pointer(side)[HandPointer].steering:
                raise DriverError(f"The {side} hand's squeeze steers a Clutch, so it cannot grab the world.")

    def _fist_of(self, side: Side) -> Vec3:
        return self._pointer(side)[HandPointer].reading.grip.position

    def _grow_by_stick(self, hand: VirtualHand, amount: float) -> None:
        frames, dead_zone = self._frames_in(abs(amount)), self.app.feel.stick_dead_zone
        push = dead_zone + (1 - dead_zone) * min(1.0, abs(amount) * self._device.rate_hz / frames)
        hand.stick = math.copysign(push, amount), 0
        self.step(frames)
        hand.stick = 0, 0


def _why(rig: Rig, way: Vec3) -> str:
    around, ahead = Surroundings(rig), way.normalized() * 0.4
    for start in (rig.head, rig.head.lerp(rig.feet, 0.4), rig.feet + UP * 0.25):
        if touch := around.sweep(start, start + ahead, 0.15):
            return f"at {describe(touch.entity)}"
    return "at a drop, or because the stick was in use for something else"
