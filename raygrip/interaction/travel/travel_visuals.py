"""What shows while the user is moved smoothly: the vignette, and the holds of a pinch and of two fists."""

from __future__ import annotations

import functools
import math

import numpy as np

from raygrip.ecs import Entity, World
from raygrip.picking import Intangible
from raygrip.scene import Material, Mesh, Quat, Transform, Vec3
from raygrip.scene.material import Overlay
from raygrip.xr import Origin, Side

from ..visuals import IDLE, VisualPart, tinted_lathe
from .pinch_stick import TRAVEL, PinchStick
from .rig import UP
from .sticks import Roles
from .teleport_visuals import OPEN

WIDE_OPEN_DEG = 75.0
CLOSING, OPENING = 0.15, 0.5
"""Seconds. It opens slowly, so that it does not flicker with every pause."""
FULL_SPEED = 0.5
"""At this many metres a second it is as narrow as it gets."""
_SHADE = Material("black", unlit=True, double_sided=True)


class Vignette:
    """A ball around the head, with a soft hole ahead. It is so large that both eyes see that alike."""

    def __init__(self, world: World) -> None:
        self._world, self._mesh = world, _blinkers()
        self._entity: Entity | None = None
        self._share = 0.0

    def update(self, speed: float, seconds: float, clear_deg: float) -> None:
        before, wanted = self._share, min(1.0, speed / FULL_SPEED)
        self._share = max(before - seconds / OPENING, min(wanted, before + seconds / CLOSING))
        if self._entity is not None and not (self._share and self._entity.alive):
            self._entity.despawn()
            self._entity = None
        if not self._share:
            return
        if self._entity is None:
            parts = (
                self._mesh,
                _SHADE,
                Transform(rotation=Quat.from_euler(pitch_deg=-90)),
                Intangible(),
                Overlay(),
            )
            self._entity = self._world.spawn(
                *parts, name="vignette", parent=self._world.resource(Origin).head
            )
        clear_deg = max(1.0, min(clear_deg, WIDE_OPEN_DEG))
        width = math.tan(math.radians(clear_deg + (WIDE_OPEN_DEG - clear_deg) * (1 - self._share) ** 2))
        if self._entity[Transform].scale.x != width:
            self._entity[Transform].scale = width, 1, width


class PinchCue:
    """A ring where the fingers met, arrows for the ways that it can be pushed, and a knob."""

    def __init__(self, world: World, side: Side) -> None:
        ring, arrows, knob = _pinch_meshes()
        self._parts = [VisualPart(world, ring, f"{side} pinch stick"), VisualPart(world, knob)]
        self._parts += [VisualPart(world, arrows) for _ in range(2)]
        self._shown = False

    def update(self, pinch: PinchStick, role: Roles) -> None:
        base, was_shown, self._shown = pinch.base, self._shown, pinch.base is not None
        if base is None:
            for part in self._parts if was_shown else ():
                part.hide()
            return
        (ring, knob, across, along), (x, y) = self._parts, pinch.axes
        material, push = OPEN if pinch.used else IDLE, Vec3(x, 0, -y if role.walks else 0) * TRAVEL
        ring.place(material, base.position, UP, (1, 1, 1))
        knob.place(OPEN, base.to_world(push), UP, (1, 1, 1))
        across.place(material, base.position, base.turn * (1, 0, 0), (1, 1, 1))
        if role.walks:
            along.place(material, base.position, base.turn.forward, (1, 1, 1))


class GrabCue:
    """A thread between the fists that hold the world, with a bead at the point that it turns about."""

    def __init__(self, world: World) -> None:
        self._thread = VisualPart(world, _thread(), "world grab")
        self._bead = VisualPart(world, _pinch_meshes()[2])

    def update(self, hands: list[Vec3]) -> None:
        if hands:
            self._bead.place(OPEN, hands[0].lerp(hands[-1], 0.5), UP, (1, 1, 1))
        else:
            self._bead.hide()
        if hands and (line := hands[-1] - hands[0]).length:
            self._thread.place(OPEN, hands[0], line, (1, line.length, 1))
        else:
            self._thread.hide()


@functools.cache
def _blinkers() -> Mesh:
    """Clear for 45° around +Y. Squeezing it from the sides narrows that."""
    shares = np.linspace(0, 1, 13)
    rings = [*zip(45 + 20 * shares, shares**2 * (3 - 2 * shares), strict=True), (90, 1), (135, 1), (180, 1)]
    angles = [(math.radians(angle_deg), alpha) for angle_deg, alpha in rings]
    return tinted_lathe(
        [(10 * math.sin(angle), 10 * math.cos(angle), 1, alpha) for angle, alpha in angles], 48
    )


@functools.cache
def _pinch_meshes() -> tuple[Mesh, Mesh, Mesh]:
    tip, foot = TRAVEL + 0.022, TRAVEL + 0.004
    cone = [(0.0, tip, 1.0, 1.0), (0.009, foot, 0.8, 1.0), (0.0, foot, 0.6, 1.0)]
    arrows = tinted_lathe([*cone, *((radius, -y, shade, 1) for radius, y, shade, _ in cone[::-1])], 16)
    return Mesh.torus(TRAVEL, 0.0015), arrows, Mesh.sphere(0.008, subdivisions=2)


@functools.cache
def _thread() -> Mesh:
    """One unit long, along Y. It fades into the hands."""
    return tinted_lathe([(0.0015, y, 1, alpha) for y, alpha in ((1, 0), (0.8, 0.9), (0.2, 0.9), (0, 0))], 8)
