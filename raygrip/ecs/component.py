"""Components and bundles. Any object is a component; these bases add optional behaviour."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Self

from .mistakes import NOT_COMPONENTS, brief, explain, refuse_numbers, refuse_plugin

if TYPE_CHECKING:
    from .entity import Entity


class Component:
    """An optional base for components that need hooks or other components.

    Hooks run before observers when a component comes, and after them when it goes.
    As in those observers, structural changes wait until the operation ends.
    """

    __slots__ = ()

    requires: ClassVar[tuple[type, ...]] = ()
    """Components that are added with this one, made without arguments, where they are missing."""

    def for_entity(self, entity: Entity) -> Self:
        """The value to store. Runs before anything changes, so it may raise to refuse."""
        return self

    def on_add(self, entity: Entity) -> None:
        """The entity did not have this type of component before."""

    def on_insert(self, entity: Entity) -> None:
        """This value was written, as a new component or over an old one."""

    def on_discard(self, entity: Entity) -> None:
        """This value is about to be overwritten or removed."""

    def on_remove(self, entity: Entity) -> None:
        """The entity is about to lose this type of component."""

    def on_despawn(self, entity: Entity) -> None:
        """The entity is about to be despawned."""


class Bundle:
    """A base for dataclasses whose fields are inserted as separate components. `None` is left out."""

    __slots__ = ()


@dataclasses.dataclass(frozen=True, slots=True)
class Hidden:
    """Marks an entity whose own `visible` was set to false."""


@dataclasses.dataclass(frozen=True, slots=True)
class BuiltIn:
    """Marks the root of what raygrip or a plugin spawns for its own use. The inspector folds that away."""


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
