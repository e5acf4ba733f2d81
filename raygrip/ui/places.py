"""Keeps the entities of a panel's widgets where the layout puts them."""

from __future__ import annotations

import numpy as np

from raygrip.scene import Transform
from raygrip.scene.columns import Floats, Rows
from raygrip.scene.table import TransformTable

from .widget import Widget


class Places:
    """It compares the widgets' own rows with what it wrote, so the rest of the scene costs it nothing."""

    def __init__(self, table: TransformTable, pixel_size: float) -> None:
        self._table = table
        self._pixel_size = pixel_size
        self._numbers: dict[Widget, int] = {}
        self._rows: Rows | None = None
        self._written: Floats = np.empty((0, 3))

    def put(self, widget: Widget) -> None:
        """Put the widget's entity in the middle of its rectangle, at z = 0."""
        if widget._parent is not None and widget._entity and (transform := widget._entity.get(Transform)):
            (x, y), (parent_x, parent_y) = widget._rect.center, widget._parent._rect.center
            position = (x - parent_x) * self._pixel_size, (parent_y - y) * self._pixel_size, 0.0
            if transform.position != position:
                transform.position = position
                if widget in self._numbers:
                    self._written[self._numbers[widget]] = position

    def forget(self) -> None:
        """Say that widgets came or went."""
        self._rows = None

    def intact(self) -> bool:
        """Whether every entity is known to be where it was put."""
        return self._rows is not None and self._read(self._rows).tobytes() == self._written.tobytes()

    def restore(self, widgets: list[Widget]) -> None:
        """Put back those of the widgets that strayed, and watch these from now on."""
        table_rows, numbers, written = self._table.rows, self._numbers, self._written.tolist()
        present = [widget for widget in widgets if widget._entity in table_rows]
        rows = np.array([table_rows[widget.entity] for widget in present], np.int32)
        for widget, position in zip(present, self._read(rows).tolist(), strict=True):
            if widget not in numbers or position != written[numbers[widget]]:
                self.put(widget)
        self._numbers = {widget: number for number, widget in enumerate(present)}
        self._written = self._read(rows).copy()
        self._rows = rows if len(present) == len(widgets) else None  # the others may yet get a Transform

    def _read(self, rows: Rows) -> Floats:
        return self._table.local.take(rows, axis=0)[:, :3]
