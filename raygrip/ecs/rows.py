"""The cached result of a query, kept up to date one entity at a time."""

from __future__ import annotations

import itertools
import weakref
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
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
        held = entity._components.keys()
        return held >= self.required and held.isdisjoint(self.excluded)


class _Loop(itertools.compress):  # type: ignore[type-arg]
    """`compress`, which skips gaps at C speed, in a form that a weak reference can follow."""


class Rows:
    """Rows in the order in which they came to match.

    A row that goes leaves a gap, so running loops stay valid. Gaps close when no loop is running.
    """

    def __init__(self, selector: Selector, structure: Structure) -> None:
        self._selector = selector
        self._values: list[Any] = []
        self._present: list[bool] = []
        self._loops: weakref.WeakSet[_Loop] = weakref.WeakSet()
        self._gappy = structure.gappy
        self.positions: dict[Entity, int] = {}

        for kind in {*selector.items, *selector.required, *selector.excluded} - {Entity}:
            structure.stores[kind].queries.append(self)
        if not selector.required:
            structure.unconditional.append(self)
        pools = [structure.stores[kind].values.keys() for kind in selector.required]
        for entity in sorted(min(pools, key=len, default=structure.entities.keys()), key=lambda e: e.id):
            self.update(entity)

    def __iter__(self) -> Iterator[Any]:
        loop = _Loop(itertools.islice(self._values, len(self._values)), self._present)
        self._loops.add(loop)
        return loop

    def only(self, entities: Iterable[Entity]) -> Iterator[Any]:
        """A loop over the rows of those of the entities that match."""
        positions = sorted(self.positions[entity] for entity in entities if entity in self.positions)
        loop = _Loop(map(self._values.__getitem__, positions), map(self._present.__getitem__, positions))
        self._loops.add(loop)
        return loop

    def row_of(self, entity: Entity) -> Any:
        return self._values[self.positions[entity]]

    def update(self, entity: Entity) -> None:
        if not self._selector.matches(entity):
            self.discard(entity)
            return
        held = entity._components
        items = [entity if kind is Entity else held.get(kind) for kind in self._selector.items]
        row = items[0] if len(items) == 1 else tuple(items)
        position = self.positions.setdefault(entity, len(self._values))
        if position < len(self._values):
            self._values[position] = row
        else:
            self._values.append(row)
            self._present.append(True)

    def discard(self, entity: Entity) -> None:
        position = self.positions.pop(entity, None)
        if position is None:
            return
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
