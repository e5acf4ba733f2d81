"""What adding or removing a combination of components involves, worked out once for each combination."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .events import AddEvent, DespawnEvent, DiscardEvent, InsertEvent, LifecycleEvent, RemoveEvent

if TYPE_CHECKING:
    from .world import World

_EVENTS = (AddEvent, InsertEvent, DiscardEvent, RemoveEvent, DespawnEvent)
MAX_ARCHETYPES = 4096
"""A few markers that come and go in any order make a great many combinations."""


class Archetype:
    """The stores, queries and hooks that some component types concern."""

    __slots__ = ("affected", "hooked", "inert", "kinds", "logs", "matching", "stores")

    def __init__(self, world: World, kinds: tuple[type, ...]) -> None:
        structure = world._structure
        self.kinds = kinds
        self.stores = stores = [structure.stores[kind] for kind in kinds]
        self.logs = [log for store in stores for log in (store.added, store.changed) if log is not None]
        self.affected = list(dict.fromkeys(rows for store in stores for rows in store.queries))
        """The queries that name any of them."""
        candidates = dict.fromkeys([*self.affected, *structure.unconditional])
        self.matching = [rows for rows in candidates if rows.selector.accepts(set(kinds))]
        """The queries that match an entity with just these."""
        self.hooked: dict[type[LifecycleEvent], list[type]] = {
            event: [kind for kind in kinds if event._hook in structure.stores[kind].hooks]
            for event in _EVENTS
        }
        self.inert = not (
            any(store.hooks or store.requires for store in stores)
            or any(world._observers.route(event, None, kinds) for event in _EVENTS)
        )
        """They come and go as given, and no hook or global observer runs for them."""


class Archetypes(dict[tuple[type, ...], Archetype]):
    """A cache of combinations of real components. A new query, change log or global observer clears it."""

    def __init__(self, world: World) -> None:
        self._world = world

    def __missing__(self, kinds: tuple[type, ...]) -> Archetype:
        if len(self) >= MAX_ARCHETYPES:
            self._world._observers.forget_routes()  # which grow with this cache, and clear it
        archetype = self[kinds] = Archetype(self._world, kinds)
        return archetype
