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
from typing import Any, BinaryIO, TypeAlias

from raygrip.xr import Input

from . import format
from .codec import input_codec
from .container import mcap_writer

FLUSH_SECONDS = 0.4
BACKLOG = 8192
"""Messages that may wait for a slow disk."""
BACKLOG_BYTES = 2**26
"""What the images and large arrays among them may take."""
PATIENCE = 5.0
"""Seconds to wait for room in the backlog, or for any progress at the end, before giving up."""

_Item: TypeAlias = tuple[str, int, Input | dict[str, Any], bytes | None]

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
        self._queue: queue.Queue[_Item | None] = queue.Queue(BACKLOG)
        self._bytes, self._room = 0, threading.Condition()
        self._thread = threading.Thread(
            target=self._run, args=(file, title), name="raygrip-recorder", daemon=True
        )
        self._thread.start()

    def put(
        self, topic: str, time_ns: int, message: Input | dict[str, Any], data: bytes | None = None
    ) -> None:
        if data is not None:
            with self._room:
                if not self._room.wait_for(lambda: self._bytes < BACKLOG_BYTES or self.error, PATIENCE):
                    self.fail(TimeoutError("the disk does not answer"))
                self._bytes += len(data)
        self._put((topic, time_ns, message, data))

    def close(self) -> None:
        self._put(None)
        waiting = None
        while self.error is None and self._thread.is_alive():
            if waiting == (waiting := self._queue.qsize()):
                self.fail(TimeoutError("the disk does not answer"))
            else:
                self._thread.join(PATIENCE)

    def _put(self, item: _Item | None) -> None:
        if self.error is None:
            try:
                self._queue.put(item, timeout=PATIENCE)
            except queue.Full:
                self.fail(TimeoutError("the disk does not answer"))

    def fail(self, error: Exception) -> None:
        if self.error is None:
            self.error = error
            _log.error(
                "raygrip: recording to %s stopped: %s. The app goes on, and what was written can be read.",
                self._path,
                getattr(error, "strerror", None) or error,
            )

    def _run(self, file: BinaryIO, title: str) -> None:
        try:
            with mcap_writer(file, format.PROFILE) as mcap:
                self._write(_File(mcap, title, self.schemas))
            file.close()
        except Exception as error:
            self.fail(error)
            with contextlib.suppress(OSError):
                file.close()
            with contextlib.suppress(queue.Empty):
                while True:  # which also frees a frame that waits for room
                    self._queue.get_nowait()
        with self._room:
            self._room.notify_all()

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
            if data := item[3]:
                with self._room:
                    self._bytes -= len(data)
                    self._room.notify_all()


class _File:
    def __init__(self, mcap: Any, title: str, schemas: dict[str, dict[str, Any]]) -> None:
        self._mcap = mcap
        self._codec, self._schemas = input_codec(), schemas
        self._channels: dict[str, int] = {}
        self._started_ns = time.time_ns()
        self._first_ns: int | None = None
        self._count = 0
        started = datetime.fromtimestamp(self._started_ns / 1e9, UTC).isoformat()
        title = title.encode(errors="replace").decode()
        self._mcap.add_metadata(
            format.PROFILE, {"version": str(format.VERSION), "title": title, "started": started}
        )

    def add(self, topic: str, time_ns: int, message: Any, data: bytes | None = None) -> None:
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
            data=text.encode() if data is None else b"\n".join((text.encode(), data)),
            sequence=self._count % 2**32,
        )
        self._count += 1

    def flush(self) -> None:
        self._mcap.flush()

    def _register(self, topic: str) -> int:
        if topic.startswith(format.BINARY_TOPICS):
            return int(self._mcap.register_channel(topic, format.BINARY_ENCODING, 0))
        name, schema = (
            ("Input", self._codec.schema) if topic == format.INPUT_TOPIC else format.schema_of(topic)
        )
        if topic in self._schemas:
            name, schema = topic[1:].replace("/", ".", 1), format.channel_schema(self._schemas[topic])
        number = self._mcap.register_schema(f"raygrip.{name}", "jsonschema", json.dumps(schema).encode())
        return int(self._mcap.register_channel(topic, "json", number))


def _plain(value: Any) -> Any:
    """A numpy scalar that found its way into an input."""
    return value.item()
