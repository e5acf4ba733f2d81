"""The one builder for systems and sets."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import TypeAlias

from .conditions import Condition, as_condition
from .errors import ScheduleError, calling_line
from .system import System

SetName: TypeAlias = str | Enum
Target: TypeAlias = SetName | Callable[..., object]


def apply_deferred() -> None:
    """A system that applies the commands queued by the systems before it. This is called a sync point."""


@dataclass(frozen=True, slots=True)
class Order:
    """How one thing follows another, and the line that said so."""

    weak: bool
    sync: bool
    line: str = field(default_factory=calling_line)


@dataclass(frozen=True, eq=False)
class Group:
    """Systems and sets, with rules for when they run. Create one with `group` or `chain`.

    Each method returns a new group. In the ordering methods, `weak=True` orders two systems only if one
    writes what the other uses, or the first has `Commands`. `sync=False` lets the later system run before the
    earlier one's commands are applied.
    """

    _members: tuple[Group | System | SetName, ...]
    _chained: Order | None = None
    _before: tuple[tuple[Target, Order], ...] = ()
    _after: tuple[tuple[Target, Order], ...] = ()
    _sets: tuple[tuple[SetName, str], ...] = ()
    _conditions: tuple[System, ...] = ()
    _member_conditions: tuple[System, ...] = ()
    _ambiguous_with: tuple[Target, ...] | None = None
    _name: SetName | None = None

    def before(self, *targets: Target, weak: bool = False, sync: bool = True) -> Group:
        """Run before these systems or sets, where they exist."""
        return replace(self, _before=self._before + _orders(targets, Order(weak, sync)))

    def after(self, *targets: Target, weak: bool = False, sync: bool = True) -> Group:
        """Run after these systems or sets, where they exist."""
        return replace(self, _after=self._after + _orders(targets, Order(weak, sync)))

    def chain(self, *, weak: bool = False, sync: bool = True) -> Group:
        """Run the members one after another, in the order given."""
        return replace(self, _chained=Order(weak, sync))

    def in_set(self, *names: SetName) -> Group:
        """Join these sets, and inherit their order and conditions."""
        for name in names:
            if not isinstance(name, str | Enum):
                raise ScheduleError(f"A set is named by a string or an Enum member, not {name!r}.")
        return replace(self, _sets=self._sets + tuple((name, calling_line()) for name in names))

    def named(self, name: SetName) -> Group:
        """Give the group a name, by which it can be ordered, looked up and removed."""
        return replace(self.in_set(name), _name=name)

    def run_if(self, *conditions: Condition, each: bool = False) -> Group:
        """Run only if all the conditions hold.

        They are tested once, just before the first member, or with `each=True` before each system.
        """
        systems = tuple(map(as_condition, conditions))
        if each:
            return replace(self, _member_conditions=self._member_conditions + systems)
        return replace(self, _conditions=self._conditions + systems)

    def ambiguous_with(self, *targets: Target) -> Group:
        """Do not report ambiguities with these systems or sets, or with any if none are given."""
        _check_targets(targets)
        if not targets or self._ambiguous_with == ():
            return replace(self, _ambiguous_with=())
        return replace(self, _ambiguous_with=(self._ambiguous_with or ()) + targets)


Member: TypeAlias = Group | Target


def group(*members: Member) -> Group:
    """Collect systems, set names and other groups, so that you can give them rules.

    It does not order them.
    """
    if any(isinstance(member, list | tuple) for member in members):
        raise ScheduleError("Systems cannot be given as a list or tuple. Write group(a, b) or chain(a, b).")
    return Group(tuple(m if isinstance(m, Group | str | Enum) else System(m) for m in members))


def chain(*members: Member, weak: bool = False, sync: bool = True) -> Group:
    """Like `group`, but the members run one after another in the order given."""
    return group(*members).chain(weak=weak, sync=sync)


def _orders(targets: tuple[Target, ...], order: Order) -> tuple[tuple[Target, Order], ...]:
    _check_targets(targets)
    return tuple((target, order) for target in targets)


def _check_targets(targets: tuple[Target, ...]) -> None:
    for target in targets:
        if not isinstance(target, str | Enum) and not callable(target):
            cure = " Name the group with .named() and use its name." if isinstance(target, Group) else ""
            raise ScheduleError(
                f"Expected a system or the name of a set, not a {type(target).__name__}.{cure}"
            )
