"""Where entities are: `Transform` to set it, `GlobalTransform` to read it in world space."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import Any, Self, overload

import numpy as np
from numpy.typing import NDArray

from raygrip.ecs import Component, Entity, WorldError

from . import arrays
from .columns import Floats
from .table import TransformTable
from .vectors import Quat, QuatLike, Vec3, VecLike, as_quat, as_size, as_vec3

_THREE, _FOUR, _TEN = struct.Struct("3d"), struct.Struct("4d"), struct.Struct("10d")
_POSITION, _ROTATION, _SCALE = 0, 24, 56  # byte offsets in a row

_LISTS, _ROWS = (list, tuple), (list, tuple, np.ndarray)


class GlobalTransform(Component):
    """An entity's place in world space, always current. It comes and goes with its `Transform`."""

    __slots__ = ("_entity", "_table")
    _entity: Entity
    _table: TransformTable

    def for_entity(self, entity: Entity) -> Self:
        bound = type(self)()
        bound._entity, bound._table = entity, TransformTable.of(entity.world)
        return bound

    def _row(self) -> int:
        self._table.sync()
        if self._entity not in self._table.rows:
            raise WorldError(f"{self._entity} has no Transform, and so no place in the world. Insert one.")
        return self._table.rows[self._entity]

    def _affine(self) -> Floats:
        row = self._row()
        return self._table.matrices[row]  # type: ignore[no-any-return]

    @property
    def position(self) -> Vec3:
        return Vec3(*self._affine()[:, 3].tolist())

    @property
    def rotation(self) -> Quat:
        """The product of the rotations from the root down."""
        row = self._row()
        return Quat(*self._table.rotations[row].tolist())

    @property
    def scale(self) -> Vec3:
        """The lengths of its three axes."""
        return Vec3(*np.linalg.norm(self._affine()[:, :3], axis=0).tolist())

    @property
    def matrix(self) -> Floats:
        """A new 4x4 array that takes column vectors from the entity's space to the world's."""
        return np.vstack([self._affine(), (0, 0, 0, 1)])

    @property
    def bounds(self) -> Floats:
        """The lowest and highest corner of the box around its geometry and its descendants', as (2, 3).

        The box is in world space, and tight: it is measured anew over every finite vertex, hidden ones too,
        without the size of points or the width of lines. With no vertices, both corners are its position.
        """
        from .bounds import world_bounds  # geometry imports this module

        position, box = self.position, world_bounds(self._entity)
        return np.array([position, position]) if box is None else box

    @overload
    def to_world(self, point: NDArray[Any]) -> Any: ...
    @overload
    def to_world(self, point: VecLike) -> Vec3: ...
    @overload
    def to_world(self, point: Sequence[Sequence[float]]) -> Floats: ...
    def to_world(self, point: Any) -> Any:
        """A point of the entity's space in the world's, as a `Vec3`. An (n, 3) array gives a new one."""
        if (points := _as_points(point)) is not None:
            affine = self._affine()
            with np.errstate(invalid="ignore"):  # a cloud's points need not be finite
                return points @ affine[:, :3].T + affine[:, 3]
        x, y, z = as_vec3(point, "point")
        return Vec3(*(a * x + b * y + c * z + d for a, b, c, d in self._affine().tolist()))

    @overload
    def to_local(self, point: NDArray[Any]) -> Any: ...
    @overload
    def to_local(self, point: VecLike) -> Vec3: ...
    @overload
    def to_local(self, point: Sequence[Sequence[float]]) -> Floats: ...
    def to_local(self, point: Any) -> Any:
        """The reverse of `to_world`. Along an axis with no scale, the result is zero."""
        affine = self._affine()
        if (points := _as_points(point)) is not None:
            try:
                inverse = np.linalg.inv(affine[:, :3])
            except np.linalg.LinAlgError:
                inverse = np.linalg.pinv(affine[:, :3])
            with np.errstate(invalid="ignore"):
                return (points - affine[:, 3]) @ inverse.T
        offset = as_vec3(point, "point") - affine[:, 3].tolist()
        try:
            return Vec3(*np.linalg.solve(affine[:, :3], offset).tolist())
        except np.linalg.LinAlgError:
            return Vec3(*(np.linalg.pinv(affine[:, :3]) @ offset).tolist())

    def __repr__(self) -> str:
        return f"GlobalTransform({self.position}, {self.rotation}, {self.scale})"


def _as_points(value: Any) -> NDArray[Any] | None:
    """The value as an (n, 3) array, or None if it is meant as one point."""
    if isinstance(value, np.ndarray):
        many = value.ndim > 1
    else:
        many = isinstance(value, _LISTS) and (not value or isinstance(value[0], _ROWS))
    return arrays.table(value, "points", finite=False) if many else None


class Transform(Component):
    """Position, rotation and scale, relative to the parent.

    Once inserted, it writes straight into its entity's row of the scene. One that already belongs
    to an entity is copied when it is inserted into another. A removed one keeps its last values.
    """

    __slots__ = ("_entity", "_own", "_row", "_table")
    requires = (GlobalTransform,)

    def __init__(
        self, position: VecLike = (0, 0, 0), rotation: QuatLike = (0, 0, 0, 1), scale: VecLike | float = 1.0
    ) -> None:
        self._entity: Entity | None = None
        self._table: TransformTable | None = None
        self._row = 0
        self._own = bytearray(
            _TEN.pack(
                *as_vec3(position, "position"), *as_quat(rotation, "rotation"), *as_size(scale, "scale")
            )
        )

    @property
    def position(self) -> Vec3:
        return Vec3(*self._read(_THREE, _POSITION))

    @position.setter
    def position(self, position: VecLike) -> None:
        self._write(_THREE, _POSITION, as_vec3(position, "position"))

    @property
    def rotation(self) -> Quat:
        return Quat(*self._read(_FOUR, _ROTATION))

    @rotation.setter
    def rotation(self, rotation: QuatLike) -> None:
        self._write(_FOUR, _ROTATION, as_quat(rotation, "rotation"))

    @property
    def scale(self) -> Vec3:
        return Vec3(*self._read(_THREE, _SCALE))

    @scale.setter
    def scale(self, scale: VecLike | float) -> None:
        self._write(_THREE, _SCALE, as_size(scale, "scale"))

    def look_at(self, target: VecLike, up: VecLike = (0, 1, 0)) -> Self:
        """Turn -Z towards a point in the parent's space. Returns itself."""
        direction = as_vec3(target, "target") - self.position
        if not direction.length:
            raise ValueError(f"A transform cannot look at its own position, {self.position}.")
        self.rotation = Quat.looking(direction, up)
        return self

    def set_world_pose(self, position: VecLike, rotation: QuatLike) -> None:
        """Set the position and rotation that put the entity at this pose in world space."""
        place, turn = as_vec3(position, "position"), as_quat(rotation, "rotation")
        parent = self._entity.parent if self._entity else None
        for ancestor in parent.lineage() if parent else ():
            if frame := ancestor.get(GlobalTransform):
                place, turn = frame.to_local(place), frame.rotation.inverse() * turn
                break
        self.position, self.rotation = place, turn

    def copy(self) -> Self:
        """A transform with the same values that belongs to no entity."""
        return type(self)(self.position, self.rotation, self.scale)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.position, self.rotation, self.scale)

    def __repr__(self) -> str:
        return f"Transform({self.position}, {self.rotation}, {self.scale})"

    def _read(self, layout: struct.Struct, offset: int) -> tuple[float, ...]:
        if self._table is None:
            return layout.unpack_from(self._own, offset)
        return layout.unpack_from(self._table.local.data, self._row * _TEN.size + offset)

    def _write(self, layout: struct.Struct, offset: int, values: tuple[float, ...]) -> None:
        if self._table is None or self._entity is None:
            layout.pack_into(self._own, offset, *values)
            return
        layout.pack_into(self._table.local.data, self._row * _TEN.size + offset, *values)
        self._table.moved.add(self._row)
        self._entity.mark_changed(Transform)

    def for_entity(self, entity: Entity) -> Self:
        return self if self._entity in (None, entity) else self.copy()

    def on_add(self, entity: Entity) -> None:
        table = TransformTable.of(entity.world)
        self._bind(entity, table, table.add(entity))

    def on_insert(self, entity: Entity) -> None:
        if self._table is None:  # it overwrote another
            table = TransformTable.of(entity.world)
            self._bind(entity, table, table.rows[entity])
            table.moved.add(self._row)

    def on_discard(self, entity: Entity) -> None:
        _TEN.pack_into(self._own, 0, *self._read(_TEN, 0))
        self._entity = self._table = None

    def on_remove(self, entity: Entity) -> None:
        TransformTable.of(entity.world).remove(entity)
        entity.remove(GlobalTransform)

    def _bind(self, entity: Entity, table: TransformTable, row: int) -> None:
        self._entity, self._table, self._row = entity, table, row
        _TEN.pack_into(table.local.data, row * _TEN.size, *_TEN.unpack(self._own))
