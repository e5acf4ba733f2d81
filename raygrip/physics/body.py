"""Keeps one entity and its body in the engine in agreement."""

from __future__ import annotations

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager

import rapier3d as rapier

from raygrip.ecs import Entity, Time
from raygrip.scene import Quat, Transform, Vec3
from raygrip.xr import Origin

from .building import body_at, colliders_of
from .engine import HELD, LOOSE, SPARED, Engine
from .kinematic_path import KinematicPath
from .parts import Part, is_carried, is_held, is_welded, parts_of, rides_in_socket
from .poses import HOME, BodyPose, pose_of
from .probe import Meeting, Probe
from .rigid_body import Kind, RigidBody
from .settings import EXTENT, Physics
from .shapes import Solid, solid_of
from .sinking import Sinking, unit
from .throw import Throw

_log = logging.getLogger("raygrip")

A_LITTLE = 0.1
"""A body that is let go is lifted out of another by up to this, in the user's metres, and its own width."""
STILL = rapier.Vec3(0, 0, 0)


class Body:
    """Its poses are in its engine's space, which is the world's unless it rides in a cab."""

    def __init__(
        self,
        entity: Entity,
        component: RigidBody,
        engine: Engine,
        lock: AbstractContextManager[object],
        on_change: Callable[[Entity], None],
    ) -> None:
        self.entity, self.on_change = entity, on_change
        self.kind: Kind | None = None
        """What it is in the engine now: kinematic while it is carried, and `None` while it is left out."""
        self.carried = self.held = self.with_user = False
        self.arrived = False
        """Whether the user's travel has moved it since the last step."""
        self.parts: list[Part] = []
        self.throw: Throw | None = None
        self.sinking = Sinking()
        self._component, self.engine, self._lock = component, engine, lock
        self._handle: rapier.RigidBodyHandle | None = None
        self._native: rapier.RigidBody | None = None
        self._solids: list[Solid] = []
        self._hollow = self._spared = self._had_shape_or_warning = False
        self._reach = 0.0
        # Its pose at the last two fixed steps, and in the scene when that was last read or written.
        self._previous = self.current = self._shown = HOME
        self._shown_local: tuple[Entity | None, Vec3, Quat] | None = None
        self._linvel = self._angvel = STILL  # as it goes into the next step
        self.path = KinematicPath(self._shown, 0.0)

    @property
    def is_between_poses(self) -> bool:
        return self._previous is not self.current

    @property
    def is_as_shown(self) -> bool:
        """Whether its Transform is still as it was when it was last read or written."""
        return Transform in self.entity and self._local() == self._shown_local

    @property
    def colliders(self) -> list[rapier.ColliderHandle]:
        return [] if self._native is None else self._native.colliders

    @property
    def probe(self) -> Probe:
        return Probe(self.engine, self._solids, self.entity.id)

    def velocities(self) -> tuple[Vec3, Vec3]:
        """Any thread may ask. It waits for a step that is under way."""
        with self._lock:
            if throw := self.throw:
                return throw.velocity, throw.spin
            (velocity, spin), turn = self._velocities(), self.engine.place.rotation
            return turn * velocity, turn * spin

    def speed_into_step(self, point: Vec3, way: Vec3) -> float:
        """How fast a point of it was going that way as the step began. Ask before `read_engine`."""
        if self._native is None or self.kind == "fixed":
            return 0.0
        motions = [(self._linvel, self._angvel)]
        if self.kind == "kinematic":  # a hand may have set off, or stopped, in the course of the step
            motions.append((self._native.linvel, self._native.angvel))
        lever = (point - self._native.center_of_mass.to_tuple()).cross(way)
        return max((way.dot(one.to_tuple()) + lever.dot(other.to_tuple()) for one, other in motions), key=abs)

    def read_scene(self, time: Time) -> None:
        """Take up whatever was done to the entity since it was last read or shown."""
        entity, component = self.entity, self._component
        throw, self.throw = self.throw, None
        if Transform not in entity or not entity.visible or is_welded(entity) or rides_in_socket(entity):
            self.leave()
            return
        in_world = pose_of(entity)
        pose = self.engine.inward(in_world)
        reshaped = self._read_shape(in_world)
        if not self._solids:
            self.leave()
            return
        was_carried, self.carried = self.carried, is_carried(entity)
        was_held, self.held = self.held, self.carried and is_held(entity)
        kind: Kind = "kinematic" if self.carried else component.kind
        moved, came_from = not pose.is_near(self._shown), self.path.end if was_held else pose
        if kind != self.kind or was_carried != self.carried:
            self._enter(kind, pose)
            self.path = KinematicPath(pose, time.elapsed)
        elif kind == "kinematic":
            if reshaped:
                self._enter(kind, self.current)
        elif moved and (kind == "fixed" or not self.is_as_shown):
            self._enter(kind, pose)
        elif moved or reshaped:
            self._go_along(pose)
        velocity, spin = component._next_velocity, component._next_spin
        component._next_velocity = component._next_spin = None  # at once, as another thread may set the next
        if kind == "dynamic":
            # An observer of the drop may have put it elsewhere. A cancel has no throw.
            if throw.pose.is_near(in_world) if throw else was_held:
                throw = throw.carried(self.engine.place, HOME) if throw else Throw(pose)
                pose = self._let_go(throw, came_from, time)
            self._set_velocities(
                *(None if it is None else self.engine.turned_in(it) for it in (velocity, spin))
            )
        if not self.held:
            self.sinking.entrances.clear()
        self._shown, self._shown_local = pose, self._local()

    def sample(self, time: Time, users_size: float) -> None:
        """Note where a kinematic body is in this frame."""
        if self.path.extend(
            self._shown, time, self._reach, self.carried, users_size if self.with_user else 1.0
        ):
            self._enter("kinematic", self._shown)

    def sink(self) -> list[Meeting]:
        """What a held body has come to touch in this frame."""
        return self.sinking.follow(self.probe, self.path.before, self.path.end, self._reach)

    def distance_carried(self, start: BodyPose, end: BodyPose) -> float:
        return self.current.travel_to(self.current.carried(start, end), self._reach)

    def carry(self, start: BodyPose, end: BodyPose, engine: Engine | None = None) -> None:
        """Move it with its past and its speed, as if it had always been there."""
        kind, (velocity, spin), turn = self.kind, self._velocities(), end.rotation * start.rotation.inverse()
        self.leave()
        self.engine, self._shown = engine or self.engine, self._shown.carried(start, end)
        self.path.carry(start, end)
        if kind is not None:
            previous = self._previous.carried(start, end)
            self._enter(kind, self.current.carried(start, end))
            self._previous = previous
        if kind == "dynamic":
            self._set_velocities(turn * velocity, turn * spin)

    def move_into(self, engine: Engine) -> None:
        if engine is not self.engine:
            self._spared = False
            old_home = engine.inward(self.engine.place)
            self.sinking.carry(HOME, old_home)
            self.carry(HOME, old_home, engine)

    def steer(self, time: float) -> None:
        """Have a kinematic body arrive, in the coming step, where it was at that time."""
        target = self.path.at(time)
        assert self._native is not None
        self._linvel, self._angvel = self._native.linvel, self._native.angvel
        if target != self.current:
            self._native.set_next_kinematic_position(rapier.Isometry3(*target))
            self.current = target

    def read_engine(self) -> bool:
        """Take up a dynamic body's step, and say whether it has moved in this or the one before."""
        assert self._native is not None
        was_moving = self.is_between_poses
        self._previous = self.current
        if self._native.is_sleeping:
            self._linvel = self._angvel = STILL
            return was_moving
        if self.engine.is_heard:
            self._linvel, self._angvel = self._native.linvel, self._native.angvel
        position, rotation = self._native.translation.to_tuple(), self._native.rotation.to_tuple()
        self.current = BodyPose(Vec3(*position), Quat(*rotation))
        if not (self.current.position.length < EXTENT and abs(sum(rotation)) < 3):  # nor is NaN
            self.current = self._previous
            self.leave()
        return True

    def show(self, fraction: float) -> None:
        """Put the entity this far between the last two steps."""
        self._shown = self._previous.blend(self.current, fraction)
        self.put()

    def put(self) -> None:
        self.entity[Transform].set_world_pose(*self.engine.outward(self._shown))
        self._shown_local = self._local()

    def note_shown(self) -> None:
        """Under a parent with no scale, the entity cannot go where it was put."""
        self._shown = self.engine.inward(pose_of(self.entity))

    def leave(self) -> None:
        """Go out of the engine, which wakes what rested on the body."""
        if self._handle is not None:
            self.engine.world.remove_body(self._handle)
        self.kind = self._handle = self._native = None

    def spare(self, spared: bool) -> None:
        """Let held bodies pass through it, or push it again."""
        self._spared = spared
        for collider in self.colliders:
            self.engine.world.colliders[collider].solver_groups = self._groups()

    def forget_contacts(self, stop: bool) -> None:
        previous, velocities = self._previous, self._velocities()
        self._enter("dynamic", self.current)
        self._previous = previous
        if not stop:
            self._set_velocities(*velocities)

    def _groups(self) -> rapier.InteractionGroups:
        return HELD if self.carried else SPARED if self._spared else LOOSE

    def _velocities(self) -> tuple[Vec3, Vec3]:
        if self._native is None:
            return Vec3(), Vec3()
        return Vec3(*self._native.linvel.to_tuple()), Vec3(*self._native.angvel.to_tuple())

    def _local(self) -> tuple[Entity | None, Vec3, Quat]:
        transform = self.entity[Transform]
        return self.entity.parent, transform.position, transform.rotation

    def _read_shape(self, pose: BodyPose) -> bool:
        """Bring the solids up to date, and say whether they changed."""
        parts, hollow = parts_of(self.entity, pose), self._component.kind != "dynamic"
        if not (parts or self._had_shape_or_warning):
            _log.warning(
                "raygrip: %s has a RigidBody but no shape. Give it a Mesh, BoxCollider or SphereCollider.",
                self.entity,
            )
        self._had_shape_or_warning = True
        if not (pose.position.length < EXTENT and all(part.extent < EXTENT for part in parts)):
            parts = []
        if (
            hollow == self._hollow
            and len(parts) == len(self.parts)
            and all(map(Part.matches, parts, self.parts))
        ):
            return False
        self.parts, self._hollow = parts, hollow
        self._solids = [solid_of(part, hollow) for part in parts]
        self._reach = max((solid.reach for solid in self._solids), default=0.0)
        return True

    def _enter(self, kind: Kind, pose: BodyPose) -> None:
        """Start afresh and at rest. A body that was only moved would keep contacts from where it was."""
        self.leave()
        colliders = colliders_of(self._solids, self._component, kind, self._groups(), self.entity.id)
        self._handle = self.engine.world.add_body(body_at(pose, kind), colliders)
        self._native = self.engine.world.rigid_bodies[self._handle]
        self._linvel, self._angvel, self.engine.changed = STILL, STILL, True
        self.kind, self._previous, self.current = kind, pose, pose

    def _go_along(self, pose: BodyPose) -> None:
        """Follow a moved parent or take a new shape, without losing speed."""
        assert self.kind is not None
        velocities, previous = self._velocities(), self._previous.carried(self._shown, pose)
        self._enter(self.kind, self.current.carried(self._shown, pose))
        self._previous = previous
        self._set_velocities(*velocities)

    def _let_go(self, throw: Throw, came_from: BodyPose, time: Time) -> BodyPose:
        """Start it outside what it has sunk into, and return where that is."""
        world, pose = self.entity.world, throw.pose
        gravity = self.engine.turned_in((world.get_resource(Physics) or Physics()).gravity)
        origin = world.get_resource(Origin)
        self.sinking.follow(self.probe, came_from, pose, self._reach)
        furthest = A_LITTLE * (origin.size if origin else 1.0) + 2 * self._reach
        for way, stopped in self.sinking.ways_out(self.probe, pose, unit(-gravity), furthest):
            throw = throw.moved(way, stopped)
        if throw.pose is not pose:
            self._enter("dynamic", throw.pose)
            self.entity[Transform].set_world_pose(*self.engine.outward(throw.pose))
        self._launch(throw, gravity, time)
        return throw.pose

    def _launch(self, throw: Throw, gravity: Vec3, time: Time) -> None:
        """Bodies are shown a step late. A throw starts that much ahead, so that it leaves without a hitch."""
        assert self._native is not None
        if not (throw.velocity.length or throw.spin.length):
            return
        center = Vec3(*self._native.local_center_of_mass.to_tuple())
        lead = (1 - min(time.fixed_fraction, 2.0)) * time.fixed_step
        if self.probe.sweep(throw.pose, throw.velocity * lead, 0.0, lambda _: True):  # no start beyond a wall
            self._set_velocities(throw.velocity, throw.spin)
            return
        self._previous, self.current = (
            throw.pose.drifted(center, throw.velocity, throw.spin, seconds)
            for seconds in (lead - time.fixed_step, lead)
        )
        self._native.position = rapier.Isometry3(*self.current)
        self._set_velocities(throw.velocity + gravity * lead, throw.spin)

    def _set_velocities(self, velocity: Vec3 | None, spin: Vec3 | None) -> None:
        assert self._native is not None
        if velocity is not None:
            self._native.linvel = self._linvel = rapier.Vec3(*velocity)
        if spin is not None:
            self._native.angvel = self._angvel = rapier.Vec3(*spin)
        if velocity is not None or spin is not None:
            self._native.wake_up()
