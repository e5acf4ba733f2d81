"""The order in which panels must blend."""

from __future__ import annotations

from collections.abc import Container

import numpy as np

from raygrip.scene.columns import Floats, Rows, grown

from .panel_kernels import put_in_order, relate, weigh
from .quad_kernels import Flags


class PanelOrder:
    """By the sides of their planes, as the distance of centres misorders panels that are offset sideways.

    Panels in one plane stay in the order they were spawned in, as do see-through ones that cut each other.
    Those that do not overlap in any view go by the distance of their planes.
    """

    def __init__(self) -> None:
        self._heads: Rows = np.empty(0, np.int32)
        self._work: Rows = np.empty((0, 3), np.int32)
        self._links: Rows = np.empty((64, 4), np.int32)

    def sort(
        self, slots: Rows, sizes: Floats, spans: Rows, planes: Floats, windows: Floats, sides: Floats
    ) -> tuple[Rows, tuple[int, ...], Flags]:
        """The slots by kind and then from back to front, where each kind ends, and where to split the draw.

        The kinds are opaque and see-through, and then the same two on top.
        """
        count = len(slots)
        self._heads, self._work = grown(self._heads, len(spans)), grown(self._work, len(spans))
        keys, order, splits = np.empty((2, count)), np.empty(count, np.int32), np.empty(count, np.bool_)
        ends = weigh(slots, sizes, spans, planes, windows, sides, keys)
        if count < 2:
            self._heads[slots], order[:], splits[:] = -1, slots, False
        else:
            by_distance, by_edge = slots.take(keys.argsort(kind="stable"))
            columns = by_edge, sizes, spans, planes, windows, sides, self._heads
            while (links := relate(*columns, self._links)) > len(self._links):
                self._links = np.empty((2 * links, 4), np.int32)
            put_in_order(by_distance, self._heads, self._links, self._work, order, splits)
        return order, ends, splits

    def is_behind_all(self, slot: int, others: Container[int]) -> bool:
        """Whether, in the last sort, it lay behind every one of these that it overlaps."""
        link = self._heads.item(slot)
        while link >= 0:
            following, other, goes_first, _ = self._links[link].tolist()
            if other in others and (goes_first or not self._links[link ^ 1, 2]):
                return False
            link = following
        return True
