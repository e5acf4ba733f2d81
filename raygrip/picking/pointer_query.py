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
    """The resource that runs your callbacks on the hits of every pointer, in every frame.

    `pointers` limits a query to some pointers or sensors. `max_distance` and `max_hits` limit how far it
    searches. Queries run in the order in which they were added, and iterating over the resource yields them.

    ```python
    queries = app.world.resource(rg.picking.PointerQuery)
    nearest = queries.select(lambda hit: rg.Grabbable in hit.entity, count=3, max_distance=5)
    ```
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
        """Call `function(pointer, hit, world, commands)` for each hit, nearest first.

        The calls go on past blocking entities, until the function returns `Traversal.HALT`. Its commands are
        applied before the frame's pointer events are sent.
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
        """Keep each pointer's best `count` hits among those for which `where(hit)` is true.

        The best hits have the lowest `key(hit)`, or are the nearest if there is no key. Their entities
        receive `SelectionOver`, `SelectionOut`, `SelectionPress` and `SelectionRelease`.
        """
        for function, what in ((where, "where"), (key, "key")):
            if function is not None:
                takes(function, what, "hit")
        name = f"selection at {calling_line()}"
        selection = Selection(where, key, count, name, pointers, max_distance, max_hits)
        self._queries.append(selection)
        return selection
