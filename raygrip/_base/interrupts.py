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
from _signal import getsignal  # type: ignore[import-not-found]  # the public one raises and catches inside
from collections.abc import Callable
from types import FrameType

PATIENCE_SECONDS = 1.0
"""If no safe point comes within this time, it is raised in the first callback or wait."""
_LOOK_SECONDS = 0.005
_LIBRARIES = frozenset((*sys.stdlib_module_names, "numpy", "numba", "llvmlite", "OpenGL", "glfw", "xr"))
_LAUNCHERS = ("raygrip.cli", "raygrip.pytest_plugin")

_guarded: set[int] = set()
_held: float | None = None
"""When the patience for the interrupt that is held back runs out."""
_reminding = False


def guard(owner: object) -> None:
    """Call it in each frame, as a notebook puts the default handler back for each cell."""
    if _on_main_thread():
        _guarded.add(id(owner))
        if getsignal(signal.SIGINT) is signal.default_int_handler:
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
    if not _guarded:  # another thread closed the last app, and could not do this
        _install(signal.default_int_handler)
    if reminded and _held is None:
        return
    if not reminded and _held is None and _guarded:
        _held = time.monotonic() + PATIENCE_SECONDS
    elif not reminded:
        _held = None
    if _held is None or _may_raise(frame, _held):
        _held = None
        raise KeyboardInterrupt
    _thread.start_new_thread(_remind, (_held,))  # a `Thread` would take locks


def _may_raise(frame: FrameType | None, patience_ends: float) -> bool:
    """Outside our code it always may, and with no patience left, also in what our code waits for."""
    modules = []
    while frame is not None:
        modules.append(str(frame.f_globals.get("__name__", "builtins")))
        frame = frame.f_back
    if not any(map(_is_ours, modules)):
        return True
    caller = next(module for module in modules if module.partition(".")[0] not in _LIBRARIES)
    return time.monotonic() >= patience_ends and (modules[0] == "threading" or not _is_ours(caller))


def _remind(held: float) -> None:
    """Signal again only when it will be raised, as a signal breaks off native calls."""
    global _reminding
    main = threading.main_thread().ident or 0
    while _held is held and not _may_raise(sys._current_frames().get(main), held):
        time.sleep(_LOOK_SECONDS)
    if _held is held:
        _reminding = True
        if sys.platform == "win32":
            signal.raise_signal(signal.SIGINT)
        else:
            signal.pthread_kill(main, signal.SIGINT)  # which ends a sleep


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


def _is_ours(module: str) -> bool:
    return module.startswith("raygrip.") and not module.startswith(_LAUNCHERS)


def _on_main_thread() -> bool:
    return threading.get_ident() == threading.main_thread().ident
