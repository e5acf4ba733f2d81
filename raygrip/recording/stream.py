"""Reads a recording's messages one at a time, as far as the file goes."""

from __future__ import annotations

import json
import warnings
from collections.abc import Iterator
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

from raygrip.xr import Input

from . import format
from .codec import input_codec
from .format import RecordingError, RecordingWarning

_MAGIC = b"\x89MCAP0\r\n"
_LARGEST_RECORD = 2**28
_JSON_TOPICS = format.MARKER_TOPIC, format.ORIGIN_TOPIC, format.DROP_TOPIC
_NAMED_TOPICS = format.LOG_TOPIC, format.CHANNEL_TOPIC


class Stream:
    """Making one checks that the file is a recording. Each loop over it reads the file again."""

    def __init__(self, path: str | PathLike[str]) -> None:
        from mcap.records import Header, Metadata

        self.path = Path(path)
        self.complete = True
        """False once a loop has found that the file ends early."""
        if not self.path.is_file():
            raise FileNotFoundError(f"There is no recording {self.path.resolve()}.")
        self._absolute = self.path.resolve()  # images are read later, perhaps from another working folder
        self._latest: tuple[int, list[Any]] = -1, []
        with self.path.open("rb") as file:
            if file.read(len(_MAGIC)) != _MAGIC:
                what = "is not an MCAP file" if file.tell() else "is empty"
                raise RecordingError(
                    f"{self.path} {what}. Recordings are made with --record or app.record()."
                )
            records = _outer_records(file, 0)
            try:
                header = next(records)
                foreign = not isinstance(header, Header) or header.profile != format.PROFILE
                about = None if foreign else next(records)
            except Exception:
                raise RecordingError(
                    f"{self.path} ends before its first frame, so it holds nothing."
                ) from None
        if not isinstance(about, Metadata) or not about.metadata.get("version", "").isdecimal():
            raise RecordingError(
                f"{self.path} is an MCAP file, but not one of raygrip's. Open it with its own tool."
            )
        if (version := int(about.metadata["version"])) > format.VERSION:
            raise RecordingError(
                f"{self.path} has format version {version}, and this raygrip reads up to {format.VERSION}. "
                "Upgrade raygrip."
            )
        self.about: dict[str, str] = about.metadata
        try:
            self.started = datetime.fromisoformat(self.about["started"])
        except (KeyError, ValueError):
            raise RecordingError(f"{self.path} is damaged at its start, and cannot be read.") from None

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        """Topics with their messages: an `Input`, or the fields of anything else.

        Those of a binary message include its `data`, and the `place` at which `data_at` finds that again.
        """
        return ((topic, message) for _, topic, message in self.records() if topic)

    def records(self) -> Iterator[tuple[Any, str, Any]]:
        """Every sound record of MCAP, with its topic and message where it is a message that we know."""
        from mcap.records import Channel, Message

        topics, count, frames, decode = {}, 0, 0, input_codec().decode
        with self._absolute.open("rb") as file:
            try:
                for place, record in _records(file):
                    topic, message = "", None
                    if isinstance(record, Channel):
                        topics[record.id] = record.topic
                    elif isinstance(record, Message):
                        if record.sequence not in (0, count % 2**32):  # other tools may write none
                            raise RecordingError("messages are missing")
                        topic, count = topics[record.channel_id], count + 1
                        if topic == format.INPUT_TOPIC:
                            message = decode(json.loads(record.data))
                            frames += 1
                        elif topic in _JSON_TOPICS or topic.startswith(_NAMED_TOPICS):
                            message = json.loads(record.data)
                        elif topic.startswith(format.BINARY_TOPICS):
                            line, _, data = record.data.partition(b"\n")
                            message = {**json.loads(line), "data": data, "place": place}
                    yield record, "" if message is None else topic, message
            except OSError:
                raise
            except Exception:  # a cut or damaged file makes the libraries raise all sorts
                damaged = file.read(1) != b""
            else:
                return
        if self.complete:
            self.complete = False
            fault = "is damaged" if damaged else "was cut short"
            warnings.warn(
                f"{self.path} {fault}. Its first {frames} frames were read.", RecordingWarning, stacklevel=4
            )

    def inputs(self) -> Iterator[Input]:
        return (message for topic, message in self if topic == format.INPUT_TOPIC)

    def data_at(self, offset: int, index: int) -> bytes:
        """The bytes of a binary message. Its chunk is kept, as the next one is mostly in there too."""
        latest = self._latest
        if latest[0] != offset:
            if Stream(self._absolute).about != self.about:
                raise RecordingError(f"{self.path} was replaced since it was opened. Open it again.")
            with self._absolute.open("rb") as file:
                self._latest = latest = offset, _unpack(next(_outer_records(file, offset)))
        return bytes(latest[1][index].data.partition(b"\n")[2])


def _records(file: BinaryIO) -> Iterator[tuple[tuple[int, int], Any]]:
    """Each with its place: the offset of its chunk, and its index in there."""
    offset = 0
    for outer in _outer_records(file, 0):
        for index, record in enumerate(_unpack(outer)):
            yield (offset, index), record
        offset = file.tell()


def _outer_records(file: BinaryIO, offset: int) -> Iterator[Any]:
    from mcap.stream_reader import StreamReader

    file.seek(offset)
    reader = StreamReader(
        file, skip_magic=offset > 0, emit_chunks=True, validate_crcs=True, record_size_limit=_LARGEST_RECORD
    )
    return iter(reader.records)


def _unpack(record: Any) -> list[Any]:
    from mcap.records import Chunk
    from mcap.stream_reader import breakup_chunk

    return breakup_chunk(record, validate_crc=True) if isinstance(record, Chunk) else [record]
