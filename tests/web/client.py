"""A page written in Python, for what needs no browser, and a relay that delays and cuts its link."""

import asyncio
import contextlib
import json
import secrets
import ssl
import threading
import time
from concurrent.futures import Future

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from raygrip.web.server.certificate import certificate_path

from .wearer import PATIENCE, until

CLOCK_AHEAD = 123_456.789
"""The page's clock is so many seconds from ours."""


def pose(x=0.0, y=1.0, z=0.0):
    return {"position": [x, y, z], "rotation": [0, 0, 0, 1]}


def controller(x=0.0, trigger=0, squeeze=0, **changes):
    buttons = [trigger, squeeze, 0, 0, 0, 0]
    hand = {
        "profiles": ["oculus-touch"],
        "aim": pose(x),
        "grip": pose(x),
        "buttons": buttons,
        "axes": [0] * 4,
    }
    return hand | changes


def page_time(ours=None):
    return ((ours or time.perf_counter()) + CLOCK_AHEAD) * 1000


def frame(right=None, **changes):
    return {
        "type": "xr",
        "time": page_time(),
        "space": "a",
        "focused": True,
        "head": pose(y=1.6),
        "right": right,
    } | changes


def trusting():
    return ssl.create_default_context(cafile=certificate_path())


class Background:
    """An event loop on a thread. One thread does all of a socket's work, as TLS can hang if two share it."""

    def __init__(self):
        started = Future()

        async def main():
            started.set_result((asyncio.get_running_loop(), ended := asyncio.Event()))
            await ended.wait()

        self._thread = threading.Thread(target=lambda: asyncio.run(main()), daemon=True)
        self._thread.start()
        self._loop, self._ended = started.result()

    def run(self, coroutine):
        """Returns its result, or None if the connection has closed."""
        with contextlib.suppress(ConnectionClosed):
            return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(PATIENCE)

    def close(self):
        self._loop.call_soon_threadsafe(self._ended.set)
        self._thread.join()


class Client(Background):
    def __init__(self, server, port=None, *, acknowledges=True, **hello):
        super().__init__()
        self.heard, self.binary, self.closed = [], [], False
        self.acknowledges = acknowledges
        self.hand = None
        """While it is set, it is sent a hundred times a second. It may be a function of the time."""
        self.run(self._connect(f"localhost:{port or server.port}", "s" * server.access.exposed))
        self.send({"type": "hello", "page": secrets.token_hex(), "build": server.files.build} | hello)
        self.answer = until(None, lambda: self.heard)[0]

    def send(self, message):
        self.run(self.socket.send(json.dumps(message)))

    def sit(self, take_over=False):
        before = len(self.said("role"))
        self.send({"type": "sit", "take_over": take_over})
        return until(None, lambda: self.said("role")[before:])[0]["acting"]

    def said(self, kind):
        return [message for message in self.heard if message["type"] == kind]

    def close(self):
        self._loop.call_soon_threadsafe(self.socket.transport.abort)
        until(None, lambda: self.closed)
        super().close()

    async def _connect(self, address, secure):
        self.socket = await connect(
            f"ws{secure}://{address}/socket",
            origin=f"http{secure}://{address}",
            ssl=trusting() if secure else None,
            proxy=None,
            max_size=None,
            open_timeout=None,
            ping_interval=None,
        )
        self._tasks = [asyncio.create_task(work) for work in (self._listen(), self._track())]

    async def _answer(self, message):
        with contextlib.suppress(ConnectionClosed):  # what came before the close is still to be read
            await self.socket.send(json.dumps(message))

    async def _listen(self):
        with contextlib.suppress(ConnectionClosed):
            async for message in self.socket:
                if isinstance(message, bytes):
                    if self.acknowledges:
                        await self._answer({"type": "ack"})
                    self.binary.append(message)
                    continue
                if (message := json.loads(message))["type"] == "ping":
                    await self._answer({"type": "pong", "ping": message["ping"], "time": page_time()})
                self.heard.append(message)
        await self.socket.wait_closed()
        self.closed = True

    async def _track(self):
        while not self.closed:
            if hand := self.hand:
                now = time.perf_counter()
                await self._answer(frame(hand(now) if callable(hand) else hand, time=page_time(now)))
            await asyncio.sleep(0.01)


class Relay(Background):
    """From a free port on loopback to the server's, as an SSH tunnel is, with a delay each way."""

    def __init__(self, target, delay=0.0):
        super().__init__()
        self.stalled = False
        """While it is true, bytes are held up, and none is lost."""
        self._target, self._delay, self._writers = target, delay, []
        self._server = self.run(asyncio.start_server(self._join, "127.0.0.1", 0))
        self.port = self._server.sockets[0].getsockname()[1]

    def cut(self):
        self.run(self._cut())

    def close(self):
        self._loop.call_soon_threadsafe(self._server.close)
        self.cut()
        super().close()

    async def _cut(self):
        for writer in self._writers:
            writer.transport.abort()

    async def _join(self, reader, writer):
        with contextlib.suppress(OSError, asyncio.CancelledError), contextlib.closing(writer):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._target)
            self._writers += [writer, far_writer]
            await asyncio.gather(self._pass(reader, far_writer), self._pass(far_reader, writer))

    async def _pass(self, reader, writer):
        queue = asyncio.Queue()

        async def read():
            with contextlib.suppress(OSError):
                while data := await reader.read(65536):
                    queue.put_nowait((time.monotonic() + self._delay, data))
            queue.put_nowait(None)

        reading = asyncio.create_task(read())
        while item := await queue.get():
            while self.stalled or time.monotonic() < item[0]:
                await asyncio.sleep(0.003)
            if not writer.is_closing():
                writer.write(item[1])
        await reading
        writer.close()
