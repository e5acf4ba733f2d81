"""Keeps the entities of a panel's widgets where the layout puts them."""

from __future__ import annotations

import numpy as np

from raygrip.ecs import World
from raygrip.ecs.store import store_of
from raygrip.scene import Transform
from raygrip.scene.table import TransformTable

from ..layout.records import ROOT
from ..layout.tree import LayoutTree, kernels


class EntitySync:
    """Puts each widget's entity in the middle of its rectangle, at z = 0.

    It compares the widgets' own rows with their places, so the rest of the scene costs it nothing.
    """

    def __init__(self, world: World, tree: LayoutTree, pixel_size: float) -> None:
        self._table, self._store = TransformTable.of(world), store_of(world, Transform)
        self._tree, self._pixel_size = tree, pixel_size
        self._found = np.empty(0, np.int64)

    def put(self, rows: range | None = None) -> None:
        """Write the positions that layout has changed, and put back those that something else has."""
        table, places = self._table, self._tree.places
        if not (rows := range(ROOT + 1, len(places)) if rows is None else rows):
            return
        if len(self._found) < len(places):
            self._found = np.empty(len(places), np.int64)
        with table.guard:
            put = kernels().put_entities
            if count := put(
                places, rows.start, rows.stop, self._pixel_size, table.local, table.generations, self._found
            ):
                found = self._found[:count].tolist()
                self._note_written([row for row in found if row >= 0])
                if self._look_up([-row for row in found if row < 0]):
                    self.put(rows)

    def _note_written(self, rows: list[int]) -> None:
        if rows:
            self._table.touched.update(rows)
            self._table.note_motion()
        for row in rows if self._store.changed is not None else ():
            if entity := self._table.entities[row]:
                entity.mark_changed(Transform)

    def _look_up(self, unknown: list[int]) -> bool:
        """Find the rows of these places' transforms. Returns whether there were any: the rest may get one."""
        table, tree = self._table, self._tree
        known, rows = [], []
        for place in unknown:
            if (node := tree.nodes[place]) is None:
                tree.places["used"][place] = False
            elif node.entity in table.rows:
                known.append(place)
                rows.append(table.rows[node.entity])
        if known:
            tree.places["transform"][known] = rows
            tree.places["generation"][known] = table.generations[rows] + 1
        return bool(known)
