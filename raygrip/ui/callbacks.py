"""Widgets' callbacks: checked when the widget is made, and if they are async, run as scripts."""

from __future__ import annotations

import importlib
import inspect
from collections.abc import Callable
from typing import TypeVar

from raygrip.checks import takes
from raygrip.ecs import World
from raygrip.scripts import Script
from raygrip.scripts.scheduler import Scripts

F = TypeVar("F", bound=Callable[..., object])


def checked(callback: F | None, name: str, *arguments: str) -> F | None:
    if callback is not None:
        takes(callback, name, *arguments)
        if inspect.iscoroutinefunction(callback):
            importlib.import_module("asyncio")  # now, or the first click would drop frames for it
    return callback


def call(world: World, callback: Callable[..., object] | None, *arguments: object) -> None:
    result = None if callback is None else callback(*arguments)
    if inspect.isawaitable(result) and not isinstance(result, Script):
        world.resource(Scripts).start(result)
