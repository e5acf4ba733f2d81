"""The reading half of a world."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeVar, overload

from raygrip._base.checks import suggestion

from .component import check_types
from .entity import Entity
from .errors import MissingError, ScheduleError
from .query import Query, QuerySpec

if TYPE_CHECKING:
    from .world import World

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")


class WorldView:
    """A read-only view of a world, which conditions and pointer queries receive."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._resources: dict[type, Any] = world._resources

    @property
    def entities(self) -> tuple[Entity, ...]:
        """Every entity, oldest first."""
        return tuple(self._world._structure.entities)

    def find(self, name: str) -> Entity:
        """Return the entity with this name.

        If there are several, it is the one that has had the name longest.
        """
        named = self._world._structure.named
        if name not in named:
            raise MissingError(f"No entity is named {name!r}.{suggestion(name, named)}")
        return next(iter(named[name]))

    def resource(self, kind: type[A]) -> A:
        """Return the resource of exactly this class, or raise `MissingError`."""
        try:
            return self._resources[kind]  # type: ignore[no-any-return]
        except KeyError:
            check_types([kind])
            raise MissingError(
                f"The world has no {kind.__name__} resource. Add one with world.insert_resource()."
            ) from None

    def get_resource(self, kind: type[A]) -> A | None:
        """Return the resource of exactly this class, or `None`."""
        return self._resources.get(kind)

    @overload
    def query(self, a: type[A], /, *, filters: Iterable[object] = ()) -> Query[A]: ...
    @overload
    def query(self, a: type[A], b: type[B], /, *, filters: Iterable[object] = ()) -> Query[A, B]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], c: type[C], /, *, filters: Iterable[object] = ()
    ) -> Query[A, B, C]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], c: type[C], d: type[D], /, *, filters: Iterable[object] = ()
    ) -> Query[A, B, C, D]: ...
    @overload
    def query(self, *items: object, filters: Iterable[object] = ()) -> Query[*tuple[Any, ...]]: ...
    def query(self, *items: object, filters: Iterable[object] = ()) -> Query[*tuple[Any, ...]]:
        """Return a `Query`, as in `world.query(Entity, Health, filters=[Without[Armour]])`."""
        key = items, tuple(filters)
        queries = self._world._queries
        try:
            return queries[key]
        except (KeyError, TypeError):  # an unhashable item is no class, as parsing will say
            pass
        spec = QuerySpec.parse(*key)
        if not items:
            raise ScheduleError("A query needs an item. Write world.query(Entity) for every entity.")
        if spec.added or spec.changed:
            raise ScheduleError("Added and Changed mean 'since this system last ran'. Use them in a system.")
        return queries.setdefault(key, Query(self._world, spec))
