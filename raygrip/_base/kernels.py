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
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from pathlib import Path

KERNELS = (
    "scene.propagation",
    "render.plan.quad_kernels",
    "ui.engine.clipping",
    "ui.text.setting",
    "ui.text.distance",
    "ui.engine.placing",
    "render.opengl.draw_calls",
    "render.plan.culling",
    "render.plan.panel_kernels",
    "picking.bvh.fitting",
    "picking.bvh.building",
    "ui.layout.walk",
    "picking.bvh.walking",
)
"""Those that a frame may need. The slowest to compile are last, and are begun first."""

READERS = (
    "loading.formats.number_parser",
    "loading.formats.lzf",
    "loading.formats.polygons",
    "loading.formats.ply_elements",
    "loading.formats.spacing",
)
"""Those that only model files need. The first frame does not wait for them."""

_log = logging.getLogger("raygrip")
_background: threading.Thread | None = None
_loading_readers = threading.Lock()


def load_kernels() -> None:
    """Compile those that are not cached. In this process, even on another thread, that would stall frames."""
    global _background
    from . import jit

    with _collector_paused():
        compiled = _load(KERNELS)
        if not (_can_spawn() and jit.can_cache()):
            _load(READERS)
        elif compiled and _background is None:
            compilers = _Compilers(yielding=True)
            _background = threading.Thread(
                target=_prepare_readers, args=(compilers,), name="raygrip-kernels", daemon=True
            )
            _background.start()
            atexit.register(_await_background)
            atexit.register(compilers.close)  # which runs first


def await_readers() -> None:
    """Call it before reading a model, so that its kernels are not compiled in this process."""
    _await_background()
    with _loading_readers:
        _load(READERS)


def _await_background() -> None:
    while _background is not None and _background.is_alive():
        _background.join(0.1)  # on Windows, a wait without a timeout ignores Ctrl+C


def _can_spawn() -> bool:
    return not getattr(sys, "frozen", False)


def _load(names: tuple[str, ...]) -> bool:
    """Returns whether other processes had to compile any."""
    from . import jit

    if missing := _load_cached(names) if _can_spawn() else ():
        jit.announce(jit.COMPILING)
        _compile(missing)
    for name in names:
        importlib.import_module(f"raygrip.{name}")  # which compiles whatever they did not
    return bool(missing)


def _compile(names: tuple[str, ...]) -> None:
    pool, compilers = ThreadPoolExecutor(min(4, os.cpu_count() or 1)), _Compilers()
    try:
        pending = {pool.submit(compilers.compile, name) for name in reversed(names)}
        while pending:
            _show(f"\rraygrip: {len(names) - len(pending)} of {len(names)} are ready")
            before = len(pending)
            while len(pending) == before:  # on Windows, a wait without a timeout ignores Ctrl+C
                pending = wait(pending, 0.1, FIRST_COMPLETED).not_done
        _show(f"\rraygrip: {len(names)} of {len(names)} are ready")
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        compilers.close()  # or after Ctrl-C, Python would wait for them as it exits
        pool.shutdown()
        _show("\n")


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


def _show(progress: str) -> None:
    """A log record could not write over the last one."""
    if sys.stderr is not None and _log.isEnabledFor(logging.WARNING):
        print(progress, end="", file=sys.stderr, flush=True)


def _load_cached(names: tuple[str, ...]) -> tuple[str, ...]:
    """Load them up to the first that would have to be compiled, and return the rest."""
    from . import jit

    for index, name in enumerate(names):
        try:
            with jit.cached_only():
                importlib.import_module(f"raygrip.{name}")
        except jit.NotCached:
            return names[index:]
    return ()


def _prepare_readers(compilers: _Compilers) -> None:
    with contextlib.closing(compilers):
        all(map(compilers.compile, READERS))


_COMPILER = """
import sys
sys.path.append(sys.argv[1])
from raygrip._base.compiler import serve
serve(yielding=bool(sys.argv[2:]))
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
