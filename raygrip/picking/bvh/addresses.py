"""Lets a kernel reach arrays by their addresses, so that one call serves any number of geometries."""

import ctypes
from typing import Any

from numba import types
from numba.extending import intrinsic, overload

ANY_LENGTH = 1 << 31
"""Stands in for a length, as kernels check no bounds."""


def pointer(address: int) -> Any:
    """What `numba.carray` takes. Whoever gave the address must keep the array alive."""
    return ctypes.c_void_p(int(address))


@intrinsic  # type: ignore[untyped-decorator]
def _cast(_: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(types.voidptr))

    return types.voidptr(address), emit


@overload(pointer)  # type: ignore[untyped-decorator]
def _compiled_pointer(address: Any) -> Any:
    def cast(address: Any) -> Any:
        return _cast(address)

    return cast
