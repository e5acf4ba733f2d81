"""Widgets that show a part of something taller."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from typing import ClassVar, Unpack

from raygrip._base import checks
from raygrip.ecs import Entity, Time
from raygrip.picking import Cancel, Drag, Draggable, DragStart, PointerEvent, Press, Release, Scroll

from ..geometry import Rect
from ..painter import Painter
from ..style import StyleOptions
from ..widget import Widget
from .containers import Box, Container
from .control import Control

NOTCH = 60.0
"""Pixels for each notch of a wheel."""
GUTTER, BAR = 24.0, 8.0
GLIDE = 0.35
"""After a fling, the speed falls to 1/e in this many seconds."""
SLOWEST_GLIDE = 20.0
FLING_WINDOW = 0.1


class _Scroller(Control):
    """Scrolls up and down by stick, wheel, a drag anywhere in it, or its bar."""

    focusable = False
    _gives_feedback = False

    def __init__(self, content: Widget, disabled: bool, name: str | None, style: StyleOptions) -> None:
        self._content = content
        super().__init__(content, disabled=disabled, name=name, **style)
        self._speed = 0.0
        self._pointer: Entity | None = None
        self._on_bar = False
        self._trail: deque[tuple[float, float]] = deque()  # of the drag: when, and how far down
        self._painted_for: tuple[float, ...] = ()

    @property
    def offset(self) -> float:
        """How many pixels of the content are above the top. Setting it keeps it within the content."""
        return self._scroll[1]

    @offset.setter
    def offset(self, pixels: float) -> None:
        self._speed = 0.0
        self._move_to(checks.number(pixels, "offset"))

    @property
    def max_offset(self) -> float:
        """How many pixels it can scroll."""
        insets = self._insets()
        return max(0.0, self._content.rect.height + insets.top + insets.bottom - self._rect.height)

    def handle(self, event: PointerEvent) -> bool | None:
        if isinstance(event, Scroll):
            before = self.offset
            self.offset -= event.y * NOTCH
            return self.offset != before
        if isinstance(event, Press) and self._pointer is None and event.entity is self.entity:
            self._pointer = event.pointer
            self._on_bar = self.point_of(event)[0] >= self._rect.width - GUTTER and self.max_offset > 0
            self._trail.clear()
        if event.pointer is not self._pointer or event.entity is not self.entity:
            return None
        if isinstance(event, DragStart) and (plane := self._mounted().plane()):
            # From where the press was, which may have been on a row and some way back.
            self._trail = deque([(-math.inf, plane.to_pixels(event.point - event.offset)[1] - self._rect.y)])
        elif isinstance(event, Press | Drag):
            self._follow(self.point_of(event)[1])
        elif isinstance(event, Release | Cancel):
            self._pointer = None
            self._speed = self._fling() if isinstance(event, Release) else 0.0
        return None

    def tick(self, seconds: float) -> None:
        if self.pressed or abs(self._speed) < SLOWEST_GLIDE:
            self._speed = 0.0
        slowing = math.exp(-seconds / GLIDE)
        wanted = self.offset + self._speed * GLIDE * (1 - slowing)
        self._move_to(wanted)
        self._speed = self._speed * slowing if self.offset == wanted else 0.0
        # Only a view that can scroll takes a press from the button under it.
        scrolls = self.max_offset > 0
        if scrolls and Draggable not in self.entity:
            self.entity.insert(Draggable(takes_over=True))
        elif not scrolls and Draggable in self.entity:
            self.entity.remove(Draggable)

    def paint(self, painter: Painter) -> None:
        if self.max_offset > 0:
            track, thumb = self._bar()
            top = track.y + (track.height - thumb) * self.offset / self.max_offset
            color = painter.theme.faded(painter.theme.muted_text, 0.45)
            painter.box(Rect(track.x, top, BAR, thumb), self.tint(color), radius=BAR)

    def _bar(self) -> tuple[Rect, float]:
        """The track, and the length of the thumb."""
        width, height = self._rect[2:]
        track = Rect(width - BAR - 5, 0, BAR, height).inset(8, 0, 8, 0)
        return track, min(track.height, max(36.0, track.height * height / (height + self.max_offset)))

    def _follow(self, y: float) -> None:
        if self._on_bar:
            track, thumb = self._bar()
            self.offset = self.max_offset * (y - track.y - thumb / 2) / max(track.height - thumb, 1)
            return
        if self._trail:
            self.offset += self._trail[-1][1] - y
        self._trail.append((self._now(), y))
        while len(self._trail) > 2 and self._now() - self._trail[0][0] > FLING_WINDOW:
            self._trail.popleft()

    def _fling(self) -> float:
        recent = [sample for sample in self._trail if self._now() - sample[0] <= FLING_WINDOW]
        if len(recent) < 2 or recent[0][0] == self._now():
            return 0.0
        return (recent[0][1] - recent[-1][1]) / (self._now() - recent[0][0])

    def _now(self) -> float:
        return self.entity.world.resource(Time).real_elapsed

    def _move_to(self, offset: float) -> None:
        most = self.max_offset if self._surface is not None else math.inf
        offset = max(0.0, min(offset, most))
        if offset != self.offset:
            self._scroll = 0.0, offset
            self._reposition()
        if (offset, most) != self._painted_for:
            self._painted_for = offset, most
            self.repaint()

    def _reveal(self, top: float, height: float) -> None:
        """Scroll as little as shows this part of the content."""
        insets = self._insets()
        room = self.rect.height - insets.top - insets.bottom
        self.offset = min(top, max(self.offset, top + height - room))


class ScrollView(_Scroller, Container):
    """A column that scrolls when it is taller than the view, so give it a `height` or `max_height`."""

    defaults: ClassVar[StyleOptions] = {"overflow": "hidden", "gap": 12}

    def __init__(
        self,
        *children: Widget,
        disabled: bool = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        super().__init__(Box(*children, flex_shrink=0), disabled, name, style)
        self._match_content(scrolls=False)

    @property
    def _holder(self) -> Widget:
        return self._content

    def scroll_to(self, widget: Widget) -> None:
        """Scroll as little as shows a widget that is in it."""
        if self._content not in widget._lineage():
            raise ValueError(f"{widget} is not in {self}.")
        self._reveal(widget.rect.y - self._content.rect.y, widget.rect.height)

    def tick(self, seconds: float) -> None:
        self._match_content(self.max_offset > 0)
        super().tick(seconds)

    def _match_content(self, scrolls: bool) -> None:
        """Style that is about children is meant for the content, which also makes room for the bar."""
        own, inner = self._style, self._content._style
        gutter = max(0.0, GUTTER - own.padding.right) * scrolls
        if (inner.gap, inner.align_items, inner.margin.right) != (own.gap, own.align_items, gutter):
            self._content.restyle(gap=own.gap, align_items=own.align_items, margin=(0, gutter, 0, 0))


class ListView(_Scroller):
    """Any number of rows of one height, of which only those in view exist. `row(index)` makes one."""

    defaults: ClassVar[StyleOptions] = {"overflow": "hidden", "height": 320, "min_width": 240}

    def __init__(
        self,
        count: int,
        row: Callable[[int], Widget],
        *,
        row_height: float = 56.0,
        disabled: bool = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        checks.takes(row, "row", "index")
        self._make_row, self._row_height = row, checks.positive(row_height, "row_height")
        self._rows: dict[int, Widget] = {}
        super().__init__(Box(flex_shrink=0, margin=(0, GUTTER, 0, 0)), disabled, name, style)
        self.count = count

    @property
    def count(self) -> int:
        """The number of rows. Setting it keeps those that stay."""
        return self._count

    @count.setter
    def count(self, count: int) -> None:
        self._count = checks.count(count, "count")
        self._content.restyle(height=self._count * self._row_height)
        self._keep(range(self._count))

    def refresh(self) -> None:
        """Make the rows in view again, as their data has changed."""
        self._keep(range(0))

    def scroll_to(self, index: int) -> None:
        """Scroll as little as shows this row."""
        checks.number(checks.count(index, "index"), "index", 0, self._count - 1)
        self._reveal(index * self._row_height, self._row_height)

    def tick(self, seconds: float) -> None:
        super().tick(seconds)
        top, height = self.offset - self._insets().top, self._row_height
        wanted = range(
            max(0, int(top // height)), min(self._count, math.ceil((top + self._rect.height) / height))
        )
        self._keep(wanted)
        for place, index in enumerate(wanted):
            if index not in self._rows and index < self._count:  # making a row may lower the count
                slot = Box(
                    self._make_row(index),
                    position="absolute",
                    left=0,
                    right=0,
                    top=index * height,
                    height=height,
                    justify_content="center",
                )
                self._rows[index] = slot
                self._content._adopt([slot], place)

    def _keep(self, wanted: range) -> None:
        for index in [index for index in self._rows if index not in wanted]:
            self._rows.pop(index)._detach()
