"""Morph targets, which are shapes that a mesh is blended towards."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from raygrip._base import checks
from raygrip.ecs import Component

from . import arrays
from .columns import NO_ROWS, Floats, Rows
from .geometry import Geometry


class Shifts(NamedTuple):
    """How each target moves vertices or normals. Most move few, so only those rows are kept."""

    starts: NDArray[np.int64]
    moved: Rows
    shifts: NDArray[np.float32]

    @classmethod
    def of(cls, targets: Iterable[NDArray[Any] | None]) -> Shifts:
        moved, shifts = [NO_ROWS], [np.empty((0, 3), np.float32)]
        for target in targets:
            moved.append(NO_ROWS if target is None else np.flatnonzero(target.any(axis=1)).astype(np.int32))
            shifts.append(shifts[0] if target is None else target[moved[-1]].astype(np.float32))
        starts = np.cumsum([len(rows) for rows in moved], dtype=np.int64)
        return cls(starts, np.concatenate(moved), np.concatenate(shifts))

    def applied(self, base: Floats, weights: Floats, *, unit: bool = False) -> Floats:
        from . import posing

        if not len(self.moved):
            return base
        posing.morph(base, *self, weights, unit, out := np.empty_like(base))
        return arrays.frozen(out)


class MorphedPart:
    """A geometry with its targets. It lets go once the geometry is given other vertices."""

    def __init__(self, geometry: Geometry, vertices: Shifts, normals: Shifts) -> None:
        self._geometry, self._vertices, self._normals = geometry, vertices, normals
        self._base = geometry._now.form
        self._shown = self._base.vertices

    def blend(self, weights: Floats) -> None:
        geometry, base = self._geometry, self._base
        vertices = self._vertices.applied(base.vertices, weights)
        normals = None if base.normals is None else self._normals.applied(base.normals, weights, unit=True)
        with geometry._writing:
            if (form := geometry._now.form).vertices is not self._shown:
                return
            form = form._replace(vertices=vertices, normals=normals, bounds=arrays.box_around(vertices))
            self._shown = vertices
            geometry._publish(geometry._now._replace(form=form))
        if form.skin is not None:
            form.skin.measure()


class Morphs(Component):
    """A component with the weights of a mesh's morph targets, also called blend shapes or shape keys.

    `app.load` adds it to each node whose mesh has morph targets. A weight of 0 leaves the mesh as it is, and
    1 applies the target fully. Read or set one weight by its name or index, or all of them through `weights`.

    ```py
    morphs = app.load("head.glb").find("face")[rg.Morphs]
    morphs["smile"] = 0.5
    ```
    """

    _names: tuple[str, ...]
    _parts: Sequence[MorphedPart]
    _weights: Floats
    _writing: threading.RLock

    def __init__(self) -> None:
        raise TypeError("Morphs come with a model that has morph targets. Load one, and use node[Morphs].")

    @property
    def names(self) -> list[str]:
        """The names of the morph targets. Unnamed ones are called "target 0", "target 1" and so on."""
        return list(self._names)

    @property
    def weights(self) -> Floats:
        """The weight of each target, as a read-only array. Assign a whole array to set several at once."""
        return arrays.frozen(self._weights.copy())

    @weights.setter
    def weights(self, weights: ArrayLike) -> None:
        given = np.asarray(weights)
        if (
            given.shape != self._weights.shape
            or given.dtype.kind not in "iuf"
            or not np.isfinite(given).all()
        ):
            raise ValueError(f"weights must be {len(self._names)} finite numbers, not {weights!r:.80}.")
        with self._writing:
            if (given != self._weights).any():
                self._weights = given.astype(np.float64)
                for part in self._parts:
                    part.blend(self._weights)

    def __getitem__(self, target: str | int) -> float:
        return float(self._weights[number_of(target, self._names, "morph target")])

    def __setitem__(self, target: str | int, weight: float) -> None:
        with self._writing:
            weights = self._weights.copy()
            weights[number_of(target, self._names, "morph target")] = checks.number(weight, "A weight")
            self.weights = weights

    def __repr__(self) -> str:
        return f"<Morphs {dict(zip(self._names, self._weights.tolist(), strict=True))}>"


def make_morphs(names: Sequence[str], parts: Sequence[MorphedPart], weights: Floats) -> Morphs:
    morphs = object.__new__(Morphs)
    morphs._names, morphs._parts, morphs._weights = tuple(names), parts, np.zeros(len(names))
    morphs._writing = threading.RLock()
    morphs.weights = weights
    return morphs


def number_of(wanted: object, names: Sequence[str], what: str) -> int:
    """The place of a name, or a place that is given as a number."""
    if isinstance(wanted, str) and wanted in names:
        return names.index(wanted)
    if isinstance(wanted, int | np.integer) and -len(names) <= wanted < len(names):
        return int(wanted) % len(names)
    cure = checks.suggestion(wanted, names) or f" There are {len(names)}: {', '.join(map(repr, names)):.300}."
    raise ValueError(f"There is no {what} {wanted!r}.{cure}")
