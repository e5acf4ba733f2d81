"""Keeps an app running between the cells of IPython or Jupyter."""

from __future__ import annotations

import logging
import sys
import threading
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import asyncio

_log = logging.getLogger("raygrip")
_close_earlier: Callable[[], None] | None = None


def close_earlier(close: Callable[[], None]) -> None:
    """In a shell, close the app that ran last, as running its cell again has lost its name."""
    global _close_earlier
    if _shell() is not None:
        earlier, _close_earlier = _close_earlier, close
        if earlier is not None and earlier != close:
            earlier()


def idle_loop() -> asyncio.AbstractEventLoop | None:
    """The loop that runs between cells, if there is one. Any other running loop is refused."""
    shell = _shell()
    running: asyncio.AbstractEventLoop | None = (
        sys.modules["asyncio"]._get_running_loop() if "asyncio" in sys.modules else None
    )
    if hasattr(shell, "kernel"):
        return running
    if running is not None:
        raise RuntimeError("app.run() would hold up the running asyncio loop. Write: await app.run_async()")
    if getattr(shell, "pt_app", None) is None or not getattr(shell.parent, "interact", False):
        return None  # no prompt follows, as in `ipython script.py`
    if shell.active_eventloop is None:
        shell.enable_gui("asyncio")
    if shell.active_eventloop != "asyncio":
        return None  # the prompt turns another toolkit's loop
    loop: asyncio.AbstractEventLoop = sys.modules["IPython.core.async_helpers"].get_asyncio_loop()
    return loop


def _shell() -> Any:
    if "IPython" in sys.modules and threading.current_thread() is threading.main_thread():
        return sys.modules["IPython"].get_ipython()
    return None


class Background:
    """Runs a frame in each round of a loop, and closes the app when they end."""

    def __init__(self, close: Callable[[], None]) -> None:
        self._close = close
        self._frames: Iterator[object] | None = None

    def start(self, loop: asyncio.AbstractEventLoop, frames: Iterator[object]) -> None:
        """The first frame runs at once, so that the cell has the error if the device cannot be opened."""
        self._frames = frames
        self._step(loop, frames)

    def stop(self) -> None:
        self._frames = None

    def _step(self, loop: asyncio.AbstractEventLoop, frames: Iterator[object]) -> None:
        try:
            ended = next(frames, None) is None
        except BaseException:
            self._close()
            raise
        if ended:
            self._close()
        else:
            loop.call_soon(self._step_unattended, loop, frames)

    def _step_unattended(self, loop: asyncio.AbstractEventLoop, frames: Iterator[object]) -> None:
        try:
            if frames is self._frames:
                self._step(loop, frames)
        except (Exception, SystemExit):  # sys.exit() in a callback must not take the kernel with it
            _log.exception("raygrip: the app was closed by an error.")
