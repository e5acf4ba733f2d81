"""A schedule's systems and sets, with the memberships and orders between them."""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum

from .access import SystemAccess
from .errors import ScheduleError, describe, name_of
from .groups import Group, Order, SetName, Target, apply_deferred
from .system import System


@dataclass(eq=False)
class GraphNode:
    """A system, a named set, or (with neither) a group."""

    system: System | None = None
    name: SetName | None = None
    alias: SetName | None = None
    members: list[GraphNode] = field(default_factory=list)
    sets: dict[GraphNode, str] = field(default_factory=dict)  # each with the line that joined it
    conditions: list[System] = field(default_factory=list)
    member_conditions: list[System] = field(default_factory=list)

    def __str__(self) -> str:
        if self.system:
            return describe(self.system.function)
        if self.name is not None:
            return f"set {self.name!r}" if isinstance(self.name, str) else f"set {self.name}"
        return " and ".join(map(str, self.members)) or "an absent system"

    @property
    def title(self) -> str:
        """A system's short name."""
        assert self.system
        return name_of(self.system.function) + (f" as {self.alias}" if self.alias is not None else "")

    @property
    def is_sync(self) -> bool:
        return self.system is not None and self.system.function is apply_deferred

    @functools.cached_property
    def access(self) -> SystemAccess:
        """What a system touches, with the conditions that it is under."""
        assert self.system
        conditions = [c.access for node in self.above() for c in (*node.conditions, *node.member_conditions)]
        own = SystemAccess(exclusive=True) if self.is_sync else self.system.access
        return functools.reduce(operator.or_, conditions, own)

    def below(self) -> list[GraphNode]:
        """Itself and everything in it."""
        return _reach(self, lambda node: node.members)

    def above(self) -> list[GraphNode]:
        """Itself and every set that it is in."""
        return _reach(self, lambda node: node.sets)

    def systems(self) -> list[GraphNode]:
        return [node for node in self.below() if node.system]


def _reach(start: GraphNode, neighbours: Callable[[GraphNode], Iterable[GraphNode]]) -> list[GraphNode]:
    found, seen = [start], {start}
    for node in found:
        fresh = [other for other in dict.fromkeys(neighbours(node)) if other not in seen]
        seen.update(fresh)
        found.extend(fresh)
    return found


class Graph:
    """Groups become nodes that contain their members, so they follow the same rules as named sets."""

    def __init__(self, groups: Iterable[Group]) -> None:
        self.nodes: list[GraphNode] = []
        self.orders: list[tuple[GraphNode, GraphNode, Order]] = []
        self.exemptions: list[tuple[GraphNode, GraphNode | None]] = []
        self._sets: dict[object, GraphNode] = {}
        self._absent: list[tuple[Target, GraphNode]] = []
        self._groups: list[tuple[Group, GraphNode]] = []
        for group in groups:
            self._add(group)

    def link(self) -> None:
        """Resolve the names in ordering rules, now that every system is known."""
        for group, node in self._groups:
            self.orders += [(node, self._target(target, rule.line), rule) for target, rule in group._before]
            self.orders += [(self._target(target, rule.line), node, rule) for target, rule in group._after]
            if group._ambiguous_with == ():
                self.exemptions.append((node, None))
            for target in group._ambiguous_with or ():
                self.exemptions += [(node, other) for other in self.find(target)]

    def find(self, target: Target) -> list[GraphNode]:
        if isinstance(target, str | Enum):
            return [self._set(target)] if _key(target) in self._sets else []
        return [node for node in self.nodes if node.system and node.system.function == target]

    def redundancies(self) -> Iterator[str]:
        for node in self.nodes:
            if node.system or node.name is not None:
                direct = _reach(node, lambda n, node=node: n.sets if n is node or n.name is None else ())  # type: ignore[misc]
                for inner, outer in itertools.permutations([n for n in direct[1:] if n.name is not None], 2):
                    if outer in inner.above():
                        yield f"{node} is in {outer} both directly and through {inner}. Drop one in_set()."

    def _new(self, node: GraphNode) -> GraphNode:
        self.nodes.append(node)
        return node

    def _set(self, name: SetName) -> GraphNode:
        if _key(name) not in self._sets:
            self._sets[_key(name)] = self._new(GraphNode(name=name))
        return self._sets[_key(name)]

    def _add(self, item: Group | System | SetName) -> GraphNode:
        if isinstance(item, System):
            return self._new(GraphNode(system=item))
        if not isinstance(item, Group):
            return self._set(item)

        node = self._new(
            GraphNode(conditions=[*item._conditions], member_conditions=[*item._member_conditions])
        )
        self._groups.append((item, node))
        members = [self._add(member) for member in item._members]
        for member in members:
            _join(member, node, "")
        for name, line in item._sets:
            _join(node, self._set(name), line)
        if len(members) == 1 and members[0].system:
            members[0].alias = item._name
        elif len(members) == 1 and members[0].name is not None:
            members[0].conditions += node.conditions  # a set's conditions are tested together
            node.conditions = []
        if order := item._chained:
            # A weak link may bind nothing, so the order cannot be left to transitivity.
            pairs = itertools.combinations(members, 2) if order.weak else itertools.pairwise(members)
            self.orders += [(first, second, order) for first, second in pairs]
        return node

    def _target(self, target: Target, line: str) -> GraphNode:
        if isinstance(target, str | Enum):
            return self._set(target)
        found = self.find(target) or [node for other, node in self._absent if other == target]
        if len(found) > 1:
            raise ScheduleError(
                f"The order at {line} names {describe(target)}, which is in the schedule {len(found)} times. "
                "Name the one you mean with .named(), and order against that name."
            )
        if not found:
            found = [self._new(GraphNode())]
            self._absent.append((target, found[0]))
        return found[0]


def _key(name: SetName) -> object:
    """IntEnums of different types can be equal, and must still name different sets."""
    return name if isinstance(name, str) else (type(name), name)


def _join(member: GraphNode, container: GraphNode, line: str) -> None:
    container.members.append(member)
    member.sets[container] = line
