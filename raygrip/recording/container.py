"""Starts an MCAP file with a whole index, for recordings, repairs and exports alike."""

from __future__ import annotations

import contextlib
import pickle
import tempfile
from collections.abc import Iterator
from typing import IO, Any


@contextlib.contextmanager
def mcap_writer(file: IO[bytes], profile: str) -> Iterator[Any]:
    """The file is finished when the block ends without an error."""
    from mcap.writer import Writer

    with tempfile.SpooledTemporaryFile(max_size=2**14) as spool:
        writer: Any = Writer(file, enable_data_crcs=True)
        # The library would keep an entry for every chunk in memory until the end.
        writer._Writer__chunk_indices = _ListOnDisk(spool)
        writer.start(profile=profile, library="raygrip")
        yield writer
        writer.finish()


class _ListOnDisk:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._count = file, 0

    def append(self, item: object) -> None:
        pickle.dump(item, self._file)
        self._count += 1

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))
