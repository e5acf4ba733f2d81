"""The boundary of the OpenXR calls.

pyopenxr supplies the structures. Its wrappers raise on success codes and allocate on every call,
so the functions are called through their pointers.
"""

from __future__ import annotations

import ctypes
import re
import threading
import time
from collections.abc import Callable
from ctypes import byref, c_uint32
from functools import partial
from typing import Any, NamedTuple

import xr
from xr import raw_functions

from raygrip.xr.device import DeviceError

Result = xr.Result

_POINTER = ctypes.c_void_p
_UNDECLARED: dict[str, list[Any]] = {
    # pyopenxr declares each of these for one system only, and not with a structure that can be filled.
    "xrConvertTimespecTimeToTimeKHR": [_POINTER] * 3,
    "xrConvertWin32PerformanceCounterToTimeKHR": [_POINTER] * 3,
    # These are not in Khronos' registry.
    "xrCreateXDevListMNDX": [_POINTER] * 3,
    "xrEnumerateXDevsMNDX": [_POINTER, c_uint32, _POINTER, _POINTER],
    "xrGetXDevPropertiesMNDX": [_POINTER] * 3,
    "xrCreateXDevSpaceMNDX": [_POINTER] * 3,
    "xrDestroyXDevListMNDX": [_POINTER],
}
# Runtimes use the OpenGL context in these, and some leave another one current.
_GRAPHICS_FUNCTIONS = re.compile(r"xr(\w+Swapchain\w*|(Begin|End)Frame|(Create|Begin|End|Destroy)Session)")


class RuntimeCall(NamedTuple):
    function: str
    since: float


calls_in_progress: dict[int, RuntimeCall] = {}
"""By thread, so that one that hangs can be noticed."""


class CallError(DeviceError):
    """An OpenXR function returned an error."""

    def __init__(self, function: str, code: int) -> None:
        self.code = code
        self.of_graphics = bool(_GRAPHICS_FUNCTIONS.fullmatch(function))
        self.result = next((f"XR_{result.name}" for result in Result if result == code), f"error {code}")
        super().__init__(f"The OpenXR runtime answered {function} with {self.result}.")


class Api:
    """`api.xrWaitFrame(...)` returns its success code, or raises `CallError`."""

    def __init__(self, instance: Any = None) -> None:
        self.instance = xr.Instance() if instance is None else instance
        self.rebind: Callable[[], None] = lambda: None
        """Restores the OpenGL context, before and after each function that may use it."""

    def __getattr__(self, name: str) -> Callable[..., int]:
        kinds = _UNDECLARED.get(name) or getattr(xr, f"PFN_{name}")._argtypes_
        function = ctypes.cast(self._address(name), ctypes.CFUNCTYPE(ctypes.c_int, *kinds))

        def checked(*arguments: object) -> int:
            thread = threading.get_ident()
            try:
                calls_in_progress[thread] = RuntimeCall(name, time.monotonic())
                code: int = function(*arguments)
            finally:
                calls_in_progress.pop(thread, None)
            if code < 0:
                raise CallError(name, code)
            return code

        def in_context(*arguments: object) -> int:
            self.rebind()
            try:
                return checked(*arguments)
            finally:
                self.rebind()

        call = in_context if _GRAPHICS_FUNCTIONS.fullmatch(name) else checked
        setattr(self, name, call)
        return call

    def _address(self, name: str) -> Any:
        address = xr.PFN_xrVoidFunction()
        if (code := raw_functions.xrGetInstanceProcAddr(self.instance, name.encode(), byref(address))) < 0:
            raise CallError(name, code)
        return address

    def prepare(self, name: str, *arguments: object) -> Callable[[], int]:
        """A call that the worker makes in every frame, which returns its code for the caller to check.

        Nothing converts the arguments, so each must be a ctypes object or a `byref`. The watchdog does not
        see the call, as the app's thread can stop waiting for the worker.
        """
        return partial(ctypes.cast(self._address(name), ctypes.CFUNCTYPE(ctypes.c_int)), *arguments)

    def create(self, function: str, kind: Any, *arguments: object) -> Any:
        """Call a function whose last argument receives a `kind`, and return that."""
        made = kind()
        getattr(self, function)(*arguments, byref(made))
        return made

    def enumerate(self, function: str, kind: Any, *arguments: object, as_base: Any = None) -> list[Any]:
        """Call a function twice, for the count and then for the items."""
        count = c_uint32()
        getattr(self, function)(*arguments, 0, byref(count), None)
        items = filled(kind, count.value)
        getattr(self, function)(
            *arguments, count, byref(count), ctypes.cast(items, ctypes.POINTER(as_base or kind))
        )
        return list(items[: count.value])

    def path(self, text: str) -> int:
        return int(self.create("xrStringToPath", ctypes.c_uint64, self.instance, text.encode()).value)


def filled(kind: Any, count: int) -> Any:
    """An array of constructed structures. ctypes would leave their `type` fields zero."""
    return (kind * count)(*(kind() for _ in range(count)))


def base(structure: Any, header: Any) -> Any:
    """A pointer to the structure as its base header, which keeps it alive."""
    return ctypes.cast(ctypes.pointer(structure), ctypes.POINTER(header))
