"""States: Enum members that switch schedules and entities on and off.

The current member of each Enum is a resource, so a system reads it as `Res[Mode]`.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import TYPE_CHECKING

from .component import Component
from .entity import Entity
from .errors import Action, WorldError, run_all
from .mistakes import explain

if TYPE_CHECKING:
    from .world import World


def check_states(*states: object) -> None:
    if not states:
        raise TypeError("Name at least one state.")
    for state in states:
        if not isinstance(state, Enum):
            raise TypeError(f"A state is a member of an Enum, not {state!r}.")


@dataclass(frozen=True, eq=False)
class _StateLabel:
    """Compares by identity of the members, as IntEnums of different types can be equal."""

    def __post_init__(self) -> None:
        check_states(*vars(self).values())

    def __hash__(self) -> int:
        return hash((type(self), *map(id, vars(self).values())))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(getattr(other, k) is v for k, v in vars(self).items())


@dataclass(frozen=True, eq=False)
class OnEnter(_StateLabel):
    """The schedule that runs when a state is entered."""

    state: Enum


@dataclass(frozen=True, eq=False)
class OnExit(_StateLabel):
    """The schedule that runs when a state is left. The state's resource already has the new value."""

    state: Enum


@dataclass(frozen=True, eq=False)
class OnTransition(_StateLabel):
    """The schedule that runs between `OnExit(old)` and `OnEnter(new)`."""

    old: Enum
    new: Enum


@dataclass(frozen=True)
class StateChange:
    """The message that is sent for each change of state. `old` or `new` is `None` if there was no state."""

    old: Enum | None
    new: Enum | None


@dataclass(frozen=True)
class DespawnOnExit:
    """A component that despawns the entity when this state is left, after `OnExit` has run."""

    state: Enum

    def __post_init__(self) -> None:
        check_states(self.state)


class VisibleIn(Component):
    """A component that shows the entity in any of these states, and hides it in all others."""

    def __init__(self, *states: Enum) -> None:
        check_states(*states)
        self.states = states

    def on_insert(self, entity: Entity) -> None:
        entity.visible = any(entity.world.get_resource(type(state)) is state for state in self.states)


explain(DespawnOnExit, VisibleIn, exact=True)


class States:
    """The state machines of a world. Those that depend on another come after it."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._machines: dict[type[Enum], tuple[Enum, Enum | None]] = {}
        self._entered: dict[type[Enum], Enum] = {}
        self._requests: dict[type[Enum], tuple[Enum, bool]] = {}

    def add(self, initial: Enum, within: Enum | None) -> None:
        check_states(initial)
        if type(initial) in self._machines:
            raise WorldError(f"{type(initial).__name__} was added already. Change it with set_state().")
        if within is not None:
            self._check_known(within)
        self._machines[type(initial)] = initial, within
        if within is None:
            self._world._resources[type(initial)] = initial

    def request(self, state: Enum, if_different: bool) -> None:
        self._check_known(state)
        self._requests[type(state)] = state, if_different

    def check_not_state(self, kind: type) -> None:
        if kind in self._machines:
            raise WorldError(f"{kind.__name__} is a state. Change it with set_state().")

    def enter_initial(self) -> None:
        self._transition({})

    def apply(self) -> None:
        if self._machines:
            self._world._structure.check_unlocked()
            requests, self._requests = self._requests, {}
            # A machine that is new enters its initial state before it leaves it.
            run_all([self.enter_initial, partial(self._transition, requests)])

    def _transition(self, requests: dict[type[Enum], tuple[Enum, bool]]) -> None:
        changes: list[tuple[Enum | None, Enum | None, bool]] = []
        for kind, (initial, within) in self._machines.items():
            old = self._entered.get(kind)
            new: Enum | None = initial if old is None else old
            requested, if_different = requests.get(kind, (None, False))
            if within is not None and self._entered.get(type(within)) is not within:
                new = requested = None
            elif requested is not None:
                new = requested
            if new is not old or requested is not None:
                self._set(kind, new)
                changes.append((old, new, new is not old or not if_different))
        if changes:
            run_all(self._consequences(changes))

    def _set(self, kind: type[Enum], state: Enum | None) -> None:
        if state is None:
            del self._entered[kind]
            del self._world._resources[kind]
        else:
            self._entered[kind] = state
            self._world._resources[kind] = state

    def _consequences(self, changes: list[tuple[Enum | None, Enum | None, bool]]) -> list[Action]:
        world = self._world
        actions: list[Action] = [partial(world.send, StateChange(old, new)) for old, new, _ in changes]
        for old, _, fully in reversed(changes):
            if old is not None and fully:
                actions += [partial(world.run_schedule, OnExit(old)), partial(self._despawn_with, old)]
        for old, new, _ in changes:
            if old is not None and new is not None:
                actions.append(partial(world.run_schedule, OnTransition(old, new)))
        changed: set[type] = {type(state) for old, new, fully in changes if fully for state in (old, new)}
        actions.append(partial(self._show_and_hide, changed))
        return actions + [
            partial(world.run_schedule, OnEnter(new))
            for _, new, fully in changes
            if new is not None and fully
        ]

    def _despawn_with(self, state: Enum) -> None:
        run_all(
            entity.despawn for entity, rule in self._world.query(Entity, DespawnOnExit) if rule.state is state
        )

    def _show_and_hide(self, changed: set[type]) -> None:
        run_all(
            partial(rule.on_insert, entity)
            for entity, rule in self._world.query(Entity, VisibleIn)
            if not changed.isdisjoint(map(type, rule.states))
        )

    def _check_known(self, state: Enum) -> None:
        check_states(state)
        if type(state) not in self._machines:
            raise WorldError(f"The world has no {type(state).__name__} state. Add it with world.add_state().")
