"""Observers: functions that run at once when an event is triggered."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar, get_args, get_origin

from .component import check_types
from .conditions import Condition, as_condition
from .entity import Entity, check_member, check_usable
from .errors import Action, ScheduleError, WorldError, raise_first, run_all, run_for
from .events import EntityEvent, Event, EventPattern, is_pattern, resolve_pattern
from .query import QuerySpec, unpack
from .system import BoundSystem, System

if TYPE_CHECKING:
    from .rows import Selector
    from .world import World

E = TypeVar("E", bound=Event, covariant=True)


class On(Generic[E]):
    """The first argument of an observer, which holds the `event` and the `world`.

    As an annotation, `On[Click]` or `On[Add[Health]]` says which events the observer receives.

    ```python
    def clicked(on: rg.On[rg.Click]) -> None:
        print(on.entity.name, on.event.hit.point)


    app.observe(clicked)
    ```
    """

    __slots__ = ("_entity", "_original", "_stopped", "event", "observer", "world")

    observer: Observer

    def __init__(self, world: World, event: E, target: Entity | None) -> None:
        self.world = world
        self.event = event
        self._entity = self._original = target
        self._stopped = False

    @property
    def entity(self) -> Entity:
        """The entity that the event has reached. It changes as the event bubbles up to the ancestors."""
        return self._targeted(self._entity)

    @property
    def original(self) -> Entity:
        """The entity that the event was triggered on."""
        return self._targeted(self._original)

    def stop(self) -> None:
        """Stop the event from bubbling to the parent. The current entity's other observers still run."""
        self._stopped = True

    def _targeted(self, entity: Entity | None) -> Entity:
        if entity is None:
            raise WorldError(f"{type(self.event).__name__} has no target. Derive it from EntityEvent.")
        return entity


class Observer:
    """A registered observer, as `observe` returns it."""

    _serials = itertools.count()

    def __init__(
        self,
        world: World,
        function: Callable[..., object],
        pattern: object,
        components: Iterable[type],
        filters: Iterable[object],
        conditions: Iterable[Condition],
    ) -> None:
        if is_pattern(function):
            raise ScheduleError(f"The function comes first: observe(function, {function.__name__}).")
        system = System(function, "observer")
        bare, metadata, _ = unpack(system.first_annotation)
        if pattern is None:
            if get_origin(bare) is not On:
                raise ScheduleError(
                    f"{system} does not say which event it wants. "
                    "Annotate its first parameter as On[Click], or pass the event: observe(function, Click)."
                )
            pattern = get_args(bare)[0]
        try:
            self._event, named = resolve_pattern(pattern)
            spec = QuerySpec.parse((), (*metadata, *filters))
        except ScheduleError as error:
            raise ScheduleError(f"{system}: {error}") from None
        if spec.added or spec.changed:
            raise ScheduleError(
                f"{system} can filter its target by With and Without only. Observe Add or Insert."
            )
        named += tuple(components)
        check_types(named)
        self._components = frozenset(named)
        self._filter = spec.selector if spec.selector.required or spec.selector.excluded else None
        if self._filter and not issubclass(self._event, EntityEvent) and self._event is not Event:
            raise ScheduleError(
                f"{system} filters its target, but {self._event.__name__} has none. "
                "Derive it from EntityEvent."
            )
        self._conditions = [BoundSystem(as_condition(condition), world) for condition in conditions]
        self._system = BoundSystem(system, world)
        self._serial = next(self._serials)
        self._entities: set[Entity] = set()
        self._active = True

    def __repr__(self) -> str:
        return f"<{self._system.system}>"

    @property
    def active(self) -> bool:
        """Whether the observer is registered.

        It is false after `remove`, or once all its entities are gone.
        """
        return self._active

    def remove(self) -> None:
        """Unregister the observer at once. Calling it again does nothing."""
        self._system.world._observers.remove(self)

    def _run(self, on: On[Any], queue: list[Action]) -> None:
        if self._filter and not (on._entity is not None and self._filter.matches(on._entity)):
            return
        if self._conditions and not all([condition.holds() for condition in self._conditions]):  # noqa: C419
            return
        system = self._system
        system.world._structure.nesting.calling(system.system.function)
        outer, system.commands._queue = system.commands._queue, queue
        on.observer, before = self, len(queue)
        try:
            result = system.run(on)
            if result is not None and (take := system.world._observers.take_result):
                take(result)
        except AttributeError as error:
            if error.obj is on and hasattr(on.event, error.name or ""):
                error.add_note(f"An observer gets an On, which holds the event. Write on.event.{error.name}.")
            raise
        finally:
            system.commands._queue = outer
            if len(queue) > before:
                queue[before:] = [partial(run_for, system.system, action) for action in queue[before:]]


class Observers:
    """Every observer of a world, and the order in which an event reaches them."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.take_result: Callable[[object], None] | None = None
        """Gets what an observer returns, which is how an app comes to run it as a script."""
        self._global: list[Observer] = []
        self._counts: Counter[type] = Counter()
        self._routes: dict[tuple[type, tuple[type, ...]], list[Observer]] = {}
        self._filters: dict[tuple[type, ...], list[Selector]] = {}

    def add(self, observer: Observer, entities: Sequence[Entity] | None) -> None:
        if entities is None:
            self._global.append(observer)
            self._counts[observer._event] += 1
            self.forget_routes()
            return
        if not issubclass(observer._event, EntityEvent):
            raise ScheduleError(
                f"{observer._event.__name__} never reaches an entity. "
                "Use world.observe(), or derive it from EntityEvent."
            )
        for entity in entities:
            check_member(self._world, entity, "What an observer watches")
            if entity._alive is False:
                check_usable(entity)
        observer._entities = set(entities)
        observer._active = bool(entities)
        self._counts[observer._event] += observer._active
        for entity in observer._entities:
            entity._observers = [*(entity._observers or ()), observer]

    def remove(self, observer: Observer) -> None:
        self._counts[observer._event] -= observer._active
        if observer._active and not observer._entities:
            self._global.remove(observer)
            self.forget_routes()
        for entity in observer._entities:
            entity._observers = [other for other in entity._observers or () if other is not observer]
        observer._entities = set()
        observer._active = False

    def forget(self, entity: Entity) -> None:
        for observer in entity._observers or ():
            observer._entities.discard(entity)
            observer._active = bool(observer._entities)
            self._counts[observer._event] -= not observer._active
        entity._observers = None

    def hears(self, event: type) -> bool:
        return any(map(self._counts.get, event.__mro__))

    def watches(self, entity: Entity, events: tuple[type, ...]) -> bool:
        for observer in entity._observers or ():
            if observer._event in events:
                return True
        filters = self._filters.get(events)
        if filters is None:
            filters = self._filters[events] = [
                o._filter for o in self._global if o._filter and o._event in events
            ]
        return bool(filters) and any(selector.matches(entity) for selector in filters)

    def check_trigger(self, event: object, target: Entity | None, components: tuple[type, ...]) -> None:
        check_types(components)
        name = type(event).__name__
        if isinstance(event, type):
            raise TypeError(f"{event.__name__} is a class, not an event. Write {event.__name__}().")
        if not isinstance(event, Event) or isinstance(event, EventPattern):
            raise TypeError(f"{name} is not an event. Derive it from Event or EntityEvent.")
        if isinstance(event, EntityEvent):
            check_member(self._world, target, f"The target of {name}")
        elif target is not None:
            raise TypeError(f"{name} cannot have a target. Derive it from EntityEvent.")

    def trigger(self, event: Event, target: Entity | None, components: tuple[type, ...]) -> None:
        """Run the observers of every hop, then the commands that they gave."""
        structure = self._world._structure
        caused: list[Action] = []
        queue = caused if structure.queue is None else structure.queue
        on = On(self._world, event, target)
        bubbles = isinstance(event, EntityEvent) and event.bubbles
        errors: list[BaseException] = []
        structure.nesting.descend()
        try:
            # The path is fixed first, so that it survives an observer that despawns its target.
            for hop in list(target.lineage()) if target is not None and bubbles else [target]:
                on._entity = hop
                for observer in self.route(type(event), hop, components):
                    if observer._active and (hop is None or hop._alive):
                        observer._run(on, queue)
                if on._stopped:
                    break
        except Exception as error:
            errors.append(error)
        finally:
            structure.nesting.ascend()
        if caused or errors:
            run_all([partial(raise_first, errors), partial(structure.nesting.run, caused)])

    def notify(
        self, kind: Any, entity: Entity, components: tuple[type, ...] | None, errors: list[BaseException]
    ) -> None:
        """Trigger a lifecycle event. Its operation must end whatever observers raise."""
        route = self.route(kind, entity, components or ())
        if route:
            on = On(self._world, kind() if components is None else kind(components), entity)
            queue = self._world._structure.queue
            assert queue is not None
            for observer in route:
                try:
                    if observer._active:
                        observer._run(on, queue)
                except BaseException as error:
                    errors.append(error)

    def route(self, kind: type, target: Entity | None, components: tuple[type, ...]) -> list[Observer]:
        route = self._routes.get((kind, components))
        if route is None:
            route = self._routes[kind, components] = _ordered(self._global, kind, components)
        if target is not None and target._observers:
            own = [observer for observer in target._observers if issubclass(kind, observer._event)]
            return _ordered(route + own, kind, components) if own else route
        return route

    def forget_routes(self) -> None:
        """And the archetypes, which rest on them."""
        self._routes.clear()
        self._filters.clear()
        self._world._structure.archetypes.clear()


def _ordered(observers: list[Observer], kind: type, components: tuple[type, ...]) -> list[Observer]:
    """Those that match: without components first, then by component; global before the entity's own."""
    ranked = []
    for observer in observers:
        if issubclass(kind, observer._event):
            ranks = [rank for rank, component in enumerate(components) if component in observer._components]
            if ranks or not observer._components:
                ranked.append((ranks[:1], bool(observer._entities), observer._serial, observer))
    return [entry[-1] for entry in sorted(ranked)]


def hand_results_to(world: World, take: Callable[[object], None]) -> None:
    """Have what the world's observers return passed to this function."""
    world._observers.take_result = take


def run_first(observer: Observer) -> None:
    """Put a global observer before all that were added earlier, for tools that watch an app."""
    observer._serial = -1 - observer._serial
    observer._system.world._observers.forget_routes()
