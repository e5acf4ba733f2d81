"""Columns of data, with rows that can be sorted and selected."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Mapping
from typing import Any, ClassVar, Unpack, cast

from raygrip._base import checks
from raygrip.scene import ColorLike
from raygrip.xr import Keystroke

from ..data.columns import CellFormat, Cells, columns_of, position_of, sample_of
from ..data.sorting import RowOrder
from ..input.callbacks import call, checked
from ..style import StyleOptions
from ..theme import Theme
from .containers import Box, Divider
from .control import Control, Live, key_as_if_ltr
from .scroller import GUTTER, NOTCH
from .selecting import FRAME, ROW_HEIGHT, row_for_key
from .table_parts import Heading, TableBody, TableRow

REVIEW_SECONDS = 0.25
"""So often, live data is sorted again and looked through for its formats."""


class Table(Control):
    """A scrolling table. The user clicks a heading to sort by it, and a row to select it.

    ```python
    table = ui.Table({"Part": ["pump", "bolt"], "Mass": [12.5, 0.25]}, formats={"Mass": "{:.2f} kg"})
    ```

    `data` is a dict of columns, a structured array, a data frame, or a function that returns one of these.
    Widgets are created only for the visible rows.
    """

    gives_feedback = False
    defaults: ClassVar[StyleOptions] = FRAME

    def __init__(
        self,
        data: Any,
        *,
        on_select: Callable[[int], object] | None = None,
        key: str | None = None,
        formats: Mapping[str, str | Callable[[Any], str]] | None = None,
        widths: Mapping[str, float] | None = None,
        row_height: float = ROW_HEIGHT,
        disabled: Live[bool] = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self.__on_select = checked(on_select, "on_select", "index")
        self.__key, self.__formats = (
            key,
            {title: _checked_format(form) for title, form in (formats or {}).items()},
        )
        self.__widths = {
            title: checks.positive(width, "A column's width") for title, width in (widths or {}).items()
        }
        self.__columns: dict[str, Cells] = {}
        self.__headings: dict[str, Heading] = {}
        self.__styles: list[StyleOptions] = []
        self.__count, self.__order = 0, RowOrder()
        self.__sorted_by: str | None = None
        self.__descending = self.__unsorted = self.__asked = False
        self.__selected: tuple[int, Hashable] | None = None
        self.__until_review, self.__mirrored = 0.0, False
        self.__header = Box(flex_direction="row")
        self.__list = TableBody(
            self.__header,
            self.__keep_up,
            lambda: self.__count,
            lambda place: TableRow(self.__styles, self.__choose),
            key=self.__key_at,
            update=self.__fill,
            row_height=row_height,
        )
        header = Box(self.__header, overflow="hidden", flex_shrink=0, margin=(0, GUTTER, 0, 0))
        rule = Divider(margin=(2, 6, 4, 0), flex_shrink=0)
        super().__init__(header, rule, self.__list, disabled=disabled, name=name, **style)
        super().reconfigure(data=data)

    @property
    def data(self) -> Any:
        """The data. Assign it again after a change, or assign a function, which is called in each frame."""
        return self.__data

    @data.setter
    def data(self, data: Any) -> None:
        if callable(data):
            checks.takes(data, "A Table's data")
        else:
            columns = columns_of(data, self)
            self.__take(
                {name: list(cells) if isinstance(cells, list) else cells for name, cells in columns.items()}
            )
        self.__data, self.__until_review = data, 0.0

    @property
    def selected(self) -> int | None:
        """The selected row's index in the unsorted data, or `None`. Setting it does not call `on_select`."""
        return self.__selected and self.__selected[0]

    @selected.setter
    def selected(self, index: int | None) -> None:
        self.__selected = None if index is None else (self.__checked(index), self.__key_of(int(index)))
        self.__list.refresh()

    @property
    def on_select(self) -> Callable[[int], object] | None:
        """The callback that receives a row's index in the unsorted data when the user selects the row."""
        return self.__on_select

    @on_select.setter
    def on_select(self, on_select: Callable[[int], object] | None) -> None:
        self.__on_select = checked(on_select, "on_select", "index")

    @property
    def key(self) -> str | None:
        """The name of a column of unique values, by which the selection follows its row when data changes."""
        return self.__key

    @property
    def formats(self) -> Mapping[str, str | Callable[[Any], str]]:
        """The formats by column name. Each is a string such as "{:.1f} kg", or a function of the value."""
        return dict(self.__formats)

    @property
    def widths(self) -> Mapping[str, float]:
        """The fixed widths in pixels, by column name. Other columns fit their content."""
        return dict(self.__widths)

    @property
    def row_height(self) -> float:
        """The height of each row, in pixels."""
        return self.__list.row_height

    @property
    def sorted_by(self) -> str | None:
        """The name of the column that the table is sorted by, or `None`."""
        return self.__sorted_by

    @property
    def descending(self) -> bool:
        """Whether the largest value comes first."""
        return self.__descending

    @property
    def sorting(self) -> bool:
        """Whether a sort is still in progress. A long table keeps its previous order meanwhile."""
        return self.__asked

    def sort(self, column: str | None, *, descending: bool = False) -> None:
        """Sort by a column, now and whenever the data changes. `None` restores the original order."""
        self.__read()
        if column is not None:
            checks.one_of(column, self.__columns, f"The column that {self} is sorted by")
        self.__list.refresh()
        self.__sorted_by, self.__descending, self.__asked = column, bool(descending), column is not None
        self.__start_sorting()
        if not self.__styles:  # it has not shown yet, so it can start out sorted
            self.__order.advance(math.inf)
            self.__asked = False

    def scroll_to(self, index: int) -> None:
        """Scroll just far enough to show the row that has this index in the unsorted data."""
        self.__list.scroll_to(self.__order.place_of(self.__checked(index)))

    def handle_key(self, stroke: Keystroke) -> None:
        self.__read()
        now = self.__selected and self.__order.place_of(self.__selected[0])
        if (place := row_for_key(stroke, now, self.__count)) is not None:
            self.__list.scroll_to(place)
            self.__choose(self.__order.index_at(place), self.__key_at(place))
        key = key_as_if_ltr(self, stroke)
        self.__list.offset_x += 2 * NOTCH * ((key == "right") - (key == "left"))

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return self.style.background or theme.field, self.style.border_color or theme.outline

    def __keep_up(self, seconds: float) -> None:
        self.__read()
        self.__until_review -= seconds
        if sum(heading.follow_font() for heading in self.__headings.values()) or self.__until_review <= 0:
            self.__until_review = REVIEW_SECONDS if callable(self.__data) else math.inf
            self.__review()
        if self.__mirrored != (self.__list.direction == "rtl"):
            self.__mirrored = not self.__mirrored
            self.__fit_columns()
        if self.__unsorted and not self.__order.busy:
            self.__start_sorting()
        if self.__order.advance(hold=self.__list.pressed):  # or that row would be hard to find again
            self.__order.fit(self.__count)
            self.__list.refresh()
        self.__asked &= self.__order.busy

    def __read(self) -> int:
        if callable(self.__data):
            try:
                data = self.__data()
            except Exception as error:
                error.add_note(f"That came from the function that {self} has as its data.")
                raise
            self.__take(columns_of(data, self))
        return self.__count

    def __take(self, columns: dict[str, Cells]) -> None:
        if columns and list(columns) != list(self.__headings):
            self.__make_headings(list(columns))
        count = len(next(iter(columns.values()), ()))
        if count != self.__count:
            self.__unsorted, self.__until_review = True, self.__until_review * bool(self.__count)
        self.__columns, self.__count = columns, count
        self.__order.fit(count)
        if self.__selected is not None:
            index = self.__locate(*self.__selected)
            self.__selected = None if index is None else (index, self.__selected[1])
        self.__list.refresh()

    def __make_headings(self, titles: list[str]) -> None:
        # Later data may lack a column that has a format or a width.
        named = [] if self.__headings else [*self.__formats, *self.__widths]
        for title in named + ([] if self.__key is None else [self.__key]):
            checks.one_of(title, titles, f"A column that the key, formats or widths of {self} name")
        self.__headings = {
            title: Heading(
                title,
                CellFormat(title, self.__formats.get(title)),
                self.__widths.get(title),
                self.__flip,
                self.__list,
            )
            for title in titles
        }
        self.__header.clear()
        self.__header.add(*self.__headings.values())
        self.__list.row = self.__list.row  # which makes them anew
        self.__styles, self.__until_review = [], 0.0
        if self.__sorted_by not in titles:
            self.__sorted_by = None
            self.__order.start(None, False)

    def __review(self) -> None:
        for title, cells in self.__columns.items():
            heading, sample = self.__headings[title], sample_of(cells)
            heading.form.learn(sample)
            heading.make_room_for(max(map(heading.form.text_of, sample), key=len, default=""))
        self.__unsorted = True
        self.__fit_columns()

    def __fit_columns(self) -> None:
        if (styles := [heading.cell_style() for heading in self.__headings.values()]) != self.__styles:
            self.__styles = styles
            for heading, style in zip(self.__headings.values(), styles, strict=True):
                heading.restyle(**style)
            self.__list.row_width = least = sum(cast(float, style["min_width"]) for style in styles)
            self.__header.restyle(min_width=least)
            self.__list.refresh()

    def __start_sorting(self) -> None:
        self.__unsorted = False
        cells = None if self.__sorted_by is None else self.__columns.get(self.__sorted_by)
        self.__order.start(cells, self.__descending)
        for title, heading in self.__headings.items():
            heading.show_order((title == self.__sorted_by) * (-1 if self.__descending else 1))

    def __flip(self, title: str) -> None:
        Table.sort(self, title, descending=title == self.__sorted_by and not self.__descending)
        self.__list.offset = 0

    def __fill(self, row: TableRow, place: int) -> None:
        row.index = index = self.__order.index_at(place)
        row.key = self.__key_of(index)
        row.set_look(self.__selected is not None and self.__selected[0] == index, striped=place % 2 == 1)
        widened = False
        for cell, (title, cells) in zip(row.cells, self.__columns.items(), strict=False):
            heading = self.__headings[title]
            cell.text = text = heading.form.text_of(cells[index])
            widened |= heading.make_room_for(text)
        if widened:
            self.__fit_columns()
        row.use_styles(self.__styles)

    def __choose(self, guess: int, key: Hashable) -> None:
        self.__read()
        if (index := self.__locate(guess, key)) is not None:
            before, self.__selected = self.__selected, (index, key)
            self.__list.refresh()
            if before is None or before[0] != index:
                call(self.entity.world, self.__on_select, index)

    def __key_at(self, place: int) -> Hashable:
        return self.__key_of(self.__order.index_at(place))

    def __key_of(self, index: int) -> Hashable:
        return index if self.__key is None else cast(Hashable, self.__columns[self.__key][index])

    def __locate(self, guess: int, key: Hashable) -> int | None:
        if self.__key is None or not self.__count:
            return guess if guess < self.__count else None
        return position_of(self.__columns[self.__key], key, guess)

    def __checked(self, index: int) -> int:
        if checks.count(index, "A row's index") >= self.__read():
            raise IndexError(f"{self} has {self.__count} rows, so there is none with the index {index}.")
        return int(index)


def _checked_format(form: str | Callable[[Any], str]) -> str | Callable[[Any], str]:
    if not isinstance(form, str):
        checks.takes(form, "A Table's format", "value")
    elif "{" not in form:
        raise ValueError(f"A Table's format needs braces for the value. Write '{{:{form.lstrip('%')}}}'.")
    return form
