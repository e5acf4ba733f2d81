"""Columns, beside the transform table's, that mirror some components of each entity."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

import numpy as np

from raygrip.ecs import Commands, Entity, Insert, On, Remove, World

from .columns import Floats, Rows, grown
from .geometry import Geometry, Snapshot
from .material import Material, colors_of, surface_of
from .skins import SkinnedSlots
from .table import TransformTable
from .transform import Transform


class GeometrySlots:
    """Numbers the geometries that are in use.

    `changed` holds the slots that came, went or were reshaped, and `repainted` those with new colours.
    Read a slot through its snapshot, which changes only along with those, and never through its geometry.
    """

    def __init__(self, table: TransformTable) -> None:
        self.geometries: list[Geometry | None] = []
        self.snapshots: dict[int, Snapshot] = {}
        self.bounds: Floats = np.empty((0, 2, 3))
        self.changed: set[int] = set()
        self.repainted: set[int] = set()
        self.news: set[Geometry] = set()  # updated since their snapshots were taken
        self.skinned = SkinnedSlots()
        self._table = table
        self._slots: dict[Geometry, int] = {}
        self._rows: dict[int, set[int]] = {}
        self._free: list[int] = []
        self._kept: set[int] = set()

    def acquire(self, geometry: Geometry, row: int) -> int:
        slot = self._slot_of(geometry)
        self._rows[slot].add(row)
        return slot

    def keep(self, geometry: Geometry) -> int:
        """Give it a slot, which stays until `let_go` even if no row uses it."""
        self._kept.add(slot := self._slot_of(geometry))
        return slot

    def let_go(self, slot: int) -> None:
        self._kept.discard(slot)
        self.collect([slot])

    def _slot_of(self, geometry: Geometry) -> int:
        if geometry not in self._slots:
            if not self._free:
                self._free.append(len(self.geometries))
                self.geometries.append(None)
                self.bounds = grown(self.bounds, 1 << len(self.geometries).bit_length())
            slot = self._slots[geometry] = self._free.pop()
            self.geometries[slot], self._rows[slot] = geometry, set()
            geometry._add_user(self)
            self._adopt(slot, geometry._now)
        return self._slots[geometry]

    def release(self, slot: int, row: int) -> None:
        self._rows[slot].discard(row)

    def collect(self, slots: Iterable[int]) -> None:
        """Free those of the slots that no row uses any more."""
        for slot in slots:
            geometry = self.geometries[slot]
            if geometry is not None and not self._rows[slot] and slot not in self._kept:
                geometry._remove_user(self)
                del self._slots[geometry], self._rows[slot], self.snapshots[slot]
                self.geometries[slot] = None
                self.skinned.pop(slot, None)
                self.skinned.stale = True
                self._free.append(slot)
                self.changed.add(slot)

    def rows_of(self, slot: int) -> set[int]:
        return self._rows.get(slot, set())

    def snapshot_of(self, geometry: Geometry) -> Snapshot:
        """That of its slot, or if it has none yet, the newest."""
        slot = self._slots.get(geometry)
        return geometry._now if slot is None else self.snapshots[slot]

    def updated(self, geometry: Geometry, reshaped: bool) -> None:
        self.news.add(geometry)
        if reshaped:
            self._table.note_motion()
            self._table.touched.update(self.rows_of(self._slots.get(geometry, -1)))

    def take_news(self) -> None:
        for geometry in self.news.copy():
            self.news.discard(geometry)  # first, so that an update from now on is news again
            if (slot := self._slots.get(geometry)) is not None:
                self._adopt(slot, geometry._now)

    def _adopt(self, slot: int, snapshot: Snapshot) -> None:
        if (skin := snapshot.form.skin) is not None or self.skinned:
            self.skinned.pop(slot, None)
            self.skinned.stale = True
            if skin is not None and skin.skins is not None and skin.skins.table is self._table:
                self.skinned[slot], self.skinned.skins = skin, skin.skins
            elif skin is not None:  # its joints are not in this world
                snapshot = snapshot._replace(form=skin.apply(snapshot.form))
        old, self.snapshots[slot], form = self.snapshots.get(slot), snapshot, snapshot.form
        if old is not None and old.form is form:
            self.repainted.add(slot)
            return
        self.bounds[slot] = form.bounds + np.array([[-1], [1]]) * form.margin
        self.changed.add(slot)
        self._table.touched.update(self._rows[slot])


class Instances(ABC):
    """Follows the entities that have any of some components, lazily.

    `slot` holds the slot of each row's geometry, or -1. After `sync()`, every column is current, and
    `changes` has the rows that differ. That holds for as long as `table.guard` is held.
    """

    observes = True
    """If not, something else must call `mark_stale`."""

    def __init__(self, world: World, subjects: tuple[type, ...], details: tuple[type, ...]) -> None:
        self.table = TransformTable.of(world)
        self.slots = GeometrySlots(self.table)
        self.changes = self.table.watch()
        self.slot: Rows = np.empty(0, np.int32)
        self._subjects = subjects
        self.rows: dict[Entity, int] = {}
        self._stale = dict.fromkeys(self.table.rows)
        self._materials: dict[Entity, Material] = {}  # what each was described with, but for its colour
        self._restyled: dict[Entity, None] = {}  # given another since
        kinds = dict.fromkeys((Transform, *subjects, *details))
        self._observers = [
            world.observe(each, components=kinds)
            for each in (self._on_insert, self._on_remove)
            if self.observes
        ]
        self.table.on_free.append(self.mark_stale)  # at once, as an observer's spawn may take the row next
        self.table.on_recolor.append(self.recolor)
        self.table.pending[self._refresh] = None

    def sync(self) -> None:
        with self.table.guard:
            if self.slots.news:
                self.slots.take_news()
            self.table.sync()
            if len(self.slot) < len(self.table.entities):
                self.grow(len(self.table.entities))
            if self.slots.skinned:
                self._follow_poses()

    def close(self) -> None:
        """Stop following. The geometries hold it only weakly."""
        for observer in self._observers:
            observer.remove()
        with self.table.guard:
            self.table.unwatch(self.changes)
            self.table.on_free.remove(self.mark_stale)
            self.table.on_recolor.remove(self.recolor)
            self.table.pending.pop(self._refresh, None)

    @abstractmethod
    def describe_row(self, entity: Entity, row: int) -> Geometry | None:
        """Fill the row from the entity, and return the geometry that it uses."""

    @abstractmethod
    def clear_row(self, row: int) -> None: ...

    def recolor(self, entities: Sequence[Entity], rows: Rows, colors: Floats) -> None:  # noqa: B027
        """These entities have new materials, which differ from the old only in these colours."""

    def repose(self, slots: Rows) -> None:  # noqa: B027
        """The joints of these slots have moved. Their bounds are new, and their rows are in `changes`."""

    def assign_row(self, row: int, slot: int) -> None:
        self.slot[row] = slot

    def grow(self, length: int) -> None:
        self.slot = grown(self.slot, length, -1)

    def _follow_poses(self) -> None:
        if posed := self.slots.skinned.follow(self.slots.bounds, self.slots.rows_of):
            self.repose(posed[0])
            self.changes.add(posed[1])

    def _on_insert(self, on: On[Insert[()]]) -> None:
        if on.event.components == (Material,) and on.entity in self._materials:
            self._restyled[on.entity] = None
            self.table.pending[self._refresh] = None
        else:
            self.mark_stale(on.entity)

    def _on_remove(self, on: On[Remove[()]], commands: Commands) -> None:
        entity = on.entity
        if entity in self.rows or entity in self._stale:
            self.mark_stale(entity)
            # The component is still attached, and a later observer may sync before it goes.
            commands.call(lambda _: self.mark_stale(entity))

    def mark_stale(self, entity: Entity) -> None:
        """Have the next sync describe it anew."""
        if entity in self.rows or self._is_subject(entity):
            self._stale[entity] = None
            self.table.pending[self._refresh] = None

    def _is_subject(self, entity: Entity) -> bool:
        return any(map(entity.__contains__, self._subjects))

    def _follow_materials(self) -> None:
        """Most new materials differ only in colour, which is far less work than to describe a row."""
        restyled, self._restyled = self._restyled, {}
        entities, materials = [], []
        for entity in restyled:
            if entity in self._stale:
                continue
            if (material := entity.get(Material)) and surface_of(material) == surface_of(
                self._materials[entity]
            ):
                entities.append(entity)
                materials.append(material)
            else:
                self._stale[entity] = None
        if entities:
            rows = np.fromiter(map(self.rows.__getitem__, entities), np.int32, len(entities))
            self.recolor(entities, rows, colors_of(materials))

    def _refresh(self) -> None:
        if self._restyled:
            self._follow_materials()
        stale, self._stale = self._stale, {}
        table, released = self.table, set()
        self.grow(len(table.entities))
        # Every old row is cleared first, as one of the other entities may have it now.
        rows = [self.rows.pop(entity) for entity in stale if entity in self.rows]
        for row in rows:
            if (slot := self.slot.item(row)) >= 0:
                self.slots.release(slot, row)
                released.add(slot)
                self.slot[row] = -1
            self.clear_row(row)
        table.touched.update(rows)
        for entity in stale:
            self._materials.pop(entity, None)
            if entity in table.rows and self._is_subject(entity):
                row = self.rows[entity] = table.rows[entity]
                if material := entity.get(Material):
                    self._materials[entity] = material
                if (geometry := self.describe_row(entity, row)) is not None:
                    self.assign_row(row, self.slots.acquire(geometry, row))
                table.touched.add(row)
        self.slots.collect(released)
        self.slots.skinned.stale = True
