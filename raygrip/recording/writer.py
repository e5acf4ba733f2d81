"""The thread that encodes, compresses and writes, so that frames do none of it."""

from __future__ import annotations

import contextlib
import json
import logging
import queue
import threading
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO

from raygrip.xr import Input

from . import format
from .codec import input_codec

FLUSH_SECONDS = 0.4
BACKLOG = 8192
"""Messages that may wait for a slow disk."""
PATIENCE = 5.0
"""Seconds to wait for room in the backlog, or for any progress at the end, before giving up."""

_log = logging.getLogger("raygrip")


class Writer:
    def __init__(self, path: Path, overwrite: bool, title: str) -> None:
        try:
            file = path.open("wb" if overwrite else "xb")
        except FileExistsError:
            raise FileExistsError(f"{path} exists. Choose another name, or ask to overwrite it.") from None
        except FileNotFoundError:
            raise FileNotFoundError(f"{path} cannot be made, as there is no folder {path.parent}.") from None
        self.error: Exception | None = None
        self.schemas: dict[str, dict[str, Any]] = {}
        """That of the values of each channel, by topic."""
        self._path = path
        self._queue: queue.Queue[tuple[str, int, Any] | None] = queue.Queue(BACKLOG)
        self._thread = threading.Thread(
            target=self._run, args=(file, title), name="raygrip-recorder", daemon=True
        )
        self._thread.start()

    def put(self, topic: str, time_ns: int, message: Input | dict[str, Any]) -> None:
        self._put((topic, time_ns, message))

    def close(self) -> None:
        self._put(None)
        waiting = None
        while self.error is None and self._thread.is_alive():
            if waiting == (waiting := self._queue.qsize()):
                self._fail(TimeoutError("the disk does not answer"))
            else:
                self._thread.join(PATIENCE)

    def _put(self, item: tuple[str, int, Any] | None) -> None:
        if self.error is None:
            try:
                self._queue.put(item, timeout=PATIENCE)
            except queue.Full:
                self._fail(TimeoutError("the disk does not answer"))

    def _fail(self, error: Exception) -> None:
        if self.error is None:
            self.error = error
            _log.error(
                "raygrip: recording to %s stopped: %s. The app goes on, and what was written can be read.",
                self._path,
                getattr(error, "strerror", None) or error,
            )

    def _run(self, file: BinaryIO, title: str) -> None:
        try:
            self._write(_File(file, title, self.schemas))
            file.close()
        except Exception as error:
            self._fail(error)
            with contextlib.suppress(OSError):
                file.close()
            with contextlib.suppress(queue.Empty):
                while True:  # which also frees a frame that waits for room
                    self._queue.get_nowait()

    def _write(self, file: _File) -> None:
        due = 0.0
        while self.error is None:
            if time.monotonic() >= due:
                file.flush()
                due = time.monotonic() + FLUSH_SECONDS
            try:
                item = self._queue.get(timeout=max(0.0, due - time.monotonic()))
            except queue.Empty:
                continue
            if item is None:
                break
            file.add(*item)
        file.finish()


class _File:
    def __init__(self, file: BinaryIO, title: str, schemas: dict[str, dict[str, Any]]) -> None:
        from mcap.writer import IndexType
        from mcap.writer import Writer as McapWriter

        # Without an index of messages, which would grow in memory.
        self._mcap: Any = McapWriter(file, index_types=IndexType.METADATA, enable_data_crcs=True)
        self._codec, self._schemas = input_codec(), schemas
        self._channels: dict[str, int] = {}
        self._started_ns = time.time_ns()
        self._first_ns: int | None = None
        self._count = 0
        self._mcap.start(profile=format.PROFILE, library="raygrip")
        started = datetime.fromtimestamp(self._started_ns / 1e9, UTC).isoformat()
        title = title.encode(errors="replace").decode()
        self._mcap.add_metadata(
            format.PROFILE, {"version": str(format.VERSION), "title": title, "started": started}
        )

    def add(self, topic: str, time_ns: int, message: Any) -> None:
        if topic not in self._channels:
            self._channels[topic] = self._register(topic)
        if isinstance(message, Input):
            assert self._codec.encode
            message = self._codec.encode(message)
        try:
            text = json.dumps(message, separators=(",", ":"), allow_nan=False, default=_plain)
        except ValueError:
            text = json.dumps(format.spell_out(message), separators=(",", ":"), default=_plain)
        if self._first_ns is None:
            self._first_ns = time_ns
        stamp = max(0, self._started_ns + time_ns - self._first_ns)
        self._mcap.add_message(
            self._channels[topic],
            log_time=stamp,
            publish_time=stamp,
            data=text.encode(),
            sequence=self._count % 2**32,
        )
        self._count += 1

    def flush(self) -> None:
        self._mcap.flush()
        # The library keeps an entry for every chunk, even for an index that it will not write.
        getattr(self._mcap, "_Writer__chunk_indices", []).clear()

    def finish(self) -> None:
        self._mcap.finish()

    def _register(self, topic: str) -> int:
        schemas = {
            format.INPUT_TOPIC: ("Input", self._codec.schema),
            format.MARKER_TOPIC: ("Marker", format.MARKER_SCHEMA),
        }
        name, schema = schemas.get(topic, ("Log", format.LOG_SCHEMA))
        if topic in self._schemas:
            name, schema = topic[1:].replace("/", ".", 1), format.channel_schema(self._schemas[topic])
        number = self._mcap.register_schema(f"raygrip.{name}", "jsonschema", json.dumps(schema).encode())
        return int(self._mcap.register_channel(topic, "json", number))


def _plain(value: Any) -> Any:
    """A numpy scalar that found its way into an input."""
    return value.item()
