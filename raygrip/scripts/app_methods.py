"""The part of `App` through which scripts and other threads use it."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from typing import Any, Protocol, TypeVar, TypeVarTuple, overload

from raygrip.ecs import Entity, Event, World
from raygrip.ecs.events import is_pattern

from . import presenting, tweens, waits
from .calls import Calls
from .presenting import Presentation
from .scheduler import Scripts
from .script import Script

T = TypeVar("T")
E = TypeVar("E", bound=Event)
Arguments = TypeVarTuple("Arguments")


class Mounted(Protocol):
    """A widget, which this area lies too low to name."""

    @property
    def entity(self) -> Entity: ...


class Scripting:
    """Its seconds are those of `Time.elapsed`, so they stand still while `Time.paused` is true."""

    world: World

    def start(self, script: Awaitable[T], *, timeout: float | None = None) -> Script[T]:
        """Run a coroutine, or anything else that can be awaited, across frames: each time after `Update`.

        What it raises goes to whoever awaits it, or else comes out of the frame. After `timeout` seconds
        it is cancelled, and raises `TimeoutError`. Closing the app cancels it.
        """
        return self.world.resource(Scripts).start(script, timeout)

    def wait(self, seconds: float = 0.0) -> Coroutine[Any, Any, None]:
        """Await this for the first later frame in which so many seconds have passed."""
        return waits.delay(self.world, seconds)

    def wait_until(
        self, condition: Callable[[], T | None], *, timeout: float | None = None
    ) -> Coroutine[Any, Any, T]:
        """Await this for the function's first true value. It is called at once, and then in each frame."""
        return waits.condition(self.world, condition, timeout)

    def wait_for(
        self,
        event: type[E] | tuple[type[E], ...],
        target: Entity | Mounted | None = None,
        *,
        where: Callable[[E], object] | None = None,
        timeout: float | None = None,
    ) -> Coroutine[Any, Any, E]:
        """Await this for the next event of a type, or of any of several, for which `where(event)` is true.

        With an entity or a widget as the `target`, an event that has a target must reach that one.
        """
        if any(map(is_pattern, target if isinstance(target, tuple) else [target])):
            raise TypeError("The event comes first: wait_for(Click, target). For several, give a tuple.")
        entity: Any = getattr(target, "entity", target)
        return waits.event(self.world, event, entity, where, timeout)

    def tween(
        self, target: object, seconds: float, /, *, ease: tweens.Ease = "smooth", **values: Any
    ) -> Coroutine[Any, Any, None]:
        """Await or `start` this to move attributes from their values to these.

        Of an entity they are `position`, `rotation`, `scale` and `color`. Of anything else they are those
        that hold a number, `Vec3`, `Quat`, `Color` or array. A later tween takes an attribute over.
        """
        return tweens.tween(self.world, target, seconds, ease, values)

    def present(
        self, stimulus: Entity | Mounted | None, *, frames: int | None = None, seconds: float | None = None
    ) -> Coroutine[Any, Any, Presentation]:
        """Await this to show an entity for so many frames, or the number nearest to `seconds`, and hide it.

        It shows from the current frame on, so one that follows another leaves no gap. `None` shows nothing,
        for a blank interval. These are the display's frames and seconds, which `Time` does not pause.
        """
        entity: Any = getattr(stimulus, "entity", stimulus)
        return presenting.present(self.world, entity, frames, seconds)

    @overload
    def call_soon(
        self, function: Callable[[*Arguments], Coroutine[Any, Any, T]], /, *arguments: *Arguments
    ) -> Future[T]: ...
    @overload
    def call_soon(self, function: Callable[[*Arguments], T], /, *arguments: *Arguments) -> Future[T]: ...
    def call_soon(self, function: Callable[[*Arguments], object], /, *arguments: *Arguments) -> Future[Any]:
        """From any thread, have the next frame call the function. An async one runs as a script.

        The future has what it returns or raises. It is cancelled if the app closes first, or is closed.
        """
        return self.world.resource(Calls).add(function, arguments)
