"""Reads lines of numbers from text. It is a kernel because Python's and numpy's parsers hold the GIL."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from raygrip._base.jit import helper, kernel
from raygrip.scene.arrays import Bytes
from raygrip.scene.columns import Floats

from ..model_file import AGAIN, UNDECODABLE, ModelFile

Ints = NDArray[np.int64]

BLOCK_BYTES = 1 << 19
SCANNING_SHARE = 0.8
"""Of the progress in reading a file."""

_LF, _CR, _SPACE, _HASH, _PLUS, _MINUS, _DOT, _SLASH, _ZERO, _BACKSLASH = b"\n\r #+-./0\\"
_A, _E, _F, _I, _L, _Q, _Z = b"aefilqz"
_LOWER = 0x20
_NAN, _INF = int.from_bytes(b"nan"), int.from_bytes(b"inf")
_POWERS = np.array([float(f"1e{power}") for power in range(309)])
_LINE = re.compile(rb"[^\r\n]*")


class Block:
    """Whole lines, without blank ones and comments. Each may have a keyword before its numbers.

    After `f` and `l`, each word gives three numbers, as in 1/2/3. Those left out are 0.
    """

    def __init__(self, source: ModelFile, text: bytearray, offset: int) -> None:
        self._source, self._text, self._offset = source, text, offset
        table, values = np.empty((len(text) // 2 + 1, 5), np.int64), np.empty(3 * len(text) // 2 + 3)
        lines, count = _scan(np.frombuffer(text, np.uint8), table, values)
        self._keywords, self._starts, self.firsts, self.widths, self._garbled = table[:lines].T
        self.values: Floats = values[:count]

    def __len__(self) -> int:
        return len(self.widths)

    def lines(self, *keywords: str) -> Ints:
        """The indices of the lines that start with one of these, in any case."""
        found = np.zeros(len(self), bool)
        for keyword in keywords:
            found |= self._keywords == int.from_bytes(keyword.encode())
        return np.flatnonzero(found)

    def words(self, line: int) -> tuple[str, str]:
        """A line's keyword in lower case, and the text after it."""
        keyword, *rest = self._line(line).split(maxsplit=1) or [""]
        return keyword.lower(), "".join(rest)

    def check(self, lines: Ints, width: int, wanted: str) -> None:
        """Refuse any of these lines that has fewer numbers than `width`, or anything but numbers."""
        self.refuse(lines[(self.widths[lines] < width) | (self._garbled[lines] != 0)], wanted)

    def refuse(self, lines: Ints, wanted: str) -> None:
        """Raise an error about the first of these lines, if there are any."""
        if len(lines):
            commas = "," in self._line(lines[0])
            cure = "Write decimal points, and spaces between numbers." if commas else AGAIN
            cause = "" if commas else " It is damaged or truncated."
            raise ValueError(f"{self.quote(lines[0])}, where {wanted} should be.{cause} {cure}")

    def quote(self, line: int) -> str:
        """The start of a message about a line."""
        with self._source.path.open("rb") as file:
            before = file.read(self._offset + int(self._starts[line]))
        number = (before.count(b"\n") or before.count(b"\r")) + 1
        return f"Line {number} is {self._line(line)[:60]!r}"

    def columns(self, lines: Ints, start: int, stop: int, default: float = 0.0) -> Floats:
        """Those of each line's numbers, with a default where it has too few."""
        places = np.arange(start, stop)
        if not len(self.values):
            return np.full((len(lines), len(places)), default)
        taken = self.values.take(self.firsts[lines, None] + places, mode="clip")
        return np.where(places < self.widths[lines, None], taken, default)

    def numbers(self, lines: Ints) -> Floats:
        """All the numbers of these lines, end to end."""
        return self.values[ranges(self.firsts[lines], self.widths[lines])]

    def _line(self, line: int) -> str:
        found = _LINE.match(self._text, int(self._starts[line]))
        return found[0].decode(errors=UNDECODABLE).strip() if found else ""


def scan(source: ModelFile, offset: int = 0) -> Iterator[Block]:
    """The text of a file from a byte offset on, in blocks, with progress."""
    with source.path.open("rb") as file:
        file.seek(offset)
        if file.read(3) == codecs.BOM_UTF8:
            offset += 3
        file.seek(offset)
        # Latin-1 leaves the bytes as they are. Only a text file's lines can end in a bare CR.
        lines = io.TextIOWrapper(file, "latin-1", newline="")
        while text := lines.read(BLOCK_BYTES) + lines.readline():
            while text.endswith(("\\\n", "\\\r\n", "\\\r")) and (more := lines.readline()):
                text += more
            yield Block(source, bytearray(text, "latin-1"), offset)
            offset += len(text)
            source.report(SCANNING_SHARE * offset / source.size)


def ranges(starts: Ints, lengths: Ints, step: int = 1) -> Ints:
    """The ranges with these starts and lengths, end to end."""
    result = np.empty(int(lengths.sum()), np.int64)
    _fill_ranges(np.array(starts, np.int64), np.array(lengths, np.int64), step, result)
    return result


@kernel("void(int64[::1], int64[::1], int64, int64[::1])", nogil=True)
def _fill_ranges(starts: Ints, lengths: Ints, step: int, result: Ints) -> None:
    filled = 0
    for row in range(len(starts)):
        for place in range(lengths[row]):
            result[filled] = starts[row] + place * step
            filled += 1


@helper
def _packed(text: Bytes, start: int, end: int) -> int:
    """A word of up to eight ASCII letters in lower case as one number, or else -1."""
    word = 0
    for at in range(start, end):
        if end - start > 8 or text[at] > 127:
            return -1
        word = word << 8 | text[at] | _LOWER
    return word


@helper
def _number(text: Bytes, at: int, end: int) -> tuple[float, bool]:
    """The value of a word, and whether it is a number."""
    sign = -1.0 if text[at] == _MINUS else 1.0
    if text[at] == _MINUS or text[at] == _PLUS:
        at += 1
    if at + 3 <= end and text[at] | _LOWER >= _A:
        word = _packed(text, at, at + 3)
        return sign * np.inf if word == _INF else np.nan, word in (_INF, _NAN)
    mantissa = digits = power = 0
    fraction = False
    while at < end and (0 <= text[at] - _ZERO <= 9 or (text[at] == _DOT and not fraction)):
        if text[at] == _DOT:
            fraction = True
        else:
            digits += 1
            if mantissa < 10**17:
                mantissa = mantissa * 10 + (text[at] - _ZERO)
                power -= fraction
            else:
                power += not fraction
        at += 1
    if at < end and text[at] == _HASH:
        return np.nan, True
    if at + 1 < end and text[at] | _LOWER == _E:
        direction, exponent = -1 if text[at + 1] == _MINUS else 1, 0
        at += 2 if at + 2 < end and (text[at + 1] == _MINUS or text[at + 1] == _PLUS) else 1
        while at < end and 0 <= text[at] - _ZERO <= 9:
            exponent = min(exponent * 10 + (text[at] - _ZERO), 9999)
            at += 1
        power += direction * exponent
    scale = _POWERS[min(abs(power), 308)]
    # Dividing by an exact power of ten rounds correctly, which multiplying by its inverse would not.
    return sign * (mantissa / scale if power < 0 else mantissa * scale), digits > 0 and at == end


@helper
def _is_windows_nan(text: Bytes, at: int) -> bool:
    """Whether a # is that of 1.#QNAN, 1.#IND or 1.#INF, as older Windows programs print them."""
    return at + 1 < len(text) and text[at - 1] == _DOT and text[at + 1] ^ _LOWER in (_I, _Q)


@kernel("UniTuple(int64, 2)(uint8[::1], int64[:, ::1], float64[::1])", nogil=True)
def _scan(text: Bytes, table: Ints, values: Floats) -> tuple[int, int]:
    """Fill a row for each line: keyword, offset, first value, number of values, and whether it is garbled."""
    size = len(text)
    lines = count = at = 0
    fresh, continued = True, False
    while at < size:
        if text[at] <= _SPACE:
            if text[at] == _LF or (text[at] == _CR and not (at + 1 < size and text[at + 1] == _LF)):
                fresh, continued = fresh or not continued, False
            at += 1
            continue
        if text[at] == _HASH:
            while at < size and text[at] != _LF and text[at] != _CR:
                at += 1
            continue
        start = at
        while at < size and text[at] > _SPACE and (text[at] != _HASH or _is_windows_nan(text, at)):
            at += 1
        # In the code pages of East Asia, this byte also ends characters.
        continued = text[at - 1] == _BACKSLASH and text[max(at - 2, start)] < 128
        end = at - continued
        if end == start:
            continue
        if fresh:
            fresh = False
            keyword = 0
            if _A <= text[start] | _LOWER <= _Z and not _number(text, start, end)[1]:
                keyword = _packed(text, start, end)
            table[lines, 0], table[lines, 1], table[lines, 2] = keyword, start, count
            table[lines, 3] = table[lines, 4] = 0
            lines += 1
            if keyword:
                continue
        parts = 3 if table[lines - 1, 0] in (_F, _L) else 1
        for part in range(parts):
            stop = start if part < parts - 1 else end
            while stop < end and text[stop] != _SLASH:
                stop += 1
            value, valid = _number(text, start, stop) if start < stop else (0.0, True)
            values[count] = value
            count += 1
            table[lines - 1, 4] |= not valid
            start = stop + 1
        table[lines - 1, 3] += parts
    return lines, count
