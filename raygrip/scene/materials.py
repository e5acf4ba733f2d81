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
    """The `Material`s of some entities as an array of colours, with one row each, in the order given.

    Make it once and keep it. Assigning gives each entity a copy of its material in the new colour. `Changed`
    filters see that, but observers of `Insert` are not called. Nothing changes if an array is refused. Once
    one of the entities is despawned, or loses its `Material` or `Transform`, every use raises `WorldError`.
    """

    __slots__ = ()

    def __init__(self, entities: Iterable[Entity]) -> None:
        super().__init__(entities)
        self._materials()

    @property
    def colors(self) -> Floats:
        """(n, 4), sRGBA from 0 to 1, as a read-only copy.

        Assign one colour, or sRGB or sRGBA for each entity, as floats from 0 to 1 or as bytes.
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
