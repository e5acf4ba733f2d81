"""Widgets that show a part of something larger."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from typing import Any, ClassVar, Literal, Unpack

from raygrip._base import checks

from ..engine.node import node_of
from ..geometry import Rect
from ..style import StyleOptions
from ..widget import Widget
from .containers import Box, Container
from .control import Live
from .row_slots import RowSlots
from .scroller import GUTTER, Scroller, leave_room_for_bars, port_around
from .virtual import VirtualView


class ScrollView(Scroller, Container):
    """A container that scrolls when its children do not fit. Give it a `height` or a `max_height`.

    With `axis="y"` it is a column, with "x" a row, and with "both" a column that also scrolls sideways.
    """

    defaults: ClassVar[StyleOptions] = {"overflow": "hidden", "gap": 12}

    def __init__(
        self,
        *children: Widget,
        axis: Literal["x", "y", "both"] = "y",
        disabled: Live[bool] = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        checks.one_of(axis, ("x", "y", "both"), "A ScrollView's axis")
        self.__axis, self.__viewport = axis, None
        self.__content = Box(*children, flex_shrink=0)
        if axis != "y":
            self.__content.restyle(flex_direction="row" if axis == "x" else "column", flex_grow=1)
            self.__viewport = port_around(self.__content)
            self.__viewport.restyle(flex_direction="row", align_items="stretch" if axis == "x" else "start")
        super().__init__(self.__content, self.__viewport, disabled, name, style)
        Scroller._allow(self, axis != "y", axis != "x")
        node_of(self).holder = node_of(self.__content)
        # Where the gaps alone overflow it, the first layout can leave room for the bar.
        limits = [most for most in (self.style.height, self.style.max_height) if isinstance(most, float)]
        gaps = self.style.gap * (len(children) - 1)
        overflows = axis != "x" and not self.style.flex_grow and gaps > min(limits, default=math.inf)
        self.__match_content(overflows, False)

    @property
    def axis(self) -> Literal["x", "y", "both"]:
        """The direction of scrolling: "x", "y" or "both"."""
        return self.__axis

    def scroll_to(self, widget: Widget) -> None:
        """Scroll just far enough to show a widget that is inside the view."""
        if node_of(self.__content) not in node_of(widget).lineage():
            raise ValueError(f"{widget} is not in {self}.")
        Scroller._reveal_widget(self, widget)

    def tick(self, seconds: float) -> None:
        if any(super().rect):  # or it has not been displayed yet
            self.__match_content(
                self.max_offset > 0, self.__viewport is not None and super().max_offset_x > 0
            )
        super().tick(seconds)

    def __match_content(self, down: bool, sideways: bool) -> None:
        """Style that is about children is meant for the content."""
        own, inner = self.style, self.__content.style
        if (inner.gap, inner.align_items) != (own.gap, own.align_items):
            self.__content.restyle(gap=own.gap, align_items=own.align_items)
        leave_room_for_bars(self, self.__viewport or self.__content, down, sideways)


class ListView(VirtualView):
    """A scrolling list of equally high rows. It calls `row(index)` to create only the visible ones.

    ```python
    parts = ui.ListView(100_000, lambda index: ui.Label(f"Part {index}"))
    ```

    For data that changes, pass a function as `count`, and a `key` that identifies each item.
    """

    defaults: ClassVar[StyleOptions] = {"overflow": "hidden", "height": 320, "min_width": 240}

    def __init__(
        self,
        count: int | Callable[[], int],
        row: Callable[[int], Widget],
        *,
        key: Callable[[int], Hashable] | None = None,
        update: Callable[[Any, int], object] | None = None,
        row_height: float = 56.0,
        row_width: float | None = None,
        disabled: Live[bool] = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        checks.takes(row, "row", "index")
        self.__row_height = checks.positive(row_height, "row_height")
        self.__content = Box(flex_shrink=0)
        self.__viewport = None if row_width is None else port_around(self.__content)
        (self.__viewport or self.__content).restyle(margin=(0, GUTTER, 0, 0))
        self.__rows = RowSlots(self.__content, row)
        super().__init__(self.__rows, self.__content, self.__viewport, self.__grid, disabled, name, style)
        super().reconfigure(count=count, key=key, update=update, row_width=row_width)

    @property
    def row(self) -> Callable[[int], Widget]:
        """The function that creates the row for an index. Setting it rebuilds the visible rows."""
        return self.__rows.make

    @row.setter
    def row(self, row: Callable[[int], Widget]) -> None:
        checks.takes(row, "row", "index")
        self.__rows.make = row
        self.__rows.refresh(anew=True)

    @property
    def row_height(self) -> float:
        """The height of each row, in pixels."""
        return self.__row_height

    @row_height.setter
    def row_height(self, row_height: float) -> None:
        self.__row_height = checks.positive(row_height, "row_height")
        self.__content.restyle(height=self.__rows.count * self.__row_height)

    @property
    def row_width(self) -> float | None:
        """The minimum width of a row in pixels, or `None`. A narrower list also scrolls sideways."""
        return self.__row_width

    @row_width.setter
    def row_width(self, row_width: float | None) -> None:
        self.__row_width = None if row_width is None else checks.number(row_width, "row_width", 0)
        self.__content.restyle(min_width=self.__row_width)
        Scroller._allow(self, row_width is not None, True)

    def tick(self, seconds: float) -> None:
        if self.__viewport is not None:
            leave_room_for_bars(self, self.__viewport, True, super().max_offset_x > 0)
        super().tick(seconds)

    def __grid(self) -> tuple[Rect, int]:
        return Rect(0, self.__row_height, 0, self.__row_height), 1
