"""Loads every kernel. A machine's first start compiles them on all its cores."""

from __future__ import annotations

import atexit
import contextlib
import importlib
import logging
import os
import subprocess
import sys
import threading
import time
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
        over = threading.Event()
        _background = threading.Thread(
            target=_prepare_readers, args=(over,), name="raygrip-kernels", daemon=True
        )
        _background.start()
        atexit.register(await_readers)
        atexit.register(over.set)  # which runs first


def await_readers() -> None:
    """Call it before reading a model, so that its kernels are not compiled a second time, in this process."""
    while _background is not None and _background.is_alive():
        _background.join(0.1)  # on Windows, a wait without a timeout ignores Ctrl+C


def _load(names: tuple[str, ...], spare_cores: int) -> None:
    from . import jit

    ahead: dict[str, Future[bool]] = {}
    pool, over, shown = ThreadPoolExecutor(max(1, spare_cores)), threading.Event(), False
    waiting = [name for name in names if f"raygrip.{name}" not in sys.modules]
    try:
        while waiting:
            name = waiting.pop(0)
            if jit.is_filling_cache():
                shown = _show(f"\rraygrip: {len(names) - len(waiting) - 1} of {len(names)} are ready")
                if spare_cores and not ahead:
                    ahead = {other: pool.submit(_compile_elsewhere, [other], over) for other in waiting[::-1]}
            if name in ahead and not ahead[name].cancel():
                ahead[name].exception()  # waits; if it failed, the import compiles it after all
            importlib.import_module(f"raygrip.{name}")
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        over.set()  # or after Ctrl-C, Python would wait for them as it exits
        pool.shutdown()
        if shown:
            _show(f"\rraygrip: {len(names) - len(waiting)} of {len(names)} are ready\n")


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


def _prepare_readers(over: threading.Event) -> None:
    if _compile_elsewhere(list(READERS), over, yielding=True):
        _load_cached(READERS)


def _compile_elsewhere(names: list[str], over: threading.Event, *, yielding: bool = False) -> bool:
    program = "import os, sys; sys.path.append(sys.argv[1]); "
    if yielding and sys.platform != "win32":
        program += "os.nice(10); "
    program += f"import {', '.join(f'raygrip.{name}' for name in names)}"
    # -P keeps a user's own numba.py or random.py, in the current folder, out of it.
    command = [sys.executable, "-P", "-c", program, str(Path(__file__).parents[2])]
    flags = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0) if yielding else 0
    nothing, deadline = subprocess.DEVNULL, time.monotonic() + 600
    with subprocess.Popen(
        command, stdin=nothing, stdout=nothing, stderr=nothing, creationflags=flags
    ) as child:
        while child.poll() is None:
            if over.wait(0.02) or time.monotonic() > deadline:
                child.kill()
                return False
    return child.returncode == 0
