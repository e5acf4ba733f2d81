"""The systems that run every body of a world. The first `RigidBody` installs them."""

from __future__ import annotations

from typing import Annotated

from raygrip.ecs import (
    Entity,
    FixedUpdate,
    Insert,
    On,
    PostUpdate,
    PreUpdate,
    Remove,
    Time,
    With,
    World,
    group,
)
from raygrip.interaction import Drop, Guided
from raygrip.picking import PICKING, Intangible
from raygrip.scene import SceneChanges, Transform, watch

from .body import Body, Throw
from .crushing import CrushGuard
from .engine import Engine
from .parts import CARRIERS, SHAPES, is_dynamic
from .poses import pose_of
from .rigid_body import RigidBody, falling_handle
from .settings import Physics

PHYSICS = "physics"
"""The set that its systems are in."""


class Simulation:
    """Only bodies that move, or that something was done to, are looked at in Python in each frame.

    The engine frees the GIL in a step and refuses any use meanwhile, so every use holds the scene's lock.
    """

    def __init__(self, world: World) -> None:
        self._world = world
        self._engine = Engine()
        self._by_id: dict[int, Body] = {}
        self._guard = CrushGuard(self._engine.world, self._by_id)
        self._default_settings = Physics()
        self._watch = watch(world, RigidBody, *SHAPES)
        self._bodies: dict[Entity, Body] = {}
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
        world.add_systems(PreUpdate, group(self.sample_carried).after(PICKING).in_set(PHYSICS))
        world.add_systems(FixedUpdate, group(self.step).in_set(PHYSICS))
        world.add_systems(PostUpdate, group(self.show).in_set(PHYSICS))

    @classmethod
    def of(cls, world: World) -> Simulation:
        return world.get_resource(cls) or world.insert_resource(cls(world))

    def add(self, entity: Entity, component: RigidBody) -> Body:
        body = Body(entity, component, self._engine.world, self._watch.lock, self._on_change)
        self._bodies[entity] = self._by_id[entity.id] = body
        self._mark_family(entity)
        return body

    def remove(self, entity: Entity) -> None:
        with self._watch.lock:
            self._mark_family(entity)
            body = self._bodies.pop(entity)
            del self._by_id[entity.id]
            body.leave()
            self._file(body)

    def sample_carried(self, world: World) -> None:
        with self._watch.lock:
            self._read_scene()
            for body in self._kinematic:
                body.sample(world.resource(Time).elapsed)

    def step(self, world: World) -> None:
        time = world.resource(Time)
        with self._watch.lock:
            self._read_scene()
            for body in self._kinematic:
                body.steer(time.elapsed)
            self._guard.update(body for body in self._kinematic if body.carried)
            self._engine.step(time.delta, world.get_resource(Physics) or self._default_settings)
            self._moving.update(dict.fromkeys(body for body in self._dynamic if body.read_engine()))
            for body in [body for body in self._moving if body.kind is None]:
                self._file(body)

    def show(self, world: World) -> None:
        with self._watch.lock:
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

    def _on_change(self, entity: Entity) -> None:
        self._news[entity] = None

    def _read_scene(self) -> None:
        for entity in self._news.copy():
            del self._news[entity]
            self._mark_family(entity)
        changes = self._watch.take()
        for entity in changes.moved + changes.removed + changes.reshaped:
            self._mark(entity)
        time = self._world.resource(Time)
        while self._stale:
            entity = next(iter(self._stale))
            del self._stale[entity]
            if body := self._bodies.get(entity):
                body.read_scene(time)
                self._file(body)
                for part in body.parts:
                    self._owners[part.entity] = entity

    def _file(self, body: Body) -> None:
        for kind, bodies in (
            ("dynamic", self._dynamic),
            ("dynamic", self._moving),
            ("kinematic", self._kinematic),
        ):
            if body.kind == kind:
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
