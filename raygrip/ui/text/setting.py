"""The kernel that shapes many short lines by their forms, and turns them into quads."""

import math

import numpy as np
from numpy.typing import NDArray

from raygrip._base.jit import kernel

Bytes = NDArray[np.uint8]
Doubles = NDArray[np.float64]
Numbers = NDArray[np.int64]


@kernel(
    "void(u1[::1], i8[::1], u1[:, ::1], f8[:, ::1], f8[:, ::1], i8[::1], f8[:, ::1], f4[:, :, ::1], f8[::1])",
    later=True,
)
def set_lines(
    text: Bytes,
    numbers: Numbers,
    forms: Bytes,
    advances: Doubles,
    glyphs: Doubles,
    slots: Numbers,
    pens: Doubles,
    quads: NDArray[np.float32],
    widths: Doubles,
) -> None:
    """Write the width of each line in ems, and the quads of each that has a slot.

    A newline ends each line of `text`. A width is NaN if it is not known, or the line does not fit its slot.
    `Forms` and `LineStore` describe the arrays.
    """
    at, last = 0, len(text) - 1
    line = np.zeros(forms.shape[1] + 1, np.int64)
    for index in range(len(numbers)):
        count, units, slot = 0, 0.0, slots[index]
        while count < forms.shape[1] and forms[numbers[index], count]:
            glyph = np.int64(forms[numbers[index], count])
            if glyphs[glyph, 9]:
                while at < last and not 48 <= text[at] <= 57:
                    at += 1
                glyph, at = glyph + text[at] - 48, min(at + 1, last)
            line[count] = glyph % len(glyphs)
            count += 1
        line[count] = 0
        while at < last and text[at] != 10:
            at += 1
        at = min(at + 1, last)
        for place in range(count):
            units += advances[line[place], line[place + 1]]
        widths[index] = width = units / glyphs[line[0], 8] if numbers[index] else math.nan
        if not 0 < slot < min(len(pens), len(quads)):
            continue
        size, room, units = pens[slot, 2], min(int(pens[slot, 5]), quads.shape[1]), 0.0
        spare = pens[slot, 3] - width * size
        if not (count <= room and spare >= -1e-9):
            widths[index] = math.nan
            continue
        x, pens[slot, 6] = pens[slot, 0] + max(spare, 0.0) * pens[slot, 4], 1
        for place in range(room):
            glyph = line[min(place, count)]
            quads[slot, place, 0] = x + (units / glyphs[glyph, 8] + glyphs[glyph, 0]) * size if glyph else 0
            quads[slot, place, 1] = pens[slot, 1] + glyphs[glyph, 1] * size
            quads[slot, place, 2], quads[slot, place, 3] = glyphs[glyph, 2] * size, glyphs[glyph, 3] * size
            for column in range(4):
                quads[slot, place, 8 + column] = glyphs[glyph, 4 + column]
            units += advances[glyph, line[min(place + 1, count)]]
