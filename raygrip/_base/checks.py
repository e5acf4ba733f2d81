"""Checks on users' arguments, with errors that name the cause and the cure."""

import difflib
import inspect
import math
from collections.abc import Iterable
from types import FunctionType
from typing import Any


def suggestion(word: object, known: Iterable[str]) -> str:
    """A sentence that names the nearest of the known words, or "" if none is near."""
    nearest = difflib.get_close_matches(str(word), list(known), n=1)
    return f" Did you mean {nearest[0]!r}?" if nearest else ""


def one_of(value: object, options: Iterable[str], what: str) -> None:
    options = list(options)
    if value not in options:
        listed = ", ".join(map(repr, options))
        raise ValueError(f"{what} must be one of {listed}, not {value!r}.{suggestion(value, options)}")


def number(value: Any, what: str, low: float = -math.inf, high: float = math.inf) -> float:
    """The value as a finite float from `low` to `high`."""
    if isinstance(value, str | bytes) or not hasattr(value, "__float__"):
        raise TypeError(f"{what} must be a number, not {value!r}.")
    result = float(value)
    if not math.isfinite(result):
        raise ValueError(f"{what} must be finite, not {result}.")
    if not low <= result <= high:
        bounds = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise ValueError(f"{what} must be {bounds}, not {result:g}.")
    return result


def positive(value: Any, what: str) -> float:
    result = number(value, what)
    if result <= 0:
        raise ValueError(f"{what} must be greater than zero, not {result:g}.")
    return result


def count(value: Any, what: str, low: int = 0) -> int:
    if not hasattr(value, "__index__"):
        raise TypeError(f"{what} must be a whole number, not {value!r}.")
    return int(number(value, what, low))


def three_floats(value: Any, what: str) -> tuple[float, float, float]:
    """Three finite floats from a user's value, or an error that names `what`."""
    try:
        x, y, z = value
        if type(x) is type(y) is type(z) is float and math.isfinite(x + y + z):
            return x, y, z
        if math.isfinite(x) and math.isfinite(y) and math.isfinite(z):
            return float(x), float(y), float(z)
    except (TypeError, ValueError):
        raise TypeError(
            f"{what} must be three numbers (x, y, z), not {value!r}.{_vector_cure(value)}"
        ) from None
    raise ValueError(f"{what} must be finite, not {value!r}.")


def _vector_cure(value: Any) -> str:
    if getattr(value, "shape", None) == (4, 4):
        return " For a matrix, use Transform.from_matrix()."
    return " Put them in one tuple, as in (0, 1.5, -1)." if isinstance(value, int | float) else ""


def takes(function: Any, what: str, *arguments: str) -> None:
    """Check that the function can be called with these arguments."""
    if type(function) is FunctionType and not vars(function):  # the usual case, without slow `inspect`
        code = function.__code__
        if code.co_argcount == len(arguments) and not code.co_kwonlyargcount:
            return
    wanted = f"a function of ({', '.join(arguments)})" if arguments else "a function without arguments"
    if not callable(function):
        raise TypeError(f"{what} must be {wanted}, not {function!r}. Pass the function without calling it.")
    try:
        signature = inspect.signature(function)
    except ValueError:
        return  # a built-in that does not say
    try:
        signature.bind(*arguments)
    except TypeError:
        raise TypeError(f"{what} must be {wanted}, but this one takes {signature}.") from None
