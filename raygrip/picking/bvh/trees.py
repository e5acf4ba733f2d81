"""The tree over instances."""

from __future__ import annotations

from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from raygrip.scene.columns import NO_ROWS, Floats, Rows, grown

from . import building
from .layout import COUNT, FIRST

MAX_LOOSE = 64
"""How many instances may wait outside the tree, each tested by every ray, before it is rebuilt."""
MAX_GROWTH = 1.5
"""How much refitting may grow the tree's area, which is about its cost, before it is rebuilt."""
QUICK_BUILD = 500
"""Up to this many instances, building takes less time than handing it to a thread is worth."""


def build_tree(items: Floats, leaf_size: int) -> tuple[Floats, Rows, Rows]:
    """The boxes and links of a tree over the items, and the order in which its leaves hold them."""
    order = np.arange(len(items), dtype=np.int32)
    boxes, links = np.empty((2 * len(items), 6)), np.empty((2 * len(items), 2), np.int32)
    nodes = building.build(items, leaf_size, order, boxes, links) if len(items) else 0
    return boxes[:nodes], links[:nodes], order


class _Built(NamedTuple):
    boxes: Floats
    links: Rows
    parents: Rows
    rows: Rows
    leaves: Rows  # of those rows
    area: float


class InstanceTree:
    """The tree over instances' boxes. It is refitted as they move, and rebuilt when that has worn it out.

    Large trees are rebuilt on a thread. Which tree is in use never changes a result.
    """

    _builder = ThreadPoolExecutor(1, "raygrip-bvh")

    def __init__(self) -> None:
        self.boxes: Floats = np.empty((0, 6))
        self.links: Rows = np.empty((0, 2), np.int32)
        self.loose: Rows = NO_ROWS
        self._parents = self._leaves = NO_ROWS
        self._area = self._built_area = 0.0
        self.rebuild: Future[_Built] | None = None

    @property
    def rebuilt(self) -> bool:
        """Whether a new tree waits for the next `update`."""
        return self.rebuild is not None and self.rebuild.done()

    def update(self, rows: Rows, items: Floats) -> None:
        """Follow the items of these rows."""
        self._leaves = grown(self._leaves, len(items), -1)
        if self.rebuild is not None and self.rebuild.done():
            rebuild, self.rebuild = self.rebuild, None
            self._adopt(rebuild.result(), items)
        elif len(rows) and self._refit(rows, items):
            strays = rows[self._leaves[rows] < 0]
            self.loose = np.union1d(self.loose, strays[_occupied(items[strays])])

        worn = len(self.loose) > MAX_LOOSE or not self._area <= MAX_GROWTH * self._built_area
        outgrown = len(self.loose) > max(MAX_LOOSE, len(self.links))
        if outgrown or (worn and self.rebuild is None):
            members = np.flatnonzero(_occupied(items)).astype(np.int32)
            if outgrown or len(members) <= QUICK_BUILD:
                self.rebuild = None
                self._adopt(_build_over(members, items[members]), items)
            else:
                self.rebuild = self._builder.submit(_build_over, members, items[members])

    def _refit(self, rows: Rows, items: Floats) -> int:
        """Returns how many of the rows are not in the tree."""
        growth, strays = building.refit(rows, items, self._leaves, self.boxes, self.links, self._parents)
        self._area += growth
        return strays

    def _adopt(self, built: _Built, items: Floats) -> None:
        self.boxes, self.links, self._parents = built.boxes, built.links, built.parents
        self._leaves[:] = -1
        self._leaves[built.rows] = built.leaves
        self.loose = np.flatnonzero(_occupied(items) & (self._leaves < 0)).astype(np.int32)
        self._area = self._built_area = built.area
        self._refit(built.rows, items)  # which may have moved meanwhile


def _occupied(items: Floats) -> NDArray[np.bool_]:
    return items[:, 0] <= items[:, 3]


def _build_over(rows: Rows, items: Floats) -> _Built:
    """A tree whose leaves each hold one of the rows."""
    boxes, links, order = build_tree(items, 1)
    leaves, inner = (np.flatnonzero((links[:, COUNT] > 0) == leaf).astype(np.int32) for leaf in (True, False))
    links[leaves, FIRST] = held = rows[order[links[leaves, FIRST]]]
    parents = np.full(len(links), -1, np.int32)
    parents[links[inner, FIRST]] = parents[links[inner, FIRST] + 1] = inner
    with np.errstate(over="ignore", invalid="ignore"):
        sizes = boxes[inner, 3:] - boxes[inner, :3]
        return _Built(boxes, links, parents, held, leaves, float((sizes * np.roll(sizes, 1, axis=1)).sum()))
