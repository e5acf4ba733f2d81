"""A sorted schedule as a list of steps, with sync points where commands are needed."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from . import ordering
from .access import SystemAccess
from .errors import name_of
from .graph import Graph, GraphNode
from .system import System


@dataclass(frozen=True, eq=False)
class Gate:
    """Conditions that are tested together, at most once in a run."""

    conditions: tuple[System, ...]


@dataclass(frozen=True, eq=False)
class Step:
    """A system, or without one a sync point. Masks hold one bit for each node."""

    system: System | None = None
    node: GraphNode | None = None
    gates: tuple[Gate, ...] = ()
    bit: int = 0
    follows: int = 0

    @property
    def access(self) -> SystemAccess:
        """What it touches, its conditions included."""
        return self.node.access if self.node else SystemAccess(exclusive=True)

    def __str__(self) -> str:
        if self.node is None:
            return "apply_deferred (automatic)"
        sets = [str(node.name) for node in self.node.above() if node.name not in (None, self.node.alias)]
        conditions = [name_of(c.function) for gate in self.gates for c in gate.conditions]
        in_sets = f"  in {', '.join(sets)}" if sets else ""
        return self.node.title + in_sets + (f"  if {' and '.join(conditions)}" if conditions else "")


@dataclass(frozen=True)
class Ambiguity:
    """Two systems that have no rule for their order, although one writes data that the other uses."""

    first: str
    second: str
    data: tuple[str, ...]

    def __str__(self) -> str:
        return (
            f"{self.first} and {self.second} both use {', '.join(self.data)} in no stated order. "
            "Order them, or mark them with ambiguous_with()."
        )


def make_steps(graph: Graph, auto_sync: bool) -> list[Step]:
    edges = ordering.edges_of(graph)
    points = ordering.sort(graph, edges)
    position = {point: index for index, point in enumerate(points)}
    guarded = sorted(
        (node for node in graph.nodes if node.conditions or node.member_conditions),
        key=lambda node: (-_size(node), position[node, False]),
    )
    set_gates = {node: Gate(tuple(node.conditions)) for node in guarded if node.conditions}
    follows: dict[ordering.Point, int] = {}  # the systems that are ordered before a point
    needs: dict[ordering.Point, int] = {}  # those of them whose commands it must see
    unapplied = 0
    steps: list[Step] = []
    for point in points:
        node, is_end = point
        follows[point] = needs[point] = 0
        for earlier, order in edges[point]:
            follows[point] |= follows[earlier]
            needs[point] |= follows[earlier] if order and order.sync else needs[earlier]
        if node.system is None:
            continue
        bit = 1 << position[node, False]
        if is_end:
            follows[point] |= bit
            continue

        outermost_first = list(filter(set(node.above()).__contains__, guarded))
        gates = [set_gates[container] for container in outermost_first if container in set_gates]
        if own := [c for container in outermost_first for c in container.member_conditions]:
            gates.append(Gate(tuple(own)))
        access = node.system.access
        if node.is_sync:
            unapplied = unapplied if gates else 0
        elif auto_sync and unapplied & (follows[point] if access.exclusive else needs[point]):
            steps.append(Step())
            unapplied = 0
        steps.append(Step(None if node.is_sync else node.system, node, tuple(gates), bit, follows[point]))
        if access.has_commands:
            unapplied |= bit
    return steps


def _size(node: GraphNode) -> int:
    """How many systems and named sets it covers, which tells outer from inner however they were nested."""
    return sum(member.system is not None or member.name is not None for member in node.below())


def ambiguities(graph: Graph, steps: list[Step]) -> Iterator[Ambiguity]:
    exempt = [
        (set(node.below()), set(other.below() if other else graph.nodes)) for node, other in graph.exemptions
    ]
    for a, b in itertools.combinations([step for step in steps if step.system], 2):
        if a.bit & b.follows or any(
            (a.node in x and b.node in y) or (a.node in y and b.node in x) for x, y in exempt
        ):
            continue
        if data := a.access.conflicts(b.access):
            yield Ambiguity(str(a.node), str(b.node), tuple(data))
