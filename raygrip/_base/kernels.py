"""Loads every kernel. A machine's first start compiles them on all its cores."""

from __future__ import annotations

import atexit
import contextlib
import gc
import importlib
import logging
import sys
import threading
from collections.abc import Iterator

from .compilers import CompileJob, Compilers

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
    "scene.posing",
    "picking.bvh.patches",
)
"""Those that only model files need. The first frame does not wait for them."""

CUTS = ("picking.bvh.cut_walking",)
"""Those that only a `ClipPlane` needs."""

_log = logging.getLogger("raygrip")
_compilers: dict[tuple[str, ...], Compilers] = {}
_loading = threading.Lock()


def load_kernels() -> None:
    """Load those that a first frame needs. Other processes go on to compile the rest, if any is not cached.

    Compiling in this process, even on another thread, would stall frames.
    """
    from . import jit

    with _collector_paused():
        _load(KERNELS, afterwards=READERS + CUTS)
        if not (_can_spawn() and jit.can_cache()):
            await_all()


def await_kernels(names: tuple[str, ...]) -> None:
    """Call it before importing these modules, so that their kernels are not compiled in this process."""
    for name in names:
        await_module(f"raygrip.{name}")
    with _loading:
        _load(names)


def await_all() -> None:
    from . import jit

    await_kernels(READERS + CUTS)
    for kernel in jit.deferred:
        kernel.load()


def await_module(module: str) -> None:
    """Wait for any process that has yet to compile the `later` kernels of this module."""
    for compilers in list(_compilers.values()):
        compilers.wait_for(CompileJob(module, later=True))


def _can_spawn() -> bool:
    return not getattr(sys, "frozen", False)


def _load(names: tuple[str, ...], afterwards: tuple[str, ...] = ()) -> None:
    from . import jit

    modules = [f"raygrip.{name}" for name in names]
    missing = _load_cached(modules) if _can_spawn() else []
    if names not in _compilers and (missing or (afterwards and jit.deferred and _can_spawn())):
        first = [CompileJob(module, later=False) for module in reversed(missing)]
        rest = [*reversed(modules), *(f"raygrip.{name}" for name in afterwards)]
        _compilers[names] = Compilers(first + [CompileJob(module, later=True) for module in rest])
        atexit.register(_compilers[names].close)
        if first:
            _show_progress(names, first)
    for module in modules:
        importlib.import_module(module)  # which compiles whatever they did not


def _show_progress(names: tuple[str, ...], jobs: list[CompileJob]) -> None:
    from . import jit

    jit.announce(jit.COMPILING)
    try:
        for ready in _compilers[names].progress(jobs):
            _show(f"\rraygrip: {ready} of {len(jobs)} are ready")
    except BaseException:
        _compilers.pop(names).close()
        raise
    finally:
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


def _load_cached(modules: list[str]) -> list[str]:
    """Load them up to the first that would have to be compiled, and return the rest."""
    from . import jit

    for index, module in enumerate(modules):
        try:
            with jit.cached_only():
                importlib.import_module(module)
        except jit.NotCached:
            return modules[index:]
    return []
