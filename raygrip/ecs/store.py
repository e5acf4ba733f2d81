"""Everything the world keeps for one type of component."""

from __future__ import annotations

import itertools
import threading
from collections import deque
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from .component import Component
from .messages import MessageQueue, Messages, Removed
from .mistakes import warn_of_subclass

if TYPE_CHECKING:
    from .entity import Entity
    from .rows import Rows
    from .world import World

_HOOKS = ("for_entity", "on_add", "on_insert", "on_discard", "on_remove", "on_despawn")

CHANGE_MARKERS: dict[type, Callable[[World, type], object]] = {}
"""For classes whose values do not know their entities: what to start at a world's first `Changed` of them."""


class ChangeLog(dict["Entity", int]):
    """The tick of each entity's last change, oldest first, so that readers look only at the end."""

    __slots__ = ("_lock",)

    def __init__(self) -> None:
        self._lock = threading.Lock()

    def mark(self, entity: Entity, tick: int) -> None:
        self.pop(entity, None)
        self[entity] = tick

    def mark_shared(self, entity: Entity, tick: int) -> None:
        """Like `mark`, but slower, for when systems with disjoint filters run side by side."""
        with self._lock:
            self.mark(entity, max(tick, next(reversed(self.values()), tick)))

    def mark_all(self, entities: Collection[Entity], tick: int) -> None:
        with self._lock:
            tick = max(tick, next(reversed(self.values()), tick))
            deque(map(self.pop, entities, itertools.repeat(None)), maxlen=0)
            self.update(zip(entities, itertools.repeat(tick)))

    def since(self, tick: int, among: Collection[Entity]) -> set[Entity]:
        """Those of some entities that changed after the tick. It looks through the fewer of the two."""
        with self._lock:
            if next(reversed(self.values()), tick) <= tick:
                return set()
            if next(itertools.islice(reversed(self.values()), len(among), None), tick) > tick:
                return {entity for entity in among if self.get(entity, tick) > tick}
            recent = set()
            for entity, changed_at in reversed(self.items()):
                if changed_at <= tick:
                    break
                if entity in among:
                    recent.add(entity)
            return recent


class Store:
    """The change logs stay `None` until a system asks for them: a first run sees everything anyway."""

    __slots__ = ("added", "changed", "holders", "hooks", "queries", "removed", "requires")

    def __init__(self, kind: type, removed: MessageQueue) -> None:
        self.holders: dict[Entity, None] = {}
        self.queries: list[Rows] = []
        self.added: ChangeLog | None = None
        self.changed: ChangeLog | None = None
        self.removed = removed
        self.hooks: frozenset[str] = frozenset()
        self.requires: tuple[type, ...] = ()
        warn_of_subclass(kind)
        if issubclass(kind, Component):
            self.hooks = frozenset(h for h in _HOOKS if getattr(kind, h) is not getattr(Component, h))
            self.requires = kind.requires

    def write(self, entity: Entity, tick: int) -> None:
        if self.added is not None and entity not in self.holders:
            self.added.mark(entity, tick)
        if self.changed is not None:
            self.changed.mark(entity, tick)
        self.holders[entity] = None

    def erase(self, entity: Entity) -> None:
        del self.holders[entity]
        if self.added is not None:
            self.added.pop(entity, None)
        if self.changed is not None:
            self.changed.pop(entity, None)
        self.removed.offer(entity)


def store_of(world: World, kind: type) -> Store:
    return world._structure.stores[kind]


class Stores(dict[type, Store]):
    def __init__(self, messages: Messages) -> None:
        self._messages = messages

    def __missing__(self, kind: type) -> Store:
        return self.setdefault(kind, Store(kind, self._messages[Removed, kind]))
