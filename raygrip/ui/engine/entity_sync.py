"""Keeps the entities of a panel's widgets where the layout puts them."""

from __future__ import annotations

import struct

import numpy as np
from numpy.typing import NDArray

from raygrip.scene import Transform
from raygrip.scene.table import TransformTable

from ..widget import Widget

_POSITION = struct.Struct("3d")


class EntitySync:
    """It compares the widgets' own rows with what it wrote, so the rest of the scene costs it nothing."""

    def __init__(self, table: TransformTable, pixel_size: float) -> None:
        self._table = table
        self._pixel_size = pixel_size
        self._numbers: dict[Widget, int] = {}
        self._cells: NDArray[np.intp] | None = None  # of their positions, in the table
        self._written = bytearray()

    def put(self, widget: Widget) -> None:
        """Put the widget's entity in the middle of its rectangle, at z = 0."""
        if widget._parent is not None and widget._entity and (transform := widget._entity.get(Transform)):
            (x, y), (parent_x, parent_y) = widget._rect.center, widget._parent._rect.center
            position = (x - parent_x) * self._pixel_size, (parent_y - y) * self._pixel_size, 0.0
            if transform.position != position:
                transform.position = position
                if widget in self._numbers:
                    _POSITION.pack_into(self._written, self._numbers[widget] * _POSITION.size, *position)

    def forget(self) -> None:
        """Say that widgets came or went."""
        self._cells = None

    def intact(self) -> bool:
        """Whether every entity is known to be where it was put."""
        return self._cells is not None and self._table.local.take(self._cells).tobytes() == self._written

    def restore(self, widgets: list[Widget]) -> None:
        """Put back those of the widgets that strayed, and watch these from now on."""
        rows, local = self._table.rows, self._table.local
        numbers, written = self._numbers, list(_POSITION.iter_unpack(self._written))
        present = [widget for widget in widgets if widget._entity in rows]
        cells = np.array([rows[w.entity] for w in present], np.intp)[:, None] * local.shape[1] + np.arange(3)
        for widget, position in zip(present, _POSITION.iter_unpack(local.take(cells).tobytes()), strict=True):
            if widget not in numbers or position != written[numbers[widget]]:
                self.put(widget)
        self._numbers = {widget: number for number, widget in enumerate(present)}
        self._written = bytearray(local.take(cells).tobytes())
        self._cells = cells if len(present) == len(widgets) else None  # the others may yet get a Transform
