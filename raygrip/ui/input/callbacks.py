"""Widgets' callbacks: checked when the widget is made, and if they are async, run as scripts."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from raygrip._base.checks import takes
from raygrip.ecs import World
from raygrip.ecs.timing import slow_calls_of
from raygrip.scripts.scheduler import Scripts

F = TypeVar("F", bound=Callable[..., object])


class _DoNothing:
    """A default that is not `None`, which is what `on_click=reset()` passes by mistake."""

    def __call__(self) -> None:
        pass

    def __repr__(self) -> str:
        return "do_nothing"


do_nothing = _DoNothing()


def checked(callback: F | None, name: str, *arguments: str) -> F | None:
    if callback is not None and (arguments or callback is not do_nothing):
        takes(callback, name, *arguments)
    return callback


def call(world: World, callback: Callable[..., object] | None, *arguments: object) -> None:
    result = None if callback is None else slow_calls_of(world).call("callback", callback, *arguments)
    if result is not None:
        world.resource(Scripts).start_if_awaitable(result)
