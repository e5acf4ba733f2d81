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
        with self.path.open("rb") as file:
            if file.read(len(_MAGIC)) != _MAGIC:
                what = "is not an MCAP file" if file.tell() else "is empty"
                raise RecordingError(
                    f"{self.path} {what}. Recordings are made with --record or app.record()."
                )
            records = _records(file)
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
        """Topics with their messages: an `Input`, or the fields of a marker or a value."""
        from mcap.records import Channel, Message

        topics, count, frames, decode = {}, 0, 0, input_codec().decode
        with self.path.open("rb") as file:
            try:
                for record in _records(file):
                    if isinstance(record, Channel):
                        topics[record.id] = record.topic
                    elif isinstance(record, Message):
                        if record.sequence not in (0, count % 2**32):  # other tools may write none
                            raise RecordingError("messages are missing")
                        topic, count = topics[record.channel_id], count + 1
                        if topic == format.INPUT_TOPIC:
                            yield topic, decode(json.loads(record.data))
                            frames += 1
                        elif topic == format.MARKER_TOPIC or topic.startswith(_NAMED_TOPICS):
                            yield topic, json.loads(record.data)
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
                f"{self.path} {fault}. Its first {frames} frames were read.", RecordingWarning, stacklevel=3
            )

    def inputs(self) -> Iterator[Input]:
        return (message for topic, message in self if topic == format.INPUT_TOPIC)


def _records(file: BinaryIO) -> Iterator[Any]:
    from mcap.stream_reader import StreamReader

    file.seek(0)
    return iter(StreamReader(file, validate_crcs=True, record_size_limit=_LARGEST_RECORD).records)
