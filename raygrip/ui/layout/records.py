"""The records that the layout's kernel works on, and a style in that form.

A length of NaN is one that is not given, or not known. Records link to each other by their rows. Row 0 stands
for none, and is also the parent of the root.
"""

from __future__ import annotations

import math
import struct
from typing import Any, TypeAlias, cast

import numpy as np

from ..style import Length, Percent, Style

Record: TypeAlias = Any
Records: TypeAlias = Any

ROOT = 1

# What can be asked of a widget. They are numpy's integers, as numba compiles anew for each plain constant.
NARROWEST, WIDEST, HEIGHT = cast(list[int], np.arange(3, dtype=np.int64))


def _record(*groups: tuple[Any, str]) -> np.dtype[Any]:
    fields = [(name, kind) for kind, names in groups for name in names.split()]
    return np.dtype((np.record, np.dtype(fields, align=True)))


LENGTH = _record(("f8", "pixels share"))
"""It has a share of the whole only if it is a percentage."""

SPAN = _record(
    (LENGTH, "wanted lowest highest from_start from_end"),
    ("f8", "inset_before insets margin_before margins"),
    ("f8", "own least most"),  # the first three in pixels, for the parent's size that is being tried
    ("f8", "length offset"),  # what the parent gives it, in that size
)
"""A widget along one axis. `own` is its size before `least` and `most` are applied."""

BOX = _record(
    (SPAN, "x y"),
    (LENGTH, "basis"),
    ("f8", "gap border grow shrink"),
    ("f8", "justify justify_ends align_lines align_lines_ends align_children align_self"),
    ("?", "is_row reverses wraps stretches_lines stretches_children stretches_itself clips absolute"),
    ("?", "has_direction rtl hidden"),
    # A change of style clears all down to here, and the rest stays.
    ("i8", "row parent first_child next_child first_in_flow next_in_flow first_answer line_end line_count"),
    ("f8", "start_length floor weight correction line_length line_thickness"),
    ("f8", "lines thickness longest"),  # of all its own lines
    ("?", "flexible definite was_definite follows_height placed arranged outdated waits mirrors"),
)
"""A widget. The first on a flex line also holds that line's measures."""

STYLED_BYTES = BOX.fields["hidden"][1] + 1  # type: ignore[index]

PLACE = _record(
    ("f8", "x y width height scroll_x scroll_y"),
    ("f8", "across up"),  # from its parent's middle to its own, as if that were not scrolled
    ("i8", "parent"),
    ("i8", "transform generation"),  # its entity's row in the table of transforms, and one more than that's
    ("?", "used"),
)
"""Where a widget is."""

ANSWER = _record(
    ("i8", "box question next below asked_in used_in"),
    ("f8", "given limit value content"),
    ("?", "known has_content"),
)
"""One size of a widget, in a list of those that it keeps. `below` links those that are being worked out."""

CALL = _record(("i8", "answer box question"), ("f8", "pixels"))
"""A question for a widget's hook. `pixels` is the width that a height is for, and then the reply."""

RUN = _record(
    ("i8", "calls moves"),
    ("i8", "first_shifted end_shifted"),  # around the rows that moved within their parents
    ("?", "full placing"),
    ("i8", "layout turn top missing free_answer last_answer restyled queued"),
)
"""How far a layout has come. It takes a `turn` for each batch of `calls` to widgets' hooks."""

_SHARE_BEFORE = {"start": 0.0, "stretch": 0.0, "center": 0.5, "end": 1.0, None: math.nan}
# The share of the spare room that goes before an only child, and the share of a space that goes at each end.
_SPREAD: dict[str | None, tuple[float, float]] = {
    **{name: (share, math.nan) for name, share in _SHARE_BEFORE.items()},
    "space-between": (0.0, 0.0),
    "space-around": (0.5, 0.5),
    "space-evenly": (0.5, 1.0),
}
_STYLED = struct.Struct("14d40x14d40x12d11?")
_STYLES_KEPT = 1024
_packed: dict[int, tuple[bytes, Style]] = {}  # by id, as to hash a style takes nearly as long as to pack it


def packed(style: Style) -> bytes:
    """The start of a `BOX`."""
    if (known := _packed.get(id(style))) is None:
        if len(_packed) >= _STYLES_KEPT:
            _packed.clear()
        known = _packed[id(style)] = _pack(style), style
    return known[0]


def _pack(style: Style) -> bytes:
    padding, margin, border = style.padding, style.margin, style.border_width
    return _STYLED.pack(
        *_lengths(style.width, style.min_width, style.max_width, style.left, style.right),
        *(padding.left + border, padding.left + padding.right + 2 * border),
        *(margin.left, margin.left + margin.right),
        *_lengths(style.height, style.min_height, style.max_height, style.top, style.bottom),
        *(padding.top + border, padding.top + padding.bottom + 2 * border),
        *(margin.top, margin.top + margin.bottom),
        *_lengths(style.flex_basis),
        *(style.gap, border, style.flex_grow, style.flex_shrink),
        *(*_SPREAD[style.justify_content], *_SPREAD[style.align_content]),
        *(_SHARE_BEFORE[style.align_items], _SHARE_BEFORE[style.align_self]),
        style.flex_direction.startswith("row"),
        style.flex_direction.endswith("reverse"),
        style.flex_wrap == "wrap",
        *(style.align_content == "stretch", style.align_items == "stretch", style.align_self == "stretch"),
        *(style.overflow == "hidden", style.position == "absolute"),
        *(style.direction is not None, style.direction == "rtl", style.display == "none"),
    )


def _lengths(*lengths: Length | None) -> list[float]:
    numbers: list[float] = []
    for length in lengths:
        if isinstance(length, Percent):
            numbers += 0.0, length.value / 100
        else:
            numbers += math.nan if length is None else length, math.nan
    return numbers
