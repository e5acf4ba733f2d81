"""Every transform of a world, in numpy columns that are brought up to date on demand."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from threading import get_ident

import numpy as np

from raygrip.ecs import Add, Commands, Entity, Hidden, On, Remove, Reparent, World
from raygrip.ecs.ownership import ownership_of

from .columns import Floats, RowLog, Rows, grown, kernels

PARENT, FIRST_CHILD, NEXT, PREVIOUS, HIDDEN, FLIPS = range(6)
"""The columns of `links`. `FLIPS` has a bit for each axis that points against that of the row's rotation."""
_UNLINKED = (-1, -1, -1, -1, 1, 0)
_NONE, _X, _Y, _Z = (0.0, 0.0, 0.0, 1.0), (1.0, 0.0, 0.0, 0.0), (0.0, 1.0, 0.0, 0.0), (0.0, 0.0, 1.0, 0.0)
UNFLIP = _NONE, _X, _Y, _Z, _Z, _Y, _X, _NONE
"""For each value of `FLIPS`, the half turn after which no axis is flipped, or all three are."""
MIRRORS = (False, True, True, False, True, False, False, True)
_IDENTITY = (0, 0, 0, 0, 0, 0, 1, 1, 1, 1)


def _bytes_of(column: Floats) -> memoryview:
    return column.reshape(-1).view(np.uint8).data


class TransformTable:
    """One row for each entity with a Transform. Entities without one pass their parent's on.

    Call `sync` before reading `matrices`, `rotations` or `visible`.

    Kernels check no bounds, so whoever links rows, grows a column here or beside these, or hands columns
    to a kernel holds `guard`. Writing to a row of `local` and noting it in `touched` needs none.
    """

    def __init__(self, world: World) -> None:
        self.structure = ownership_of(world)
        self.guard = self.structure.guard
        self.rows: dict[Entity, int] = {}
        self.entities: list[Entity | None] = []
        self.local: Floats = np.empty((0, 10))  # position, rotation, scale
        self.matrices: Floats = np.empty((0, 3, 4))
        self.rotations: Floats = np.empty((0, 4))
        self.visible = np.empty(0, np.bool_)
        self.limits = np.empty(0, np.int64)  # who does not see each row, and what cuts it, as in limits.py
        self.planes: Floats = np.empty((0, 4))
        self.after_moves: list[Callable[[], None]] = []
        self.local_bytes = _bytes_of(self.local)
        self._view_bytes()
        self.touched: set[int] = set()  # the rows that the next sync updates
        self.pending: dict[Callable[[], None], None] = {}  # work that the next sync does first
        self.still: dict[int, object] = {}  # a token for each thread that has moved nothing since a cast
        self.removals = 0
        self.generations = np.empty(0, np.int64)  # how often each row was given up
        self.on_free: list[Callable[[Entity], None]] = []  # told of an entity that gives up its row
        self.on_recolor: list[Callable[[Sequence[Entity], Rows, Floats], None]] = []  # told by `Materials`
        self.links: Rows = np.empty((0, 6), np.int32)
        self._marks = np.empty(0, np.bool_)
        self._updated: Rows = np.empty(0, np.int32)
        self.moved_together: dict[int, Rows] = {}  # like `touched`, for arrays of rows, by their ids
        self._free: list[int] = []
        self._logs: list[RowLog] = []
        self._write_logs: list[RowLog] = []
        self._syncing = False
        world.observe(self._on_reparent)
        world.observe(self._on_hide)
        world.observe(self._on_show)

    @classmethod
    def of(cls, world: World) -> TransformTable:
        return world.get_resource(cls) or world.insert_resource(cls(world))

    def watch(self) -> RowLog:
        """A log of the rows that each later sync updates, starting with all there are."""
        log = RowLog()
        with self.guard:
            log.add(np.fromiter(self.rows.values(), np.int32, len(self.rows)))
            self._logs.append(log)
        return log

    def watch_writes(self) -> RowLog:
        """A log of the rows that are written or linked from now on, without those that only go along."""
        self._write_logs.append(RowLog())
        return self._write_logs[-1]

    def unwatch(self, log: RowLog) -> None:
        self._logs.remove(log)

    def add(self, entity: Entity) -> int:
        with self.guard:
            if not self._free:
                self._grow()
            row = self.rows[entity] = self._free.pop()
            self.entities[row] = entity
            self._attach(entity, row)
            if self._attach_below(entity):
                self.note_motion()
            return row

    def remove(self, entity: Entity) -> None:
        with self.guard:
            row = self.rows.pop(entity)
            self.entities[row] = None
            self._attach_below(entity)
            self._unlink(row)
            self.links[row] = _UNLINKED
            self.touched.add(row)
            self._free.append(row)
            self.generations[row] += 1
            self.removals += 1
            for callback in self.on_free:
                callback(entity)

    def write(self, rows: Rows, first_column: int, values: Floats) -> None:
        """Set a part of `local` for many rows, from as many rows of values or from one. Hold `guard`."""
        kernels().scatter(values, rows, first_column, self.local)
        self.note_written(rows)

    def note_written(self, rows: Rows) -> None:
        """Have the next sync update these rows. Hold `guard`."""
        if len(self.moved_together) >= 1024:  # nobody syncs, so it must not grow for ever
            self.touched.update(self.moved_together.popitem()[1].tolist())
        self.moved_together[id(rows)] = rows
        self.note_motion()

    def note_motion(self) -> None:
        """End the casts that this thread is reading. Others go on, as they could not have avoided it."""
        if self.still:
            self.still.pop(get_ident(), None)

    def stillness(self) -> object:
        """The same object for as long as this thread moves nothing."""
        return self.still.get(get_ident()) or self.still.setdefault(get_ident(), object())

    def sync(self) -> None:
        """A thread that the scene does not belong to leaves the pending work, such as layout, undone."""
        if not (self.touched or self.pending or self.moved_together or self._syncing):
            return
        with self.guard:
            outer, self._syncing = self._syncing, True
            try:
                while self.pending and not self.structure.is_foreign():
                    for work in self.pending.copy():
                        if work in self.pending:  # unless a sync inside an earlier one did it
                            del self.pending[work]
                            work()
                if self.touched or self.moved_together:
                    self._propagate()
            finally:
                self._syncing = outer

    def _propagate(self) -> None:
        propagate, dirty = kernels().propagate, self.touched.copy()
        self.touched -= dirty  # and not cleared, as another thread may have added to it
        rows = np.fromiter(dirty, np.int32, len(dirty))
        if self.moved_together:
            together, self.moved_together = self.moved_together, {}
            rows = np.concatenate([rows, *together.values()])
        for log in self._write_logs:
            log.add(rows.copy())
        count = propagate(
            rows,
            self.local,
            self.links,
            self._marks,
            self.matrices,
            self.rotations,
            self.visible,
            self._updated,
        )
        updated = self._updated[:count].copy()
        for log in self._logs:
            log.add(updated)
        for follow in self.after_moves:
            follow()

    def _grow(self) -> None:
        old, new = len(self.entities), max(64, 2 * len(self.entities))
        self.entities += [None] * (new - old)
        self._free += reversed(range(old, new))
        local = grown(self.local, new, _IDENTITY)
        view, size = _bytes_of(local), len(self.local_bytes)
        # Once more, and with no call before the swap, so that no other thread's write falls in between.
        view[:size] = self.local_bytes
        self.local, self.local_bytes = local, view
        self.matrices = grown(self.matrices, new)
        self.rotations = grown(self.rotations, new)
        self.visible = grown(self.visible, new)
        self.limits = grown(self.limits, new)
        self.generations = grown(self.generations, new)
        self.links = grown(self.links, new, _UNLINKED)
        self._marks = grown(self._marks, new)
        self._updated = grown(self._updated, new)
        self._view_bytes()

    def _view_bytes(self) -> None:
        """`struct` reads and writes one row through these several times faster than numpy does."""
        self.matrix_bytes, self.rotation_bytes = self.matrices.data, self.rotations.data

    def _on_reparent(self, on: On[Reparent]) -> None:
        if self._attach_from(on.entity):
            self.note_motion()

    def _on_hide(self, on: On[Add[Hidden]]) -> None:
        self._attach_from(on.entity)

    def _on_show(self, on: On[Remove[Hidden]], commands: Commands) -> None:
        entity = on.entity
        commands.call(lambda _: self._attach_from(entity))  # once the mark is gone

    def _attach_from(self, entity: Entity) -> list[int]:
        with self.guard:
            if entity not in self.rows:
                return self._attach_below(entity)
            self._attach(entity, self.rows[entity])
            return [self.rows[entity]]

    def _attach_below(self, entity: Entity) -> list[int]:
        """Attach the nearest descendants that have rows, and return those."""
        rows = []
        below = list(entity.children)
        for descendant in below:
            if descendant in self.rows:
                rows.append(self.rows[descendant])
                self._attach(descendant, rows[-1])
            else:
                below += descendant.children
        return rows

    def _attach(self, entity: Entity, row: int) -> None:
        """Put the row under that of its nearest ancestor with one, hidden if anything on the way is."""
        hidden, above = Hidden in entity, entity.parent
        while above is not None and above not in self.rows:
            hidden, above = hidden or Hidden in above, above.parent
        links = self.links
        self._unlink(row)
        links[row, HIDDEN] = hidden
        if above is not None:
            parent = self.rows[above]
            sibling = links[parent, FIRST_CHILD]
            links[row, PARENT], links[row, NEXT], links[parent, FIRST_CHILD] = parent, sibling, row
            if sibling >= 0:
                links[sibling, PREVIOUS] = row
        self.touched.add(row)

    def _unlink(self, row: int) -> None:
        links = self.links
        parent, _, following, previous, *_ = links[row].tolist()
        if parent < 0:
            return
        if previous >= 0:
            links[previous, NEXT] = following
        else:
            links[parent, FIRST_CHILD] = following
        if following >= 0:
            links[following, PREVIOUS] = previous
        links[row, PARENT] = links[row, NEXT] = links[row, PREVIOUS] = -1
