"""The kernel that shapes many short lines by their forms, and turns them into quads."""

import math

import numpy as np
from numpy.typing import NDArray

from raygrip._base.jit import kernel

Bytes = NDArray[np.uint8]
Doubles = NDArray[np.float64]


@kernel("void(u1[::1], i8[::1], u1[:, ::1], f8[:, ::1], f8[:, ::1], f8[:, ::1], f8[::1], f4[:, ::1])")
def set_lines(
    text: Bytes,
    numbers: NDArray[np.int64],
    forms: Bytes,
    advances: Doubles,
    glyphs: Doubles,
    pens: Doubles,
    widths: Doubles,
    quads: NDArray[np.float32],
) -> None:
    """Write the width of each line in ems, or NaN if it is not known. `Forms` describes the arrays.

    A newline ends each line of `text`. A line with a pen is also written to the next rows of `quads`.
    """
    at = first = 0
    line = np.zeros(forms.shape[1] + 1, np.int64)
    for index in range(len(numbers)):
        count, units = 0, 0.0
        while count < forms.shape[1] and forms[numbers[index], count]:
            glyph = np.int64(forms[numbers[index], count])
            if glyphs[glyph, 9]:
                while at < len(text) - 1 and not 48 <= text[at] <= 57:
                    at += 1
                glyph, at = glyph + text[at] - 48, min(at + 1, len(text) - 1)
            line[count] = glyph % len(glyphs)
            count += 1
        line[count] = 0
        while at < len(text) - 1 and text[at] != 10:
            at += 1
        at = min(at + 1, len(text) - 1)
        for place in range(count):
            units += advances[line[place], line[place + 1]]
        widths[index] = units / glyphs[line[0], 8] if numbers[index] else math.nan
        if index >= len(pens):
            continue
        size, room, units = pens[index, 2], int(pens[index, 5]), 0.0
        x = pens[index, 0] + max(pens[index, 3] - widths[index] * size, 0.0) * pens[index, 4]
        for place in range(min(room, len(quads) - first)):
            row, glyph = first + place, line[min(place, count)]
            quads[row, 0] = x + (units / glyphs[glyph, 8] + glyphs[glyph, 0]) * size
            quads[row, 1] = pens[index, 1] + glyphs[glyph, 1] * size
            quads[row, 2], quads[row, 3] = glyphs[glyph, 2] * size, glyphs[glyph, 3] * size
            for column in range(4):
                quads[row, 4 + column] = pens[index, 6 + column]
                quads[row, 8 + column] = glyphs[glyph, 4 + column]
                quads[row, 12 + column] = pens[index, 10 + column]
                quads[row, 16 + column] = pens[index, 14 + column]
            units += advances[glyph, line[place + 1]] if place < count else -units
        first += room
