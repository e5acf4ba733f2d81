"""Meshes that follow joints.

A frame only works out a matrix for each joint, and the graphics card moves the vertices. Those are posed
here only when something reads them, such as a ray that enters their box.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence, Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from raygrip.ecs import Component, Entity, World

from .arrays import frozen
from .columns import NO_ROWS, Floats, Rows, grown
from .geometry import Geometry, GeometryForm
from .table import TransformTable

_NO_NORMALS = frozen(np.empty((0, 3)))


class Influences(NamedTuple):
    """Four joints for each vertex, with weights that add up to 1. Every joint has a share in some vertex."""

    joints: Rows
    weights: Floats
    inverse_binds: Floats
    """For each joint, the 3x4 matrix from the stored vertices to its own space."""


class Skin(Component):
    """Poses a mesh in the space of the entity that has this. Without an entity, it keeps its last pose.

    Its palette has a 3x4 matrix for each joint, from the stored vertices to the posed ones.
    """

    def __init__(self, mesh: Geometry, influences: Influences, palette: Floats) -> None:
        self.influences = influences
        self.joints: Sequence[Entity] = ()
        """To be set before it is inserted."""
        self.entity: Entity | None = None
        self.skins: Skins | None = None
        self.first = 0
        """Where its joints are among those of all `skins`."""
        self._mesh, self._palette = mesh, palette
        self._last: tuple[GeometryForm, bytes, GeometryForm] | None = None
        with mesh._writing:
            mesh._publish(mesh._now._replace(form=mesh._now.form._replace(skin=self)))

    def current(self, form: GeometryForm) -> GeometryForm:
        """The form as the joints have it now."""
        if (skins := self.skins) is None:
            return self.apply(form)
        with skins.table.guard:
            skins.table.sync()
            skins.update()
            return self.apply(form)

    def apply(self, form: GeometryForm) -> GeometryForm:
        """The form as of the last update, and the same object for as long as the pose is the same."""
        pose, last = self.palette.tobytes(), self._last
        if last is None or last[0] is not form or last[1] != pose:
            vertices, normals, bounds = self.bent(form, slice(None))
            posed = form._replace(vertices=vertices, normals=normals, bounds=bounds, skin=None)
            last = self._last = form, pose, posed
        return last[2]

    def bent(
        self, form: GeometryForm, rows: slice | NDArray[np.intp]
    ) -> tuple[Floats, Floats | None, Floats]:
        """Some of its vertices and normals as posed, and the box around those."""
        from . import posing

        vertices, normals = form.vertices[rows], _NO_NORMALS if form.normals is None else form.normals[rows]
        out = np.empty((1 + bool(len(normals)), len(vertices), 3))
        box, (joints, weights, _) = np.array([[np.inf] * 3, [-np.inf] * 3]), self.influences
        posing.bend(vertices, normals, joints[rows], weights[rows], self.palette, out, box)
        out = frozen(out)
        return out[0], out[1] if len(normals) else None, frozen(box)

    def measure(self) -> None:
        """Find each joint's vertices anew, as when a morph target has moved them."""
        from . import posing

        if (skins := self.skins) is not None and (form := self._mesh._now.form).skin is self:
            with skins.table.guard:
                posing.reach(form.vertices, *self.influences[:2], skins.reaches[self.span])
                skins.afresh = True

    @property
    def span(self) -> slice:
        return slice(self.first, self.first + len(self._palette))

    def on_insert(self, entity: Entity) -> None:
        if self.skins is None:
            skins = entity.world.get_resource(Skins) or entity.world.insert_resource(Skins(entity.world))
            with skins.table.guard:
                self.first = skins.add(self, self._palette)
                self.entity, self.skins = entity, skins
                self.measure()
            self._announce()

    def on_discard(self, entity: Entity) -> None:
        if entity is self.entity and (skins := self.skins) is not None:
            with skins.table.guard:
                self._palette = self.palette.copy()
                self.entity = self.skins = None
                skins.remove(self)
            self._announce()

    @property
    def palette(self) -> Floats:
        return self._palette if (skins := self.skins) is None else skins.palette[self.span]

    def _announce(self) -> None:
        """Have the mesh's users take it anew."""
        with self._mesh._writing:
            now = self._mesh._now
            self._mesh._publish(now._replace(form=now.form._replace()))


class Skins:
    """The joints of all of a world's skins, in columns. `epoch` grows whenever a pose changes.

    A skin keeps its place, as its vertices on the graphics card name it. Hold the table's guard.
    """

    def __init__(self, world: World) -> None:
        self.table = TransformTable.of(world)
        self.epoch = 0
        self.afresh = False
        self.palette: Floats = np.empty((0, 3, 4))
        self.reaches: Floats = np.empty((0, 2, 3))  # the box around each joint's stored vertices
        self.boxes: Floats = np.empty((0, 2, 3))  # around each posed skin, at its first joint
        self.epochs = np.empty(0, np.int64)  # when it last changed, likewise
        self._inverse_binds: Floats = np.empty((0, 3, 4))
        self._members: dict[Skin, None] = {}
        self._free: dict[int, list[int]] = {}  # by their lengths
        self._used = self._removals = 0
        self._spans, self._joint_rows, self._rows = np.empty((0, 3), np.int32), NO_ROWS, NO_ROWS
        self._generations = self.epochs
        self._regrouped = False
        self._moved = self.table.watch()

    def add(self, skin: Skin, palette: Floats) -> int:
        """Returns the place of its first joint."""
        if free := self._free.get(len(palette)):
            first = free.pop()
        else:
            first, self._used = self._used, self._used + len(palette)
            room = 1 << self._used.bit_length()
            self.palette, self._inverse_binds = grown(self.palette, room), grown(self._inverse_binds, room)
            self.reaches, self.boxes = grown(self.reaches, room), grown(self.boxes, room)
            self.epochs, self._joint_rows = grown(self.epochs, room), grown(self._joint_rows, room, -1)
        span = slice(first, first + len(palette))
        self.palette[span], self._inverse_binds[span] = palette, skin.influences.inverse_binds
        self._members[skin], self._regrouped = None, True
        return first

    def remove(self, skin: Skin) -> None:
        del self._members[skin]
        self._free.setdefault(len(skin.joints), []).append(skin.first)
        self._regrouped = True

    def update(self) -> None:
        """Follow the table, which must be in sync."""
        if not (self._moved.parts or self.afresh):
            return
        from . import posing

        table = self.table
        if self._removals != table.removals:
            self._removals = table.removals
            self._regrouped |= not np.array_equal(table.generations[self._rows], self._generations)
        if self._regrouped:
            self._find_rows()
        afresh, self.afresh = self.afresh, False
        self.epoch += posing.pose(
            self._moved.take(),
            afresh,
            self._spans,
            self._joint_rows,
            table.matrices,
            self._inverse_binds,
            self.reaches,
            self.palette,
            self.boxes,
            self.epochs,
            self.epoch + 1,
        )

    def _find_rows(self) -> None:
        """A joint that is gone has the row -1, and stays as it was."""
        rows, spans = self.table.rows, []
        for skin in self._members:
            self._joint_rows[skin.span] = [rows.get(joint, -1) for joint in skin.joints]
            spans.append((rows.get(skin.entity, -1) if skin.entity else -1, skin.first, skin.span.stop))
        self._spans = np.array(spans, np.int32).reshape(-1, 3)
        self._rows = np.concatenate([self._spans[:, 0], self._joint_rows])
        self._generations, self._regrouped = self.table.generations[self._rows], False


class SkinnedSlots(dict[int, Skin]):
    """Those of some geometry slots that are posed by joints. Set `stale` when they or their rows change."""

    skins: Skins
    stale = True
    _epoch = 0

    def follow(self, bounds: Floats, rows_of: Callable[[int], Set[int]]) -> tuple[Rows, Rows] | None:
        """Write the bounds of those whose pose has changed. Returns those slots and their rows, if any."""
        skins = self.skins
        skins.update()
        if self.stale:
            self._slots = np.fromiter(self, np.int32)
            self._firsts = np.array([skin.first for skin in self.values()])
            users = [(index, row) for index, slot in enumerate(self) for row in rows_of(slot)]
            self._users, self._rows = np.array(users, np.int32).reshape(-1, 2).T.copy()
            self.stale, self._epoch = False, -1
        if self._epoch == skins.epoch:
            return None
        changed, self._epoch = skins.epochs.take(self._firsts) > self._epoch, skins.epoch
        bounds[self._slots] = skins.boxes.take(self._firsts, axis=0)
        return self._slots[changed], self._rows[changed.take(self._users)]
