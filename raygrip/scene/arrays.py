"""Checks and converts the arrays that users make geometry from."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .color import as_color
from .columns import Floats, Rows

Bytes = NDArray[np.uint8]


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array.view()  # whose flag cannot be set again, so checked indices stay checked


def table(
    values: ArrayLike, what: str, widths: tuple[int, ...] = (3,), *, finite: bool = True, limit: int = 0
) -> NDArray[Any]:
    """The values as rows of real numbers, without a copy where they are an array."""
    try:
        array = np.asarray(values)
    except ValueError:
        shape = _shapes(widths)
        raise ValueError(f"{what} must have the shape {shape}, but its rows differ in length.") from None
    if array.size == 0:
        return np.empty((0, widths[0]), int)
    if array.dtype.names:
        raise TypeError(f"{what} must be plain numbers, not records. Use np.column_stack on their fields.")
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{what} must be real numbers, not {array.dtype}.")
    if array.ndim != 2 or array.shape[1] not in widths:
        cure = _cure(array, widths)
        raise ValueError(f"{what} must have the shape {_shapes(widths)}, not {array.shape}.{cure}")
    if limit and len(array) > limit:
        raise ValueError(f"{what} can number {limit:,} at most, not {len(array):,}. Thin them out.")
    if finite and np.count_nonzero(np.isfinite(array)) < array.size:
        row = int(np.argmin(np.isfinite(array).all(axis=1)))
        raise ValueError(f"{what} must be finite, but row {row} is {array[row].tolist()}.")
    return array


def _shapes(widths: tuple[int, ...]) -> str:
    return " or ".join(f"(n, {width})" for width in widths)


def _cure(array: NDArray[Any], widths: tuple[int, ...]) -> str:
    if array.ndim == 2 and len(array) in widths:
        return " Transpose it."
    if array.ndim > 2 and array.shape[-1] in widths:
        return f" Use reshape(-1, {array.shape[-1]})."
    return ""


def floats(values: ArrayLike, what: str, width: int = 3, *, finite: bool = True, limit: int = 0) -> Floats:
    copy = np.array(table(values, what, (width,), finite=False, limit=limit), np.float64, order="C")
    if finite:
        table(copy, what, (width,))  # the copy, as another thread may be filling the original
    return frozen(copy)


def indices(values: ArrayLike, what: str, width: int, count: int, *, limit: int = 0) -> Rows:
    """Rows of indices into `count` points."""
    array = table(values, what, (width,), limit=limit)
    fractional = array.dtype.kind == "f" and (array != np.floor(array)).any()
    if len(array) and (fractional or array.min() < 0 or int(array.max()) >= count):
        wide = array.astype(np.float64)
        row = int(np.argmax(((wide < 0) | (wide >= count) | (wide != np.floor(wide))).any(axis=1)))
        raise ValueError(
            f"{what} have {array[row].tolist()} in row {row}, but there are {count} vertices. "
            "Indices are whole numbers that count from 0."
        )
    copy = np.array(array, np.int32, order="C")
    if copy.size and int(copy.view(np.uint32).max()) >= count:  # kernels trust it, and check no bounds
        raise ValueError(f"{what} changed while they were read. Pass a copy that no other thread writes to.")
    return frozen(copy)


def colors(values: ArrayLike, what: str, count: int) -> Bytes:
    """`count` rows of sRGBA bytes, from that many colours or from one."""
    given, result = given_colors(values, what, count), np.full((count, 4), 255, np.uint8)
    if given.dtype != np.uint8:
        given = np.rint(given * np.float32(255))
    for channel in range(given.shape[1]):  # several times faster than all at once
        result[:, channel] = given[:, channel]
    return result


def given_colors(values: Any, what: str, count: int, things: str = "vertices") -> NDArray[Any]:
    """One row or `count` of sRGB or sRGBA, which are bytes or else from 0 to 1."""
    is_column = getattr(values, "ndim", None) == 1  # an array, or a column of a data frame
    if is_column and isinstance(next(iter(values), None), str):
        values, is_column = list(values), False
    if _is_one_color(values):
        given = np.array([values]) if getattr(values, "dtype", None) == np.uint8 else None
        return table(np.array([as_color(values, what)]) if given is None else given, what, (3, 4))
    if isinstance(values, list | tuple) and values and isinstance(values[0], str):
        values = [as_color(value, what) for value in values]
    if is_column and len(values) == count > 0 and np.asarray(values).dtype.kind in "iuf":
        raise ValueError(f"{what} must be colours, not one number each. Pass them through a colour map.")
    given = one_each(table(values, what, (3, 4)), what, count, things)
    if given.dtype != np.uint8 and given.size and (given.min() < 0 or given.max() > 1):
        raise ValueError(f"{what} must be from 0 to 1, or of dtype uint8. Divide them by 255.")
    return given


def _is_one_color(values: Any) -> bool:
    if isinstance(values, np.ndarray):
        return values.shape in ((3,), (4,)) and not isinstance(values[0], str)
    return isinstance(values, str) or (
        isinstance(values, list | tuple) and len(values) in (3, 4) and all(_is_number(v) for v in values)
    )


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | np.number)


def one_each(array: NDArray[Any], what: str, count: int, things: str = "vertices") -> NDArray[Any]:
    if len(array) != count:
        raise ValueError(f"{what} must be one for each of {count} {things}, not {len(array)}.")
    return array


def box_around(points: Floats) -> Floats:
    """The lowest and highest corner around the finite points, or zeros if there are none."""
    if len(points):
        # Column by column, as numpy reduces along a short last axis many times slower.
        box = np.array([[axis.min() for axis in points.T], [axis.max() for axis in points.T]])
        return frozen(box) if np.isfinite(box).all() else box_around(points[is_finite(points)])
    return frozen(np.zeros((2, 3)))


def is_finite(points: Floats) -> NDArray[np.bool_]:
    x, y, z = np.isfinite(points).T
    return np.asarray(x & y & z)
