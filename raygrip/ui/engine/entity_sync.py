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
    """Puts each widget's entity in the middle of its rectangle, on the surface and along its normal.

    It compares the widgets' own rows with their places, so the rest of the scene costs it nothing.
    """

    def __init__(self, world: World, tree: LayoutTree, pixel_size: float) -> None:
        self._table, self._store = TransformTable.of(world), store_of(world, Transform)
        self._tree, self._pixel_size = tree, pixel_size
        self._found = np.empty(0, np.int64)
        self._radius = 0.0

    def put(self, radius: float, rows: range | None = None) -> None:
        """Write the places that layout has changed, and put back those that something else has.

        The radius is that of the panel's curve in pixels, or 0.
        """
        table, places = self._table, self._tree.places
        turns = bool(radius or self._radius)
        if radius != self._radius:
            self._radius, rows = radius, None
        if not (rows := range(ROOT + 1, len(places)) if rows is None else rows):
            return
        if len(self._found) < len(places):
            self._found = np.empty(len(places), np.int64)
        with table.guard:
            columns = self._pixel_size, table.local, table.generations, self._found
            put = kernels().put_entities
            if count := self._put_bent(rows) if turns else put(places, rows.start, rows.stop, *columns):
                found = self._found[:count].tolist()
                self._note_written([row for row in found if row >= 0])
                if self._look_up([-row for row in found if row < 0]):
                    self.put(radius, rows)

    def _put_bent(self, rows: range) -> int:
        """What `put_entities` does, and their rotations too. Angles add up along a curve as pixels do."""
        table, places, radius = self._table, self._tree.places, self._radius
        part = places[rows.start : rows.stop]
        x = part["across"] - places["scroll_x"][part["parent"]]
        y = part["up"] + places["scroll_y"][part["parent"]]
        half = x / (2 * radius) if radius else np.zeros_like(x)
        poses, used = np.zeros((len(part), 7)), part["used"] & np.isfinite(x + y)
        with np.errstate(invalid="ignore"):
            sine, cosine = np.sin(half), np.cos(half)
        poses[:, 0], poses[:, 1] = 2 * radius * sine * cosine if radius else x, y
        poses[:, 2], poses[:, 4], poses[:, 6] = 2 * radius * sine * sine, 0 - sine, cosine
        poses[:, :3] *= self._pixel_size
        known = part["generation"] == table.generations[part["transform"]] + 1
        moved = used & known & (table.local[part["transform"], :7] != poses).any(axis=1)
        table.local[written := part["transform"][moved], :7] = poses[moved]
        found = np.concatenate([written, -rows.start - np.flatnonzero(used & ~known)])
        self._found[: len(found)] = found
        return len(found)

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
