"""The one walk along a probe that serves hover and every query."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from raygrip.ecs import Commands, Entity, WorldView

from .backends import Backends
from .components import DEFAULT_PICKABLE, Pickable
from .modality import Modality
from .probes import Hit, Probe
from .queries import QueryRun, RetainedQuery

Accepts = Callable[[Entity], bool] | None


@dataclass(slots=True)
class Found:
    visited: list[Hit] = field(default_factory=list)
    over: list[Hit] = field(default_factory=list)

    def hover(self) -> dict[Entity, Hit]:
        hover: dict[Entity, Hit] = {}
        for hit in self.over:
            if _pickable(hit).hoverable:
                hover.setdefault(hit.entity, hit)
        return hover


class Traversals:
    """One frame's. What users' code raises waits in `errors`, so that it cannot cost a press its release."""

    def __init__(self, world: WorldView, commands: Commands) -> None:
        self.errors: list[BaseException] = []
        self._world = world
        self._commands = commands

    def run(
        self,
        source: Entity,
        probe: Probe,
        queries: Iterable[RetainedQuery] = (),
        *,
        accepts: Accepts = None,
        hover: bool = True,
    ) -> Found:
        """Go front to back for as long as hover, or any query, wants more."""
        found, runs = Found(), [QueryRun(query) for query in queries]
        stream, modality = self._world.resource(Backends).cast(probe), self._world.resource(Modality)
        try:
            while hover or runs:
                if not hover:
                    stream.limit = min(stream.limit, max(run.reach for run in runs))
                if (hit := next(stream, None)) is None:
                    break
                found.visited.append(hit)
                if hover and modality.allows(hit.entity) and (accepts is None or accepts(hit.entity)):
                    found.over.append(hit)
                    hover = not _pickable(hit).blocks
                runs = [run for run in runs if self._offer(run, source, hit)]
        except Exception as error:
            self.errors.append(error)
        else:
            for run in runs:
                run.exhausted()
        return found

    def _offer(self, run: QueryRun, source: Entity, hit: Hit) -> bool:
        try:
            return run.offer(source, hit, self._world, self._commands)
        except Exception as error:
            self.errors.append(error)
            return False


def _pickable(hit: Hit) -> Pickable:
    return hit.entity.get(Pickable) or DEFAULT_PICKABLE
