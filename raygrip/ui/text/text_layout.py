"""Text that is broken into lines, and the places of a caret in it."""

from __future__ import annotations

import bisect
import itertools
import math
from typing import NamedTuple

from raygrip._base import checks
from raygrip.scene import ColorLike

from ..geometry import Rect
from ..style import TextAlign
from .carets import LinePlaces
from .font import Font, monospace
from .segments import boundaries
from .shaping import Run, Shaper
from .span import Span
from .wrapping import LINE_HEIGHT, Shapers, paragraphs, shorten, widest_word, wrap

SHARE_BEFORE = {"left": 0.0, "center": 0.5, "right": 1.0}


class Lettering(NamedTuple):
    """A widget's text style, with inheritance and the theme applied."""

    shaper: Shaper
    size: float
    color: ColorLike
    align: TextAlign
    ellipsis: bool
    font: Font

    def lines(self, text: str, width: float, shapers: Shapers = ()) -> tuple[Run, ...]:
        return (shorten if self.ellipsis else wrap)(self.shaper, text, width / self.size, shapers)

    def indent(self, run: Run, width: float) -> float:
        """The room that alignment leaves before a line."""
        spare = width - run.width * self.size
        return spare * SHARE_BEFORE[self.align] if 0 < spare < math.inf else 0.0

    def shaper_for(self, span: Span) -> Shaper:
        font, own = span.font or (monospace() if span.code else self.font), self.shaper
        return font._shaper(bool(span.bold or own.bold), own.lang, own.direction, bool(span.italic))


class TextLayout:
    """Text broken into lines. `Widget.lay_out_text` creates it, and `Painter.text_layout` draws it.

    Coordinates are pixels from its top left corner. An index is a position between characters, as in a slice.
    The caret is the text cursor.
    """

    __slots__ = ("_ends", "_lettering", "_places", "_room", "_runs", "_shapers", "_spans", "_text")

    def __init__(self, lettering: Lettering, text: str | tuple[Span, ...], room: float) -> None:
        self._spans: tuple[Span, ...] = ()
        self._shapers: Shapers = ()
        if not isinstance(text, str):
            each = ([lettering.shaper_for(span)] * len(span.text) for span in text)
            self._spans, self._shapers = text, tuple(itertools.chain.from_iterable(each))
            text = "".join([span.text for span in text]).replace("\t", " ")
        self._lettering, self._text, self._room = lettering, text, room
        self._runs = lettering.lines(text, room, self._shapers)
        self._ends: tuple[list[int], list[int]] | None = None
        self._places: dict[int, LinePlaces] = {}

    @property
    def width(self) -> float:
        """The width of the longest line."""
        runs = self._runs
        return (runs[0].width if len(runs) == 1 else max(run.width for run in runs)) * self._lettering.size

    @property
    def min_width(self) -> float:
        """The smallest width at which no word is split, or 0 with `text_overflow="ellipsis"`."""
        style = self._lettering
        return 0.0 if style.ellipsis else widest_word(style.shaper, self._text, self._shapers) * style.size

    @property
    def height(self) -> float:
        """The total height of the lines. An empty text has one line."""
        return len(self._runs) * LINE_HEIGHT * self._lettering.size

    @property
    def font_size(self) -> float:
        """The font size in pixels."""
        return self._lettering.size

    def caret_indices(self) -> list[int]:
        """Return the valid caret positions in order. None is between a letter and its accent."""
        return boundaries(self._text)

    def caret_rect(self, index: int) -> Rect:
        """Return the caret at an index, as a rectangle with zero width and the height of the line."""
        column = self._column(self._checked(index))
        line, step = self._line_of(column), LINE_HEIGHT * self._lettering.size
        return Rect(self._caret_x(line, column), line * step, 0.0, step)

    def index_at(self, x: float, y: float) -> int:
        """Return the caret index nearest to a point, which may be outside the text."""
        line = int(min(max(y / (LINE_HEIGHT * self._lettering.size), 0), len(self._runs) - 1))
        stops = self._stops(line)
        if not stops[0][0] < x < stops[-1][0]:
            return stops[0 if x <= stops[0][0] else -1][1]
        return min(stops, key=lambda stop: abs(stop[0] - x))[1]

    def index_beside(self, index: int, step: int) -> int:
        """Return the index that the right arrow key leads to, or the left one if `step` is negative.

        At the end of a line, the caret continues on the adjacent line in reading order.
        """
        line, step = self._line_of(self._column(self._checked(index))), 1 if step > 0 else -1
        indices = [own for _, own in self._stops(line)]
        place = indices.index(max(own for own in indices if own <= max(index, min(indices)))) + step
        if 0 <= place < len(indices):
            return indices[place]
        onwards = -step if self._places_on(line).rtl else step
        if not 0 <= line + onwards < len(self._runs):
            return index
        return (min if onwards > 0 else max)(own for _, own in self._stops(line + onwards))

    def selection_rects(self, start: int, end: int) -> list[Rect]:
        """Return rectangles that cover the text between two indices. A line may need several."""
        first, last = sorted(self._column(self._checked(index)) for index in (start, end))
        rects, starts, step = [], self._line_ends()[0], LINE_HEIGHT * self._lettering.size
        for line in range(self._line_of(first), self._line_of(last) + 1):
            for edges in self._places_on(line).covering(first - starts[line], last - starts[line]):
                left, right = (self._x(line, edge) for edge in edges)
                if right > left:
                    rects.append(Rect(left, line * step, right - left, step))
        return rects

    def _checked(self, index: int) -> int:
        return int(checks.number(checks.count(index, "An index"), "An index", 0, len(self._text)))

    def _column(self, index: int) -> int:
        """The same place in the text as it is shaped, where tabs have become spaces."""
        return len(self._text[:index].expandtabs(4)) if "\t" in self._text else index

    def _index(self, column: int) -> int:
        """The first that is not before a column."""
        if "\t" not in self._text:
            return column
        return bisect.bisect_left(range(len(self._text)), column, key=self._column)

    def _line_ends(self) -> tuple[list[int], list[int]]:
        """The columns at which lines start, and end with their spaces. Most text is never asked for them."""
        if self._ends is None:
            starts: list[int] = []
            ends: list[int] = []
            for offset, paragraph, shapers in paragraphs(self._text, self._shapers):
                first, end = len(starts), 0
                for run in self._lettering.lines(paragraph, self._room, shapers):
                    start = 0 if self._lettering.ellipsis else paragraph.index(run.text, end)
                    starts.append(offset + start)
                    end = start + len(run.text)
                ends += [*starts[first + 1 :], offset + len(paragraph)]
            self._ends = starts, ends
        return self._ends

    def _line_of(self, column: int) -> int:
        return bisect.bisect_right(self._line_ends()[0], column) - 1

    def _places_on(self, line: int) -> LinePlaces:
        if line not in self._places:
            style, run, (starts, ends) = self._lettering, self._runs[line], self._line_ends()
            spaces = 0 if style.ellipsis else ends[line] - starts[line] - len(run.text)
            hanging = [style.shaper.shape(" ").width] * spaces
            self._places[line] = LinePlaces(style.shaper.traced(run), hanging)
        return self._places[line]

    def _stops(self, line: int) -> list[tuple[float, int]]:
        """The x and the index of each caret on a line, from left to right."""
        starts, ends = self._line_ends()
        first, last = self._index(starts[line]), self._index(ends[line])
        indices = [first + place for place in boundaries(self._text[first:last])]
        indices = [index for index in indices if self._line_of(self._column(index)) == line] or [first]
        stops = [(self._caret_x(line, self._column(index)), index) for index in indices]
        return sorted(stops[:: -1 if self._places_on(line).rtl else 1], key=lambda stop: stop[0])

    def _caret_x(self, line: int, column: int) -> float:
        """What an ellipsis hides counts as the end of its line."""
        carets = self._places_on(line).carets
        return self._x(line, carets[min(max(column - self._line_ends()[0][line], 0), len(carets) - 1)])

    def _x(self, line: int, ems: float) -> float:
        style, run = self._lettering, self._runs[line]
        x = style.indent(run, self._room) + ems * style.size
        return min(max(x, 0.0), max(self._room, run.width * style.size))
