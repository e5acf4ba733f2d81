"""Nested data, in rows that expand and can be selected."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any, ClassVar, Unpack

from raygrip._base import checks
from raygrip.picking import Click, PointerEvent
from raygrip.scene import ColorLike
from raygrip.xr import Keystroke

from ..data.outline import TreeEntry, TreeRows, is_nested
from ..input.callbacks import call, checked
from ..painter import Painter
from ..style import StyleOptions
from ..theme import Theme
from .containers import Box, Captioned, captioning
from .control import Control, Live, activates, key_as_if_ltr
from .label import Label
from .scrolling import ListView
from .selecting import FRAME, ROW_HEIGHT, SelectableRow, row_for_key

INDENT, ARROW, WIDTH = 28.0, 42.0, 340.0
ROWS_A_FRAME = 1000
"""A tree with live data skips one frame for each so many rows, as taking in the data costs time per row."""


class _TreeRow(Captioned, SelectableRow):
    address: tuple[Hashable, ...] = ()

    def __init__(self, act: Callable[[tuple[Hashable, ...], bool, bool], object]) -> None:
        """`act` is given the address, whether to select, and whether it may expand or collapse."""
        super().__init__(captioning(self, Label(flex_grow=1, flex_basis=0)))
        self._act = act

    def show(self, entry: TreeEntry, expanded: bool, chosen: bool) -> None:
        if len(entry.address) != len(self.address):
            self.restyle(padding=(0, 10, 0, ARROW + INDENT * (len(entry.address) - 1)))
        self.address, self.text = entry.address, " ".join(entry.text.splitlines())
        self.set_look(chosen)
        if (state := expanded if entry.is_branch else None) is not self._expanded:
            self._expanded = state
            self.repaint()

    def select(self) -> None:
        self._act(self.address, True, False)

    def handle(self, event: PointerEvent) -> None:
        if isinstance(event, Click):
            x = self.point_of(event)[0]
            from_start = self.rect.width - x if self.direction == "rtl" else x
            on_arrow = self._expanded is not None and from_start < self.style.padding.left
            self._act(self.address, not on_arrow, True)

    def paint(self, painter: Painter) -> None:
        if self._expanded is not None:
            x, y, theme = self.style.padding.left - ARROW / 2, painter.rect.center[1], painter.theme
            corners = ((-7, -3.5), (0, 3.5), (7, -3.5))
            points = [(x + a, y + b) if self._expanded else (x + b, y + a) for a, b in corners]
            painter.line(
                painter.mirrored(points),
                self.fade_if_disabled(theme.accent_text if self._chosen else theme.muted_text),
            )


class Tree(Control):
    """A view of nested dicts and lists, with rows that the user can expand and select.

    ```python
    tree = ui.Tree({"pump": {"body": ["bolt 1", "bolt 2"], "mass": 12.5}}, on_select=print)
    tree.selected = ("pump", "body", "bolt 2")
    ```

    A row is identified by its path, which is the tuple of names that leads to it. A click selects and expands
    a row. A second click, or a click on its arrow, collapses the row.
    """

    gives_feedback = False
    defaults: ClassVar[StyleOptions] = FRAME

    def __init__(
        self,
        data: Any,
        *,
        on_select: Callable[[tuple[Any, ...]], object] | None = None,
        row_height: float = ROW_HEIGHT,
        disabled: Live[bool] = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self.__on_select = checked(on_select, "on_select", "path")
        self.__rows = rows = TreeRows()
        self.__selected: TreeEntry | None = None
        self.__list = ListView(
            rows.__len__,
            lambda row: _TreeRow(self.__act),
            key=lambda row: rows[row].address,
            update=self.__fill,
            row_height=row_height,
            flex_grow=1,
            min_width=None,
        )
        asking = Box(Box(width=WIDTH), overflow="hidden")  # for room, which its rows do not
        super().__init__(asking, self.__list, disabled=disabled, name=name, **style)
        super().reconfigure(data=data)

    @property
    def data(self) -> Any:
        """The data. Assign it again after a change, or assign a function, which is called in each frame.

        Rows stay expanded and selected when the data changes.
        """
        return self.__data

    @data.setter
    def data(self, data: Any) -> None:
        if not callable(data):
            self.__check(data)
        self.__frames_to_skip = 0
        super().follow_data("data", data, self.__take)
        self.__data = data

    def __check(self, data: Any) -> None:
        if not is_nested(data):
            raise TypeError(
                f"The data of {self} is a dict or a list, not {data!r}. Write {{'pump': ['bolt']}}."
            )

    def __take(self, data: Any) -> None:
        if self.__frames_to_skip:
            self.__frames_to_skip -= 1
            return
        self.__check(data)
        self.__rows.replace(data)
        self.__select(self.__selected and self.__at(self.__selected.address))
        self.__frames_to_skip = len(self.__rows) // ROWS_A_FRAME

    @property
    def selected(self) -> tuple[Any, ...] | None:
        """The selected row's path, or `None`. Setting it expands the parents, but calls no callback."""
        return self.__selected and self.__selected.path

    @selected.setter
    def selected(self, path: Sequence[Any] | None) -> None:
        self.__select(None if path is None else self.__uncover(path))

    @property
    def on_select(self) -> Callable[[tuple[Any, ...]], object] | None:
        """The callback that receives a row's path when the user selects the row."""
        return self.__on_select

    @on_select.setter
    def on_select(self, on_select: Callable[[tuple[Any, ...]], object] | None) -> None:
        self.__on_select = checked(on_select, "on_select", "path")

    @property
    def row_height(self) -> float:
        """The height of each row, in pixels."""
        return self.__list.row_height

    def expand(self, path: Sequence[Any] = (), *, levels: int = 1) -> None:
        """Expand a row to a depth of `levels`, and its parents. Without a path, expand all top-level rows."""
        entries = [self.__uncover(path)] if path else self.__rows.children(None)
        for below in reversed(range(checks.count(levels, "levels", 1))):
            entries = [entry for entry in entries if entry.is_branch]
            for entry in entries:
                self.__rows.set_expanded(entry, True)
            entries = [child for entry in entries if below for child in self.__rows.children(entry)]
        self.__list.refresh()

    def collapse(self, path: Sequence[Any] = ()) -> None:
        """Collapse a row. Without a path, collapse all top-level rows."""
        for entry in self.__lineage(path)[-1:] if path else self.__rows.children(None):
            self.__rows.set_expanded(entry, False)
        self.__list.refresh()

    def scroll_to(self, path: Sequence[Any]) -> None:
        """Expand a row's parents, and scroll just far enough to show the row."""
        self.__list.scroll_to(self.__rows.row_of(self.__uncover(path)) or 0)

    def handle_key(self, stroke: Keystroke) -> None:
        rows, entry = self.__rows, self.__selected
        row = entry and rows.row_of(entry)
        wanted = row_for_key(stroke, row, len(rows))
        if entry and row is not None:
            expanded, key = rows.is_expanded(entry), key_as_if_ltr(self, stroke)
            if activates(stroke) or key == ("left" if expanded else "right"):
                self.__act(entry.address, False, True)
            elif key == "right":
                wanted = row + 1
            elif key == "left" and (parent := self.__at(entry.address[:-1])):
                wanted = rows.row_of(parent)
        if wanted is not None:
            self.__list.scroll_to(wanted)
            self.__act(rows[wanted].address, True, False)

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return self.style.background or theme.field, self.style.border_color or theme.outline

    def __fill(self, row: _TreeRow, index: int) -> None:
        entry = self.__rows[index]
        row.show(entry, self.__rows.is_expanded(entry), entry == self.__selected)

    def __act(self, address: tuple[Hashable, ...], selects: bool, toggles: bool) -> None:
        if (entry := self.__at(address)) is None:
            return
        is_new = selects and entry != self.__selected
        if toggles:
            self.__rows.set_expanded(entry, is_new or not self.__rows.is_expanded(entry))
        self.__select(entry if selects else self.__selected)
        if is_new:
            call(self.entity.world, self.__on_select, entry.path)

    def __select(self, entry: TreeEntry | None) -> None:
        self.__selected = entry
        self.__list.refresh()

    def __at(self, address: tuple[Hashable, ...]) -> TreeEntry | None:
        entries = self.__rows.lineage(address, by_name=False)
        return entries[-1] if entries and len(entries) == len(address) else None

    def __lineage(self, path: Sequence[Any]) -> list[TreeEntry]:
        steps = (path,) if isinstance(path, str) else tuple(path)
        entries = self.__rows.lineage(steps, by_name=True)
        if not steps or len(entries) < len(steps):
            raise ValueError(
                f"{self} has no row {steps[: len(entries) + 1]}. A path has each name from the top."
            )
        return entries

    def __uncover(self, path: Sequence[Any]) -> TreeEntry:
        *above, entry = self.__lineage(path)
        for parent in above:
            self.__rows.set_expanded(parent, True)
        self.__list.refresh()
        return entry
