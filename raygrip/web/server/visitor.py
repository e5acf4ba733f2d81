"""One page's connection: what goes out to it, and the limits on what comes in."""

from __future__ import annotations

import asyncio
import contextlib
import json
import threading
import time
from collections import deque

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from .clock import PageClock
from .limits import MESSAGES_A_SECOND, Allowance
from .messages import BadMessageError, Pong

MOST_UNACKNOWLEDGED = 32
"""Enough for every frame to be sent over a round trip of a third of a second."""
MOST_UNACKNOWLEDGED_BYTES = 1_000_000
MOST_WAITING = 1024
"""A page that leaves so many messages unread is dropped."""
PING_SECONDS = 0.25
HUNG_SECONDS = 1.0
"""After so long without a frame, pings say so, and the page stops showing a scene that is frozen."""


class Visitor:
    """Any thread may use `has_room`, `send` and `tell`, none of which waits. The rest is the server's."""

    def __init__(self, socket: ServerConnection, page: str) -> None:
        self.page, self.clock = page, PageClock()
        self.last_frame = time.perf_counter()
        self._socket, self._loop = socket, asyncio.get_running_loop()
        self._waiting: asyncio.Queue[str | bytes] = asyncio.Queue()
        self._lock = threading.Lock()
        self._unacknowledged: deque[int] = deque()
        self._written = 0
        self._pings: dict[int, float] = {}
        self._allowance = Allowance()

    @property
    def has_room(self) -> bool:
        """Whether it keeps up, so that another binary message may be sent."""
        with self._lock:
            sizes = self._unacknowledged
            return len(sizes) < MOST_UNACKNOWLEDGED and sum(sizes) < MOST_UNACKNOWLEDGED_BYTES

    @property
    def has_room_for_sound(self) -> bool:
        """It has more, so that it goes on while an upload takes all of the rest."""
        return len(self._unacknowledged) < 2 * MOST_UNACKNOWLEDGED

    def send(self, message: bytes) -> None:
        with self._lock:
            self._unacknowledged.append(len(message))
        self._post(message)

    def tell(self, kind: str, **fields: object) -> None:
        self._post(json.dumps({"type": kind, **fields}))

    def drop(self) -> None:
        self._socket.transport.abort()

    def count_message(self) -> None:
        if not self._allowance.spend():
            raise BadMessageError(f"More than {MESSAGES_A_SECOND} messages a second")

    def acknowledge(self) -> None:
        if not self._written:
            raise BadMessageError("An acknowledgement of nothing")
        self._written -= 1
        with self._lock:
            self._unacknowledged.popleft()

    def note_pong(self, pong: Pong) -> None:
        if (asked := self._pings.pop(pong.ping, None)) is not None:
            self.clock.note(asked, pong.time, time.perf_counter())

    async def keep_writing(self) -> None:
        with contextlib.suppress(ConnectionClosed):
            while True:
                message = await self._waiting.get()
                self._written += isinstance(message, bytes)
                await self._socket.send(message)

    async def keep_pinging(self) -> None:
        number = 0
        while True:
            number += 1
            self._pings[number] = time.perf_counter()
            self._pings.pop(number - 64, None)
            self.tell("ping", ping=number, hung=self._pings[number] - self.last_frame > HUNG_SECONDS)
            await asyncio.sleep(PING_SECONDS)

    def _post(self, message: str | bytes) -> None:
        with contextlib.suppress(RuntimeError):  # the server has closed
            self._loop.call_soon_threadsafe(self._enqueue, message)

    def _enqueue(self, message: str | bytes) -> None:
        if self._waiting.qsize() < MOST_WAITING:
            self._waiting.put_nowait(message)
        else:
            self.drop()
