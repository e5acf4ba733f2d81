"""The server, on a thread and loop of its own, so that neither frames nor a notebook hold it up."""

from __future__ import annotations

import asyncio
import contextlib
import errno
import functools
import json
import logging
import socket
import threading
from concurrent.futures import Future
from http import HTTPStatus

from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from raygrip.xr import DeviceError

from .access import FRAMED_PATH, Admission, is_loopback, names_to_open
from .files import PageFiles
from .limits import LimitedConnection, LimitedListener
from .messages import MOST_BYTES, Ack, BadMessageError, Hello, Pong, Sit, Stand, Trouble, decode
from .seat import InputSink, Seat
from .visitor import Visitor

MOST_PAGES = 8
MOST_WARNINGS = 8
"""Of those that pages cause, so that none can fill the log."""
HELLO_SECONDS = 10.0
POLICY = "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'"

_log = logging.getLogger("raygrip")
_library_log = logging.Logger("raygrip.web", logging.CRITICAL)
"""Outside the tree of loggers, as websockets notes every request, and every stray client with a traceback."""


class WebServer:
    def __init__(self, host: str, port: int, sink: InputSink) -> None:
        self.access = Admission(host, exposed=not is_loopback(host))
        self.seat = Seat(sink)
        self.visitors: tuple[Visitor, ...] = ()
        """The pages that were let in. It is replaced whole, so any thread may read it."""
        self.files = PageFiles()
        self._tls = None
        if self.access.exposed:
            from .certificate import tls_context

            self._tls = tls_context()
        self._socket = LimitedListener(_bind(host, port))
        self.port: int = self._socket.getsockname()[1]
        self.addresses = [f"{self.access.scheme}://{name}:{self.port}" for name in names_to_open(host)]
        self._sockets: set[ServerConnection] = set()
        self._warnings: set[str] = set()
        self._closing: Future[None] = Future()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._serve()), name="raygrip web", daemon=True
        )
        self._thread.start()

    def close(self) -> None:
        if not self._closing.done():
            self._closing.set_result(None)
        self._thread.join()

    async def _serve(self) -> None:
        server = await serve(
            self._converse,
            sock=self._socket,
            ssl=self._tls,
            create_connection=functools.partial(LimitedConnection, self._sockets),  # type: ignore[arg-type]
            process_request=self._answer,
            compression=None,
            max_size=MOST_BYTES,
            ping_timeout=60,  # its pings wait behind an upload, and input has a far shorter limit of its own
            close_timeout=1,
            server_header=None,
            logger=_library_log,
        )
        await asyncio.wrap_future(self._closing)
        server.close()
        for each in self._sockets:  # a polite close would wait for pages that do not answer
            each.transport.abort()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(server.wait_closed(), 0.2)

    def _answer(self, connection: ServerConnection, request: Request) -> Response | None:
        """None lets the request go on to become a socket."""
        host, origin = (",".join(request.headers.get_all(name)) for name in ("Host", "Origin"))
        if not self.access.knows(host):
            return connection.respond(HTTPStatus.FORBIDDEN, "Open the address that raygrip printed.\n")
        if request.path == "/socket":
            if self.access.is_own_page(host, origin):
                return None
            return connection.respond(HTTPStatus.FORBIDDEN, "Only raygrip's own page may connect.\n")
        if not (found := self.files.get(request.path)):
            return connection.respond(HTTPStatus.NOT_FOUND, "There is no such file.\n")
        response = connection.respond(HTTPStatus.OK, found[1])
        del response.headers["Content-Type"]
        response.headers["Content-Type"] = f"{found[0]}; charset=utf-8"
        framing = "" if request.path == FRAMED_PATH else "; frame-ancestors 'none'"
        response.headers["Content-Security-Policy"] = POLICY + framing
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Cache-Control"] = "no-store"
        return response

    async def _converse(self, connection: ServerConnection) -> None:
        try:
            hello = decode(await asyncio.wait_for(connection.recv(), HELLO_SECONDS))
            if not isinstance(hello, Hello):
                raise BadMessageError("A page begins with a hello")
            if why := self._refusal(hello):
                await connection.send(
                    json.dumps({"type": "refused", "why": why, "tries": self.access.tries_left})
                )
            else:
                await self._host(connection, Visitor(connection, hello.page))
        except BadMessageError as error:
            reason = ascii(str(error))[1:-1][:120]  # it may quote the sender
            self._warn(f"a page was disconnected for a bad message. {reason}")
            await connection.close(CloseCode.POLICY_VIOLATION, reason)
        except (ConnectionClosed, TimeoutError):
            pass

    def _refusal(self, hello: Hello) -> str | None:
        if hello.build != self.files.build:
            return "build"
        had_tries = self.access.tries_left
        if not self.access.admits(hello.code, hello.token):
            if had_tries and not self.access.tries_left:
                _log.warning("raygrip: too many wrong codes were tried. No page can pair until a restart.")
            return "code"
        return "full" if sum(each.page != hello.page for each in self.visitors) >= MOST_PAGES else None

    async def _host(self, connection: ServerConnection, visitor: Visitor) -> None:
        for earlier in self.visitors:
            if earlier.page == visitor.page:  # it has given up a connection that still seems alive here
                self._see_off(earlier)
                earlier.drop()
        visitor.tell("welcome", token=self.access.token)
        self.visitors += (visitor,)
        tasks = [asyncio.create_task(work) for work in (visitor.keep_writing(), visitor.keep_pinging())]
        try:
            async for text in connection:
                if visitor not in self.visitors:
                    break
                self._handle(visitor, text)
        finally:
            self._see_off(visitor)
            for task in tasks:
                task.cancel()

    def _handle(self, visitor: Visitor, text: str | bytes) -> None:
        message = decode(text)
        if not isinstance(message, Ack):  # of which there cannot be more than we have asked for
            visitor.count_message()
        match message:
            case Hello():
                raise BadMessageError("A second hello")
            case Pong():
                visitor.note_pong(message)
            case Ack():
                visitor.acknowledge()
            case Sit():
                self.seat.ask(visitor, message.take_over)
            case Stand():
                self.seat.leave(visitor)
            case Trouble():
                self._warn(f"a page reports: {ascii(message.text)[1:-1]}")
            case _:
                self.seat.act(visitor, message)

    def _warn(self, text: str) -> None:
        if text not in self._warnings and len(self._warnings) < MOST_WARNINGS:
            self._warnings.add(text)
            _log.warning("raygrip: %s", text)

    def _see_off(self, visitor: Visitor) -> None:
        self.seat.leave(visitor)
        self.visitors = tuple(each for each in self.visitors if each is not visitor)


def _bind(host: str, port: int) -> socket.socket:
    try:
        if ":" in host:
            return socket.create_server((host, port), family=socket.AF_INET6, dualstack_ipv6=host == "::")
        return socket.create_server((host, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            cause = "it is in use. Close the other app, or choose another with --port or web_port"
        elif error.errno == errno.EACCES:
            cause = "it is reserved. Choose another with --port or web_port"
        else:
            cause = "that is no address of this machine. Give 0.0.0.0 as --host or web_host to use them all"
        raise DeviceError(f"The page cannot be served on port {port} of {host}, as {cause}.") from None
