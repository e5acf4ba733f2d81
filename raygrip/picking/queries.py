"""Retained queries, which ride on the one traversal that each pointer makes for hover."""

from __future__ import annotations

import math
import time
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from typing import TypeAlias

from raygrip._base import checks
from raygrip.ecs import Commands, Entity, WorldView
from raygrip.ecs.errors import blame

from .probes import Hit

RUNAWAY_HITS = 32
RUNAWAY_FRAMES = 30
"""A query without bounds that takes so many hits without halting, for so many frames running, is reported."""


class Traversal(Enum):
    """What a query's callback returns: `CONTINUE` to get the next hit, or `HALT` to stop."""

    CONTINUE = "continue"
    HALT = "halt"


_CONTINUE, _HALT = Traversal.CONTINUE, Traversal.HALT  # as an enum is slow to give its members

QueryFunction: TypeAlias = Callable[[Entity, Hit, WorldView, Commands], Traversal]


@dataclass(frozen=True, slots=True)
class QueryCost:
    """What a query cost in the latest frame, over all its pointers."""

    hits: int = 0
    """How many hits the callback received."""
    seconds: float = 0.0
    """The time spent in the callback, without the search for hits."""


class RetainedQuery:
    """A query that `PointerQuery.add` registered. Set `enabled` to false to pause it."""

    def __init__(
        self,
        function: QueryFunction,
        name: str,
        pointers: Iterable[Entity] | None,
        max_distance: float | None,
        max_hits: int | None,
    ) -> None:
        self.name = name
        self.enabled = True
        self.max_distance = max_distance
        self.max_hits = max_hits
        self._function = function
        self._pointers = None if pointers is None else _entities(pointers)
        self._removed = self._ran_away = self._warned = False
        self._hits = self._nanoseconds = self._runaway_frames = 0

    def __repr__(self) -> str:
        return f"<pointer query {self.name}>"

    @property
    def max_distance(self) -> float | None:
        """The distance in metres beyond which the query gets no hits, or `None`."""
        return self._max_distance

    @max_distance.setter
    def max_distance(self, distance: float | None) -> None:
        unbounded = distance is None or distance == math.inf
        self._max_distance = None if unbounded else checks.number(distance, "max_distance", low=0)

    @property
    def max_hits(self) -> int | None:
        """The greatest number of hits that the query gets for each pointer, or `None`."""
        return self._max_hits

    @max_hits.setter
    def max_hits(self, hits: int | None) -> None:
        self._max_hits = None if hits is None else checks.count(hits, "max_hits", low=1)

    @property
    def cost(self) -> QueryCost:
        """The hits and time that the query took in the latest frame."""
        return QueryCost(self._hits, self._nanoseconds / 1e9)

    def remove(self) -> None:
        """Remove the query, so that it never runs again."""
        self._removed = True

    def _serves(self, source: Entity, is_pointer: bool) -> bool:
        chosen = is_pointer if self._pointers is None else source in self._pointers
        return chosen and self.enabled and not self._removed

    def _begin_frame(self) -> None:
        self._hits, self._nanoseconds, self._ran_away = 0, 0, False

    def _warn_if_runaway(self) -> None:
        self._runaway_frames = self._runaway_frames + 1 if self._ran_away else 0
        if self._runaway_frames >= RUNAWAY_FRAMES and not self._warned:
            self._warned = True
            warnings.warn(
                f"The pointer query {self.name} never halts, and visits {self._hits} hits a frame. "
                "Bound it with max_distance or max_hits, or have it halt sooner.",
                RuntimeWarning,
                stacklevel=1,
            )


class QueryRun:
    """One query on one traversal."""

    __slots__ = ("hits", "query", "reach")

    def __init__(self, query: RetainedQuery) -> None:
        self.query = query
        self.hits = 0
        self.reach = math.inf if query._max_distance is None else query._max_distance

    def offer(self, source: Entity, hit: Hit, world: WorldView, commands: Commands) -> bool:
        """Give it a hit, and return whether it wants more."""
        query = self.query
        if query._removed:
            return False
        if hit.distance > self.reach:
            return True  # a lower layer may still have nearer hits
        self.hits += 1
        query._hits += 1
        start = time.perf_counter_ns()
        try:
            answer = query._function(source, hit, world, commands)
        except Exception as error:
            blame(error, f"the pointer query {query.name}")
            raise
        finally:
            query._nanoseconds += time.perf_counter_ns() - start
        if answer is _HALT:
            return False
        if answer is not _CONTINUE:
            raise TypeError(
                f"The pointer query {query.name} returned {answer!r}. "
                "Return Traversal.CONTINUE or Traversal.HALT."
            )
        return self.hits != query._max_hits

    def exhausted(self) -> None:
        """The hits ran out before it halted."""
        if self.hits >= RUNAWAY_HITS and self.query.max_hits is None and self.query.max_distance is None:
            self.query._ran_away = True


def _entities(pointers: Iterable[Entity]) -> frozenset[Entity]:
    chosen = frozenset([pointers] if isinstance(pointers, Entity) else pointers)
    for pointer in chosen:
        if not isinstance(pointer, Entity):
            raise TypeError(f"pointers must be the entities of pointers or sensors, not {pointer!r}.")
    return chosen
