"""What the array views of many entities have in common."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from raygrip.ecs import Entity, WorldError

from .columns import NO_ROWS, Rows
from .table import TransformTable


class Many:
    """Some entities of one world, and their rows in its transform table."""

    __slots__ = ("_entities", "_generations", "_removals", "_rows", "_table")

    def __init__(self, entities: Iterable[Entity]) -> None:
        name = type(self).__name__
        if isinstance(entities, Entity) or not isinstance(entities, Iterable):
            raise TypeError(f"{name} takes a list of entities, not {entities!r}.")
        self._entities = tuple(entities)
        seen: set[Entity] = set()
        for entity in self._entities:
            if not isinstance(entity, Entity):
                raise TypeError(f"{name} takes entities, as spawn() returns, not {entity!r}.")
            if entity.world is not self._entities[0].world:
                raise ValueError(f"{entity} and {self._entities[0]} are in different worlds.")
            if entity in seen:
                raise ValueError(f"{entity} is given twice. {name} takes each entity once.")
            seen.add(entity)
        self._table = TransformTable.of(self._entities[0].world) if self._entities else None
        self._rows, self._removals = NO_ROWS, 0
        if self._table is not None:
            with self._table.guard:
                self._find_rows(self._table)

    @property
    def entities(self) -> tuple[Entity, ...]:
        """The entities, in the order of the rows."""
        return self._entities

    def __len__(self) -> int:
        return len(self._entities)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self):,} entities>"

    def _current_rows(self, table: TransformTable) -> Rows:
        if self._removals != table.removals:
            if not np.array_equal(table.generations[self._rows], self._generations):
                self._find_rows(table)
            self._removals = table.removals
        return self._rows

    def _find_rows(self, table: TransformTable) -> None:
        for index, entity in enumerate(self._entities):
            if entity not in table.rows:
                raise self._lacking(index, "Transform")
        self._rows = np.array([table.rows[entity] for entity in self._entities], np.int32)
        self._generations = table.generations[self._rows]
        self._removals = table.removals

    def _lacking(self, index: int, component: str) -> WorldError:
        entity = self._entities[index]
        cause = f"has no {component}. Insert one, or make" if entity.alive else "is not alive. Make"
        return WorldError(f"{entity}, in row {index}, {cause} a new {type(self).__name__} without it.")
