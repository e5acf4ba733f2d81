"""Structural changes: what entities there are, what they hold, and how they are related."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from functools import partial
from threading import get_ident
from typing import TYPE_CHECKING, Any

from .archetypes import Archetype, Archetypes
from .entity import Entity
from .errors import Action, WorldError, blame, describe, raise_first, run_all
from .events import AddEvent, DespawnEvent, DiscardEvent, InsertEvent, LifecycleEvent, RemoveEvent, Reparent
from .nesting import Nesting
from .ownership import Ownership
from .store import Stores

if TYPE_CHECKING:
    from .rows import Rows
    from .world import World


class Structure(Ownership):
    """Carries out one operation at a time, always to its end.

    What hooks and observers ask for meanwhile waits in `queue`, and what they raise waits in `_errors`.
    The operations skip entities that went while they waited.
    """

    def __init__(self, world: World) -> None:
        super().__init__()
        self._world = world
        self._ids = itertools.count()
        self._errors: list[BaseException] = []
        self.nesting = Nesting()
        self.entities: dict[Entity, None] = {}
        self.named: dict[str, dict[Entity, None]] = {}
        self.stores = Stores(world._messages)
        self.archetypes = Archetypes(world)
        self.unconditional: list[Rows] = []  # queries that an empty entity matches
        self.gappy: set[Rows] = set()  # queries whose gaps a running loop kept open
        self.queue: list[Action] | None = None
        self.lock: str | None = None

    def reserve(self) -> Entity:
        return Entity(self._world, next(self._ids))

    def check_unlocked(self) -> None:
        if self.thread is not None and self.thread != get_ident():
            self.check_thread()  # first, as the lock comes and goes with what the app's thread does
        if self.lock is not None:
            raise WorldError(f"The world cannot be changed {self.lock}")

    def perform(self, operation: Callable[..., None], *arguments: object) -> None:
        """Run the operation and then all that it caused, or queue it behind the one that is running."""
        if self.thread is None:  # no thread owns the scene, so they take turns
            with self.guard:
                self._perform(operation, arguments)
        else:
            self._perform(operation, arguments)

    def _perform(self, operation: Callable[..., None], arguments: tuple[object, ...]) -> None:
        self.check_unlocked()
        if self.queue is not None:
            self.defer(partial(self.perform, operation, *arguments))
            return
        caused: list[Action] = []
        errors: list[BaseException] = []
        self.queue, self._errors = caused, errors
        try:
            operation(*arguments)
        except Exception as error:  # a refusal, before anything changed
            errors.append(error)
        finally:
            self.queue = None
        if caused or errors:
            run_all([partial(raise_first, errors), partial(self.nesting.run, caused)])

    def defer(self, action: Action) -> None:
        assert self.queue is not None
        self.queue.append(action)

    def spawn_if_inert(self, components: tuple[object, ...]) -> Entity | None:
        """The short way, where nothing has to wait and none of the user's code can run."""
        values = {}
        for component in components:
            values[type(component)] = component
        archetype = self.archetypes.get(tuple(values))  # only types that passed the checks have one
        if archetype is None or not archetype.inert or len(values) != len(components):
            return None
        if self.queue is not None or self.lock is not None:
            return None
        if self.thread is not None and self.thread != get_ident():
            return None
        entity = Entity(self._world, next(self._ids))
        self._enter(entity, archetype, values)
        return entity

    def despawn_if_inert(self, entity: Entity) -> bool:
        """The counterpart of `spawn_if_inert`. Returns whether that way was open."""
        if not entity._alive or entity._children or entity._observers:
            return False
        archetype = self.archetypes[tuple(entity._components)]
        if not archetype.inert or self.queue is not None or self.lock is not None:
            return False
        if self.thread is not None and self.thread != get_ident():
            return False
        self._leave(entity, archetype)
        return True

    def spawn(self, entity: Entity, values: dict[type, Any], name: str | None, parent: Entity | None) -> None:
        entity._alive = False  # which stays if a component refuses, or the parent went
        try:
            if parent is not None and not parent._alive:
                return
            self._complete(entity, values)
            entity._alive = True
        finally:
            if not entity._alive:
                self._world._observers.forget(entity)
        archetype = self.archetypes[tuple(values)]
        self._enter(entity, archetype, values)
        if name is not None:
            self.rename(entity, name)
        if parent is not None:
            self._link(entity, parent)
        self._arriving(AddEvent, entity, archetype)
        self._arriving(InsertEvent, entity, archetype)

    def insert(self, entity: Entity, values: dict[type, Any], overwrite: bool) -> None:
        if not entity._alive:
            return
        held = entity._components
        if not overwrite:
            values = {kind: value for kind, value in values.items() if kind not in held}
        if not values:
            return
        self._complete(entity, values)
        overwritten = self.archetypes[tuple(filter(held.__contains__, values))]
        added = self.archetypes[tuple(itertools.filterfalse(held.__contains__, values))]
        self._leaving(DiscardEvent, entity, overwritten)
        written = self.archetypes[tuple(values)]
        held.update(values)
        for store in written.stores:
            store.write(entity, self._world._tick)
        for rows in written.affected:
            rows.update(entity)
        self._arriving(AddEvent, entity, added)
        self._arriving(InsertEvent, entity, written)

    def remove(self, entity: Entity, kinds: Iterable[type]) -> None:
        held = entity._components
        lost = self.archetypes[tuple(filter(held.__contains__, dict.fromkeys(kinds)))]
        self._leaving(DiscardEvent, entity, lost)
        self._leaving(RemoveEvent, entity, lost)
        for kind in lost.kinds:
            del held[kind]
            self.stores[kind].erase(entity)
        for rows in self.archetypes[lost.kinds].affected:  # anew, as an observer may have made a query
            rows.update(entity)

    def despawn(self, root: Entity) -> None:
        doomed = [root] if root._alive else []
        while doomed:
            entity = doomed.pop()
            archetype = self.archetypes[tuple(entity._components)]
            self._world._observers.notify(DespawnEvent, entity, archetype.kinds, self._errors)
            self._run_hooks(DespawnEvent, entity, archetype)
            self._leaving(DiscardEvent, entity, archetype)
            self._leaving(RemoveEvent, entity, archetype)
            self._leave(entity, self.archetypes[archetype.kinds])  # anew, as in `remove`
            self._world._observers.forget(entity)
            if entity._children:
                for child in entity._children:
                    child._parent = None
                doomed.extend(reversed(entity._children))
                entity._children = None

    def reparent(self, entity: Entity, parent: Entity | None) -> None:
        if not entity._alive or parent is entity._parent or (parent is not None and not parent._alive):
            return
        if parent is entity or (parent is not None and entity._children and entity in parent.lineage()):
            raise WorldError(
                f"{parent} cannot be the parent of {entity}: it would be its own ancestor. "
                f"Set the parent of {parent} to None first."
            )
        self._link(entity, parent)
        self._world._observers.notify(Reparent, entity, None, self._errors)

    def rename(self, entity: Entity, name: str | None) -> None:
        if entity._alive:
            self._unlist_name(entity)
            entity._name = name
            if name is not None:
                self.named.setdefault(name, {})[entity] = None

    def _unlist_name(self, entity: Entity) -> None:
        if entity._name is not None:
            namesakes = self.named[entity._name]
            del namesakes[entity]
            if not namesakes:
                del self.named[entity._name]

    def _link(self, entity: Entity, parent: Entity | None) -> None:
        if entity._parent is not None and entity._parent._children:
            del entity._parent._children[entity]
        entity._parent = parent
        if parent is not None:
            if parent._children is None:
                parent._children = {}
            parent._children[entity] = None

    def _complete(self, entity: Entity, values: dict[type, Any]) -> None:
        """Add what the components require, and let each choose what is stored."""
        kinds = list(values)
        for kind in kinds:
            store = self.stores[kind]
            for required in store.requires:
                if required not in values and required not in entity._components:
                    values[required] = _make(required, kind)
                    kinds.append(required)
            if "for_entity" in store.hooks:
                values[kind] = values[kind].for_entity(entity)
                if not isinstance(values[kind], kind):
                    raise TypeError(
                        f"{kind.__name__}.for_entity must return a {kind.__name__}, such as self."
                    )

    def _enter(self, entity: Entity, archetype: Archetype, values: dict[type, Any]) -> None:
        entity._alive, entity._components = True, values
        self.entities[entity] = None
        for store in archetype.stores:
            store.holders[entity] = None
        for log in archetype.logs:
            log[entity] = self._world._tick
        for rows in archetype.matching:
            rows.add(entity)

    def _leave(self, entity: Entity, archetype: Archetype) -> None:
        for store in archetype.stores:
            del store.holders[entity]
            store.removed.offer(entity)
        for log in archetype.logs:
            log.pop(entity, None)
        for rows in archetype.matching:
            rows.discard(entity)
        if entity._parent is not None:
            self._link(entity, None)
        if entity._name is not None:
            self._unlist_name(entity)
        del self.entities[entity]
        entity._components.clear()
        entity._alive = False

    def _arriving(self, event: type[LifecycleEvent], entity: Entity, archetype: Archetype) -> None:
        if archetype.kinds:
            self._run_hooks(event, entity, archetype)
            self._world._observers.notify(event, entity, archetype.kinds, self._errors)

    def _leaving(self, event: type[LifecycleEvent], entity: Entity, archetype: Archetype) -> None:
        if archetype.kinds:
            self._world._observers.notify(event, entity, archetype.kinds, self._errors)
            self._run_hooks(event, entity, archetype)

    def _run_hooks(self, event: type[LifecycleEvent], entity: Entity, archetype: Archetype) -> None:
        for kind in archetype.hooked[event]:
            hook = getattr(entity._components[kind], event._hook)
            self.nesting.calling(hook)
            try:
                hook(entity)
            except BaseException as error:  # Ctrl-C too must not leave half an entity
                blame(error, f"hook {describe(hook)}")
                self._errors.append(error)


def _make(required: type, by: type) -> object:
    try:
        return required()
    except Exception as error:
        blame(error, f"{required.__name__}(), which {by.__name__} requires. Give one beside it")
        raise
