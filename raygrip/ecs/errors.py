"""The errors of the ECS, and the wording of where they came from."""

import functools
import inspect
from collections.abc import Callable, Iterable
from typing import Any

Action = Callable[[], object]


class WorldError(RuntimeError):
    """Raised when the world cannot be changed at this moment, or the entity no longer exists."""


class MissingError(KeyError):
    """Raised when a component, a resource or a named entity is not found."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put the sentence in quotes


class ScheduleError(Exception):
    """Raised for an invalid system, condition or observer, and for contradictory ordering rules."""


class ScheduleWarning(UserWarning):
    """A warning that a schedule can run, but perhaps not as you intended."""


def unwrap(function: Callable[..., Any]) -> Any:
    """The plain function under partials, decorators, bound methods and callable objects."""
    target: Any = function
    while isinstance(target, functools.partial):
        target = target.func
    if not inspect.isroutine(target) and not inspect.isclass(target):
        target = type(target).__call__
    return inspect.unwrap(getattr(target, "__func__", target))


def name_of(function: Callable[..., Any]) -> str:
    target = unwrap(function)
    return str(getattr(target, "__qualname__", target)).rpartition("<locals>.")[2]


def describe(function: Callable[..., Any]) -> str:
    """A function's name with its source line."""
    code = getattr(unwrap(function), "__code__", None)
    return f"{name_of(function)} ({code.co_filename}:{code.co_firstlineno})" if code else name_of(function)


def calling_line() -> str:
    """The nearest source line on the stack that is outside this package."""
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith("raygrip."):
        frame = frame.f_back
    return f"{frame.f_code.co_filename}:{frame.f_lineno}" if frame else "an unknown line"


def blame(error: BaseException, culprit: str) -> None:
    """Note on the error who raised it. Its type stays, so that callers can still catch it."""
    note = f"Raised in {culprit}."
    if note not in getattr(error, "__notes__", ()):
        error.add_note(note)


def run_for(culprit: object, action: Action) -> None:
    """Make a queued change. The stack no longer shows who asked for it, so an error must."""
    try:
        action()
    except Exception as error:
        blame(error, f"a change that {culprit} queued")
        raise


def raise_first(errors: list[BaseException]) -> None:
    """Raise the first error, if there is any, with a note of each later one. Ctrl-C counts as first."""
    if errors:
        first, *others = sorted(errors, key=lambda error: isinstance(error, Exception))
        for later in others[:9]:
            first.add_note(
                " ".join([f"Then {later!r} was raised too.", *getattr(later, "__notes__", ())[:1]])
            )
        raise first


def run_all(actions: Iterable[Action]) -> None:
    """Run every action even if some fail, then raise the first failure."""
    errors: list[BaseException] = []
    for action in actions:
        try:
            action()
        except Exception as error:
            errors.append(error)
    if errors:
        raise_first(errors)
