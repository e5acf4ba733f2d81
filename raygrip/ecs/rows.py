"""The cached result of a query, kept up to date one entity at a time."""

from __future__ import annotations

import itertools
import weakref
from collections.abc import Callable, Iterable, Iterator
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING, Any

from .entity import Entity

if TYPE_CHECKING:
    from .structure import Structure


@dataclass(frozen=True, slots=True)
class Selector:
    """Which entities match, and which of their components make up a row."""

    items: tuple[type, ...]
    required: frozenset[type]
    excluded: frozenset[type]

    def matches(self, entity: Entity) -> bool:
        return self.accepts(entity._components.keys())

    def accepts(self, held: AbstractSet[type]) -> bool:
        return held >= self.required and held.isdisjoint(self.excluded)

    def row_maker(self) -> Callable[[Entity], Any]:
        """A function from a matching entity to its row, which is quickest for the usual kinds of row."""
        items = self.items
        if items == (Entity,):
            return lambda entity: entity
        if items and self.required.issuperset(items) and Entity not in items:
            pick = itemgetter(*items)
            return lambda entity: pick(entity._components)
        if len(items) == 1:
            return lambda entity: entity._components.get(items[0])
        return lambda entity: tuple([entity if k is Entity else entity._components.get(k) for k in items])


class _Straight(itertools.chain):  # type: ignore[type-arg]
    """`chain`, which runs through a list of parts at C speed, in a form that a weak reference can follow."""

    __slots__ = ("__weakref__",)


class _Skipping(itertools.compress):  # type: ignore[type-arg]
    """Likewise for `compress`, which skips gaps."""

    __slots__ = ("__weakref__",)


class Rows:
    """Rows in the order in which they came to match.

    A row that goes leaves a gap, so running loops stay valid. Gaps close when no loop is running.
    While there are none, a loop runs straight down the list, and is diverted if rows come or go under it.
    """

    def __init__(self, selector: Selector, structure: Structure) -> None:
        self.selector = selector
        self._make_row = selector.row_maker()
        self._values: list[Any] = []
        self._present: list[bool] = []
        self._loops: set[weakref.ref[Iterator[Any]]] = set()  # not a WeakSet, which is written in Python
        self._straight: dict[weakref.ref[Iterator[Any]], list[Iterator[Any]]] = {}
        self._gappy = structure.gappy
        self.positions: dict[Entity, int] = {}

        for kind in {*selector.items, *selector.required, *selector.excluded} - {Entity}:
            structure.stores[kind].queries.append(self)
        if not selector.required:
            structure.unconditional.append(self)
        structure.archetypes.clear()
        pools = [structure.stores[kind].holders for kind in selector.required]
        candidates = min(pools, key=len, default=structure.entities)
        for entity in sorted(candidates, key=attrgetter("id")):
            if selector.matches(entity):
                self.add(entity)

    def loop(self) -> Iterator[Any]:
        if len(self._values) > len(self.positions):
            return self._skipping(itertools.islice(self._values, len(self._values)), self._present)
        parts: list[Iterator[Any]] = [iter(self._values)]
        loop = _Straight.from_iterable(parts)
        self._straight[weakref.ref(loop, self._straight.pop)] = parts
        return loop

    def only(self, entities: Iterable[Entity]) -> Iterator[Any]:
        """A loop over the rows of these entities, which all match."""
        positions = sorted(map(self.positions.__getitem__, entities))
        values, present = map(self._values.__getitem__, positions), map(self._present.__getitem__, positions)
        return self._skipping(values, present)

    def _skipping(self, values: Iterable[Any], present: Iterable[bool]) -> Iterator[Any]:
        loop = _Skipping(values, present)
        self._loops.add(weakref.ref(loop, self._loops.discard))
        return loop

    def _divert(self) -> None:
        """Use up each straight loop, and give it the rows that it had left in a form that skips gaps."""
        for parts in list(self._straight.values()):
            end = len(self._values)
            if left := len(list(parts[0])):
                values, present = (
                    itertools.islice(c, end - left, end) for c in (self._values, self._present)
                )
                parts.append(self._skipping(values, present))
        self._straight.clear()

    def row_of(self, entity: Entity) -> Any:
        return self._values[self.positions[entity]]

    def update(self, entity: Entity) -> None:
        if not self.selector.matches(entity):
            self.discard(entity)
        elif entity in self.positions:
            self._values[self.positions[entity]] = self._make_row(entity)
        else:
            self.add(entity)

    def add(self, entity: Entity) -> None:
        """Give a row to an entity that matches and has none."""
        if self._straight:
            self._divert()
        self.positions[entity] = len(self._values)
        self._values.append(self._make_row(entity))
        self._present.append(True)

    def discard(self, entity: Entity) -> None:
        position = self.positions.pop(entity, None)
        if position is None:
            return
        if self._straight:
            self._divert()
        self._values[position] = None
        self._present[position] = False
        if len(self._values) > 2 * len(self.positions) + 32:
            self.close_gaps()

    def close_gaps(self) -> None:
        if self._loops:
            self._gappy.add(self)
        else:
            self._gappy.discard(self)
            self._values = list(itertools.compress(self._values, self._present))
            self._present = [True] * len(self._values)
            self.positions = dict(zip(self.positions, itertools.count()))
