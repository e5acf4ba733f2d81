"""Holds Ctrl-C back while raygrip's own code runs, so that it never leaves a world half changed.

Only Python's default handler is stood in for. A program's own handler is left alone.
"""

from __future__ import annotations

import _thread
import ctypes
import signal
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType

PATIENCE_SECONDS = 1.0
"""If no safe point comes within this time, it is raised in the first code that is not ours."""
_RETRY_SECONDS = 0.02
_LAUNCHERS = ("raygrip.cli", "raygrip.pytest_plugin")

_guarded: set[int] = set()
_held: object | None = None
_reminding = False


def guard(owner: object) -> None:
    """Call it in each frame, as a notebook puts the default handler back for each cell."""
    if _on_main_thread():
        _guarded.add(id(owner))
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            _install(_handle)


def release(owner: object) -> None:
    _guarded.discard(id(owner))
    if not _guarded and _on_main_thread() and signal.getsignal(signal.SIGINT) is _handle:
        _install(signal.default_int_handler)


def deliver() -> None:
    """This is a safe point: raise the interrupt that was held back, if there is one."""
    global _held
    if _held is not None and _on_main_thread():
        _held = None
        raise KeyboardInterrupt


def _handle(_: int, frame: FrameType | None) -> None:
    global _held, _reminding
    reminded, _reminding = _reminding, False
    if reminded:
        if _held is not None and _is_ours(frame):
            _thread.start_new_thread(_remind, (_held, _RETRY_SECONDS))
        else:
            deliver()
        return
    while frame is not None and not _is_ours(frame):
        frame = frame.f_back
    if _held is not None or frame is None or not _guarded:
        _held = None
        raise KeyboardInterrupt
    _held = object()
    _thread.start_new_thread(_remind, (_held, PATIENCE_SECONDS))  # a `Thread` would take locks


def _remind(held: object, seconds: float) -> None:
    global _reminding
    time.sleep(seconds)
    if _held is held:
        _reminding = True
        if sys.platform == "win32":
            signal.raise_signal(signal.SIGINT)
        else:
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)  # which ends a sleep


def _install(handler: Callable[[int, FrameType | None], object]) -> None:
    """Python would also replace a handler that a native library, such as ROS 2's, has put before its own."""
    if sys.platform == "win32":
        get = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int)(("PyOS_getsig", ctypes.pythonapi))
        put = ctypes.PYFUNCTYPE(None, ctypes.c_int, ctypes.c_void_p)(("PyOS_setsig", ctypes.pythonapi))
        native = get(signal.SIGINT)
        signal.signal(signal.SIGINT, handler)
        put(signal.SIGINT, native)
    else:
        sigaction, native = ctypes.CDLL(None).sigaction, ctypes.create_string_buffer(512)
        sigaction(int(signal.SIGINT), None, native)
        signal.signal(signal.SIGINT, handler)
        sigaction(int(signal.SIGINT), native, None)


def _is_ours(frame: FrameType | None) -> bool:
    module = "" if frame is None else str(frame.f_globals.get("__name__"))
    return module.startswith("raygrip.") and not module.startswith(_LAUNCHERS)


def _on_main_thread() -> bool:
    return threading.get_ident() == threading.main_thread().ident
