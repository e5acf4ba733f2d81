"""The arithmetic of flex lines: breaking them, flexing them and sharing out what is left."""

from __future__ import annotations

from dataclasses import dataclass

from ..engine.node import WidgetNode
from .extents import Extent

SHARE_BEFORE = {"start": 0.0, "stretch": 0.0, "center": 0.5, "end": 1.0}
_SHARE_AT_EACH_END = {"space-between": 0.0, "space-around": 0.5, "space-evenly": 1.0}

# A container that is sized to its content must still hold it after the sums have been rounded.
TOLERANCE = 1e-6


@dataclass(slots=True)
class Item:
    """A child while its container is worked out."""

    node: WidgetNode
    main: Extent
    cross: Extent
    base: float
    least: float
    size: float
    """Along the line. It is `base` within its limits until the line is flexed."""
    cross_size: float


def length(line: list[Item], gap: float) -> float:
    return sum([item.size + item.main.margins for item in line]) + gap * (len(line) - 1)


def thickness(line: list[Item]) -> float:
    return max(0.0, max([item.cross_size + item.cross.margins for item in line]))


def break_lines(items: list[Item], room: float, gap: float) -> list[list[Item]]:
    lines: list[list[Item]] = []
    used = 0.0
    for item in items:
        outer = item.size + item.main.margins
        used += gap + outer
        if not lines or used > room + TOLERANCE:
            lines.append([])
            used = outer
        lines[-1].append(item)
    return lines


def flex(line: list[Item], spare: float) -> None:
    """Grow or shrink the items to use up `spare`. One that meets a limit leaves the rest to the others."""
    growing = spare > 0
    flexible: list[tuple[Item, float, float]] = []
    for item in line:
        factor = item.node.style.flex_grow if growing else item.node.style.flex_shrink
        if factor and (item.base <= item.size if growing else item.base >= item.size):
            weight = factor if growing else factor * (item.base - item.main.insets)
            flexible.append((item, factor, weight))
            spare += item.size - item.base

    spare_at_first = spare
    while flexible:
        # Factors that add up to less than one ask for only that part of the room.
        factors = sum([factor for _, factor, _ in flexible])
        shared = min(spare, spare_at_first * factors, key=abs) if factors < 1 else spare
        weights = sum([weight for _, _, weight in flexible])
        share = shared / weights if weights else 0.0
        corrections = []
        for item, _, weight in flexible:
            # Rounded, or an item that fills the room would shift its neighbours a hair with its content.
            wanted = round(item.base + share * weight, 9)
            item.size = max(min(wanted, item.main.most), item.least)
            corrections.append(item.size - wanted)
        total = sum(corrections)
        if abs(total) < TOLERANCE:
            return
        still_flexible = []
        for (item, factor, weight), correction in zip(flexible, corrections, strict=True):
            if correction * total > 0:
                spare -= item.size - item.base
            else:
                still_flexible.append((item, factor, weight))
        flexible = still_flexible


def distribute(spare: float, count: int, mode: str, backwards: bool = False) -> tuple[float, float]:
    """The space before the first of `count` things, and the space to add between them."""
    if mode in SHARE_BEFORE:
        return spare * SHARE_BEFORE[mode], 0.0
    at_each_end = _SHARE_AT_EACH_END[mode]
    if spare < 0:
        # CSS falls back to a "safe" alignment, which overflows at the right or the bottom.
        return spare if backwards and at_each_end else 0.0, 0.0
    between = spare / max(1.0, count - 1 + 2 * at_each_end)
    return between * at_each_end, between
