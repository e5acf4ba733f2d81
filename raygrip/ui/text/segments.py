"""Unicode's rules for letters, line breaks and the order of mixed directions, as two libraries give them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence

import bidi
import unicode_segmentation_rs as segmentation

# The blocks of right-to-left scripts, and the controls that start that direction.
_MAY_TURN = re.compile(
    "[\u0590-\u08ff\u200f\u202b\u202e\u2067\ufb1d-\ufdff\ufe70-\ufefe"
    "\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_LEVEL = re.compile(r"Level\(\s*(\d+)")


def boundaries(text: str) -> list[int]:
    """The places where text may be cut, or a caret stand: never inside what is read as one letter."""
    return [0, *itertools.accumulate(map(len, segmentation.graphemes(_valid(text), True)))]


def break_units(text: str) -> list[str]:
    """The parts between which a line may break. Each ends in the spaces that follow it."""
    return segmentation.line_break_units(_valid(text))


def levels_of(text: str, direction: str | None) -> tuple[bytes, bool]:
    """Each character's level, odd for right to left, and whether the paragraph runs that way.

    Without a direction, its first letter decides. There are no levels if all runs from left to right.
    """
    if not text or (direction != "rtl" and (text.isascii() or not _MAY_TURN.search(text))):
        return b"", direction == "rtl"
    text = _valid(text)
    rtl = direction == "rtl" if direction else bool(bidi.get_base_level(text))
    # Only this report has the levels. They are by byte, and come after the text, whose breaks it escapes.
    report = str(bidi.get_display(text, base_dir="R" if rtl else "L", debug=True))
    by_byte = map(int, _LEVEL.findall(report, report.index("\n    levels:")))
    return bytes(level for byte, level in zip(text.encode(), by_byte, strict=False) if byte >> 6 != 2), rtl


def visual_order(levels: Sequence[int]) -> list[int]:
    """The numbers of the pieces with these levels, from left to right."""
    order = list(range(len(levels)))
    for level in range(max(levels, default=0), 0, -1):
        groups = itertools.groupby(order, [own >= level for own in levels].__getitem__)
        order = [number for turns, group in groups for number in list(group)[:: -1 if turns else 1]]
    return order


def _valid(text: str) -> str:
    """The libraries refuse half a surrogate pair, which a file's name may have."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
