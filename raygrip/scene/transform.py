"""Where entities are: `Transform` to set it, `GlobalTransform` to read it in world space."""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence
from typing import Any, Self, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from raygrip._base.checks import three_floats
from raygrip.ecs import Component, Entity, WorldError
from raygrip.ecs.mistakes import explain
from raygrip.ecs.store import store_of

from . import arrays
from .columns import Floats
from .table import FLIPS, MIRRORS, UNFLIP, TransformTable
from .vectors import HALF_TURN_X, Quat, QuatLike, Vec3, VecLike, as_quat, as_size, as_vec3

_THREE, _FOUR, _TEN = struct.Struct("3d"), struct.Struct("4d"), struct.Struct("10d")
_MATRIX, _LAST_COLUMN = struct.Struct("12d"), struct.Struct("24xd24xd24xd")
_make = tuple.__new__
_POSITION, _ROTATION, _SCALE, _ROW_SIZE = 0, 24, 56, 80  # byte offsets in a row

_BOTTOM_ROW = np.array([[0.0, 0, 0, 1]])
_LISTS, _ROWS = (list, tuple), (list, tuple, np.ndarray)


class GlobalTransform(Component):
    """A read-only component with an entity's position, rotation and scale in world space.

    Every entity that has a `Transform` has one, and it is up to date whenever you read it.

    ```python
    arm = app.spawn(rg.Transform((0, 1, 0)))
    tool = app.spawn(rg.Transform((0, 0, -0.5)), parent=arm)
    assert tool[rg.GlobalTransform].position == (0, 1, -0.5)
    ```
    """

    __slots__ = ("_entity", "_table")
    _entity: Entity
    _table: TransformTable

    def for_entity(self, entity: Entity) -> Self:
        bound = type(self)()
        bound._entity, bound._table = entity, TransformTable.of(entity.world)
        return bound

    def _row(self) -> int:
        self._table.sync()
        if (row := self._table.rows.get(self._entity)) is None:
            raise WorldError(f"{self._entity} has no Transform, and so no place in the world. Insert one.")
        return row

    def _cells(self) -> tuple[float, ...]:
        """The twelve numbers of its 3x4 matrix, row by row."""
        row = self._row()
        return _MATRIX.unpack_from(self._table.matrix_bytes, row * _MATRIX.size)

    def _affine(self) -> Floats:
        row = self._row()
        return self._table.matrices[row]  # type: ignore[no-any-return]

    @property
    def position(self) -> Vec3:
        """The position of the entity's origin in world space."""
        row = self._row()
        return _make(Vec3, _LAST_COLUMN.unpack_from(self._table.matrix_bytes, row * _MATRIX.size))

    @property
    def rotation(self) -> Quat:
        """The entity's rotation in world space.

        Under a mirrored parent, the rotation gives the directions of the entity's Y and Z axes, and its X
        axis points the opposite way. The entity's own scale has no effect on it.
        """
        row = self._row()
        return _make(Quat, _FOUR.unpack_from(self._table.rotation_bytes, row * _FOUR.size))

    @property
    def scale(self) -> Vec3:
        """The lengths of the entity's three axes in world space."""
        a, b, c, _, d, e, f, _, g, h, i, _ = self._cells()
        return _make(Vec3, (math.hypot(a, d, g), math.hypot(b, e, h), math.hypot(c, f, i)))

    @property
    def matrix(self) -> Floats:
        """A new 4x4 array that transforms column vectors from the entity's space to world space."""
        return np.concatenate((self._affine(), _BOTTOM_ROW))

    @property
    def bounds(self) -> Floats:
        """The world-space bounding box of the entity and its descendants.

        It is a (2, 3) array of the lowest and highest corner. Each read measures all finite vertices,
        including hidden ones, and ignores the size of points and the width of lines. If there are no
        vertices, both corners are the entity's position.
        """
        from .geometry import world_bounds  # which imports this module

        position, box = self.position, world_bounds(self._entity)
        return np.array([position, position]) if box is None else box

    @overload
    def to_world(self, point: NDArray[Any]) -> Any: ...
    @overload
    def to_world(self, point: VecLike) -> Vec3: ...
    @overload
    def to_world(self, point: Sequence[Sequence[float]]) -> Floats: ...
    def to_world(self, point: Any) -> Any:
        """Convert from the entity's space to world space.

        One point gives a `Vec3`, and an (n, 3) array gives a new array.
        """
        if (points := _as_points(point)) is not None:
            affine = self._affine()
            with np.errstate(invalid="ignore"):  # a cloud's points need not be finite
                return points @ affine[:, :3].T + affine[:, 3]
        x, y, z = three_floats(point, "point")
        a, b, c, px, d, e, f, py, g, h, i, pz = self._cells()
        return _make(
            Vec3, (a * x + b * y + c * z + px, d * x + e * y + f * z + py, g * x + h * y + i * z + pz)
        )

    @overload
    def to_local(self, point: NDArray[Any]) -> Any: ...
    @overload
    def to_local(self, point: VecLike) -> Vec3: ...
    @overload
    def to_local(self, point: Sequence[Sequence[float]]) -> Floats: ...
    def to_local(self, point: Any) -> Any:
        """Convert a point or an (n, 3) array from world space to the entity's space.

        Along an axis whose scale is zero, the result is zero.
        """
        if (points := _as_points(point)) is not None:
            affine = self._affine()
            try:
                inverse = np.linalg.inv(affine[:, :3])
            except np.linalg.LinAlgError:
                inverse = np.linalg.pinv(affine[:, :3])
            with np.errstate(invalid="ignore"):
                return (points - affine[:, 3]) @ inverse.T
        x, y, z = three_floats(point, "point")
        a, b, c, px, d, e, f, py, g, h, i, pz = self._cells()
        x, y, z = x - px, y - py, z - pz
        first, second, third = e * i - f * h, f * g - d * i, d * h - e * g
        volume = a * first + b * second + c * third
        if 1e-100 < abs(volume) < 1e100:  # Cramer's rule, wherever its products are safe
            u = first * x + (c * h - b * i) * y + (b * f - c * e) * z
            v = second * x + (a * i - c * g) * y + (c * d - a * f) * z
            w = third * x + (b * g - a * h) * y + (a * e - b * d) * z
            return _make(Vec3, (u / volume, v / volume, w / volume))
        affine, offset = self._affine(), (x, y, z)
        try:
            return Vec3(*np.linalg.solve(affine[:, :3], offset).tolist())
        except np.linalg.LinAlgError:
            return Vec3(*(np.linalg.pinv(affine[:, :3]) @ offset).tolist())

    def __repr__(self) -> str:
        return f"GlobalTransform({self.position}, {self.rotation}, {self.scale})"


def _as_points(value: Any) -> NDArray[Any] | None:
    """The value as an (n, 3) array, or None if it is meant as one point."""
    if type(value) is Vec3:
        return None
    if isinstance(value, np.ndarray):
        many = value.ndim > 1
    else:
        many = isinstance(value, _LISTS) and (not value or isinstance(value[0], _ROWS))
    return arrays.table(value, "points", finite=False) if many else None


class Transform(Component):
    """A component with an entity's position, rotation and scale, relative to its parent.

    Setting one of its properties moves the entity at once. If you insert a transform that already belongs to
    another entity, it is copied. A transform that is removed keeps its last values.

    ```python
    box = app.spawn(rg.Mesh.box(0.1), rg.Transform((0, 1, -1)))
    box[rg.Transform].position += (0, 0.5, 0)
    box[rg.Transform].rotation = rg.Quat.from_euler(yaw_deg=45)
    ```
    """

    __slots__ = ("_entity", "_own", "_row", "_store", "_table")
    requires = (GlobalTransform,)

    def __init__(
        self, position: VecLike = (0, 0, 0), rotation: QuatLike = (0, 0, 0, 1), scale: VecLike | float = 1.0
    ) -> None:
        self._entity: Entity | None = None
        self._table: TransformTable | None = None
        self._row = 0
        self._own = bytearray(
            _TEN.pack(
                *three_floats(position, "position"), *as_quat(rotation, "rotation"), *as_size(scale, "scale")
            )
        )

    @classmethod
    def from_matrix(cls, matrix: ArrayLike) -> Self:
        """Create a transform from a 4x4 matrix for column vectors. It may scale and mirror, but not shear."""
        rows = arrays.table(matrix, "A transform's matrix", (4,)).astype(np.float64)
        if len(rows) != 4 or not np.allclose(rows[3], (0, 0, 0, 1)):
            raise ValueError("A transform's matrix has four rows, the last (0, 0, 0, 1). Is it transposed?")
        scale = np.linalg.norm(rows[:3, :3], axis=0) * (np.sign(np.linalg.det(rows[:3, :3])), 1, 1)
        axes = rows[:3, :3] / np.where(scale, scale, 1)
        if not scale.all() or not np.allclose(axes.T @ axes, np.eye(3), atol=0.005):
            raise ValueError(
                "That matrix shears or flattens, which a Transform cannot. Apply it to the vertices."
            )
        return cls(rows[:3, 3], Quat.from_matrix(axes), scale)

    @property
    def position(self) -> Vec3:
        """The position in the parent's space. A `Vec3` is immutable, so assign all three values."""
        return _make(Vec3, self._read(_THREE, _POSITION))

    @position.setter
    def position(self, position: VecLike) -> None:
        x, y, z = three_floats(position, "position")
        if (table := self._table) is None:
            _THREE.pack_into(self._own, _POSITION, x, y, z)
            return
        # This is `_write` without its calls, which would double the cost of the commonest change of all.
        row = self._row
        _THREE.pack_into(table.local_bytes, row * _ROW_SIZE, x, y, z)
        table.touched.add(row)
        if table.still:
            table.note_motion()
        if self._store.changed is not None and self._entity is not None:
            self._entity.mark_changed(Transform)

    @property
    def rotation(self) -> Quat:
        """The rotation relative to the parent. An assigned quaternion is normalised."""
        return _make(Quat, self._read(_FOUR, _ROTATION))

    @rotation.setter
    def rotation(self, rotation: QuatLike) -> None:
        self._write(_FOUR, _ROTATION, as_quat(rotation, "rotation"))

    @property
    def scale(self) -> Vec3:
        """The scale along the entity's own axes. Assign one number to scale all three equally."""
        return _make(Vec3, self._read(_THREE, _SCALE))

    @scale.setter
    def scale(self, scale: VecLike | float) -> None:
        self._write(_THREE, _SCALE, as_size(scale, "scale"))

    def look_at(self, target: VecLike, up: VecLike = (0, 1, 0)) -> Self:
        """Point the -Z axis at `target`, a point in the parent's space, and return this transform."""
        direction = as_vec3(target, "target") - self.position
        if not direction.length:
            raise ValueError(f"A transform cannot look at its own position, {self.position}.")
        self.rotation = Quat.looking(direction, up)
        return self

    def set_world_pose(self, position: VecLike, rotation: QuatLike) -> None:
        """Set the position and rotation so that the entity has the given pose in world space."""
        place, turn = as_vec3(position, "position"), as_quat(rotation, "rotation")
        if self._entity and (frame := frame_above(self._entity)):
            above, mirrored = turn_of(frame)
            place, turn = frame.to_local(place), above.inverse() * (turn * HALF_TURN_X if mirrored else turn)
        self.position, self.rotation = place, turn

    def copy(self) -> Self:
        """Return a transform that has the same values and belongs to no entity."""
        return type(self)(self.position, self.rotation, self.scale)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.position, self.rotation, self.scale)

    def __repr__(self) -> str:
        return f"Transform({self.position}, {self.rotation}, {self.scale})"

    def _read(self, layout: struct.Struct, offset: int) -> tuple[float, ...]:
        if self._table is None:
            return layout.unpack_from(self._own, offset)
        return layout.unpack_from(self._table.local_bytes, self._row * _ROW_SIZE + offset)

    def _write(self, layout: struct.Struct, offset: int, values: tuple[float, ...]) -> None:
        table, row = self._table, self._row  # once, as another thread may despawn the entity
        if table is None:
            layout.pack_into(self._own, offset, *values)
            return
        layout.pack_into(table.local_bytes, row * _ROW_SIZE + offset, *values)
        table.touched.add(row)
        if table.still:
            table.note_motion()
        if self._store.changed is not None and self._entity is not None:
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
            table.note_motion()

    def on_discard(self, entity: Entity) -> None:
        _TEN.pack_into(self._own, 0, *self._read(_TEN, 0))
        self._entity = self._table = None

    def on_remove(self, entity: Entity) -> None:
        TransformTable.of(entity.world).remove(entity)
        entity.remove(GlobalTransform)

    def _bind(self, entity: Entity, table: TransformTable, row: int) -> None:
        self._store = store_of(entity.world, Transform)
        _TEN.pack_into(table.local_bytes, row * _ROW_SIZE, *_TEN.unpack(self._own))
        self._entity, self._table, self._row = entity, table, row
        table.touched.add(row)  # after the write, as another thread may have synced the row already


explain(
    Transform,
    exact=True,
    on_entity={
        "transform": "entity[Transform], or entity.insert(Transform(...))",
        **{name: f"entity[Transform].{name}" for name in ("position", "rotation", "scale")},
    },
)
explain(
    GlobalTransform,
    assigned="Set the entity's Transform, or call its set_world_pose().",
    changed="Use Changed[Transform] for its own moves, or raygrip.scene.watch() for its parents' too.",
)
explain(tuple, as_component="For a position, write Transform((x, y, z)).")


def frame_above(entity: Entity) -> GlobalTransform | None:
    """The space that the entity's Transform is in, unless that is the world's."""
    above = entity.parent
    while above is not None and GlobalTransform not in above:
        above = above.parent
    return None if above is None else above[GlobalTransform]


def turn_of(frame: GlobalTransform) -> tuple[Quat, bool]:
    """How it turns its children, and whether it then mirrors them by a scale of -1 along every axis."""
    row = frame._row()
    flips = frame._table.links.item(row, FLIPS)
    return frame.rotation * Quat(*UNFLIP[flips]) if flips else frame.rotation, MIRRORS[flips]


def is_identity(transform: Transform) -> bool:
    return transform._read(_TEN, 0) == (0, 0, 0, 0, 0, 0, 1, 1, 1, 1)
