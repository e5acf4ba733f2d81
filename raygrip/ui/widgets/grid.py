"""Cells in lines, of which only those in view exist."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, ClassVar, Unpack

from raygrip._base import checks

from ..engine.node import node_of
from ..geometry import Rect
from ..style import StyleOptions
from ..widget import Widget
from .containers import Box
from .control import Live
from .row_slots import RowSlots
from .scroller import GUTTER
from .virtual import VirtualView


class GridView(VirtualView):
    """A scrolling grid that works like a `ListView`. It calls `cell(index)` for the visible cells only.

    Each row holds as many cells as fit at `cell_width`, and they are widened to fill the row.
    """

    defaults: ClassVar[StyleOptions] = {"overflow": "hidden", "height": 400, "gap": 12}

    def __init__(
        self,
        count: int | Callable[[], int],
        cell: Callable[[int], Widget],
        *,
        key: Callable[[int], Hashable] | None = None,
        update: Callable[[Any, int], object] | None = None,
        cell_width: float = 160.0,
        cell_height: float = 160.0,
        disabled: Live[bool] = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        checks.takes(cell, "cell", "index")
        self.__make = cell
        self.__size = checks.positive(cell_width, "cell_width"), checks.positive(cell_height, "cell_height")
        # The spacer asks for room for three cells, where nothing else gives it a width.
        spacer = Box(width=3 * self.__size[0] + 24, flex_shrink=0)
        self.__content = Box(Box(spacer, overflow="hidden"), flex_shrink=0, margin=(0, GUTTER, 0, 0))
        rows = RowSlots(self.__content, self.__made)
        super().__init__(rows, self.__content, None, self.__grid, disabled, name, style)
        super().reconfigure(count=count, key=key, update=update)

    @property
    def cell(self) -> Callable[[int], Widget]:
        """The function that creates the cell for an index."""
        return self.__make

    @property
    def cell_width(self) -> float:
        """The minimum width of a cell, in pixels."""
        return self.__size[0]

    @property
    def cell_height(self) -> float:
        """The height of each cell, in pixels."""
        return self.__size[1]

    def __made(self, index: int) -> Widget:
        if isinstance(cell := self.__make(index), Widget):
            cell.restyle(flex_grow=1)
        return cell

    def __grid(self) -> tuple[Rect, int]:
        (least, height), gap = self.__size, self.style.gap
        room = gap + (self.__content.rect.width if node_of(self).panel else 0.0)
        columns = max(1, int(room / (least + gap) + 1e-9))
        return Rect(room / columns, height + gap, max(1.0, room / columns - gap), height), columns
