"""Where the characters of a shaped line are. Lengths are ems from its left end."""

from __future__ import annotations

import functools
import itertools

from .segments import boundaries
from .shaping import Run

Cell = tuple[float, float]
"""The edge at which a reader enters a character, and the one at which they leave it."""


class LinePlaces:
    """`hanging` is the widths of the spaces after the line's end, which have carets but cover nothing."""

    def __init__(self, run: Run, hanging: list[float]) -> None:
        self.rtl = rtl = run.passage.rtl
        self.cells = _cells(run)
        levels = [rtl, *(run.passage.levels or bytes(len(run.text))), rtl]
        start, end = (run.width, 0.0) if rtl else (0.0, run.width)
        # Where directions meet, an index touches two places. That of the outer direction is taken, which
        # gives each place one index, so that a pointer and the arrows can reach them all.
        edges = itertools.pairwise([(start, start), *self.cells, (end, end)])
        self.carets = [
            before[1] if levels[index] <= levels[index + 1] else after[0]
            for index, (before, after) in enumerate(edges)
        ]
        self.carets += [end + beyond * (-1 if rtl else 1) for beyond in itertools.accumulate(hanging)]

    def covering(self, start: int, end: int) -> list[tuple[float, float]]:
        """The left and right of each stretch that these characters fill."""
        stretches: list[tuple[float, float]] = []
        for left, right in sorted(map(sorted, self.cells[max(start, 0) : max(end, 0)])):
            if stretches and left <= stretches[-1][1] + 1e-6:
                stretches[-1] = stretches[-1][0], max(right, stretches[-1][1])
            else:
                stretches.append((left, right))
        return stretches


def _cells(run: Run) -> list[Cell]:
    """The letters of a ligature share it equally, and a mark has the cell of its letter."""
    spans: dict[int, tuple[float, float]] = {}
    for index, left, right in run.clusters:
        spans[index] = spans[index][0] if index in spans else left, right
    cells: list[Cell] = []
    for start, end in itertools.pairwise([*sorted(spans), len(run.text)]):
        enter, leave = spans[start][:: -1 if run.passage.levels and run.passage.levels[start] & 1 else 1]
        if end == start + 1:
            cells.append((enter, leave))
            continue
        lengths = _letters(run.text[start:end])
        for number, length in enumerate(lengths):
            step = (leave - enter) / len(lengths)
            cells += [(enter + number * step, enter + (number + 1) * step)] * length
    return cells


@functools.lru_cache(maxsize=1024)
def _letters(cluster: str) -> tuple[int, ...]:
    return tuple(end - start for start, end in itertools.pairwise(boundaries(cluster)))
