"""Sorts a schedule's graph, or explains why it cannot be sorted."""

from __future__ import annotations

import graphlib
import heapq
import itertools
from collections.abc import Iterator
from typing import TypeAlias

from .errors import ScheduleError
from .graph import Graph, GraphNode
from .groups import Order

Point: TypeAlias = tuple[GraphNode, bool]
"""The start (false) or end (true) of a node. Having both keeps order transitive through empty sets."""

Edges: TypeAlias = dict[Point, list[tuple[Point, Order | None]]]
"""What each point waits for, and by which rule. Membership has no rule."""


def edges_of(graph: Graph) -> Edges:
    _check_memberships(graph)
    edges: Edges = {}
    for node in graph.nodes:
        edges[node, False] = [((container, False), None) for container in node.sets]
        edges[node, True] = [((node, False), None), *(((member, True), None) for member in node.members)]
    for first, second, order in _binding_orders(graph):
        edges[second, False].append(((first, True), order))
    return edges


def sort(graph: Graph, edges: Edges) -> list[Point]:
    """Every point in running order. Of the systems that may run next, the first registered does."""
    sorter = graphlib.TopologicalSorter({point: [p for p, _ in waits] for point, waits in edges.items()})
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        raise ScheduleError(_explain(graph, edges, error.args[1])) from None
    rank = {node: index for index, node in enumerate(graph.nodes)}
    ready: list[tuple[bool, int, bool]] = []
    points = []
    while sorter.is_active():
        for node, is_end in sorter.get_ready():
            heapq.heappush(ready, (node.system is not None and not is_end, rank[node], is_end))
        _, index, is_end = heapq.heappop(ready)
        points.append((graph.nodes[index], is_end))
        sorter.done(points[-1])
    return points


def _binding_orders(graph: Graph) -> Iterator[tuple[GraphNode, GraphNode, Order]]:
    for first, second, order in graph.orders:
        if not order.weak:
            yield first, second, order
            continue
        for a, b in itertools.product(first.systems(), second.systems()):
            if a.access.has_commands or a.access.conflicts(b.access):
                yield a, b, order


def _check_memberships(graph: Graph) -> None:
    try:
        graphlib.TopologicalSorter({node: node.members for node in graph.nodes}).prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1]
        names = [str(node) for node in cycle[:-1] if node.name is not None]
        nesting = " is in ".join([*names, names[0]])
        lines = ", ".join(filter(None, (inner.sets[outer] for inner, outer in itertools.pairwise(cycle))))
        raise ScheduleError(
            f"A set cannot contain itself: {nesting}. Remove an in_set() at {lines}."
        ) from None


def _explain(graph: Graph, edges: Edges, cycle: list[Point]) -> str:
    for first, second, order in _binding_orders(graph):
        if fault := _overlap(first, second):
            return f"{fault} Remove the order at {order.line}, or change the sets."
    steps = []
    for earlier, later in itertools.pairwise(cycle):
        a, b = earlier[0], later[0]
        orders = [order for point, order in edges[later] if point == earlier and order]
        steps += [f"  {a} runs before {b}, by {order.line}" for order in orders]
        for member, container in () if orders else ((a, b), (b, a)):
            if line := member.sets.get(container):
                steps.append(f"  {member} is in {container}, by {line}")
    return "\n".join(["These systems wait for each other in a cycle:", *steps, "Remove one of these orders."])


def _overlap(first: GraphNode, second: GraphNode) -> str | None:
    """Why two nodes cannot be ordered at all, if they have something in common."""
    inside = set(second.below())
    shared = [node for node in first.below() if node in inside]
    if not shared:
        return None
    common = shared[0]
    containers = [node for node in (first, second) if not _stands_for(node, common)]
    if not containers:
        return f"{common} is ordered against itself."
    if len(containers) == 1:
        return f"{common} is ordered against {containers[0]}, which contains it."
    return f"{first} runs before {second}, but both contain {common}."


def _stands_for(node: GraphNode, other: GraphNode) -> bool:
    """Whether the node is the other, or only an unnamed group around it."""
    return node is other or (node.name is None and any(_stands_for(member, other) for member in node.members))
