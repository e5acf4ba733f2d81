"""Keeps track of the room in a buffer."""

from __future__ import annotations

import bisect


class Spans:
    """The free stretches among some rows. Neighbours are joined as they are given back."""

    def __init__(self, length: int) -> None:
        self.free = [(0, length)]
        """The start and end of each, in order."""

    def find(self, length: int) -> int | None:
        """The start of the first stretch with this much room."""
        return next((start for start, end in self.free if end - start >= length), None)

    def take(self, start: int, length: int) -> None:
        """From where `find` said."""
        index = bisect.bisect(self.free, (start, start))
        end = self.free[index][1]
        self.free[index : index + 1] = [(start + length, end)] if start + length < end else []

    def give_back(self, start: int, length: int) -> None:
        end = start + length
        low = high = bisect.bisect(self.free, (start, start))
        if low and self.free[low - 1][1] == start:
            low -= 1
            start = self.free[low][0]
        if high < len(self.free) and self.free[high][0] == end:
            end = self.free[high][1]
            high += 1
        self.free[low:high] = [(start, end)]
