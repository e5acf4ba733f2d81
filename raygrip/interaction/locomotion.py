"""Moving the user about. Only the origin moves, so `Input` never changes."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import takewhile

from raygrip._base import checks
from raygrip.ecs import Entity, Event, On, PreUpdate, Time, World, WorldError, chain
from raygrip.feel import Feel
from raygrip.picking import PICKING, Click, Hit, HoverMap, Pointer, Pressed, Ray
from raygrip.scene import GlobalTransform, Quat, Transform, Vec3, VecLike
from raygrip.scene.space import heading_deg
from raygrip.scene.vectors import as_vec3
from raygrip.ui import Feedback
from raygrip.ui.engine.node import WidgetNode
from raygrip.xr import Input, Origin, Side
from raygrip.xr.input import SIDES

from .access import Access
from .grab import Grabbable, Guided, Held
from .hand_pointer import HandPointer
from .hold import Grip
from .pointers import Pointers, drive_pointers
from .reach import answers_select
from .readings import beyond_dead_zone
from .teleport import Teleportable, arch, landing_of, throw_arc
from .teleport_visuals import TeleportVisuals

SHORTEST_HOP = 0.6
"""A pinch at the floor nearer than this comes from a hand that hangs at the user's side."""


@dataclass(frozen=True)
class Teleported(Event):
    """The user now stands at `position`, in world space."""

    position: Vec3


class Locomotion:
    """A plugin, and then a resource: `app.world.add_plugin(Locomotion())`. Its switches can be changed."""

    def __init__(self, *, teleport: bool = True, snap_turn: bool = True, smooth_move: bool = False) -> None:
        self.teleport = teleport
        self.snap_turn = snap_turn
        self.smooth_move = smooth_move
        self._built: World | None = None
        self._aiming: Side | None = None
        self._landing: Vec3 | None = None
        self._rested = dict.fromkeys(SIDES, False)
        self._going_to: Vec3 | None = None
        self._darkness = self._lift = 0.0
        self._awaited_eye_height: float | None = None

    def build(self, world: World) -> None:
        """Called by `World.add_plugin`."""
        if self._built is not None:
            raise WorldError("This Locomotion is in another world already. Make one for each app.")
        self._built, self._visuals = world, TeleportVisuals(world)
        world.insert_resource(self)
        world.observe(self._go_where_clicked)
        world.add_systems(
            PreUpdate,
            chain(self._raise_eyes, self._read_sticks, self._fade).before(drive_pointers).before(PICKING),
        )

    def teleport_to(self, position: VecLike, *, fade: bool = True) -> None:
        """Put the user's head above this point, and their floor at its height."""
        point, world = as_vec3(position, "position"), self._world
        self._going_to = point if fade and world.resource(Feel).teleport_fade else None
        if self._going_to is None:
            self._let_go_of_handles()
            origin, head = (frame.position for frame in self._frames())
            self._shift(Vec3(point.x - head.x, point.y + self._lift - origin.y, point.z - head.z))
            world.trigger(Teleported(point))

    def turn(self, angle_deg: float) -> None:
        """Turn the user to the left, about their head."""
        turn = Quat.from_euler(yaw_deg=checks.number(angle_deg, "angle_deg"))
        self._let_go_of_handles()
        origin, head = self._frames()
        position = head.position + turn * (origin.position - head.position)
        self._world.resource(Origin).entity[Transform].set_world_pose(position, turn * origin.rotation)

    def stand_at(self, position: VecLike = (0, 0, 0), *, yaw_deg: float = 0.0) -> None:
        """Put the user at this point at once, facing -Z turned to the left by `yaw_deg`."""
        point, facing = as_vec3(position, "position"), checks.number(yaw_deg, "yaw_deg")
        self.turn(facing - heading_deg(self._frames()[1].rotation))
        self.teleport_to(point, fade=False)

    def set_eye_height(self, height: float | None) -> None:
        """Raise a seated user, so that their eyes are now this far above the floor. `None` undoes it.

        While the head is not tracked, as before the first frame, its height is measured as soon as it is.
        """
        origin, head = (frame.position for frame in self._frames())
        lift = 0.0 if height is None else checks.positive(height, "An eye height") - (head.y - origin.y)
        self._let_go_of_handles()
        self._shift(Vec3(0, lift - self._lift, 0))
        self._lift = lift
        self._awaited_eye_height = None if self._world.resource(Input).head.valid else height

    @property
    def _world(self) -> World:
        if self._built is None:
            raise WorldError(
                "This Locomotion is in no world. Pass it to app.world.add_plugin() first. A world keeps only "
                "the first that it is given, which is app.world.resource(Locomotion)."
            )
        return self._built

    def _frames(self) -> tuple[GlobalTransform, GlobalTransform]:
        origin = self._world.resource(Origin)
        return origin.entity[GlobalTransform], origin.head[GlobalTransform]

    def _shift(self, offset: Vec3) -> None:
        origin = self._frames()[0]
        transform = self._world.resource(Origin).entity[Transform]
        transform.set_world_pose(origin.position + offset, origin.rotation)

    def _let_go_of_handles(self) -> None:
        """They cannot come along, and the jump would slam them against a stop."""
        for entity, _, _ in self._world.query(Entity, Held, Guided):
            entity.remove(Held)

    def _raise_eyes(self, world: World) -> None:
        if self._awaited_eye_height is not None and world.resource(Input).head.valid:
            self.set_eye_height(self._awaited_eye_height)

    def _read_sticks(self, world: World) -> None:
        given, feel, access = world.resource(Input), world.resource(Feel), world.resource(Access)
        path: list[Vec3] = []
        for side in SIDES:
            pointer, hand = world.resource(Pointers).hand(side), given.hand(side)
            main, (x, y) = side == access.main_hand, hand.stick
            usable = given.focused and hand.aim.valid and pointer[HandPointer].kind == "controller"
            at_rest = math.hypot(x, y) < feel.stick_off
            if self._aiming == side:
                if usable and main and self.teleport and not at_rest:
                    path = self._aim(pointer, *world.resource(Origin).to_world(hand.aim))
                    continue
                if usable and at_rest and self.teleport and self._landing is not None:
                    self.teleport_to(self._landing)
                self._aiming = self._landing = None
                pointer[HandPointer].suspended = False
            if not usable or _has_other_use(pointer, walking=self._rested[side] and not (main or at_rest)):
                self._rested[side] = False
                continue
            self._rested[side] |= at_rest
            if not self._rested[side]:
                continue
            if main and self.snap_turn and abs(x) >= max(feel.stick_on, abs(y)) and x:
                self._rested[side] = False
                self.turn(math.copysign(feel.snap_turn_deg, -x))
            elif main and self.teleport and y >= feel.stick_on and self._aiming is None:
                self._rested[side], self._aiming, pointer[HandPointer].suspended = False, side, True
                path = self._aim(pointer, *world.resource(Origin).to_world(hand.aim))
            elif self.smooth_move and main == access.one_handed and not (main and self.teleport):
                self._walk(0.0 if main and self.snap_turn else x, y)
        if self._aiming is None:
            self._visuals.show_aim(*self._pressed_floor())
        else:
            self._visuals.show_aim(path, self._landing)

    def _aim(self, pointer: Entity, position: Vec3, rotation: Quat) -> list[Vec3]:
        world = self._world
        path, hit = throw_arc(world, position, rotation.forward)
        before, self._landing = self._landing, landing_of(hit) if hit else None
        if before is None and self._landing is not None:
            world.trigger(Feedback(pointer, "hover"))
        return path

    def _walk(self, x: float, y: float) -> None:
        feel = self._world.resource(Feel)
        if speed := beyond_dead_zone(min(1.0, math.hypot(x, y)), feel) * feel.move_speed:
            heading = Quat.from_euler(yaw_deg=heading_deg(self._frames()[1].rotation))
            self._shift(
                heading * Vec3(x, 0, -y).normalized() * (speed * self._world.resource(Time).real_delta)
            )

    def _fade(self, world: World) -> None:
        if self._going_to is None and not self._darkness:
            return
        seconds = world.resource(Feel).teleport_fade
        step = world.resource(Time).real_delta / seconds if seconds else 1.0
        self._darkness = max(0.0, min(1.0, self._darkness + (-step if self._going_to is None else step)))
        if self._going_to is not None and self._darkness == 1:
            self.teleport_to(self._going_to, fade=False)
        self._visuals.darken(self._darkness)

    def _go_where_clicked(self, on: On[Click]) -> None:
        if on.entity is on.original and (landing := self._chosen_by(on.event.pointer, on.event.hit)):
            self.teleport_to(landing)

    def _pressed_floor(self) -> tuple[list[Vec3], Vec3 | None]:
        for pointer, source in self._world.query(Entity, HandPointer):
            for entity, hit in self._world.resource(HoverMap).get(pointer, {}).items() if source.busy else ():
                pressed = Pressed in entity and pointer in entity[Pressed].selecting
                if pressed and (landing := self._chosen_by(pointer, hit)):
                    start = pointer[GlobalTransform].position - (0, 0 if source.side else 0.5, 0)
                    return arch(start, landing), landing
        return [], None

    def _chosen_by(self, pointer: Entity, hit: Hit) -> Vec3 | None:
        """What has no stick teleports by a click on the floor."""
        source = pointer.get(HandPointer)
        if not (self.teleport and source and source.kind != "controller"):
            return None
        if not isinstance(pointer[Pointer].probe, Ray) or _is_operable(hit.entity):
            return None
        landing = landing_of(hit)
        if landing and source.kind == "bare":
            hop = (landing - self._frames()[1].position) * (1, 0, 1)
            return landing if hop.length >= SHORTEST_HOP else None
        return landing


def _is_operable(entity: Entity) -> bool:
    """Whether it is a thing of its own that only stands on a marked floor, as that floor's child."""
    parts = takewhile(lambda part: Teleportable not in part, entity.lineage())
    return any(WidgetNode in part or Grabbable in part or answers_select(part) for part in parts)


def _has_other_use(pointer: Entity, walking: bool) -> bool:
    """A stick pushes what its hand holds, and scrolls the panel that it points at. A walk passes those."""
    if Grip in pointer:
        return True
    hovered = pointer.world.resource(HoverMap).get(pointer, ())
    return pointer[HandPointer].busy or (not walking and any(WidgetNode in entity for entity in hovered))
