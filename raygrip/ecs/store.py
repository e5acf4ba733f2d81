"""Everything the world keeps for one type of component."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .component import Component

if TYPE_CHECKING:
    from .entity import Entity
    from .messages import MessageQueue
    from .rows import Rows

_HOOKS = ("for_entity", "on_add", "on_insert", "on_discard", "on_remove", "on_despawn")


class ChangeLog(dict["Entity", int]):
    """The tick of each entity's last change, oldest first, so that readers look only at the end."""

    __slots__ = ()

    def mark(self, entity: Entity, tick: int) -> None:
        self.pop(entity, None)
        self[entity] = tick

    def since(self, tick: int) -> list[Entity]:
        recent = []
        for entity, changed_at in reversed(self.items()):
            if changed_at <= tick:
                break
            recent.append(entity)
        return recent


class Store:
    """The logs stay `None` until a system asks for them: a first run sees everything anyway."""

    __slots__ = ("added", "changed", "hooks", "queries", "removed", "requires", "values")

    def __init__(self, kind: type) -> None:
        self.values: dict[Entity, Any] = {}
        self.queries: list[Rows] = []
        self.added: ChangeLog | None = None
        self.changed: ChangeLog | None = None
        self.removed: MessageQueue | None = None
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
        if self.removed is not None:
            self.removed.send(entity)


class Stores(dict[type, Store]):
    def __missing__(self, kind: type) -> Store:
        store = self[kind] = Store(kind)
        return store
