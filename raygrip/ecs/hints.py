"""Reads a callable's annotations, also where they are strings that name local classes."""

import inspect
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, get_type_hints

from .errors import unwrap


def resolve(function: Callable[..., Any], parameter: inspect.Parameter) -> object:
    """The parameter's annotation as a type. Raises NameError if it names something unknown."""
    target = unwrap(function)
    holder = SimpleNamespace(__annotations__={"hint": parameter.annotation})
    module = getattr(target, "__globals__", {})
    try:
        hints = get_type_hints(holder, module, _enclosing_locals(target), include_extras=True)
    except NameError:
        if parameter.default is parameter.empty:
            raise
        return None  # not ours to fill
    return hints["hint"]


def _enclosing_locals(function: Any) -> dict[str, Any]:
    """A closure does not capture names used only in annotations, but its maker is usually still running."""
    code = getattr(function, "__code__", None)
    names: dict[str, Any] = {}
    if code is None or "<locals>" not in code.co_qualname:
        return names
    frame = inspect.currentframe()
    while frame is not None:
        maker = frame.f_code
        if maker.co_filename == code.co_filename and code.co_qualname.startswith(
            f"{maker.co_qualname}.<locals>"
        ):
            names = {**frame.f_locals, **names}
        frame = frame.f_back
    return names
