"""Everything the world keeps for one type of component."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, Any

from .component import Component
from .messages import MessageQueue, Messages, Removed

if TYPE_CHECKING:
    from .entity import Entity
    from .rows import Rows

_HOOKS = ("for_entity", "on_add", "on_insert", "on_discard", "on_remove", "on_despawn")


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

    def since(self, tick: int) -> list[Entity]:
        recent = []
        with self._lock:
            for entity, changed_at in reversed(self.items()):
                if changed_at <= tick:
                    break
                recent.append(entity)
        return recent


class Store:
    """The change logs stay `None` until a system asks for them: a first run sees everything anyway."""

    __slots__ = ("added", "changed", "hooks", "queries", "removed", "requires", "values")

    def __init__(self, kind: type, removed: MessageQueue) -> None:
        self.values: dict[Entity, Any] = {}
        self.queries: list[Rows] = []
        self.added: ChangeLog | None = None
        self.changed: ChangeLog | None = None
        self.removed = removed
        self.hooks: frozenset[str] = frozenset()
        self.requires: tuple[type, ...] = ()
        if issubclass(kind, Component):
            self.hooks = frozenset(h for h in _HOOKS if getattr(kind, h) is not getattr(Component, h))
            self.requires = kind.requires

    def write(self, entity: Entity, value: object, tick: int) -> None:
        if self.added is not None and entity not in self.values:
            self.added.mark(entity, tick)
        if self.changed is not None:
            self.changed.mark(entity, tick)
        self.values[entity] = value

    def erase(self, entity: Entity) -> None:
        del self.values[entity]
        if self.added is not None:
            self.added.pop(entity, None)
        if self.changed is not None:
            self.changed.pop(entity, None)
        self.removed.offer(entity)


class Stores(dict[type, Store]):
    def __init__(self, messages: Messages) -> None:
        self._messages = messages

    def __missing__(self, kind: type) -> Store:
        return self.setdefault(kind, Store(kind, self._messages[Removed, kind]))
