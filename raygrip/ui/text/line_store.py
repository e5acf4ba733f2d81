"""The quads of a world's changing lines of text, in one array that a kernel rewrites."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from raygrip.scene.columns import Floats, grown

from .shaping import Shaper

LONGEST = 48
"""The most characters that such a line can have."""


class StoredLine:
    """A slot of the store, which is free again when the last drawing has let go of this."""

    __slots__ = ("_free", "count", "holds", "shaper", "slot")

    def __init__(self, slot: int, count: int, shaper: Shaper | None, free: list[int]) -> None:
        self.slot, self.count, self.shaper, self._free = slot, count, shaper, free
        self.holds: Callable[[], bool] | None = None
        """If a new text may need another colour, this tells whether the line's still serves."""

    def __del__(self) -> None:
        self._free.append(self.slot)


NO_LINE = StoredLine(0, 0, None, [])


class LineStore:
    def __init__(self) -> None:
        self.pens: Floats = np.zeros((1, 7))
        """The start of the baseline, the font's size, the width to align in, the share of what is spare of
        that which goes before the text, the count of quads, and whether those are yet to be drawn."""
        self.writes = 0
        """Counts the times that lines were written."""
        self.quads = np.zeros((1, LONGEST, 20), np.float32)
        """In their widget's own pixels. Those that a text does not need are empty."""
        self._free: list[int] = []

    def add(self, shaper: Shaper, pen: Sequence[float], count: int, quad: Sequence[float]) -> StoredLine:
        """Each of its quads is this one, but for the rectangle and the texels."""
        if not self._free:
            old, new = len(self.pens), max(16, 2 * len(self.pens))
            self.pens, self.quads = grown(self.pens, new), grown(self.quads, new)
            self._free += reversed(range(old, new))
        slot = self._free.pop()
        self.pens[slot], self.quads[slot, :count] = (*pen, count, 0), quad
        return StoredLine(slot, count, shaper, self._free)

    def resize(self, line: StoredLine, width: float) -> None:
        self.pens[line.slot, 3] = width
