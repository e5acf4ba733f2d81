"""Loads every kernel, and on a machine's first start compiles them on all its cores."""

from __future__ import annotations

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
    "loading.formats.spacing",
    "loading.formats.polygons",
    "ui.engine.clipping",
    "ui.text.setting",
    "ui.text.distance",
    "loading.formats.ply_elements",
    "ui.engine.placing",
    "render.opengl.draw_calls",
    "render.plan.culling",
    "render.plan.panel_kernels",
    "picking.bvh.fitting",
    "loading.formats.number_parser",
    "picking.bvh.building",
    "picking.bvh.walking",
    "ui.layout.walk",
)
"""The slowest to compile are last. Other processes begin there."""

_log = logging.getLogger("raygrip")


def load_kernels() -> None:
    """Compile those that are not cached. Even on another thread, that would hold up frames."""
    from . import jit

    spare_cores = 0 if getattr(sys, "frozen", False) else min(4, (os.cpu_count() or 1) - 1)
    ahead: dict[str, Future[None]] = {}
    pool, over = ThreadPoolExecutor(max(1, spare_cores)), threading.Event()
    waiting = [name for name in KERNELS if f"raygrip.{name}" not in sys.modules]
    try:
        while waiting:
            name = waiting.pop(0)
            if jit.is_filling_cache():
                _log.warning("raygrip: %d of %d", len(KERNELS) - len(waiting), len(KERNELS))
                if spare_cores and not ahead:
                    ahead = {other: pool.submit(_compile_elsewhere, other, over) for other in waiting[::-1]}
            if name in ahead and not ahead[name].cancel():
                ahead[name].exception()  # waits; if it failed, the import compiles it after all
            importlib.import_module(f"raygrip.{name}")
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        over.set()  # or after Ctrl-C, Python would wait for them as it exits
        pool.shutdown()


def _compile_elsewhere(name: str, over: threading.Event) -> None:
    program = f"import sys; sys.path.append(sys.argv[1]); import raygrip.{name}"
    # -P keeps a user's own numba.py or random.py, in the current folder, out of it.
    command = [sys.executable, "-P", "-c", program, str(Path(__file__).parents[2])]
    nothing, deadline = subprocess.DEVNULL, time.monotonic() + 600
    with subprocess.Popen(command, stdin=nothing, stdout=nothing, stderr=nothing) as process:
        while process.poll() is None:
            if over.wait(0.02) or time.monotonic() > deadline:
                process.kill()
                return
