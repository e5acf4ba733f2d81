"""Widgets that show a part of something taller."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from typing import ClassVar, Unpack

from raygrip._base import checks
from raygrip.ecs import Entity, Time
from raygrip.picking import Cancel, Drag, Draggable, DragStart, PointerEvent, Press, Release, Scroll

from ..engine.mounting import detach
from ..engine.node import node_of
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
    gives_feedback = False

    def __init__(self, content: Box, disabled: bool, name: str | None, style: StyleOptions) -> None:
        self.__content = content
        super().__init__(content, disabled=disabled, name=name, **style)
        self.__speed = 0.0
        self.__pointer: Entity | None = None
        self.__on_bar = False
        self.__trail: deque[tuple[float, float]] = deque()  # of the drag: when, and how far down
        self.__painted_for: tuple[float, ...] = ()

    @property
    def offset(self) -> float:
        """How many pixels of the content are above the top. Setting it keeps it within the content."""
        return node_of(self).scroll[1]

    @offset.setter
    def offset(self, pixels: float) -> None:
        self.__speed = 0.0
        self.__move_to(checks.number(pixels, "offset"))

    @property
    def max_offset(self) -> float:
        """How many pixels it can scroll."""
        insets = node_of(self).insets()
        return max(0.0, self.__content.rect.height + insets.top + insets.bottom - node_of(self).rect.height)

    def handle(self, event: PointerEvent) -> bool | None:
        if isinstance(event, Scroll):
            before = self.offset
            self.offset -= event.y * NOTCH
            return self.offset != before
        if isinstance(event, Press) and self.__pointer is None and event.entity is self.entity:
            self.__pointer = event.pointer
            self.__on_bar = (
                self.point_of(event)[0] >= node_of(self).rect.width - GUTTER and self.max_offset > 0
            )
            self.__trail.clear()
        if event.pointer is not self.__pointer or event.entity is not self.entity:
            return None
        if isinstance(event, DragStart):  # the press may have been on a row, and some way back
            self.__trail = deque([(-math.inf, Control.start_of(self, event)[1])])
        elif isinstance(event, Press | Drag):
            self.__follow(self.point_of(event)[1])
        elif isinstance(event, Release | Cancel):
            self.__pointer = None
            self.__speed = self.__fling() if isinstance(event, Release) else 0.0
        return None

    def tick(self, seconds: float) -> None:
        if self.pressed or abs(self.__speed) < SLOWEST_GLIDE:
            self.__speed = 0.0
        slowing = math.exp(-seconds / GLIDE)
        wanted = self.offset + self.__speed * GLIDE * (1 - slowing)
        self.__move_to(wanted)
        self.__speed = self.__speed * slowing if self.offset == wanted else 0.0
        # Only a view that can scroll takes a press from the button under it.
        scrolls = self.max_offset > 0
        if scrolls and Draggable not in self.entity:
            self.entity.insert(Draggable(takes_over=True))
        elif not scrolls and Draggable in self.entity:
            self.entity.remove(Draggable)

    def paint(self, painter: Painter) -> None:
        if self.max_offset > 0:
            track, thumb = self.__bar()
            top = track.y + (track.height - thumb) * self.offset / self.max_offset
            color = painter.theme.faded(painter.theme.muted_text, 0.45)
            painter.box(Rect(track.x, top, BAR, thumb), self.tint(color), radius=BAR)

    def __bar(self) -> tuple[Rect, float]:
        """The track, and the length of the thumb."""
        width, height = node_of(self).rect[2:]
        track = Rect(width - BAR - 5, 0, BAR, height).inset(8, 0, 8, 0)
        return track, min(track.height, max(36.0, track.height * height / (height + self.max_offset)))

    def __follow(self, y: float) -> None:
        if self.__on_bar:
            track, thumb = self.__bar()
            self.offset = self.max_offset * (y - track.y - thumb / 2) / max(track.height - thumb, 1)
            return
        if self.__trail:
            self.offset += self.__trail[-1][1] - y
        self.__trail.append((self.__now(), y))
        while len(self.__trail) > 2 and self.__now() - self.__trail[0][0] > FLING_WINDOW:
            self.__trail.popleft()

    def __fling(self) -> float:
        recent = [sample for sample in self.__trail if self.__now() - sample[0] <= FLING_WINDOW]
        if len(recent) < 2 or recent[0][0] == self.__now():
            return 0.0
        return (recent[0][1] - recent[-1][1]) / (self.__now() - recent[0][0])

    def __now(self) -> float:
        return self.entity.world.resource(Time).real_elapsed

    def __move_to(self, offset: float) -> None:
        most = self.max_offset if node_of(self).panel is not None else math.inf
        offset = max(0.0, min(offset, most))
        node_of(self).scroll_to(0.0, offset)
        if (offset, most) != self.__painted_for:
            self.__painted_for = offset, most
            self.repaint()


def _reveal(view: _Scroller, top: float, height: float) -> None:
    """Scroll as little as shows this part of the content."""
    insets = node_of(view).insets()
    room = view.rect.height - insets.top - insets.bottom
    view.offset = min(top, max(view.offset, top + height - room))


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
        self.__content = Box(*children, flex_shrink=0)
        super().__init__(self.__content, disabled, name, style)
        node_of(self).holder = node_of(self.__content)
        # Where the gaps alone overflow it, the first layout can leave room for the bar.
        limits = [most for most in (self.style.height, self.style.max_height) if isinstance(most, float)]
        gaps = self.style.gap * (len(children) - 1)
        self.__match_content(scrolls=not self.style.flex_grow and gaps > min(limits, default=math.inf))

    def scroll_to(self, widget: Widget) -> None:
        """Scroll as little as shows a widget that is in it."""
        if node_of(self.__content) not in node_of(widget).lineage():
            raise ValueError(f"{widget} is not in {self}.")
        _reveal(self, widget.rect.y - self.__content.rect.y, widget.rect.height)

    def tick(self, seconds: float) -> None:
        if any(super().rect):  # or it has not been displayed yet
            self.__match_content(self.max_offset > 0)
        super().tick(seconds)

    def __match_content(self, scrolls: bool) -> None:
        """Style that is about children is meant for the content, which also makes room for the bar."""
        own, inner = self.style, self.__content.style
        gutter = max(0.0, GUTTER - own.padding.right) * scrolls
        if (inner.gap, inner.align_items, inner.margin.right) != (own.gap, own.align_items, gutter):
            self.__content.restyle(gap=own.gap, align_items=own.align_items, margin=(0, gutter, 0, 0))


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
        self.__make_row, self.__row_height = row, checks.positive(row_height, "row_height")
        self.__rows: dict[int, Widget] = {}
        self.__content = Box(flex_shrink=0, margin=(0, GUTTER, 0, 0))
        super().__init__(self.__content, disabled, name, style)
        self.count = count

    @property
    def count(self) -> int:
        """The number of rows. Setting it keeps those that stay."""
        return self.__count

    @count.setter
    def count(self, count: int) -> None:
        self.__count = checks.count(count, "count")
        self.__content.restyle(height=self.__count * self.__row_height)
        self.__keep(range(self.__count))

    @property
    def row(self) -> Callable[[int], Widget]:
        """What makes the row with an index. Setting it makes the rows in view again."""
        return self.__make_row

    @row.setter
    def row(self, row: Callable[[int], Widget]) -> None:
        checks.takes(row, "row", "index")
        self.__make_row = row
        self.__keep(range(0))

    @property
    def row_height(self) -> float:
        """The height of each row, in pixels."""
        return self.__row_height

    @row_height.setter
    def row_height(self, row_height: float) -> None:
        self.__row_height = checks.positive(row_height, "row_height")
        self.__content.restyle(height=self.__count * self.__row_height)
        self.__keep(range(0))

    def refresh(self) -> None:
        """Make the rows in view again, as their data has changed."""
        self.__keep(range(0))

    def scroll_to(self, index: int) -> None:
        """Scroll as little as shows this row."""
        checks.number(checks.count(index, "index"), "index", 0, self.__count - 1)
        _reveal(self, index * self.__row_height, self.__row_height)

    def tick(self, seconds: float) -> None:
        super().tick(seconds)
        top, height = self.offset - node_of(self).insets().top, self.__row_height
        wanted = range(
            max(0, int(top // height)),
            min(self.__count, math.ceil((top + node_of(self).rect.height) / height)),
        )
        self.__keep(wanted)
        for place, index in enumerate(wanted):
            if index not in self.__rows and index < self.__count:  # making a row may lower the count
                slot = Box(
                    self.__make_row(index),
                    position="absolute",
                    left=0,
                    right=0,
                    top=index * height,
                    height=height,
                    justify_content="center",
                )
                self.__rows[index] = slot
                self.__content.add(slot, index=place)

    def __keep(self, wanted: range) -> None:
        for index in [index for index in self.__rows if index not in wanted]:
            detach(node_of(self.__rows.pop(index)))
