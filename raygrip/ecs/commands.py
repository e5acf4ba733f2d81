"""Changes that are asked for now and made at the next sync point."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import Enum
from functools import partial
from typing import TYPE_CHECKING, Self

from .component import by_type, check_types
from .entity import Entity, check_member, check_name
from .errors import Action, run_all
from .events import Event

if TYPE_CHECKING:
    from .world import World


class Commands:
    """A queue of changes to the world, which are applied later and in order.

    A system or observer gets one by annotating a parameter with this class. Commands for an entity that was
    despawned meanwhile are skipped.

    ```python
    def add_cube(commands: rg.ecs.Commands) -> None:
        commands.spawn(rg.Mesh.box(0.1), name="cube")


    app.add_systems(rg.ecs.Startup, add_cube)
    ```
    """

    __slots__ = ("_queue", "_world")

    def __init__(self, world: World) -> None:
        self._world = world
        self._queue: list[Action] = []

    def spawn(self, *components: object, name: str | None = None, parent: Entity | None = None) -> Entity:
        """Queue `World.spawn`, and return the future entity.

        Until it exists, change it through `entity()`.
        """
        check_name(name)
        if parent is not None:
            check_member(self._world, parent, "A parent")
        structure = self._world._structure
        values = by_type(components)
        entity = structure.reserve()
        self._queue.append(partial(structure.perform, structure.spawn, entity, values, name, parent))
        return entity

    def entity(self, entity: Entity) -> EntityCommands:
        """Return an object that queues changes to this entity, whose own spawn may still be queued."""
        check_member(self._world, entity, "The subject of commands")
        return EntityCommands(self, entity)

    def trigger(self, event: Event, target: Entity | None = None, *, components: Iterable[type] = ()) -> None:
        """Queue `World.trigger`."""
        kinds = tuple(components)
        self._world._observers.check_trigger(event, target, kinds)

        def trigger() -> None:
            if target is None or target.alive:
                self._world.trigger(event, target, components=kinds)

        self._queue.append(trigger)

    def send(self, message: object) -> None:
        """Queue `World.send`."""
        self._queue.append(partial(self._world.send, message))

    def insert_resource(self, resource: object) -> None:
        """Queue `World.insert_resource`."""
        self._queue.append(partial(self._world.insert_resource, resource))

    def remove_resource(self, kind: type) -> None:
        """Queue `World.remove_resource`."""
        self._queue.append(partial(self._world.remove_resource, kind))

    def set_state(self, state: Enum, *, if_different: bool = False) -> None:
        """Queue `World.set_state`."""
        self._queue.append(partial(self._world.set_state, state, if_different=if_different))

    def call(self, function: Callable[[World], object]) -> None:
        """Queue a call of `function(world)`, for any other change."""
        self._queue.append(partial(function, self._world))

    def apply(self) -> None:
        """Apply the queued changes now. For a system's or observer's commands, this happens automatically."""
        if self._queue:
            self._world._structure.check_unlocked()
            queued = self._queue.copy()
            self._queue.clear()  # in place, as an observer's commands share the list of their event
            run_all(queued)


class EntityCommands:
    """The queued counterparts of `Entity`'s methods. Calls can be chained."""

    __slots__ = ("_commands", "_entity")

    def __init__(self, commands: Commands, entity: Entity) -> None:
        self._commands = commands
        self._entity = entity

    def insert(self, *components: object, overwrite: bool = True) -> Self:
        """Queue `Entity.insert`."""
        return self._queue("insert", by_type(components), overwrite)

    def remove(self, *kinds: type) -> Self:
        """Queue `Entity.remove`."""
        check_types(kinds)
        return self._queue("remove", kinds)

    def set_parent(self, parent: Entity | None) -> Self:
        """Queue a change of `Entity.parent`."""
        if parent is not None:
            check_member(self._entity.world, parent, "A parent")
        return self._queue("reparent", parent)

    def despawn(self) -> None:
        """Queue `Entity.despawn`."""
        self._queue("despawn")

    def _queue(self, operation: str, *arguments: object) -> Self:
        structure = self._entity.world._structure
        self._commands._queue.append(
            partial(structure.perform, getattr(structure, operation), self._entity, *arguments)
        )
        return self
