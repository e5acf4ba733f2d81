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
    """Anything that sets up a part of an app: its resources, systems and observers."""

    def build(self, world: World) -> None:
        """Set the world up. `World.add_plugin` calls it once."""


class World(WorldView):
    """Entities with components, resources, and the systems and observers that act on them.

    Its methods act at once. In a lifecycle observer or hook they wait until that operation ends.
    A system that takes a `World` is exclusive: nothing else runs beside it.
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
        """Make an entity from components, bundles, and tuples or lists of them."""
        structure = self._structure
        if name is None and parent is None and (entity := structure.spawn_if_inert(components)):
            return entity
        check_name(name)
        check_parent(self, parent)
        entity = structure.reserve()
        structure.perform(structure.spawn, entity, by_type(components), name, parent)
        return entity

    def spawn_batch(self, bundles: Iterable[object], *, parent: Entity | None = None) -> list[Entity]:
        """Make an entity from each item: a component, a bundle, or a tuple of them."""
        checked = [tuple(by_type([bundle]).values()) for bundle in bundles]
        return [self.spawn(*components, parent=parent) for components in checked]

    def insert_resource(self, resource: T) -> T:
        """Store the one object of its type, in place of any earlier one, and return it."""
        if isinstance(resource, type) or resource is None:
            raise TypeError(f"A resource is an object, not {resource!r}. Call the class to make one.")
        self._structure.check_unlocked()
        self._states.check_not_state(type(resource))
        self._resources[type(resource)] = resource
        return resource

    def remove_resource(self, kind: type) -> None:
        """Drop the resource of this type, if there is one."""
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

        Its first parameter is an `On`, and any others are those of a system. `pattern` and `filters`
        stand in for an annotation like `Annotated[On[Click], With[Door]]`. `components` adds to those
        of the pattern, and `entities` limits it to events that reach one of them.
        """
        self._structure.check_unlocked()
        observer = Observer(
            self, function, pattern, components, filters, [run_if] if callable(run_if) else run_if
        )
        self._observers.add(observer, None if entities is None else list(entities))
        return observer

    def is_observed(self, event: type[Event]) -> bool:
        """Whether any observer, global or an entity's, takes this event. If not, it need not be made."""
        return self._observers.hears(event)

    def trigger(self, event: Event, target: Entity | None = None, *, components: Iterable[type] = ()) -> None:
        """Run the event's observers now. `components` are those that patterns match on."""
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
        """Leave a message for every `MessageReader` of its type, until the end of the next frame."""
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
        """The schedule with this label. It is made if there is none."""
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
        """Run one frame's schedules, this long after the last frame. An `App` does this for you."""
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
        """Add a state machine over an Enum. With `within`, it exists only while that state is current."""
        self._structure.check_unlocked()
        self._states.add(initial, within)

    def set_state(self, state: Enum, *, if_different: bool = False) -> None:
        """Ask for a state, from the next `apply_state_transition` on. The last request wins.

        Asking for the current state leaves and enters it again, unless `if_different` is true.
        """
        self._structure.check_unlocked()
        self._states.request(state, if_different)

    def add_plugin(self, plugin: Plugin) -> None:
        """Build the plugin, unless one of its type was built already. If that one differs, it warns."""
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
        """Inside the block, call `listener(what, start, seconds)` as each system, observer or callback ends.

        `what` is the function, a script's name, "draw" for drawing, or "outside" for the program's own code
        between frames. `start` is on the clock of `time.perf_counter`. Overlapping systems are not timed.
        """
        return self._slow_calls.telling(listener)

    @contextmanager
    def read_only(self, where: str) -> Iterator[WorldView]:
        """Refuse structural changes inside the block. Errors say "cannot be changed `where`"."""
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
