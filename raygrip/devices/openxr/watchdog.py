"""The last resort, for a runtime that hangs in a call that has to be made on the app's own thread.

Python cannot raise into a native call. So where the user is waiting for an end, the process is ended.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import signal
import socket
import sys
import threading
import time
import traceback
from collections.abc import Iterator

from .api import calls_in_progress

HANG_SECONDS = 3.0
_LOOK_SECONDS = 0.25


class Watchdog:
    """It watches the thread that makes it, and acts only after Ctrl-C or during `closing`."""

    def __init__(self) -> None:
        self._watched = threading.get_ident()
        self._closing = False
        self._cause: BaseException | None = None
        self._signals, self._wakeup = socket.socketpair()
        self._signals.settimeout(_LOOK_SECONDS)
        self._wakeup.setblocking(False)
        self._gets_signals = False
        with contextlib.suppress(ValueError):  # only the main thread gets signals
            taken = signal.set_wakeup_fd(self._wakeup.fileno(), warn_on_full_buffer=False)
            self._gets_signals = taken == -1
            if not self._gets_signals:
                signal.set_wakeup_fd(taken)  # an event loop needs it
        threading.Thread(target=self._watch, name="raygrip watchdog", daemon=True).start()

    @contextlib.contextmanager
    def closing(self) -> Iterator[None]:
        self._closing, self._cause = True, sys.exception()
        try:
            yield
        finally:
            self._closing, self._cause = False, None

    def close(self) -> None:
        # On another thread the socket has to stay, or a signal would be written to whatever gets its number.
        with contextlib.suppress(ValueError):
            if self._gets_signals and (other := signal.set_wakeup_fd(-1)) != self._wakeup.fileno():
                signal.set_wakeup_fd(other)
            self._wakeup.close()

    def _watch(self) -> None:
        interrupted = None
        with self._signals, contextlib.suppress(ConnectionError):
            while True:
                received = b""
                with contextlib.suppress(TimeoutError):
                    if not (received := self._signals.recv(64)):
                        return
                call = calls_in_progress.get(self._watched)
                if signal.SIGINT in received:
                    interrupted = call
                awaited = self._closing or call is interrupted
                if call and awaited and time.monotonic() - call.since > HANG_SECONDS:
                    self._give_up(call.function, call is interrupted)

    def _give_up(self, function: str, interrupted: bool) -> None:
        interrupted |= isinstance(self._cause, KeyboardInterrupt)
        try:
            if isinstance(self._cause, Exception):
                traceback.print_exception(self._cause)
            print(f"raygrip: the OpenXR runtime hangs in {function}. Restart it.", file=sys.stderr)
            sys.stdout.flush()
            sys.stderr.flush()
        finally:
            os._exit(130 if interrupted else 1)


def bound_exit() -> None:
    """A runtime that was left hanging may hang again as its library is unloaded."""
    if sys.platform != "win32":
        atexit.register(signal.alarm, 10)
