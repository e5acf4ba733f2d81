"""A feed of what changes in the scene, for whatever keeps a copy of it: an engine, a bridge or a viewer."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from raygrip.ecs import Entity, World, WorldError
from raygrip.ecs.component import check_types

from .columns import Floats, Rows, grown
from .geometry import KINDS, Geometry, geometry_of
from .instances import Instances
from .material import Material
from .transform import Transform


@dataclass(slots=True, eq=False)
class SceneChanges:
    """How the watched entities differ from what their reader was last told. It is false if they do not."""

    added: tuple[Entity, ...]
    """The entities that are new to the reader. They are in `moved` too."""
    removed: tuple[Entity, ...]
    """The entities that were despawned, or no longer have the components."""
    reshaped: tuple[Entity, ...]
    """The known entities with a new shape, or that gained, lost or replaced a watched component."""
    moved: tuple[Entity, ...]
    """The entities that may have been moved, hidden, shown or reparented, alone or with an ancestor."""
    visible: NDArray[np.bool_]
    """(n,): whether each entity in `moved` is visible."""
    _affines: Floats = field(repr=False)

    @property
    def matrices(self) -> Floats:
        """(n, 4, 4): the `GlobalTransform.matrix` of each entity in `moved`."""
        if self._affines.shape[1] == 3:  # only on demand, as the bottom row doubles the cost of a small take
            bottom = np.broadcast_to((0.0, 0, 0, 1), (len(self._affines), 1, 4))
            self._affines = np.concatenate((self._affines, bottom), axis=1)
        return self._affines

    def __bool__(self) -> bool:
        return bool(self.moved or self.removed or self.reshaped)


_NOTHING = SceneChanges((), (), (), (), np.empty(0, np.bool_), np.empty((0, 4, 4)))


class SceneWatch:
    """One reader's backlog of changes, which `watch` makes. However long it waits, it stays small."""

    def __init__(self, world: World, kinds: tuple[type, ...]) -> None:
        self._backlog: _Backlog | None = _Backlog(world, kinds)
        self.lock: AbstractContextManager[object] = self._backlog.table.guard
        """The scene's re-entrant lock. Hold it briefly, around what your systems share with other threads.

        A second lock, held while the scene is read, could deadlock with this one.
        """

    def take(self) -> SceneChanges:
        """All that has changed since the last call. The first call reports every watched entity as added."""
        if self._backlog is None:
            raise WorldError("This watch is closed. Make another with watch().")
        self._backlog.table.structure.check_thread()
        with self.lock:
            return self._backlog.take()

    def close(self) -> None:
        """Stop watching, so that changes no longer cost anything. Doing so twice is harmless."""
        if self._backlog is not None:
            self._backlog.close()
            self._backlog = None


def watch(world: World, *kinds: type) -> SceneWatch:
    """Begin to collect the changes to the entities that have a `Transform` and any of these components."""
    if not isinstance(world, World) or not kinds:
        raise TypeError("watch takes a world and component classes, as in watch(app.world, Mesh).")
    check_types(kinds)
    return SceneWatch(world, kinds)


class _Backlog(Instances):
    def __init__(self, world: World, kinds: tuple[type, ...]) -> None:
        self._kinds = tuple(kind for kind in dict.fromkeys((*kinds, *KINDS)) if kind is not Transform)
        self._known: dict[Entity, tuple[object, ...]] = {}  # the components that the reader was told of
        self._doubtful: dict[Entity, None] = {}  # whose components may differ from those
        self._entity_at: dict[int, Entity] = {}
        self._watched = np.empty(0, np.bool_)
        super().__init__(world, kinds, tuple(KINDS))

    def take(self) -> SceneChanges:
        table, slots = self.table, self.slots
        if slots.news:
            slots.take_news()
        table.sync()
        if not (self.changes or self._doubtful):
            return _NOTHING
        if len(self._watched) < len(table.entities):
            self.grow(len(table.entities))
        rows = self.changes.take()
        rows = rows[self._watched.take(rows)]
        if not (len(rows) or self._doubtful or slots.changed):
            return _NOTHING
        added, removed, reshaped = self._settle()
        moved = tuple(map(self._entity_at.__getitem__, rows.tolist()))
        return SceneChanges(
            added, removed, reshaped, moved, table.visible.take(rows), table.matrices.take(rows, 0)
        )

    def _settle(self) -> tuple[tuple[Entity, ...], tuple[Entity, ...], tuple[Entity, ...]]:
        """The entities that were added, removed and reshaped, which count as told from now on."""
        if not (self._doubtful or self.slots.changed):
            return (), (), ()
        rows = (row for slot in self.slots.changed for row in self.slots.rows_of(slot))
        reshaped = {self._entity_at[row]: None for row in rows if self._entity_at[row] in self._known}
        added, removed = [], []
        for entity in self._doubtful:
            before = self._known.pop(entity, None)
            if entity not in self.rows:
                removed.append(entity)
                continue
            now = self._known[entity] = tuple(map(entity.get, self._kinds))
            if before is None:
                added.append(entity)
            elif not all(map(operator.is_, before, now)):
                reshaped[entity] = None
        self._doubtful.clear()
        self.slots.changed.clear()
        return tuple(added), tuple(removed), tuple(reshaped)

    def describe_row(self, entity: Entity, row: int) -> Geometry | None:
        self._entity_at[row], self._watched[row], self._doubtful[entity] = entity, True, None
        return geometry_of(entity)

    def clear_row(self, row: int) -> None:
        entity, self._watched[row] = self._entity_at.pop(row), False
        if entity in self._known:
            self._doubtful[entity] = None
        else:
            del self._doubtful[entity]

    def recolor(self, entities: Sequence[Entity], rows: Rows, colors: Floats) -> None:
        if Material in self._kinds:
            self._doubtful.update(dict.fromkeys(filter(self.rows.__contains__, entities)))

    def grow(self, length: int) -> None:
        super().grow(length)
        self._watched = grown(self._watched, length)
