"""A feed of what changes in the scene, for whatever keeps a copy of it: an engine, a bridge or a viewer."""

from __future__ import annotations

import operator
from collections.abc import Sequence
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
    """The changes to the watched entities since the previous call of `SceneWatch.take`.

    The object is false if nothing has changed.
    """

    added: tuple[Entity, ...]
    """The entities that are new to this watch. They are also listed in `moved`."""
    removed: tuple[Entity, ...]
    """The entities that were despawned, or that no longer have the watched components."""
    reshaped: tuple[Entity, ...]
    """The entities whose geometry changed, or that gained, lost or replaced a watched component."""
    moved: tuple[Entity, ...]
    """The entities that may have been moved, hidden, shown or reparented, alone or with an ancestor."""
    visible: NDArray[np.bool_]
    """An (n,) array that says whether each entity in `moved` is visible."""
    _affines: Floats = field(repr=False)

    @property
    def matrices(self) -> Floats:
        """An (n, 4, 4) array with the `GlobalTransform.matrix` of each entity in `moved`."""
        if self._affines.shape[1] == 3:  # only on demand, as the bottom row doubles the cost of a small take
            bottom = np.broadcast_to((0.0, 0, 0, 1), (len(self._affines), 1, 4))
            self._affines = np.concatenate((self._affines, bottom), axis=1)
        return self._affines

    def __bool__(self) -> bool:
        return bool(self.moved or self.removed or self.reshaped)


_NOTHING = SceneChanges((), (), (), (), np.empty(0, np.bool_), np.empty((0, 4, 4)))


class SceneWatch:
    """Collects the changes to a scene until you take them. The function `watch` creates one.

    Changes to the same entity are merged, so its memory use does not grow while it waits.
    """

    def __init__(self, world: World, kinds: tuple[type, ...]) -> None:
        self._backlog: _Backlog | None = _Backlog(world, kinds)

    def take(self) -> SceneChanges:
        """Return all changes since the previous call. The first call reports every entity as added.

        Call it on the app's thread.
        """
        if self._backlog is None:
            raise WorldError("This watch is closed. Make another with watch().")
        self._backlog.table.structure.check_thread()
        with self._backlog.table.guard:
            return self._backlog.take()

    def close(self) -> None:
        """Stop collecting changes. Closing a watch twice does no harm."""
        if self._backlog is not None:
            self._backlog.close()
            self._backlog = None


def watch(world: World, *kinds: type) -> SceneWatch:
    """Start collecting changes to the entities that have a `Transform` and any of the given components.

    Use it to keep a copy of the scene up to date, for example in a physics engine.

    ```python
    from raygrip.scene import watch

    meshes = watch(app.world, rg.Mesh)
    box = app.spawn(rg.Mesh.box(0.1))
    assert box in meshes.take().added
    ```
    """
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
