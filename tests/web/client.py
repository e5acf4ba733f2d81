"""A page written in Python, for what needs no browser, and a relay that delays and cuts its link."""

import asyncio
import contextlib
import json
import secrets
import ssl
import threading
import time

from websockets.exceptions import ConcurrencyError, ConnectionClosed
from websockets.sync.client import connect

from raygrip.web.server.certificate import certificate_path

from .wearer import until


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


def page_time():
    """Its clock is far from ours."""
    return time.perf_counter() * 1000 + 123_456_789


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
    context = ssl.create_default_context(cafile=certificate_path())
    # This client reads and writes on two threads, which can hang as TLS 1.3's session tickets arrive.
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    return context


class Client:
    def __init__(self, server, port=None, *, acknowledges=True, **hello):
        address, secure = f"localhost:{port or server.port}", server.access.exposed
        self._stack = contextlib.ExitStack()
        self.socket = self._stack.enter_context(
            connect(
                f"ws{'s' * secure}://{address}/socket",
                origin=f"http{'s' * secure}://{address}",
                ssl=trusting() if secure else None,
                proxy=None,
                max_size=None,
                close_timeout=0,
            )
        )
        self.heard, self.binary, self.closed = [], [], False
        self.acknowledges = acknowledges
        self.hand = None
        """While it is set, it is sent a hundred times a second."""
        self.send({"type": "hello", "page": secrets.token_hex(), "build": server.files.build} | hello)
        for work in (self._listen, self._track):
            threading.Thread(target=work, daemon=True).start()
        self.answer = until(None, lambda: self.heard)[0]

    def send(self, message):
        self.socket.send(json.dumps(message))

    def sit(self, take_over=False):
        before = len(self.said("role"))
        self.send({"type": "sit", "take_over": take_over})
        return until(None, lambda: self.said("role")[before:])[0]["acting"]

    def said(self, kind):
        return [message for message in self.heard if message["type"] == kind]

    def close(self):
        self._stack.close()

    def _listen(self):
        with contextlib.suppress(ConnectionClosed):
            for message in self.socket:
                if isinstance(message, bytes):
                    self.binary.append(message)
                    if self.acknowledges:
                        self.send({"type": "ack"})
                    continue
                if (message := json.loads(message))["type"] == "ping":
                    with contextlib.suppress(ConcurrencyError):  # while a test sends a message in fragments
                        self.send({"type": "pong", "ping": message["ping"], "time": page_time()})
                self.heard.append(message)
        self.closed = True

    def _track(self):
        with contextlib.suppress(ConnectionClosed):
            while not self.closed:
                if hand := self.hand:
                    self.send(frame(hand() if callable(hand) else hand))
                time.sleep(0.01)


class Relay:
    """From a free port on loopback to the server's, as an SSH tunnel is, with a delay each way."""

    def __init__(self, target, delay=0.0):
        self.stalled = False
        """While it is true, bytes are held up, and none is lost."""
        self._target, self._delay, self._writers = target, delay, []
        self._ended = False
        self.port = None
        self._thread = threading.Thread(target=lambda: asyncio.run(self._run()), daemon=True)
        self._thread.start()
        until(None, lambda: self.port)

    def cut(self):
        for writer in self._writers:
            self._loop.call_soon_threadsafe(writer.transport.abort)

    def close(self):
        self.cut()
        self._ended = True
        self._thread.join()

    async def _run(self):
        self._loop = asyncio.get_running_loop()
        server = await asyncio.start_server(self._join, "127.0.0.1", 0)
        self.port = server.sockets[0].getsockname()[1]
        while not self._ended:
            await asyncio.sleep(0.02)
        server.close()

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
