"""Helpers for numpy columns that grow with the scene."""

import functools
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

S = TypeVar("S", bound=np.generic)

Rows = NDArray[np.int32]
Floats = NDArray[np.float64]

NO_ROWS: Rows = np.empty(0, np.int32)

# A geometry's arrays, in a kernel's signature.
READ_ONLY_FLOATS = "Array(f8, 2, 'C', readonly=True)"
READ_ONLY_ROWS = "Array(i4, 2, 'C', readonly=True)"


@functools.cache
def kernels() -> Any:
    """The module of the scene's kernels. It loads with their first use, as numba is slow to import."""
    from . import propagation

    return propagation


def grown(column: NDArray[S], length: int, fill: Any = 0) -> NDArray[S]:
    """The column itself if it has this many rows, else a copy that has."""
    if len(column) >= length:
        return column
    result = np.full((length, *column.shape[1:]), fill, column.dtype)
    result[: len(column)] = column
    return result


class RowLog:
    """The rows that changed since its reader last took them. It stays small if nobody does."""

    def __init__(self) -> None:
        self.parts: list[Rows] = []

    def __bool__(self) -> bool:
        return bool(self.parts)

    def add(self, rows: Rows) -> None:
        if len(self.parts) >= 32:
            self.parts = [self.take()]
        self.parts.append(rows)

    def take(self) -> Rows:
        """Each of them once, in no order."""
        parts, self.parts = self.parts, []
        if len(parts) > 1:
            rows = np.concatenate(parts)
            return rows[: kernels().drop_repeats(rows)]
        return parts[0] if parts else NO_ROWS
