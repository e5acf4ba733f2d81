"""The systems that run every body of a world. The first `RigidBody` installs them."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from typing import Annotated

from raygrip.ecs import (
    Entity,
    FixedUpdate,
    Insert,
    On,
    PostUpdate,
    PreUpdate,
    Remove,
    Reparent,
    Stage,
    Time,
    With,
    World,
    group,
)
from raygrip.interaction import Drop, Guided
from raygrip.picking import PICKING, Intangible
from raygrip.scene import SceneChanges, Transform, watch
from raygrip.xr import Origin

from .body import Body
from .cab import CabWatch, Ride
from .contact import Contact, Knock
from .parts import CARRIERS, SHAPES, is_dynamic, movers_of
from .poses import HOME, pose_of
from .rigid_body import RigidBody, falling_handle
from .room import Room
from .settings import Physics
from .throw import Throw
from .travel import Travel

PHYSICS = "physics"
"""The set that its systems are in."""


class Simulation:
    """Only bodies that move, or that something was done to, are looked at in Python in each frame.

    The engine frees the GIL in a step and refuses any use meanwhile, so every use holds a lock. Other
    threads take it only to read a velocity, and never use the scene meanwhile, so it cannot deadlock.
    """

    def __init__(self, world: World) -> None:
        self._world = world
        self._by_id: dict[int, Body] = {}
        self._outside = self._users_room = Room(self._by_id)
        self._ride: Ride | None = None
        self._travel = Travel()
        self._default_settings = Physics()
        self._watch = watch(world, RigidBody, *SHAPES)
        self._lock = threading.RLock()
        self._bodies: dict[Entity, Body] = {}
        self._cabs = CabWatch(self._bodies)
        # Dictionaries serve as sets, as the order in which bodies enter the engine affects its results.
        self._stale: dict[Entity, None] = {}
        self._moving: dict[Body, None] = {}
        self._kinematic: dict[Body, None] = {}
        self._dynamic: dict[Body, None] = {}
        self._owners: dict[Entity, Entity] = {}
        self._news: dict[Entity, None] = {}  # whose RigidBody was set, on any thread
        if world.get_resource(Physics) is None:
            world.insert_resource(self._default_settings)
        watched = (*CARRIERS, Intangible)
        for pattern in (Insert, Remove):
            world.observe(lambda on: self._mark_family(on.entity), pattern, components=watched)
        world.observe(_refuse_falling_handle)
        world.observe(self._on_drop)
        world.observe(lambda _: self._cabs.recount(), Reparent)
        world.add_systems(
            PreUpdate, group(self.sample_carried).after(PICKING, Stage.CARRYING).in_set(PHYSICS)
        )
        world.add_systems(FixedUpdate, group(self.step).in_set(PHYSICS))
        world.add_systems(
            PostUpdate, group(self.show).after(Stage.SCRIPTS).before(Stage.PANELS).in_set(PHYSICS)
        )

    @classmethod
    def of(cls, world: World) -> Simulation:
        return world.get_resource(cls) or world.insert_resource(cls(world))

    def add(self, entity: Entity, component: RigidBody) -> Body:
        body = Body(entity, component, self._outside.engine, self._lock, self._on_change)
        self._bodies[entity] = self._by_id[entity.id] = body
        self._mark_family(entity)
        return body

    def remove(self, entity: Entity) -> None:
        with self._lock:
            self._mark_family(entity)
            body = self._bodies.pop(entity)
            del self._by_id[entity.id]
            body.leave()
            self._file(body)

    def sample_carried(self, world: World) -> None:
        knocks: list[Knock] = []
        with self._lock:
            self._read_scene()
            if self._kinematic:
                time, origin = world.resource(Time), world.get_resource(Origin)
                size = origin.size if origin else 1.0
                for body in self._kinematic:
                    body.sample(time, size)
                for body in [body for body in self._kinematic if body.held]:
                    room = self._outside if body.engine is self._outside.engine else self._users_room
                    room.engine.apply(self._settings())
                    knocks += room.knocks_of(body)
        for knock in knocks:
            knock.tell()

    def step(self, world: World) -> None:
        time, heard = world.resource(Time), world.is_observed(Contact)
        with self._lock:
            self._read_scene()
            knocks = self._outside.step(self._kinematic, time, self._settings(), heard)
            if self._ride:
                knocks += self._users_room.step(self._kinematic, time, self._settings(), heard)
            self._travel.note_cargo(self._kinematic, self._users_room.guard)
            self._moving.update(dict.fromkeys(body for body in self._dynamic if body.read_engine()))
            for body in [body for body in self._moving if body.kind is None]:
                self._file(body)
        for knock in knocks:
            knock.tell()

    def show(self, world: World) -> None:
        with self._lock:
            self._show(world)

    def _show(self, world: World) -> None:
        self._read_scene()
        if not self._moving:
            return
        fraction = min(world.resource(Time).fixed_fraction, 1.0)
        shown = dict(self._moving)
        for body in self._moving:
            if body.entity.children:  # a body below must stay where it is, though its parent moves
                shown.update(dict.fromkeys(b for b in self._below(body.entity) if b.kind == "dynamic"))
        with_parent = [body for body in shown if body.entity.parent is not None]
        with_parent.sort(key=lambda body: sum(1 for _ in body.entity.lineage()))
        for body in shown:
            if body.entity.parent is None:
                body.show(fraction)
        for body in with_parent:
            body.show(fraction)
        self._mark_others(self._watch.take(), shown)
        for body in with_parent:
            body.note_shown()
        self._moving = {body: None for body in self._moving if body.is_between_poses}

    def _mark_others(self, changes: SceneChanges, shown: dict[Body, None]) -> None:
        """Showing bodies moves them and all below them. Anything else was changed by another thread."""
        others = [*changes.added, *changes.removed, *changes.reshaped]
        if len(changes.moved) > len(shown):
            own = {body.entity for body in shown}
            others += [entity for entity in changes.moved if own.isdisjoint(entity.lineage())]
        for entity in others:
            self._mark(entity)

    def _settings(self) -> Physics:
        return self._world.get_resource(Physics) or self._default_settings

    def _on_change(self, entity: Entity) -> None:
        self._news[entity] = None

    def _read_scene(self) -> None:
        for entity in self._news.copy():
            del self._news[entity]
            self._mark_family(entity)
        time, origin = self._world.resource(Time), self._world.get_resource(Origin)
        if origin is not None:
            self._follow_user(origin, time)
        changes = self._watch.take()
        for entity in changes.moved + changes.removed + changes.reshaped:
            self._mark(entity)
        while self._stale:
            entity = next(iter(self._stale))
            del self._stale[entity]
            if body := self._bodies.get(entity):
                movers = movers_of(entity)
                body.with_user = origin is not None and origin.entity in movers
                body.move_into(
                    (self._users_room if self._ride and self._ride.cab in movers else self._outside).engine
                )
                body.read_scene(time)
                self._file(body)
                for part in body.parts:
                    self._owners[part.entity] = entity

    def _follow_user(self, origin: Origin, time: Time) -> None:
        """A cab that is under way has an engine of its own, to which it stands still."""
        ride, was = self._cabs.look(origin.entity, time.elapsed), self._ride
        if was and not (ride and ride.cab is was.cab):
            self._change_room(self._outside, self._bodies.values())
            self._ride = None
        if ride and not self._ride:
            riders = [body for body in self._bodies.values() if ride.cab in movers_of(body.entity)]
            self._change_room(Room(self._by_id), riders)
            self._ride = ride
        engine = self._users_room.engine
        if self._ride:
            engine.place = HOME.carried(self._ride.start, pose_of(self._ride.cab))
        if Transform in origin.entity:
            self._travel.follow(engine.inward(pose_of(origin.entity)), self._kinematic, origin, time)

    def _change_room(self, room: Room, bodies: Iterable[Body]) -> None:
        for body in bodies:
            body.move_into(room.engine)
        if self._travel.stood is not None:
            self._travel.stood = self._users_room.engine.outward(self._travel.stood)
        self._users_room = room

    def _file(self, body: Body) -> None:
        loose = body.kind == "dynamic"
        for belongs, bodies in (
            (loose, self._dynamic),
            (loose and (body.is_between_poses or body in self._moving), self._moving),
            (body.kind == "kinematic", self._kinematic),
        ):
            if belongs:
                bodies[body] = None
            else:
                bodies.pop(body, None)

    def _below(self, entity: Entity) -> list[Body]:
        return [self._bodies[below] for below in entity.descendants() if below in self._bodies]

    def _mark(self, entity: Entity) -> None:
        """Have the bodies read again that the entity is, or was until now, a part of."""
        if owner := self._owners.pop(entity, None):
            self._stale[owner] = None
        for ancestor in entity.lineage():
            if ancestor in self._bodies:
                self._stale[ancestor] = None

    def _mark_family(self, entity: Entity) -> None:
        self._cabs.recount()
        self._mark(entity)
        self._stale.update(dict.fromkeys(body.entity for body in self._below(entity)))

    def _on_drop(self, on: On[Drop]) -> None:
        entity, drop = on.entity, on.event
        if entity is not on.original or drop.cancelled:
            return
        own = [self._bodies[entity]] if entity in self._bodies else []
        for body in own + self._below(entity):
            if Transform in body.entity:
                body.throw = Throw(pose_of(body.entity), drop.velocity, drop.angular_velocity)
                self._stale[body.entity] = None


def _refuse_falling_handle(on: Annotated[On[Insert[RigidBody, Guided]], With[RigidBody, Guided]]) -> None:
    if is_dynamic(on.entity):
        on.entity.remove(RigidBody)
        raise falling_handle(on.entity)
