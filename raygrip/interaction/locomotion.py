"""Moving the user about. Only the origin moves, so `Input` never changes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from raygrip._base import checks
from raygrip.ecs import Entity, Event, On, PostUpdate, PreUpdate, Stage, Time, World, WorldError, chain, group
from raygrip.feel import Feel
from raygrip.picking import PICKING, Click, HoverMap, Pointer, Pressed, Ray
from raygrip.scene import Quat, Transform, Vec3, VecLike
from raygrip.scene.space import heading_deg
from raygrip.scene.user_space import UserSpace
from raygrip.scene.vectors import as_vec3
from raygrip.ui import Feedback
from raygrip.xr import Input, Side
from raygrip.xr.input import SIDES

from .access import Access
from .gizmo.component import Role
from .grab import Guided, Held
from .pointers import Pointers, drive_pointers
from .pointing.hand_pointer import HandPointer
from .teleport import arch, judge_click, throw_arc
from .travel.purposes import is_operable
from .travel.rig import UP, Place, Rig, place_on
from .travel.sticks import Roles, Sticks, roles_of
from .travel.surroundings import Surroundings, Touch, is_carried
from .travel.teleport_visuals import TeleportVisuals
from .travel.travel_visuals import GrabCue, PinchCue, Vignette
from .travel.walking import Walker
from .travel.world_grab import WorldGrab


@dataclass(frozen=True)
class Teleported(Event):
    """The event triggered after a teleport. The user now stands at `position`, in world space."""

    position: Vec3


class Locomotion:
    """The plugin that lets the user teleport, turn and walk.

    Its options are attributes that can be changed at any time, and it is also available as a resource.
    Directions and lengths are relative to the user, even if the origin is tilted, mirrored or scaled.

    ```python
    app.world.add_plugin(rg.Locomotion(smooth_move=True))
    app.spawn(rg.Mesh.box((20, 0.1, 20)), rg.Transform((0, -0.05, 0)), rg.Teleportable())
    ```
    """

    def __init__(
        self,
        *,
        teleport: bool = True,
        snap_turn: bool = True,
        smooth_move: bool = False,
        collide: bool = False,
        vignette: bool = False,
        pinch_sticks: bool = False,
        grab_world: bool = False,
        scale_limits: tuple[float, float] = (0.1, 10.0),
    ) -> None:
        self.teleport = teleport
        """Whether the user can teleport onto `Teleportable` surfaces."""
        self.snap_turn = snap_turn
        """Whether a flick of the main stick turns the user."""
        self.smooth_move = smooth_move
        """Whether the user can walk with a stick."""
        self.collide = collide
        """Whether walking follows the ground, and stops at walls, steep slopes and drops."""
        self.vignette = vignette
        """Whether the edge of the view darkens while the user walks or pulls the world."""
        self.pinch_sticks = pinch_sticks
        """Whether a bare hand can turn and walk, by pinching in empty space and moving like a stick."""
        self.grab_world = grab_world
        """Whether squeezing both hands in empty space lets the user move, turn and resize the world."""
        self.scale_limits = scale_limits
        self._built: Rig | None = None
        self._landing: Place | None = None
        self._going_to: Place | None = None
        self._darkness = self._glided = 0.0
        self._awaited_eye_height: float | None = None

    @property
    def scale_limits(self) -> tuple[float, float]:
        """The least and greatest scale that grabbing the world gives the origin's entity."""
        return self._scale_limits

    @scale_limits.setter
    def scale_limits(self, limits: tuple[float, float]) -> None:
        if not isinstance(limits, Sequence) or len(limits) != 2:
            raise TypeError(f"scale_limits must be (smallest, largest), such as (0.1, 10), not {limits!r}.")
        low = checks.positive(limits[0], "The smallest scale")
        self._scale_limits = low, checks.number(limits[1], "The largest scale", low)

    def build(self, world: World) -> None:
        """Called by `World.add_plugin`."""
        if self._built is not None:
            raise WorldError("This Locomotion is in another world already. Make one for each app.")
        rig = self._built = world.insert_resource(Rig(world))
        self._sticks, self._walker, self._grab = Sticks(rig), Walker(rig), WorldGrab(rig)
        self._visuals, self._vignette = TeleportVisuals(world), Vignette(world)
        self._grab_cue, self._pinch_cues = GrabCue(world), {side: PinchCue(world, side) for side in SIDES}
        world.insert_resource(self)
        world.observe(self._go_where_clicked)
        world.add_systems(
            PreUpdate,
            chain(self._raise_eyes, self._read_sticks, self._fade).before(drive_pointers).before(PICKING),
            group(self._read_hands).after(Stage.CARRYING),
        )
        # As late as this, the arc meets floors and vehicles where they will be drawn.
        world.add_systems(PostUpdate, group(self._show).after(Stage.PANELS).before(Stage.HAND_VISUALS))

    def teleport_to(self, position: VecLike, *, fade: bool = True) -> None:
        """Place the user's head above this point in world space, and their floor at its height.

        If the user rides in a vehicle, the point moves with the vehicle during the fade.
        """
        point, origin = as_vec3(position, "position"), self._rig.origin
        if fade:
            vehicle, riding = origin.parent, place_on(origin.parent, point)
            self._go(lambda: riding() if origin.parent is vehicle else point)
        else:
            self._arrive(point)

    def turn(self, angle_deg: float) -> None:
        """Turn the user to the left, about their head."""
        angle_deg, rig = checks.number(angle_deg, "angle_deg"), self._rig
        self._let_go_of_handles()
        rig.move(rig.feet, rig.feet, angle_deg)

    def stand_at(self, position: VecLike = (0, 0, 0), *, yaw_deg: float = 0.0) -> None:
        """Put the user at this point at once, facing -Z turned to the left by `yaw_deg`."""
        point, facing = as_vec3(position, "position"), checks.number(yaw_deg, "yaw_deg")
        ahead = self._rig.world.resource(UserSpace).tracking().inverse().rotation(Quat())
        self.turn(heading_deg(ahead) + facing - self._rig.heading_deg)
        self.teleport_to(point, fade=False)

    def set_eye_height(self, height: float | None) -> None:
        """Raise a seated user, so that their eyes are now this far above the floor. `None` undoes it.

        While the head is not tracked, as before the first frame, its height is measured as soon as it is.
        """
        rig = self._rig
        floor = 0.0 if height is None else rig.head.y - checks.positive(height, "An eye height")
        self._let_go_of_handles()
        rig.shift(UP * (rig.floor - floor))
        rig.floor = floor
        self._awaited_eye_height = None if rig.world.resource(Input).head.valid else height

    @property
    def _rig(self) -> Rig:
        if self._built is None:
            raise WorldError(
                "This Locomotion is in no world. Pass it to app.world.add_plugin() first. A world keeps only "
                "the first that it is given, which is app.world.resource(Locomotion)."
            )
        return self._built

    def _roles(self) -> dict[Side, Roles]:
        if self._grab.hands:
            return dict.fromkeys(SIDES, Roles())
        return roles_of(self._rig.world.resource(Access), self.teleport, self.snap_turn, self.smooth_move)

    def _go(self, place: Place) -> None:
        if self._rig.world.resource(Feel).teleport_fade:
            self._going_to = place
        else:
            self._arrive(place())

    def _arrive(self, point: Vec3) -> None:
        rig, self._going_to = self._rig, None
        self._let_go_of_handles()
        self._walker.reset()
        rig.move(rig.feet, rig.to_local(point))
        rig.world.trigger(Teleported(point))

    def _let_go_of_handles(self) -> None:
        """They cannot come along, unless the user carries what they are on. A gizmo works from anywhere."""
        for entity, _, _ in self._rig.world.query(Entity, Held, Guided):
            if Role not in entity and not is_carried(entity, self._rig.origin):
                entity.remove(Held)

    def _raise_eyes(self, world: World) -> None:
        if self._awaited_eye_height is not None and world.resource(Input).head.valid:
            self.set_eye_height(self._awaited_eye_height)

    def _read_sticks(self, world: World) -> None:
        wishes, seconds = self._sticks.read(self._roles()), world.resource(Time).real_delta
        if wishes.teleport and self._landing:
            self._go(self._landing)
        if self._sticks.aiming is None:
            self._landing = None
        # Before the turn, which would change what the direction means.
        self._glided = self._walk(wishes.velocity * seconds, seconds) if any(wishes.velocity) else 0.0
        self._walker.settle(seconds, walking=any(wishes.velocity))
        if wishes.turn_deg:
            self.turn(wishes.turn_deg)

    def _walk(self, offset: Vec3, seconds: float) -> float:
        """Returns how far that went."""
        if not (self.collide and offset.length):
            self._rig.shift(offset)
            return offset.length
        moved, below = self._walker.walk(offset, seconds, may_jump=self.teleport)
        if below and self._going_to is None:
            self._go(below)
        return moved.length

    def _read_hands(self, world: World) -> None:
        if self.grab_world or self._grab.hands:
            self._glided += self._grab.update(self.grab_world, self._scale_limits)
            self._grab_cue.update(self._grab.hands)
        for side, pinch in self._sticks.pinches.items():
            if self.pinch_sticks or pinch.base:
                role = self._roles()[side]
                pinch.update(self.pinch_sticks and (role.turns or role.walks))
                self._pinch_cues[side].update(pinch, role)

    def _fade(self, world: World) -> None:
        if self._going_to is None and not self._darkness:
            return
        seconds = world.resource(Feel).teleport_fade
        step = world.resource(Time).real_delta / seconds if seconds else 1.0
        self._darkness = max(0.0, min(1.0, self._darkness + (-step if self._going_to is None else step)))
        if self._going_to is not None:
            point = self._going_to()  # in every frame, as its floor may be gone by the last
            if self._darkness == 1:
                self._arrive(point)
        self._visuals.darken(self._darkness)

    def _show(self, world: World) -> None:
        side, seconds = self._sticks.aiming, world.resource(Time).real_delta
        path, landing = self._aim(side) if side else self._pressed_floor()
        self._visuals.show_aim(path, self._rig.to_local(landing()) if landing else None)
        speed = self._glided / seconds if self.vignette and seconds else 0.0
        self._vignette.update(speed, seconds, world.resource(Feel).vignette_deg)

    def _aim(self, side: Side) -> tuple[list[Vec3], Place | None]:
        world = self._rig.world
        aim = world.resource(Input).hand(side).aim
        path, verdict = throw_arc(Surroundings(self._rig), aim.position, aim.rotation.forward)
        if verdict.landing and not self._landing:
            world.trigger(Feedback(world.resource(Pointers).hand(side), "hover"))
        self._landing = verdict.landing
        return path, verdict.landing

    def _go_where_clicked(self, on: On[Click]) -> None:
        pointer, hit = on.event.pointer, on.event.hit
        if on.entity is on.original and self._may_choose(pointer, hit.entity):
            around = Surroundings(self._rig)
            if landing := _chosen_by(pointer, around, around.touch_of(hit)):
                self._go(landing)

    def _pressed_floor(self) -> tuple[list[Vec3], Place | None]:
        world = self._rig.world
        for pointer, source in world.query(Entity, HandPointer):
            for entity in world.resource(HoverMap).get(pointer, ()) if source.busy else ():
                if (
                    Pressed in entity
                    and pointer in entity[Pressed].selecting
                    and self._may_choose(pointer, entity)
                ):
                    # Cast again, as the floor or the user may have moved since picking.
                    around, pose = Surroundings(self._rig), pointer[Transform]
                    end = pose.position + pose.rotation.forward * world.resource(Feel).ray_length
                    touch = around.ray(pose.position, end, {entity}.__contains__)
                    if touch and (landing := _chosen_by(pointer, around, touch)):
                        start = pose.position - UP * (0 if source.side else 0.5)
                        return arch(start, self._rig.to_local(landing())), landing
        return [], None

    def _may_choose(self, pointer: Entity, entity: Entity) -> bool:
        """What has no stick teleports by a click on the floor."""
        source = pointer.get(HandPointer)
        if not (self.teleport and source and source.kind != "controller"):
            return False
        return isinstance(pointer[Pointer].probe, Ray) and not is_operable(entity)


def _chosen_by(pointer: Entity, around: Surroundings, touch: Touch) -> Place | None:
    bare = pointer[HandPointer].kind == "bare"
    return judge_click(around, pointer[Transform].position, touch, bare=bare).landing
