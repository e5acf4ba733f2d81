"""Every panel of a world in numpy columns, so that Python sees only those that change or are touched."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

import numpy as np

from raygrip.ecs import Entity, World
from raygrip.scene import Vec3
from raygrip.scene.columns import Floats, RowLog, Rows, grown
from raygrip.scene.table import TransformTable

if TYPE_CHECKING:
    from ..theme import Theme
    from .panel_state import PanelState

LEFT, TOP, RIGHT, BOTTOM, DEPTH, WIDTH, HEIGHT, PIXEL_SIZE, ON_TOP, RADIUS, SERIAL = range(11)
"""The columns of `sizes`: the box around its widgets, its own size, whether it is on top, its curve's radius
in pixels or 0, and when it was spawned."""


@functools.cache
def kernels() -> Any:
    """The module of the panels' kernels. It loads with their first use, as numba is slow to import."""
    from . import placing

    return placing


class PanelTable:
    """One slot for each spawned panel. Call `update` before reading `rows` or `sizes`."""

    def __init__(self, world: World) -> None:
        self.transforms = TransformTable.of(world)
        self.states: list[PanelState | None] = []
        self.rows: Rows = np.empty(0, np.int32)
        """Each panel's row among the transforms, or -1 if it has none or is not displayed."""
        self.sizes: Floats = np.empty((0, 11))
        self.on_top: set[PanelState] = set()
        self.curved: set[int] = set()
        self.layers: set[int] = set()
        """The slots of those that are for the runtime's compositor."""
        self.theme: Theme | None = None
        """The one that all are known to have."""
        self.reshaped: set[int] = set()
        """The slots whose columns may be out of date."""
        self.repainted: set[int] = set()
        """The slots that may have a new picture, or another panel. Whoever draws them empties it."""
        self.slots: dict[Entity, int] = {}
        self._free: list[int] = []
        self._found: Rows = np.empty(0, np.int32)
        self._slot_of_row: Rows = np.empty(0, np.int32)
        self._spawned = 0
        self._writes: RowLog | None = None
        self.transforms.on_free.append(self._lose_row)

    @classmethod
    def of(cls, world: World) -> PanelTable:
        return world.get_resource(cls) or world.insert_resource(cls(world))

    def add(self, state: PanelState) -> int:
        with self.transforms.guard:
            if self._writes is None:  # not before, so that an app without panels pays nothing
                self._writes = self.transforms.watch_writes()
            if not self._free:
                self._grow()
            slot = self.slots[state.entity] = self._free.pop()
            self._spawned += 1
            self.states[slot], self.sizes[slot, SERIAL], self.theme = state, self._spawned, None
            self.reshaped.add(slot)
            self.repainted.add(slot)
            return slot

    def remove(self, state: PanelState) -> None:
        with self.transforms.guard:
            slot = self.slots.pop(state.entity)
            self.states[slot], self.rows[slot] = None, -1
            self.on_top.discard(state)
            self.curved.discard(slot)
            self.layers.discard(slot)
            self.repainted.add(slot)
            self._free.append(slot)

    def update(self) -> None:
        """A thread that the scene does not belong to leaves the columns as they are."""
        self.transforms.sync()
        if self.reshaped and not self.transforms.structure.is_foreign():
            for slot in list(self.reshaped):
                state = self.states[slot]
                if state is None or self._describe(slot, state):
                    self.reshaped.discard(slot)

    def has_layer(self, on_top: bool) -> bool:
        return len(self.on_top) != (0 if on_top else len(self.slots))

    def near(self, start: Vec3, way: Vec3, length: float, radius: float, on_top: bool) -> list[PanelState]:
        """The panels of one layer that a moving sphere may touch, in the order they were spawned in."""
        self.update()
        transforms = self.transforms
        with transforms.guard:
            columns = self.rows, self.sizes, transforms.matrices, transforms.visible
            count = kernels().find_near(*columns, *start, *way, length, radius, on_top, self._found)
            if not (count or self.reshaped):
                return []
            slots = sorted({*self._found[:count].tolist(), *self.reshaped}, key=self.sizes[:, SERIAL].item)
            return [state for slot in slots if (state := self.states[slot]) and state.on_top is on_top]

    def take_disturbed(self) -> list[PanelState]:
        """The panels below which a transform was written since the last call."""
        if self._writes is None:
            return []
        self.update()
        if not self._writes:
            return []
        with self.transforms.guard:
            links = self.transforms.links
            slots = self._slot_of_row = grown(self._slot_of_row, len(links))
            count = kernels().find_above(self._writes.take(), self.rows, links, slots, self._found)
            return [state for slot in self._found[:count].tolist() if (state := self.states[slot])]

    def _describe(self, slot: int, state: PanelState) -> bool:
        """False if it has no Transform, and so must be looked at again."""
        row, root = self.transforms.rows.get(state.entity), state.root
        if row is None or not state.displayed:
            self.rows[slot] = -1
        else:
            box = state.box()
            self.sizes[slot, :SERIAL] = (
                *box,
                root.rect.width,
                root.rect.height,
                state.pixel_size,
                state.on_top,
                state.radius,
            )
            self.rows[slot] = row
        return row is not None

    def _lose_row(self, entity: Entity) -> None:
        if (slot := self.slots.get(entity)) is not None:
            self.rows[slot] = -1
            self.reshaped.add(slot)

    def _grow(self) -> None:
        old, new = len(self.states), max(8, 2 * len(self.states))
        self.states += [None] * (new - old)
        self._free += reversed(range(old, new))
        self.rows, self.sizes = grown(self.rows, new, -1), grown(self.sizes, new)
        self._found = grown(self._found, new)
