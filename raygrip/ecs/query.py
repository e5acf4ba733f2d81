"""Queries and their filters."""

from __future__ import annotations

import types
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Generic,
    TypeAlias,
    TypeVar,
    TypeVarTuple,
    Union,
    Unpack,
    get_args,
    get_origin,
    overload,
)

from .entity import Entity
from .errors import MissingError, ScheduleError
from .mistakes import warn_of_unmarked
from .rows import Rows, Selector
from .store import CHANGE_MARKERS, ChangeLog

if TYPE_CHECKING:
    from .world import World

T = TypeVar("T")
Items = TypeVarTuple("Items")

Mut: TypeAlias = Annotated[T, "Mut"]
"""`Query[Mut[A]]` declares that the system writes to A. It marks nothing as changed."""


class With(Generic[*Items]):
    """A filter: only entities that have all of these components."""


class Without(Generic[*Items]):
    """A filter: only entities that have none of these components."""


class Added(Generic[*Items]):
    """A filter: only entities that gained all of these components since the system last ran."""


class Changed(Generic[*Items]):
    """A filter: only entities on which all of these were inserted or marked since the system last ran."""


def unpack(annotation: object) -> tuple[Any, tuple[object, ...], bool]:
    """The bare type under `Annotated` and `| None`, its metadata, and whether it was optional."""
    metadata: tuple[object, ...] = ()
    optional = False
    while True:
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin is Annotated:
            annotation, metadata = arguments[0], metadata + arguments[1:]
        elif origin in (Union, types.UnionType) and len(arguments) == 2 and types.NoneType in arguments:
            annotation, optional = arguments[arguments[0] is types.NoneType], True
        else:
            return annotation, metadata, optional


@dataclass(frozen=True, slots=True)
class QuerySpec:
    selector: Selector
    writes: frozenset[type]
    added: tuple[type, ...]
    changed: tuple[type, ...]

    @property
    def reads(self) -> frozenset[type]:
        return frozenset({*self.selector.items, *self.added, *self.changed} - {Entity})

    @classmethod
    def parse(cls, items: Iterable[object], filters: Iterable[object]) -> QuerySpec:
        kinds, required, writes = [], set(), set()
        for item in items:
            kind, metadata, optional = unpack(item)
            if any(get_origin(part) in (With, Without, Added, Changed) for part in (kind, *metadata)):
                raise ScheduleError("A filter is not a query item. Write Annotated[Query[A], With[B]].")
            kinds.append(_component_type(kind))
            if not optional and kind is not Entity:
                required.add(kind)
            if "Mut" in metadata:
                writes.add(kind)

        named: dict[object, list[type]] = {With: [], Without: [], Added: [], Changed: []}
        for rule in filters:
            if get_origin(rule) is Unpack:  # what iterating over With[A] yields
                raise ScheduleError("Filters go in a list. Write filters=[With[A]].")
            if get_origin(rule) not in named:
                raise ScheduleError(
                    f"{rule!r} is not a filter. Use With[A], Without[A], Added[A] or Changed[A]."
                )
            named[get_origin(rule)].extend(map(_component_type, get_args(rule)))
        required.update(named[With], named[Added], named[Changed])
        selector = Selector(tuple(kinds), frozenset(required), frozenset(named[Without]))
        return cls(selector, frozenset(writes), tuple(named[Added]), tuple(named[Changed]))


def _component_type(kind: object) -> type:
    if not isinstance(kind, type):
        raise ScheduleError(f"{kind!r} is not a component class. Write A, Mut[A], A | None or Entity.")
    return kind


class Query(Generic[*Items]):
    """The entities that have certain components. Iterating yields a tuple of those components for each.

    A query of one class yields the components without a tuple. It is safe to change the world during a loop,
    which skips entities that no longer match and does not visit new ones.

    ```python
    def rise(rows: rg.Query[rg.Transform, rg.Grabbable]) -> None:
        for transform, _ in rows:
            transform.position += (0, 0.001, 0)


    app.add_systems(rg.Update, rise)
    ```
    """

    __slots__ = ("_logs", "_rows", "_since")

    def __init__(self, world: World, spec: QuerySpec) -> None:
        structure = world._structure
        if spec.selector not in world._rows:
            world._rows[spec.selector] = Rows(spec.selector, structure)
        self._rows = world._rows[spec.selector]
        self._since: int | None = None  # the tick of the system's last run
        self._logs: list[ChangeLog] = []
        for log, kinds in (("added", spec.added), ("changed", spec.changed)):
            for kind in kinds:
                if getattr(structure.stores[kind], log) is None:
                    setattr(structure.stores[kind], log, ChangeLog())
                    structure.archetypes.clear()
                    if log == "changed":
                        warn_of_unmarked(kind)
                        if start_marking := CHANGE_MARKERS.get(kind):
                            start_marking(world, kind)
                self._logs.append(getattr(structure.stores[kind], log))

    @overload
    def __iter__(self: Query[T]) -> Iterator[T]: ...
    @overload
    def __iter__(self) -> Iterator[tuple[*Items]]: ...  # type: ignore[overload-cannot-match]
    def __iter__(self) -> Iterator[Any]:
        rows = self._rows
        if not rows.positions:
            return iter(())
        if not self._logs or self._since is None:
            return rows.loop()
        recent = self._recent(self._since)
        return rows.only(recent) if recent else iter(())

    def __len__(self) -> int:
        if not self._logs or self._since is None:
            return len(self._rows.positions)
        return len(self._recent(self._since))

    def _recent(self, tick: int) -> Collection[Entity]:
        entities: Collection[Entity] = self._rows.positions
        for log in self._logs:
            entities = log.since(tick, among=entities)
        return entities

    def __contains__(self, entity: Entity) -> bool:
        since = self._since
        return entity in self._rows.positions and (
            since is None or all(log.get(entity, since) > since for log in self._logs)
        )

    @overload
    def __getitem__(self: Query[T], entity: Entity) -> T: ...
    @overload
    def __getitem__(self, entity: Entity) -> tuple[*Items]: ...  # type: ignore[overload-cannot-match]
    def __getitem__(self, entity: Entity) -> Any:
        """Return the queried components of one entity."""
        if entity not in self:
            raise MissingError(f"{entity!r} is not an entity that matches this query. Test with `in` first.")
        return self._rows.row_of(entity)


class Single(Generic[*Items]):
    """A query that must match exactly one entity. Otherwise the system is skipped.

    With the annotation `Single[A] | None`, the system runs anyway and receives `None`.
    """

    __slots__ = ("_row",)

    def __init__(self, row: object) -> None:
        self._row = row

    @overload
    def get(self: Single[T]) -> T: ...
    @overload
    def get(self) -> tuple[*Items]: ...  # type: ignore[overload-cannot-match]
    def get(self) -> Any:
        """Return the queried components of the one entity."""
        return self._row
