"""A thread that decodes a little ahead of a clock."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Generator
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Piece(NamedTuple, Generic[T]):
    start: float
    value: T


class ReadAhead(Generic[T]):
    """`read` gives the pieces from a time on. It may ask its second argument for the time that is wanted."""

    def __init__(
        self, read: Callable[[float, Callable[[], float]], Generator[Piece[T]]], most: int, time: float
    ) -> None:
        self.pieces: tuple[Piece[T], ...] = ()
        """From the one that the time is in. It is replaced whole, so any thread may read it."""
        self.failure: Exception | None = None
        self._read, self._most, self._time = read, most, time
        self._sought: float | None = time
        self._ended = self._closing = False
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._run, name="raygrip video", daemon=True)
        self._thread.start()

    def seek(self, time: float) -> None:
        with self._changed:
            self._sought, self._time, self.pieces, self._ended = time, time, (), False
            self._changed.notify_all()

    def advance(self, time: float) -> None:
        with self._changed:
            self._time = time
            self._keep(self.pieces)

    def reaches(self, time: float, *, wait: bool) -> bool:
        """Whether it has all that there is up to this time, or all that it can hold."""

        def is_ready() -> bool:
            pieces = self.pieces
            return self._ended or len(pieces) >= self._most or bool(pieces and pieces[-1].start > time)

        with self._changed:
            while wait and not is_ready():
                self._changed.wait(0.1)  # on Windows, a wait without a timeout ignores Ctrl+C
            return is_ready()

    def close(self) -> None:
        with self._changed:
            self._closing, self._time = True, -math.inf  # so that the reader skips nothing more
            self._changed.notify_all()
        self._thread.join()

    def _keep(self, pieces: tuple[Piece[T], ...]) -> None:
        while len(pieces) > 1 and pieces[1].start <= self._time:
            pieces = pieces[1:]
        if pieces is not self.pieces:
            self.pieces = pieces
            self._changed.notify_all()

    def _has_work(self) -> bool:
        return (
            self._closing or self._sought is not None or not (self._ended or len(self.pieces) >= self._most)
        )

    def _run(self) -> None:
        reader = None
        while True:
            with self._changed:
                self._changed.wait_for(self._has_work)
                closing, sought, self._sought = self._closing, self._sought, None
            if reader and (closing or sought is not None):
                reader.close()
            if closing:
                return
            if sought is not None:
                reader = self._read(sought, lambda: self._time)
            assert reader
            try:
                piece = next(reader, None)
            except Exception as error:  # which the app's thread reports
                piece, self.failure = None, error
            with self._changed:
                if self._sought is None:
                    self._ended = piece is None
                    self._keep(self.pieces if piece is None else (*self.pieces, piece))
                    self._changed.notify_all()
