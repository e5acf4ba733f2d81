"""Schedules: systems, sets and rules, run in order."""

from __future__ import annotations

import copy
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

from raygrip._base.checks import one_of

from . import plan
from .errors import ScheduleError, ScheduleWarning
from .executors import Executor, Runner, ThreadedRunner
from .graph import Graph
from .groups import Group, Member, Target, group
from .system import BoundSystem, System

if TYPE_CHECKING:
    from .world import World

Severity: TypeAlias = Literal["ignore", "warn", "error"]

_GAP = group()
"""What is left of a removed system, so that a chain through it still holds."""


class Schedule:
    """A list of systems, with rules for their order. Changes to it apply from its next run.

    With `auto_sync`, a system's commands are applied before the systems that are ordered after it.
    `on_ambiguity` says what to do about conflicting systems that have no rule for their order, and
    `on_redundancy` about a system that joins a set twice. Both can be "ignore", "warn" or "error". All four
    settings are also attributes.

    ```python
    print(app.world.schedule(rg.ecs.PreUpdate).describe())
    ```
    """

    def __init__(
        self,
        *,
        executor: Executor = Executor.SINGLE_THREADED,
        auto_sync: bool = True,
        on_ambiguity: Severity = "ignore",
        on_redundancy: Severity = "warn",
    ) -> None:
        self.executor = executor
        self.auto_sync = auto_sync
        self.on_ambiguity = on_ambiguity
        self.on_redundancy = on_redundancy
        self._groups: list[Group] = []
        self._bound: dict[System, BoundSystem] = {}
        self._runner: Runner | None = None
        self._built_for: tuple[object, ...] = ()
        self._messages_read: set[object] = set()
        self._running = self._despite_errors = False

    def add(self, *members: Member) -> None:
        """Add functions, and groups of functions and sets."""
        self._groups += [_own_copy(group(member)) for member in members]
        self._changed()

    def remove(self, target: Target) -> None:
        """Remove a system, or every system in a set. Rules that were given to sets remain."""
        found = Graph(self._groups).find(target)
        if not found:
            raise ScheduleError(f"{target!r} is not in this schedule. Test with `in` first.")
        removed = {member.system for node in found for member in node.below() if member.system}
        self._groups = [rest for g in self._groups if (rest := _without(g, removed)) is not _GAP]
        self._changed()

    def __contains__(self, target: Target) -> bool:
        """Whether the schedule has this system, or a set of this name."""
        return bool(Graph(self._groups).find(target))

    def describe(self) -> str:
        """Return the running order as text, with a line for each system and sync point."""
        return "\n".join(f"{number}. {step}" for number, step in enumerate(self._plan()[1], 1))

    def ambiguities(self) -> list[plan.Ambiguity]:
        """Return the pairs of systems whose order matters, but is not fixed by any rule."""
        return list(plan.ambiguities(*self._plan()))

    def run(self, world: World) -> None:
        """Run the systems once. Contradictory ordering rules raise `ScheduleError`."""
        if self._running:
            raise ScheduleError("A schedule cannot run inside itself. Put the inner systems in another one.")
        if world._structure.lock is not None:
            world._structure.check_unlocked()
        runner = self._prepare(world)
        self._running = True
        try:
            runner.run_despite_errors() if self._despite_errors else runner.run()
        finally:
            self._running = False

    def _changed(self) -> None:
        self._runner = None
        systems = [leaf for g in self._groups for leaf in _leaves(g) if isinstance(leaf, System)]
        reads = {key for system in systems for key in system.access.reads}
        self._messages_read = {kind for what, kind in reads if what == "message"}

    def _plan(self) -> tuple[Graph, list[plan.Step]]:
        graph = Graph(self._groups)
        graph.link()
        return graph, plan.make_steps(graph, self.auto_sync)

    def _prepare(self, world: World) -> Runner:
        settings = world, self.executor, self.auto_sync, self.on_ambiguity, self.on_redundancy
        if self._runner is not None and settings == self._built_for:
            return self._runner
        if not isinstance(self.executor, Executor):
            raise TypeError(f"executor must be a member of Executor, not {self.executor!r}.")
        graph, steps = self._plan()
        _report(graph.redundancies(), self.on_redundancy, "on_redundancy")
        _report(map(str, plan.ambiguities(graph, steps)), self.on_ambiguity, "on_ambiguity")
        kept = {system: bound for system, bound in self._bound.items() if bound.world is world}
        systems = [step.system for step in steps if step.system]
        self._bound = {system: kept.get(system) or BoundSystem(system, world) for system in systems}
        if self.executor is Executor.MULTI_THREADED:
            self._runner = ThreadedRunner(world, steps, self._bound)
        else:
            self._runner = Runner(world, steps, self._bound, eager=self.executor is Executor.SIMPLE)
        self._built_for = settings
        return self._runner


def _report(findings: Iterable[str], severity: Severity, setting: str) -> None:
    one_of(severity, get_args(Severity), setting)
    if severity != "ignore" and (text := "\n".join(findings)):
        if severity == "error":
            raise ScheduleError(text)
        warnings.warn(text, ScheduleWarning, stacklevel=4)


def _own_copy(original: Group) -> Group:
    """A group may be added twice, and each of its systems then has state of its own."""
    members = (_own_copy(m) if isinstance(m, Group) else copy.copy(m) for m in original._members)
    return replace(original, _members=tuple(members))


def _without(root: Group, removed: set[System]) -> Group:
    members = tuple(
        _without(m, removed) if isinstance(m, Group) else _GAP if m in removed else m for m in root._members
    )
    if root is _GAP or (members and all(member is _GAP for member in members)):
        return _GAP
    return replace(root, _members=members)


def _leaves(root: Group) -> Iterator[object]:
    for member in root._members:
        yield from _leaves(member) if isinstance(member, Group) else (member,)
