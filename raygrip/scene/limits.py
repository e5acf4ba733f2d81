"""Who sees each entity and which planes cut it, as one number that descendants inherit."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from raygrip.ecs import Add, Entity, On, Reparent, World

from .table import TransformTable
from .transform import Transform
from .vectors import Vec3

LEFT_EYE, RIGHT_EYE, DESKTOP = 1, 2, 4
"""The viewers. In an entity's limits, these bits are those who do not see it."""
HEADSET, EVERYONE = LEFT_EYE | RIGHT_EYE, LEFT_EYE | RIGHT_EYE | DESKTOP
UNPICKED, FIRST_PLANE = 8, 4
"""The next bit says that pointers pass through it. From this one on, there is one for each plane."""
MAX_PLANES = 32


def sees(viewers: int, limits: int) -> bool:
    return bool(viewers & ~limits)


class Limits:
    """The resource that keeps the table's `limits` and `planes`. A world has none until it needs one.

    A plane is an outward unit normal and an offset. What is at a positive height over it is cut away.
    """

    def __init__(self, world: World) -> None:
        self.version = 0
        """It changes whenever a row's limits do."""
        self.cutters: dict[Entity, tuple[int, Entity]] = {}
        """The number of each plane, and what it cuts."""
        self.unseen_by: dict[Entity, int] = {}
        self._pickers = HEADSET
        self._table = table = TransformTable.of(world)
        self._stale: set[Entity] = set()
        table.planes = np.zeros((MAX_PLANES, 4))
        table.after_moves.append(self._place_planes)
        world.observe(self._on_change, Reparent)
        world.observe(self._on_change, Add, components=(Transform,))

    @classmethod
    def of(cls, world: World) -> Limits:
        return world.get_resource(cls) or world.insert_resource(cls(world))

    def pick_as(self, viewers: int) -> None:
        """Pointers hit what these see."""
        if viewers != self._pickers:
            self._pickers = viewers
            for entity in self.unseen_by:
                self._mark_stale(entity)

    def is_picked(self, entity: Entity) -> bool:
        return not (self.unseen_by and self._limits_of(entity, {}) & UNPICKED)

    def is_seen(self, entity: Entity, viewers: int) -> bool:
        return sees(viewers, self._limits_of(entity, {}))

    def differs(self, first: int, second: int) -> bool:
        """Whether one of these viewers may see something that the other does not."""
        return any(sees(first, each) != sees(second, each) for each in self.unseen_by.values())

    def hide(self, entity: Entity, viewers: int) -> None:
        self.unseen_by[entity] = viewers
        if not viewers:
            del self.unseen_by[entity]
        self._mark_stale(entity)

    def add_plane(self, entity: Entity, target: Entity) -> None:
        number = min(set(range(MAX_PLANES)) - {number for number, _ in self.cutters.values()})
        self.cutters[entity] = number, target
        self._mark_stale(entity)
        self._mark_stale(target)

    def remove_plane(self, entity: Entity) -> None:
        self._mark_stale(entity)
        self._mark_stale(self.cutters.pop(entity)[1])

    def _on_change(self, on: On[Any]) -> None:
        self._mark_stale(on.entity)

    def _mark_stale(self, entity: Entity) -> None:
        self._stale.add(entity)
        self._table.pending[self._refresh] = None

    def _limits_of(self, entity: Entity, cuts: dict[Entity, int]) -> int:
        """A plane's own entity, and so its frame, is spared the cuts of whatever carries it."""
        limits, spared = 0, False
        for above in entity.lineage():
            limits |= self.unseen_by.get(above, 0) | (0 if spared else cuts.get(above, 0))
            spared = spared or above in self.cutters
        return limits if sees(self._pickers, limits) else limits | UNPICKED

    def _refresh(self) -> None:
        stale, self._stale, table = self._stale, set(), self._table
        cuts: dict[Entity, int] = {}
        for number, target in self.cutters.values():
            cuts[target] = cuts.get(target, 0) | 1 << FIRST_PLANE + number
        self._place_planes()  # which a move does again
        for entity in {each for root in stale if root.alive for each in (root, *root.descendants())}:
            row = table.rows.get(entity)
            if row is not None and table.limits[row] != (limits := self._limits_of(entity, cuts)):
                table.limits[row] = limits
                table.touched.add(row)
                self.version += 1

    def _place_planes(self) -> None:
        """One that is hidden or flattened cuts nothing."""
        table = self._table
        for entity, (number, _) in self.cutters.items():
            plane = 0.0, 0.0, 0.0, -1.0
            if (row := table.rows.get(entity)) is not None and table.visible[row]:
                x, y, z, place = map(Vec3._make, table.matrices[row].T.tolist())
                normal = x.cross(y)
                if 0 < (size := normal.length) < math.inf:
                    normal /= size if normal.dot(z) >= 0 else -size
                    plane = *normal, -normal.dot(place)
            table.planes[number] = plane
