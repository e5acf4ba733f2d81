"""Events, and the patterns that observers match them with."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar, TypeVarTuple, Unpack, get_args, get_origin

from .errors import ScheduleError

Components = TypeVarTuple("Components")


class Event:
    """The base class of events.

    Subclass it, usually as a dataclass, and pass instances to `World.trigger`.
    """

    __slots__ = ()


class EntityEvent(Event):
    """The base class of events that are sent to one entity.

    Declare a subclass as `class Bump(EntityEvent, bubbles=True)` to have it go on to the entity's ancestors.
    """

    __slots__ = ()
    bubbles: ClassVar[bool] = False

    def __init_subclass__(cls, bubbles: bool | None = None, **options: Any) -> None:
        super().__init_subclass__(**options)
        if bubbles is not None:
            cls.bubbles = bubbles


class EventPattern(Generic[*Components]):
    """A base class for patterns, which match only the events that involve certain components.

    `class Refill(RefillEvent, EventPattern[*Ts])` makes `On[Refill[Ammo]]` match
    `world.trigger(RefillEvent(), entity, components=[Ammo])`.
    """

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class LifecycleEvent(EntityEvent):
    components: tuple[type, ...]
    """Every component type that this phase of the operation affects."""
    _hook: ClassVar[str]


class AddEvent(LifecycleEvent):
    """The entity gained components that it did not have."""

    _hook = "on_add"


class InsertEvent(LifecycleEvent):
    """Components were inserted, as new ones or in place of old ones."""

    _hook = "on_insert"


class DiscardEvent(LifecycleEvent):
    """Components are about to be overwritten or removed. The old values can still be read."""

    _hook = "on_discard"


class RemoveEvent(LifecycleEvent):
    """The entity is about to lose components. They can still be read."""

    _hook = "on_remove"


class DespawnEvent(LifecycleEvent):
    """The entity is about to be despawned. Its components and children can still be read."""

    _hook = "on_despawn"


class Add(AddEvent, EventPattern[*Components]):
    """`Add[A, B]` matches an `AddEvent` for A or B. Without brackets, it matches every `AddEvent`."""


class Insert(InsertEvent, EventPattern[*Components]):
    """`Insert[A, B]` matches an `InsertEvent` for A or B."""


class Discard(DiscardEvent, EventPattern[*Components]):
    """`Discard[A, B]` matches a `DiscardEvent` for A or B."""


class Remove(RemoveEvent, EventPattern[*Components]):
    """`Remove[A, B]` matches a `RemoveEvent` for A or B."""


class Despawn(DespawnEvent, EventPattern[*Components]):
    """`Despawn[A, B]` matches a `DespawnEvent` of an entity with A or B."""


class Reparent(EntityEvent):
    """The entity's parent was changed after it was spawned. A lifecycle event, like `AddEvent`."""


def is_pattern(value: object) -> bool:
    kind = get_origin(value) or value
    return isinstance(kind, type) and issubclass(kind, Event)


def resolve_pattern(pattern: object) -> tuple[type[Event], tuple[type, ...]]:
    """The event type that a pattern matches, and the components that narrow it."""
    kind = get_origin(pattern) or pattern
    if isinstance(kind, type) and issubclass(kind, Event):
        for base in kind.__mro__:
            if issubclass(base, Event) and not issubclass(base, EventPattern):
                return base, _components_of(pattern) if base is not kind else ()
    raise ScheduleError(f"{pattern!r} is not an event type. Derive it from Event or EntityEvent.")


def _components_of(pattern: object) -> tuple[type, ...]:
    """Those in its brackets, and those that its bases fixed, as in `class Armed(Add[Sword])`."""
    kind = get_origin(pattern) or pattern
    if not (isinstance(kind, type) and issubclass(kind, EventPattern)):
        return ()
    bases = vars(kind).get("__orig_bases__", kind.__bases__)
    inherited = (component for base in bases for component in _components_of(base))
    given = [a for a in get_args(pattern) if get_origin(a) is not Unpack and not isinstance(a, TypeVar)]
    for component in given:
        if not isinstance(component, type):
            raise ScheduleError(f"{component!r} is not a component class. Write {kind.__name__}[A, B].")
    return (*inherited, *given)
