"""Reads a callable's parameters and annotations, also where those are strings that name local classes."""

import contextlib
import functools
import inspect
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, get_origin, get_type_hints

from .errors import unwrap


def open_parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    """Its parameters, less those that a partial has filled."""
    parameters = dict(inspect.signature(function).parameters)
    while isinstance(function, functools.partial):
        for name in function.keywords:
            parameters.pop(name, None)
        function = function.func
    return list(parameters.values())


def resolve(function: Callable[..., Any], parameter: inspect.Parameter) -> object:
    """The parameter's annotation as a type. Raises whatever evaluating it does."""
    target = unwrap(function)
    holder = SimpleNamespace(__annotations__={"hint": parameter.annotation})
    names = {**_enclosing_locals(target), **_captured(target), **_class_types(function, target)}
    return get_type_hints(holder, getattr(target, "__globals__", {}), names, include_extras=True)["hint"]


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


def _captured(function: Any) -> dict[str, Any]:
    """The names that its body uses too, which outlive its maker."""
    names = {}
    for index, cell in enumerate(getattr(function, "__closure__", None) or ()):
        with contextlib.suppress(ValueError):  # not assigned yet
            names[function.__code__.co_freevars[index]] = cell.cell_contents
    return names


def _class_types(function: Callable[..., Any], target: Any) -> dict[str, Any]:
    """The classes and aliases in the body of a method's class."""
    while isinstance(function, functools.partial):
        function = function.func
    owner = getattr(function, "__self__", function)
    home = getattr(target, "__qualname__", "").rpartition(".")[0]
    for kind in (owner if isinstance(owner, type) else type(owner)).__mro__:
        if kind.__qualname__ == home:
            found = {name: v for name, v in vars(kind).items() if isinstance(v, type) or get_origin(v)}
            return {kind.__name__: kind, **found}
    return {}
