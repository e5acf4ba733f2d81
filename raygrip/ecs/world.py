"""The world: entities, resources, observers and schedules behind one object."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from enum import Enum
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from raygrip._base.checks import number

from .commands import Commands
from .component import by_type, check_types
from .conditions import Condition
from .entity import Entity, check_name, check_parent, check_usable
from .errors import ScheduleError, ScheduleWarning, WorldError
from .events import Event
from .frame import StateTransition, check_not_quoted, run_frame
from .groups import Group, Member
from .life import Close, Closed, Open, Running
from .messages import Messages
from .observers import Observer, Observers
from .schedule import Schedule
from .states import States
from .structure import Structure
from .time import SECOND, Time
from .timing import SlowCalls
from .view import WorldView

if TYPE_CHECKING:
    from .query import Query
    from .rows import Rows, Selector

T = TypeVar("T")


class Plugin(Protocol):
    """A plugin is any object whose `build` method adds resources, systems and observers to a world."""

    def build(self, world: World) -> None:
        """Add the plugin's resources, systems and observers. `World.add_plugin` calls this once."""


class World(WorldView):
    """The container of all entities, resources, systems and observers. An app's world is `app.world`.

    Its methods take effect at once, except in a component's hook or an observer of a lifecycle event such as
    `Add`. There they wait until the current operation ends. A system that takes a `World` never runs in
    parallel with another.

    ```python
    app.world.spawn(rg.Mesh.box(0.1), rg.Grabbable(), name="cube")
    for entity, _ in app.world.query(rg.Entity, rg.Grabbable):
        print(entity.name)
    ```
    """

    def __init__(self) -> None:
        self._resources = {Time: Time()}
        super().__init__(self)
        self._view = WorldView(self)
        self._tick = 0
        self._messages = Messages()
        self._structure = Structure(self)
        self._observers = Observers(self)
        self._states = States(self)
        self._rows: dict[Selector, Rows] = {}
        self._queries: dict[object, Query[*tuple[Any, ...]]] = {}
        self._schedules: dict[Hashable, Schedule] = {}
        self._plugins: dict[type, object] = {}
        self._slow_calls = SlowCalls(maxlen=64)
        self._started = self._stepping = False
        self.add_systems(StateTransition, apply_state_transition)

    def spawn(self, *components: object, name: str | None = None, parent: Entity | None = None) -> Entity:
        """Create an entity with these components. Bundles, tuples and lists of components are unpacked."""
        structure = self._structure
        if name is None and parent is None and (entity := structure.spawn_if_inert(components)):
            return entity
        check_name(name)
        check_parent(self, parent)
        entity = structure.reserve()
        structure.perform(structure.spawn, entity, by_type(components), name, parent)
        return entity

    def spawn_batch(self, bundles: Iterable[object], *, parent: Entity | None = None) -> list[Entity]:
        """Create one entity for each item, which is a component, a bundle or a tuple of them."""
        checked = [tuple(by_type([bundle]).values()) for bundle in bundles]
        return [self.spawn(*components, parent=parent) for components in checked]

    def insert_resource(self, resource: T) -> T:
        """Store the object as the resource of its class, replacing any earlier one, and return it."""
        if isinstance(resource, type) or resource is None:
            raise TypeError(f"A resource is an object, not {resource!r}. Call the class to make one.")
        self._structure.check_unlocked()
        self._states.check_not_state(type(resource))
        self._resources[type(resource)] = resource
        return resource

    def remove_resource(self, kind: type) -> None:
        """Remove the resource of this class, if there is one."""
        check_types([kind])
        self._structure.check_unlocked()
        self._states.check_not_state(kind)
        self._resources.pop(kind, None)

    def observe(
        self,
        function: Callable[..., object],
        pattern: object = None,
        *,
        entities: Iterable[Entity] | None = None,
        components: Iterable[type] = (),
        filters: Iterable[object] = (),
        run_if: Condition | Iterable[Condition] = (),
    ) -> Observer:
        """Call the function whenever a matching event is triggered.

        The function's first parameter receives an `On`, and any others are like those of a system. Instead of
        an annotation such as `Annotated[On[Click], With[Door]]`, you can pass the event class as `pattern`
        and the filters as `filters`. `components` adds to the components of a pattern such as `Add[A]`.
        `entities` limits the observer to events that reach those entities, and `run_if` gives it conditions.
        """
        self._structure.check_unlocked()
        observer = Observer(
            self, function, pattern, components, filters, [run_if] if callable(run_if) else run_if
        )
        self._observers.add(observer, None if entities is None else list(entities))
        return observer

    def is_observed(self, event: type[Event]) -> bool:
        """Whether any observer receives this class of event.

        Use it to skip work for events that nobody wants.
        """
        return self._observers.hears(event)

    def trigger(self, event: Event, target: Entity | None = None, *, components: Iterable[type] = ()) -> None:
        """Run the event's observers now. `components` says which components an `EventPattern` can match."""
        self._structure.check_unlocked()
        components = tuple(components)
        self._observers.check_trigger(event, target, components)
        if target is None or target._alive:
            self._observers.trigger(event, target, components)
            return
        check_usable(target)  # which leaves an entity whose spawn waits for the running operation
        later = Commands(self)
        later.trigger(event, target, components=components)
        self._structure.defer(later.apply)

    def send(self, message: object) -> None:
        """Queue a message for every `MessageReader` of its class.

        It is kept until the end of the next frame.
        """
        if isinstance(message, type):
            raise TypeError(f"{message.__name__} is a class, not a message. Write {message.__name__}().")
        self._structure.check_unlocked()
        self._messages[type(message)].send(message)

    def add_systems(self, label: Hashable, *members: Member) -> None:
        """Add systems and sets to the schedule with this label, such as `Update` or `OnEnter(state)`."""
        self.schedule(label).add(*members)
        if label is Open and Running in self._resources:
            warnings.warn(
                "The app is open already, so these systems of Open wait for its next run. "
                "Add them, or their plugin, before the first frame.",
                ScheduleWarning,
                stacklevel=2,
            )

    def schedule(self, label: Hashable) -> Schedule:
        """Return the schedule with this label, creating it if necessary."""
        if callable(label) or isinstance(label, Group):
            raise ScheduleError(f"{label!r} is not a schedule. Name one first: add_systems(Update, system).")
        self._structure.check_thread()
        if label not in self._schedules:
            check_not_quoted(label)
            self._schedules[label] = Schedule()
            self._schedules[label]._despite_errors = label is Close or label is Closed
        return self._schedules[label]

    def run_schedule(self, label: Hashable) -> None:
        """Run the schedule with this label, if there is one."""
        if schedule := self._schedules.get(label):
            schedule.run(self)
        else:
            check_not_quoted(label)

    def step(self, seconds: float = 0.0) -> None:
        """Run one frame, `seconds` after the last one. An `App` calls this for you."""
        self._structure.check_unlocked()
        if self._stepping or self._structure.queue is not None:
            raise WorldError("A frame cannot begin here. Step from outside systems, observers and hooks.")
        delta_ns = round(number(seconds, "The length of a step", low=0) * SECOND)
        self._stepping = True
        try:
            run_frame(self, delta_ns)
        finally:
            self._stepping = False

    def add_state(self, initial: Enum, *, within: Enum | None = None) -> None:
        """Add a state machine whose states are the members of an enum, starting at `initial`.

        With `within`, it exists only while that other state is current.
        """
        self._structure.check_unlocked()
        self._states.add(initial, within)

    def set_state(self, state: Enum, *, if_different: bool = False) -> None:
        """Request a state, which becomes current in the next `StateTransition`. The last request wins.

        Requesting the current state leaves and re-enters it, unless `if_different` is true.
        """
        self._structure.check_unlocked()
        self._states.request(state, if_different)

    def add_plugin(self, plugin: Plugin) -> None:
        """Call the plugin's `build`, unless the world already has a plugin of its class.

        A second plugin whose attributes differ from those of the first gives a warning.
        """
        if isinstance(plugin, type):
            raise TypeError(f"{plugin.__name__} is a class, not a plugin. Write {plugin.__name__}().")
        self._structure.check_thread()
        if not callable(getattr(plugin, "build", None)):
            raise TypeError(f"A plugin is an object with a method build(world), not {plugin!r}.")
        kind = type(plugin)
        if kind in self._plugins:
            if _differ(self._plugins[kind], _settings_of(plugin)):
                warnings.warn(
                    f"This {kind.__name__} is not built, as the world has another with different settings. "
                    "A world takes one plugin of each class, so give the first all that both should do.",
                    ScheduleWarning,
                    stacklevel=2,
                )
            return
        self._plugins[kind] = _settings_of(plugin)  # first, as plugins may add each other
        try:
            plugin.build(self)
        except BaseException:
            del self._plugins[kind]  # or a second try would be skipped in silence
            raise

    def timing(
        self, listener: Callable[[Callable[..., Any] | str, float, float], object]
    ) -> AbstractContextManager[None]:
        """Return a context manager for profiling, which calls `listener(what, start, seconds)`.

        The listener is called as each system, observer or callback ends. `what` is the function, a script's
        name, "draw" for drawing, or "outside" for your own code between frames. `start` is a time from
        `time.perf_counter`. Systems that run in parallel are not timed.
        """
        return self._slow_calls.telling(listener)

    @contextmanager
    def read_only(self, where: str) -> Iterator[WorldView]:
        """Return a context manager in which spawning, inserting, removing and despawning raise `WorldError`.

        `where` completes the error message "cannot be changed ...".
        """
        outer, self._structure.lock = self._structure.lock, where
        try:
            yield self._view
        finally:
            self._structure.lock = outer


def _settings_of(plugin: Plugin) -> object:
    """Its attributes, with or without slots, before `build` adds any."""
    state = object.__getstate__(plugin)
    return dict(state) if isinstance(state, dict) else state


def _differ(one: object, other: object) -> bool:
    try:
        return bool(one != other)
    except (ValueError, TypeError, RuntimeError):  # as arrays give, which are not the same object then
        return True


def apply_state_transition(world: World) -> None:
    """The system that makes requested states current. Every frame runs it in `StateTransition`."""
    world._states.apply()
