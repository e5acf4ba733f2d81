"""The kernels that scroll, clip and fade a panel's widgets, and make their quads follow."""

import math

import numpy as np
from numpy.typing import NDArray

from raygrip._base.jit import helper, kernel

Doubles = NDArray[np.float64]
Singles = NDArray[np.float32]
Numbers = NDArray[np.int64]
Edges = tuple[float, float, float, float]

BOX = 0
"""As in painter.py."""
FAR = 1e9
"""How far the edges of a clip are if it clips nothing."""


@kernel("UniTuple(i8, 2)(f8[:, ::1], i8[::1], f8[:, ::1], i8[::1], f8[:, ::1], f8[:, ::1])")
def find_shown(
    tree: Doubles, stack: Numbers, inner: Doubles, shown: Numbers, places: Doubles, rounds: Doubles
) -> tuple[int, int]:
    """Write the rows of the stack that are not wholly clipped or faded, and the rounded clips. Count both.

    A row of `tree` is a widget's rectangle, its scroll, the border inside which it clips (or -1), whether it
    escapes clips, its parent's row, which is an earlier one, its radius and its opacity. Row 0 of `inner` is
    for the panel's parent, and each later one is filled with the shift, clip, opacity and rounded clip that a
    widget hands down. `places` and `rounds` are those of a `Sight`. Clips are left, top, right and bottom.
    """
    rounded = 0
    for row in range(len(tree)):
        above = int(tree[row, 8]) + 1
        clip, border = 0 if tree[row, 7] else above, tree[row, 6]
        radius = tree[row, 9] - border if border >= 0 else 0.0
        for axis in range(2):
            low, high = inner[clip, 2 + axis], inner[clip, 4 + axis]
            if border >= 0:
                start, size = tree[row, axis] + inner[above, axis] + border, tree[row, 2 + axis] - 2 * border
                low, high = max(low, start), min(high, start + size)
                radius = min(radius, size / 2) if high > low else 0.0
                rounds[rounded, axis], rounds[rounded, 2 + axis] = start, size
            inner[row + 1, axis] = inner[above, axis] - tree[row, 4 + axis]
            inner[row + 1, 2 + axis], inner[row + 1, 4 + axis] = low, high
        inner[row + 1, 6], inner[row + 1, 7] = inner[above, 6] * tree[row, 10], inner[clip, 7]
        if radius > 0:
            rounds[rounded, 4], rounds[rounded, 5] = radius, inner[clip, 7]
            inner[row + 1, 7] = rounded = rounded + 1
    count = 0
    for row in stack:
        above = int(tree[row, 8]) + 1
        clip, shows = 0 if tree[row, 7] else above, row == 0 or inner[row + 1, 6] > 0
        for axis in range(2):
            start, size = tree[row, axis] + inner[above, axis], tree[row, 2 + axis]
            low, high = inner[clip, 2 + axis], inner[clip, 4 + axis]
            shows = shows and (low == -FAR or min(high, start + size) > max(low, start))
            places[count, axis], places[count, 2 + axis] = start, size
            places[count, 4 + axis], places[count, 6 + axis] = low, high
        places[count, 8], places[count, 9] = inner[row + 1, 6], inner[clip, 7]
        shown[count] = row
        count += shows
    return count, rounded


@helper
def _clipped(places: Doubles, number: int) -> Edges:
    """What a widget's clip leaves of its rectangle."""
    x, y = places[number, 0], places[number, 1]
    right, bottom = x + places[number, 2], y + places[number, 3]
    return (
        x if x > places[number, 4] else places[number, 4],
        y if y > places[number, 5] else places[number, 5],
        right if right < places[number, 6] else places[number, 6],
        bottom if bottom < places[number, 7] else places[number, 7],
    )


@kernel("UniTuple(f8, 4)(f8[:, ::1])", allocates=False)
def bounds_of(places: Doubles) -> Edges:
    """The box around all that the clips leave."""
    left, top, right, bottom = math.inf, math.inf, -math.inf, -math.inf
    for number in range(len(places)):
        a, b, c, d = _clipped(places, number)
        left, top = a if a < left else left, b if b < top else top
        right, bottom = c if c > right else right, d if d > bottom else bottom
    return left, top, right, bottom


@kernel("i8(f8[:, ::1], f8, f8, i8)", allocates=False)
def last_at(places: Doubles, x: float, y: float, before: int) -> int:
    """The last of the places before this one whose clipped rectangle has the point, or -1."""
    for number in range(before - 1, -1, -1):
        left, top, right, bottom = _clipped(places, number)
        if left <= x <= right and top <= y <= bottom:
            return number
    return -1


@kernel("UniTuple(i8, 2)(f4[:, ::1], f4[:, :, ::1], i8[:, ::1], f8[:, ::1], i8, i8, f4[:, ::1])")
def place_quads(
    own: Singles, lines: Singles, parts: Numbers, places: Doubles, first: int, last: int, placed: Singles
) -> tuple[int, int]:
    """Move and fade the quads of the parts from `first` to `last`, and of all that end in a stored line.

    A row of `parts` is its start in `own`, then its line's slot and count. Returns the range that changed.
    """
    start, end = len(placed), 0
    for part in range(min(len(places), len(parts) - 1)):
        slot, count, stop = parts[part, 1], parts[part, 2], parts[part + 1, 0]
        if not (count or first <= part <= last) or stop > min(len(own), len(placed)) or slot >= len(lines):
            continue
        for place in range(min(count, lines.shape[1], stop)):
            for column in range(20):
                own[stop - count + place, column] = lines[slot, place, column]
        for quad in range(parts[part, 0], stop):
            differs = False
            for column in range(2, 16):
                is_alpha = column == 7 or (column == 11 and own[quad, 15] == BOX)  # the second is a border's
                value = np.float32(own[quad, column] * places[part, 8]) if is_alpha else own[quad, column]
                differs |= placed[quad, column] != value
                placed[quad, column] = value
            for axis in range(2):
                shift = places[part, axis]
                at = np.float32(own[quad, axis] + shift)
                low = np.float32(max(own[quad, 16 + axis] + shift, places[part, 4 + axis]))
                high = np.float32(min(own[quad, 18 + axis] + shift, places[part, 6 + axis]))
                differs |= (
                    (placed[quad, axis] != at)
                    | (placed[quad, 16 + axis] != low)
                    | (placed[quad, 18 + axis] != high)
                )
                placed[quad, axis], placed[quad, 16 + axis], placed[quad, 18 + axis] = at, low, high
            if differs:
                start, end = min(start, quad), quad + 1
    return min(start, end), end
