"""The kernels that scroll and clip a panel's widgets, and move their quads to where that leaves them."""

import numpy as np
from numpy.typing import NDArray

from raygrip._base.jit import kernel

Doubles = NDArray[np.float64]
Singles = NDArray[np.float32]
Numbers = NDArray[np.int64]

FAR = 1e9
"""How far the edges of a clip are if it clips nothing."""


@kernel("i8(f8[:, ::1], i8[::1], f8[:, ::1], i8[::1], f8[:, ::1])")
def find_shown(tree: Doubles, stack: Numbers, inner: Doubles, shown: Numbers, places: Doubles) -> int:
    """Write the rows of the stack that are not wholly clipped, and return how many they are.

    A row of `tree` is a widget's rectangle, its scroll, the border inside which it clips (or -1), whether it
    escapes clips, and its parent's row, which is an earlier one. Row 0 of `inner` is for the panel's parent,
    and each later one is filled with the shift and the clip that a widget hands down. A row of `places` is
    the scrolled rectangle and the inherited clip. Clips are left, top, right and bottom.
    """
    for row in range(len(tree)):
        above = int(tree[row, 8]) + 1
        clip, border = 0 if tree[row, 7] else above, tree[row, 6]
        for axis in range(2):
            low, high = inner[clip, 2 + axis], inner[clip, 4 + axis]
            if border >= 0:
                start = tree[row, axis] + inner[above, axis]
                low, high = max(low, start + border), min(high, start + tree[row, 2 + axis] - border)
            inner[row + 1, axis] = inner[above, axis] - tree[row, 4 + axis]
            inner[row + 1, 2 + axis], inner[row + 1, 4 + axis] = low, high
    count = 0
    for row in stack:
        above = int(tree[row, 8]) + 1
        clip, shows = 0 if tree[row, 7] else above, True
        for axis in range(2):
            start, size = tree[row, axis] + inner[above, axis], tree[row, 2 + axis]
            low, high = inner[clip, 2 + axis], inner[clip, 4 + axis]
            shows = shows and (low == -FAR or min(high, start + size) > max(low, start))
            places[count, axis], places[count, 2 + axis] = start, size
            places[count, 4 + axis], places[count, 6 + axis] = low, high
        shown[count] = row
        count += shows
    return count


@kernel("UniTuple(i8, 2)(f4[:, ::1], f4[:, :, ::1], i8[:, ::1], f8[:, ::1], i8, i8, f4[:, ::1])")
def place_quads(
    own: Singles, lines: Singles, parts: Numbers, places: Doubles, first: int, last: int, placed: Singles
) -> tuple[int, int]:
    """Move the quads of the parts from `first` to `last`, and of all that end in a stored line.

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
                differs |= placed[quad, column] != own[quad, column]
                placed[quad, column] = own[quad, column]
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
