"""Parts runs of instances by their limits, as a draw has one set of planes and of viewers."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from raygrip.scene.columns import Rows
from raygrip.scene.limits import UNPICKED

from .visible_set import Runs

Sections: TypeAlias = list[tuple[int, Runs]]


def sections_of(runs: Runs, rows: Rows, limits: NDArray[np.int64], *, in_order: bool) -> Sections:
    """The runs follow each other in `rows`. Unless they must stay `in_order`, equal limits come together."""
    start, end = runs.item(0, 1), runs.item(-1, 1) + runs.item(-1, 2)
    each = limits[rows[start:end]] & ~UNPICKED
    if not len(borders := np.flatnonzero(each[1:] != each[:-1])):
        return [(each.item(0), runs)]
    firsts = np.sort(np.concatenate([runs[:, 1], borders + start + 1]))
    keys = runs[runs[:, 1].searchsorted(firsts, "right") - 1, 0]
    pieces = np.column_stack([keys, firsts, np.diff(firsts, append=end)])
    pieces = pieces[pieces[:, 2] > 0]
    if not in_order:
        pieces = pieces[each[pieces[:, 1] - start].argsort(kind="stable")]
    each = each[pieces[:, 1] - start]
    borders = np.flatnonzero(each[1:] != each[:-1]) + 1
    return list(zip(each[[0, *borders]].tolist(), np.split(pieces, borders), strict=True))
