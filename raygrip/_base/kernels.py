"""Loads every kernel. A machine's first start compiles them on all its cores."""

from __future__ import annotations

import atexit
import contextlib
import gc
import importlib
import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

KERNELS = (
    "scene.propagation",
    "ui.engine.clipping",
    "ui.text.setting",
    "ui.text.distance",
    "ui.engine.placing",
    "render.opengl.draw_calls",
    "render.plan.culling",
    "render.plan.quad_kernels",
    "render.plan.panel_kernels",
    "picking.bvh.fitting",
    "picking.bvh.building",
    "picking.bvh.walking",
    "ui.layout.walk",
)
"""Those that a frame may need. The slowest to compile are last, and other processes begin there."""

READERS = (
    "loading.formats.number_parser",
    "loading.formats.polygons",
    "loading.formats.ply_elements",
    "loading.formats.spacing",
)
"""Those that only model files need. The first frame does not wait for them to compile."""

_log = logging.getLogger("raygrip")
_background: threading.Thread | None = None


def load_kernels() -> None:
    """Compile those that are not cached. In this process, even on another thread, that would stall frames."""
    global _background
    from . import jit

    can_spawn = not getattr(sys, "frozen", False)
    _load(KERNELS, min(4, (os.cpu_count() or 1) - 1) if can_spawn else 0)
    if not (can_spawn and jit.can_cache()):
        _load(READERS, 0)
    elif _background is None and not _load_cached(READERS):
        compilers = _Compilers(yielding=True)
        _background = threading.Thread(
            target=_prepare_readers, args=(compilers,), name="raygrip-kernels", daemon=True
        )
        _background.start()
        atexit.register(await_readers)
        atexit.register(compilers.close)  # which runs first


def await_readers() -> None:
    """Call it before reading a model, so that its kernels are not compiled a second time, in this process."""
    while _background is not None and _background.is_alive():
        _background.join(0.1)  # on Windows, a wait without a timeout ignores Ctrl+C


def _load(names: tuple[str, ...], spare_cores: int) -> None:
    from . import jit

    ahead: dict[str, Future[bool]] = {}
    pool, shown = ThreadPoolExecutor(max(1, spare_cores)), False
    compilers = _Compilers()
    waiting = [name for name in names if f"raygrip.{name}" not in sys.modules]
    try:
        with _collector_paused():
            while waiting:
                name = waiting.pop(0)
                if jit.is_filling_cache():
                    shown = _show(f"\rraygrip: {len(names) - len(waiting) - 1} of {len(names)} are ready")
                    if spare_cores and not ahead:
                        ahead = {other: pool.submit(compilers.compile, other) for other in waiting[::-1]}
                if name in ahead and not ahead[name].cancel():
                    ahead[name].exception()  # waits; if it failed, the import compiles it after all
                importlib.import_module(f"raygrip.{name}")
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        compilers.close()  # or after Ctrl-C, Python would wait for them as it exits
        pool.shutdown()
        if shown:
            _show(f"\rraygrip: {len(names) - len(waiting)} of {len(names)} are ready\n")


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Importing and compiling make a great many objects, which the collector would keep going through."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _show(progress: str) -> bool:
    """A log record could not write over the last one."""
    if sys.stderr is not None and _log.isEnabledFor(logging.WARNING):
        print(progress, end="", file=sys.stderr, flush=True)
    return True


def _load_cached(names: tuple[str, ...]) -> bool:
    from . import jit

    with contextlib.suppress(jit.NotCached), jit.cached_only():
        for name in names:
            importlib.import_module(f"raygrip.{name}")
        return True
    return False


def _prepare_readers(compilers: _Compilers) -> None:
    with contextlib.closing(compilers):
        compiled = all(map(compilers.compile, READERS))
    if compiled:
        _load_cached(READERS)


_COMPILER = """
import gc, importlib, os, sys
gc.disable()
sys.path.append(sys.argv[1])
answers, sys.stdout = sys.stdout, sys.stderr
if sys.argv[2:] and hasattr(os, "nice"):
    os.nice(10)
for name in sys.stdin:
    importlib.import_module("raygrip." + name.strip())
    print("ready", file=answers, flush=True)
"""


class _Compilers:
    """A process for each thread that asks. It stays for the next module, as numba takes seconds to start."""

    def __init__(self, *, yielding: bool = False) -> None:
        self._children: dict[int, subprocess.Popen[bytes]] = {}
        self._yielding, self._closed, self._lock = yielding, False, threading.Lock()

    def compile(self, name: str) -> bool:
        with contextlib.suppress(OSError, ValueError):  # it has ended, or was closed
            with self._lock:
                if self._closed:
                    return False
                thread = threading.get_ident()
                child = self._children[thread] = self._children.get(thread) or self._start()
            assert child.stdin and child.stdout
            child.stdin.write(f"{name}\n".encode())
            return bool(child.stdout.readline())
        return False

    def close(self) -> None:
        with self._lock:
            self._closed, children, self._children = True, self._children, {}
        for child in children.values():
            child.kill()
            with contextlib.suppress(OSError), child:  # which closes its pipes, and waits
                pass

    def _start(self) -> subprocess.Popen[bytes]:
        # -P keeps a user's own numba.py or random.py, in the current folder, out of it.
        command = [
            sys.executable,
            "-P",
            "-c",
            _COMPILER,
            str(Path(__file__).parents[2]),
            *["nice"] * self._yielding,
        ]
        flags = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0) if self._yielding else 0
        pipe = subprocess.PIPE
        return subprocess.Popen(
            command, bufsize=0, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, creationflags=flags
        )
