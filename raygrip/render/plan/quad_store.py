"""The quads of all panels in one array."""

from __future__ import annotations

import numpy as np

from raygrip.scene.columns import Floats, Rows, grown
from raygrip.ui.engine.picture import Collage, Picture, QuadBatch
from raygrip.ui.painter import Quads
from raygrip.ui.text.line_store import LineStore

from .quad_kernels import COUNT, NEARBY, ROUNDED, START, Flags, copy_lines, copy_quads, house_lines

ANYWHERE = -1e9, -1e9, 1e9, 1e9
SMALLEST = 1024


class QuadStore:
    """Each panel has a span with room to grow. One that outgrows it moves to the end.

    When the array is full, or mostly empty, the spans are packed into a new one that they half fill.
    """

    def __init__(self, lines: LineStore) -> None:
        self.quads: Quads = np.zeros((SMALLEST, 20), np.float32)
        self.spans: Rows = np.empty((0, 5), np.int32)
        """For each slot: its start, its count, its picture's backing, whether that is see-through, and the
        rows of its `roundings`, which follow its quads."""
        self.reaches: Floats = np.empty((0, 4))
        """For each slot, the box around its quads in pixels. One without a picture may reach anywhere."""
        self.images: dict[int, tuple[QuadBatch, ...]] = {}
        """The batches of the slots that show images."""
        self._kept: dict[int, tuple[Picture, int, int]] = {}  # with its start and its room
        self._written: dict[int, tuple[int, int]] = {}  # by slot
        self._lines, self._line_writes = lines, 0
        self._homes: Floats = np.empty((0, 5))
        """For each stored line: a slot, the serial of its picture, the first quad in that, and the shift."""
        self._serials, self._serial = np.empty(0, np.int64), 0
        self._patched = np.empty(0, np.bool_)
        """Whether a slot's lines are newer than its picture."""
        self._patches: list[list[int]] = []
        self.end = 0
        """No span reaches beyond this quad."""
        self._used = 0
        self._taker: int | None = None

    def grow(self, slots: int) -> None:
        self.spans, self.reaches = grown(self.spans, slots), grown(self.reaches, slots, ANYWHERE)
        self._serials, self._patched = grown(self._serials, slots), grown(self._patched, slots)

    def rewrite_lines(self, seen: Rows, stale: Flags) -> None:
        """Take in the read-outs of all panels at once, which then need no new pictures."""
        lines = self._lines
        if lines.writes != self._line_writes:
            self._line_writes, ranges = lines.writes, np.empty((len(self._homes), 2), np.int64)
            targets = self.spans, self.quads, self.reaches, self._patched, ranges
            count = copy_lines(lines.pens, lines.quads, self._homes, self._serials, seen, stale, *targets)
            self._patches += ranges[:count].tolist()
            if len(self._patches) > len(self._homes):  # nobody takes them
                self._patches = [[0, self.end]]

    def put(self, slot: int, collage: Collage) -> bool:
        """Returns whether its picture reaches to other places than the slot's last."""
        picture, (old, start, room) = collage.picture, self._kept.get(slot) or (None, 0, 0)
        if self._lines.writes:
            self._homes = grown(self._homes, len(self._lines.pens))
            self._serial = self._serials[slot] = self._serial + 1
            house_lines(collage.parts, collage.places, slot, self._serial, self._homes)
            if self._patched[slot]:
                self._patched[slot], old = False, None
        if picture is old:
            return False
        count, rounded = len(picture.quads), len(picture.roundings)
        first, last = 0, count
        if not room // 4 - 16 <= count + rounded <= room:
            start, room = self._move(slot, count + rounded)
        elif old is not None and picture.version == old.version + 1 and slot not in self._written:
            first, last = picture.changed
        stay = (
            old is not None and picture.roundings is old.roundings and len(old.quads) == count > last - first
        )
        if rounded and not stay:
            last = count + rounded
            self.quads[start + count : start + last] = picture.roundings
        if old is None or first == 0 or _outline(picture) != _outline(old):
            self.spans[slot] = start, count, picture.backing, not picture.opaque, rounded
            self.images.pop(slot, None)
            if picture.batches[0].image is not None:
                self.images[slot] = picture.batches
        self._kept[slot] = picture, start, room
        if first < last:
            self._written[slot] = start + first, start + last
        return copy_quads(picture.quads, first, last, self.quads, start, self.reaches, slot)

    def free(self, slot: int) -> None:
        self._release(slot)
        self.images.pop(slot, None)
        self.spans[slot], self.reaches[slot], self._serials[slot] = 0, ANYWHERE, 0
        if len(self.quads) > max(SMALLEST, 8 * self._used):
            self._pack(0)

    def rows_of(self, slot: int) -> Quads:
        """Its quads as they are drawn, which may be newer than its picture, and its roundings."""
        start = self.spans[slot, START]
        return self.quads[start : start + self.spans[slot, COUNT] + self.spans[slot, ROUNDED]]

    def take_changes(self, taker: int = 0) -> list[tuple[int, int]]:
        """The start and end of each part of `quads` that was written since the last call.

        If `quads` is another array than it was, all of it is new. So it is to a `taker` after another.
        """
        parts: list[tuple[int, int]] = []
        for start, end in sorted([*map(list, self._written.values()), *self._patches]):
            if parts and start - parts[-1][1] < NEARBY:
                start, end = parts[-1][0], max(end, parts.pop()[1])
            parts.append((start, end))
        self._written.clear()
        self._patches.clear()
        last, self._taker = self._taker, taker
        return parts if last in (taker, None) else [(0, self.end)]

    def _move(self, slot: int, count: int) -> tuple[int, int]:
        """Returns its new start and room."""
        self._release(slot)
        room = count + count // 4 + 8
        if self.end + room > len(self.quads):
            self._pack(room)
        self.end, self._used = self.end + room, self._used + room
        return self.end - room, room

    def _release(self, slot: int) -> None:
        self._written.pop(slot, None)
        if slot in self._kept:
            self._used -= self._kept.pop(slot)[2]

    def _pack(self, more: int) -> None:
        old, self.end = self.quads, 0
        self.quads = np.zeros((max(SMALLEST, 2 * (self._used + more)), 20), np.float32)
        for slot, (picture, start, room) in self._kept.items():
            self.quads[self.end : self.end + room] = old[start : start + room]
            self._kept[slot], self.spans[slot, START] = (picture, self.end, room), self.end
            self.end += room
        self._written.clear()
        self._patches.clear()


def _outline(picture: Picture) -> object:
    return picture.batches, picture.backing, len(picture.roundings)
