"""The kernels that copy panels' quads into their store."""

import math

import numpy as np
from numpy.typing import NDArray

from raygrip._base.jit import kernel
from raygrip.scene.columns import Floats, Rows

from .packing import Singles

Flags = NDArray[np.bool_]

START, COUNT, BACKING, CLEAR, ROUNDED = range(5)
"""The columns of `QuadStore.spans`."""
LINE = 3
NEARBY = 128
"""Changes with fewer quads than this between them are sent as one, which is cheaper than another call."""


@kernel("b1(Array(f4, 2, 'C', readonly=True), i8, i8, f4[:, ::1], i8, f8[:, ::1], i8)")
def copy_quads(
    quads: Singles, first: int, last: int, store: Singles, start: int, reaches: Floats, slot: int
) -> bool:
    """Copy a range of them into the store, and write the box around all. Returns whether that box is new."""
    changed = False
    for number in range(first, last if last < len(quads) else len(quads)):
        for i in range(20):
            store[start + number, i] = quads[number, i]
    for axis in range(2):
        least, most = math.inf, -math.inf
        for number in range(len(quads)):
            low, high = quads[number, axis], quads[number, axis] + quads[number, axis + 2]
            if low > high:
                low, high = high, low
            margin = quads[number, 12] if quads[number, 15] == LINE else quads[number, 14]
            low, high = low - margin, high + margin
            low = low if low > quads[number, 16 + axis] else quads[number, 16 + axis]
            high = high if high < quads[number, 18 + axis] else quads[number, 18 + axis]
            least, most = low if low < least else least, high if high > most else most
        changed |= least != reaches[slot, axis] or most != reaches[slot, axis + 2]
        reaches[slot, axis], reaches[slot, axis + 2] = least, most
    return changed


@kernel("void(i8[:, ::1], f8[:, ::1], i8, i8, f8[:, ::1])", later=True)
def house_lines(parts: NDArray[np.int64], places: Floats, slot: int, serial: int, homes: Floats) -> None:
    """Note where the stored lines of a `Collage` are in a panel's picture, as `QuadStore` describes."""
    for part in range(min(len(places), len(parts) - 1)):
        line, count = parts[part, 1], parts[part, 2]
        if count and line < len(homes):
            homes[line, 0], homes[line, 1], homes[line, 2] = slot, serial, parts[part + 1, 0] - count
            homes[line, 3], homes[line, 4] = places[part, 0], places[part, 1]


@kernel(
    "i8(f8[:, ::1], f4[:, :, ::1], f8[:, ::1], i8[::1], i4[::1], b1[::1], i4[:, ::1], f4[:, ::1],"
    " f8[:, ::1], b1[::1], i8[:, ::1])",
    later=True,
)
def copy_lines(
    pens: Floats,
    lines: Singles,
    homes: Floats,
    serials: NDArray[np.int64],
    seen: Rows,
    stale: Flags,
    spans: Rows,
    store: Singles,
    reaches: Floats,
    patched: Flags,
    ranges: NDArray[np.int64],
) -> int:
    """Copy the newly written lines of a `LineStore` to their homes. List the ranges, and count them.

    A panel that is not seen is made stale instead.
    """
    shows, count = np.zeros(len(stale), np.bool_), 0
    for slot in seen:
        shows[slot] = True
    for line in range(min(len(pens), len(homes))):
        slot, fresh, pens[line, 6] = int(homes[line, 0]), pens[line, 6], 0
        if not (fresh and 0 < homes[line, 1] == serials[slot]):
            continue
        stale[slot] |= not shows[slot]
        first, room = int(homes[line, 2]), int(pens[line, 5])
        if stale[slot] or first + room > spans[slot, COUNT]:
            continue
        first, low, high = first + spans[slot, START], room, 0
        for place in range(room):
            quad, differs = first + place, False
            for i in (0, 1, 2, 3, 8, 9, 10, 11):
                new = np.float32(lines[line, place, i] + (homes[line, 3 + i] if i < 2 else 0.0))
                differs, store[quad, i] = differs or new != store[quad, i], new
            if differs:
                low, high = low if low < place else place, place + 1
            for axis in range(2):
                start, end = store[quad, axis], store[quad, axis] + store[quad, axis + 2]
                if start < reaches[slot, axis]:
                    reaches[slot, axis] = start
                if end > reaches[slot, axis + 2]:
                    reaches[slot, axis + 2] = end
        if not high:
            continue
        patched[slot], low, high = True, first + low, first + high
        if count and ranges[count - 1, 0] - NEARBY < high and low < ranges[count - 1, 1] + NEARBY:
            count -= 1  # which spares Python the many ranges of a dashboard
            low, high = min(low, ranges[count, 0]), max(high, ranges[count, 1])
        ranges[count, 0], ranges[count, 1] = low, high
        count += 1
    return count
