"""Columns, beside the transform table's, that mirror some components of each entity."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable

import numpy as np

from raygrip.ecs import Commands, Entity, Insert, On, Remove, World

from .columns import Floats, Rows, grown
from .geometry import Geometry
from .table import TransformTable
from .transform import Transform


class GeometrySlots:
    """Numbers the geometries that are in use.

    `changed` holds the slots that came, went or were reshaped, and `repainted` those with new colours.
    """

    def __init__(self, table: TransformTable) -> None:
        self.geometries: list[Geometry | None] = []
        self.bounds: Floats = np.empty((0, 2, 3))
        self.changed: set[int] = set()
        self.repainted: set[int] = set()
        self._table = table
        self._slots: dict[Geometry, int] = {}
        self._rows: dict[int, set[int]] = {}
        self._free: list[int] = []

    def acquire(self, geometry: Geometry, row: int) -> int:
        if geometry not in self._slots:
            if not self._free:
                self._free.append(len(self.geometries))
                self.geometries.append(None)
                self.bounds = grown(self.bounds, 1 << len(self.geometries).bit_length())
            slot = self._slots[geometry] = self._free.pop()
            self.geometries[slot], self._rows[slot] = geometry, set()
            geometry._users.add(self)
            self.reshaped(geometry)
        slot = self._slots[geometry]
        self._rows[slot].add(row)
        return slot

    def release(self, slot: int, row: int) -> None:
        self._rows[slot].discard(row)

    def collect(self, slots: Iterable[int]) -> None:
        """Free those of the slots that no row uses any more."""
        for slot in slots:
            geometry = self.geometries[slot]
            if geometry is not None and not self._rows[slot]:
                geometry._users.discard(self)
                del self._slots[geometry], self._rows[slot]
                self.geometries[slot] = None
                self._free.append(slot)
                self.changed.add(slot)

    def rows_of(self, slot: int) -> set[int]:
        return self._rows.get(slot, set())

    def reshaped(self, geometry: Geometry) -> None:
        slot = self._slots[geometry]
        self.bounds[slot] = geometry.bounds + np.array([[-1], [1]]) * geometry._margin
        self.changed.add(slot)
        self._table.moved |= self._rows[slot]

    def recolored(self, geometry: Geometry) -> None:
        self.repainted.add(self._slots[geometry])


class Instances(ABC):
    """Follows the entities that have any of some components, lazily.

    `slot` holds the slot of each row's geometry, or -1. After `table.sync()`, every column is current,
    and `changes` has the rows that differ.
    """

    def __init__(self, world: World, subjects: tuple[type, ...], details: tuple[type, ...]) -> None:
        self.table = TransformTable.of(world)
        self.slots = GeometrySlots(self.table)
        self.changes = self.table.watch()
        self.slot: Rows = np.empty(0, np.int32)
        self._subjects = subjects
        self._rows: dict[Entity, int] = {}
        self._stale = dict.fromkeys(self.table.rows)
        for observer in (self._on_insert, self._on_remove):
            world.observe(observer, components=(Transform, *subjects, *details))
        self.table.on_free.append(self._mark)  # at once, as an observer's spawn may take the row next
        self.table.pending[self._refresh] = None

    def sync(self) -> None:
        self.table.sync()
        if len(self.slot) < len(self.table.entities):
            self._grow(len(self.table.entities))

    @abstractmethod
    def _describe(self, entity: Entity, row: int) -> Geometry | None:
        """Fill the row from the entity, and return the geometry that it uses."""

    @abstractmethod
    def _clear(self, row: int) -> None: ...

    def _assign(self, row: int, slot: int) -> None:
        self.slot[row] = slot

    def _grow(self, length: int) -> None:
        self.slot = grown(self.slot, length, -1)

    def _on_insert(self, on: On[Insert[()]]) -> None:
        self._mark(on.entity)

    def _on_remove(self, on: On[Remove[()]], commands: Commands) -> None:
        entity = on.entity
        if entity in self._rows or entity in self._stale:
            self._mark(entity)
            # The component is still attached, and a later observer may sync before it goes.
            commands.call(lambda _: self._mark(entity))

    def _mark(self, entity: Entity) -> None:
        if entity in self._rows or any(kind in entity for kind in self._subjects):
            self._stale[entity] = None
            self.table.pending[self._refresh] = None

    def _refresh(self) -> None:
        stale, self._stale = self._stale, {}
        self._grow(len(self.table.entities))
        released = set()
        # Every old row is cleared first, as one of the other entities may have it now.
        for row in [self._rows.pop(entity) for entity in stale if entity in self._rows]:
            if (slot := int(self.slot[row])) >= 0:
                self.slots.release(slot, row)
                released.add(slot)
            self.slot[row] = -1
            self._clear(row)
            self.table.touched.add(row)
        for entity in stale:
            if entity in self.table.rows and any(kind in entity for kind in self._subjects):
                row = self._rows[entity] = self.table.rows[entity]
                if (geometry := self._describe(entity, row)) is not None:
                    self._assign(row, self.slots.acquire(geometry, row))
                self.table.touched.add(row)
        self.slots.collect(released)
