"""Compiles numba kernels, with a disk cache that may be missing, read-only or damaged.

numba does not notice when a function in another file changes, so kernels that call each other share a file.
"""

import contextlib
import functools
import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, event
from numba.core.runtime import rtsys

F = TypeVar("F", bound=Callable[..., Any])

wide = cast(Callable[[Any], int], np.int64)
"""Makes any integer a plain 64-bit one, so that a helper is compiled for one type and not several."""

_log = logging.getLogger("raygrip")
_OPTIONS = {"error_model": "numpy"}  # dividing by zero gives infinity, which the slab test relies on


@functools.cache
def _announce(message: str) -> None:
    _log.warning(message)


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        _announce("raygrip: compiling kernels for this machine. Later starts skip this wait.")

    def on_end(self, _: object) -> None:
        pass


class _QuickCache(caching.FunctionCache):  # type: ignore[misc]
    """numba imports its whole compiler before it loads anything, but compiled code needs only its runtime."""

    def load_overload(self, signature: object, context: object) -> Any:
        with contextlib.suppress(Exception):  # these are numba's insides, so its own way remains
            rtsys.initialize(context)
            if (loaded := self._load_overload(signature, context)) is not None:
                return loaded
        return super().load_overload(signature, context)


def kernel(signature: str, *, nogil: bool = False) -> Callable[[F], F]:
    """Compile a function at import, so that it never happens in a frame. Only long ones are `nogil`."""

    def compile_kernel(function: F) -> F:
        if numba.config.DISABLE_JIT:
            return function
        try:
            with event.install_listener("numba:compile", _Announcer()):
                compiled = _compile_cached(function, signature, nogil)
        except (OSError, RuntimeError):
            _announce("raygrip: kernels compile at every start. Set NUMBA_CACHE_DIR to a writable folder.")
            compiled = numba.njit(signature, nogil=nogil, **_OPTIONS)(function)
        return cast(F, compiled)

    return compile_kernel


def helper(function: F) -> F:
    """A function that only kernels call. It is compiled and cached as a part of them."""
    return cast(F, numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)(function))


def _compile_cached(function: Callable[..., Any], signature: str, nogil: bool) -> Any:
    compiled = numba.njit(cache=True, nogil=nogil, **_OPTIONS)(function)
    compiled._cache = _QuickCache(function)
    try:
        compiled.compile(signature)
    except numba.core.errors.NumbaError:
        raise
    except Exception:  # unpickling a damaged file can raise anything
        compiled.recompile()  # which empties the cache
        compiled.compile(signature)
    compiled.disable_compile()
    return compiled
