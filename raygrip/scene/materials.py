"""The colours of many entities, read and written as an array."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from raygrip.ecs import Entity
from raygrip.ecs.entity import get_all, replace_all

from . import arrays
from .color import ColorLike
from .columns import Floats
from .many import Many
from .material import Material, colors_of, recolored


class Materials(Many):
    """Reads and writes the `Material` colours of many entities as one array, with a row for each entity.

    Create it once and keep it. Assigning to `colors` gives each entity a copy of its material in the new
    colour. `Changed` filters see the change, but `Insert` observers are not called. If one of the entities is
    despawned, or loses its `Material` or `Transform`, further use raises `WorldError`.

    ```python
    ball = rg.Mesh.sphere(0.02)
    markers = rg.Materials([app.spawn(ball, rg.Material()) for _ in range(100)])
    markers.colors = np.random.default_rng(0).random((100, 3))
    ```
    """

    __slots__ = ()

    def __init__(self, entities: Iterable[Entity]) -> None:
        super().__init__(entities)
        self._materials()

    @property
    def colors(self) -> Floats:
        """The colours, as a read-only (n, 4) array of sRGBA values from 0 to 1.

        Assign one colour for all entities, or an RGB or RGBA row for each, as floats from 0 to 1 or as uint8.
        An invalid array raises an error and changes nothing.
        """
        return arrays.frozen(colors_of(self._materials()))

    @colors.setter
    def colors(self, colors: ArrayLike | ColorLike) -> None:
        given = arrays.given_colors(colors, "colors", len(self), "entities")
        values = np.ones((len(self), 4))
        values[:, : given.shape[1]] = given / 255 if given.dtype == np.uint8 else given
        if (table := self._table) is not None:
            with table.guard:
                rows = self._current_rows(table)
                replace_all(self._entities, Material, recolored(self._materials(), values))
                for callback in table.on_recolor:
                    callback(self._entities, rows, values)

    def _materials(self) -> list[Material]:
        try:
            return get_all(self._entities, Material)
        except KeyError:
            raise self._lacking(
                [Material in each for each in self._entities].index(False), "Material"
            ) from None
