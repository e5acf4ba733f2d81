"""The resource through which queries and selections are added."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from raygrip._base.checks import takes
from raygrip.ecs import Entity
from raygrip.ecs.errors import calling_line, describe

from .probes import Hit
from .queries import QueryFunction, RetainedQuery
from .selections import Selection


class PointerQuery:
    """Questions about what is under the pointers, asked every frame, in the order they were added.

    `pointers` limits one to some pointers, and is how it is given sensors. `max_distance` and `max_hits`
    bound what it costs. Iterating gives the handles, whose `cost` says what each took.
    """

    def __init__(self) -> None:
        self._queries: list[RetainedQuery] = []

    def __iter__(self) -> Iterator[RetainedQuery]:
        return iter([query for query in self._queries if not query._removed])

    def _forget_removed(self) -> None:
        self._queries = [query for query in self._queries if not query._removed]

    def add(
        self,
        function: QueryFunction,
        *,
        pointers: Iterable[Entity] | None = None,
        max_distance: float | None = None,
        max_hits: int | None = None,
    ) -> RetainedQuery:
        """Call `function(pointer, hit, world, commands)` for each hit, front to back, until it halts.

        It sees through blockers. Its commands apply once every pointer is done, before pointer events.
        """
        takes(function, "A pointer query", "pointer", "hit", "world", "commands")
        self._queries.append(RetainedQuery(function, describe(function), pointers, max_distance, max_hits))
        return self._queries[-1]

    def select(
        self,
        where: Callable[[Hit], object] | None = None,
        *,
        key: Callable[[Hit], Any] | None = None,
        count: int | None = 1,
        pointers: Iterable[Entity] | None = None,
        max_distance: float | None = None,
        max_hits: int | None = None,
    ) -> Selection:
        """Track the `count` hits for which `where` is true that have the lowest `key`, or else are nearest.

        Entities get `SelectionOver`, `SelectionOut`, `SelectionPress` and `SelectionRelease`.
        """
        for function, what in ((where, "where"), (key, "key")):
            if function is not None:
                takes(function, what, "hit")
        name = f"selection at {calling_line()}"
        selection = Selection(where, key, count, name, pointers, max_distance, max_hits)
        self._queries.append(selection)
        return selection
