"""Keeps one entity and its body in the engine in agreement."""

from __future__ import annotations

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NamedTuple

import rapier3d as rapier

from raygrip.ecs import Entity, Time
from raygrip.scene import Quat, Transform, Vec3

from .engine import HELD, LOOSE, SPARED
from .kinematic_path import KinematicPath
from .parts import Part, is_carried, is_welded, parts_of, rides_in_socket
from .poses import BodyPose, pose_of
from .rigid_body import Kind, RigidBody
from .settings import EXTENT, Physics
from .shapes import Solid, solid_of

_log = logging.getLogger("raygrip")

DENSITY = 500.0
"""That of wood, in kilograms a cubic metre."""
SPIN_DAMPING = 0.3
"""Stands in for rolling resistance, without which a ball never stops."""
BUILDERS: dict[Kind, Callable[[], rapier.RigidBodyBuilder]] = {
    "dynamic": rapier.RigidBody.dynamic,
    "fixed": rapier.RigidBody.fixed,
    "kinematic": rapier.RigidBody.kinematic_position_based,
}


class Throw(NamedTuple):
    pose: BodyPose
    velocity: Vec3
    spin: Vec3


class Body:
    def __init__(
        self,
        entity: Entity,
        component: RigidBody,
        engine: rapier.PhysicsWorld,
        lock: AbstractContextManager[object],
        on_change: Callable[[Entity], None],
    ) -> None:
        self.entity, self.on_change = entity, on_change
        self.kind: Kind | None = None
        """What it is in the engine now: kinematic while it is carried, and `None` while it is left out."""
        self.carried = False
        self.parts: list[Part] = []
        self.throw: Throw | None = None
        self._component, self._engine, self._lock = component, engine, lock
        self._handle: rapier.RigidBodyHandle | None = None
        self._native: rapier.RigidBody | None = None
        self._solids: list[Solid] = []
        self._hollow = self._spared = self._had_shape_or_warning = False
        self._reach = 0.0
        # Its pose at the last two fixed steps, and in the scene when that was last read or written.
        self._previous = self._current = self._shown = BodyPose(Vec3(), Quat())
        self._shown_local: tuple[Entity | None, Vec3, Quat] | None = None
        self._path = KinematicPath(self._shown, 0.0)

    @property
    def is_between_poses(self) -> bool:
        return self._previous is not self._current

    @property
    def colliders(self) -> list[rapier.ColliderHandle]:
        return [] if self._native is None else self._native.colliders

    def velocities(self) -> tuple[Vec3, Vec3]:
        """Any thread may ask. It waits for a step that is under way."""
        with self._lock:
            if throw := self.throw:
                return throw.velocity, throw.spin
            if self._native is None:
                return Vec3(), Vec3()
            return Vec3(*self._native.linvel.to_tuple()), Vec3(*self._native.angvel.to_tuple())

    def read_scene(self, time: Time) -> None:
        """Take up whatever was done to the entity since it was last read or shown."""
        entity, component = self.entity, self._component
        throw, self.throw = self.throw, None
        if Transform not in entity or not entity.visible or is_welded(entity) or rides_in_socket(entity):
            self.leave()
            return
        pose = pose_of(entity)
        reshaped = self._read_shape(pose)
        if not self._solids:
            self.leave()
            return
        was_carried, self.carried = self.carried, is_carried(entity)
        kind: Kind = "kinematic" if self.carried else component.kind
        moved = not pose.is_near(self._shown)
        if kind != self.kind or was_carried != self.carried:
            self._enter(kind, pose)
            self._path = KinematicPath(pose, time.elapsed)
        elif kind == "kinematic":
            if reshaped:
                self._enter(kind, self._current)
        elif moved and (kind == "fixed" or self._local() != self._shown_local):
            self._enter(kind, pose)
        elif moved or reshaped:
            self._go_along(pose)
        velocity, spin = component._next_velocity, component._next_spin
        component._next_velocity = component._next_spin = None  # at once, as another thread may set the next
        if kind == "dynamic":
            if throw and throw.pose.is_near(pose):  # or an observer of the drop has put it elsewhere
                self._launch(throw, time)
            self._set_velocities(velocity, spin)
        self._shown, self._shown_local = pose, self._local()

    def sample(self, now: float) -> None:
        """Note where a kinematic body is in this frame."""
        if self._path.extend(self._shown, now, self._reach, self.carried):
            self._enter("kinematic", self._shown)

    def steer(self, time: float) -> None:
        """Have a kinematic body arrive, in the coming step, where it was at that time."""
        target = self._path.at(time)
        if self._native is not None and target != self._current:
            self._native.set_next_kinematic_position(rapier.Isometry3(*target))
            self._current = target

    def read_engine(self) -> bool:
        """Take up a dynamic body's step, and say whether it has moved in this or the one before."""
        assert self._native is not None
        was_moving = self.is_between_poses
        self._previous = self._current
        if self._native.is_sleeping:
            return was_moving
        position, rotation = self._native.translation.to_tuple(), self._native.rotation.to_tuple()
        self._current = BodyPose(Vec3(*position), Quat(*rotation))
        if not (self._current.position.length < EXTENT and abs(sum(rotation)) < 3):  # nor is NaN
            self._current = self._previous
            self.leave()
        return True

    def show(self, fraction: float) -> None:
        """Put the entity this far between the last two steps."""
        self._shown = self._previous.blend(self._current, fraction)
        self.entity[Transform].set_world_pose(*self._shown)
        self._shown_local = self._local()

    def note_shown(self) -> None:
        """Under a parent with no scale, the entity cannot go where it was put."""
        self._shown = pose_of(self.entity)

    def leave(self) -> None:
        """Go out of the engine, which wakes what rested on the body."""
        if self._handle is not None:
            self._engine.remove_body(self._handle)
        self.kind = self._handle = self._native = None

    def spare(self, spared: bool) -> None:
        """Let held bodies pass through it, or push it again."""
        self._spared = spared
        for collider in self.colliders:
            self._engine.colliders[collider].solver_groups = self._groups()

    def forget_contacts(self, stop: bool) -> None:
        previous, velocities = self._previous, self.velocities()
        self._enter("dynamic", self._current)
        self._previous = previous
        if not stop:
            self._set_velocities(*velocities)

    def _groups(self) -> rapier.InteractionGroups:
        return HELD if self.carried else SPARED if self._spared else LOOSE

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
        component, density = self._component, DENSITY
        if component.mass is not None and kind == "dynamic":
            density = component.mass / sum(solid.shape.mass_properties(1.0).mass for solid in self._solids)
        shapes = [rapier.Collider.new(s.shape).position(s.place).density(density) for s in self._solids]
        shapes += [rapier.Collider.new(inner).density(0) for s in self._solids for inner in s.supports]
        colliders: list[rapier.Collider | rapier.ColliderBuilder] = [
            shape.friction(component.friction)
            .restitution(component.bounce)
            .restitution_combine_rule(rapier.CoefficientCombineRule.MAX)
            .solver_groups(self._groups())
            .user_data(self.entity.id)
            for shape in shapes
        ]
        builder = BUILDERS[kind]().position(rapier.Isometry3(*pose)).angular_damping(SPIN_DAMPING)
        self._handle = self._engine.add_body(builder.ccd_enabled(kind == "dynamic"), colliders)
        self._native = self._engine.rigid_bodies[self._handle]
        self.kind, self._previous, self._current = kind, pose, pose

    def _go_along(self, pose: BodyPose) -> None:
        """Follow a moved parent or take a new shape, without losing speed."""
        assert self.kind is not None
        velocities, previous = self.velocities(), self._previous.carried(self._shown, pose)
        self._enter(self.kind, self._current.carried(self._shown, pose))
        self._previous = previous
        self._set_velocities(*velocities)

    def _launch(self, throw: Throw, time: Time) -> None:
        """Bodies are shown a step late. A throw starts that much ahead, so that it leaves without a hitch."""
        assert self._native is not None
        if not (throw.velocity.length or throw.spin.length):
            return
        center = Vec3(*self._native.local_center_of_mass.to_tuple())
        lead = (1 - min(time.fixed_fraction, 2.0)) * time.fixed_step
        self._previous, self._current = (
            throw.pose.drifted(center, throw.velocity, throw.spin, seconds)
            for seconds in (lead - time.fixed_step, lead)
        )
        self._native.position = rapier.Isometry3(*self._current)
        gravity = (self.entity.world.get_resource(Physics) or Physics()).gravity
        self._set_velocities(throw.velocity + gravity * lead, throw.spin)

    def _set_velocities(self, velocity: Vec3 | None, spin: Vec3 | None) -> None:
        assert self._native is not None
        if velocity is not None:
            self._native.linvel = rapier.Vec3(*velocity)
        if spin is not None:
            self._native.angvel = rapier.Vec3(*spin)
        if velocity is not None or spin is not None:
            self._native.wake_up()
