"""All that a page needs to draw, by name. Whatever is put here reaches every stream.

There are three kinds of thing. A note is a small JSON value, a table is an array whose rows change one by
one, and an asset is large, travels in pieces and takes effect once it is whole.
"""

from __future__ import annotations

from collections.abc import Generator
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from raygrip.scene.columns import RowLog, Rows, grown

CHUNK = 32_768

Pieces: TypeAlias = Generator[bytes | memoryview | None, None, dict[str, Any]]
"""Yields about `CHUNK` bytes at a time, or `None` while it waits. It returns what tells the page of them."""


class Asset(Protocol):
    @property
    def subject(self) -> object:
        """The page goes on showing the last asset of this name only if that had the same subject."""

    def pieces(self, last: Any) -> Pieces:
        """`last` is the asset of this subject that the page has, or `None`."""


class Unsent:
    """What one stream lacks. It holds only names and row numbers, so the scene's size bounds it."""

    def __init__(self, board: Board) -> None:
        self.notes = dict.fromkeys(board.notes)
        self.assets = dict.fromkeys(board.assets)
        self.rows: dict[str, RowLog] = {}
        for name, table in board.tables.items():
            self.add_rows(name, np.flatnonzero(table.any(axis=1)).astype(np.int32))

    def add_rows(self, name: str, rows: Rows) -> None:
        (self.rows.get(name) or self.rows.setdefault(name, RowLog())).add(rows)


class Board:
    def __init__(self) -> None:
        self.notes: dict[str, object] = {}
        self.tables: dict[str, NDArray[np.uint32]] = {}
        """Each row as its bits. The page takes rows that it was never sent to be zeros."""
        self.assets: dict[str, Asset] = {}
        self.readers: list[Unsent] = []

    def note(self, name: str, value: object) -> None:
        """`None` takes it away. The value must not be changed afterwards."""
        if self.notes.get(name) != value:
            self.notes[name] = value
            if value is None:
                del self.notes[name]
            for reader in self.readers:
                reader.notes[name] = None

    def put(self, name: str, asset: Asset | None) -> None:
        if self.assets.get(name) is not asset:
            if asset is None:
                del self.assets[name]
            else:
                self.assets[name] = asset
            for reader in self.readers:
                reader.assets[name] = None

    def write(self, name: str, values: NDArray[Any], at: int | Rows = 0) -> None:
        """Set a table's rows from this one on, or these rows. Only those that differ are sent."""
        if not len(values):
            return
        table = self.tables.get(name)
        where = slice(at, at + len(values)) if isinstance(at, int) else at
        try:
            if table is not None and table[where].tobytes() == values.tobytes():
                return
        except IndexError:  # it has to grow
            pass
        bits, end = _bits(values), at + len(values) if isinstance(at, int) else int(at.max()) + 1
        if table is None or len(table) < end:
            table = self.tables[name] = grown(bits[:0] if table is None else table, end + end // 4)
        differ = (table[where] != bits).any(axis=1).nonzero()[0].astype(np.int32)
        table[where] = bits
        self._tell(name, differ + at if isinstance(at, int) else at[differ])

    def share(self, name: str, values: NDArray[Any], changed: Rows) -> None:
        """Let an array be a table itself, which spares the copy when its changed rows are known."""
        if len(changed):
            self.tables[name] = _bits(values)
            self._tell(name, changed)

    def _tell(self, name: str, rows: Rows) -> None:
        for reader in self.readers:
            reader.add_rows(name, rows)


def _bits(values: NDArray[Any]) -> NDArray[np.uint32]:
    return values.reshape(len(values), -1).view(np.uint32)
