"""Keeps the entities of a panel's widgets where the layout puts them."""

from __future__ import annotations

import struct

import numpy as np
from numpy.typing import NDArray

from raygrip.scene import Transform
from raygrip.scene.table import TransformTable

from .node import WidgetNode

_POSITION = struct.Struct("3d")


class EntitySync:
    """Writes the positions of one panel's widgets, and finds those that something else has moved.

    It compares the widgets' own rows with what it wrote, so the rest of the scene costs it nothing.
    """

    def __init__(self, table: TransformTable, pixel_size: float) -> None:
        self._table = table
        self._pixel_size = pixel_size
        self._numbers: dict[WidgetNode, int] = {}
        self._cells: NDArray[np.intp] | None = None  # of their positions, in the table
        self._written = bytearray()

    def put(self, node: WidgetNode) -> None:
        """Put the widget's entity in the middle of its rectangle, at z = 0."""
        if node.parent is not None and node.entity and (transform := node.entity.get(Transform)):
            (x, y), (parent_x, parent_y) = node.rect.center, node.parent.rect.center
            x, y = x - node.parent.scroll[0], y - node.parent.scroll[1]
            position = (x - parent_x) * self._pixel_size, (parent_y - y) * self._pixel_size, 0.0
            if transform.position != position:
                transform.position = position
                if node in self._numbers:
                    _POSITION.pack_into(self._written, self._numbers[node] * _POSITION.size, *position)

    def forget(self) -> None:
        """Say that widgets came or went."""
        self._cells = None

    def intact(self) -> bool:
        """Whether every entity is known to be where it was put."""
        return self._cells is not None and self._table.local.take(self._cells).tobytes() == self._written

    def restore(self, nodes: list[WidgetNode]) -> None:
        """Put back those of the widgets that strayed, and watch these from now on."""
        rows, local = self._table.rows, self._table.local
        numbers, written = self._numbers, list(_POSITION.iter_unpack(self._written))
        present = [node for node in nodes if node.entity in rows]
        cells = np.array([rows[node.widget.entity] for node in present], np.intp)
        cells = cells[:, None] * local.shape[1] + np.arange(3)
        for node, position in zip(present, _POSITION.iter_unpack(local.take(cells).tobytes()), strict=True):
            if node not in numbers or position != written[numbers[node]]:
                self.put(node)
        self._numbers = {node: number for number, node in enumerate(present)}
        self._written = bytearray(local.take(cells).tobytes())
        self._cells = cells if len(present) == len(nodes) else None  # the others may yet get a Transform
