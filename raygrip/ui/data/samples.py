"""A plot's samples, from whatever holds them."""

from __future__ import annotations

import contextlib
import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Any

import numpy as np

from raygrip._base import checks
from raygrip.scene.columns import Floats

from .columns import Cells, columns_of, is_missing, sample_of
from .scales import HUGE, Scale, TimeScale, as_seconds

COUNTING = Scale(whole=True)


@dataclass(frozen=True, eq=False)
class Samples:
    """They never change, so a drawing of them holds for as long as the plot has the same ones."""

    values: Floats
    """A row for each sample, and a column for each series."""
    labels: tuple[str, ...] = ()
    x: Floats | None = None
    """NaN for a sample that has none. Appended samples have no array."""
    x_name: str = ""
    scale: Scale = COUNTING

    @property
    def places(self) -> Floats:
        """The x of each. That of the newest appended sample is 0."""
        return np.arange(1.0 - len(self.values), 1) if self.x is None else self.x

    @cached_property
    def extremes(self) -> tuple[float, float]:
        return _extremes_of(self.values)

    @cached_property
    def x_extremes(self) -> tuple[float, float]:
        return _extremes_of(self.places)


def has_columns(data: object) -> bool:
    names = getattr(getattr(data, "dtype", None), "names", None)
    return isinstance(data, Mapping) or hasattr(data, "columns") or bool(names)


def samples_of(data: Any, x: Any, labels: tuple[str, ...]) -> Samples:
    x_name = _name_of(x)
    if has_columns(data):
        columns = columns_of(data, "a Plot", with_index=False)
        if isinstance(x, str):
            checks.one_of(x, columns, "The column that is a Plot's x")
            x_name, x = x, columns[x]
        # A dict was put together for the plot, but a data frame has other columns too.
        others = [name for name in columns if name != x_name]
        offered = [name for name in others if isinstance(data, Mapping) or _has_numbers(columns[name])]
        is_empty = not any(map(len, columns.values()))  # so its columns may have no types yet
        names = _chosen(labels, offered or others * is_empty, list(columns))
        values = np.column_stack([_column(columns[name], name) for name in names])
        labels = labels or names
    elif isinstance(x, str):
        raise TypeError(f"A Plot's x names the column {x!r}, but its values have no names. Pass an array.")
    else:
        values = table_of(data, len(labels))
        labels = labels or ((name,) if (name := _name_of(data)) else ())
    if x is None and _is_axis(index := getattr(data, "index", None)):
        x_name, x = _name_of(index), index
    places, scale = (np.arange(len(values), dtype=np.float64), COUNTING) if x is None else _places_of(x)
    if places.shape != (len(values),):
        raise ValueError(f"A Plot's x needs {len(values)} values, one for each sample, not {places.shape}.")
    return Samples(values, labels, places, x_name or "", scale)


def table_of(values: Any, count: int) -> Floats:
    """With a column for each of `count` series, or any number of them if that is 0."""
    try:
        table = _floats(values)
    except (TypeError, ValueError):
        raise TypeError(
            f"A Plot takes numbers, a dict of columns or a data frame, not {reprlib.repr(values):.80}."
        ) from None
    table = table[:, None] if table.ndim == 1 else table
    if table.shape == (0, 1):
        return np.empty((0, count or 1))
    if table.ndim != 2 or not table.shape[1] or count not in (0, table.shape[1]):
        cure = " Transpose the array." * (table.ndim == 2 and len(table) == count > 1)
        raise ValueError(f"This Plot takes the shape (n, {count or 'series'}), not {table.shape}.{cure}")
    return table


def check_rising(x: Floats | None) -> None:
    if x is not None and (np.diff(x[~np.isnan(x)]) < 0).any():
        raise ValueError(
            "A Plot's lines join its samples from left to right, so x must never fall. "
            "Sort x and the values by np.argsort(x) first, or draw dots with scatter=True."
        )


def _extremes_of(values: Floats) -> tuple[float, float]:
    if not values.size:
        return 0.0, 1.0
    least, most = float(np.fmin.reduce(values, None)), float(np.fmax.reduce(values, None))
    return (least, most) if -HUGE < least <= most < HUGE else _extremes_of(values[np.abs(values) < HUGE])


def _is_axis(index: Any) -> bool:
    """Whether it is an index of pandas that a line can follow."""
    return getattr(index, "is_monotonic_increasing", False) and index.dtype.kind in "iufmM"


def _name_of(column: object) -> str | None:
    return name or None if isinstance(name := getattr(column, "name", None), str) else None


def _chosen(labels: tuple[str, ...], offered: list[str], columns: list[str]) -> tuple[str, ...]:
    """Labels pick the columns of those names, or else rename the offered ones in their order."""
    renames = len(labels) == len(offered) and all(
        label == name or label not in columns for label, name in zip(labels, offered, strict=True)
    )
    if labels and not renames:
        for label in labels:
            checks.one_of(label, columns, "The column that a Plot's label names")
        return labels
    if not offered:
        raise TypeError(
            f"A Plot needs a column of numbers besides x, and there is none among {columns}. "
            "Convert one, for example with pandas.to_numeric."
        )
    return tuple(offered)


def _has_numbers(cells: Cells) -> bool:
    """So it has if they are mixed with a few texts, which are then reported instead of hiding it."""
    if (kind := np.asarray(cells[:1]).dtype.kind) not in "OUS":
        return kind in "biufm" and np.ndim(cells[:1]) == 1
    sample = [cell for cell in sample_of(cells) if not _is_blank(cell)]
    return 2 * sum(map(_is_number, sample)) > len(sample)


def _column(cells: Cells, name: str) -> Floats:
    array: Any = cells if isinstance(cells, Sequence) else np.asanyarray(cells)
    kind = array.dtype.kind if isinstance(array, np.ndarray) else "O"
    with contextlib.suppress(TypeError, ValueError):
        if kind not in "cM" and (numbers := as_seconds(array) if kind == "m" else _floats(array)).ndim == 1:
            return numbers
    if len(array) and np.ndim(array[0]):
        raise TypeError(
            f"The column {name!r} of a Plot has several numbers in each row. "
            f"Give each series a column, or plot this one alone, as in Plot(data[{name!r}])."
        )
    row = next((row for row, cell in enumerate(array) if not (_is_blank(cell) or _is_number(cell))), 0)
    raise TypeError(
        f"The column {name!r} of a Plot has {_cell_at(array, row)}, which is no number. "
        f"Replace such values with NaN, leave the column out, or pass x={name!r} if it holds dates."
    )


def _floats(values: Any) -> Floats:
    """A copy, with NaN for `None`, for the NA of pandas, for a blank text and for what is masked."""
    if hasattr(type(values), "filled"):  # as numpy.ma is slow to import
        values = values.astype(np.float64).filled(np.nan)
    try:
        return np.array(values, np.float64)
    except (TypeError, ValueError):
        cells = np.asarray(values, object)
        numbers = (np.nan if _is_blank(cell) else float(cell) for cell in cells.flat)
        return np.fromiter(numbers, np.float64).reshape(cells.shape)


def _is_blank(cell: object) -> bool:
    return not cell.strip() if isinstance(cell, str) else is_missing(cell)


def _is_number(cell: Any) -> bool:
    with contextlib.suppress(TypeError, ValueError):
        float(str(cell) if isinstance(cell, np.generic) else cell)  # numpy's dates would pass as they are
        return True
    return False


def _cell_at(cells: Cells, row: int) -> str:
    return f"{reprlib.repr(str(cells[row]))} at index {row}" if len(cells) else "a type"


def _places_of(x: Any) -> tuple[Floats, Scale]:
    is_zoned = getattr(getattr(x, "dtype", None), "tz", None)  # pandas would make an object of each
    array = np.asarray(x, "M8[us]") if is_zoned else np.asanyarray(x)
    if array.ndim != 1:
        raise ValueError(f"A Plot's x is a column's name, or an (n,) array, not {reprlib.repr(x)}.")
    if array.dtype.kind == "M":
        first = next(iter(np.flatnonzero(~np.isnat(array))[:1].tolist()), None)
        return _by_clock(as_seconds(array), None if first is None else getattr(x, "array", x)[first])
    try:
        places = as_seconds(array) if array.dtype.kind == "m" else _floats(array)
    except (TypeError, ValueError):
        return _moments_of(array)
    places[np.abs(places) > HUGE] = np.nan
    return places, COUNTING if array.dtype.kind in "iub" else Scale()


def _moments_of(cells: Cells) -> tuple[Floats, Scale]:
    """From Python's own objects, or from texts in ISO 8601."""
    seconds, first, is_time = np.full(len(cells), np.nan), None, False
    for row, cell in enumerate(cells.tolist()):
        if isinstance(cell, timedelta):
            seconds[row] = cell.total_seconds()
        elif not _is_blank(cell):
            try:
                text = cell.isoformat() if isinstance(cell, date) else str(cell)
                moment = datetime.fromisoformat(text.strip())
            except ValueError:
                row = next(
                    (n for n in range(row, len(cells)) if not (_is_number(cells[n]) or _is_blank(cells[n]))),
                    row,
                )
                raise TypeError(
                    "A Plot's x holds numbers, durations or dates such as '2025-01-31 14:30', not "
                    f"{_cell_at(cells, row)}. Convert it, for example with pandas.to_datetime or to_numeric."
                ) from None
            since = moment.replace(tzinfo=None) - datetime(1970, 1, 1) - (moment.utcoffset() or timedelta())
            seconds[row], first, is_time = since.total_seconds(), first or moment, True
    return _by_clock(seconds, first) if is_time else (seconds, Scale())


def _by_clock(seconds: Floats, first: object) -> tuple[Floats, Scale]:
    """One offset from UTC holds for all, as the clock would run backwards at the end of summer time."""
    if not isinstance(first, datetime) or (offset := first.utcoffset()) is None:
        return seconds, TimeScale()
    return seconds + offset.total_seconds(), TimeScale(zone=first.isoformat(timespec="seconds")[19:])
