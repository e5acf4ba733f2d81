"""The widgets that a table is made of."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from typing import Any, ClassVar

from raygrip.picking import Click, PointerEvent
from raygrip.scene import ColorLike
from raygrip.xr import Keystroke

from ..data.columns import CellFormat
from ..engine.drawing import lettering_of
from ..engine.node import node_of
from ..painter import Painter
from ..style import StyleOptions
from ..theme import Theme
from ..widget import Widget
from .containers import Captioned, captioning
from .control import Control, activates
from .label import Label
from .scroller import GUTTER
from .scrolling import ListView
from .selecting import SelectableRow

PADDING, ARROW = 14.0, 24.0
WIDEST_TEXT, NARROWED_TEXT = 480.0, 220.0
"""A longer text is cut. It is cut to the second before the table scrolls sideways."""


class Heading(Captioned, Control):
    """A column's title, which sorts by it. It also keeps the column's format and its width."""

    defaults: ClassVar[StyleOptions] = {
        "justify_content": "center",
        "font_weight": "bold",
        "border_radius": 9,
    }

    def __init__(
        self,
        title: str,
        form: CellFormat,
        width: float | None,
        sort: Callable[[str], object],
        body: TableBody,
    ) -> None:
        super().__init__(captioning(self, Label(title)), min_height=44)
        self._form, self._fixed, self._sort = form, width, sort
        self._body, self._arrow = body, 0
        self._needed, self._longest = 0.0, -1
        self._measured_in: object = None

    @property
    def form(self) -> CellFormat:
        return self._form

    def show_order(self, arrow: int) -> None:
        """1 for rising, -1 for falling, and 0 for neither."""
        if arrow != self._arrow:
            self._arrow = arrow
            self.repaint()
            self.children[0].repaint()

    def follow_font(self) -> bool:
        """Returns whether its font or size is new, and so it has forgotten its width."""
        lettering = lettering_of(node_of(self))
        if new := (font := (lettering.shaper, lettering.size)) != self._measured_in:
            self._measured_in, self._needed, self._longest = font, 0.0, -1
        return new

    def make_room_for(self, text: str) -> bool:
        """Returns whether it may have grown. It never shrinks, as it would then shake with live data."""
        if longer := len(text) > self._longest:
            self._longest = len(text)
            # Digits differ in width, and this is the widest.
            wide = "".join("4" if character.isdigit() else character for character in text[:80])
            title = self.lay_out_text(self.text).width + ARROW
            self._needed = max(self._needed, title, min(self.lay_out_text(wide).width, WIDEST_TEXT))
        return longer

    def cell_style(self) -> StyleOptions:
        width = self._fixed or math.ceil(self._needed) + 2 * PADDING
        flexes = not (self._fixed or self.form.numeric)
        return {
            "width": width,
            "min_width": min(width, NARROWED_TEXT) if flexes else width,
            "flex_grow": 0 if self._fixed else 1 if flexes else 0.001,
            "text_align": "right" if self._aligns_right() else "left",
            "padding": (0, PADDING),
            "direction": "ltr" if self.form.numeric else None,  # or a minus sign would follow its number
        }

    def _aligns_right(self) -> bool:
        return self.form.numeric or self._body.direction == "rtl"

    def handle(self, event: PointerEvent) -> None:
        if isinstance(event, Click):
            self._sort(self.text)

    def handle_key(self, stroke: Keystroke) -> None:
        if activates(stroke):
            self._sort(self.text)

    def handle_focus_change(self, focused: bool) -> None:
        if focused:
            self._body.show_column(self)

    def paint(self, painter: Painter) -> None:
        if self._arrow:
            room, tip = painter.content, -3.5 * self._arrow
            reach = min(painter.text_width(self.text) + ARROW / 2 + 3, room.width + 5)
            x, y = room.x + (room.width - reach if self._aligns_right() else reach), room.center[1]
            points = [(x - 6, y - tip), (x, y + tip), (x + 6, y - tip)]
            painter.line(points, self.fade_if_disabled(painter.theme.text))

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return self.tint(theme.field) if self.hovered or self.pressed else "transparent", "transparent"

    def text_color_for(self, theme: Theme) -> ColorLike | None:
        return None if self._arrow else theme.muted_text


class TableBody(ListView):
    """It has its table take in the data before its rows do, and takes the headings along sideways."""

    defaults: ClassVar[StyleOptions] = {**ListView.defaults, "flex_grow": 1, "min_width": None}

    def __init__(
        self, header: Widget, prepare: Callable[[float], None], *arguments: Any, **options: Any
    ) -> None:
        super().__init__(*arguments, row_width=0, **options)
        self._header, self._prepare = header, prepare

    def show_column(self, heading: Heading) -> None:
        left, room = heading.rect.x - self._header.rect.x, self.rect.width - GUTTER
        if self.direction == "rtl":
            left = self._header.rect.width - left - heading.rect.width
        self.offset_x = min(left, max(self.offset_x, left + heading.rect.width - room))

    def tick(self, seconds: float) -> None:
        self._prepare(seconds)
        super().tick(seconds)
        if self._header.style.left != -self.offset_x:
            self._header.restyle(left=-self.offset_x)


class TableRow(SelectableRow):
    cells: tuple[Label, ...] = ()
    index = 0
    key: Hashable = None

    def __init__(self, styles: list[StyleOptions], choose: Callable[[int, Hashable], object]) -> None:
        self.cells = tuple(Label(**style) for style in styles)
        super().__init__(*self.cells)
        self._styles, self._choose = styles, choose

    def use_styles(self, styles: list[StyleOptions]) -> None:
        if styles is not self._styles:
            for cell, style, before in zip(self.cells, styles, self._styles, strict=True):
                if style != before:
                    cell.restyle(**style)
            self._styles = styles

    def select(self) -> None:
        self._choose(self.index, self.key)
