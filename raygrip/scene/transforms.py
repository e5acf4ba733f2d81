"""The transforms of many entities, read and written as arrays."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from raygrip.ecs.entity import mark_all_changed

from . import arrays
from .columns import Floats
from .many import Many
from .transform import Transform

_POSITION, _ROTATION, _SCALE = slice(0, 3), slice(3, 7), slice(7, 10)


class Transforms(Many):
    """Reads and writes the `Transform` of many entities as arrays, with a row for each entity.

    Create it once and keep it, because reading and assigning then need no Python loop. The arrays that you
    read are read-only copies, so write `beads.positions = beads.positions + step`. Assign a row for each
    entity, or one row for all. An invalid array raises an error and changes nothing. If one of the entities
    is despawned or loses its `Transform`, further use raises `WorldError`.

    ```python
    bead = rg.Mesh.sphere(0.02)
    beads = rg.Transforms([app.spawn(bead) for _ in range(100)])
    beads.positions = np.random.default_rng(0).normal((0, 1.5, -2), 0.3, (100, 3))
    ```
    """

    __slots__ = ()

    @property
    def positions(self) -> Floats:
        """The (n, 3) positions, each relative to the entity's parent."""
        return self._read(_POSITION)

    @positions.setter
    def positions(self, positions: ArrayLike) -> None:
        self._write(_POSITION, self._checked(positions, "positions", 3))

    @property
    def rotations(self) -> Floats:
        """The (n, 4) xyzw quaternions, each relative to the parent. Assigned ones are normalised."""
        return self._read(_ROTATION)

    @rotations.setter
    def rotations(self, rotations: ArrayLike) -> None:
        turns = np.asarray(self._checked(rotations, "rotations", 4), np.float64)
        lengths = np.sqrt(np.einsum("ij,ij->i", turns, turns))
        if not (usable := (lengths > 0) & (lengths < np.inf)).all():
            row = int(usable.argmin())
            raise ValueError(
                f"rotations must be quaternions, but row {row} is {turns[row].tolist()}. "
                "No rotation is (0, 0, 0, 1)."
            )
        self._write(_ROTATION, turns / lengths[:, None])

    @property
    def scales(self) -> Floats:
        """The (n, 3) scales.

        To scale all three axes equally, assign one number, an (n, 1) array or an (n,) array. Three numbers
        always mean X, Y and Z, even if there are three entities.
        """
        return self._read(_SCALE)

    @scales.setter
    def scales(self, scales: ArrayLike) -> None:
        self._write(_SCALE, self._checked(scales, "scales", 3, uniform=True))

    @property
    def world_positions(self) -> Floats:
        """The (n, 3) positions in world space."""
        return arrays.frozen(self.world_matrices[:, :3, 3].copy())

    @property
    def world_rotations(self) -> Floats:
        """The (n, 4) rotations in world space. See `GlobalTransform.rotation`."""
        if self._table is None:
            return self.rotations
        with self._table.guard:
            self._table.sync()
            return arrays.frozen(self._table.rotations.take(self._current_rows(self._table), axis=0))

    @property
    def world_matrices(self) -> Floats:
        """The (n, 4, 4) matrices to world space. See `GlobalTransform.matrix`."""
        matrices = np.empty((len(self), 4, 4))
        matrices[:, 3] = 0, 0, 0, 1
        if self._table is not None:
            with self._table.guard:
                self._table.sync()
                matrices[:, :3] = self._table.matrices.take(self._current_rows(self._table), axis=0)
        return arrays.frozen(matrices)

    def _checked(self, values: ArrayLike, what: str, width: int, *, uniform: bool = False) -> NDArray[Any]:
        """One row, or one for each entity."""
        try:
            given = np.asarray(values)
        except ValueError:
            return arrays.table(values, what, (width,))  # which names the ragged rows
        if given.shape == (width,):
            given = given[None]
        elif uniform and given.shape in ((), (len(self),), (len(self), 1)):
            given = given.reshape(-1, 1).repeat(width, axis=1)
        rows = arrays.table(given, what, (width,))
        if len(rows) not in (1, len(self)):
            raise ValueError(f"{what} must have a row for each of {len(self)} entities, not {len(rows)}.")
        return rows

    def _read(self, part: slice) -> Floats:
        if self._table is None:
            return arrays.frozen(np.empty((0, part.stop - part.start)))
        with self._table.guard:
            rows = self._table.local.take(self._current_rows(self._table), axis=0)
        return arrays.frozen(rows[:, part].copy())

    def _write(self, part: slice, values: NDArray[Any]) -> None:
        if self._table is None:
            return
        values = np.ascontiguousarray(values, np.float64)
        with self._table.guard:
            self._table.write(self._current_rows(self._table), part.start, values)
        mark_all_changed(self._entities, Transform)
