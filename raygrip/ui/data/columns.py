"""A table's columns, from whatever holds them, and the text of their cells."""

from __future__ import annotations

import math
import re
import statistics
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

Cells = Any
"""A list, an array or a data frame's column. It is only asked for its length, a position or a slice."""

SAMPLE = 24
MOST_DECIMALS = 6
MISSING = "\N{EN DASH}"
NUMERAL = re.compile(r" *[-+]?(?:[0-9]{1,15}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})? *")
"""A number as a CSV file has it. A longer run of digits is a code, which a float would not hold."""


def columns_of(data: Any, owner: object, *, with_index: bool = True) -> dict[str, Cells]:
    """Nothing is copied or converted, as a table may ask in every frame."""
    if isinstance(data, Mapping):
        named = list(data.items())
    elif names := getattr(getattr(data, "dtype", None), "names", None):
        named = [(name, data[name]) for name in names]
    elif hasattr(data, "columns"):
        named = (_index_of(data) if with_index else []) + [(name, data[name]) for name in data.columns]
    else:
        raise TypeError(
            f"The data of {owner} is a dict of columns, a structured array or a data frame, not a "
            f"{type(data).__name__}. Write {{'Name': names, 'Mass': masses}}. For rows or a file, "
            "use pandas.DataFrame(rows) or pandas.read_csv(path)."
        )
    columns = {str(name): _cells_of(cells, name, owner) for name, cells in named}
    if len(columns) < len(named):
        raise ValueError(f"Two columns of {owner} have the same name. Rename one.")
    if len({len(cells) for cells in columns.values()}) > 1:
        lengths = ", ".join(f"{name!r} has {len(cells)}" for name, cells in columns.items())
        raise ValueError(
            f"The columns of {owner} differ in length: {lengths}. Fill the short ones with None."
        )
    return columns


def _index_of(frame: Any) -> list[tuple[Any, Cells]]:
    """The levels of a pandas index, unless they only number the rows or repeat a column."""
    index: Any = getattr(frame, "index", None)
    names = getattr(index, "names", ())
    if list(names) == [None] and index.dtype.kind in "iu":
        return []
    titles = [" " * level if name is None else name for level, name in enumerate(names)]
    return [
        (title, index.get_level_values(n)) for n, title in enumerate(titles) if title not in frame.columns
    ]


def _cells_of(cells: Any, name: object, owner: object) -> Cells:
    if hasattr(cells, "iloc") and cells.ndim == 1:  # a Series of pandas goes by its labels
        return cells.array
    if isinstance(cells, Sequence) and not isinstance(cells, str | bytes):
        return cells if isinstance(cells, list | tuple | range) else list(cells)
    if hasattr(cells, "__array__") and len(getattr(cells, "shape", ())) and not hasattr(cells, "columns"):
        return cells
    raise TypeError(
        f"The column {name!r} of {owner} is a {type(cells).__name__}. Give a list or an array of its cells."
    )


def position_of(cells: Cells, value: Any, guess: int) -> int | None:
    """Where a value is among them, which is mostly where it was."""
    if guess < len(cells) and not is_missing(cells[guess]) and cells[guess] == value:
        return guess
    if isinstance(cells, list | tuple | range):
        return cells.index(value) if value in cells else None
    return next(iter(np.flatnonzero(np.asarray(cells) == value).tolist()), None)


def is_missing(value: Any) -> bool:
    """`None`, NaN, NaT, or the NA of pandas, which is neither true nor false."""
    try:
        return value is None or (not hasattr(value, "__len__") and bool(value != value))
    except TypeError:
        return True


def is_number(value: object) -> bool:
    return isinstance(value, Real | Decimal) and not isinstance(value, bool | np.timedelta64)


def sample_of(cells: Cells) -> list[Any]:
    """Some from all over the column, with the last, and an array's extremes, which a sort brings up."""
    count = len(cells)
    some = [cells[index] for index in range(count - 1, -1, -(count // SAMPLE + 1))]
    if count > SAMPLE and isinstance(cells, np.ndarray) and cells.ndim == 1 and cells.dtype.kind in "iuf":
        least = np.fmin.reduce(cells, initial=np.inf, where=cells > 0) if cells.dtype.kind == "f" else 0
        some += [np.fmin.reduce(cells), np.fmax.reduce(cells), least]
    return [value for value in some if not is_missing(value)]


class CellFormat:
    """A column's numbers all have the same decimals, so that their points line up."""

    def __init__(self, name: str, given: str | Callable[[Any], str] | None) -> None:
        self.numeric: bool | None = None
        """Unknown until the column has a value."""
        self._name, self._given = name, given.format if isinstance(given, str) else given
        self._decimals = 0

    def learn(self, sample: list[Any]) -> None:
        """The decimals only grow, so that live numbers do not jump about."""
        if self.numeric is None and (filled := [v for v in sample if not isinstance(v, str) or v.strip()]):
            numbers = [v for v in filled if (NUMERAL.fullmatch(v) if isinstance(v, str) else is_number(v))]
            self.numeric = 2 * len(numbers) > len(filled)
        sizes = [
            abs(float(value)) for value in sample if is_number(value) and not isinstance(value, Integral)
        ]
        if sizes := [size for size in sizes if 1e-5 < size < 1e9]:
            most = min(MOST_DECIMALS, max(1, 2 - math.floor(math.log10(statistics.median(sizes)))))
            exact = (
                n for n in range(most) if all(abs(round(size, n) - size) < 1e-6 * size for size in sizes)
            )
            self._decimals = max(self._decimals, next(exact, most))

    def text_of(self, value: Any) -> str:
        if is_missing(value):
            return MISSING
        if self._given is None:
            return " ".join(self._plain(value).splitlines())
        try:
            return str(self._given(value))
        except Exception as error:
            error.add_note(f"That came from a Table's format for {self._name!r}, which was given {value!r}.")
            raise

    def _plain(self, value: Any) -> str:
        if isinstance(value, bytes):
            return value.decode(errors="replace")
        if isinstance(value, np.datetime64):  # as Python writes it, without needless zeros
            return re.sub(r"\.0+$|(000)+$(?<=\d{6})", "", str(value)).replace("T", " ")
        if getattr(value, "shape", ()):
            return " ".join(map(self._plain, np.ravel(value)[:8]))
        if not is_number(value) or (isinstance(value, Integral) and not self._decimals):
            return str(value)
        text = f"{(number := float(value)):z.{self._decimals}f}"
        shows = abs(number) < 1e9 and (not number or abs(float(text) - number) < 0.1 * abs(number))
        tiny = self._decimals and abs(number) >= 0.5 * 10**-self._decimals
        return text if shows or (tiny and abs(number) < 1) else f"{number:.3g}"
