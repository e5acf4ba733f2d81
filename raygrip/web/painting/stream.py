"""The messages for one page.

A message is its kind and the length of a JSON header, as two little-endian 32-bit numbers. Then comes that
header, and then the bytes that it lists, each part padded to a multiple of four.
"""

from __future__ import annotations

import json
import struct
from dataclasses import dataclass
from typing import Any

import numpy as np

from raygrip.scene.columns import Rows

from .board import Asset, Board, Pieces, Unsent

KIND = 1
TABLE_BYTES = 1 << 20
"""Of one table in a message, beside as many of its older rows that had to wait."""
SHARE = 1 << 17
"""Of one asset in a message."""
NEW_BYTES, LARGE_BYTES = 1 << 19, 1 << 18
"""Of the assets that begin in a message, and of those that go on. So a small one never waits for a large."""
LEAST_BYTES = 8192
"""What the smallest asset counts as, for the time that it takes."""

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


@dataclass(slots=True)
class _Upload:
    asset: Asset
    pieces: Pieces


class _Message:
    def __init__(self) -> None:
        self.header: dict[str, list[Any]] = {}
        self._parts: list[Any] = []

    def add(self, section: str, entry: object, *parts: Any) -> None:
        self.header.setdefault(section, []).append(entry)
        self._parts += parts

    def joined(self) -> bytes:
        header = _encode(self.header).encode()
        header += b" " * (-len(header) % 4)
        return b"".join([struct.pack("<II", KIND, len(header)), header, *self._parts])


class SceneStream:
    """It starts from the whole scene. However seldom it is taken, it keeps only the newest of everything."""

    def __init__(self, board: Board) -> None:
        self._board, self._unsent = board, Unsent(board)
        self._backlogs: dict[str, tuple[Rows, int]] = {}  # each with the row at which to go on
        self._whole: dict[str, Asset] = {}
        self._new: dict[str, _Upload] = {}
        self._large: dict[str, _Upload] = {}
        board.readers.append(self._unsent)

    @property
    def is_behind(self) -> bool:
        """Whether something is still to be taken, now or once it is encoded."""
        unsent = self._unsent
        return any((unsent.notes, unsent.rows, unsent.assets, self._backlogs, self._new, self._large))

    def take(self) -> bytes | None:
        """What changed since the last call, with a bounded piece of what is large."""
        message, unsent = _Message(), self._unsent
        if unsent.notes:
            message.header["notes"] = [(name, self._board.notes.get(name)) for name in unsent.notes]
            unsent.notes.clear()
        self._add_tables(message)
        if unsent.assets:
            self._begin_uploads(message)
        if self._large:
            self._add_pieces(message, self._large, LARGE_BYTES)
        if self._new:
            self._add_pieces(message, self._new, NEW_BYTES)
        return message.joined() if message.header else None

    def close(self) -> None:
        if self._unsent in self._board.readers:
            self._board.readers.remove(self._unsent)
        for kept in (self._backlogs, self._whole, self._new, self._large):
            kept.clear()

    def _add_tables(self, message: _Message) -> None:
        logs, self._unsent.rows = self._unsent.rows, {}
        for name, log in logs.items():
            if len(rows := log.take()) * self._board.tables[name].strides[0] <= TABLE_BYTES:
                self._add_rows(message, name, rows)
            else:
                waiting, start = self._backlogs.get(name, (rows, 0))
                self._backlogs[name] = np.union1d(waiting, rows), start
        for name, (waiting, start) in list(self._backlogs.items()):  # round and round, so that none starves
            first = int(waiting.searchsorted(start)) % len(waiting)
            taken = slice(first, first + TABLE_BYTES // self._board.tables[name].strides[0])
            self._add_rows(message, name, waiting[taken])
            self._backlogs[name] = np.delete(waiting, taken), waiting[taken].item(-1) + 1
            if not len(self._backlogs[name][0]):
                del self._backlogs[name]

    def _add_rows(self, message: _Message, name: str, rows: Rows) -> None:
        if len(rows):
            table = self._board.tables[name]
            message.add("tables", (name, len(rows), table.strides[0]), rows, table.take(rows, axis=0))

    def _begin_uploads(self, message: _Message) -> None:
        """One that is under way is finished first, or a thing that changes fast would never arrive."""
        for name in list(self._unsent.assets):
            asset, upload = self._board.assets.get(name), self._new.get(name) or self._large.get(name)
            old = upload.asset if upload else self._whole.get(name)
            if old is not None and (asset is None or asset.subject is not old.subject):
                message.add("gone", name)
                for kept in (self._whole, self._new, self._large):
                    kept.pop(name, None)
            elif upload:
                continue
            del self._unsent.assets[name]
            if asset is not None:
                self._new[name] = _Upload(asset, asset.pieces(self._whole.get(name)))

    def _add_pieces(self, message: _Message, uploads: dict[str, _Upload], budget: int) -> None:
        for name, upload in list(uploads.items()):
            chunks, size, description = [], 0, None
            try:
                while size < SHARE and (chunk := next(upload.pieces)) is not None:
                    chunks.append(chunk)
                    size += len(chunk)
            except StopIteration as end:
                description = end.value
            if not (chunks or description):
                continue
            message.add("pieces", (name, size, description), *chunks, bytes(-size % 4))
            del uploads[name]
            if description:
                self._whole[name] = upload.asset
            else:
                self._large[name] = upload
            if (budget := budget - max(size, LEAST_BYTES)) <= 0:
                return
