"""Components and bundles. Any object is a component; these bases add optional behaviour."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Self

from .mistakes import NOT_COMPONENTS, brief, explain, refuse_numbers, refuse_plugin

if TYPE_CHECKING:
    from .entity import Entity


class Component:
    """An optional base class for components that need other components, or callbacks of their own.

    The `on_` methods are called hooks. They run before observers when the component is inserted, and after
    observers when it is removed. Changes that a hook makes to entities wait until the current operation ends.

    ```python
    class Tool(rg.ecs.Component):
        requires = (rg.Transform, rg.Grabbable)


    assert rg.Grabbable in app.spawn(Tool())
    ```
    """

    __slots__ = ()

    requires: ClassVar[tuple[type, ...]] = ()
    """Classes of component that are created without arguments and added with this one, if missing."""

    def for_entity(self, entity: Entity) -> Self:
        """Return the object to store on the entity. It is called first, so it can raise to refuse."""
        return self

    def on_add(self, entity: Entity) -> None:
        """Called when the entity gains a component of this class that it did not have before."""

    def on_insert(self, entity: Entity) -> None:
        """Called when this object is inserted, as a new component or in place of an old one."""

    def on_discard(self, entity: Entity) -> None:
        """Called just before this object is replaced or removed."""

    def on_remove(self, entity: Entity) -> None:
        """Called just before the entity loses its component of this class."""

    def on_despawn(self, entity: Entity) -> None:
        """Called just before the entity is despawned."""


class Bundle:
    """A base class for dataclasses whose fields are inserted as separate components.

    Fields that are `None` are skipped.
    """

    __slots__ = ()


@dataclasses.dataclass(frozen=True, slots=True)
class Hidden:
    """A component that an entity has while its own `visible` is set to false."""


@dataclasses.dataclass(frozen=True, slots=True)
class BuiltIn:
    """A component for entities that raygrip or a plugin spawns for its own use.

    The inspector hides them and their descendants by default.
    """


explain(Hidden, BuiltIn, exact=True)


def by_type(components: Iterable[Any]) -> dict[type, Any]:
    """The components by their type, with tuples, lists and bundles unpacked."""
    found: dict[type, Any] = {}
    _collect(components, found)
    return found


def _collect(components: Iterable[Any], found: dict[type, Any]) -> None:
    for value in components:
        kind = type(value)
        if kind is tuple or kind is list:
            try:
                _collect(value, found)
            except (TypeError, ValueError):
                refuse_numbers(value)
                raise
        elif isinstance(value, Bundle):
            parts = (getattr(value, field.name) for field in dataclasses.fields(value))  # type: ignore[arg-type]
            _collect((part for part in parts if part is not None), found)
        elif isinstance(value, type):
            raise TypeError(f"{value.__name__} is a class, not a component. Write {value.__name__}().")
        elif kind in NOT_COMPONENTS:
            raise TypeError(f"{brief(value)} cannot be a component. {NOT_COMPONENTS[kind].format(value)}")
        elif kind in found:
            raise ValueError(f"{kind.__name__} is given twice. An entity holds one component of each type.")
        else:
            if hasattr(value, "build") and not isinstance(value, Component):
                refuse_plugin(kind)
            found[kind] = value


def check_types(kinds: Iterable[object]) -> None:
    for kind in kinds:
        if not isinstance(kind, type):
            cure = f"{kind} without quotes" if isinstance(kind, str) else type(kind).__name__
            raise TypeError(f"Expected a class, not the value {kind!r}. Write {cure}.")
