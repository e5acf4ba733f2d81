"""Text that is broken into lines, and the places of a caret in it."""

from __future__ import annotations

import bisect
import math
from typing import NamedTuple

from raygrip._base import checks
from raygrip.scene import ColorLike

from ..geometry import Rect
from ..style import TextAlign
from .font import Run, Shaper
from .wrapping import LINE_HEIGHT, boundaries, paragraphs, shorten, widest_word, wrap

SHARE_BEFORE = {"left": 0.0, "center": 0.5, "right": 1.0}


class Lettering(NamedTuple):
    """A widget's text style, with inheritance and the theme applied."""

    shaper: Shaper
    size: float
    color: ColorLike
    align: TextAlign
    ellipsis: bool

    def lines(self, text: str, width: float) -> tuple[Run, ...]:
        return (shorten if self.ellipsis else wrap)(self.shaper, text, width / self.size)

    def indent(self, run: Run, width: float) -> float:
        """The room that alignment leaves before a line."""
        spare = width - run.width * self.size
        return spare * SHARE_BEFORE[self.align] if 0 < spare < math.inf else 0.0


class TextLayout:
    """A text in lines, as `Widget.lay_out_text` gives it and `Painter.text_layout` draws it.

    Lengths are pixels from its top left corner. An index counts the characters before a caret, as in a slice.
    """

    __slots__ = ("_lettering", "_room", "_runs", "_starts", "_text")

    def __init__(self, lettering: Lettering, text: str, room: float) -> None:
        self._lettering, self._text, self._room = lettering, text, room
        self._runs = lettering.lines(text, room)
        self._starts: list[int] | None = None

    @property
    def width(self) -> float:
        """The width of its longest line."""
        runs = self._runs
        return (runs[0].width if len(runs) == 1 else max(run.width for run in runs)) * self._lettering.size

    @property
    def min_width(self) -> float:
        """The least width in which no word would be broken, or 0 if the style cuts with an ellipsis."""
        style = self._lettering
        return 0.0 if style.ellipsis else widest_word(style.shaper, self._text) * style.size

    @property
    def height(self) -> float:
        """The height of all its lines. An empty text has one."""
        return len(self._runs) * LINE_HEIGHT * self._lettering.size

    @property
    def font_size(self) -> float:
        """The size of its font."""
        return self._lettering.size

    def caret_indices(self) -> list[int]:
        """The indices at which a caret may stand, in rising order. None parts a letter from its accents."""
        return boundaries(self._text)

    def caret_rect(self, index: int) -> Rect:
        """Where a caret at this index is: a rectangle without width, as high as its line."""
        column = self._column(self._checked(index))
        line = self._line_of(column)
        return self._rect(line, column, column)

    def index_at(self, x: float, y: float) -> int:
        """The index of the caret that is nearest to a point, which may be outside the text."""
        line = min(max(int(y // (LINE_HEIGHT * self._lettering.size)), 0), len(self._runs) - 1)
        indices = self.caret_indices()

        def place_of(index: int) -> tuple[int, float]:
            column = self._column(index)
            return (own := self._line_of(column)), self._x(own, column)

        def distance(index: int) -> tuple[int, float]:
            own, along = place_of(index)
            return abs(own - line), abs(along - x)

        after = bisect.bisect_left(indices, (line, x), key=place_of)
        return min(indices[max(after - 1, 0) : after + 1], key=distance)

    def selection_rects(self, start: int, end: int) -> list[Rect]:
        """The rectangles that together cover the text between two indices. A line may have any number."""
        first, last = sorted(self._column(self._checked(index)) for index in (start, end))
        lines = range(self._line_of(first), self._line_of(last) + 1)
        return [rect for line in lines if (rect := self._rect(line, first, last)).width > 0]

    def _checked(self, index: int) -> int:
        return int(checks.number(checks.count(index, "An index"), "An index", 0, len(self._text)))

    def _column(self, index: int) -> int:
        """The same place in the text as it is shaped, where tabs have become spaces."""
        return len(self._text[:index].expandtabs(4)) if "\t" in self._text else index

    def _line_starts(self) -> list[int]:
        """In columns. They are found only when asked for, as most text never has a caret."""
        if self._starts is None:
            self._starts, whole, offset = [], self._text.expandtabs(4), 0
            for paragraph in paragraphs(self._text):
                end = 0
                for run in self._lettering.lines(paragraph, self._room):
                    start = 0 if self._lettering.ellipsis else paragraph.index(run.text, end)
                    self._starts.append(offset + start)
                    end = start + len(run.text)
                offset += len(paragraph)
                offset += 2 if whole.startswith("\r\n", offset) else 1
        return self._starts

    def _line_of(self, column: int) -> int:
        return bisect.bisect_right(self._line_starts(), column) - 1

    def _x(self, line: int, column: int) -> float:
        """A column that is not on the line counts as its nearer end, and so does what an ellipsis hides."""
        style, run, starts = self._lettering, self._runs[line], self._line_starts()
        column = min(column, starts[line + 1]) if line + 1 < len(starts) else column
        before = self._text.expandtabs(4)[starts[line] : column].rstrip("\r\n")
        along = style.shaper.shape(before).width
        along = min(along, run.width) if style.ellipsis else along
        return min(
            style.indent(run, self._room) + along * style.size, max(self._room, run.width * style.size)
        )

    def _rect(self, line: int, first: int, last: int) -> Rect:
        left, step = self._x(line, first), LINE_HEIGHT * self._lettering.size
        return Rect(left, line * step, self._x(line, last) - left, step)
