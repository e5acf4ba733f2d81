"""Compiles numba kernels, with a disk cache that may be missing, read-only or damaged."""

import contextlib
import contextvars
import ctypes
import functools
import logging
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from .kernels import await_module

try:
    import numba as numba  # kernels take it from here, for the message below
except (ImportError, OSError) as error:
    if sys.platform == "win32":
        try:
            ctypes.CDLL("msvcp140")  # which neither Python nor numba brings
        except OSError:
            raise OSError(
                "numba cannot be loaded, as MSVCP140.dll is missing. Install Microsoft's Visual C++ "
                "Redistributable, as with `winget install Microsoft.VCRedist.2015+.x64`"
            ) from error
    raise

F = TypeVar("F", bound=Callable[..., Any])

wide = cast(Callable[[Any], int], np.int64)
"""Makes any integer a plain 64-bit one, so that a helper is compiled for one type and not several."""

_log = logging.getLogger("raygrip")
_OPTIONS = {"error_model": "numpy"}  # dividing by zero gives infinity, which the slab test relies on


COMPILING = "raygrip: compiling kernels for this machine, for up to a minute. Later starts skip this wait."
NO_CACHE = "raygrip: kernels compile at every start. Set NUMBA_CACHE_DIR to a writable folder."
_announced: set[str] = set()
_kernels: set[str] = set()


def is_kernel(symbol: str) -> bool:
    """Whether numba's name for a piece of code is a kernel's, and not a helper's."""
    return any(name in symbol for name in _kernels)


def can_cache() -> bool:
    return NO_CACHE not in _announced


class NotCached(BaseException):
    """It is no `Exception`, so that no fallback takes it for a fault."""


_refusing = contextvars.ContextVar("refusing to compile", default=False)


@contextlib.contextmanager
def cached_only() -> Iterator[None]:
    """Inside it, a kernel that would have to be compiled raises `NotCached`."""
    token = _refusing.set(True)
    try:
        yield
    finally:
        _refusing.reset(token)


def announce(message: str) -> None:
    if message not in _announced:
        _announced.add(message)
        _log.warning(message)


def _announcing() -> contextlib.AbstractContextManager[object]:
    """Says so if anything is compiled inside it."""
    try:
        from numba.core import event

        class CompileListener(event.Listener):  # type: ignore[misc]
            def on_start(self, _: object) -> None:
                if _refusing.get():
                    raise NotCached
                announce(COMPILING)

            def on_end(self, _: object) -> None:
                pass

        return event.install_listener("numba:compile", CompileListener())  # type: ignore[no-any-return]
    except Exception:
        return contextlib.nullcontext()


def _load_quickly(compiled: Any) -> None:
    """numba imports its whole compiler before it loads anything, but compiled code needs only its runtime."""
    from numba.core.runtime import rtsys

    cache = compiled._cache
    stock_load, bare_load = cache.load_overload, cache._load_overload

    def load(signature: object, context: object) -> Any:
        with contextlib.suppress(Exception):
            rtsys.initialize(context)
            if (loaded := bare_load(signature, context)) is not None:
                return loaded
        return stock_load(signature, context)

    cache.load_overload = load


@functools.cache
def _digest(source: Path) -> int:
    """Of a file and the modules that it imports by relative paths, directly or not."""
    files, digest = [source], 0
    for file in files:
        text = file.read_bytes() if file.is_file() else b""
        digest = zlib.crc32(text, digest)
        for dots, module, name in re.findall(rb"^from (\.+)([\w.]*) import (\w*)", text, re.MULTILINE):
            imported = file.parents[len(dots) - 1] / f"{(module or name).decode().replace('.', '/')}.py"
            if imported not in files:
                files.append(imported)
    return digest


class Deferred:
    """Stands in for a `later` kernel that was not cached at its import, and loads it at its first call."""

    def __init__(self, module: str, load: Callable[[], Callable[..., Any]]) -> None:
        self.module, self._load = module, load
        self._loaded: Callable[..., Any] | None = None
        deferred.append(self)

    def load(self) -> Callable[..., Any]:
        if self._loaded is None:
            await_module(self.module)
            self._loaded = self._load()
        return self._loaded

    def __call__(self, *arguments: object) -> Any:
        return self.load()(*arguments)


deferred: list[Deferred] = []


def kernel(
    signature: object, *, nogil: bool = False, allocates: bool = True, later: bool = False
) -> Callable[[F], F]:
    """Compile a function at import, so that it never happens in a frame. Only long ones are `nogil`.

    One that never `allocates` an array counts no references to those that it hands to its helpers. One that
    most apps need only `later` than their first frame does not hold up a machine's first start.
    """
    options = {"nogil": nogil, "_nrt": allocates, **_without("cfunc"), **_OPTIONS}

    def compile_kernel(function: F) -> F:
        if numba.config.DISABLE_JIT:
            return function
        # numba names the cache's files after this. Alone, it misses a change to a helper in another file.
        function.__qualname__ += f"_{_digest(Path(function.__code__.co_filename)):08x}"
        _kernels.add(function.__qualname__)
        load = functools.partial(_compile, function, signature, options)
        if not later:
            return cast(F, load())
        try:
            with cached_only():
                return cast(F, load())
        except NotCached:
            return cast(F, Deferred(function.__module__, load))

    return compile_kernel


def _compile(function: Callable[..., Any], signature: object, options: dict[str, Any]) -> Any:
    with contextlib.suppress(Exception), _announcing():
        return _compile_cached(function, signature, options)
    with contextlib.suppress(Exception), _announcing():  # in case numba's insides have changed
        return numba.njit(signature, cache=True, **options)(function)
    compiled = numba.njit(signature, **options)(function)  # which raises if the kernel is at fault
    announce(NO_CACHE)
    return compiled


def undispatched(compiled: F) -> F:
    """A kernel without numba's check of its arguments' types, which must therefore be right."""
    with contextlib.suppress(Exception):
        [only] = cast(Any, compiled).overloads.values()
        return cast(F, only.entry_point)
    return compiled


def helper(function: F) -> F:
    """A function that only kernels call. It is compiled and cached as a part of them."""
    return cast(F, numba.njit(**_without("cpython", "cfunc"), **_OPTIONS)(function))


def _without(*wrappers: str) -> dict[str, bool]:
    """The options that leave these out, if numba still has them. They only save time."""
    known = getattr(sys.modules.get("numba.core.cpu"), "CPUTargetOptions", None)
    return {name: True for wrapper in wrappers if hasattr(known, name := f"no_{wrapper}_wrapper")}


def _compile_cached(function: Callable[..., Any], signature: object, options: dict[str, Any]) -> Any:
    compiled = numba.njit(cache=True, **options)(function)
    _load_quickly(compiled)
    try:
        compiled.compile(signature)
    except Exception:  # unpickling a damaged file can raise anything
        compiled.recompile()  # which empties the cache
        compiled.compile(signature)
    compiled.disable_compile()
    return compiled
