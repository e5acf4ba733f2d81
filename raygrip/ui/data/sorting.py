"""Sorts a column a little at a time, so that no frame is late and a replay still does the same."""

from __future__ import annotations

import contextlib
import re
from collections import defaultdict
from collections.abc import Generator, Iterable
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .columns import NUMERAL, Cells, is_missing, is_number

Order = NDArray[np.intp]
Steps = Generator[int, None, Order]
"""Each yields the work that it has done, in cells of text. The last returns the rows in their order."""

BUDGET = 2500
"""The work of one frame, which takes one or two milliseconds."""
CHUNK = 500
NUMBERS_TO_A_TEXT = 8
BUCKETS = 256
DIGITS = 20
"""Numbers in texts are padded to this length, which holds any 64-bit integer."""
_NUMBER = re.compile("([0-9]+)")
_NO_WORD = re.compile(f"\\0(?:{NUMERAL.pattern}| *)\\0")


def sorting(cells: Cells, descending: bool) -> Steps:
    """Numbers, then texts in natural order, then other types. Ties keep their order, and gaps go last."""
    groups: dict[str, list[tuple[Order, NDArray[Any]]]] = defaultdict(list)
    plain = isinstance(cells, np.ndarray) and cells.dtype.kind in "biufmM"
    stride = CHUNK * (4 * NUMBERS_TO_A_TEXT if plain else 1)
    for start in range(0, len(cells), stride):
        kinds = _keys_of(cells[start : start + stride])
        for kind, (rows, keys) in kinds.items():
            groups[kind].append((rows + start, keys))
        characters = sum(map(len, kinds["2"][1])) if "2" in kinds else 0  # mostly of padded numbers
        yield min(len(cells), CHUNK) // (2 if list(kinds) == ["2"] else 1) + characters // (2 * DIGITS)
    gaps, ordered = [rows for rows, _ in groups.pop("", [])], []
    for kind in sorted(groups, reverse=descending):
        way = slice(None, None, -1 if descending else 1)  # twice reversed, so that ties are not
        rows, keys = (np.concatenate(parts)[way] for parts in zip(*groups.pop(kind), strict=True))
        yield len(rows) // 32
        with contextlib.suppress(TypeError, ValueError):  # a type that has no order
            rows = rows[(yield from _argsort(keys))]
        ordered.append(rows[way])
    return np.concatenate([np.empty(0, np.intp), *ordered, *gaps])


def _keys_of(cells: Cells) -> dict[str, tuple[Order, NDArray[Any]]]:
    """The rows and the keys of each kind of value. The kinds' names give their order. Gaps have none."""
    if not isinstance(cells, list | tuple | range):
        cells = np.asarray(cells)
    elif set(map(type, cells)) in ({float}, {int}):
        cells = np.array(cells)
    if isinstance(cells, np.ndarray):
        if cells.ndim == 1 and cells.dtype.kind in "biufmM":
            (gaps,), (rows,) = (cells != cells).nonzero(), (cells == cells).nonzero()
            return {"": (gaps, gaps), "1" if cells.dtype.kind in "biuf" else "3": (rows, cells[rows])}
        cells = cells.tolist()
    if set(map(type, cells)) == {str} and not _NO_WORD.search("\0".join(["", *cells, ""])):
        return {"2": (np.arange(len(cells)), _objects(_natural(cells)))}
    found: dict[str, dict[int, Any]] = defaultdict(dict)
    for row, value in enumerate(cells):
        if isinstance(value, str) and NUMERAL.fullmatch(value):
            found["1"][row] = float(value)
        elif isinstance(value, str):
            found["2" if value.strip(" ") else ""][row] = value
        elif is_missing(value):
            found[""][row] = None
        else:
            is_plain = isinstance(value, float | int | np.bool_) or is_number(value)
            found["1" if is_plain else type(value).__name__][row] = value
    if texts := found.get("2"):
        found["2"] = dict(zip(texts, _natural(texts.values()), strict=True))
    return {kind: (np.array(list(keys)), _objects(list(keys.values()))) for kind, keys in found.items()}


def _natural(texts: Iterable[str]) -> list[str]:
    """Keys that ignore case and put "bolt 2" before "bolt 10". As one string, they need no Python loop."""
    parts = _NUMBER.split("\0".join(map(str.replace, texts, repeat("\0"), repeat("\1"))).casefold())
    parts[1::2] = map(str.zfill, parts[1::2], repeat(DIGITS))
    return "".join(parts).split("\0")


def _objects(values: list[Any]) -> NDArray[np.object_]:
    return np.fromiter(values, object, len(values))


def _argsort(keys: NDArray[Any]) -> Steps:
    """A stable sample sort: deal the keys into buckets between some of them, then sort each bucket."""
    speed = 1 if keys.dtype == object else NUMBERS_TO_A_TEXT
    if len(keys) <= 2 * CHUNK * speed:
        yield len(keys) // speed
        return np.argsort(keys, kind="stable")
    # Multiples of the golden ratio fall into step with no pattern in the data.
    edges = np.unique(keys[(np.arange(BUCKETS) * 0.6180339887 % 1 * len(keys)).astype(np.intp)])
    buckets = np.empty(len(keys), np.uint16)
    for start in range(0, len(keys), CHUNK * speed):
        some = keys[start : start + CHUNK * speed]
        above = edges.searchsorted(some)
        # Those equal to an edge get an odd bucket, which needs no sorting however large it is.
        buckets[start : start + len(some)] = 2 * above + (edges.take(above, mode="clip") == some)
        yield CHUNK
    order, ends = np.argsort(buckets, kind="stable"), [0, *np.bincount(buckets).cumsum().tolist()]
    yield len(keys) // 32
    for start, end in zip(ends[::2], ends[1::2], strict=False):
        rows = order[start:end]
        rows[:] = rows[np.argsort(keys[rows], kind="stable")]
        if speed == 1:
            keys[rows] = None  # or all would be freed in one frame
        yield len(rows) // speed
    return order


def _is_same(cells: Cells, before: Cells) -> bool:
    """False if that is not quick to tell."""
    if type(cells) is type(before) is np.ndarray:
        return bool(
            cells.dtype == before.dtype and cells.nbytes < 2**22 and cells.tobytes() == before.tobytes()
        )
    with contextlib.suppress(TypeError, ValueError):  # from cells that do not compare
        return type(cells) is type(before) and isinstance(cells, list | tuple | range) and cells == before
    return False


class RowOrder:
    """The order in which a table shows its rows. It stays as it was until a new one is ready."""

    def __init__(self) -> None:
        self.rows: Order | None = None
        """The index in the data for each place, or `None` for the data's own order."""
        self._steps: Steps | None = None
        self._next: Order | None = None
        self._cells: Cells | None = None
        self._descending = False

    @property
    def busy(self) -> bool:
        return self._steps is not None or self._next is not None

    def start(self, cells: Cells | None, descending: bool) -> None:
        if cells is None:
            self.rows = self._steps = self._next = self._cells = None
        elif descending != self._descending or not _is_same(cells, self._cells):
            # A copy, as the data may change meanwhile
            self._cells = cells.copy() if isinstance(cells, list | np.ndarray) else cells
            self._steps, self._next, self._descending = sorting(self._cells, descending), None, descending

    def advance(self, budget: float = BUDGET, *, hold: bool = False) -> bool:
        """Returns whether there is a new order. With `hold`, one that is ready waits."""
        while self._steps is not None and budget > 0:
            try:
                budget -= next(self._steps)
            except StopIteration as end:
                self._steps, self._next = None, end.value
        # To show a new order is enough work for a frame.
        if self._next is None or hold or budget < 0.9 * BUDGET:
            return False
        self.rows, self._next = self._next, None
        return True

    def fit(self, count: int) -> None:
        """Leave out the rows that have gone, and put new ones last."""
        if self.rows is not None and len(self.rows) != count:
            self._cells = None
            self.rows = np.concatenate([self.rows[self.rows < count], np.arange(len(self.rows), count)])

    def index_at(self, place: int) -> int:
        return place if self.rows is None else self.rows.item(place)

    def place_of(self, index: int) -> int:
        return index if self.rows is None else int((self.rows == index).argmax())
