"""Checks a callback when its widget is made, so that a mistake does not wait for a click."""

import inspect
from collections.abc import Callable
from typing import TypeVar

from raygrip.checks import takes

F = TypeVar("F", bound=Callable[..., object])


def checked(callback: F | None, name: str, *arguments: str) -> F | None:
    if callback is not None:
        takes(callback, name, *arguments)
        if inspect.iscoroutinefunction(callback):
            raise TypeError(
                f"{name} is async, and nothing would await it. Start a task from a plain function."
            )
    return callback
