"""For raygrip's own use: thread checks, and spawning in two steps, for entities that must know each other."""

from __future__ import annotations

from collections.abc import Callable

from .entity import Entity
from .world import World


def check_changeable(world: World) -> None:
    """Raise if entities cannot be spawned now, or not from this thread."""
    world._structure.check_unlocked()


def check_thread(world: World) -> None:
    """Raise `WorldError` if an open app runs this world on another thread than the caller's."""
    world._structure.check_thread()


def reserve(world: World) -> Entity:
    """An entity that is not alive until `spawn_reserved` makes it so."""
    return world._structure.reserve()


def is_reserved(entity: Entity) -> bool:
    """Whether it is still to be spawned."""
    return entity._alive is None


def is_despawned(entity: Entity) -> bool:
    """Unlike `not entity.alive`, it is false while the entity's spawn is queued."""
    return entity._alive is False


def as_one_operation(world: World, changes: Callable[[], None]) -> None:
    """Make the changes, now or after the running operation. What observers ask for waits until their end."""
    world._structure.perform(changes)


def spawn_reserved(entity: Entity, components: dict[type, object], name: str | None, parent: Entity) -> None:
    """Bring a reserved entity to life. Call it only inside `as_one_operation`."""
    entity.world._structure.spawn(entity, components, name, parent)
