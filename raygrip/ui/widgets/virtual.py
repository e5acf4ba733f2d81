"""The base of the views in which only what shows exists."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from typing import Any

from raygrip._base import checks

from ..engine.node import node_of
from ..geometry import Rect
from ..input.callbacks import checked
from ..style import StyleOptions
from ..widget import Widget
from .containers import Box
from .control import Live
from .row_slots import RowSlot, RowSlots
from .scroller import Scroller

FURTHEST_TAB = 100
"""Tab looks through so many rows for a control, and then leaves the list."""


class VirtualView(Scroller):
    def __init__(
        self,
        rows: RowSlots,
        content: Box,
        port: Box | None,
        grid: Callable[[], tuple[Rect, int]],
        disabled: Live[bool],
        name: str | None,
        style: StyleOptions,
    ) -> None:
        """`grid` gives what `RowSlots.set_grid` takes."""
        self.__rows, self.__content, self.__grid = rows, content, grid
        self.__counter: Callable[[], int] | None = None
        self.__counted = 0  # when the rows were last arranged
        super().__init__(content, port, disabled, name, style)

    @property
    def count(self) -> int:
        """The number of items. It can be set to a function, which is then called in each frame."""
        return self.__read_count()

    @count.setter
    def count(self, count: int | Callable[[], int]) -> None:
        if callable(count):
            self.__counter = checked(count, f"A {type(self).__name__}'s count")
        else:
            self.__rows.count, self.__counter = checks.count(count, "count"), None
            self.__rows.drop_beyond_count()
            self.__fit_content(*self.__grid())

    @property
    def key(self) -> Callable[[int], Hashable] | None:
        """A function that returns a unique identifier for the item at an index.

        With a key, each row stays with its item when other items are added, removed or moved.
        """
        return self.__rows.key

    @key.setter
    def key(self, key: Callable[[int], Hashable] | None) -> None:
        self.__rows.key = checked(key, "key", "index")
        self.__rows.refresh()

    @property
    def update(self) -> Callable[[Any, int], object] | None:
        """A function `update(row, index)` that fills in an existing row, so that rows can be reused."""
        return self.__rows.update

    @update.setter
    def update(self, update: Callable[[Any, int], object] | None) -> None:
        self.__rows.update = checked(update, "update", "row", "index")
        self.__rows.refresh()

    def refresh(self) -> None:
        """Rebuild or update the visible rows after their data has changed. Presses and the focus are kept."""
        node_of(self).check_thread()
        self.__rows.refresh()

    def scroll_to(self, index: int) -> None:
        """Scroll just far enough to show the item at an index."""
        checks.number(checks.count(index, "index"), "index", 0, self.__read_count() - 1)
        cell, columns = self.__grid()
        self.__fit_content(cell, columns)
        Scroller._reveal(self, Rect(super().offset_x, index // columns * cell.y, 0, cell.height))

    def tick(self, seconds: float) -> None:
        self.__read_count()
        cell, columns = self.__grid()
        self.__fit_content(cell, columns)
        self.__rows.set_grid(cell, columns)
        if self.__rows.count != self.__counted and columns == 1:
            self.__stay_with_items(self.__rows.count - self.__counted, cell.y)
        self.__counted = self.__rows.count
        super().tick(seconds)
        self.__rows.arrange(self.__places())

    def _make_next(self, slot: RowSlot, direction: int, suits: Callable[[Widget], bool]) -> None:
        """Make the nearest row before or after this one that has a widget that suits, for the frame."""
        last = max(-1, min(self.__read_count(), slot.index + direction * FURTHEST_TAB))
        for index in range(slot.index + direction, last, direction):
            for made in self.__rows.arrange(self.__places(), extra=index):
                if made.index == index and any(suits(node.widget) for node in node_of(made).subtree()):
                    return

    def __places(self) -> range:
        window, (cell, columns) = Scroller._window(self), self.__grid()
        first, end = max(0, int(window.y // cell.y)), math.ceil((window.y + window.height) / cell.y)
        if self.__rows.update and window.height:  # always as many, so that none is ever made or dropped
            end = first + math.ceil(window.height / cell.y) + 1
            lines = math.ceil(node_of(self.__content).rect.height / cell.y - 1e-9)
            first = max(0, min(first, first + lines - end))
        return range(first * columns, end * columns)

    def __read_count(self) -> int:
        if self.__counter is not None:
            try:
                self.__rows.count = checks.count(self.__counter(), "The result of count()")
            except Exception as error:
                error.add_note(f"That came from the function that {self} has as its count.")
                raise
        return self.__rows.count

    def __fit_content(self, cell: Rect, columns: int) -> None:
        """It does not shrink under a press, as that could scroll the row away."""
        height = max(0.0, (math.ceil(self.__rows.count / columns) - 1) * cell.y + cell.height)
        if height != (now := self.__content.style.height):
            shrinks = isinstance(now, float) and height < now
            if not (shrinks and any(slot.held for slot in self.__rows.slots.values())):
                self.__content.restyle(height=height)

    def __stay_with_items(self, added: int, step: float) -> None:
        """Rows that come or go above the view do not move what it shows, unless that is the very top."""
        rows, slots = self.__rows, self.__rows.slots.values()
        top = next((slot for slot in slots if slot.index == int(self.offset // step)), None)
        if not (rows.key and top and self.offset and 0 <= top.index + added < rows.count):
            return
        if 0 <= self.offset + added * step <= self.max_offset and rows.key(top.index + added) == top.key:
            Scroller._shift(self, added * step)
            rows.shift(added)
