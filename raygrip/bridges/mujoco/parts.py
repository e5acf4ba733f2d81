"""The entities of a model's geoms or sites, which ride on those of their bodies."""

from __future__ import annotations

from collections.abc import Sequence

import mujoco
import numpy as np

from raygrip import Entity, Transform

from .looks import GeomShape, ModelLooks
from .surfaces import Geom


class Parts:
    """Each is spawned when it first shows, and made again when a program edits its row of the model."""

    def __init__(
        self,
        model: mujoco.MjModel,
        kind: str,
        bodies: Sequence[Entity],
        looks: ModelLooks,
        groups: Sequence[int],
    ) -> None:
        def column(name: str) -> np.ndarray:
            return np.asarray(getattr(model, f"{kind}_{name}"))

        self._model, self._bodies, self._looks, self.groups = model, bodies, looks, groups
        self._kinds, self._owners = column("type"), column("bodyid")
        self._assets = column("dataid") if hasattr(model, f"{kind}_dataid") else np.full(len(self._kinds), -1)
        self._columns = [column(name) for name in ("group", "matid", "rgba", "size", "pos", "quat")]
        self._watched = [*self._columns, model.mat_rgba]
        self._seen: object = None
        self._rows = np.full((len(self._kinds), 1), np.nan)
        self._entities: dict[int, Entity] = {}

    def update(self) -> None:
        now = self.groups, [each.tobytes() for each in self._watched]
        if now == self._seen:
            return
        groups, materials = self._columns[:2]
        shown = np.isin(groups.clip(0, mujoco.mjNGROUP - 1), self.groups)
        colors = np.vstack([self._model.mat_rgba, np.zeros(4)])[materials]  # the last row is for none
        rows = np.column_stack([shown, colors, *self._columns])
        for index in np.flatnonzero((rows != self._rows).any(axis=1)).tolist():
            self._make(index, shown[index])
        self._seen, self._rows = now, rows

    def _make(self, index: int, shown: bool) -> None:
        _, material, rgba, size, position, wxyz = (column[index] for column in self._columns)
        kind, entity = int(self._kinds[index]), self._entities.get(index)
        if shown and (look := self._looks.material(material, rgba)).color.alpha > 0:
            asset = -1 if kind == Geom.mjGEOM_PLANE else int(self._assets[index])
            mesh = self._looks.mesh(GeomShape(kind, tuple(size), asset, int(material)))
            if entity is None:
                body = self._bodies[self._owners[index]]
                entity = self._entities[index] = body.world.spawn(parent=body)
            entity.insert(mesh, look, Transform(position, np.roll(wxyz, -1)))
        elif entity is not None:
            self._entities.pop(index).despawn()
