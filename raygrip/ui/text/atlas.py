"""One texture's worth of glyphs, as distance fields that stay sharp at any size."""

from __future__ import annotations

import bisect
import contextlib
import functools
import heapq
import math
import operator
import threading
import weakref
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

SIZE = 4096
TEXELS_PER_EM = 48
SPREAD = 6
OVERSAMPLING = 5
LOWEST_SHELF = 64
"""So that most letters, and an icon of one em, need only one shelf where smaller glyphs were."""
LARGEST_GLYPH = 12.0  # ems
_left = operator.itemgetter(0)


class Outlines(Protocol):
    """What the atlas needs of a face."""

    def extent(self, glyph: int, /) -> float: ...

    def coverage(self, glyph: int, pixels_per_em: int, /) -> tuple[NDArray[np.uint8], int, int] | None: ...


Key = tuple[Outlines, int]


class Glyph(NamedTuple):
    box: tuple[float, float, float, float]
    """Left, top, width and height in ems from the pen, y down."""
    texels: tuple[int, int, int, int]
    """The same in the atlas."""


class Unavailable(Exception):
    """The glyph does not fit."""


class Postponed(Exception):
    """The frame has drawn its ration of glyphs, so this one has to wait."""


class Lease:
    """A glyph keeps its place for as long as anything holds this."""

    __slots__ = ("__weakref__",)


class _Ration(threading.local):
    left = math.inf
    """How many more glyphs this thread may draw. It is below 0 once one has had to wait."""
    lifted = False
    leases: set[Lease] | None = None
    """Those of the drawing that this thread is making. A glyph that is asked for outside one stays."""


ration = _Ration()


@contextlib.contextmanager
def complete_text() -> Iterator[None]:
    """Inside the block, a frame draws every glyph that it shows, however long that takes."""
    outer, ration.lifted = ration.lifted, True
    try:
        yield
    finally:
        ration.lifted = outer


@dataclass(slots=True)
class _Shelf:
    top: int
    height: int = 0
    written: int = 0
    """The atlas's `mark` after its last change."""
    taken: list[tuple[int, int, Key | None]] = field(default_factory=list)
    """The left and right of each glyph, in order."""


class Atlas:
    """Glyphs are packed on shelves, about 4,000 of them, round and round.

    A new one takes the place of the oldest that no drawing has a lease on, so nothing is painted again.
    If there is none, the atlas is `full` until `clear` starts a new `generation`.
    """

    def __init__(self) -> None:
        self.pixels = np.zeros((SIZE, SIZE), np.uint8)
        self.generation = 0
        self.mark = 0
        """Counts the changes of its pixels."""
        self._lock = threading.Lock()  # apps on different threads share it
        self.clear()

    @property
    def used_rows(self) -> int:
        return self._shelves[-1].top + self._shelves[-1].height

    def rows_since(self, mark: int) -> list[tuple[int, NDArray[np.uint8]]]:
        """The top and the pixels of each band of rows that has changed."""
        with self._lock:
            changed = [shelf for shelf in self._shelves if shelf.written > mark]
            return [(shelf.top, self.pixels[shelf.top : shelf.top + shelf.height]) for shelf in changed]

    def has(self, face: Outlines, number: int) -> bool:
        return (face, number) in self._lasting or (face, number) in self._passing

    def glyph(self, face: Outlines, number: int) -> Glyph | None:
        """`None` for a blank one."""
        key, lasting = (face, number), self._lasting
        if key in lasting:
            return lasting[key]
        with self._lock:
            if key in self._lasting:
                return self._lasting[key]
            if key not in self._passing:
                if self.full or face.extent(number) > LARGEST_GLYPH:
                    raise Unavailable
                ration.left -= 1
                if ration.left < 0 and not ration.lifted:
                    raise Postponed
                self._passing[key] = self._draw(face, number)
            glyph, leases = self._passing[key], ration.leases
            if glyph is None or leases is None:
                self._lasting[key] = self._passing.pop(key)
            else:
                leases.add(self._leases.setdefault(key, Lease()))
            return glyph

    def paste(self, pixels: NDArray[np.uint8], glyphs: Mapping[Key, Glyph | None]) -> None:
        """Take in the top rows of another atlas and their glyphs, if they fit. They stay."""
        with self._lock:
            if (top := self.used_rows) + len(pixels) <= len(self.pixels):
                self.pixels[top : top + len(pixels)] = pixels
                self.mark += 1
                self._shelves.append(_Shelf(top, len(pixels), self.mark, [(0, SIZE, None)]))
                self._turn, self._x = len(self._shelves) - 1, 0
                for key, glyph in glyphs.items():
                    x, y, width, height = glyph.texels if glyph else (0, 0, 0, 0)
                    self._lasting.setdefault(key, glyph and Glyph(glyph.box, (x, top + y, width, height)))

    def clear(self) -> None:
        with self._lock:
            self._lasting: dict[Key, Glyph | None] = {}
            self._passing: dict[Key, Glyph | None] = {}
            self._leases: weakref.WeakValueDictionary[Key, Lease] = weakref.WeakValueDictionary()
            self._shelves = [_Shelf(0)]
            self._turn = self._x = 0  # the shelf, and the place on it, from which room is looked for
            self.full = False
            self.generation += 1

    def _draw(self, face: Outlines, number: int) -> Glyph | None:
        from .distance import distance_field

        fine = TEXELS_PER_EM * OVERSAMPLING
        picture = face.coverage(number, fine)
        if picture is None:
            return None
        coverage, left, bottom = picture
        margin = SPREAD * OVERSAMPLING
        height, width = (-(-side // OVERSAMPLING) + 2 * SPREAD for side in coverage.shape)
        padded = np.zeros((height * OVERSAMPLING, width * OVERSAMPLING), np.uint8)
        padded[margin : margin + coverage.shape[0], margin : margin + coverage.shape[1]] = coverage[::-1]
        distances = np.empty((height, width), np.uint8)
        distance_field(padded, OVERSAMPLING, SPREAD, distances)
        x, y = self._allocate((face, number), width, height)
        self.pixels[y : y + height, x : x + width] = distances
        top = -(bottom + coverage.shape[0] + margin) / fine
        return Glyph(
            ((left - margin) / fine, top, width / TEXELS_PER_EM, height / TEXELS_PER_EM),
            (x, y, width, height),
        )

    def _allocate(self, key: Key, width: int, height: int) -> tuple[int, int]:
        """The last shelf grows for a tall glyph. Elsewhere, such a one reaches into the shelves below."""
        shelves = self._shelves
        for _ in range(len(shelves) + 2):
            top = shelves[self._turn].top
            band = [shelf for shelf in shelves[self._turn :] if shelf.top < top + height]
            if top + height <= len(self.pixels) and (x := self._free_place(band, width)) + width <= SIZE:
                self._x, self.mark = x + width, self.mark + 1
                for shelf in band:
                    self._take(shelf, x, x + width, key)
                bottom = min(top + max(height, LOWEST_SHELF), len(self.pixels))
                if band[-1] is shelves[-1]:
                    band[-1].height = max(band[-1].height, bottom - band[-1].top)
                return x, top
            if self._turn == len(shelves) - 1 and self.used_rows + height <= len(self.pixels):
                shelves.append(_Shelf(self.used_rows))
            self._turn, self._x = (self._turn + 1) % len(shelves), 0
        self.full = True
        raise Unavailable

    def _free_place(self, band: list[_Shelf], width: int) -> int:
        """The next x on these shelves from which nothing is in use for this width."""
        x = self._x
        for left, right, key in heapq.merge(*(shelf.taken for shelf in band), key=_left):
            if left >= x + width:
                break
            if right > x and (key is None or key in self._lasting or key in self._leases):
                x = right
        return x

    def _take(self, shelf: _Shelf, left: int, right: int, key: Key) -> None:
        start = bisect.bisect_right(shelf.taken, left, key=lambda taken: taken[1])
        end = bisect.bisect_left(shelf.taken, right, key=_left)
        for _, _, evicted in shelf.taken[start:end]:
            if evicted is not None:
                self._passing.pop(evicted, None)
        shelf.taken[start:end], shelf.written = [(left, right, key)], self.mark


@functools.cache
def shared_atlas() -> Atlas:
    return Atlas()
