"""A user who acts at random."""

from __future__ import annotations

import random
from collections.abc import Iterator
from typing import TYPE_CHECKING

from raygrip.ecs import Entity, Without
from raygrip.interaction import Grabbable, Pokeable
from raygrip.picking import Intangible
from raygrip.scene import GlobalTransform, Mesh, PointCloud, Quat, Transform, Vec3
from raygrip.ui import Control
from raygrip.ui.engine.panel_state import PanelState
from raygrip.xr import Keystroke
from raygrip.xr.keyboard import KEYS

from .body import VirtualHand

if TYPE_CHECKING:
    from .stepping import Stepping

Frames = Iterator[None]

_KEYS = [key for key in KEYS if key not in ("undo", "redo")]  # which would change the run of every seed
_TEXT = "abc XYZ 019 .,-'\"<>=é世"


class Wanderer:
    """Each hand follows a script of its own, and a third one makes trouble. A fourth may move the user."""

    def __init__(self, user: Stepping, seed: int, faults: bool, travel: bool) -> None:
        self._user = user
        self._random = random.Random(seed)
        self._scripts = [self._hand(user.left), self._hand(user.right), self._mind(faults)]
        self._home = user.app.origin.entity[Transform].copy() if travel else None
        if self._home is not None:
            self._scripts.append(self._journey(self._home))

    def act(self) -> None:
        """Set the body for the next frame."""
        for script in self._scripts:
            next(script)

    def rest(self) -> None:
        self._user.focused = True
        if self._home is not None:
            self._user.app.origin.entity.insert(self._home)
        for hand in (self._user.left, self._user.right):
            hand.trigger = hand.squeeze = 0
            hand.stick, hand.tracked, hand.bare, hand.pointing = (0, 0), True, False, False
            hand.position = self._user.head.position + Vec3(
                0.22 if hand is self._user.right else -0.22, -0.65, 0
            )
            hand.rotation = Quat.from_euler(pitch_deg=-90)

    def _hand(self, hand: VirtualHand) -> Frames:
        chance = self._random
        while True:
            goal, head = self._goal(), self._user.head.position
            hand.bare = hand.bare != (chance.random() < 0.05)
            line = goal - head if goal.distance(head) > 0.01 else Vec3(0, 0, -1)
            if chance.random() < 0.35:  # up close, with the tip going in and out
                hand.pointing, hand.rotation = chance.random() < 0.7, Quat.looking(line)
                hand.tip = goal - line.normalized() * 0.12
                yield from self._glide(hand, line.normalized() * chance.uniform(0.05, 0.15), 0)
            else:
                hand.pointing, hand.position = False, head + self._jitter(0.25) + (0, -0.3, 0)
                hand.rotation = Quat.looking(goal - hand.position)
                yield from self._pause()
            use = chance.choice(("trigger", "trigger", "squeeze", "squeeze", "stick", "both", "nothing"))
            hand.trigger, hand.squeeze = float(use in ("trigger", "both")), float(use in ("squeeze", "both"))
            if use == "stick" or chance.random() < 0.1:
                hand.stick = chance.uniform(-1, 1), chance.uniform(-1, 1)
            yield from self._pause()
            if chance.random() < 0.6:
                yield from self._glide(hand, self._jitter(0.2), chance.uniform(0, 30))
            hand.trigger = hand.squeeze = 0
            hand.stick = 0, 0
            yield from self._pause()

    def _mind(self, faults: bool) -> Frames:
        user, chance = self._user, self._random
        while True:
            yield from (None for _ in range(chance.randint(20, 160)))
            deed = chance.randrange(7 if faults else 3)
            if deed == 0:
                user.head.rotation = Quat.from_euler(
                    yaw_deg=chance.uniform(-60, 60), pitch_deg=chance.uniform(-40, 20)
                )
            elif deed == 1:
                user._device.typed += [Keystroke(text=letter) for letter in chance.sample(_TEXT, 4)]
            elif deed == 2:
                user._device.typed.append(Keystroke(chance.choice(_KEYS), shift=chance.random() < 0.3))
            elif deed == 3:
                user._device.delay_ns += chance.randint(1, 600) * 1_000_000
            elif deed == 4:
                user._device.recenter()
            else:
                hand = chance.choice((user.left, user.right))
                hand.tracked, user.focused = deed != 5, deed != 6
                yield from (None for _ in range(chance.randint(1, 40)))
                hand.tracked = user.focused = True

    def _journey(self, home: Transform) -> Frames:
        """It keeps coming back to the start, where the things are."""
        user, chance = self._user, self._random
        while True:
            place, deed = user.app.origin.entity[Transform], chance.randrange(6)
            velocity = (home.position + self._jitter(1.5) * (1, 0.1, 1) - place.position) / 60
            turn = Quat.from_euler(yaw_deg=chance.uniform(-1, 1))
            if deed == 0:
                place.position += velocity * 60
                place.rotation = Quat.from_euler(yaw_deg=chance.uniform(-90, 90)) * home.rotation
            elif deed == 1:
                place.scale = home.scale * chance.choice((0.1, 0.5, 2, 10))
            elif deed == 2:
                place.position, place.rotation, place.scale = home.position, home.rotation, home.scale
            for _ in range(chance.randint(10, 120)):
                if deed in (3, 4):
                    place.position, place.rotation = place.position + velocity, turn * place.rotation
                    place.scale = place.scale.lerp(home.scale, 0.05 * (deed == 4))
                yield

    def _goal(self) -> Vec3:
        """In tracking space. Things that answer are chosen far more often than scenery."""
        world = self._user.app.world
        shown = (node.widget for panel in world.query(PanelState) for node in panel.shown)
        controls = [widget.entity for widget in shown if isinstance(widget, Control)]
        things = [entity for kind in (Grabbable, Pokeable) for entity, _ in world.query(Entity, kind)]
        scenery = [
            entity
            for kind in (Mesh, PointCloud)
            for entity, _ in world.query(Entity, kind, filters=[Without[Intangible]])
        ]
        pools = [pool for pool in (controls, controls, things, things, things, scenery) if pool]
        entity = self._random.choice(self._random.choice(pools)) if pools else None
        if entity is None or GlobalTransform not in entity:
            return self._jitter(2) + self._user.head.position
        place = self._user.app.origin.entity[GlobalTransform].to_local(entity[GlobalTransform].position)
        return place + self._jitter(0.01)

    def _glide(self, hand: VirtualHand, offset: Vec3, turn_deg: float) -> Frames:
        frames = self._random.randint(2, 30)
        turn = Quat.from_axis_angle(self._jitter(1), turn_deg / frames)
        for _ in range(frames):
            hand.position, hand.rotation = hand.position + offset / frames, turn * hand.rotation
            yield

    def _pause(self) -> Frames:
        return (None for _ in range(self._random.randint(1, 8)))

    def _jitter(self, size: float) -> Vec3:
        return Vec3(*(self._random.uniform(-size, size) for _ in range(3)))
