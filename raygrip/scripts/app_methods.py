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
    """The methods of `App` for scripts. Delays use `Time.elapsed`, so they stop while `Time.paused`."""

    world: World

    def start(self, script: Awaitable[T], *, timeout: float | None = None) -> Script[T]:
        """Start a coroutine or other awaitable as a script, which resumes in each frame after `Update`.

        An exception in the script goes to the code that awaits it. If nothing does, `step` or `run` raises
        it. After `timeout` seconds, the script is cancelled and raises `TimeoutError`. Closing the app
        cancels every script.
        """
        return self.world.resource(Scripts).start(script, timeout)

    def wait(self, seconds: float = 0.0) -> Coroutine[Any, Any, None]:
        """Await this to pause a script for `seconds` of `Time.elapsed`, and for at least one frame."""
        return waits.delay(self.world, seconds)

    def wait_until(
        self, condition: Callable[[], T | None], *, timeout: float | None = None
    ) -> Coroutine[Any, Any, T]:
        """Await this to pause a script until `condition()` returns a true value, and get that value.

        The function is called at once, and then in each frame. After `timeout` seconds, the wait raises
        `TimeoutError`.
        """
        return waits.condition(self.world, condition, timeout)

    def wait_for(
        self,
        event: type[E] | tuple[type[E], ...],
        target: Entity | Mounted | None = None,
        *,
        where: Callable[[E], object] | None = None,
        timeout: float | None = None,
    ) -> Coroutine[Any, Any, E]:
        """Await this to pause a script until the next event of a type, and get that event.

        `event` may be a tuple of types. With an entity or widget as `target`, events that are aimed at other
        entities are ignored. With `where`, only events for which `where(event)` is true count. After
        `timeout` seconds, the wait raises `TimeoutError`.
        """
        if any(map(is_pattern, target if isinstance(target, tuple) else [target])):
            raise TypeError("The event comes first: wait_for(Click, target). For several, give a tuple.")
        entity: Any = getattr(target, "entity", target)
        return waits.event(self.world, event, entity, where, timeout)

    def tween(
        self, target: object, seconds: float, /, *, ease: tweens.Ease = "smooth", **values: Any
    ) -> Coroutine[Any, Any, None]:
        """Animate attributes of `target` from their current values to the given ones over `seconds`.

        ```python
        cube = app.spawn(rg.Mesh.box(0.2), rg.Transform((0, 1.5, -1)))
        app.start(app.tween(cube, 0.5, position=(0, 2, -1), color="orange"))
        ```

        Await the result, or pass it to `start`. For an entity, you can animate `position`, `rotation`,
        `scale` and `color`. For any other object, you can animate attributes that hold a number, `Vec3`,
        `Quat`, `Color` or array. `ease` is "smooth", "linear", "in", "out", or a function of the elapsed
        fraction. If two tweens animate the same attribute, the later one wins.
        """
        return tweens.tween(self.world, target, seconds, ease, values)

    def present(
        self, stimulus: Entity | Mounted | None, *, frames: int | None = None, seconds: float | None = None
    ) -> Coroutine[Any, Any, Presentation]:
        """Await this to show an entity for an exact number of display frames, and then hide it.

        Give either `frames` or `seconds`, which is rounded to whole frames. The stimulus appears in the
        current frame, so consecutive presentations leave no gap. Pass `None` for a blank interval.
        `Time.paused` does not pause a presentation.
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
        """Have the app's thread call a function in the next frame. Any thread may call this.

        The returned future gets the function's result or exception. It is cancelled if the app is closed, or
        closes before the call. An `async` function runs as a script.
        """
        return self.world.resource(Calls).add(function, arguments)
