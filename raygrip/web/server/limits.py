"""Limits that hold before a page has paired, so that a stranger cannot use up the app's files or time."""

from __future__ import annotations

import asyncio
import socket
import time
from typing import Any

from websockets.asyncio.server import ServerConnection
from websockets.frames import Frame, Opcode
from websockets.protocol import Event

MESSAGES_A_SECOND, BURST = 1000, 3000
MOST_CONNECTIONS = 128
"""A process on macOS may have 256 files open. One address may have half of these connections."""


class Allowance:
    """A token bucket."""

    def __init__(self) -> None:
        self._left, self._counted_at = float(BURST), time.perf_counter()

    def spend(self) -> bool:
        now = time.perf_counter()
        self._left = min(BURST, self._left + (now - self._counted_at) * MESSAGES_A_SECOND) - 1
        self._counted_at = now
        return self._left >= 0


class LimitedListener(socket.socket):
    """It counts connections here, as asyncio reports none until its TLS handshake is over."""

    def __init__(self, listening: socket.socket) -> None:
        super().__init__(fileno=listening.detach())
        self._peers: dict[socket.socket, str] = {}

    def accept(self) -> tuple[socket.socket, Any]:
        connection, address = super().accept()
        peers = self._peers = {each: peer for each, peer in self._peers.items() if each.fileno() != -1}
        if len(peers) >= MOST_CONNECTIONS or [*peers.values()].count(address[0]) >= MOST_CONNECTIONS // 2:
            connection.close()
            raise ConnectionAbortedError  # which asyncio passes over
        peers[connection] = address[0]
        return connection, address


class LimitedConnection(ServerConnection):
    """Pings, pongs and fragments never arrive as messages, and so they are counted here."""

    def __init__(self, others: set[ServerConnection], *given: Any, **named: Any) -> None:
        """It is among the others for as long as it is open, whether it has made a request or not."""
        super().__init__(*given, **named)
        self._others, self._allowance = others, Allowance()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._others.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._others.discard(self)
        super().connection_lost(exc)

    def process_event(self, event: Event) -> None:
        if isinstance(event, Frame) and event.opcode is not Opcode.TEXT and not self._allowance.spend():
            self.transport.abort()
        else:
            super().process_event(event)
