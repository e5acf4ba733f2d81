"""Every instance of a geometry, in the columns that culling and the shaders read."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from raygrip.ecs import Entity, World
from raygrip.scene import Highlight, Lines, Material, Mesh
from raygrip.scene.color import linear, to_linear
from raygrip.scene.columns import NO_ROWS, Floats, RowLog, Rows, grown
from raygrip.scene.geometry import KINDS, Geometry, Snapshot, geometry_of
from raygrip.scene.instances import Instances
from raygrip.scene.material import Overlay, Slight

from .culling import place
from .material_slots import Looks, details_of
from .news import News
from .packing import anchor_of, parts_of
from .sort_keys import (
    CASTS_SHADOW,
    CUT_OUT,
    LINES,
    LOOK_SHIFT,
    MAPPED,
    NOT_DRAWN,
    NUMBER_MASK,
    OVERLAY,
    PARTS_SHIFT,
    PLAIN,
    POINTS,
    STYLE_SHIFT,
    TEXTURED,
    TRANSLUCENT,
    TWO_SIDED,
)

EXPECTED_FRAMES = 1000

_APPEARANCE = struct.Struct("8f")  # which writes the end of a row several times faster than numpy
_GREY, _WHITE = Material("#c8ccd4"), Material()


class Changes(NamedTuple):
    rows: Rows = NO_ROWS
    order: bool = False
    shadows: bool = False


class Drawables(Instances):
    """`data` has three matrix rows, a colour and a surface for each. `order` lists them by their `keys`.

    `owners` has the row of each slot that only one row uses, or else -1. `slot_news` tells of the slots that
    came, went or changed. Each of the `logs` gets the rows that changed, whoever's plan brought that about.
    """

    def __init__(self, world: World) -> None:
        self.data = np.empty((0, 5, 4), np.float32)
        self.spheres: Floats = np.empty((0, 4))
        self.keys = np.empty(0, np.int64)
        self.order: Rows = NO_ROWS
        self.looks = Looks()
        self.owners: Rows = NO_ROWS
        self.slot_news = News()
        self.logs: list[RowLog] = []
        self.slight: set[int] = set()  # among the rows that are drawn, those that are `Slight`
        self.roundness: Floats = np.empty((0, 4))  # of each slot, as blend_order.py has it
        self._traits = np.empty(0, np.int64)  # the part of a key that components decide
        self._see_through = np.empty(0, np.bool_)  # by the colour of its material
        self._anchors: Floats = np.empty((0, 3))
        self._described: dict[int, tuple[int, bool]] = {}  # what the traits of a slot's rows rest on
        self._expected: dict[int, int] = {}  # slots that need no row, for so many more updates
        super().__init__(world, tuple(KINDS), (Material, Highlight, Overlay))

    def update(self) -> Changes:
        with self.table.guard:
            return self._update()

    def expect(self, geometry: Geometry) -> None:
        """Give it a slot for a while, so that the painter can have it before an entity does."""
        with self.table.guard:
            self._expected[self.slots.keep(geometry)] = EXPECTED_FRAMES

    def _update(self) -> Changes:
        self.sync()
        if self._expected:
            self._count_down()
        retextured, new_holes = self.looks.take_news() if self.looks.news else ([], False)
        if restyled := self._follow_geometries() + retextured:
            for row in restyled:
                if entity := self.table.entities[row]:
                    self.describe_row(entity, row)
            self.changes.add(np.unique(np.array(restyled, np.int32)))
        if not self.changes:
            return Changes(shadows=new_holes)
        rows, table = self.changes.take(), self.table
        if len(rows) > 64:  # such as the widgets of a list that scrolls, none of which has a geometry
            rows = rows[(self.slot.take(rows) >= 0) | (self.keys.take(rows) != NOT_DRAWN)]
        columns = (
            self.slot,
            self.slots.bounds,
            self._anchors,
            self._traits,
            self.data,
            self.spheres,
            self.keys,
        )
        rekeyed, shadows = place(rows, table.matrices, table.visible, *columns)
        for log in self.logs:
            log.add(rows)
        if rekeyed:
            self._sort(rows)
        return Changes(rows, rekeyed, shadows or new_holes)

    def _count_down(self) -> None:
        for slot, left in list(self._expected.items()):
            self._expected[slot] -= 1
            if not left:
                del self._expected[slot]
                self.slots.let_go(slot)

    def _follow_geometries(self) -> list[int]:
        """Returns the rows whose geometry gained or lost a part, its translucency, or holes in its shadow."""
        slots = self.slots
        if not (slots.changed or slots.repainted):
            return []
        rows: list[int] = []
        self._anchors = grown(self._anchors, len(slots.bounds))
        self.roundness = grown(self.roundness, len(slots.bounds))
        for slot in slots.changed | slots.repainted:
            self.roundness[slot] = 0
            if (snapshot := slots.snapshots.get(slot)) is None:
                self._described.pop(slot, None)
                continue
            self._anchors[slot] = anchor_of(snapshot.form)
            if self._described.get(slot) != (gist := _gist(snapshot)):
                self._described[slot] = gist
                rows += slots.rows_of(slot)
            elif snapshot.translucent:  # and so only a cut-out casts one
                rows += [row for row in slots.rows_of(slot) if self._traits.item(row) & CASTS_SHADOW]
        self.slot_news.tell(slots.changed | slots.repainted)
        slots.changed.clear()
        slots.repainted.clear()
        return rows

    def _sort(self, changed: Rows) -> None:
        """From the last order, as a stable sort is quick on what is nearly sorted."""
        stays = np.ones(len(self.keys), np.bool_)
        stays[changed] = False
        rows = np.concatenate([self.order[stays[self.order]], changed[self.keys[changed] != NOT_DRAWN]])
        self.order = rows[np.argsort(self.keys[rows], kind="stable")]
        slots = self.slot[self.order]
        self.owners = np.empty(len(self.slots.geometries), np.int32)
        self.owners[slots] = self.order
        self.owners[np.bincount(slots, minlength=len(self.owners)) != 1] = -1

    def describe_row(self, entity: Entity, row: int) -> Geometry | None:
        self.slight.add(row) if Slight in entity else self.slight.discard(row)
        if (geometry := geometry_of(entity)) is None:
            return None
        snapshot = self.slots.snapshot_of(geometry)
        material = entity.get(Material) or (_GREY if snapshot.colors is None else _WHITE)
        glow = highlight.strength if (highlight := entity.get(Highlight)) else 0
        surface = material.roughness, material.metallic, material.unlit, glow
        _APPEARANCE.pack_into(
            self.data.data, row * self.data.strides[0] + 48, *linear(material.color), *surface
        )
        self.clear_row(row)
        is_mesh = isinstance(geometry, Mesh)
        details = details_of(material) if is_mesh and vars(material) else ()
        look = self.looks.acquire(material.texture if is_mesh else None, material.alpha_cutoff, details, row)
        if details:
            style = MAPPED
        elif is_mesh:
            style = CUT_OUT if material.alpha_cutoff is not None else TEXTURED if look else PLAIN
        else:
            style = LINES if isinstance(geometry, Lines) else POINTS
        self._see_through[row] = material.color.alpha < 1
        translucent = material.alpha_cutoff is None and (
            material.color.alpha < 1 or snapshot.translucent or self.looks.is_translucent(look)
        )
        self._traits[row] = (
            style << STYLE_SHIFT
            | look << LOOK_SHIFT
            | parts_of(snapshot) << PARTS_SHIFT
            | (material.double_sided or not is_mesh) * TWO_SIDED
            | translucent * TRANSLUCENT
            | (is_mesh and not translucent and not material.unlit) * CASTS_SHADOW
            | (material.on_top or Overlay in entity) * OVERLAY
        )
        return geometry

    def recolor(self, entities: Sequence[Entity], rows: Rows, colors: Floats) -> None:
        """Rows that are stale are described anew anyway, and any other without a geometry is never read."""
        self.grow(len(self.table.entities))
        for index in np.flatnonzero(self._see_through[rows] != (colors[:, 3] < 1)).tolist():
            self.mark_stale(entities[index])
        self.data[rows, 3] = to_linear(colors)
        self.changes.add(rows)

    def assign_row(self, row: int, slot: int) -> None:
        super().assign_row(row, slot)
        if len(self.slots.rows_of(slot)) == 1:
            self._described[slot] = _gist(self.slots.snapshots[slot])

    def clear_row(self, row: int) -> None:
        if look := self._traits.item(row) >> LOOK_SHIFT & NUMBER_MASK:
            self.looks.release(look, row)
        self._traits[row] = 0

    def grow(self, length: int) -> None:
        super().grow(length)
        self._see_through = grown(self._see_through, length)
        self.data, self._traits = grown(self.data, length), grown(self._traits, length)
        self.spheres, self.keys = grown(self.spheres, length), grown(self.keys, length, NOT_DRAWN)


def _gist(snapshot: Snapshot) -> tuple[int, bool]:
    return parts_of(snapshot), snapshot.translucent
