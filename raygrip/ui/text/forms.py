"""Shapes read-outs without HarfBuzz, from what it gave for others of the same form.

A text's form is the text with every digit made 0. A table by character would be wrong, as Inter swaps
glyphs by their context, such as a minus before a digit. But its rules treat all digits alike and never swap
one, and it kerns by pairs alone, the same in every script. So a form settles every glyph but the digits, and
each pair of glyphs settles an advance. That need not hold for another font, or for text with marks, so those
are never learnt.
"""

from __future__ import annotations

import functools
import itertools
import string
import unicodedata
from collections.abc import Callable, Sequence

import numpy as np

from raygrip.scene.columns import Floats

from .atlas import Atlas
from .face import Face
from .line_store import LONGEST, LineStore
from .shaping import Shaper

MOST_FORMS, MOST_GLYPHS = 1024, 256
_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_NO_STORE = LineStore()


class Forms:
    """What has been learnt, for one generation of the atlas."""

    def __init__(self, atlas: Atlas) -> None:
        self.generation = atlas.generation
        self.full = False
        self._atlas = atlas
        self._numbers: dict[tuple[Shaper | None, bytes], int] = {}
        self._forms = np.zeros((MOST_FORMS, LONGEST), np.uint8)
        """The rows of its glyphs, and then zeros. Form 0 stands for any that is not known."""
        self._rows: dict[tuple[Face, int], int] = {}
        self._glyphs = np.zeros((MOST_GLYPHS, 10))
        """Box, texels, the units of an em, and whether it is a zero, which the other nine digits follow."""
        self._glyphs[0, 8] = 1
        self._advances = np.full((MOST_GLYPHS, MOST_GLYPHS), np.nan)
        """In font units, for a glyph and the one after it. Row 0 is the end of a line."""

    def set(
        self, texts: Sequence[str], shapers: Sequence[Shaper | None], slots: Sequence[int], store: LineStore
    ) -> Floats:
        """Write each text into its slot, unless that is 0. Returns their widths in ems, or NaN."""
        if not (self._numbers and texts):
            return np.full(len(texts), np.nan)
        joined = "\n".join(texts)
        if joined.count("\n") >= len(texts):
            joined = "\n".join([text.replace("\n", "\r") for text in texts])
        data = bytearray(f"{joined}\n", "utf-8", "surrogatepass")
        keys = zip(shapers, bytes(data.translate(_ZEROS)).split(b"\n"), strict=False)
        numbers = np.fromiter(map(self._numbers.get, keys, itertools.repeat(0)), np.int64, len(texts))
        widths, tables = np.empty(len(texts)), (self._forms, self._advances, self._glyphs)
        lines = np.fromiter(slots, np.int64, len(texts)), store.pens, store.quads
        _kernel()(np.frombuffer(data, np.uint8), numbers, *tables, *lines, widths)
        return widths

    def measure(self, text: str, shaper: Shaper) -> tuple[float, bool]:
        """The width of one line, from HarfBuzz if need be, and whether its form is known from now on."""
        width = self.set([text], [shaper], [0], _NO_STORE).item()  # one before it may have taught its form
        return (width, True) if width >= 0 else (shaper.shape(text).width, self.learn(text, shaper))

    def learn(self, text: str, shaper: Shaper) -> bool:
        """Take in what HarfBuzz makes of a text, if that holds for its form and its glyphs are drawn."""
        face = shaper.face
        if len(text) > LONGEST or not shaper.has_forms or not _stands_alone(text, face):
            return False
        zero = self._rows_of(face, _digits_of(face))
        run = shaper.shape(text)
        if not zero or len(run.glyphs) > len(text) or any(above for *_, above in run.glyphs):
            return False
        rows = [self._rows_of(face, (number,)) for _, number, _, _ in run.glyphs]
        digits = [row - zero for row in rows if zero <= row < zero + 10]
        if not all(rows) or digits != [int(character) for character in text if "0" <= character <= "9"]:
            return False
        if not self._glyphs[zero, 9]:
            self._glyphs[zero, 9] = True
            for digit in string.digits:  # or the first frames of a dashboard would all go to HarfBuzz
                self.learn(f"-{digit}{digit.join(string.digits)}{digit} {digit}.{digit}", shaper)
        places = [round(along * face.units) for _, _, along, _ in run.glyphs] + [
            round(run.width * face.units)
        ]
        for (row, start), (following, end) in itertools.pairwise(zip([*rows, 0], places, strict=True)):
            self._advances[row, following] = end - start
        if (key := (shaper, text.encode().translate(_ZEROS))) not in self._numbers:
            self.full |= (number := len(self._numbers) + 1) == MOST_FORMS
            if not self.full:
                self._forms[number, : len(rows)] = [zero if zero <= row < zero + 10 else row for row in rows]
                self._numbers[key] = number
        return not self.full

    def _rows_of(self, face: Face, numbers: Sequence[int]) -> int:
        """The first of the rows that these glyphs have, one after the other, or 0 if they can have none."""
        if (face, numbers[0]) not in self._rows:
            self.full |= len(self._rows) + len(numbers) >= MOST_GLYPHS
            if self.full or not all(self._atlas.has(face, number) for number in numbers):
                return 0
            for number in numbers:
                row = self._rows[face, number] = len(self._rows) + 1
                glyph = self._atlas.glyph(face, number)
                self._glyphs[row, :9] = (
                    (*glyph.box, *glyph.texels, face.units) if glyph else [0] * 8 + [face.units]
                )
        return self._rows[face, numbers[0]]


def _stands_alone(text: str, face: Face) -> bool:
    """Whether the face has each character, and none is a mark or a control that acts on its neighbours."""
    if text.isascii():
        return text.isprintable()
    return all(face.glyph_of(letter) and unicodedata.category(letter)[0] not in "MC" for letter in text)


@functools.cache
def _digits_of(face: Face) -> tuple[int, ...]:
    return tuple(map(face.glyph_of, string.digits))


@functools.cache
def _kernel() -> Callable[..., None]:
    from .setting import set_lines

    return set_lines
