"""The base of the widgets that show a part of something larger."""

from __future__ import annotations

import math
from collections import deque
from typing import NamedTuple

from raygrip._base import checks
from raygrip.ecs import Entity, Time
from raygrip.picking import Cancel, Drag, Draggable, DragStart, PointerEvent, Press, Release, Scroll
from raygrip.picking.claims import CatchesPresses, ConfinesDrags

from ..engine.node import node_of
from ..geometry import Rect
from ..painter import Painter
from ..style import StyleOptions
from ..widget import Widget
from .containers import Box
from .control import Control, Live

NOTCH = 60.0
"""Pixels for each notch of a wheel."""
GUTTER, BAR = 24.0, 8.0
GLIDE = 0.35
"""After a fling, the speed falls to 1/e in this many seconds."""
SLOWEST_GLIDE, SLOWEST_CAUGHT = 20.0, 80.0
"""In pixels a second. Below the second it looks still, so a press is meant for what it is on."""
FLING_WINDOW = 0.1
X, Y = AXES = 0, 1

Pair = tuple[float, float]

_ON_BAR = Draggable(immediate=True, takes_over=True)
_DRAGGABLES = {
    (False, False): None,
    (True, False): Draggable(takes_over=True, axis="x"),
    (False, True): Draggable(takes_over=True, axis="y"),
    (True, True): Draggable(takes_over=True),
}


class _Bar(NamedTuple):
    """Along its axis."""

    start: float
    thumb: float
    travel: float


class Scroller(Control):
    """Scrolls by stick, wheel, a drag anywhere in it, or its bars."""

    focusable = False
    gives_feedback = False

    def __init__(
        self, content: Box, port: Box | None, disabled: Live[bool], name: str | None, style: StyleOptions
    ) -> None:
        """A `port` is a box around the content that keeps that off the bars, as it moves sideways."""
        self.__content, self.__port = content, node_of(port or self)
        super().__init__(port or content, disabled=disabled, name=name, **style)
        self.__ways = False, True
        self.__speed = [0.0, 0.0]
        self.__pointer: Entity | None = None
        self.__grip: tuple[int, float] | None = None  # the axis of a bar, and where its thumb is held
        self.__dragged: tuple[int, ...] = ()  # the axes that a drag moves
        self.__trail: deque[tuple[float, Pair]] = deque()  # of the drag: when, and where on the panel
        self.__painted_for: tuple[Pair, ...] = ()

    @property
    def offset(self) -> float:
        """The vertical scroll position in pixels. A new value is clamped to the content."""
        return self.__place()[Y]

    @offset.setter
    def offset(self, pixels: float) -> None:
        self.__speed = [0.0, 0.0]
        self.__move_to(self.__place()[X], checks.number(pixels, "offset"))

    @property
    def offset_x(self) -> float:
        """The horizontal scroll position in pixels."""
        return self.__place()[X]

    @offset_x.setter
    def offset_x(self, pixels: float) -> None:
        self.__speed = [0.0, 0.0]
        self.__move_to(checks.number(pixels, "offset_x"), self.__place()[Y])

    @property
    def max_offset(self) -> float:
        """The largest possible `offset`."""
        return self.__most()[Y]

    @property
    def max_offset_x(self) -> float:
        """The largest possible `offset_x`."""
        return self.__most()[X]

    def handle(self, event: PointerEvent) -> bool | None:
        if isinstance(event, Scroll):
            wanted, self.__speed = (self.__way() * event.x * NOTCH, -event.y * NOTCH), [0.0, 0.0]
            axis, before = X if abs(event.x) > abs(event.y) else Y, self.__place()
            self.__push(*wanted)
            return self.__place()[axis] != before[axis] or ConfinesDrags in self.entity
        if isinstance(event, Press) and self.__pointer is None and event.entity is self.entity:
            self.__pointer = event.pointer
            self.__trail.clear()
            self.__take_bar(self.__from_start(self.point_of(event)))
        if event.pointer is not self.__pointer or event.entity is not self.entity:
            return None
        if isinstance(event, Release | Cancel):
            self.__speed = self.__fling() if isinstance(event, Release) else [0.0, 0.0]
            self.__pointer = self.__grip = None
        elif self.__grip is not None:
            if isinstance(event, Press | Drag):
                self.__follow_thumb(self.__from_start(self.point_of(event)), *self.__grip)
        elif isinstance(event, DragStart):  # the press may have been on a row, and some way back
            self.__start_drag(
                self.__from_start(Control.start_of(self, event)), self.__from_start(self.point_of(event))
            )
        elif isinstance(event, Drag):
            self.__follow(self.__on_panel(self.__from_start(self.point_of(event))))
        return None

    def tick(self, seconds: float) -> None:
        if any(self.__speed):
            self.__glide(seconds)
        most = self.__move_to(*self.__place())
        # Only a view that can scroll takes a press from the button under it.
        entity, wanted = self.entity, _ON_BAR if self.__grip else _DRAGGABLES[most[X] > 0, most[Y] > 0]
        if wanted is not entity.get(Draggable):
            entity.insert(wanted) if wanted else entity.remove(Draggable)
        if (gliding := math.hypot(*self.__speed) > SLOWEST_CAUGHT) != (CatchesPresses in entity):
            entity.insert(CatchesPresses()) if gliding else entity.remove(CatchesPresses)

    def paint(self, painter: Painter) -> None:
        for axis, most in enumerate(self.__most()):
            if most > 0:
                bar, (_, _, width, height) = self.__bar(axis), painter.rect
                at = bar.start + bar.travel * self.__place()[axis] / most
                if axis == Y:
                    thumb = Rect(width - BAR - 5, at, BAR, bar.thumb)
                else:
                    thumb = Rect(at, height - BAR - 5, bar.thumb, BAR)
                painter.box(
                    painter.mirrored(thumb),
                    self.tint(painter.theme.faded(painter.theme.muted_text, 0.45)),
                    radius=BAR,
                )

    # These are called through the class, as an instance of a subclass may have attributes of any name.

    def _allow(self, sideways: bool, down: bool) -> None:
        self.__ways = sideways, down

    def _window(self) -> Rect:
        """The part of the content that shows, which reaches into the padding."""
        (x, y), insets = self.__place(), self.__port.insets()
        return Rect(
            x - (insets.left if self.__way() > 0 else insets.right), y - insets.top, *self.__port.rect[2:]
        )

    def _shift(self, pixels: float) -> None:
        """Scroll down without stopping a glide."""
        self.__push(0.0, pixels)

    def _reveal(self, part: Rect) -> None:
        """Scroll as little as shows this part of the content."""
        self.__content.content_box()  # which lays it out
        room, now = self.__port.rect.inset(*self.__port.insets())[2:], self.__place()
        self.__speed = [0.0, 0.0]
        self.__move_to(*(min(part[n], max(now[n], part[n] + part[n + 2] - room[n])) for n in AXES))

    def _reveal_widget(self, widget: Widget) -> None:
        x, y, width, _ = self.__content.rect
        part = widget.rect.moved(-x, -y)
        Scroller._reveal(self, part if self.__way() > 0 else part._replace(x=width - part.x - part.width))

    def _thumb_at(self, axis: int, offset: float) -> Pair:
        bar, rect, most = self.__bar(axis), self.rect, self.__most()[axis]
        along = bar.start + bar.thumb / 2 + (most and bar.travel * offset / most)
        across = rect[3 - axis] - 5 - BAR / 2
        x, y = self.__from_start((across, along) if axis == Y else (along, across))
        return rect.x + x, rect.y + y

    def _offset_showing(self, axis: int, part: Rect) -> float:
        away = (part.center[axis] - self.rect.center[axis]) * (1 if axis == Y else self.__way())
        return max(0.0, min(self.__place()[axis] + away, self.__most()[axis]))

    def __way(self) -> int:
        """-1 in a right-to-left view, where everything sideways is measured from the right."""
        return -1 if self.__port.direction() == "rtl" else 1

    def __place(self) -> Pair:
        return abs(self.__port.scroll[X]), self.__port.scroll[Y]

    def __from_start(self, point: Pair) -> Pair:
        return point if self.__way() > 0 else (node_of(self).rect.width - point[X], point[Y])

    def __most(self) -> Pair:
        node_of(self).mounted().lay_out()
        content, room = node_of(self.__content), self.__port.rect.inset(*self.__port.insets())
        x, y = content.rect.width + content.style.margin.right - room.width, content.rect.height - room.height
        return x if self.__ways[X] and x > 1e-6 else 0.0, y if self.__ways[Y] and y > 1e-6 else 0.0

    def __move_to(self, x: float, y: float) -> Pair:
        most = self.__most() if self.__port.panel is not None else (math.inf, math.inf)
        self.__port.scroll_to(self.__way() * max(0.0, min(x, most[X])), max(0.0, min(y, most[Y])))
        if (self.__place(), most) != self.__painted_for:
            self.__painted_for = self.__place(), most
            self.repaint()
        return most

    def __push(self, x: float, y: float) -> Pair:
        """Returns what is left over at the ends."""
        x, y = self.__place()[X] + x, self.__place()[Y] + y
        self.__move_to(x, y)
        return x - self.__place()[X], y - self.__place()[Y]

    def __bar(self, axis: int) -> _Bar:
        most, size = self.__most(), node_of(self).rect[2 + axis]
        track = max(0.0, size - 16 - (GUTTER - 8) * (most[1 - axis] > 0))
        thumb = min(track, max(36.0, track * size / (size + most[axis])))
        return _Bar(8.0, thumb, track - thumb)

    def __take_bar(self, point: Pair) -> None:
        """The thumb is held where it is pressed. A press beside it brings its middle there."""
        most, size = self.__most(), node_of(self).rect[2:]
        for axis in AXES:
            if most[axis] > 0 and point[1 - axis] >= size[1 - axis] - GUTTER:
                bar = self.__bar(axis)
                along = point[axis] - bar.start - bar.travel * self.__place()[axis] / most[axis]
                self.__grip = axis, along if -BAR <= along <= bar.thumb + BAR else bar.thumb / 2

    def __follow_thumb(self, point: Pair, axis: int, held_at: float) -> None:
        if (most := self.__most()[axis]) > 0:
            bar, place = self.__bar(axis), list(self.__place())
            place[axis] = most * (point[axis] - bar.start - held_at) / max(bar.travel, 1)
            self.__move_to(*place)

    def __on_panel(self, point: Pair) -> Pair:
        """Its own pixels would not do for a drag, which may scroll the view that it is in."""
        x, y, _, _ = node_of(self).scrolled_rect()
        return point[X] + self.__way() * x, point[Y] + y

    def __start_drag(self, start: Pair, point: Pair) -> None:
        """One that sets out clearly along an axis keeps to that."""
        way, axes = [abs(point[n] - start[n]) for n in AXES], [n for n in AXES if self.__most()[n] > 0]
        self.__dragged = tuple(n for n in axes if len(axes) == 1 or 2 * way[n] >= way[1 - n])
        self.__trail = deque([(-math.inf, self.__on_panel(start))])

    def __follow(self, point: Pair) -> None:
        if self.__trail:
            x, y = ((self.__trail[-1][1][n] - point[n]) * (n in self.__dragged) for n in AXES)
            for view in scrollers_around(self):
                x, y = view.__push(x, y)
        self.__trail.append((self.__now(), point))
        while len(self.__trail) > 2 and self.__now() - self.__trail[0][0] > FLING_WINDOW:
            self.__trail.popleft()

    def __fling(self) -> list[float]:
        recent = [sample for sample in self.__trail if self.__now() - sample[0] <= FLING_WINDOW]
        if len(recent) < 2 or recent[0][0] == self.__now():
            return [0.0, 0.0]
        (then, first), (_, last) = recent[0], recent[-1]
        return [(first[n] - last[n]) / (self.__now() - then) * (n in self.__dragged) for n in AXES]

    def __glide(self, seconds: float) -> None:
        if self.pressed or math.hypot(*self.__speed) < SLOWEST_GLIDE:
            self.__speed = [0.0, 0.0]
        slowing = math.exp(-seconds / GLIDE)
        left = self.__push(*(speed * GLIDE * (1 - slowing) for speed in self.__speed))
        for axis in AXES:
            self.__speed[axis] *= slowing
            if left[axis]:
                for outer in scrollers_around(self)[1:2]:
                    outer.__speed[axis] = self.__speed[axis]
                self.__speed[axis] = 0.0

    def __now(self) -> float:
        return self.entity.world.resource(Time).real_elapsed


def scrollers_around(widget: Widget) -> list[Scroller]:
    """From the widget itself outwards, as far as a popup."""
    views = []
    for node in node_of(widget).lineage():
        if isinstance(node.widget, Scroller):
            views.append(node.widget)
            if ConfinesDrags in node.components:
                break
    return views


def reveal(widget: Widget) -> None:
    """Scroll all the views that it is in, each as little as shows it."""
    for view in scrollers_around(widget):
        if view is not widget:
            Scroller._reveal_widget(view, widget)


def thumb_at(view: Scroller, axis: int, offset: float) -> Pair:
    """Where on the panel the middle of a bar's thumb is at an offset."""
    return Scroller._thumb_at(view, axis, offset)


def offset_showing(view: Scroller, axis: int, part: Rect) -> float:
    """The offset that brings a part of the panel nearest to the middle of the view."""
    return Scroller._offset_showing(view, axis, part)


def port_around(content: Box) -> Box:
    return Box(content, overflow="hidden", flex_grow=1, align_self="stretch")


def leave_room_for_bars(view: Scroller, inner: Box, right: bool, below: bool) -> None:
    padding = view.style.padding
    margin = 0, max(0.0, GUTTER - padding.right) * right, max(0.0, GUTTER - padding.bottom) * below, 0
    if inner.style.margin != margin:
        inner.restyle(margin=margin)
