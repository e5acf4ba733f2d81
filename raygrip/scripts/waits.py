"""What scripts wait for. Arguments are checked at the call, and the wait begins at the `await`."""

from __future__ import annotations

from collections.abc import Callable, Coroutine
from typing import Any, TypeAlias, TypeVar

from raygrip._base import checks
from raygrip.ecs import Entity, EntityEvent, Event, On, World, WorldError
from raygrip.ecs.entity import check_member
from raygrip.ecs.errors import describe
from raygrip.ecs.events import resolve_pattern

from .clock import Deadline, checked_timeout
from .scheduler import Scripts

T = TypeVar("T")
E = TypeVar("E", bound=Event)
Wait: TypeAlias = Coroutine[Any, Any, T]


def named(name: str, wait: Wait[T]) -> Wait[T]:
    """Python warns by this name if nothing awaits it."""
    wait.__qualname__ = name  # type: ignore[attr-defined]
    return wait


def delay(world: World, seconds: float) -> Wait[None]:
    seconds = checks.number(seconds, "The seconds to wait", low=0)

    async def wait() -> None:
        scripts, end = world.resource(Scripts), Deadline(world, seconds)
        await scripts.next_frame()
        while not end.passed():
            await scripts.next_frame()

    return named("app.wait", wait())


def condition(world: World, holds: Callable[[], T | None], timeout: float | None) -> Wait[T]:
    checks.takes(holds, "What is waited for")
    seconds = checked_timeout(timeout)

    async def wait_until() -> T:
        scripts, deadline = world.resource(Scripts), Deadline(world, seconds)
        while not (value := holds()):
            if deadline.passed():
                raise deadline.error(describe(holds))
            await scripts.next_frame()
        if isinstance(value, Coroutine):
            value.close()
            raise TypeError(f"{describe(holds)} is async, so it is no condition. Await it instead.")
        return value

    return named("app.wait_until", wait_until())


def event(
    world: World,
    kinds: type[E] | tuple[type[E], ...],
    target: Entity | None,
    where: Callable[[E], object] | None,
    timeout: float | None,
) -> Wait[E]:
    patterns, seconds = kinds if isinstance(kinds, tuple) else (kinds,), checked_timeout(timeout)
    if not patterns:
        raise ValueError("There is no event to wait for. Name one or more, such as rg.Click.")
    if where is not None:
        checks.takes(where, "where", "event")
    types = [resolve_pattern(pattern)[0] for pattern in patterns]
    names = " or ".join(kind.__name__ for kind in types)
    if target is not None:
        check_member(world, target, "What an event is awaited on")
        if not any(issubclass(kind, EntityEvent) for kind in types):
            raise TypeError(f"{names} never reaches an entity. Wait for it without one.")
        names += f" on {target}"

    async def wait_for() -> E:
        scripts, deadline = world.resource(Scripts), Deadline(world, seconds)
        scripts.check_thread()
        heard: list[E] = []

        def hear(on: On[Any]) -> None:
            if not heard and (where is None or where(on.event)):
                heard.append(on.event)

        observers = [
            world.observe(
                hear,
                pattern,
                entities=[target] if target is not None and issubclass(kind, EntityEvent) else None,
            )
            for pattern, kind in zip(patterns, types, strict=True)
        ]
        try:
            while not heard:
                if target is not None and not target.alive:
                    raise WorldError(f"{names} cannot come, as it was despawned. Cancel the wait first.")
                if deadline.passed():
                    raise deadline.error(names)
                await scripts.next_frame()
            return heard[0]
        finally:
            for observer in observers:
                observer.remove()

    return named("app.wait_for", wait_for())
