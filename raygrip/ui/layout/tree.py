"""One panel's widgets as arrays, kept up to date with what changes."""

from __future__ import annotations

import functools
import struct
from typing import TYPE_CHECKING, Any

import numpy as np

from ..geometry import Rect
from .records import ANSWER, BOX, CALL, HEIGHT, PLACE, ROOT, RUN, STYLED_BYTES, WIDEST, Records, packed

if TYPE_CHECKING:
    from ..engine.node import WidgetNode

_NO_CHANGES = np.empty(0, np.int64)
_WIDEST, _HEIGHT = int(WIDEST), int(HEIGHT)
_RECT, _SCROLL = struct.Struct("4d"), struct.Struct("2d")
_CALL, _COUNTS = struct.Struct("8xqqd"), struct.Struct("4q?")  # of a CALL, and the first of a RUN


@functools.cache
def kernels() -> Any:
    """They load with their first use, as numba is slow to import."""
    from . import walk

    return walk


class _Rects(dict[int, Rect]):
    """By row, made when they are asked for."""

    def __init__(self, places: Records) -> None:
        self._bytes = places.view(np.uint8).data

    def __missing__(self, row: int) -> Rect:
        rect = self[row] = tuple.__new__(Rect, _RECT.unpack_from(self._bytes, row * PLACE.itemsize))
        return rect


class LayoutTree:
    """Nodes only note their changes here. The arrays take them in as a layout starts.

    So whatever a widget's hook does to the panel, the kernel finds the arrays as it left them.
    """

    def __init__(self, root: WidgetNode) -> None:
        self.nodes: list[WidgetNode | None] = [None, root]
        """By row."""
        self.restacked: dict[WidgetNode, None] = {root: None}
        self.forgotten: dict[WidgetNode, None] = {}
        """Those whose sizes are not worth asking for again, as all around them has changed too."""
        self.remeasured: dict[WidgetNode, None] = {}
        self.due = True
        """Whether something has changed since the last layout."""
        self.shifted: range | None = None
        """The rows whose entities the last layout may have moved, or `None` for all."""
        self.places: Records = np.zeros(ROOT + 1, PLACE)
        self.rects = _Rects(self.places)
        self._boxes: Records = np.zeros(ROOT + 1, BOX)
        self._boxes["first_child"][0] = ROOT
        self._answers: Records = np.zeros(8, ANSWER)
        self._run: Records = np.zeros(1, RUN)
        self._run_bytes = self._run.view(np.uint8).data
        self._free: list[int] = []
        self._busy = False
        self._make_room()
        root.tree, root.row = self, ROOT

    def release(self, node: WidgetNode) -> None:
        for changes in (self.restacked, self.forgotten, self.remeasured):
            changes.pop(node, None)
        self._free.append(node.row)
        self.nodes[node.row] = node.tree = None

    def lay_out(self) -> int:
        """Give every displayed widget its rectangle, and return how many have a new one.

        A hook that asks for a layout gets the rectangles as they are.
        """
        if self._busy or not self.due:
            return 0
        self._busy, restacked, advance = True, bool(self.restacked), kernels().advance
        try:
            changes = self._take_changes()
            while not advance(changes, *self._arrays):
                changes = _NO_CHANGES
                calls, _, _, _, full = _COUNTS.unpack_from(self._run_bytes)
                self._call_hooks(calls)
                if full:
                    self._make_room(answers=2 * len(self._answers))
        except BaseException:
            self.restacked = dict.fromkeys(filter(None, self.nodes))
            self.rects.clear()
            raise
        finally:
            self._busy, self.due = False, bool(self.restacked or self.remeasured)
        _, moves, first, end, _ = _COUNTS.unpack_from(self._run_bytes)
        self.shifted = None if restacked else range(first, end)
        if moves:
            self.rects.clear()
        return int(moves)

    def moved(self, count: int) -> list[WidgetNode]:
        """Those to which the last layout gave a new rectangle, parents first."""
        return [node for row in self._moved[:count].tolist() if (node := self.nodes[row]) is not None]

    def scroll(self, node: WidgetNode) -> None:
        start = node.row * PLACE.itemsize + _RECT.size
        _SCROLL.pack_into(self.places.view(np.uint8).data, start, *node.scroll)

    def unplace(self, nodes: list[WidgetNode]) -> None:
        """Take the rectangles from widgets that are not displayed."""
        rows = [node.row for node in nodes if node.tree is self]
        _bytes_of(self.places)[rows, : _RECT.size] = 0
        self._boxes["arranged"][rows] = self._boxes["placed"][rows] = False
        self.rects.clear()

    def _take_changes(self) -> Records:
        restyled = self._restack() if self.restacked else []
        restyled += [node.row for node in self.forgotten]
        changes = np.array([*restyled, *[node.row for node in self.remeasured]] or [ROOT], np.int64)
        self._run["restyled"] = len(restyled)
        self.restacked, self.forgotten, self.remeasured = {}, {}, {}
        return changes

    def _restack(self) -> list[int]:
        """Write the styles and the children of the nodes whose own have changed, and of all that are new."""
        nodes, new = list(self.restacked), []
        children: list[WidgetNode] = []
        for node in nodes:
            for child in node.children:
                if child.tree is not self:
                    if self._free:
                        child.row = self._free.pop()
                        self.nodes[child.row] = child
                    else:
                        child.row = len(self.nodes)
                        self.nodes.append(child)
                    child.tree = self
                    nodes.append(child)
                    new.append(child.row)
            children += node.children
        if len(self.nodes) > len(self._boxes):
            self._make_room(boxes=len(self.nodes) * 5 // 4)
        rows = [node.row for node in nodes]
        boxes, at = self._boxes, np.array(rows)
        if new:
            _bytes_of(self.places)[new] = 0
            self.rects.clear()
        self.places["used"][at], boxes["row"][at] = True, at
        for node in nodes:
            if node.scroll != (0.0, 0.0):
                self.scroll(node)
        styles = np.frombuffer(b"".join([packed(node.style) for node in nodes]), np.uint8)
        _bytes_of(boxes)[at, :STYLED_BYTES] = styles.reshape(len(nodes), -1)

        counts = np.array([len(node.children) for node in nodes])
        ends, below = counts.cumsum(), np.array([*[child.row for child in children], 0])
        boxes["first_child"][at] = below[ends - counts] * (counts > 0)
        boxes["parent"][below[:-1]] = at.repeat(counts)
        boxes["next_child"][below[:-1]] = below[1:]
        boxes["next_child"][below[ends - 1]] = 0
        return rows

    def _call_hooks(self, count: int) -> None:
        """They are looked up on the class, as an instance may have an attribute of any name."""
        calls, nodes, replies = self._calls[:count], self.nodes, []
        for row, question, width in _CALL.iter_unpack(calls.tobytes()):
            if (node := nodes[row]) is None:  # an earlier hook has removed it
                replies.append(0.0)
                continue
            widget = node.widget
            if question == _HEIGHT:
                reply = type(widget).content_height_for(widget, width)
            elif question == _WIDEST:
                reply = type(widget).max_content_width(widget)
            else:
                reply = type(widget).min_content_width(widget)
            if (type(reply) is not float and not hasattr(reply, "__float__")) or reply != reply:
                raise (ValueError if isinstance(reply, float) else TypeError)(
                    f"{widget} gave {reply!r} for the size of its content. Return a number of pixels."
                )
            replies.append(reply)
        calls["pixels"] = replies

    def _make_room(self, boxes: int = 0, answers: int = 0) -> None:
        self._boxes, self.places = _grown(self._boxes, boxes), _grown(self.places, boxes)
        self._answers = _grown(self._answers, max(answers, 4 * boxes))
        if not answers:  # or a layout is under way
            self._queue, self._moved = np.empty((2, len(self._boxes)), np.int64)
            self.rects = _Rects(self.places)
        self._calls: Records = _grown(self._calls if answers else np.empty(0, CALL), len(self._answers))
        self._arrays = (
            self._boxes,
            self.places,
            self._queue,
            self._moved,
            self._answers,
            self._calls,
            self._run,
        )


def _bytes_of(records: Records) -> Records:
    """A row for each. numpy copies these many times faster than it does fields."""
    return records.view(np.uint8).reshape(len(records), records.itemsize)


def _grown(records: Records, length: int) -> Records:
    if len(records) >= length:
        return records
    longer = np.zeros(length, records.dtype)
    _bytes_of(longer)[: len(records)] = _bytes_of(records)
    return longer
