"""Turns many entities to the head at once."""

from __future__ import annotations

import numpy as np

from raygrip.ecs import Entity, World
from raygrip.ecs.entity import mark_all_changed
from raygrip.ecs.store import store_of
from raygrip.scene import GlobalTransform, Quat, Transform
from raygrip.scene.columns import NO_ROWS, Rows
from raygrip.scene.table import MIRRORS, UNFLIP, TransformTable
from raygrip.scene.user_space import UserSpace
from raygrip.xr import Origin

from .panel_table import kernels

ROTATION = 3
"""Its first column among the local transforms."""
_UNFLIP = np.column_stack([UNFLIP, MIRRORS]).astype(np.float64)


class Facing:
    """The resource that holds the rows of all entities with a `FaceUser`."""

    def __init__(self, world: World) -> None:
        self.entities: dict[Entity, bool] = {}
        """Whether each stays upright."""
        self._table, self._store = TransformTable.of(world), store_of(world, Transform)
        self._head, self._user = world.resource(Origin).head, world.resource(UserSpace)
        self._rows: Rows = NO_ROWS
        self._upright = np.empty(0, np.bool_)
        self._table.on_free.append(self._lose_row)

    def add(self, entity: Entity, upright: bool) -> None:
        self.entities[entity], self._rows = upright, NO_ROWS

    def remove(self, entity: Entity) -> None:
        self._lose_row(entity)
        self.entities.pop(entity, None)

    def turn_to_user(self) -> None:
        table, head = self._table, self._head[GlobalTransform].position
        space = self._user.tracking()
        with table.guard:
            table.sync()
            if len(self._rows) != len(self.entities):  # also while one lacks a Transform
                self._find_rows()
            turned, turns = np.empty_like(self._rows), np.empty((len(self._rows), 4))
            columns = self._rows, self._upright, table.links, table.matrices, table.rotations, _UNFLIP
            if count := kernels().face(*columns, *head, *space.rotation(Quat()), turned, turns):
                if self._store.changed is not None:
                    entities = map(table.entities.__getitem__, turned[:count].tolist())
                    mark_all_changed(list(filter(None, entities)), Transform)
                table.write(turned[:count], ROTATION, turns[:count])

    def _find_rows(self) -> None:
        rows = self._table.rows
        placed = list(filter(rows.__contains__, self.entities))
        self._rows = np.fromiter(map(rows.__getitem__, placed), np.int32, len(placed))
        self._upright = np.fromiter(map(self.entities.__getitem__, placed), np.bool_, len(placed))

    def _lose_row(self, entity: Entity) -> None:
        if entity in self.entities:
            self._rows = NO_ROWS
